// Decides whether each artifact is done, ready, blocked or skipped.

import type { Diagnostic } from '../../base/result.ts';
import type { Schema } from '../../schema/rules/definition.ts';
import { generatesSpecs, graphOf } from '../../schema/rules/graph.ts';
import type { SchemaIds } from '../../schema/rules/ids.ts';
import { applies, type State } from './state.ts';

/** Where one artifact of a change stands. */
export interface ArtifactStatus<Ids extends SchemaIds = SchemaIds> {
  id: Ids['artifacts'];
  status: 'done' | 'ready' | 'blocked' | 'skipped';
  /** Its path or glob, from the project root. */
  generates: string;
  /** The files that are there, filled in or not. */
  files: string[];
  requires: Ids['artifacts'][];
  /** What blocks it: artifact ids, and `apply` for one that follows the implementation. */
  missing: string[];
  unlocks: Ids['artifacts'][];
  optional?: true;
  after?: 'apply';
  /** What the schema's content checks found. */
  problems?: Diagnostic[];
}

/** Where a change stands. */
export interface Status<Ids extends SchemaIds = SchemaIds> {
  id: string;
  path: string;
  schema: Ids['name'];
  /** In build order. */
  artifacts: ArtifactStatus<Ids>[];
  /** The artifacts that can be written now, side by side. */
  ready: Ids['artifacts'][];
  /** Every artifact that comes before the implementation is done, skipped or optional. */
  planned: boolean;
  tasks: { total: number; done: number };
  phase?: Ids['phases'];
  state?: State<Ids>;
}

/** What was found on disk for one artifact. */
export interface Output {
  files: string[];
  isFilled: boolean;
  problems: Diagnostic[];
}

export interface StatusInput {
  schema: Schema;
  folder: string;
  outputs: ReadonlyMap<string, Output>;
  skipSpecs: boolean;
  state: State;
  hasOpenTasks: boolean;
}

export const isSettled = ({ status, optional }: ArtifactStatus): boolean =>
  status === 'done' || status === 'skipped' || optional === true;

/** Dependencies enable and do not gate: a finished file is done whatever came before it. */
export function artifactStatuses({
  schema,
  folder,
  outputs,
  skipSpecs,
  state,
  hasOpenTasks,
}: StatusInput): ArtifactStatus[] {
  const { order, unlocks } = graphOf(schema);
  const settled = new Set<string>();
  return order.map((artifact) => {
    const { id, requires, optional, after } = artifact;
    const { files, isFilled, problems } = outputs.get(id) as Output;
    const isEarly = after !== undefined && hasOpenTasks;
    const isDone = isFilled && !isEarly && !problems.some(({ code }) => code === 'artifact-content');
    const isSkipped = (skipSpecs && generatesSpecs(artifact)) || !applies(artifact, state);
    const missing =
      isDone || isSkipped ? [] : [...requires.filter((needed) => !settled.has(needed)), ...(isEarly ? ['apply'] : [])];
    const status = isDone ? 'done' : isSkipped ? 'skipped' : missing.length > 0 ? 'blocked' : 'ready';
    const entry: ArtifactStatus = {
      id,
      status,
      generates: `${folder}/${artifact.generates}`,
      files,
      requires: [...requires],
      missing,
      unlocks: [...(unlocks.get(id) ?? [])],
    };
    if (optional) entry.optional = true;
    if (after) entry.after = after;
    if (problems.length > 0 && !isSkipped) entry.problems = problems;
    // An optional artifact passes its own dependencies on to those that wait for it.
    if (isDone || isSkipped || (optional && missing.length === 0)) settled.add(id);
    return entry;
  });
}
