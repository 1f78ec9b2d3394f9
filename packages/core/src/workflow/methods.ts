import { expectList, expectOptions, expectString } from '../base/error.ts';
import { isWithin } from '../base/paths.ts';
import { type Diagnostic, isError, orRefuse, type Result, refuse, waive } from '../base/result.ts';
import { error } from '../changes/codes.ts';
import { checkFieldSchemas, loadTracked, type Tracked } from '../changes/load-state.ts';
import { type Actor, checkAssignments, fieldPaths, type State } from '../changes/rules/state.ts';
import { commitState, currentBranch, logEvent, logLeniency, logRefusals, recordOf } from '../changes/save-state.ts';
import { withApproval } from '../proofs/run-checks.ts';
import { workflowFields } from '../schema/rules/graph.ts';
import { isProse, matchesAny, scopeOf } from '../schema/rules/path-patterns.ts';
import type { Environment } from '../store/environment.ts';
import { askGit, repository } from '../store/repository.ts';
import { type Session, write } from '../store/session.ts';
import { error as workflowError } from './codes.ts';
import { draftEvent, judgeEvent, phaseLacking } from './fire-event.ts';
import { withListeners } from './listeners.ts';
import { findEvent, phaseOf } from './rules/machine.ts';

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
  async set(id, fields, options = {}) {
    expectOptions(options, ['by']);
    return write(env, (session) => set(session, id, fields, options.by ?? 'host'));
  },
  async transition(id, event, options = {}) {
    expectString(event, 'The event');
    expectOptions(options, ['by', 'accept']);
    expectList(options.accept ?? [], '"accept"');
    return withListeners(env, { change: id, event }, () =>
      write(env, (session) => transition(session, id, event, options)),
    );
  },
  rebindBranch: (id) =>
    write(env, async (session) => {
      const change = requirePhases(await loadTracked(session, id));
      const { state, branch } = await rebind(session, change, change.state);
      await commitState(session, change, state, { branch });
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

/** Traces a binding to the current branch, and keeps a state file's own note of it true, where it has one. */
async function rebind(
  session: Session,
  change: Tracked,
  state: State,
): Promise<{ state: State; branch: string | null }> {
  const branch = await currentBranch(session);
  const from = (await recordOf(session, change)).branch;
  if (from !== branch)
    await logEvent(session, change, {
      event: 'rebind',
      detail: `Bound to ${branch ?? 'no branch'}`,
      data: { from, to: branch },
    });
  const field = change.schema.state?.branch?.field;
  return { branch, state: field !== undefined && field in state ? { ...state, [field]: branch } : state };
}

/** Prose that a path field names stops counting as source, so an agent may not name a file that the project had before. */
async function checkDocuments(session: Session, change: Tracked, values: State): Promise<Diagnostic[]> {
  const { schema, folder } = change;
  const outside = fieldPaths(schema, values).filter(
    ([name, path]) =>
      path !== change.state[name] &&
      isProse(path) &&
      !isWithin(folder, path) &&
      !matchesAny(schema.write?.documents, path, scopeOf(change)),
  );
  if (outside.length === 0) return [];
  const repo = orRefuse(await repository(session));
  if (!repo?.head) return [];
  const { head, git } = repo;
  const base = change.record?.base ?? head;
  const before = orRefuse(await askGit(async () => git.tree((await git.resolve(base)) ?? head)));
  const fix = `Write a file of its own in ${folder}/, or ask the user to set the field.`;
  return outside.flatMap(([name, file]) =>
    before.has(file)
      ? workflowError('field-protected', `"${name}" cannot name a file that is older than the change.`, { file, fix })
      : [],
  );
}

async function set(session: Session, id: string, fields: Record<string, unknown>, by: Actor): Promise<State> {
  const change = await loadTracked(session, id);
  const { schema } = change;
  logRefusals(session, change, 'set');
  const values = orRefuse(checkAssignments(schema, fields, by));
  session.note(await checkFieldSchemas(schema, values));
  if (by !== 'host') session.note(await checkDocuments(session, change, values));
  if (Object.keys(values).length === 0) return change.state;
  // Fields that pick the workflow are kept in step, since the first outranks the others.
  const selectors = workflowFields(schema);
  const picked = selectors.find((name) => name in values);
  for (const name of selectors) if (picked && name in change.state) values[name] = values[picked] ?? null;
  const assigned = { ...change.state, ...values };
  const { state, ...edits } = values[schema.state?.branch?.rebindOn ?? '']
    ? await rebind(session, change, assigned)
    : { state: assigned };
  const saved = await commitState(session, change, state, edits);
  if (schema.phases.length > 0 && !phaseOf(saved.schema, state)) refuse(phaseLacking(state));
  await logEvent(session, change, {
    event: 'set',
    detail: Object.keys(values).join(', '),
    data: { by, fields: values },
  });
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
  const found = await judgeEvent(session, change, event);
  session.note(waive(found, accept));
  const from = String(change.state.phase);
  if (session.notes.some(isError)) refuse([]);
  await logLeniency(session, change, name, found, accept);
  const state = await draftEvent(session, change, event, accept);
  await logEvent(session, change, {
    event: 'transition',
    detail: `${name}: ${from} → ${event.to}`,
    data: { event: name, from, to: event.to, by },
  });
  return { event: name, from, to: event.to, state };
}
