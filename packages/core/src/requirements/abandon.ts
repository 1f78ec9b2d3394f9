// Ends a change with no merge.

import { error } from '../base/report.ts';
import { isError, refuse } from '../base/result.ts';
import { oneLine } from '../base/text.ts';
import { logEvent } from '../changes/change-log.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { ABANDONED_FILE } from '../changes/rules/change-files.ts';
import { saveState } from '../changes/save-state.ts';
import { draftDeselection } from '../changes/selection.ts';
import { draftArchiveNote } from '../changes/stored/archives.ts';
import { fenced } from '../markdown/prose.ts';
import type { Session } from '../store/session.ts';
import { type Archived, placeInArchive } from './archive.ts';
import { draftRecords, recordsOf } from './bases/records.ts';
import { planChangeMerge } from './plan-merge.ts';
import { withPathsMoved } from './rules/archive-verdict.ts';
import { draftSpecs } from './spec-updates.ts';

/** It asks no guard, since giving up must be possible in any phase and on any branch. */
export async function abandon(session: Session, change: ChangeWithState, reason = ''): Promise<Archived> {
  const { id, folder, schema, state, record } = change;
  if (!reason.trim())
    refuse(error('field-invalid', 'Giving up a change needs a "reason".', { fix: 'Say why, in a sentence.' }));
  const { name, path, taken } = await placeInArchive(session, change);
  const merge = await planChangeMerge(session, change, { writes: true, isDropped: true });
  session.note([...taken, ...merge.diagnostics.filter((one) => isError(one) || one.code === 'edit-undone')]);
  const specs = await draftSpecs(session, merge);
  const note = `# Abandoned\n\nThis change was given up, and its deltas are not in the specs. The reason:\n\n${fenced(reason.trim(), 'text')}\n`;
  await session.files.write(`${folder}/${ABANDONED_FILE}`, note);
  if (record || change.metadata.uid) await draftArchiveNote(session, change, name, state);
  if (record && !change.isForeign) await saveState(session, change, withPathsMoved(schema, state, folder, path));
  await logEvent(session, change, { event: 'abandon', detail: oneLine(reason), data: { path } });
  const altered = recordsOf(merge, { action: 'archive', archive: name, dropped: true }, session.env.sha256);
  await draftDeselection(session, id);
  session.files.move(folder, path);
  await draftRecords(session, change, altered);
  return { change: id, path, specs };
}
