// Decides the one next step from the guards of the way forward.

import { asList, type Diagnostic, defined, isError, pushAll } from '../../base/result.ts';
import { applies, type State } from '../../changes/rules/state.ts';
import type { GuardUse, Schema, WorkflowEvent } from '../../schema/rules/definition.ts';
import type { SchemaIds } from '../../schema/rules/ids.ts';
import { evaluateGuards, type Judge, passes } from './evaluate.ts';
import { firstNeed, inWorkingOrder } from './first-need.ts';
import type { Passing } from './gate.ts';
import { asDiagnostics, type Need, type Unmet } from './guard.ts';
import { eventsFrom, phaseOf } from './machine.ts';
import { noWayBack, wayBack, withWayBack, writesSource } from './way-back.ts';
import { chosenWay, waysForward } from './ways-forward.ts';

type Action<Ids extends SchemaIds = SchemaIds> =
  Need<Ids> | { kind: 'fix' } | { kind: 'transition'; event: Ids['events'] } | { kind: 'archive' };

/** The one thing to do next. `fix` means that `unmet` says what is wrong. */
export type NextStep<Ids extends SchemaIds = SchemaIds> = Action<Ids> & {
  /** The step in a sentence. */
  summary: string;
  /** What stands before the next event or the archive, this step's cause first. The checks are judged once the work is done. */
  unmet: Diagnostic[];
  phase?: Ids['phases'];
  /** The schema's instruction for the phase. */
  instruction?: string;
  skill?: string;
  role?: Ids['roles'];
  /** For a `write` step that has no `path` yet: where the file would best go. */
  suggestedPath?: string;
  /** For a `write` step: what belongs in the file, and the text to start it from. */
  document?: { instruction?: string; template?: string };
  /** The schema's advice for this state. With `ask`, the user must decide first. */
  advice?: { text: string; ask: boolean };
  /** Events that someone may choose in place of this step, such as sending the work back. */
  alternatives?: Ids['events'][];
  /** False when the user wants to start each phase themselves. */
  auto?: boolean;
};

/** What the phase waits for before source may be written. */
const guardsOfWriting = (schema: Schema, state: State): GuardUse[] =>
  (phaseOf(schema, state)?.write?.requires ?? []).map((field) => ({
    use: schema.state?.fields?.[field]?.type === 'path' ? 'file' : 'field',
    with: { field },
  }));

/** Every guard that `decideNext` may run. */
export function guardsOfNext(schema: Schema, state: State, passing?: Passing): GuardUse[] {
  const uses = guardsOfWriting(schema, state);
  for (const { guards = [] } of waysForward(schema, state, passing)) pushAll(uses, guards);
  for (const { rework, guards = [] } of passing ? eventsFrom(schema, state.phase) : [])
    if (rework) pushAll(uses, guards);
  return [...uses, ...guardsOfAdvice(schema, state)];
}

export const guardsOfAdvice = (schema: Schema, state: State): GuardUse[] =>
  (phaseOf(schema, state)?.advice ?? []).flatMap((advice) =>
    applies(advice, state) ? [...asList(advice.passing), ...asList(advice.failing)] : [],
  );

/** The next step is whatever the first failing guard of the way forward needs. */
export function decideNext(judge: Judge, passing?: Passing): NextStep {
  const { schema, state } = judge.facts;
  const phase = phaseOf(schema, state);
  const events = eventsFrom(schema, state.phase);
  const lacking = (uses: GuardUse[] = []): Unmet[] =>
    inWorkingOrder(schema, withWayBack(evaluateGuards(uses, judge).filter(isError), judge.facts));
  const judged = waysForward(schema, state, passing).map((event) => ({ event, unmet: lacking(event.guards) }));
  const { event, unmet = [] } = judged.find((way) => way.unmet.length === 0) ?? chosenWay(judged, judge) ?? {};
  const back = unmet[0] && wayBack(unmet[0], judge.facts);
  if (!back && writesSource(unmet[0]?.need)) unmet.unshift(...lacking(guardsOfWriting(schema, state)));
  const stuck = unmet[0] && noWayBack(unmet[0], judge.facts);
  if (stuck) unmet[0] = stuck;
  const [first] = unmet;
  const elsewhere = judged.flatMap((way) => (way.event === event ? [] : way.unmet));
  const isArchive = event !== undefined && !events.some(({ id }) => id === event.id);
  const step =
    back && first
      ? stepBack(back, first, passing ? lacking(back.guards) : [])
      : stepFor(first && firstNeed(schema, unmet, elsewhere), event, isArchive);
  const owner = ownerOf(schema, step);
  const advice = stuck ? { say: 'Only the user can open a way on.', ask: true, skill: undefined } : adviceFor(judge);
  const alternatives = events.filter(({ id }) => id !== event?.id && id !== back?.id).map(({ id }) => id);
  const autoField = schema.state?.autoField;
  return defined({
    ...step,
    unmet: asDiagnostics(unmet),
    phase: phase?.id,
    instruction: phase?.instruction?.trim(),
    skill: owner?.skill ?? advice?.skill ?? phase?.skill,
    role: owner?.role,
    advice: advice && { text: advice.say.trim(), ask: advice.ask ?? false },
    alternatives: alternatives.length > 0 ? alternatives : undefined,
    auto: autoField === undefined ? undefined : state[autoField] !== false,
  });
}

/** The part of the schema that says who takes a step, and with which skill. */
function ownerOf(schema: Schema, step: Action): { skill?: string; role?: string } | undefined {
  if (step.kind === 'artifact') return schema.artifacts.find(({ id }) => id === step.artifact);
  if (step.kind === 'write') return schema.state?.fields?.[step.field ?? '']?.document;
  return (step.kind === 'task' && !step.plan) || step.kind === 'mend' || step.kind === 'test'
    ? schema.apply
    : undefined;
}

/** The way back can have guards of its own, such as the user's yes to one more round. */
function stepBack({ id }: WorkflowEvent, cause: Unmet, unmet: readonly Unmet[]): Action & { summary: string } {
  const step = unmet.find(({ need }) => need?.kind === 'approval') ?? unmet[0];
  const { message, fix = '' } = step ?? cause;
  const action: Action = step ? (step.need ?? { kind: 'fix' }) : { kind: 'transition', event: id };
  return { ...action, summary: `${message} ${fix}`.trim() };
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
  if (need?.kind === 'task')
    return {
      ...need,
      summary: need.plan
        ? `Run the task loop of ${need.plan}, which builds the tasks and has each reviewed.`
        : `Do the task: ${need.task.text}`,
    };
  if (need?.kind === 'artifact' && first.code === 'artifact-missing')
    return { ...need, summary: `Write the artifact "${need.artifact}".` };
  return { ...(need ?? { kind: 'fix' }), summary: `${message} ${fix}`.trim() };
}

function adviceFor(judge: Judge) {
  const { facts } = judge;
  return phaseOf(facts.schema, facts.state)?.advice?.find(
    (advice) =>
      applies(advice, facts.state) &&
      (advice.passing === undefined || passes(advice.passing, judge)) &&
      (advice.failing === undefined || !passes(advice.failing, judge)),
  );
}
