import { expectString } from '../base/error.ts';
import { type Diagnostic, isError, orRefuse, type Result, refuse, waive } from '../base/result.ts';
import type { WorkflowEvent } from '../schema/shape.ts';
import { warning, error as workflowError } from '../workflow/codes.ts';
import { evaluateGuards } from '../workflow/evaluate.ts';
import { type GuardFacts, withoutNeeds } from '../workflow/facts.ts';
import { strayChanges } from '../workflow/guards.ts';
import { allowsSource, findEvent, phaseOf } from '../workflow/machine.ts';
import type { WorkflowRecord } from '../workflow/record.ts';
import { scoreScale } from '../workflow/scale.ts';
import { type Actor, assign, checkAssignments, type State } from '../workflow/state.ts';
import { schemaForValues } from './change.ts';
import { error } from './codes.ts';
import type { Environment } from './environment.ts';
import { withApproval } from './evidence.ts';
import { contentHash, gatherFacts } from './facts.ts';
import { repository } from './git.ts';
import { guardTable } from './guards.ts';
import { withListeners } from './listeners.ts';
import { checkBranch } from './policy.ts';
import { commitState, currentBranch, logEvent, logLeniency, logRefusals, recordOf } from './record.ts';
import { DATA_FOLDER, type Session, write } from './session.ts';
import { readSource } from './source.ts';
import { checkFieldSchemas, loadTracked, type Tracked, utcDate } from './state.ts';

/** Options of `transition`. */
export interface TransitionOptions {
  /** Codes of failed guards to waive. Each waiver is traced. */
  accept?: readonly string[];
  /** Default `host`. */
  by?: Actor;
}

/** An event that fired. */
export interface Transition {
  event: string;
  from: string;
  to: string;
  state: State;
}

export interface TransitionMethods {
  /** Sets state fields. Fields that events own are refused, and with `by: 'agent'` so are the host's. */
  set(id: string, fields: Record<string, unknown>, options?: { by?: Actor }): Promise<Result<State>>;
  /** Fires an event if all its guards pass. A refusal lists every guard that failed. */
  transition(id: string, event: string, options?: TransitionOptions): Promise<Result<Transition>>;
  /** Binds a change to the branch that is checked out. */
  rebindBranch(id: string): Promise<Result<{ branch: string | null }>>;
}

export const transitionMethods = (env: Environment): TransitionMethods => ({
  set: (id, fields, { by = 'host' } = {}) => write(env, (session) => set(session, id, fields, by)),
  async transition(id, event, options = {}) {
    expectString(event, 'The event');
    return withListeners(env, { change: id, event }, () =>
      write(env, (session) => transition(session, id, event, options)),
    );
  },
  rebindBranch: (id) =>
    write(env, async (session) => {
      const change = requirePhases(await loadTracked(session, id));
      const branch = await currentBranch(session);
      await commitState(session, change, bound(change, change.state, branch), { branch });
      await logEvent(session, change, {
        event: 'rebind',
        detail: `Bound to ${branch ?? 'no branch'}`,
        data: { from: change.record?.branch ?? null, to: branch },
      });
      return { branch };
    }),
});

function requirePhases(change: Tracked): Tracked {
  if (change.schema.phases.length > 0) return change;
  return refuse(
    error('no-phases', `The schema "${change.loaded.name}" has no phases.`, {
      file: change.folder,
      fix: 'Call next for the step to take.',
    }),
  );
}

/** Keeps a state file's own note of the branch true, where it has one. */
function bound({ schema }: Tracked, state: State, branch: string | null): State {
  const field = schema.state?.branch?.field;
  return field !== undefined && field in state ? { ...state, [field]: branch } : state;
}

const phaseLacking = ({ phase }: State): Diagnostic =>
  workflowError('wrong-phase', `The chosen workflow has no phase "${phase}".`, {
    fix: 'Change the workflow in a phase that both have.',
  });

