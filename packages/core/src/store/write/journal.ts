// The journal from which an interrupted write is finished or undone.

import * as z from 'zod/mini';
import { SpecrailError } from '../../base/error.ts';
import { basename, dirname, isInGitFolder, isWithin, join, projectPath, WORK_FOLDER } from '../../base/paths.ts';
import { error, info, warning } from '../../base/report.ts';
import { type Diagnostic, orRefuse, pushAll, refuse } from '../../base/result.ts';
import { parseStored } from '../../base/shape.ts';
import { decode, encode } from '../../base/text.ts';
import { type FileSystem, isPinned } from '../../ports/fs.ts';
import { releaseClaim } from '../claim.ts';
import { isTicket, newNonce, type Store } from '../lock.ts';
import { Reader } from '../reader.ts';

export const JOURNAL = `${WORK_FOLDER}/journal.json`;

const DISCARD_FIX = `Check the project with git, then delete ${WORK_FOLDER}.`;

const journalShape = z.object({
  version: z.literal(1),
  /** `before` is the old text and `after` the SHA-256 of the new; null stands for no file. */
  files: z.array(
    z.object({
      path: z.string(),
      before: z.nullable(z.string()),
      after: z.nullable(z.string()),
      mode: z.optional(z.number()),
    }),
  ),
  moves: z.array(z.object({ path: z.string(), to: z.string() })),
  /** The folders that the plan makes, parents first. */
  folders: z.array(z.string()),
  /** The folders whose files are moved one by one, parents first. They go only once the plan has applied. */
  emptied: z.optional(z.array(z.string())),
  claim: z.optional(z.object({ path: z.string(), text: z.string() })),
});

/** What is needed to undo a plan. It is durable before the first visible step. */
export type Journal = z.infer<typeof journalShape>;

export type Move = Journal['moves'][number];

/** The closing line break shows that the journal is whole. */
export const journalText = (journal: Journal): string => `${JSON.stringify(journal)}\n`;

/** Writes a file into the work folder, from where one rename puts it in place. */
export async function stage(
  fs: FileSystem,
  text: string,
  mode?: number,
  path = `${WORK_FOLDER}/staged-${newNonce()}`,
): Promise<string> {
  if (!(await fs.create(path, encode(text), mode))) throw new SpecrailError('io', `Cannot create "${path}".`);
  return path;
}

/** Replaces the journal in one step, so that a kill leaves the old one or the new. */
export async function rewriteJournal(fs: FileSystem, journal: Journal): Promise<void> {
  const staged = await stage(fs, journalText(journal));
  await fs.flush([staged]);
  await fs.rename(staged, JOURNAL);
  await fs.flush([WORK_FOLDER]);
}

/** Settles what a killed writer left: a plan that ran to its end stands, and any other is undone. Needs the lock. */
export async function recover(store: Store): Promise<Diagnostic[]> {
  const leftovers = await store.fs.list(WORK_FOLDER);
  if (!leftovers?.some(({ name }) => !isTicket(name))) return [];
  const journal = await readJournal(store.fs);
  const notes: Diagnostic[] = [];
  if (journal) {
    const finished = await ranToEnd(store, journal);
    if (finished) await pruneFolders(store.fs, journal);
    else pushAll(notes, await undo(store, journal));
    notes.push(info('recovered', `An interrupted write was ${finished ? 'finished' : 'undone'}.`));
  }
  await closeJournal(store.fs, journal);
  return notes;
}

async function readJournal(fs: FileSystem): Promise<Journal | null> {
  const bytes = (await fs.stat(JOURNAL))?.kind === 'file' ? await fs.read(JOURNAL) : null;
  const text = bytes && decode(bytes);
  // Only a whole journal ends in a line break, and no step runs before it is whole.
  if (!text?.endsWith('\n')) return null;
  const journal = orRefuse(parseStored(journalShape, text, JOURNAL, DISCARD_FIX));
  const { files, moves, folders, emptied = [], claim } = journal;
  const paths = [...files, ...(claim ? [claim] : [])].map(({ path }) => path);
  for (const path of [...paths, ...folders, ...emptied]) await checkedPath(fs, path);
  for (const path of moves.flatMap((move) => [move.path, move.to])) await checkedEnd(fs, path);
  return journal;
}

/**
 * A journal can arrive with a clone, so it is trusted only with what the applier writes: paths with no link
 * in them, outside git's own folder. A move can bring a link into a path, so each use checks again.
 */
async function checkedPath(fs: FileSystem, path: string): Promise<string> {
  if (path === (await writablePath(new Reader(fs), path, JOURNAL))) return path;
  return refuse(error('path-outside', `"${path}" now leads elsewhere.`, { file: JOURNAL, fix: DISCARD_FIX }));
}

/** One end of a move. It may be a link itself, since a rename follows none in the last segment. */
async function checkedEnd(fs: FileSystem, path: string): Promise<string> {
  const isPlain = path === projectPath(path, JOURNAL) && !isInGitFolder(path);
  return isPlain ? join(await checkedPath(fs, dirname(path)), basename(path)) : checkedPath(fs, path);
}

