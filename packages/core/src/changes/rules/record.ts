// A change's record, which holds all that the library knows of its workflow.

import * as z from 'zod/mini';
import type { State } from './state.ts';

/** The source tree at one moment. The files that differed from the commit are listed only in the checkout that made it. */
export const sourceMarkShape = z.object({ digest: z.string(), commit: z.nullable(z.string()) });

export const evidenceShape = z.object({
  name: z.string(),
  command: z.string(),
  exitCode: z.nullable(z.number()),
  at: z.string(),
  source: sourceMarkShape,
});

export const approvalShape = z.object({
  by: z.string(),
  via: z.enum(['host', 'user', 'agent']),
  at: z.string(),
  /** The SHA-256 of each file that was approved. */
  files: z.record(z.string(), z.string()),
  source: z.optional(sourceMarkShape),
});

export const fieldValueShape = z.union([z.string(), z.number(), z.boolean(), z.null()]);

export interface SourceMark extends z.infer<typeof sourceMarkShape> {
  /** The files that differed from the commit, on a mark that is not yet stored. Null is a deleted one. */
  differing?: Record<string, string | null>;
}

export type Evidence = z.infer<typeof evidenceShape>;

/** Who approved what. `via` is `user` for a person's own answer, and `agent` for an agent's report of one. */
export interface Approval extends z.infer<typeof approvalShape> {
  /** The same approval as it was given on other branches. Any one that still holds is enough. */
  parallel?: Approval[];
}

export interface SeenTask {
  id: string;
  text: string;
  done: boolean;
}

export interface WorkflowRecord {
  schema: string;
  /** The state as the library last wrote it. Where the schema names no state file, this is the state. */
  state: State;
  base: string | null;
  branch: string | null;
  /** The source when the phase began, if the phase restricts writes to it. */
  entered?: SourceMark;
  /** The tasks as last seen since the work began, and open ones that have vanished. */
  tasks: SeenTask[];
  /** The last run of each check. After a merge, that of each branch. */
  evidence: Evidence[];
  approvals: Record<string, Approval>;
  /** The SHA-256 of documents that were there when the work was sent back. */
  staleReports: string[];
  reworks: number;
}

export const marksIn = ({ entered, evidence, approvals }: WorkflowRecord): SourceMark[] =>
  [entered, ...[...evidence, ...Object.values(approvals).flatMap(givings)].map(({ source }) => source)].filter(
    (mark) => mark !== undefined,
  );

/** An approval, and those that were given beside it. */
export const givings = ({ parallel = [], ...approval }: Approval): Approval[] => [approval, ...parallel];