async function set(session: Session, id: string, fields: Record<string, unknown>, by: Actor): Promise<State> {
  const change = await loadTracked(session, id);
  const { schema } = change;
  logRefusals(session, change, 'set');
  const values = orRefuse(checkAssignments(schema, fields, by));
  session.note(await checkFieldSchemas(schema, values));
  if (Object.keys(values).length === 0) return change.state;
  // Fields that pick the workflow are kept in step, since the first outranks the others.
  const selectors = [schema.state?.workflows?.field ?? []].flat();
  const picked = selectors.find((name) => name in values);
  for (const name of selectors) if (picked && name in change.state) values[name] = values[picked] ?? null;
  const rebinds = (schema.state?.branch?.rebindOn ?? '') in values;
  const branch = rebinds ? await currentBranch(session) : null;
  const state = rebinds ? bound(change, { ...change.state, ...values }, branch) : { ...change.state, ...values };
  const saved = await commitState(session, change, state, rebinds ? { branch } : {});
  if (schema.phases.length > 0 && !phaseOf(saved.schema, state)) refuse(phaseLacking(state));
  await logEvent(session, change, {
    event: 'set',
    detail: Object.keys(values).join(', '),
    data: { by, fields: values },
  });
  return state;
}

/** Everything that an event's guards, the branch and the source tree have to say against it. */
export async function judgeEvent(
  session: Session,
  change: Tracked,
  event: WorkflowEvent,
  facts: GuardFacts,
): Promise<Diagnostic[]> {
  const found = withoutNeeds(evaluateGuards(event.guards ?? [], facts, guardTable(session.env)));
  if (change.schema.phases.length === 0) return found;
  const stray = found.some(({ code }) => code === 'source-changed') ? [] : strayChanges(facts, warning);
  return [
    ...(await checkBranch(session, change)),
    ...found,
    ...stray,
    ...(await checkFieldSchemas(change.schema, change.state)),
  ];
}

/** Drafts the state after an event whose guards have been judged. */
export async function draftEvent(
  session: Session,
  change: Tracked,
  event: WorkflowEvent,
  facts: GuardFacts,
  accept: readonly string[],
  base: State = change.state,
): Promise<State> {
  const { schema } = change;
  const repo = await repository(session);
  const { head = null, branch = null } = (repo.ok && repo.value) || {};
  const scale = scoreScale(facts.counts, schema.scale).mode;
  const state = assign(schema, base, { ...event.set, phase: event.to }, { today: utcDate(session), head, scale });
  const record = await recordOf(session, change);
  const entered = phaseOf((await schemaForValues(session, change.loaded, change.loaded, state)).schema, state);
  if (!entered) refuse(phaseLacking(state));
  const source = allowsSource(entered) ? null : await readSource(session, change);
  const edits: Partial<WorkflowRecord> = {
    branch: record.branch ?? branch,
    entered: await source?.mark(),
    approvals: record.approvals,
  };
  if (accept.includes('tasks-deleted')) edits.tasks = facts.tasks.map(({ id, text, done }) => ({ id, text, done }));
  if (event.rework) {
    const reports = Object.entries(facts.files).flatMap(([path, text]) =>
      path.includes(`/${DATA_FOLDER}/`) ? [] : contentHash(session, path, text),
    );
    const approvals = Object.entries(record.approvals).filter(
      ([id, { source: mark }]) => !mark && id !== event.approves,
    );
    Object.assign(edits, {
      evidence: [],
      approvals: Object.fromEntries(approvals),
      spent: [...new Set([...record.spent, ...reports])],
      reworks: record.reworks + 1,
    });
  }
  await commitState(session, { ...change, record }, state, edits);
  return state;
}

async function transition(
  session: Session,
  id: string,
  name: string,
  { accept = [], by = 'host' }: TransitionOptions,
): Promise<Transition> {
  let change = requirePhases(await loadTracked(session, id));
  logRefusals(session, change, name);
  const event = orRefuse(findEvent(change.schema, change.state, name));
  // Such an event is itself the decision, so the host that fires it has made it.
  if (event.approves && by === 'host')
    change = await withApproval(session, change, event.approves, { by, via: 'host' });
  const facts = await gatherFacts(session, change);
  const found = await judgeEvent(session, change, event, facts);
  session.note(waive(found, accept));
  const from = String(change.state.phase);
  if (session.notes.some(isError)) refuse([]);
  await logLeniency(session, change, name, found, accept);
  const state = await draftEvent(session, change, event, facts, accept);
  await logEvent(session, change, {
    event: 'transition',
    detail: `${name}: ${from} → ${event.to}`,
    data: { event: name, from, to: event.to, by },
  });
  return { event: name, from, to: event.to, state };
}
