import { qaClean } from './qa/rules/guards.ts';
import { reviewComplete } from './review/rules/guards.ts';
import type { BuiltInName } from './schema/rules/guard-arguments.ts';
import { reading } from './workflow/rules/built-in.ts';
import type { Guard, GuardTable, KnownGuard } from './workflow/rules/facts.ts';
import { builtInGuards } from './workflow/rules/guards.ts';

const BUILT_IN: Record<BuiltInName, KnownGuard> = {
  ...builtInGuards,
  'qa-clean': reading(['files', 'source', 'qaServices'], qaClean),
  'review-complete': reading(['files', 'source'], reviewComplete),
};

/** The guards that a schema can name. The built-in ones come last, so that none can be swapped for a weaker one. */
export function guardTable(guards: Record<string, Guard> | undefined): GuardTable {
  if (!guards) return BUILT_IN;
  return { ...Object.fromEntries(Object.entries(guards).map(([name, judge]) => [name, { judge }])), ...BUILT_IN };
}
