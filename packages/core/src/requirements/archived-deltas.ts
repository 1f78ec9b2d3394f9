// Finds what a git merge did to an archive: an edit that reached its delta too late, or one that left the spec.

import { limits } from '../base/limits.ts';
import { attempt, type Diagnostic, pushAll } from '../base/result.ts';
import { loadChange } from '../changes/load-change.ts';
import { isDeltaPath } from '../changes/rules/change-files.ts';
import { isAbandoned } from '../changes/stored/archives.ts';
import type { Session } from '../store/session.ts';
import { archiveRecord, listRecords, readRecords } from './bases/records.ts';
import { loadSpec } from './read-specs.ts';
import { laterEdits, lostInMerge, unmergedErrors, unmergedPurpose } from './rules/bases/archived-delta.ts';
import type { NumberedRecord } from './rules/bases/lineage.ts';
import { readDelta } from './rules/grammar/delta.ts';
import { type Dialect, dialectOf } from './rules/grammar/dialect.ts';
import { sameText } from './rules/grammar/parts.ts';
import { purposeOf } from './rules/grammar/spec.ts';
import { lostAbandon } from './rules/syncs/leftovers.ts';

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

/** Two records with one number were made on parallel branches, and whoever merged those may have taken one side. */
async function checkKept(session: Session, capability: string, record: NumberedRecord, dialect: Dialect) {
  const files = await listRecords(session, capability);
  const isShared = (number: number): boolean => files.filter((file) => file.number === number).length > 1;
  if (!isShared(record.number)) return [];
  let [first, last] = [record.number, record.number];
  while (isShared(first - 1)) first--;
  while (isShared(last + 1)) last++;
  const since = files.filter(({ number }) => number >= first).slice(-limits.historyVersions);
  const others = (await readRecords(session, since.toReversed())).filter(({ uid }) => uid !== record.uid);
  const spec = await loadSpec(session, capability, dialect);
  const later = others.filter(({ number }) => number > record.number);
  return spec ? lostInMerge(record, { parallel: others.filter(({ number }) => number <= last), later }, spec) : [];
}
