// Gathers what an event is judged on, and drafts the state and the record that it leads to.

import { orRefuse } from '../base/result.ts';
import { logEvent } from '../changes/change-log.ts';
import { reportDocuments } from '../changes/guarded-files.ts';
import { schemaForValues } from '../changes/load-change.ts';
import { boundBranch, type ChangeWithState, utcDate } from '../changes/load-state.ts';
import { readTasks } from '../changes/read-status.ts';
import type { State, Variables } from '../changes/rules/state.ts';
import { seenTasks } from '../changes/rules/tasks/seen-tasks.ts';
import { markSourceOnEntry, recordOf, saveState } from '../changes/save-state.ts';
import { isOnTrunk } from '../changes/work/trunk.ts';
import type { GatheredFacts } from '../features.ts';
import { withApproval } from '../proofs/approvals.ts';
import { noteUnknownKeys } from '../schema/catalog.ts';
import type { WorkflowEvent } from '../schema/rules/definition.ts';
import type { SchemaIds } from '../schema/rules/ids.ts';
import { guardsIn } from '../store/feature.ts';
import { headCommit } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { gatherFacts } from './gather-facts.ts';
import type { Actor, TransitionOptions } from './rules/assignments.ts';
import { asGate, type Passing } from './rules/gate.ts';
import { endingFrom, findEvent } from './rules/machine.ts';
import {
  type Advance,
  approvalByFiring,
  enteredPhase,
  factsOfEvent,
  fire,
  recordAfter,
  type SeenAtEvent,
  type Situation,
} from './rules/transition.ts';

export const passingOf = ({ record }: ChangeWithState, by: Actor = 'host'): Passing => ({
  by,
  given: Object.keys(record?.approvals ?? {}),
});

/** `known` are facts that the caller has already. */
export async function situationOf(
  session: Session,
  change: ChangeWithState,
  event: WorkflowEvent,
  known?: Partial<GatheredFacts>,
): Promise<Situation> {
  await noteUnknownKeys(session, change.loaded);
  const watchesSource = change.record?.entered !== undefined;
  const also = change.schema.phases.length > 0 ? factsOfEvent(event, watchesSource) : [];
  const facts = await gatherFacts(session, change, event.guards ?? [], { also, known });
  return { facts, guards: await guardsIn(session.env), boundBranch: boundBranch(change), watchesSource };
}

/** Once a finished change is on the trunk, the host may close it there. Its proofs still have to fit that source. */
export async function branchToBeOn(session: Session, change: ChangeWithState, by: Actor = 'host') {
  const { schema, state } = change;
  const bound = boundBranch(change);
  const isFinished = endingFrom(schema, state).from.includes(String(state.phase));
  return bound !== null && by === 'host' && isFinished && (await isOnTrunk(session, change, bound)) ? null : bound;
}

export const variablesOf = async (session: Session): Promise<Variables> => ({
  today: utcDate(session),
  head: await headCommit(session),
});

export async function draftAdvance(
  session: Session,
  change: ChangeWithState,
  next: Omit<Advance, 'trace'>,
  accept: readonly string[],
): Promise<void> {
  const loaded = await schemaForValues(session, change.loaded, change.loaded, next.state);
  const seen: SeenAtEvent = {
    entered: await markSourceOnEntry(session, change, orRefuse(enteredPhase(loaded.schema, next.state))),
    reports: next.lapsed.reports
      ? Array.from((await reportDocuments(session, change)).values(), ({ hash }) => hash)
      : [],
  };
  // Another workflow plans the work anew.
  if (loaded.name !== change.loaded.name) seen.tasks = [];
  if (accept.includes('tasks-deleted')) seen.tasks = seenTasks((await readTasks(session, change)).tasks);
  const record = recordAfter(await recordOf(session, change), next, seen);
  await saveState(session, { ...change, record }, next.state);
}

/** An event that fired. */
export interface Transition<Ids extends SchemaIds = SchemaIds> {
  event: Ids['events'];
  from: Ids['phases'];
  to: Ids['phases'];
  state: State<Ids>;
}

export async function fireEvent(
  session: Session,
  loaded: ChangeWithState,
  name: string,
  { accept = [], by = 'host' }: TransitionOptions,
): Promise<Transition> {
  const { schema, state } = loaded;
  const event = asGate(schema, state, orRefuse(findEvent(schema, state, name)), passingOf(loaded, by));
  const given = approvalByFiring(schema, event, by);
  const change = given === undefined ? loaded : await withApproval(session, loaded, given, { by });
  const firing = { accept, by, ...(await variablesOf(session)) };
  const next = orRefuse(fire(await situationOf(session, change, event), event, firing), session.notes);
  await draftAdvance(session, change, next, accept);
  await logEvent(session, change, ...next.trace);
  return { event: name, from: next.from, to: next.to, state: next.state };
}
