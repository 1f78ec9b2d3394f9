// The guards that a gate has beside those that its event lists.

import { asList } from '../../base/result.ts';
import { applies, type State } from '../../changes/rules/state.ts';
import type { GuardUse, Schema, WorkflowEvent } from '../../schema/rules/definition.ts';
import { asCall, namedGuards } from '../../schema/rules/guard-uses.ts';
import type { Actor } from './assignments.ts';
import { walk } from './machine.ts';

export function approvalsIn(schema: Schema, uses: readonly GuardUse[]): string[] {
  return uses.map(asCall).flatMap((call) => {
    const inner = call.all ?? call.any ?? namedGuards(schema, call);
    return inner ? approvalsIn(schema, inner) : call.use === 'approved' ? asList(call.with?.approval).map(String) : [];
  });
}

const rankOf = ({ phases }: Schema, phase: unknown): number => phases.findIndex(({ id }) => id === phase);

const leadsOn = (schema: Schema, from: unknown, { to, rework }: WorkflowEvent): boolean =>
  !rework && rankOf(schema, to) >= rankOf(schema, from) && !schema.phases[rankOf(schema, to)]?.final;

/** The approvals that the way to this phase asks for, and that go on counting. */
export function approvalsBehind(schema: Schema, { phase }: State): string[] {
  const passed = schema.events.filter(
    (event) =>
      rankOf(schema, event.to) <= rankOf(schema, phase) &&
      event.from.some((from) => from !== event.to && leadsOn(schema, from, event)),
  );
  const ids = new Set(passed.flatMap(({ guards = [] }) => approvalsIn(schema, guards)));
  return [...ids].filter((id) => !schema.approvals?.[id]?.once);
}

/** The guards that only certain paths call for, of the events that every way here has passed. Later work can touch those. */
function conditionsBehind(schema: Schema, state: State): GuardUse[] {
  const conditional = (uses: readonly GuardUse[]): GuardUse[] =>
    uses.map(asCall).flatMap((call) => {
      if (!applies(call, state)) return [];
      return call.ifTouches ? call : conditional(call.all ?? namedGuards(schema, call) ?? []);
    });
  return schema.events.flatMap((event) => {
    const uses = conditional(event.guards ?? []);
    const isAvoidable = (): boolean =>
      walk(schema, schema.phases[0]?.id ?? '', (other) => other !== event).has(String(state.phase));
    return uses.length === 0 || isAvoidable() ? [] : uses;
  });
}

/** Who stands at a gate, and with which approvals. */
export interface Passing {
  by: Actor;
  given: readonly string[];
}

/**
 * Every step forward judges the approvals that were given on the way. An agent's also stops at what a shell wrote,
 * which no hook can see. A step back is always open.
 */
function standingGuards(schema: Schema, state: State, event: WorkflowEvent, { by, given }: Passing): GuardUse[] {
  if (schema.phases.length === 0 || !leadsOn(schema, state.phase, event)) return [];
  const approvals = approvalsBehind(schema, state).filter((id) => given.includes(id));
  return [
    ...approvals.map((approval) => ({ use: 'approved', with: { approval } })),
    ...conditionsBehind(schema, state),
    ...(by === 'agent' ? ['writes-agreed', 'gates-agreed'] : []),
  ];
}

export const asGate = (schema: Schema, state: State, event: WorkflowEvent, passing: Passing): WorkflowEvent => ({
  ...event,
  guards: [...(event.guards ?? []), ...standingGuards(schema, state, event, passing)],
});
