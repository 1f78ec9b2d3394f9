import { type Diagnostic, refuse, waive } from '../base/result.ts';
import { schemaForValues } from '../changes/load-change.ts';
import { checkFieldSchemas, type Tracked, utcDate } from '../changes/load-state.ts';
import { readTasks } from '../changes/read-status.ts';
import { seenTask, type WorkflowRecord } from '../changes/rules/record.ts';
import { assign, type State } from '../changes/rules/state.ts';
import { commitState, entryMark, recordOf } from '../changes/save-state.ts';
import { guardTable } from '../features.ts';
import { checkBranch } from '../policy/rules/judge-writes.ts';
import { strayChanges } from '../proofs/rules/guards.ts';
import { noteUnknownKeys } from '../schema/catalog.ts';
import type { WorkflowEvent } from '../schema/rules/definition.ts';
import { repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { error, warning } from './codes.ts';
import { countScale } from './count-scale.ts';
import { gatherFacts, reportHashes, sourceFacts } from './gather-facts.ts';
import { evaluateGuards } from './rules/evaluate.ts';
import { type GuardFacts, withoutNeeds } from './rules/facts.ts';
import { archiveEvent, phaseOf, wasSentBack, wrongPhase } from './rules/machine.ts';
import { scoreScale } from './rules/score-scale.ts';

export const phaseLacking = ({ phase }: State): Diagnostic =>
  error('wrong-phase', `The chosen workflow has no phase "${phase}".`, {
    fix: 'Change the workflow in a phase that both have.',
  });

/** Everything that an event's guards, the branch and the source tree have to say against it. */
export async function judgeEvent(
  session: Session,
  change: Tracked,
  { guards = [] }: WorkflowEvent,
  known?: Partial<GuardFacts>,
): Promise<Diagnostic[]> {
  await noteUnknownKeys(session, change.loaded);
  const facts = await gatherFacts(session, change, guards, known);
  const found = withoutNeeds(evaluateGuards(guards, facts, guardTable(session.env.guards)));
  if (change.schema.phases.length === 0) return found;
  const mayStray = change.record?.entered && !found.some(({ code }) => code === 'source-changed');
  return [
    ...(await checkBranch(session, change)),
    ...found,
    ...(mayStray ? strayChanges({ source: await sourceFacts(session, change) }, warning) : []),
    ...(await checkFieldSchemas(change.schema, change.state)),
  ];
}

/** What stands in the way of an archive or a sync, apart from its merge, which the caller reports with its own waivers. */
export async function judgeArchive(
  session: Session,
  change: Tracked,
  accept: readonly string[],
  action = 'Archiving',
): Promise<Diagnostic[]> {
  const event = archiveEvent(change.schema);
  const misplaced = wrongPhase(change.schema, change.state, action, event.from);
  if (misplaced.length === 0) return judgeEvent(session, change, event, { deltaErrors: [] });
  // The schema's guards have fixes that are meant for the archive's phase.
  return refuse([
    ...misplaced,
    ...waive(await judgeEvent(session, change, { ...event, guards: ['tasks-done'] }), accept),
  ]);
}

/** Drafts the state after an event whose guards have been judged. */
export async function draftEvent(
  session: Session,
  change: Tracked,
  event: WorkflowEvent,
  accept: readonly string[],
  base: State = change.state,
): Promise<State> {
  const { schema } = change;
  const repo = await repository(session);
  const { head = null, branch = null } = (repo.ok && repo.value) || {};
  const isScored = Object.values(event.set ?? {}).includes('$scale');
  const scale = isScored ? scoreScale(await countScale(session, change), schema.scale).mode : undefined;
  const state = assign(schema, base, { ...event.set, phase: event.to }, { today: utcDate(session), head, scale });
  const record = await recordOf(session, change);
  const next = await schemaForValues(session, change.loaded, change.loaded, state);
  const entered = phaseOf(next.schema, state);
  if (!entered) refuse(phaseLacking(state));
  const edits: Partial<WorkflowRecord> = {
    branch: record.branch ?? branch,
    entered: await entryMark(session, change, entered),
  };
  // Another workflow plans the work anew.
  if (next.name !== change.loaded.name) edits.tasks = [];
  if (accept.includes('tasks-deleted')) edits.tasks = (await readTasks(session, change)).tasks.map(seenTask);
  // Where another tool sent the work back, this is the first chance to note what was written before.
  if (event.rework || (record.reworks === 0 && wasSentBack(schema, change.state))) {
    edits.spent = [...new Set([...record.spent, ...(await reportHashes(session, change)).values()])];
  }
  if (event.rework) {
    const approvals = Object.entries(record.approvals).filter(
      ([id, { source: mark }]) => !mark && id !== event.approves,
    );
    Object.assign(edits, { evidence: [], approvals: Object.fromEntries(approvals), reworks: record.reworks + 1 });
  }
  await commitState(session, { ...change, record }, state, edits);
  return state;
}
