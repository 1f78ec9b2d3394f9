// Finds a task loop's log, reads it, and appends to it.

import { sha256 } from '../base/hash.ts';
import { basename, isWithin, SCRATCH_FOLDER } from '../base/paths.ts';
import { warning } from '../base/report.ts';
import { attempt, orRefuse } from '../base/result.ts';
import { folderWithUid, identityOf, ownLocalFolder } from '../changes/identity.ts';
import { foldLog, logToRead, logToWrite, moveOldFiles, partsWith } from '../changes/stored/logs.ts';
import { oldHolder, oldLedgerFile, oldLoop, oldLoopFile, oldLoopKeys } from '../changes/stored/release-0-1/features.ts';
import { oldTrace } from '../changes/stored/release-0-1/workflow.ts';
import type { LogEntry } from '../store/rules/log-entries.ts';
import { leniently, type Session } from '../store/session.ts';
import { appendToLog, logFiles, logFolder, readLog } from '../store/shared-log.ts';
import type { TraceEvent } from '../trace/rules/events.ts';
import { eventsOf } from '../trace/rules/parse-trace.ts';
import {
  foldLoop,
  foldSteps,
  linkEntry,
  linksIn,
  loopEntry,
  loopPlaces,
  personalPart,
  personalShape,
  withPersonal,
} from './rules/fold-loop.ts';
import { ledgerHeader } from './rules/ledger.ts';
import type { LoopState } from './rules/loop-state.ts';

/** Where one plan's loop keeps its files. */
export interface LoopHome {
  plan: string;
  key: string;
  /** The change's folder, or '' for a plan that belongs to none. */
  owner: string;
  log: string;
  /** For the events of the time in which no change holds the loop. */
  trace: string;
  ledgerFile: string;
  personalFile: string;
  materialsFolder: string;
}

const DAMAGED_FIX =
  'Restore the file from git, or delete its folder and start the review again. It resumes from the ledger.';

function keyOf(plan: string): string {
  const name = basename(plan)
    .replace(/\.md$/i, '')
    .replace(/[^a-z\d]+/gi, '-')
    .slice(0, 40)
    .toLowerCase();
  return `${name}-${sha256(plan.normalize('NFC')).slice(0, 10)}`;
}

async function homeIn(session: Session, owner: string, plan: string): Promise<LoopHome> {
  const key = keyOf(plan);
  const { isInside, log, trace, ...local } = loopPlaces(
    owner && (await ownLocalFolder(session, owner)),
    key,
    plan,
    session.changesFolder,
  );
  return {
    ...{ plan, key, owner, ...local },
    log: isInside && owner ? `${(await identityOf(session, owner)).home}/${log}` : logFolder(session, log),
    trace: logFolder(session, trace),
    materialsFolder: `${SCRATCH_FOLDER}/${key}`,
  };
}

type Place = Pick<LoopHome, 'owner' | 'key' | 'log'>;

const readFolded = async <T>(
  session: Session,
  { owner, key, log }: Place,
  fold: (entries: LogEntry[]) => T,
): Promise<T> => foldLog(await partsWith(session, log, await oldLoop(session, owner, key)), DAMAGED_FIX, fold);

/** A plan inside a change belongs to it. Any other belongs to the change that holds its loop, if one does. */
export async function findHome(session: Session, plan: string): Promise<LoopHome> {
  const { changesFolder, archiveFolder, files } = session;
  const within = isWithin(archiveFolder, plan) ? archiveFolder : changesFolder;
  const [id, ...inside] = isWithin(within, plan) ? plan.slice(within.length + 1).split('/') : [];
  if (inside.length > 0) return homeIn(session, `${within}/${id}`, plan);
  const home = await homeIn(session, '', plan);
  const { state, links } = await readFolded(session, home, foldLoop);
  const link = links.at(-1);
  if (link) return { ...home, owner: (await folderWithUid(session, link.uid, link.change)) ?? '' };
  if (state || (await files.has(oldLoopFile('', home.key)))) return home;
  return { ...home, owner: (await oldHolder(session, home.key)) ?? '' };
}

