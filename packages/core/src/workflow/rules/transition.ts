// The transition: a state, an event and the facts go in, and the next state or a refusal comes out.

import { error } from '../../base/report.ts';
import { asWarnings, type Diagnostic, distinct, fail, isError, type Result, result, waive } from '../../base/result.ts';
import type { SeenTask, SourceMark, WorkflowRecord } from '../../changes/rules/record.ts';
import { assign, type State, typedFields, type Variables, withBranchNoted } from '../../changes/rules/state.ts';
import { strayChanges } from '../../policy/rules/guards.ts';
import { isolationDue } from '../../policy/rules/isolation.ts';
import { branchDrift } from '../../policy/rules/phase-writes.ts';
import { needsName } from '../../proofs/rules/people.ts';
import type { Phase, Schema, WorkflowEvent } from '../../schema/rules/definition.ts';
import type { NewEvent } from '../../trace/rules/events.ts';
import type { Actor } from './assignments.ts';
import { evaluateGuards, judgeOn, runGuard } from './evaluate.ts';
import { type FactName, type FactsWith, type FoundFacts, Unknown } from './facts.ts';
import { asDiagnostics, type GuardTable, type Unmet } from './guard.ts';
import { phaseOf, wasSentBack } from './machine.ts';
import { type ScaleCounts, scaleIn } from './score-scale.ts';
import { withWayBack } from './way-back.ts';

/** One change at one moment, as far as an event is concerned. */
export interface Situation {
  facts: FoundFacts;
  guards: GuardTable;
  /** The branch that the change is bound to. Null until its first event. */
  boundBranch: string | null;
  /** Whether the source was noted when the phase began, so that stray writes can be told. */
  watchesSource: boolean;
}

/** Who fires an event, and when. */
export interface Firing extends Omit<Variables, 'scale'> {
  /** Codes of failed guards to waive. */
  accept: readonly string[];
  by: Actor;
}

/** What an event makes void. */
export interface Lapses {
  /** Every check must run again. */
  evidence: boolean;
  /** These approvals must be given again. */
  approvals: string[];
  /** The reports and reviews that are there now must be rewritten. */
  reports: boolean;
}

/** What an event leads to. */
export interface Advance {
  event: string;
  from: string;
  to: string;
  state: State;
  reworks: number;
  /** The branch that the change is now bound to. */
  branch: string | null;
  lapsed: Lapses;
  /** The waivers that it used, the choices that it passed with, and the event itself. */
  trace: NewEvent[];
}

/** The facts that `judgeEvent` and `advance` read, beside those of the event's guards. */
export function factsOfEvent({ set = {} }: WorkflowEvent, watchesSource: boolean): FactName[] {
  const names: FactName[] = ['branch', 'fieldErrors'];
  if (watchesSource) names.push('source');
  if (Object.values(set).includes('$scale')) names.push('counts');
  return names;
}

/** Fires an event that `findEvent` gave. A refusal lists everything that stands in its way. */
export function fire(situation: Situation, event: WorkflowEvent, firing: Firing): Result<Advance> {
  const { accept, by } = firing;
  if (event.hostOnly && by === 'agent') return fail([hostOnly(event)]);
  const given = approvalByFiring(situation.facts.schema, event, by);
  const facts = given === undefined ? situation.facts : withApproved(situation.facts, given, firing);
  const { diagnostics, trace } = withWaivers(event.id, judgeEvent({ ...situation, facts }, event), accept);
  if (diagnostics.some(isError)) return fail(diagnostics);
  const next = advance(situation, event, firing);
  const { from, to } = next;
  trace.push({ event: 'transition', detail: `${event.id}: ${from} → ${to}`, data: { event: event.id, from, to, by } });
  return result({ ...next, trace }, diagnostics);
}

const hostOnly = ({ id }: WorkflowEvent): Diagnostic =>
  error('event-not-allowed', `Only the host may fire "${id}".`, { fix: 'Ask the user to fire it.' });

/** Such an event is itself the decision, so the host that fires it has made it. That names nobody, though. */
export const approvalByFiring = (schema: Schema, { approves }: WorkflowEvent, by: Actor): string | undefined =>
  by === 'host' && approves !== undefined && !needsName(schema, approves) ? approves : undefined;

function withApproved(facts: FoundFacts, id: string, { today }: Firing): FoundFacts {
  const { approvals, schema } = facts;
  const others =
    approvals instanceof Unknown
      ? Object.fromEntries(Object.keys(schema.approvals ?? {}).map((other) => [other, approvals]))
      : approvals;
  return { ...facts, approvals: { ...others, [id]: { by: 'host', via: 'host', at: today ?? '', changed: [] } } };
}

