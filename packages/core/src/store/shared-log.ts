// Reads and appends to the logs that a team shares through git.
// A log is a folder of JSON Lines files. No file changes once git may have it, so branches merge with no conflict.

import { entryOf, memoByText } from '../base/memo.ts';
import { basename, sharedFolder } from '../base/paths.ts';
import { orRefuse, pushAll, type Result } from '../base/result.ts';
import { withLines } from '../base/text.ts';
import { repository } from './repository.ts';
import { entryLine, headsOf, inOrder, type LogEntry, type NewEntry, parseLog } from './rules/log-entries.ts';
import type { Session } from './session.ts';

/** A write replaces a file whole, so a long one would slow each call. */
const MOST_CHARACTERS = 64 * 1024;

/** The folder of the log with this name, which may have slashes. */
export const logFolder = ({ env }: Session, name: string): string => `${sharedFolder(env.dir)}/${name}`;

// Most files are as the last call found them.
const parsedLogs = memoByText(() => new Map<string, Result<LogEntry[]>>(), 4096);

/** A log's files, with those that this call has drafted. A sub-folder is another log. */
export async function logFiles({ files }: Session, folder: string): Promise<string[]> {
  const listed = (await files.list(folder)).map(({ name }) => `${folder}/${name}`);
  return [...new Set([...listed, ...files.draftedIn(folder)])].filter((path) => path.endsWith('.jsonl'));
}

async function entriesIn(session: Session, folder: string): Promise<LogEntry[]> {
  const entries: LogEntry[] = [];
  for (const file of await logFiles(session, folder)) {
    const text = (await session.files.text(file)) ?? '';
    pushAll(entries, orRefuse(entryOf(parsedLogs(text), file, () => parseLog(text, file))));
  }
  return entries;
}

/** A log's entries, each after its parents. Check one's content with `contentOf`. */
export const readLog = async (session: Session, folder: string): Promise<LogEntry[]> =>
  inOrder(await entriesIn(session, folder));

/** Names this checkout at this commit. Null when a commit could have been made with no sign of it. */
async function checkoutMark(session: Session): Promise<string | null> {
  const { env, files, isPreview } = session;
  // A plan may be applied after a commit.
  if (isPreview) return null;
  const repo = await repository(session);
  if (!repo.ok || (!repo.value && (await files.kind('.git')))) return null;
  return env.sha256(JSON.stringify([repo.value?.head, repo.value?.branch, env.fs.root])).slice(0, 8);
}

/** Drafts an entry that follows all that the log has, and gives its id. Its `at` is for people, and orders nothing. */
export async function appendToLog(session: Session, folder: string, entry: NewEntry): Promise<string> {
  const { env, files } = session;
  const parents = headsOf(await entriesIn(session, folder));
  const { id, text } = entryLine({ at: env.clock.now().toISOString(), ...entry }, parents, env.sha256);
  const mark = await checkoutMark(session);
  const prefix = `${mark ?? 'once'}-`;
  let target = { file: `${folder}/${prefix}${id.slice(0, 12)}.jsonl`, before: '' };
  for (const file of mark ? await logFiles(session, folder) : files.draftedIn(folder)) {
    const before = basename(file).startsWith(prefix) ? await files.text(file) : null;
    if (before !== null && before.length < MOST_CHARACTERS) target = { file, before };
  }
  await files.write(target.file, withLines(target.before, [text]));
  return id;
}
