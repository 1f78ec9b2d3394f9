// Takes an archive's merge back, and makes its change active again.

import { error } from '../base/report.ts';
import { isError, refuse } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { logEvent } from '../changes/change-log.ts';
import { isLeftBehind } from '../changes/load-change.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import { ABANDONED_FILE } from '../changes/rules/change-files.ts';
import type { State } from '../changes/rules/state.ts';
import { undated } from '../changes/rules/uid.ts';
import { saveState } from '../changes/save-state.ts';
import { archivesOf } from '../changes/stored/archives.ts';
import type { Session } from '../store/session.ts';
import { endingFrom } from '../workflow/rules/machine.ts';
import { overtakenNote } from '../workflow/rules/repair.ts';
import { checkLeftovers } from './abandon.ts';
import { movedTo } from './bases/moved-capability.ts';
import { draftEntryNotes, emptyTarget, type NotedChange, readNotedChange } from './bases/notes.ts';
import { readProvenance } from './bases/read-provenance.ts';
import { draftRecords, listRecords, readRecords, recordsOf, recordToTakeBack } from './bases/records.ts';
import { type PlannedMerge, planChangeMerge } from './plan-merge.ts';
import type { Target } from './read-deltas.ts';
import { forgetParses, loadSpec } from './read-specs.ts';
import { draftRebased, type RebaseOptions, resolverOf } from './rebase-change.ts';
import { withPathsMoved } from './rules/archive-verdict.ts';
import { mergedBy } from './rules/bases/archived-delta.ts';
import type { NumberedRecord } from './rules/bases/lineage.ts';
import { replacing } from './rules/bases/new-notes.ts';
import { foldNotes, syncedIn } from './rules/bases/notes.ts';
import { knownBases } from './rules/bases/possible-bases.ts';
import { namesIn } from './rules/bases/stored.ts';
import { keyOf } from './rules/grammar/document.ts';
import { sameBlock, sameText } from './rules/grammar/parts.ts';
import { purposeOf, readSpec } from './rules/grammar/spec.ts';
import { newSpec, placeholderBy, planMerge, render } from './rules/merge/merge.ts';
import type { Resolver } from './rules/merge/outcomes.ts';
import { askedAgain } from './rules/syncs/shared-edits.ts';
import { archivedBases, asSynced } from './rules/syncs/taking-back.ts';
import { checkSpecFiles } from './spec-files.ts';
import { draftSpecs, type SpecUpdate } from './spec-updates.ts';

/** A change that is active again. */
export interface Unarchived {
  change: string;
  path: string;
  specs: SpecUpdate[];
}

export async function unarchive(
  session: Session,
  given: string,
  options: Pick<RebaseOptions, 'resolve'>,
): Promise<Unarchived> {
  const { sha256 } = session.env;
  const resolve = resolverOf(options.resolve);
  const names = await session.files.folders(session.archiveFolder);
  const name =
    names.find((one) => one === given) ??
    names.findLast((one) => undated(one) === given.normalize()) ??
    refuse(
      error('change-unknown', `There is no archived change "${given}".`, {
        file: session.archiveFolder,
        fix: suggest(given, names),
      }),
    );
  await expectFree(session, name);
  const change = await loadWithState(session, name, { orArchived: true });
  session.note((change.overtaken ?? []).map((dispute) => overtakenNote(dispute, change.state)));
  const noted = await readNotedChange(session, change);
  const taken = [];
  for (const archived of noted.targets) {
    const record = await recordToTakeBack(session, name, archived.capability);
    if (!record) continue;
    const heir = await movedTo(session, archived.capability, archived.delta.dialect);
    const isMoved = heir && !noted.targets.some(({ capability }) => capability === heir);
    const target: Target = isMoved ? { ...archived, capability: heir, former: archived.capability } : archived;
    taken.push({
      target,
      record,
      merge: await takeBack(session, noted, target, record, resolve(target.capability)),
    });
  }
  // Beside deltas that have a record, one with none came later, from another branch.
  if (noted.targets.length > 0 && taken.length === 0)
    refuse(
      error('archive-unrecorded', `Nothing records what "${name}" replaced in the specs.`, {
        file: change.folder,
        fix: 'Another tool or an earlier release archived it. Revert that commit with git.',
      }),
    );
  const merges = taken.map(({ merge }) => merge);
  const fix =
    'Unarchive the later change first. Or pass "resolve", with "current" to keep the spec\'s text or "incoming" to take it back.';
  const found = merges.flatMap(({ diagnostics }) =>
    diagnostics.filter((one) => isError(one) || one.code === 'edit-undone'),
  );
  session.note(found.map((one) => (one.code === 'conflict' ? { ...one, fix } : one)));
  session.note(await checkSpecFiles(session, merges, merges));
  for (const merge of merges) session.note(await checkLeftovers(session, change.folder, merge));

  const id = taken[0]?.record.change ?? undated(name);
  const path = await expectFree(session, id);
  const active = { ...change, id };
  const specs = await draftSpecs(session, { merges });
  await draftRecords(session, active, recordsOf({ merges }, { action: 'unarchive', archive: name }, sha256));
  for (const { target, record } of taken) {
    const entries = noted.notes.entries.get(target.capability);
    const notes = archivedBases(target.delta.operations, record, entries, sha256);
    const archived = new Set(record.requirements.flatMap(namesIn).map(keyOf));
    // What another branch synced is in the spec still, and an abandon has not used up the notes of what it never merged.
    const kept = (record.dropped ? [...(entries?.values() ?? [])] : syncedIn(entries)).filter(
      ({ name, now }) => !archived.has(keyOf(now ?? name)) && !archived.has(keyOf(name)),
    );
    await draftEntryNotes(session, change.folder, target.capability, replacing(entries, notes, kept));
    await followMove(session, noted, target);
  }
  if (taken.every(({ target, record }) => !target.former && target.delta.operations.every(mergedBy(record, sha256))))
    await catchUp(session, active, merges);
  const reopened = change.schema.phases.length > 0 ? await reopen(session, active, path) : active;
  await logEvent(session, reopened, { event: 'unarchive', detail: `Taken back from ${name}`, data: { path } });
  await session.files.write(`${change.folder}/${ABANDONED_FILE}`, null);
  session.files.move(change.folder, path);
  return { change: id, path, specs };
}

