import type { Diagnostic, Result } from '../../base/result.ts';
import type { ArtifactStatus } from '../../changes/rules/artifact-status.ts';
import type { Approval, SeenTask } from '../../changes/rules/record.ts';
import type { State } from '../../changes/rules/state.ts';
import type { Task } from '../../markdown/tasks.ts';
import type { FieldValue, Schema } from '../../schema/rules/definition.ts';
import type { ScaleCounts } from './score-scale.ts';

/** One of the project's check commands, and what is known of its last run. */
export interface CheckFact {
  name: string;
  command: string;
  status: 'missing' | 'failed' | 'stale' | 'fresh';
  /** The source files that changed since the run, where they can be named. */
  changed: string[];
}

/** An approval that was given, and what has changed since. */
export type ApprovalFact = Pick<Approval, 'by' | 'via' | 'at'> & { changed: string[] };

/** All that a guard may look at. It is gathered before any guard runs. */
export interface GuardFacts {
  change: string;
  /** The change's folder. */
  folder: string;
  schema: Schema;
  state: State;
  /** The content of `config.yaml`. */
  config: Record<string, unknown>;
  artifacts: ArtifactStatus[];
  tasks: Task[];
  /** Tasks that were open and are no longer in the list. */
  deletedTasks: SeenTask[];
  /** By project-relative path: the change's text files, and each file that a state field or a guard's `path` names. */
  files: Record<string, string>;
  /** Those files that are unchanged since the work was last sent back. */
  spentFiles: string[];
  /** How often the work was sent back. */
  reworks: number;
  /** Why the deltas would not merge. */
  deltaErrors: Diagnostic[];
  /** `none` when the project has chosen to have no checks, and null when it has not said. */
  checks: CheckFact[] | 'none' | null;
  /** The names of the configured QA services, or why they cannot be read. */
  qaServices: Result<string[]>;
  approvals: Record<string, ApprovalFact>;
  /** `digest` is null when the tree could not be read. `strayChanges` are writes that the phase did not allow. */
  source: { digest: string | null; strayChanges: string[] };
  counts: ScaleCounts;
  isHandoffFresh: boolean;
}

/** The facts that loading a change gives. */
type Given = 'change' | 'folder' | 'schema' | 'state' | 'reworks';

/** The facts that take more reading. */
export type FactName = Exclude<keyof GuardFacts, Given>;

export type FactsWith<Read extends FactName> = Pick<GuardFacts, Given | Read>;

/** What would satisfy a guard, for a program to act on. */
export type Need =
  | { kind: 'artifact'; artifact: string }
  | { kind: 'task'; task: Task }
  | { kind: 'set'; field: string; values?: FieldValue[] }
  /** Write a file. If `path` is absent, choose one and set `field` to it. */
  | { kind: 'write'; path?: string; field?: string; frontMatter?: Record<string, string> }
  | { kind: 'check'; checks: string[] }
  | { kind: 'approval'; approval: string; question: string }
  | { kind: 'handoff' };

export type Unmet = Diagnostic & { need?: Need };

/**
 * A pure test of a change. `args` is the schema's `with`. It passes by returning true or an empty list, and
 * fails by returning false, a reason, or diagnostics.
 */
export type Guard = (facts: GuardFacts, args: Record<string, unknown>) => boolean | string | Diagnostic | Diagnostic[];

/** A caller's guard has no `reads`, and gets every fact. */
export interface KnownGuard {
  reads?: readonly FactName[];
  judge(facts: GuardFacts, args: Record<string, unknown>): ReturnType<Guard>;
}

export type GuardTable = Readonly<Record<string, KnownGuard>>;

export const withoutNeeds = (unmet: readonly Unmet[]): Diagnostic[] =>
  unmet.map(({ need: _, ...diagnostic }) => diagnostic);