/** Where a write to a path lands. Writing to a link's target keeps the link. */
export async function writablePath(reader: Reader, given: string, file?: string): Promise<string> {
  const path = await reader.realPath(projectPath(given, file));
  if (!isInGitFolder(path)) return path;
  const fix = file ? DISCARD_FIX : 'Give the path of a file of the project.';
  return refuse(error('path-outside', `"${given}" leads into git's own folder.`, { file, fix }));
}

async function hashAt({ fs, sha256 }: Store, path: string): Promise<string | null> {
  const bytes = (await fs.stat(await checkedPath(fs, path)))?.kind === 'file' ? await fs.read(path) : null;
  return bytes && sha256(bytes);
}

const hasMoved = async (fs: FileSystem, move: Move): Promise<boolean> =>
  !(await fs.stat(move.path)) && (await fs.stat(move.to)) !== null;

async function ranToEnd(store: Store, { files, moves }: Journal): Promise<boolean> {
  for (const move of moves) if (!(await hasMoved(store.fs, move))) return false;
  let isLastDone = true;
  for (const { path, before, after } of files) {
    const move = moves.find((candidate) => isWithin(candidate.path, path));
    const now = await hashAt(store, move ? move.to + path.slice(move.path.length) : path);
    isLastDone = now === after;
    if (!isLastDone && now === (before === null ? null : store.sha256(before))) return false;
  }
  // Once the last step has run, a file that matches neither side was written and then edited.
  return isLastDone || moves.length > 0;
}

/** Puts back every file that still holds what the plan wrote. It can be repeated after a kill. */
export async function undo(store: Store, journal: Journal): Promise<Diagnostic[]> {
  const { fs, sha256 } = store;
  const notes: Diagnostic[] = [];
  for (const move of journal.moves.toReversed()) {
    if (await hasMoved(fs, move)) await putBack(fs, await checkedEnd(fs, move.to), await checkedEnd(fs, move.path));
    else if ((await fs.stat(move.to))?.kind === 'file') {
      const message = `This file was written again after its move was interrupted. The earlier one is "${move.to}".`;
      notes.push(
        warning('recovered', message, { file: move.path, fix: 'Keep the one you want, and delete that one.' }),
      );
    }
  }
  for (const { path, before, after, mode } of journal.files) {
    const now = await hashAt(store, path);
    if (now === (before === null ? null : sha256(before))) continue;
    if (now !== after) {
      const message = 'This file was edited after a write to it was interrupted, so it was left as it is.';
      notes.push(warning('recovered', message, { file: path, fix: 'Check that it holds what you want.' }));
    } else if (before === null) await fs.remove(path);
    else {
      const staged = await stage(fs, before, mode);
      await fs.flush([staged]);
      await putBack(fs, staged, path);
    }
  }
  await fs.flush(touchedFolders(journal));
  return notes;
}

/** A removal or a move leaves its folder empty, and git clears those. */
async function putBack(fs: FileSystem, from: string, to: string): Promise<void> {
  for (const { index } of to.matchAll(/\//g)) await fs.makeFolder(to.slice(0, index));
  await fs.rename(from, to);
}

export function touchedFolders({ files, moves, folders }: Journal): string[] {
  const paths = [...files.map(({ path }) => path), ...moves.flatMap(({ path, to }) => [path, to]), ...folders];
  return [...new Set(paths.map(dirname))];
}

export async function pruneFolders(fs: FileSystem, { files, emptied = [] }: Journal): Promise<void> {
  for (const folder of emptied.toReversed()) await removeIfEmpty(fs, folder);
  for (const { path, after } of files) {
    if (after === null)
      for (let folder = dirname(path); folder; folder = dirname(folder)) await removeIfEmpty(fs, folder);
  }
}

/** One that a program holds stays. It is empty, and must not keep the journal open for as long as that lasts. */
async function removeIfEmpty(fs: FileSystem, folder: string): Promise<void> {
  if ((await fs.stat(await checkedPath(fs, folder)))?.kind !== 'directory') return;
  await fs.remove(folder).catch((thrown) => (isPinned(thrown) ? undefined : Promise.reject(thrown)));
}

/** Gives up the claim, drops new folders that stayed empty, and clears the work folder, the journal last. */
export async function closeJournal(fs: FileSystem, journal: Journal | null): Promise<void> {
  if (journal?.claim) await releaseClaim(fs, { ...journal.claim, path: await checkedPath(fs, journal.claim.path) });
  for (const folder of journal?.folders.toReversed() ?? []) await removeIfEmpty(fs, folder);
  for (const { name } of (await fs.list(WORK_FOLDER)) ?? []) {
    const path = `${WORK_FOLDER}/${name}`;
    if (!isTicket(name) && path !== JOURNAL) await fs.remove(path);
  }
  await fs.remove(JOURNAL);
}
