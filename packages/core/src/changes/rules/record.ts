// The format of a change's record, which holds all that the library knows of its workflow.

import * as z from 'zod/mini';
import { type Result, result } from '../../base/result.ts';
import { parseStored } from '../../base/shape.ts';

/** The source tree at one moment: its digest, and enough to name what changes later. */
const sourceMark = z.object({
  digest: z.string(),
  commit: z.nullable(z.string()),
  /** The files that differed from the commit. Null is a deleted one. */
  differing: z.record(z.string(), z.nullable(z.string())),
});

const evidence = z.object({
  name: z.string(),
  command: z.string(),
  exitCode: z.nullable(z.number()),
  at: z.string(),
  source: sourceMark,
});

const approval = z.object({
  by: z.string(),
  via: z.enum(['host', 'user', 'agent']),
  at: z.string(),
  /** The SHA-256 of each file that was approved. */
  files: z.record(z.string(), z.string()),
  source: z.optional(sourceMark),
});

/** The content of a change's `workflow.json`: all that the library knows of its workflow. */
const recordShape = z.object({
  version: z.literal(1),
  schema: z.string(),
  /** The state as the library last wrote it. Where the schema names no state file, this is the state. */
  state: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
  base: z.nullable(z.string()),
  branch: z.nullable(z.string()),
  /** The source when the phase began, if the phase restricts writes to it. */
  entered: z.optional(sourceMark),
  /** The tasks as last seen since the work began, and open ones that have vanished. */
  tasks: z.array(z.object({ id: z.string(), text: z.string(), done: z.boolean() })),
  evidence: z.array(evidence),
  approvals: z.record(z.string(), approval),
  /** The SHA-256 of documents that were there when the work was sent back. */
  spent: z.array(z.string()),
  reworks: z.number(),
});

type StoredRecord = z.infer<typeof recordShape>;

/** The record as the code names it. */
export type WorkflowRecord = Omit<StoredRecord, 'spent'> & { staleReports: string[] };

export function parseRecord(text: string, file: string, fix: string): Result<WorkflowRecord> {
  const parsed = parseStored(recordShape, text, file, fix);
  if (!parsed.ok) return parsed;
  const { spent: staleReports, ...rest } = parsed.value;
  return result({ ...rest, staleReports });
}

export function toStoredRecord({ staleReports, reworks, ...rest }: WorkflowRecord): StoredRecord {
  return { ...rest, spent: staleReports, reworks };
}

export type SourceMark = z.infer<typeof sourceMark>;
export type Evidence = z.infer<typeof evidence>;
/** Who approved what. `via` is `user` for a person's own answer, and `agent` for an agent's report of one. */
export type Approval = z.infer<typeof approval>;
export type SeenTask = WorkflowRecord['tasks'][number];
