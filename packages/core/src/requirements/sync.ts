// Merges a change's deltas and keeps it active.

import { logEvent } from '../changes/change-log.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Session } from '../store/session.ts';
import { draftEntryNotes } from './bases/notes.ts';
import { draftRecords, frameOf, recordsOf } from './bases/records.ts';
import { replacing, syncedNotes } from './rules/bases/new-notes.ts';
import { purposeOf } from './rules/grammar/spec.ts';
import { type ArchiveOptions, draftSpecs, judgedMerge, type SpecUpdate } from './spec-updates.ts';

export async function sync(
  session: Session,
  change: ChangeWithState,
  options: ArchiveOptions,
): Promise<{ specs: SpecUpdate[] }> {
  const merge = await judgedMerge(session, change, 'sync', options);
  const specs = await draftSpecs(session, merge);
  await draftRecords(session, change, recordsOf(merge, { action: 'sync' }, session.env.sha256));
  for (const one of merge.merges) {
    const purpose = one.isNew ? purposeOf(one.spec) : one.ownPurpose;
    const ofSpec = { partial: options.keepUnmentioned, frame: frameOf(one), purpose };
    const notes = syncedNotes(one.outcomes, session.env.sha256, ofSpec);
    await draftEntryNotes(session, change.folder, one.capability, replacing(one.provenance?.entries, notes));
  }
  await logEvent(session, change, { event: 'sync', detail: specs.map(({ capability }) => capability).join(', ') });
  return { specs };
}
