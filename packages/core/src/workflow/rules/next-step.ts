// Decides the one next step from the guards of the way forward.

import { asList, type Diagnostic, defined, isError, pushAll } from '../../base/result.ts';
import { quoteAll } from '../../base/text.ts';
import { applies, type State } from '../../changes/rules/state.ts';
import { needsName, ruleOf } from '../../proofs/rules/people.ts';
import type { GuardUse, Schema, WorkflowEvent } from '../../schema/rules/definition.ts';
import { asCall, type GuardCall, namedGuards } from '../../schema/rules/guard-uses.ts';
import type { SchemaIds } from '../../schema/rules/ids.ts';
import { evaluateGuards, type Judge, passes } from './evaluate.ts';
import type { GuardFacts } from './facts.ts';
import { asGate, type Passing } from './gate.ts';
import { asDiagnostics, type Need, type Unmet } from './guard.ts';
import { endingFrom, eventsFrom, phaseOf } from './machine.ts';
import { wayBack, withWayBack } from './way-back.ts';

type Action<Ids extends SchemaIds = SchemaIds> =
  Need<Ids> | { kind: 'fix' } | { kind: 'transition'; event: Ids['events'] } | { kind: 'archive' };

/** The one thing to do next. `fix` means that `unmet` says what is wrong. */
export type NextStep<Ids extends SchemaIds = SchemaIds> = Action<Ids> & {
  /** The step in a sentence. */
  summary: string;
  /** All that stands before the next event or the archive, this step's cause first. */
  unmet: Diagnostic[];
  phase?: Ids['phases'];
  /** The schema's instruction for the phase. */
  instruction?: string;
  skill?: string;
  role?: Ids['roles'];
  /** The schema's advice for this state. With `ask`, the user must decide first. */
  advice?: { text: string; ask: boolean };
  /** Events that someone may choose in place of this step, such as sending the work back. */
  alternatives?: Ids['events'][];
  /** False when the user wants to start each phase themselves. */
  auto?: boolean;
};

/** The events that `next` may lead to, the archive first. Those that are a person's choice count only when no other does. */
function ownWays(schema: Schema, state: State): WorkflowEvent[] {
  const phase = phaseOf(schema, state);
  const archive = endingFrom(schema, state);
  if (phase?.final) return [archive];
  const events = eventsFrom(schema, state.phase);
  const forward = events.filter(
    ({ manual, rework, to }) => !manual && !rework && !phaseOf(schema, { phase: to })?.final,
  );
  if (phase && !archive.from.includes(phase.id)) return forward.length > 0 ? forward : events;
  const planning = phase ? [] : ['artifacts-done', 'deltas-merge'];
  return [{ ...archive, guards: [...planning, ...(archive.guards ?? []), 'deltas-merge'] }, ...forward];
}

/** With `passing`, each has its standing guards too. */
const waysForward = (schema: Schema, state: State, passing?: Passing): WorkflowEvent[] =>
  ownWays(schema, state).map((event) => (passing ? asGate(schema, state, event, passing) : event));

/** Every guard that `decideNext` may run. */
export function guardsOfNext(schema: Schema, state: State, passing?: Passing): GuardUse[] {
  const uses: GuardUse[] = [];
  for (const { guards = [] } of waysForward(schema, state, passing)) pushAll(uses, guards);
  for (const advice of phaseOf(schema, state)?.advice ?? [])
    if (applies(advice, state)) uses.push(...asList(advice.passing), ...asList(advice.failing));
  return uses;
}

/** The next step is whatever the first failing guard of the way forward needs. */
export function decideNext(judge: Judge, passing?: Passing): NextStep {
  const { schema, state } = judge.facts;
  const phase = phaseOf(schema, state);
  const events = eventsFrom(schema, state.phase);
  const judged = waysForward(schema, state, passing).map((event) => ({
    event,
    unmet: withWayBack(evaluateGuards(event.guards ?? [], judge).filter(isError), judge.facts),
  }));
  const { event, unmet = [] } = judged.find((way) => way.unmet.length === 0) ?? chosenWay(judged, judge) ?? {};
  const back = unmet[0] && wayBack(unmet[0], judge.facts);
  const asked = stepFor(
    unmet[0] &&
      withEveryChoice(
        asOneQuestion(schema, unmet),
        judged.flatMap((way) => (way.event === event ? [] : way.unmet)),
      ),
    event,
    event !== undefined && !events.some(({ id }) => id === event.id),
  );
  const step: typeof asked = back
    ? { kind: 'transition', event: back, summary: `${unmet[0]?.message} ${unmet[0]?.fix}` }
    : asked;
  const artifact = step.kind === 'artifact' ? schema.artifacts.find(({ id }) => id === step.artifact) : undefined;
  const owner = step.kind === 'task' ? schema.apply : artifact;
  const alternatives = events.filter(({ id }) => id !== event?.id).map(({ id }) => id);
  const autoField = schema.state?.autoField;
  return defined({
    ...step,
    unmet: asDiagnostics(unmet),
    phase: phase?.id,
    instruction: phase?.instruction?.trim(),
    skill: owner?.skill ?? phase?.skill,
    role: owner?.role,
    advice: adviceFor(judge),
    alternatives: alternatives.length > 0 ? alternatives : undefined,
    auto: autoField === undefined ? undefined : state[autoField] !== false,
  });
}

