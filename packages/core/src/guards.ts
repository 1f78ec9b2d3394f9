// All the built-in guards at once, for the functions that work outside a project and cannot wait for them to load.

import { changeGuards } from './changes/rules/guards.ts';
import { contextGuards } from './context/rules/guards.ts';
import { coverageGuards } from './coverage/rules/guards.ts';
import { policyGuards } from './policy/rules/guards.ts';
import { proofGuards } from './proofs/rules/guards.ts';
import { qaGuards } from './qa/rules/guards.ts';
import { requirementGuards } from './requirements/rules/guards.ts';
import { reviewGuards } from './review/rules/guards.ts';
import { workflowGuards } from './workflow/rules/guards.ts';

export const BUILT_IN_GUARDS = {
  ...changeGuards,
  ...policyGuards,
  ...proofGuards,
  ...workflowGuards,
  ...requirementGuards,
  ...coverageGuards,
  ...contextGuards,
  ...reviewGuards,
  ...qaGuards,
};
