// Merges a change's deltas and keeps it active.

import { logEvent } from '../changes/change-log.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Session } from '../store/session.ts';
import { writeBases } from './read-deltas.ts';
import { countsOf, render } from './rules/merge/merge.ts';
import { syncedRecords } from './rules/merge/rebase.ts';
import { alterationsOf, draftSiblingBases } from './siblings.ts';
import { type ArchiveOptions, draftSpecs, judgedMerge, type SpecUpdate } from './spec-updates.ts';

export async function sync(
  session: Session,
  change: ChangeWithState,
  options: ArchiveOptions,
): Promise<{ specs: SpecUpdate[] }> {
  const merge = await judgedMerge(session, change, 'sync', options);
  const specs = await draftSpecs(session, merge);
  await draftSiblingBases(session, change, alterationsOf(merge));
  const records = merge.merges.map((one) => {
    const frame = one.retires || (one.isNew && countsOf(one).added === 0) ? render(one).text : undefined;
    return [one.capability, syncedRecords(one.outcomes, options.keepUnmentioned ?? false, frame)] as const;
  });
  await writeBases(session, change.folder, new Map(records));
  await logEvent(session, change, { event: 'sync', detail: specs.map(({ capability }) => capability).join(', ') });
  return { specs };
}
