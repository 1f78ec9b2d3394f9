// A change's record, which holds all that the library knows of its workflow.

import * as z from 'zod/mini';
import type { State } from './state.ts';
import { type Work, workShape } from './work-mark.ts';

/** The source tree at one moment. The files that differed from the commit are listed only in the checkout that made it. */
export const sourceMarkShape = z.object({
  digest: z.string(),
  commit: z.nullable(z.string()),
  /** The digest covers which files are executable. An older mark is compared by content alone. */
  modes: z.optional(z.boolean()),
});

/** With the change's own work, which a clone can compare when a rebase or a squash has dropped the commit. */
export const workMarkShape = z.extend(sourceMarkShape, { work: z.optional(workShape) });

export const evidenceShape = z.object({
  name: z.string(),
  command: z.string(),
  exitCode: z.nullable(z.number()),
  at: z.string(),
  source: sourceMarkShape,
  /** A digest of each path under `source` in config.yaml. */
  widened: z.optional(z.record(z.string(), z.string())),
});

/** What a proof was given for. */
const bindingShape = z.object({
  /** A hash of what each file says. */
  files: z.record(z.string(), z.string()),
  /** For a list of tasks, which may grow: a short hash of each of its sentences. */
  units: z.optional(z.record(z.string(), z.string())),
  source: z.optional(workMarkShape),
});

export const approvalShape = z.extend(bindingShape, {
  by: z.string(),
  via: z.enum(['host', 'user', 'agent']),
  at: z.string(),
  /** The keys of the exceptions that were agreed with it. */
  agreed: z.optional(z.array(z.string())),
});

/** One version of a report, and the work as it stood when that was written. With no `source`, it spoke of older work. */
export const reportShape = z.extend(bindingShape, { file: z.string(), blocks: z.optional(z.boolean()) });

export type Binding = z.infer<typeof bindingShape>;

export type Report = z.infer<typeof reportShape>;

export const fieldValueShape = z.union([z.string(), z.number(), z.boolean(), z.null()]);

export interface SourceMark extends z.infer<typeof sourceMarkShape> {
  /** The files that differed from the commit, on a mark that is not yet stored. Null is a deleted one. */
  differing?: Record<string, string | null>;
}

export type Evidence = z.infer<typeof evidenceShape>;

/** Who approved what. `via` is `user` for a person's own answer, and `agent` for an agent's report of one. */
export interface Approval extends z.infer<typeof approvalShape> {
  /** The same approval as other people gave it, or as it was given on other branches. */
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
  entered?: SourceMark & { work?: Work };
  /** The tasks as last seen since the work began, and open ones that have vanished. */
  tasks: SeenTask[];
  /** The last run of each check. After a merge, that of each branch. */
  evidence: Evidence[];
  /** The change's own work as its checks last ran on it. A run on the trunk leaves it alone. */
  work?: Work;
  approvals: Record<string, Approval>;
  /** By the hash of its text, each version of a report that was seen. */
  reports?: Record<string, Report>;
  /** The SHA-256 of documents that were there when the work was sent back. */
  staleReports: string[];
  reworks: number;
}

export const marksIn = ({ entered, evidence, approvals, reports = {} }: WorkflowRecord): SourceMark[] =>
  [
    entered,
    ...[...evidence, ...Object.values(approvals).flatMap(givings), ...Object.values(reports)].map(
      ({ source }) => source,
    ),
  ].filter((mark) => mark !== undefined);

/** The keys of the exceptions that people have agreed to. */
export const agreedIn = (record: WorkflowRecord | null): string[] =>
  Object.values(record?.approvals ?? {})
    .flatMap(givings)
    .flatMap(({ agreed = [] }) => agreed);

/** An approval, and those that were given beside it. */
export const givings = ({ parallel = [], ...approval }: Approval): Approval[] => [approval, ...parallel];
