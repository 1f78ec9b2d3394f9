// Ends a change with no merge.

import { limits } from '../base/limits.ts';
import { error } from '../base/report.ts';
import { attempt, type Diagnostic, isError, refuse } from '../base/result.ts';
import { oneLine } from '../base/text.ts';
import { logEvent } from '../changes/change-log.ts';
import { identityOf } from '../changes/identity.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { ABANDONED_FILE } from '../changes/rules/change-files.ts';
import { saveState } from '../changes/save-state.ts';
import { draftDeselection } from '../changes/selection.ts';
import { draftArchiveNote } from '../changes/stored/archives.ts';
import { fenced } from '../markdown/prose.ts';
import type { Session } from '../store/session.ts';
import { type Archived, placeInArchive } from './archive.ts';
import { noteEntries } from './bases/note-change.ts';
import { draftRecords, listRecords, readRecords, recordsOf } from './bases/records.ts';
import { type PlannedMerge, planChangeMerge } from './plan-merge.ts';
import { type RebaseOptions, resolverOf, unknownResolutions } from './rebase-change.ts';
import { withPathsMoved } from './rules/archive-verdict.ts';
import { readSpec } from './rules/grammar/spec.ts';
import { render } from './rules/merge/merge.ts';
import { namesOf } from './rules/merge/outcomes.ts';
import { leftForAnother } from './rules/syncs/leftovers.ts';
import { draftSpecs } from './spec-updates.ts';

/** Options of `abandon`. */
export interface AbandonOptions extends Pick<RebaseOptions, 'resolve' | 'preview'> {
  reason: string;
}

/** It asks no guard, since giving up must be possible in any phase and on any branch. */
export async function abandon(
  session: Session,
  change: ChangeWithState,
  { reason = '', resolve }: Partial<AbandonOptions> = {},
): Promise<Archived> {
  const { id, folder, schema, state, record } = change;
  if (!reason.trim())
    refuse(error('field-invalid', 'Giving up a change needs a "reason".', { fix: 'Say why, in a sentence.' }));
  const { name, path, taken } = await placeInArchive(session, change);
  // No later write finds the change active, and an unarchive needs to know how old its blocks are.
  await attempt(() => noteEntries(session, change));
  const merge = await planChangeMerge(session, change, { writes: true, isAbandon: true, resolve: resolverOf(resolve) });
  const found = merge.diagnostics.filter((one) => isError(one) || one.code === 'edit-undone');
  session.note([...taken, ...found, ...unknownResolutions(merge.merges, resolve)]);
  for (const one of merge.merges) session.note(await checkLeftovers(session, folder, one));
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

/** What the spec keeps of changes that were given up, now that this one no longer stands either. */
export async function checkLeftovers(session: Session, folder: string, merge: PlannedMerge): Promise<Diagnostic[]> {
  const { capability, outcomes, spec } = merge;
  if (outcomes.length === 0) return [];
  const files = (await listRecords(session, capability)).slice(0, limits.historyVersions);
  const result = readSpec(render(merge).text, spec.dialect, spec.file);
  const { uid } = await identityOf(session, folder);
  return leftForAnother(await readRecords(session, files), result, uid, outcomes.flatMap(namesOf));
}