/** Gives a plan that lies outside every change to this one. Its loop stays where it is. */
export async function linkHome(session: Session, home: LoopHome, owner: string): Promise<LoopHome> {
  await moveOldFiles(session, '');
  const link = linkEntry(home.key, (await identityOf(session, owner)).uid, basename(owner));
  await appendToLog(session, await logToWrite(session, owner, 'plans'), link);
  await appendToLog(session, home.log, link);
  return { ...home, owner };
}

export async function readLoopState(session: Session, home: LoopHome): Promise<LoopState | null> {
  const { state, isJoined } = await readFolded(session, home, foldLoop);
  if (!state) return null;
  if (isJoined) {
    const message = 'Merged branches each took this loop further. It goes on from the one that got furthest.';
    const fix = 'Go on. What the other branch alone found is deferred to the final review.';
    session.note([warning('loop-joined', message, { file: home.plan, fix })]);
  }
  const old = await oldLoop(session, home.owner, home.key);
  const personal = await attempt(() => session.readStored(personalShape, home.personalFile, ''));
  return withPersonal(state, old ? old.personal : personal.ok ? personal.value : null);
}

/** Drafts a state with the ledger's new lines, and writes the ledger out for people to read. */
export async function draftState(
  session: Session,
  home: LoopHome,
  state: LoopState,
  lines: readonly string[],
): Promise<void> {
  await moveOldFiles(session, home.owner);
  const { values, ledger, tips } = await readFolded(session, home, foldSteps);
  const entry = loopEntry(state, lines, values) ?? (tips.length > 1 ? { kind: 'values' } : null);
  if (entry) await appendToLog(session, home.log, entry);
  await session.writeStored(home.personalFile, personalPart(state));
  await session.files.write(home.ledgerFile, `${[ledgerHeader(home.plan), ...ledger, ...lines].join('\n')}\n`);
}

export async function ledgerOf({ files }: Session, { owner, key, ledgerFile }: LoopHome): Promise<string> {
  return (await files.has(oldLedgerFile(owner, key))) ? oldLedgerFile(owner, key) : ledgerFile;
}

export const ownEvents = async (session: Session, { trace, owner, key }: LoopHome): Promise<TraceEvent[]> =>
  orRefuse(eventsOf(await partsWith(session, trace, await oldTrace(session, owner, key))), session.notes);

/** A change's loops, or with '' those of plans outside any change. */
async function placesOf(session: Session, owner: string): Promise<Place[]> {
  const outside = (key: string): string => logFolder(session, loopPlaces('', key, '', session.changesFolder).log);
  const logs = new Map((await oldLoopKeys(session, owner)).map((key) => [key, outside(key)]));
  const plans = owner ? await logToRead(session, owner, 'plans') : null;
  if (!owner) for (const key of await session.files.folders(logFolder(session, 'plans'))) logs.set(key, outside(key));
  if (plans) {
    for (const { key } of linksIn(await readLog(session, plans))) logs.set(key, outside(key));
    const { home } = await identityOf(session, owner);
    // A loop that this call has moved is not in the listing yet.
    for (const name of [...(await session.files.folders(home)), ...[...logs.keys()].map((key) => `review-${key}`)])
      if (name.startsWith('review-') && (await logFiles(session, `${home}/${name}`)).length > 0)
        logs.set(name.slice('review-'.length), `${home}/${name}`);
  }
  return Array.from(logs, ([key, log]) => ({ owner, key, log }));
}

async function stateIn(session: Session, place: Place): Promise<LoopState[]> {
  const { state, links } = await readFolded(session, place, foldLoop);
  return state && (place.owner || links.length === 0) ? [state] : [];
}

/** The loops of a change, for a guard: a damaged one refuses. */
export async function allLoopsOf(session: Session, owner: string): Promise<LoopState[]> {
  const loops: LoopState[] = [];
  for (const place of await placesOf(session, owner)) loops.push(...(await stateIn(session, place)));
  return loops;
}

/** The loops of a change, or with '' those that belong to none. A damaged one is a warning. */
export async function loopsOf(session: Session, owner: string): Promise<LoopState[]> {
  const loops: LoopState[] = [];
  for (const place of (await leniently(session, () => placesOf(session, owner))) ?? [])
    loops.push(...((await leniently(session, () => stateIn(session, place))) ?? []));
  return loops;
}
