// The guard on the handoff pack, and the fact that it reads.

import { error } from '../../base/report.ts';
import { noArguments } from '../../schema/rules/guard-arguments.ts';
import { builtInGuard, needing } from '../../workflow/rules/guard.ts';
import { packPathOf } from './pack-paths.ts';

/** The fact that the handoff pack gives to guards. */
export interface ContextFacts {
  /** Whether the stored handoff pack matches its sources. */
  isHandoffFresh: boolean;
}

const handoffFresh = builtInGuard({
  args: noArguments,
  reads: ['isHandoffFresh'],
  judge(facts) {
    if (facts.isHandoffFresh) return [];
    const place = { file: packPathOf(facts.schema, facts), fix: 'Generate the handoff pack.' };
    return [needing({ kind: 'handoff' }, error('handoff-stale', 'The handoff pack is missing or out of date.', place))];
  },
});

export const contextGuards = {
  /** Passes when the stored handoff pack matches the documents that it was made from. */
  'handoff-fresh': handoffFresh,
};