/** The delta goes where its capability went, and leaves no sync behind to be taken back. */
async function followMove(session: Session, { change, notes }: NotedChange, { capability, delta, former }: Target) {
  if (!former) return;
  await session.files.write(`${change.folder}/specs/${capability}/spec.md`, delta.text);
  await session.files.write(delta.file as string, null);
  await draftEntryNotes(session, change.folder, former, replacing(notes.entries.get(former), []));
}

/**
 * A block that lacks later changes' edits would make its author's next edit of it unclear. One whose own edit the spec
 * keeps for another change stays behind, or that edit would read as copied, and go with the other change.
 */
async function catchUp(session: Session, change: ChangeWithState, merges: readonly PlannedMerge[]): Promise<void> {
  for (const { capability } of merges) forgetParses(session, capability);
  const planned = await planChangeMerge(session, change);
  const isBehind = ({ outcomes, spec }: PlannedMerge): boolean =>
    outcomes.some(({ base, before }) => base && !sameBlock(base, before)) &&
    !outcomes.some((outcome) => askedAgain(outcome, spec.dialect));
  if (!planned.diagnostics.some(isError)) await draftRebased(session, change, planned.merges.filter(isBehind));
}

async function expectFree(session: Session, id: string): Promise<string> {
  const path = `${session.changesFolder}/${id}`;
  if ((await session.files.kind(path)) && !(await isLeftBehind(session, id)))
    refuse(error('change-exists', `An active change is named "${id}".`, { file: path, fix: 'Rename that one first.' }));
  return path;
}

async function takeBack(
  session: Session,
  noted: NotedChange,
  { capability, delta: archived, former }: Target,
  record: NumberedRecord,
  resolve: Resolver,
): Promise<PlannedMerge> {
  const target = { ...emptyTarget(noted.change, capability), former };
  const { delta } = target;
  const notes = foldNotes(undefined, asSynced(capability, record));
  const provenance = (await readProvenance(session, [{ ...noted, notes, targets: [target], withdrawn: [] }])).of(
    target,
  );
  const spec = await loadSpec(session, capability, delta.dialect);
  if (!spec && (await readRecords(session, (await listRecords(session, capability)).slice(0, 1)))[0]?.spec.after) {
    const fix = 'If it was moved, move it back for this call. If it was deleted, restore it from git.';
    refuse(
      error('capability-missing', `The spec "${capability}" is gone, so nothing can be taken back from it.`, { fix }),
    );
  }
  const known = provenance && knownBases(spec ?? readSpec('', delta.dialect), delta, provenance);
  const merge = planMerge(spec, delta, { capability, change: record.change }, { known, resolve });
  // A spec that the change made goes with it, unless someone has written in it since.
  const isOwn = merge.outcomes.filter(({ entry, after }) => entry && !after).length === spec?.requirements.length;
  const maker = placeholderBy(purposeOf(merge.spec));
  const frame = maker ? newSpec(delta, { capability, change: maker }) : newSpec(archived, { capability, change: '' });
  const retires = isOwn && sameText(render(merge).text, frame);
  return { ...merge, ...target, retires };
}

/** Puts the state back as it was before the archive. */
async function reopen(session: Session, change: ChangeWithState, path: string): Promise<ChangeWithState> {
  const { schema, folder } = change;
  const note = (await archivesOf(session, folder)).at(-1);
  const { from, to } = endingFrom(schema, change.state);
  const replaced = note?.state ?? { phase: from.includes(to) ? to : from[0] };
  return saveState(session, change, withPathsMoved(schema, { ...change.state, ...replaced } as State, folder, path));
}
