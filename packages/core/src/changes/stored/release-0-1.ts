// Reads what release 0.1 stored as the first entries of today's logs, and moves it there.
// This is the one place that knows the old files. A read leaves them; the first write on a change moves all of its own.

import * as z from 'zod/mini';
import { isRecord, parseJson } from '../../base/json.ts';
import { basename, DATA_FOLDER, join } from '../../base/paths.ts';
import { attempt, orRefuse } from '../../base/result.ts';
import { count } from '../../base/shape.ts';
import { splitLines } from '../../base/text.ts';
import { qaEntry } from '../../qa/rules/fold-qa.ts';
import { issuesText, QA_ISSUES_FILE, QA_REPORT_FILE, reportText } from '../../qa/rules/outputs.ts';
import { qaIssueShape, qaRunShape } from '../../qa/rules/qa-record.ts';
import { linkEntry, loopEntry, loopPlaces, personalPart } from '../../review/rules/fold-loop.ts';
import { stateShape } from '../../review/rules/loop-state.ts';
import { partsOfTrace } from '../../store/event-log.ts';
import { type NewEntry, openingFiles } from '../../store/rules/log-entries.ts';
import { localFolderOf, SELECTION_FILE } from '../../store/scratch.ts';
import type { Session } from '../../store/session.ts';
import { logFolder } from '../../store/shared-log.ts';
import { eventEntry, parseTrace } from '../../trace/rules/parse-trace.ts';
import { identityOf, ownLocalFolder } from '../identity.ts';
import { OLD_RECORD_FILE } from '../rules/change-files.ts';
import { recordEntry } from '../rules/fold-record.ts';
import { approvalShape, evidenceShape, fieldValueShape, sourceMarkShape } from '../rules/record.ts';
import { REPAIR_FIX } from '../rules/state-file.ts';
import { draftLists } from './source-lists.ts';

/** What old files hold for one log. */
export interface Inherited {
  entries: NewEntry[];
  /** Removes the old files, and writes what was personal in them. */
  clear(): Promise<void>;
}

const markShape = z.extend(sourceMarkShape, { differing: z.record(z.string(), z.nullable(z.string())) });

const recordShape = z.object({
  version: z.literal(1),
  schema: z.string(),
  state: z.record(z.string(), fieldValueShape),
  base: z.nullable(z.string()),
  branch: z.nullable(z.string()),
  entered: z.optional(markShape),
  tasks: z.array(z.object({ id: z.string(), text: z.string(), done: z.boolean() })),
  evidence: z.array(z.extend(evidenceShape, { source: markShape })),
  approvals: z.record(z.string(), z.extend(approvalShape, { source: z.optional(markShape) })),
  spent: z.array(z.string()),
  reworks: count,
});

const qaRecordShape = z.extend(qaRunShape, { version: z.literal(1), issues: z.array(qaIssueShape) });

const OLD_SELECTION_FILE = `${DATA_FOLDER}/selection.json`;

/** `owner` is a change's folder, or '' for the project. */
const dataIn = (owner: string, name: string): string => join(owner, `${DATA_FOLDER}/${name}`);

async function remove({ files }: Session, paths: readonly string[]): Promise<void> {
  for (const path of paths) await files.write(path, null);
}

export const oldRecordFile = (folder: string): string => `${folder}/${OLD_RECORD_FILE}`;

/** A pack that is still fresh there counts. None is written there, and none is moved, since a state field may name it. */
export const oldHandoffFolder = (folder: string): string => dataIn(folder, 'handoff');

export async function oldRecord(session: Session, folder: string): Promise<Inherited | null> {
  const stored = await session.readStored(recordShape, oldRecordFile(folder), REPAIR_FIX);
  if (!stored) return null;
  const record = { ...stored, staleReports: stored.spent };
  return {
    entries: [recordEntry(record) as NewEntry],
    clear: () => draftLists(session, folder, record).then(() => remove(session, [oldRecordFile(folder)])),
  };
}

export async function oldQa(session: Session, folder: string): Promise<Inherited | null> {
  const file = dataIn(folder, 'qa.json');
  const record = await session.readStored(
    qaRecordShape,
    file,
    'Restore the file from git, or delete it and run QA again.',
  );
  if (!record) return null;
  return {
    entries: [qaEntry(record) as NewEntry],
    async clear() {
      await session.files.write(`${localFolderOf(folder)}/${QA_ISSUES_FILE}`, issuesText(record));
      await session.files.write(`${localFolderOf(folder)}/${QA_REPORT_FILE}`, reportText(record));
      await remove(session, [file, `${folder}/${QA_ISSUES_FILE}`, `${folder}/${QA_REPORT_FILE}`]);
    },
  };
}

/** A change's trace, or with `key` the one that a plan had while no change held its loop. */
export async function oldTrace(session: Session, owner: string, key?: string): Promise<Inherited | null> {
  const entries: NewEntry[] = [];
  const paths = await partsOfTrace(session, dataIn(owner, key === undefined ? 'trace.jsonl' : `review-${key}.jsonl`));
  let isThere = false;
  for (const path of paths) {
    const text = await session.files.text(path);
    isThere ||= text !== null;
    for (const event of orRefuse(parseTrace(text ?? '', path), session.notes)) entries.push(eventEntry(event));
  }
  return isThere ? { entries, clear: () => remove(session, paths) } : null;
}

