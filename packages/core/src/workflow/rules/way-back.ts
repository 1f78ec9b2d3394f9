// Puts the step back before a fix that the present phase may not write.

import { forbids } from '../../schema/rules/path-patterns.ts';
import type { GivenFacts } from './facts.ts';
import type { Unmet } from './guard.ts';
import { eventsFrom, phaseOf } from './machine.ts';

/** The event to fire before the file that a guard needs can be written. */
export function wayBack({ need, file }: Unmet, facts: GivenFacts): string | undefined {
  const { schema, state } = facts;
  const isWrite = need?.kind === 'write' || need?.kind === 'artifact';
  if (!isWrite || file === undefined || !forbids(phaseOf(schema, state)?.write?.deny, file, facts)) return undefined;
  return eventsFrom(schema, state.phase).find(({ rework, hostOnly }) => rework && !hostOnly)?.id;
}

export const withWayBack = (found: readonly Unmet[], facts: GivenFacts): Unmet[] =>
  found.map((unmet) => {
    const event = wayBack(unmet, facts);
    return event ? { ...unmet, fix: `Fire "${event}", since this phase may not write the file. ${unmet.fix}` } : unmet;
  });
