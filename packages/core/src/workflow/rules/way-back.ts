// Puts the step back before a fix that the present phase does not allow.

import { error } from '../../base/report.ts';
import { faultsWork } from '../../changes/rules/content-checks.ts';
import type { WorkflowEvent } from '../../schema/rules/definition.ts';
import { forbids } from '../../schema/rules/path-tests.ts';
import type { GivenFacts } from './facts.ts';
import type { Need, Unmet } from './guard.ts';
import { allowsSource, eventsFrom, isPastWork, phaseOf } from './machine.ts';

export const writesSource = (need?: Need): boolean => ['mend', 'task', 'review', 'test'].includes(need?.kind ?? '');

/** The event to fire before what a guard needs can be done. */
export function wayBack({ need, file }: Unmet, facts: GivenFacts): WorkflowEvent | undefined {
  const { schema, state } = facts;
  const phase = phaseOf(schema, state);
  const ways = eventsFrom(schema, state.phase).filter(({ rework, hostOnly }) => rework && !hostOnly);
  if (need?.kind === 'write' || need?.kind === 'artifact')
    return file !== undefined && forbids(phase?.write?.deny, file, facts) ? ways[0] : undefined;
  if (!writesSource(need)) return undefined;
  const toWork = ways.find(({ to }) => allowsSource(phaseOf(schema, { phase: to })));
  if (!allowsSource(phase)) return toWork ?? ways[0];
  // A failed report sends the work back even from a phase that could mend it, since the schema counts such rounds.
  return need?.kind === 'mend' && need.report !== undefined ? toWork : undefined;
}

export const withWayBack = (found: readonly Unmet[], facts: GivenFacts): Unmet[] =>
  found.map((unmet) => {
    const event = wayBack(unmet, facts);
    return event ? { ...unmet, fix: `First send the work back, with the event "${event.id}". ${unmet.fix}` } : unmet;
  });

/** Where the phase forbids what a guard needs and no event leads back, only the user can open a way. */
export function noWayBack(unmet: Unmet, facts: GivenFacts): Unmet | undefined {
  const { schema, state } = facts;
  const { need, file, line, message } = unmet;
  const phase = phaseOf(schema, state);
  if (!phase || wayBack(unmet, facts)) return undefined;
  const isDenied =
    (need?.kind === 'write' || need?.kind === 'artifact') && file && forbids(phase.write?.deny, file, facts);
  // A last review writes nothing, and a phase's own globs may be there for its tasks and tests.
  const isWork =
    need?.kind === 'mend' || (writesSource(need) && need?.kind !== 'review' && !phase.write?.allow?.length);
  const isRejected =
    need?.kind !== 'artifact' && faultsWork(unmet) && !eventsFrom(schema, phase.id).some(({ rework }) => rework);
  if (!isDenied && !((isWork || isRejected) && isPastWork(schema, phase.id))) return undefined;
  const chosen = eventsFrom(schema, phase.id).find(
    ({ rework, to }) => rework || (!isDenied && allowsSource(phaseOf(schema, { phase: to }))),
  );
  const lack = chosen
    ? `Ask the user whether the work should go back, with the event "${chosen.id}".`
    : `The schema "${schema.name}" has no event that sends the work back. Ask the user whether to add one, with "from: ${phase.id}" and "rework: true", or how else to go on.`;
  const forbidden = `The phase "${phase.id}" allows no ${isDenied ? 'write to this file' : 'source writes'}.`;
  return error('no-way-back', `${message} ${forbidden}`, { file, line, fix: lack });
}