/** Everything that an event's guards, the branch, the source and the fields have to say against it. */
export function judgeEvent(situation: Situation, { guards: uses = [] }: Pick<WorkflowEvent, 'guards'>): Diagnostic[] {
  const { guards, boundBranch, watchesSource } = situation;
  const judge = judgeOn(situation.facts, guards);
  const { facts } = judge;
  const found = withWayBack(evaluateGuards(uses, judge), facts);
  if (facts.schema.phases.length === 0) return asDiagnostics(found);
  const mayStray =
    watchesSource && !uses.includes('writes-agreed') && !found.some(({ code }) => code === 'source-changed');
  const hasTypedValue = typedFields(facts.schema, facts.state).length > 0;
  return asDiagnostics(
    distinct([
      ...branchObstacles(facts, boundBranch),
      ...found,
      // The host knows what it has let through, so this alone does not stop it.
      ...(mayStray ? asWarnings(runGuard('source', () => strayChanges(facts))) : []),
      ...(hasTypedValue ? runGuard('fields', () => facts.fieldErrors) : []),
    ]),
  );
}

export const branchObstacles = (facts: FactsWith<'branch'>, bound: string | null): Unmet[] =>
  bound === null ? [] : runGuard('branch', () => branchDrift(facts.change, bound, facts.branch));

// A trace is committed, and any other message may name an untracked file or quote what a command printed.
const SHAREABLE = ['open-tasks', 'checks-none'];

/** What was found, with the accepted errors as warnings, and the events that leave a mark of each leniency. */
export function withWaivers(
  action: string,
  found: Diagnostic[],
  accept: readonly string[],
): { diagnostics: Diagnostic[]; trace: NewEvent[] } {
  const trace = found.flatMap(({ code, severity, message }): NewEvent[] => {
    const detail = SHAREABLE.includes(code) ? message : `${action}: ${code}`;
    if (severity === 'error' && accept.includes(code)) return [{ event: 'waiver', detail, data: { action, code } }];
    return code === 'checks-none' || code === 'source-changed' ? [{ event: code, detail, data: { action } }] : [];
  });
  return { diagnostics: waive(found, accept), trace };
}

/** Where an event leads, once nothing stands in its way. */
export function advance(
  { facts, boundBranch }: Situation,
  event: WorkflowEvent,
  { today, head }: Omit<Variables, 'scale'>,
): Omit<Advance, 'trace'> {
  const { schema, state, reworks, counts, branch } = facts;
  const { id, to, rework = false } = event;
  // A count that is unknown scores as full.
  const scale = scaleIn(schema, { ...counts } as Partial<ScaleCounts>).mode;
  const approvals = Object.entries(schema.approvals ?? {}).flatMap(([name, { source }]) =>
    rework && (source || name === event.approves) ? name : [],
  );
  const next = assign(schema, state, { ...event.set, phase: to }, { today, head, scale });
  // A change that has yet to say where it is isolated is free to go there.
  const field = isolationDue(schema, next)?.field;
  const isFree = field !== undefined && (next[field] ?? null) === null;
  return {
    event: id,
    from: String(state.phase),
    to,
    state: isFree ? withBranchNoted(schema, next, null) : next,
    reworks: reworks + Number(rework),
    branch: isFree
      ? null
      : (boundBranch ?? (branch instanceof Unknown ? null : ((branch?.name as string | null) ?? null))),
    // Where another tool sent the work back, this is the first chance to note what was written before.
    lapsed: { evidence: rework, approvals, reports: rework || (reworks === 0 && wasSentBack(schema, state)) },
  };
}

/** What was seen of a change as an event fired. */
export interface SeenAtEvent {
  /** The source, where the new phase restricts writes to it. */
  entered: SourceMark | undefined;
  /** The hashes of the reports, where they lapse. */
  reports: string[];
  /** The list of tasks to count from, where the earlier one no longer holds. */
  tasks?: SeenTask[];
}

/** The change's record after an event. */
export function recordAfter(record: WorkflowRecord, next: Omit<Advance, 'trace'>, seen: SeenAtEvent): WorkflowRecord {
  const { branch, reworks, lapsed } = next;
  // One that was given for the source lapses with the evidence, whatever the schema says of it by now.
  const standing = Object.entries(record.approvals).filter(
    ([id, { source }]) => !lapsed.approvals.includes(id) && !(source && lapsed.evidence),
  );
  return {
    ...record,
    branch,
    reworks,
    entered: seen.entered,
    tasks: seen.tasks ?? record.tasks,
    evidence: lapsed.evidence ? [] : record.evidence,
    approvals: Object.fromEntries(standing),
    staleReports: [...new Set([...record.staleReports, ...seen.reports])],
  };
}

/** The phase that a state is in. A schema that the state has just chosen may lack it. */
export function enteredPhase(schema: Schema, state: State): Result<Phase> {
  const phase = phaseOf(schema, state);
  const fix = 'Change the workflow in a phase that both have.';
  return phase
    ? result(phase)
    : fail([error('wrong-phase', `The chosen workflow has no phase "${state.phase}".`, { fix })]);
}