/** The guards on a field's value that must all pass for these to pass, each with its field. */
function fieldTests(uses: readonly GuardUse[], facts: GuardFacts): { field: string; call: GuardCall }[] {
  return uses.map(asCall).flatMap((call) => {
    if (!applies(call, facts.state)) return [];
    const inner = call.all ?? namedGuards(facts.schema, call);
    if (inner) return fieldTests(inner, facts);
    const { use, with: { field, is } = {} } = asCall(call.not ?? call);
    return use === 'field' && is !== undefined ? { field: String(field), call } : [];
  });
}

/** The first way, but for those that test a field whose value has chosen another. */
function chosenWay<Way extends { event: WorkflowEvent }>(ways: Way[], judge: Judge): Way | undefined {
  const { facts } = judge;
  const tests = ways.map(({ event }) =>
    fieldTests(event.guards ?? [], facts)
      .filter(({ field }) => (facts.state[field] ?? null) !== null)
      .map(({ field, call }) => ({ field, isMet: passes(call, judge) })),
  );
  const deciding = new Set(tests.flat().flatMap(({ field, isMet }) => (isMet ? field : [])));
  return ways.find((_, i) => tests[i]?.every(({ field, isMet }) => isMet || !deciding.has(field))) ?? ways[0];
}

/** A person answers all that a gate has for them at once, unless it matters who answers what. What has lapsed leads. */
function asOneQuestion(schema: Schema, unmet: readonly Unmet[]): Unmet {
  const first = unmet[0] as Unmet;
  const kindOf = ({ need }: Unmet): string | undefined =>
    need?.kind === 'approval' && !needsName(schema, need.approval)
      ? String(ruleOf(schema, need.approval)?.agentReport !== false)
      : undefined;
  const asked = unmet.filter((one) => kindOf(one) !== undefined && kindOf(one) === kindOf(first));
  if (asked.length < 2) return first;
  const ordered = asked.toSorted((a, b) => Number(b.code === 'approval-stale') - Number(a.code === 'approval-stale'));
  const needs = ordered.flatMap(({ need }) => (need?.kind === 'approval' ? need : []));
  const [approval = '', ...also] = new Set(needs.map((need) => need.approval));
  const question = needs.map((need) => need.question.trim()).join('\n\n');
  const fix = `Put the question to the user. Then record the approval "${approval}".`;
  const message = ordered.map((one) => one.message).join(' ');
  return {
    ...first,
    message,
    fix,
    need: defined<Need>({ kind: 'approval', approval, question, also: also.length > 0 ? also : undefined }),
  };
}

/** Asking only for the value that the first event wants would make that choice for the agent. */
function withEveryChoice(first: Unmet, all: readonly Unmet[]): Unmet {
  const { need } = first;
  if (need?.kind !== 'set' || !need.values) return first;
  const offered = all.flatMap((other) =>
    other.need?.kind === 'set' && other.need.field === need.field ? (other.need.values ?? []) : [],
  );
  const values = [...new Set([...need.values, ...offered])];
  if (values.length === need.values.length) return first;
  const message = `"${need.field}" decides the way on.`;
  return { ...first, need: { ...need, values }, message, fix: `It must be one of ${quoteAll(values.map(String))}.` };
}

function stepFor(
  first: Unmet | undefined,
  event: WorkflowEvent | undefined,
  isArchive: boolean,
): Action & { summary: string } {
  if (!event) return { kind: 'fix', summary: 'No event leaves this phase. Add one to the schema.' };
  if (!first && event.hostOnly && !isArchive)
    return { kind: 'transition', event: event.id, summary: `Ask the user to fire the event "${event.id}".` };
  if (!first)
    return isArchive
      ? { kind: 'archive', summary: 'Archive the change.' }
      : { kind: 'transition', event: event.id, summary: `Fire the event "${event.id}".` };
  const { need, message, fix = '' } = first;
  if (need?.kind === 'task') return { ...need, summary: `Do the task: ${need.task.text}` };
  if (need?.kind === 'artifact' && first.code === 'artifact-missing')
    return { ...need, summary: `Write the artifact "${need.artifact}".` };
  return { ...(need ?? { kind: 'fix' }), summary: `${message} ${fix}`.trim() };
}

function adviceFor(judge: Judge): NextStep['advice'] {
  const { facts } = judge;
  const match = phaseOf(facts.schema, facts.state)?.advice?.find(
    (advice) =>
      applies(advice, facts.state) &&
      (advice.passing === undefined || passes(advice.passing, judge)) &&
      (advice.failing === undefined || !passes(advice.failing, judge)),
  );
  return match && { text: match.say.trim(), ask: match.ask ?? false };
}
