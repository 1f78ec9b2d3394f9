// Reads and writes the records of merges. Each is a file that never changes, in a folder for its capability.

import type { Sha256 } from '../../base/hash.ts';
import { limits } from '../../base/limits.ts';
import { entryOf } from '../../base/memo.ts';
import { byCodeUnit, dirname, sharedFolder } from '../../base/paths.ts';
import { attempt, defined } from '../../base/result.ts';
import { storedText } from '../../base/shape.ts';
import { identityOf } from '../../changes/identity.ts';
import type { Change } from '../../changes/load-change.ts';
import { undated } from '../../changes/rules/uid.ts';
import { localDate } from '../../ports/clock.ts';
import type { Git } from '../../ports/git.ts';
import type { Session } from '../../store/session.ts';
import type { ChangeMerge, PlannedMerge } from '../plan-merge.ts';
import { specPath } from '../read-specs.ts';
import { entriesOf } from '../rules/bases/archived-delta.ts';
import type { NumberedRecord } from '../rules/bases/lineage.ts';
import { alterationsOf } from '../rules/bases/new-notes.ts';
import {
  type Alteration,
  entryHash,
  type MergeRecord,
  namesIn,
  recordShape,
  specHash,
  wordsHash,
} from '../rules/bases/stored.ts';
import { dialectOf } from '../rules/grammar/dialect.ts';
import { keyOf } from '../rules/grammar/document.ts';
import { sameName } from '../rules/grammar/parts.ts';
import { purposeOf } from '../rules/grammar/spec.ts';
import { countsOf, render } from '../rules/merge/merge.ts';
import { formerWords } from '../rules/merge/text/former-words.ts';
import { mergedBeside, stepsIn } from '../rules/syncs/leftovers.ts';
import { siblingsOf } from '../siblings.ts';

/** By capability, what a merge does. The rest of a record is added as it is written, so a preview does not pay for it. */
export type Records = Record<string, Omit<MergeRecord, 'uid' | 'day' | 'change' | 'spec'>>;

export interface RecordFile {
  path: string;
  number: number;
  /** Of the names in it. Empty where they are too many to list. */
  tags: string[];
}

const FILE_NAME = /\/(\d+)-\w+((?:\.[0-9a-f]{4})*)\.json$/;
const MOST_TAGS = 6;

/** A file's name holds these, so that finding a requirement's records opens no others. */
const tagOf = ({ env }: Session, name: string): string => env.sha256(keyOf(name)).slice(0, 4);

const folderOf = ({ env }: Session, capability: string): string =>
  `${sharedFolder(env.dir)}/merges/${capability.normalize()}`;

export async function recordedCapabilities({ files, env }: Session): Promise<Set<string>> {
  return new Set((await files.files(`${sharedFolder(env.dir)}/merges`)).map(dirname));
}

/** A capability's records, newest first, with those that this call has drafted. */
export async function listRecords(session: Session, capability: string): Promise<readonly RecordFile[]> {
  const { files } = session;
  const folder = folderOf(session, capability);
  const [entries, drafted] = [await files.list(folder), files.draftedIn(folder)];
  return session.once(`records ${folder} ${drafted}`, () =>
    recordFiles([...entries.map(({ name }) => `${folder}/${name}`), ...drafted]),
  );
}

function recordFiles(paths: readonly string[]): RecordFile[] {
  return paths
    .flatMap((path) => {
      const [, number, tags = ''] = FILE_NAME.exec(path) ?? [];
      return number ? { path, number: Number(number), tags: tags.split('.').slice(1) } : [];
    })
    .sort((a, b) => b.number - a.number || byCodeUnit(b.path, a.path));
}

/** Those of a capability that was moved: its own are numbered on from the ones under its `former` name. */
export async function listRecordsAcross(session: Session, capability: string, former?: string): Promise<RecordFile[]> {
  const [own, old] = [await listRecords(session, capability), former ? await listRecords(session, former) : []];
  const last = Math.max(old.length, old[0]?.number ?? 0);
  return [...own.map((file) => ({ ...file, number: file.number + last })), ...old];
}

export const pathsAt = async (session: Session, git: Git, commit: string): Promise<string[]> => [
  ...(await session.once(`tree ${commit}`, () => git.tree(commit))).keys(),
];