export const oldLoopFile = (owner: string, key: string): string => dataIn(owner, `review-${key}.json`);

export const oldLedgerFile = (owner: string, key: string): string => dataIn(owner, `review-${key}.md`);

export async function oldLoopKeys({ files }: Session, owner: string): Promise<string[]> {
  const names = (await files.list(join(owner, DATA_FOLDER))).map(({ name }) => name);
  return names.flatMap((name) => /^review-(.*)\.json$/.exec(name)?.[1] ?? []);
}

/** The change that has this loop in old files, if one does. */
export async function oldHolder(
  { files, changesFolder, archiveFolder }: Session,
  key: string,
): Promise<string | undefined> {
  for (const folder of [changesFolder, archiveFolder]) {
    const [holder] = await files.foldersWith(folder, oldLoopFile('', key));
    if (holder) return `${folder}/${holder}`;
  }
  return undefined;
}

export async function oldLoop(
  session: Session,
  owner: string,
  key: string,
): Promise<(Inherited & { plan: string; personal: ReturnType<typeof personalPart> }) | null> {
  const fix = 'Delete the file and start the review again. It resumes from the ledger.';
  const state = await session.readStored(stateShape, oldLoopFile(owner, key), fix);
  if (!state) return null;
  const ledger = await session.files.textAsIs(oldLedgerFile(owner, key));
  const lines = ledger ? splitLines(ledger.trimEnd()).slice(1) : [];
  return {
    plan: state.plan,
    personal: personalPart(state),
    entries: [loopEntry(state, lines) as NewEntry],
    async clear() {
      const { ledgerFile, personalFile } = loopPlaces(
        owner && (await ownLocalFolder(session, owner)),
        key,
        state.plan,
        session.changesFolder,
      );
      await session.files.write(ledgerFile, ledger);
      await session.writeStored(personalFile, personalPart(state));
      await remove(session, [oldLoopFile(owner, key), oldLedgerFile(owner, key)]);
    },
  };
}

/** The selection's file: the old one until a write has moved it. */
export const selectionFile = async ({ files }: Session): Promise<string> =>
  !(await files.has(SELECTION_FILE)) && (await files.has(OLD_SELECTION_FILE)) ? OLD_SELECTION_FILE : SELECTION_FILE;

/** Removing the old file also takes it out of git, where it was committed. */
export async function moveSelection(session: Session): Promise<void> {
  const stored = await attempt(async () => parseJson((await session.files.text(OLD_SELECTION_FILE)) ?? ''));
  const isNewer = stored.ok && isRecord(stored.value) && Number(stored.value.version) > 1;
  if (!isNewer) await moveLocal(session, OLD_SELECTION_FILE, SELECTION_FILE);
}

async function moveLocal({ files }: Session, from: string, to: string): Promise<void> {
  await attempt(async () => {
    const text = await files.text(from);
    if (text === null) return;
    if (!(await files.has(to))) await files.write(to, text);
    await files.write(from, null);
  });
}

async function moveInto(session: Session, log: string, read: () => Promise<Inherited | null>): Promise<void> {
  // A damaged file stays, for the call that needs it to refuse.
  const old = await attempt(read);
  if (!old.ok || !old.value) return;
  for (const { name, text } of openingFiles(old.value.entries, session.env.sha256))
    await session.files.write(`${log}/${name}`, text);
  await old.value.clear();
}

async function moveLoops(session: Session, owner: string): Promise<void> {
  const identity = owner ? await identityOf(session, owner) : undefined;
  for (const key of await oldLoopKeys(session, owner)) {
    const old = await attempt(() => oldLoop(session, owner, key));
    if (!old.ok || !old.value) continue;
    const loop = old.value;
    const { isInside, log, trace } = loopPlaces('', key, loop.plan, session.changesFolder);
    const links = identity && !isInside ? [linkEntry(key, identity.uid, basename(owner))] : [];
    const folder = identity && isInside ? `${identity.home}/${log}` : logFolder(session, log);
    await moveInto(session, folder, async () => ({ ...loop, entries: [...loop.entries, ...links] }));
    if (identity) await moveInto(session, `${identity.home}/plans`, async () => ({ entries: links, async clear() {} }));
    await moveInto(session, logFolder(session, trace), () => oldTrace(session, owner, key));
  }
}

/** Drafts the move of a change's old files, or with '' of the loops that have no change. Call it before any write to their logs. */
export const moveOldFiles = (session: Session, owner: string): Promise<void> =>
  session.once(`move old files of ${owner}`, async () => {
    await moveSelection(session);
    if ((await session.files.kind(join(owner, DATA_FOLDER))) !== 'directory') return;
    await moveLoops(session, owner);
    if (!owner) return;
    const { home } = await identityOf(session, owner);
    await moveInto(session, `${home}/state`, () => oldRecord(session, owner));
    await moveInto(session, `${home}/qa`, () => oldQa(session, owner));
    await moveInto(session, `${home}/trace`, () => oldTrace(session, owner));
    for (const { name } of await session.files.list(join(owner, DATA_FOLDER)))
      if (/^(?:stop\.json|broken-\w+\.txt)$/.test(name))
        await moveLocal(session, dataIn(owner, name), `${localFolderOf(owner)}/${name}`);
  });
