// The archive's verdict: whether a change's deltas may be merged into the specs, from plain values.

import { isWithin } from '../../base/paths.ts';
import { type Diagnostic, distinct, type Result, result } from '../../base/result.ts';
import { fieldPaths, type State } from '../../changes/rules/state.ts';
import type { Schema, WorkflowEvent } from '../../schema/rules/definition.ts';
import type { NewEvent } from '../../trace/rules/events.ts';
import type { GivenFacts } from '../../workflow/rules/facts.ts';
import { asGate, type Passing } from '../../workflow/rules/gate.ts';
import { endingFrom, wrongPhase } from '../../workflow/rules/machine.ts';
import { judgeEvent, type Situation, withWaivers } from '../../workflow/rules/transition.ts';
import { forAgent } from './bases/restored.ts';
import { WAIVABLE_MERGE_CODES } from './merge/waivable.ts';

const WAIVABLE = [...WAIVABLE_MERGE_CODES, 'no-deltas', 'git-failed'];

/** All that stands for or against a merge. */
export interface ArchiveCase {
  action: 'archive' | 'sync' | 'diff';
  /** What planning the merge found, and whether it has any spec to write. */
  merge: { diagnostics: Diagnostic[]; isEmpty: boolean };
  /** Absent where no guard is asked: for a diff, and for the sync of a change with no phases. */
  situation?: Situation;
  /** Findings that no waiver lifts, such as a name that is taken. */
  others?: Diagnostic[];
  accept: readonly string[];
  passing?: Passing;
}

/** A success gives the events that leave a mark of each leniency. A refusal lists every obstacle. */
export function archiveVerdict({
  action,
  merge,
  situation,
  others = [],
  accept,
  passing,
}: ArchiveCase): Result<NewEvent[]> {
  // A sync that takes back the last delta has work to do, and the change may still get another.
  const found = merge.diagnostics.filter(({ code }) => code !== 'no-deltas' || action !== 'sync' || merge.isEmpty);
  const merged = withWaivers(
    action,
    distinct(passing?.by === 'agent' && action !== 'diff' ? found.map(forAgent) : found),
    accept.filter((code) => WAIVABLE.includes(code)),
  );
  const misplaced = situation ? outOfPhase(situation.facts, action) : [];
  const guarded = withWaivers(
    action,
    situation ? judgeEvent(situation, archiveGate(situation.facts, passing)) : [],
    accept,
  );
  return result(
    [...merged.trace, ...guarded.trace],
    [...merged.diagnostics, ...misplaced, ...guarded.diagnostics, ...others],
  );
}

type Standing = Pick<GivenFacts, 'schema' | 'state'>;

const outOfPhase = ({ schema, state }: Standing, action: ArchiveCase['action']): Diagnostic[] =>
  wrongPhase(schema, state, action === 'sync' ? 'Syncing' : 'Archiving', endingFrom(schema, state).from);

/** The archive's event. Its guards have fixes that are meant for its own phase, so in any other only the tasks are asked for. */
export function archiveGate(standing: Standing, passing: Passing = { by: 'host', given: [] }): WorkflowEvent {
  const { schema, state } = standing;
  const event = endingFrom(schema, state);
  return outOfPhase(standing, 'archive').length > 0
    ? { ...event, guards: ['tasks-done'] }
    : asGate(schema, state, event, passing);
}

/** The state with each path that points into the change pointing into its archived folder. */
export function withPathsMoved(schema: Schema, state: State, folder: string, to: string): State {
  const inside = fieldPaths(schema, state).filter(([, path]) => isWithin(folder, path));
  return { ...state, ...Object.fromEntries(inside.map(([name, path]) => [name, to + path.slice(folder.length)])) };
}