/** The records of a commit that the project no longer has, newest first. A damaged one is left out. */
export async function recordsGoneFrom(session: Session, git: Git, commit: string, capability: string) {
  const paths = await pathsAt(session, git, commit);
  const present = new Set((await listRecords(session, capability)).map(({ path }) => path));
  const folder = folderOf(session, capability);
  const gone = paths.filter((path) => dirname(path) === folder && !present.has(path)).sort(byCodeUnit);
  const texts = await git.readAt(gone.reverse().map((path) => ({ commit, path })));
  return texts.flatMap((text): MergeRecord | [] => {
    try {
      return recordShape.parse(JSON.parse(text ?? ''));
    } catch {
      return [];
    }
  });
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

/** For each of the names, the newest of the files that may hold it. */
export function newestOf(session: Session, files: readonly RecordFile[], names: readonly string[]): RecordFile[] {
  const open = new Set(files.length > 0 ? names.map((name) => tagOf(session, name)) : []);
  const newest: RecordFile[] = [];
  for (const file of files.slice(0, limits.historyVersions)) {
    if (open.size === 0) break;
    const isWanted =
      file.tags.length === 0 ? newest.length < MOST_TAGS : file.tags.filter((tag) => open.delete(tag)).length > 0;
    if (isWanted) newest.push(file);
  }
  return newest;
}

/** Those of the files that name one of the requirements, under any name that it has had. */
export async function readRecordsOf(session: Session, files: readonly RecordFile[], given: Iterable<string>) {
  const names = new Set(Array.from(given, keyOf));
  for (let known = 0, records: NumberedRecord[] = []; ; ) {
    if (known === names.size) return records;
    known = names.size;
    const wanted = new Set(Array.from(names, (name) => tagOf(session, name)));
    const fitting = files.filter(({ tags }) => tags.length === 0 || tags.some((tag) => wanted.has(tag)));
    records = await readRecords(session, fitting.slice(0, limits.historyVersions));
    for (const keys of records.flatMap(({ requirements }) => requirements.map((one) => namesIn(one).map(keyOf))))
      if (keys.some((key) => names.has(key))) for (const key of keys) names.add(key);
  }
}

/** What the archive with this folder name did to a spec. Another tool's has no record. */
export async function archiveRecord(session: Session, name: string, capability: string) {
  const index = await session.once(`archives of ${capability}`, async () => ({
    unread: (await listRecords(session, capability)).toReversed(),
    byName: new Map<string, NumberedRecord>(),
  }));
  while (!index.byName.has(name) && index.unread.length > 0)
    for (const record of await readRecords(session, index.unread.splice(-1))) {
      const { action, archive, change } = record;
      // A record's id becomes a folder's name.
      if (action === 'archive' && archive && undated(change) === undated(archive))
        entryOf(index.byName, archive, () => record);
    }
  return index.byName.get(name);
}

/** Where one branch archived a change and another gave it up, it is the archive that has a merge to take back. */
export async function recordToTakeBack(session: Session, name: string, capability: string) {
  const record = await archiveRecord(session, name, capability);
  if (!record?.dropped) return record;
  const files = (await listRecords(session, capability)).slice(0, limits.historyVersions);
  return mergedBeside(record, await readRecords(session, files)) ?? record;
}

export function recordsOf(
  { merges }: Pick<ChangeMerge, 'merges'>,
  what: { action: 'archive' | 'sync' | 'unarchive'; archive?: string; dropped?: boolean },
  sha256: Sha256,
): Records {
  const records: [string, Records[string]][] = [];
  for (const merge of merges) {
    const requirements = alterationsOf(merge, what.action, merge.provenance?.entries);
    // An archive that found all applied is recorded too, as there is then nothing to take back.
    if (requirements.length === 0 && what.action === 'sync') continue;
    const frame = frameOf(merge);
    const purpose = what.action === 'archive' && merge.isNew ? purposeOf(merge.delta) : undefined;
    const entries = what.action === 'archive' ? entriesOf(merge.outcomes, sha256) : undefined;
    records.push([merge.capability, { version: 1, ...what, requirements, ...defined({ entries, frame, purpose }) }]);
  }
  return Object.fromEntries(records);
}

/** What is left of a spec that a merge retires, or leaves retired. */
export const frameOf = (merge: PlannedMerge): string | undefined =>
  merge.retires || (merge.isNew && countsOf(merge).added === 0) ? render(merge).text : undefined;

/** Drafts the records of specs that are drafted, each with the entries that the other active changes have for its requirements now. */
export async function draftRecords(session: Session, { id, folder, schema }: Change, records: Records): Promise<void> {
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
    const earlier = await listRecords(session, capability);
    const newest = await attempt(() => readRecords(session, newestOf(session, earlier, [...replaced])));
    const lastSteps = stepsIn(newest.ok ? newest.value : []);
    const requirements = record.requirements.map((one) => {
      const last = lastSteps.find(({ after }) => after && sameName(after.name, one.before?.name ?? null));
      const texts = [last?.before, last?.after, one.before].flatMap((block) => block?.body ?? []);
      const others = one.before ? waiting.get(keyOf(one.before.name)) : undefined;
      return { ...one, waiting: others, copied: others && one.copied, former: formerWords(texts, last?.former) };
    });
    const { version, action, ...rest } = record;
    const [day, { uid }] = [localDate(session.env.clock), await identityOf(session, folder)];
    const texts = await session.files.beforeAndAfter(specPath(session, capability));
    const [before = null, after = null] = texts.map((one) => specHash(one || null, sha256));
    const stored: MergeRecord = {
      version,
      action,
      day,
      change: id,
      uid,
      spec: { before, after, ...(texts[1] && schema.phases.length > 0 && { words: wordsHash(texts[1], sha256) }) },
      ...rest,
      requirements,
    };
    const text = storedText(stored);
    const number = String(Math.max(earlier.length, earlier[0]?.number ?? 0) + 1).padStart(4, '0');
    const tags = [...new Set(requirements.flatMap(namesIn).map((name) => tagOf(session, name)))];
    const parts = [`${number}-${sha256(text).slice(0, 8)}`, ...(tags.length > MOST_TAGS ? [] : tags), 'json'];
    await session.files.write(`${folderOf(session, capability)}/${parts.join('.')}`, text);
  }
}
