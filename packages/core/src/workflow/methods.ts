// The methods that move a change through its phases, and the facts of its size and fields.

import { error } from '../base/report.ts';
import { type Result, refuse } from '../base/result.ts';
import { traceRefusal, writeChange } from '../changes/change-log.ts';
import type { SchemaOption } from '../changes/instructions.ts';
import { type ChangeWithState, checkFieldSchemas, loadWithState } from '../changes/load-state.ts';
import type { State } from '../changes/rules/state.ts';
import { saveState } from '../changes/save-state.ts';
import type { FieldValues, SchemaIds } from '../schema/rules/ids.ts';
import type { Environment } from '../store/environment.ts';
import type { FactReaders } from '../store/feature.ts';
import { read, write } from '../store/session.ts';
import { countScale } from './count-scale.ts';
import { fireEvent, type Transition } from './fire-event.ts';
import { judgeOf } from './gather-facts.ts';
import { withListeners } from './listeners.ts';
import { nextStepOf } from './next.ts';
import { type RepairOptions, repairState } from './repair-state.ts';
import type { Actor, TransitionOptions } from './rules/assignments.ts';
import { type Diagnosis, diagnose } from './rules/diagnose.ts';
import { Unknown } from './rules/facts.ts';
import { countUnknown, type WorkflowFacts } from './rules/guards.ts';
import type { NextStep } from './rules/next-step.ts';
import { type Scale, scaleIn } from './rules/score-scale.ts';
import { rebind, setFields } from './set-fields.ts';

export interface WorkflowMethods<Ids extends SchemaIds = SchemaIds> {
  /** The one next step, as data. With `by: 'agent'`, it also takes in the guards that only an agent must pass. */
  next(id: string, options?: SchemaOption<Ids> & { by?: Actor }): Promise<Result<NextStep<Ids>>>;
  /** Sets state fields, and the flags `skip_specs` and `retire_capabilities`. Fields that events own are refused, and with `by: 'agent'` so are the host's. */
  set(
    id: string,
    fields: FieldValues<Ids, Record<string, unknown>>,
    options?: { by?: Actor },
  ): Promise<Result<State<Ids>>>;
  /** Fires an event if all its guards pass. A refusal lists every guard that failed. */
  transition(id: string, event: Ids['events'], options?: TransitionOptions): Promise<Result<Transition<Ids>>>;
  /** Binds a change to the branch that is checked out. */
  rebindBranch(id: string): Promise<Result<{ branch: string | null }>>;
  /** The state field by field, the phase that the files point to, and the next step. */
  diagnose(id: string): Promise<Result<Diagnosis<Ids>>>;
  /** Scores a change's size, with files counted from the merge base. */
  scale(id: string): Promise<Result<Scale>>;
  /** Mends unreadable or hand-edited state from the change's log, and settles it where merged branches disagree. The change may be archived. */
  repairState(id: string, options?: RepairOptions): Promise<Result<State<Ids>>>;
}

export interface WorkflowEvents {
  /** One of the schema's events fired. */
  transition: { event: string; from: string; to: string; by: Actor };
  /** State fields were set. */
  set: { by: Actor; fields: State };
  /** The change was bound to another branch. */
  rebind: { from: string | null; to: string | null };
  /** `repairState` mended the state. */
  repair: { adopt: boolean };
}

export const methods = (env: Environment): WorkflowMethods => ({
  next: (id, options) =>
    read(env, async (session) => nextStepOf(session, await loadWithState(session, id, options), options?.by)),
  set: (id, fields, { by = 'host' } = {}) =>
    writeChange(env, { id, action: 'set' }, (session, change) => setFields(session, change, fields, by)),
  transition: (id, event, options = {}) =>
    withListeners(env, { change: id, event }, () =>
      writeChange(env, { id, action: event }, (session, change) =>
        fireEvent(session, requirePhases(change), event, options),
      ),
    ),
  rebindBranch: (id) =>
    writeChange(env, { id }, async (session, change) => {
      const { state, branch } = await rebind(session, requirePhases(change), change.state);
      await saveState(session, change, state, { branch });
      return { branch };
    }),
  diagnose: (id) => read(env, async (session) => diagnose(await judgeOf(session, await loadWithState(session, id)))),
  scale: (id) =>
    read(env, async (session) => {
      const change = await loadWithState(session, id);
      return scaleIn(change.schema, await countScale(session, change));
    }),
  repairState: (id, options = {}) =>
    write(
      env,
      (session) => repairState(session, id, options),
      (session, errors) => traceRefusal(session, id, undefined, errors),
    ),
});

function requirePhases(change: ChangeWithState): ChangeWithState {
  if (change.schema.phases.length > 0) return change;
  return refuse(
    error('no-phases', `The schema "${change.loaded.name}" has no phases.`, {
      file: change.folder,
      fix: 'Call next for the step to take.',
    }),
  );
}

export const facts: FactReaders<WorkflowFacts> = {
  async counts(session, change) {
    const { changedFiles, ...others } = await countScale(session, change);
    return { ...others, changedFiles: changedFiles ?? new Unknown([countUnknown('changedFiles')]) };
  },
  fieldErrors: (_, { schema, state }) => checkFieldSchemas(schema, state),
};
