// The guard on a change's deltas, and the fact that it reads.

import type { Diagnostic } from '../../base/result.ts';
import { noArguments } from '../../schema/rules/guard-arguments.ts';
import { builtInGuard } from '../../workflow/rules/guard.ts';

/** The fact that the deltas give to guards. */
export interface RequirementFacts {
  /** Why the deltas would not merge. */
  deltaErrors: Diagnostic[];
}

export const requirementGuards = {
  /** The deltas would merge into the specs. */
  'deltas-merge': builtInGuard({ args: noArguments, reads: ['deltaErrors'], judge: ({ deltaErrors }) => deltaErrors }),
};
