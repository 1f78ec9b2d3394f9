// Reads and appends to the logs that a team shares through git.
// A log is a folder of JSON Lines files. No file changes once git may have it, so branches merge with no conflict.

import { entryOf, memoByText } from '../base/memo.ts';
import { basename, sharedFolder } from '../base/paths.ts';
import { refuse } from '../base/result.ts';
import { withLines } from '../base/text.ts';
import { repository } from './repository.ts';
import {
  entryLine,
  fileName,
  fileNumber,
  inOrder,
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

// Most files are as the last call found them.
const parsedLogs = memoByText(() => new Map<string, LogPart>(), 4096);

/** Equal texts share one part, so treat it as read-only. */
export const partOf = (text: string, file: string): LogPart =>
  entryOf(parsedLogs(text), file, () => parseLog(text, file));

/** A log's files, oldest first, with those that this call has drafted. A sub-folder is another log. */
export async function logFiles({ files }: Session, folder: string): Promise<string[]> {
  const listed = (await files.list(folder)).map(({ name }) => `${folder}/${name}`);
  const paths = [...new Set([...listed, ...files.draftedIn(folder)])].filter((path) => path.endsWith('.jsonl'));
  return paths.sort((a, b) => fileNumber(a) - fileNumber(b));
}

export async function readParts(session: Session, files: readonly string[]): Promise<LogPart[]> {
  const parts: LogPart[] = [];
  for (const file of files) parts.push(partOf((await session.files.text(file)) ?? '', file));
  return parts;
}

/** The entries, each after its parents. Refuses a line that cannot be read, since it may undo any other. */
export function soundEntries(parts: readonly LogPart[]): LogEntry[] {
  const faults = parts.flatMap((part) => part.faults);
  const fault = faults.find(({ code }) => code === 'data-newer') ?? faults[0];
  return fault ? refuse(fault) : inOrder(parts.flatMap(({ entries }) => entries));
}

/** Check an entry's content with `contentOf`. */
export const readLog = async (session: Session, folder: string): Promise<LogEntry[]> =>
  soundEntries(await readParts(session, await logFiles(session, folder)));

/** Names this checkout at this commit. Null when a commit could be made with no sign of it. */
async function checkoutMark(session: Session): Promise<string | null> {
  const { env, files, isPreview } = session;
  // A plan may be applied after a commit.
  if (isPreview) return null;
  const repo = await repository(session);
  if (!repo.ok || (!repo.value && (await files.kind('.git')))) return null;
  // The path tells a checkout from a copy of it. Outside a repository nothing merges, so any folder gets the same files.
  return env.sha256(JSON.stringify(repo.value && [repo.value.head, repo.value.branch, env.fs.root])).slice(0, 8);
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
  const own = (mark ? all : files.draftedIn(folder)).findLast((file) => basename(file).includes(`-${mark ?? 'once'}-`));
  const before = own && (await files.text(own));
  const hasRoom = own && before && before.length < MOST_CHARACTERS;
  const parents = parentsFor(parts, hasRoom ? partOf(before, own) : undefined);
  const { id, text } = entryLine({ at: env.clock.now().toISOString(), ...entry }, parents, env.sha256);
  if (hasRoom) await files.write(own, withLines(before, [text]));
  else await files.write(`${folder}/${fileName(fileNumber(all.at(-1) ?? '') + 1, mark ?? 'once', id)}`, `${text}\n`);
  return id;
}
