// Reads and writes the records of merges. Each is a file that never changes, in a folder for its capability.

import { entryOf } from '../../base/memo.ts';
import { basename, byCodeUnit, sharedFolder } from '../../base/paths.ts';
import { attempt } from '../../base/result.ts';
import { storedText } from '../../base/shape.ts';
import { identityOf } from '../../changes/identity.ts';
import type { Change } from '../../changes/load-change.ts';
import { localDate } from '../../ports/clock.ts';
import type { Session } from '../../store/session.ts';
import type { ChangeMerge } from '../plan-merge.ts';
import { specPath } from '../read-specs.ts';
import type { NumberedRecord } from '../rules/bases/lineage.ts';
import { alterationsOf } from '../rules/bases/new-notes.ts';
import { type Alteration, entryHash, type MergeRecord, recordShape, specHash } from '../rules/bases/stored.ts';
import { dialectOf } from '../rules/grammar/dialect.ts';
import { keyOf } from '../rules/grammar/document.ts';
import { render } from '../rules/merge/merge.ts';
import { siblingsOf } from '../siblings.ts';

/** By capability. */
export type Records = Record<string, MergeRecord>;

export interface RecordFile {
  path: string;
  number: number;
}

const folderOf = ({ env }: Session, capability: string): string =>
  `${sharedFolder(env.dir)}/merges/${capability.normalize()}`;

/** A capability's records, newest first, with those that this call has drafted. */
export async function listRecords(session: Session, capability: string): Promise<RecordFile[]> {
  const { files } = session;
  const folder = folderOf(session, capability);
  const listed = (await files.list(folder)).map(({ name }) => `${folder}/${name}`);
  return [...listed, ...files.draftedIn(folder)]
    .filter((path) => /\/\d+-\w+\.json$/.test(path))
    .map((path) => ({ path, number: Number.parseInt(basename(path), 10) }))
    .sort((a, b) => b.number - a.number || byCodeUnit(b.path, a.path));
}

export async function readRecords(session: Session, files: readonly RecordFile[]): Promise<NumberedRecord[]> {
  const records: NumberedRecord[] = [];
  for (const { path, number } of files) {
    const read = () => session.readStored(recordShape, path, 'Restore it from git.');
    const record = await session.once(`record ${path}`, read);
    if (record) records.push({ ...record, number });
  }
  return records;
}

/** The records of a merge whose specs are drafted. */
export async function recordsOf(
  session: Session,
  change: Pick<Change, 'id' | 'folder'>,
  { merges }: Pick<ChangeMerge, 'merges'>,
  what: { action: 'archive' | 'sync' | 'unarchive'; archive?: string },
): Promise<Records> {
  const { sha256 } = session.env;
  const records: [string, MergeRecord][] = [];
  for (const merge of merges) {
    const { capability, spec, isNew, retires, outcomes } = merge;
    const requirements = alterationsOf(outcomes, what.action === 'archive');
    // An archive that found all applied is recorded too, as there is then nothing to take back.
    if (requirements.length === 0 && what.action === 'sync') continue;
    const after = await session.files.text(specPath(session, capability));
    const record: MergeRecord = {
      version: 1,
      ...what,
      day: localDate(session.env.clock),
      change: change.id,
      uid: (await identityOf(session, change.folder)).uid,
      spec: { before: specHash(isNew ? null : spec.text, sha256), after: specHash(after || null, sha256) },
      requirements,
      ...(after === null && (retires || isNew) && { frame: render(merge).text }),
    };
    records.push([capability, record]);
  }
  return Object.fromEntries(records);
}

/** Drafts records, each with the entries that the other active changes have for its requirements now. */
export async function draftRecords(session: Session, { id, schema }: Change, records: Records): Promise<void> {
  const { sha256 } = session.env;
  for (const [capability, record] of Object.entries(records)) {
    const waiting = new Map<string, NonNullable<Alteration['waiting']>>();
    const replaced = new Set(record.requirements.flatMap(({ before }) => (before ? keyOf(before.name) : [])));
    const dialect = dialectOf(schema.spec);
    for (const { change, delta } of replaced.size
      ? await siblingsOf(session, id, capability, dialect, session.notes)
      : [])
      for (const operation of delta.operations) {
        const key = [operation.from, operation.to].map((name) => keyOf(name ?? '')).find((name) => replaced.has(name));
        if (key === undefined) continue;
        const identity = await attempt(() => identityOf(session, `${session.changesFolder}/${change}`));
        if (identity.ok)
          entryOf(waiting, key, () => []).push({ uid: identity.value.uid, hash: entryHash(operation, sha256) });
      }
    const requirements = record.requirements.map((one) => ({
      ...one,
      waiting: one.before ? waiting.get(keyOf(one.before.name)) : undefined,
    }));
    const text = storedText({ ...record, requirements } as MergeRecord);
    const earlier = await listRecords(session, capability);
    const number = String(Math.max(earlier.length, earlier[0]?.number ?? 0) + 1).padStart(4, '0');
    await session.files.write(`${folderOf(session, capability)}/${number}-${sha256(text).slice(0, 8)}.json`, text);
  }
}
