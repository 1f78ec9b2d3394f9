// Gathers what an event is judged on, and drafts the state and the record that it leads to.

import { orRefuse } from '../base/result.ts';
import { logEvent } from '../changes/change-log.ts';
import { reportHashes } from '../changes/guarded-files.ts';
import { schemaForValues } from '../changes/load-change.ts';
import { boundBranch, type ChangeWithState, utcDate } from '../changes/load-state.ts';
import { readTasks } from '../changes/read-status.ts';
import { seenTask } from '../changes/rules/seen-tasks.ts';
import type { State, Variables } from '../changes/rules/state.ts';
import { markSourceOnEntry, recordOf, saveState } from '../changes/save-state.ts';
import type { GatheredFacts } from '../features.ts';
import { withApproval } from '../proofs/approvals.ts';
import { noteUnknownKeys } from '../schema/catalog.ts';
import type { WorkflowEvent } from '../schema/rules/definition.ts';
import type { SchemaIds } from '../schema/rules/ids.ts';
import { headCommit } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { gatherFacts } from './gather-facts.ts';
import type { TransitionOptions } from './rules/assignments.ts';
import { findEvent } from './rules/machine.ts';
import {
  type Advance,
  enteredPhase,
  factsOfEvent,
  fire,
  recordAfter,
  type Seen,
  type Situation,
} from './rules/transition.ts';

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
  return { facts, guards: session.env.guards, boundBranch: boundBranch(change), watchesSource };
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
  const seen: Seen = {
    entered: await markSourceOnEntry(session, change, orRefuse(enteredPhase(loaded.schema, next.state))),
    reports: next.lapsed.reports ? [...(await reportHashes(session, change)).values()] : [],
  };
  // Another workflow plans the work anew.
  if (loaded.name !== change.loaded.name) seen.tasks = [];
  if (accept.includes('tasks-deleted')) seen.tasks = (await readTasks(session, change)).tasks.map(seenTask);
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
  const event = orRefuse(findEvent(loaded.schema, loaded.state, name));
  const change = event.approves && by === 'host' ? await withApproval(session, loaded, event.approves, { by }) : loaded;
  const firing = { accept, by, ...(await variablesOf(session)) };
  const next = orRefuse(fire(await situationOf(session, change, event), event, firing), session.notes);
  await draftAdvance(session, change, next, accept);
  await logEvent(session, change, ...next.trace);
  return { event: name, from: next.from, to: next.to, state: next.state };
}
