// Reads a change's logs, and gives them out for writing.

import { DATA_FOLDER, join } from '../../base/paths.ts';
import { orRefuse, refusalIn, refuse } from '../../base/result.ts';
import { eventsIn } from '../../store/event-log.ts';
import { LOG_FIX, type LogEntry, type LogPart, openingFiles } from '../../store/rules/log-entries.ts';
import type { Session } from '../../store/session.ts';
import { logFiles, logPartOf, readParts, soundEntries } from '../../store/shared-log.ts';
import type { TraceEvent } from '../../trace/rules/events.ts';
import { eventsOf, interleaved } from '../../trace/rules/parse-trace.ts';
import { existingHome, identityOf, ownLocalFolder } from '../identity.ts';
import { type Inherited, moveSelection, oldTrace } from './release-0-1/workflow.ts';

/** A log's files, after those that the old ones will become. `log` is null for one that is known not to exist. */
export async function partsWith(session: Session, log: string | null, old: Inherited | null): Promise<LogPart[]> {
  const opening = openingFiles(old?.entries ?? [], session.env.sha256).map(({ name, text }) => logPartOf(text, name));
  return log === null ? opening : [...opening, ...(await readParts(session, await logFiles(session, log)))];
}

/** The folder of one of a change's logs, to read. */
export async function logToRead(session: Session, folder: string, name: string): Promise<string | null> {
  const home = await existingHome(session, folder);
  return home && `${home}/${name}`;
}

/** Drafts the move of a change's old files, or with '' of the loops that have none. It precedes any write to their logs. */
export const moveOldFiles = (session: Session, owner: string): Promise<void> =>
  session.once(`move old files of ${owner}`, async () => {
    await moveSelection(session);
    if ((await session.files.kind(join(owner, DATA_FOLDER))) !== 'directory') return;
    await (await import('./release-0-1/move.ts')).moveIntoLogs(session, owner);
  });

/** The folder of one of a change's logs, to append to. */
export async function logToWrite(session: Session, folder: string, name: string): Promise<string> {
  await moveOldFiles(session, folder);
  return `${(await identityOf(session, folder)).home}/${name}`;
}

/** Folds a log, or refuses with this fix for its damage. */
export function foldLog<T>(parts: readonly LogPart[], fix: string, fold: (entries: LogEntry[]) => T): T {
  try {
    return fold(soundEntries(parts));
  } catch (thrown) {
    const refusal = refusalIn(thrown);
    if (!refusal) throw thrown;
    return refuse(refusal.map((found) => (found.fix === LOG_FIX ? { ...found, fix } : found)));
  }
}

/** Selecting and parking are traced for this checkout alone. */
export const personalTrace = async (session: Session, folder: string): Promise<string> =>
  `${await ownLocalFolder(session, folder)}/trace.jsonl`;

export async function changeEvents(session: Session, folder: string): Promise<TraceEvent[]> {
  const parts = await partsWith(session, await logToRead(session, folder, 'trace'), await oldTrace(session, folder));
  return interleaved(
    orRefuse(eventsOf(parts), session.notes),
    await eventsIn(session, await personalTrace(session, folder)),
  );
}

/** Whether a change has the log of a task loop. This spares most calls the code that reads one. */
export async function hasLoops(session: Session, folder: string): Promise<boolean> {
  const home = await existingHome(session, folder);
  return (
    Boolean(home) && (await session.files.folders(home as string)).some((name) => /^(?:plans$|review-)/.test(name))
  );
}
