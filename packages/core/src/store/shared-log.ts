// Reads and appends to the logs that a team shares through git.
// A log is a folder of JSON Lines files. No file changes once git may have it, so branches merge with no conflict.

import { LastByPath } from '../base/memo.ts';
import { basename, sharedFolder } from '../base/paths.ts';
import { refuse } from '../base/result.ts';
import { withLines } from '../base/text.ts';
import { repository } from './repository.ts';
import {
  entryLine,
  fileName,
  fileNumber,
  historyOf,
  type LogEntry,
  type LogPart,
  MOST_CHARACTERS,
  type NewEntry,
  parentsFor,
  parseLog,
} from './rules/log-entries.ts';
import type { Session } from './session.ts';

/** The folder of the log with this name, which may have slashes. */
export const logFolder = ({ env }: Session, name: string): string => `${sharedFolder(env.dir)}/${name}`;

// Most files are as the last call found them, or have gained a line.
const lastParts = new LastByPath<LogPart>();

/** Calls share parts and entries, which is how a fold knows what it has seen. So treat them as read-only. */
export function logPartOf(text: string, file: string): LogPart {
  const last = lastParts.get(file);
  if (last?.text === text) return last;
  const part = parseLog(text, file, last);
  lastParts.set(file, part);
  return part;
}

const byNumber = (paths: readonly string[]): string[] =>
  paths
    .filter((path) => path.endsWith('.jsonl'))
    .map((path) => ({ path, number: fileNumber(path) }))
    .sort((a, b) => a.number - b.number)
    .map(({ path }) => path);

/** A log's files, oldest first, with those that this call has drafted. A sub-folder is another log. */
export async function logFiles(session: Session, folder: string): Promise<string[]> {
  const { files } = session;
  const listed = await session.once(`files of ${folder}`, async () =>
    byNumber((await files.list(folder)).map(({ name }) => `${folder}/${name}`)),
  );
  const drafted = files.draftedIn(folder).filter((path) => !listed.includes(path));
  return drafted.length > 0 ? byNumber([...listed, ...drafted]) : [...listed];
}

/** This many of a log's newest files are always read: they are likely to have changed, and to check so few saves nothing. */
const FILES_REREAD = 16;

export async function readParts(session: Session, files: readonly string[]): Promise<LogPart[]> {
  if (files.length > FILES_REREAD) await session.files.recall(files.slice(0, -FILES_REREAD));
  const parts: LogPart[] = [];
  for (const file of files) parts.push(logPartOf((await session.files.text(file)) ?? '', file));
  return parts;
}

/** The entries, each after its parents. Refuses a line that cannot be read, since it may undo any other. */
export function soundEntries(parts: readonly LogPart[]): LogEntry[] {
  const faults = parts.filter((part) => part.faults.length > 0).flatMap((part) => part.faults);
  const fault = faults.find(({ code }) => code === 'data-newer') ?? faults[0];
  return fault ? refuse(fault) : [...historyOf(parts).entries];
}

/** Check an entry's content with `contentOf`. */
export const readLog = async (session: Session, folder: string): Promise<LogEntry[]> =>
  soundEntries(await readParts(session, await logFiles(session, folder)));

/** Names this checkout for as long as HEAD stays. Null when a commit could be made with no sign of it. */
async function checkoutMark(session: Session): Promise<string | null> {
  const { env, files, isPreview } = session;
  // A plan may be applied after a commit.
  if (isPreview) return null;
  const repo = await repository(session);
  if (!repo.ok || (!repo.value && (await files.kind('.git')))) return null;
  // The path tells a checkout from a copy of it. Outside a repository nothing merges, so any folder gets the same files.
  const place = repo.value && [repo.value.head, repo.value.branch, env.fs.root].concat(repo.value.moves ?? []);
  return env.sha256(JSON.stringify(place)).slice(0, 8);
}

/**
 * Drafts an entry that follows all that the log has, and gives its id. Its `at` is for people, and orders nothing.
 * With `lastFiles` it follows only that many files, which suits a long log in which no entry overrules another.
 */
export async function appendToLog(
  session: Session,
  folder: string,
  entry: NewEntry,
  { lastFiles = Infinity } = {},
): Promise<string> {
  const { env, files } = session;
  const all = await logFiles(session, folder);
  const parts = await readParts(session, all.slice(-lastFiles));
  const mark = await checkoutMark(session);
  // With no mark, git may have any file on disk, so only one that this call has drafted may grow.
  const own = (mark ? all : files.draftedIn(folder)).findLast((file) => basename(file).includes(`-${mark ?? 'once'}-`));
  const before = own && (await files.text(own));
  const hasRoom = own && before && before.length < MOST_CHARACTERS;
  const parents = parentsFor(parts, hasRoom ? logPartOf(before, own) : undefined);
  const { id, text } = entryLine({ at: env.clock.now().toISOString(), ...entry }, parents, env.sha256);
  if (hasRoom) await files.write(own, withLines(before, [text]));
  else await files.write(`${folder}/${fileName(fileNumber(all.at(-1) ?? '') + 1, mark ?? 'once', id)}`, `${text}\n`);
  return id;
}
