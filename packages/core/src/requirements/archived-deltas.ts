// Finds what a git merge did to an archive: an edit that reached its delta too late, or one that left the spec.

import { limits } from '../base/limits.ts';
import { attempt, type Diagnostic, pushAll } from '../base/result.ts';
import { folderWithUid } from '../changes/identity.ts';
import { loadChange } from '../changes/load-change.ts';
import { homesLeftBehind } from '../changes/renamed.ts';
import { isDeltaPath } from '../changes/rules/change-files.ts';
import { homeName } from '../changes/rules/uid.ts';
import { isAbandoned } from '../changes/stored/archives.ts';
import { askGit } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { logFolder } from '../store/shared-log.ts';
import { entryNotesIn } from './bases/notes.ts';
import { versionsOf } from './bases/read-restored.ts';
import { archiveRecord, listRecords, readRecords, readRecordsOf, recordsGoneFrom } from './bases/records.ts';
import { loadSpec } from './read-specs.ts';
import { laterEdits, unmergedErrors, unmergedPurpose } from './rules/bases/archived-delta.ts';
import type { NumberedRecord, Step } from './rules/bases/lineage.ts';
import { namesIn } from './rules/bases/stored.ts';
import { readDelta } from './rules/grammar/delta.ts';
import { type Dialect, dialectOf } from './rules/grammar/dialect.ts';
import { sameText } from './rules/grammar/parts.ts';
import { purposeOf, readSpec, type SpecFile } from './rules/grammar/spec.ts';
import { forkAround } from './rules/syncs/forks.ts';
import { doubledByGit, hasEdit, isAsRecorded, lostToGit, outlivedMerge } from './rules/syncs/git-merges.ts';
import { asksFor, leftByDeleted, lostAbandon } from './rules/syncs/leftovers.ts';

/** An archive with no record is not judged. */
export async function checkArchivedDeltas(session: Session, name: string): Promise<Diagnostic[]> {
  const folder = `${session.archiveFolder}/${name}/specs`;
  const deltas = [];
  for (const path of (await session.files.files(folder)).filter((one) => isDeltaPath(`specs/${one}`))) {
    const capability = path.slice(0, path.lastIndexOf('/'));
    deltas.push({ file: `${folder}/${path}`, capability, record: await archiveRecord(session, name, capability) });
  }
  const isGivenUp =
    deltas.some(({ record }) => record?.dropped) || (await isAbandoned(session, `${session.archiveFolder}/${name}`));
  if (!isGivenUp && !deltas.some(({ record }) => record?.entries)) return [];
  // The schema of an old change may be gone, and its words with it.
  const change = await attempt(() => loadChange(session, name, { orArchived: true }));
  if (!change.ok) return [];
  const dialect = dialectOf(change.value.schema.spec);
  const found: Diagnostic[] = [];
  if (isGivenUp) {
    for (const { capability } of deltas) pushAll(found, await checkGivenUp(session, capability, name, dialect));
    return found;
  }
  for (const { capability, record } of deltas)
    if (record) pushAll(found, await checkKept(session, capability, record, dialect));
  for (const { file, capability, record = { requirements: [] } } of deltas) {
    const delta = readDelta((await session.files.text(file)) ?? '', dialect, file);
    const edits = laterEdits(delta, record, session.env.sha256);
    const hasNewPurpose =
      'purpose' in record && record.purpose !== undefined && !sameText(record.purpose, purposeOf(delta));
    if (edits.length === 0 && !hasNewPurpose) continue;
    const spec = await loadSpec(session, capability, dialect);
    pushAll(found, unmergedErrors(edits, spec, file, name));
    if (hasNewPurpose && spec && !sameText(purposeOf(spec), purposeOf(delta))) found.push(unmergedPurpose(file, spec));
  }
  return found;
}

/** Only a parallel branch can have undone an abandon, and that shows as two records with one number. */
async function checkGivenUp(session: Session, capability: string, name: string, dialect: Dialect) {
  const files = (await listRecords(session, capability)).slice(0, limits.historyVersions);
  if (new Set(files.map(({ number }) => number)).size === files.length) return [];
  const spec = await loadSpec(session, capability, dialect);
  return spec ? lostAbandon(await readRecords(session, files), spec, name) : [];
}

/** Git can have left an edit out, or doubled it, beside a parallel branch or where two changes made the same edit. */
async function checkKept(session: Session, capability: string, record: NumberedRecord, dialect: Dialect) {
  const files = await listRecords(session, capability);
  const fork = forkAround(
    files.map(({ number }) => number),
    record.number,
  );
  const spec = await loadSpec(session, capability, dialect).catch(() => null);
  if (!spec || (!fork && isAsRecorded(spec, record))) return [];
  const records = fork
    ? await readRecords(session, files.filter(({ number }) => number >= fork.first).slice(-limits.historyVersions))
    : await readRecordsOf(session, files, record.requirements.flatMap(namesIn));
  const around = { record, fork, others: records.filter(({ uid }) => uid !== record.uid).reverse() };
  const found = doubledByGit(around, spec);
  for (const lost of lostToGit(around, spec)) {
    const read = () => versionsOf(session, [capability]);
    const history = lost.unproved && (await session.once(`versions ${capability}`, read)).get(capability);
    const versions = (history || []).map(({ commit, text }) => ({ commit, spec: readSpec(text, dialect) }));
    const isGitsDoing =
      lost.unproved === 'revert'
        ? await hadTwin(session, capability, { ...lost.edit, record }, versions)
        : !versions.some((version) => outlivedMerge(lost, around, version.spec));
    if (isGitsDoing) found.push(lost.diagnostic);
  }
  return found;
}

const MOST_BRANCHES = 4;

/** Whether one of the first commits with an edit has another change's record of it, which a revert has since taken away. */
async function hadTwin(
  session: Session,
  capability: string,
  edit: Step,
  versions: { commit: string; spec: SpecFile }[],
) {
  const { git } = session.env;
  if (!git) return false;
  for (const { commit, spec } of versions.filter((version) => hasEdit(version.spec, edit)).slice(-MOST_BRANCHES)) {
    const gone = await askGit(() => recordsGoneFrom(session, git, commit, capability));
    const others = (gone.ok ? gone.value : []).filter(({ uid }) => uid !== edit.record.uid);
    if (others.some(({ requirements }) => requirements.some((one) => asksFor(one, edit, spec.dialect)))) return true;
  }
  return false;
}

/** What the specs still have of changes that synced, and whose folders were then deleted. */
export async function checkDeletedChanges(session: Session): Promise<Diagnostic[]> {
  const found: Diagnostic[] = [];
  for (const home of await homesLeftBehind(session)) {
    const synced = (await entryNotesIn(session, home)).filter(({ how }) => how === 'synced');
    for (const capability of new Set(synced.map((note) => note.capability))) {
      const names = synced.map(({ name }) => name);
      const records = await readRecordsOf(session, await listRecords(session, capability), names);
      const last = records.find(({ uid }) => logFolder(session, homeName(uid)) === home);
      // A change that was renamed keeps its uid.
      if (last?.action !== 'sync' || (await folderWithUid(session, last.uid, last.change))) continue;
      const spec = await loadSpec(session, capability, dialectOf());
      if (spec) pushAll(found, leftByDeleted(records, spec, last, home));
    }
  }
  return found;
}
