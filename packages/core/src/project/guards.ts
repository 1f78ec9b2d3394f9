import { qaClean } from '../qa/guard.ts';
import { reviewComplete } from '../review/guard.ts';
import type { GuardTable } from '../workflow/evaluate.ts';
import { builtInGuards } from '../workflow/guards.ts';
import type { Environment } from './environment.ts';

/** The guards that a schema can name. The built-in ones come last, so that none can be swapped for a weaker one. */
export const guardTable = (env: Environment): GuardTable => ({
  ...env.guards,
  ...builtInGuards,
  'qa-clean': qaClean,
  'review-complete': reviewComplete,
});
