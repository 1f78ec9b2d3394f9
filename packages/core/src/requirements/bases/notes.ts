// Reads a change's deltas together with its notes, and adds to those notes.

import { memoByPrefix } from '../../base/memo.ts';
import { DATA_FOLDER } from '../../base/paths.ts';
import { attempt, isError, orRefuse } from '../../base/result.ts';
import { existingHome, identityOf } from '../../changes/identity.ts';
import type { Change } from '../../changes/load-change.ts';
import type { ChangeWithState } from '../../changes/load-state.ts';
import { headCommit } from '../../store/repository.ts';
import { contentOf, type LogEntry } from '../../store/rules/log-entries.ts';
import type { Session } from '../../store/session.ts';
import { appendToLog, readLog } from '../../store/shared-log.ts';
import { type Deltas, readDeltas, type Target } from '../read-deltas.ts';
import { loadSpec, specPath } from '../read-specs.ts';
import type { NewNote } from '../rules/bases/new-notes.ts';
import {
  foldNotes,
  type NotedEntry,
  type Notes,
  operationKey,
  syncedIn,
  wasSyncedPartially,
} from '../rules/bases/notes.ts';
import { releasedNotes, releasedShape } from '../rules/bases/released-bases.ts';
import {
  type EntryNote,
  entryShape,
  type Moment,
  type StartNote,
  specHash,
  startShape,
} from '../rules/bases/stored.ts';
import { readDelta } from '../rules/grammar/delta.ts';
import { dialectOf } from '../rules/grammar/dialect.ts';
import { keyOf } from '../rules/grammar/document.ts';
import { listRecords } from './records.ts';

export interface NotedChange extends Deltas {
  change: ChangeWithState;
  notes: Notes;
  /** An empty delta for each capability that was synced and whose file has since gone, so that the sync is taken back. */
  withdrawn: Target[];
}

/** Release 0.1.0 kept bases here. The file is still read, and never written. */
export const releasedFile = (folder: string): string => `${folder}/${DATA_FOLDER}/bases.json`;

export function readReleased(session: Session, folder: string) {
  const fix = 'Restore it from git. Or check that each block holds the text that you want, and call recordBase.';
  return session.readStored(releasedShape, releasedFile(folder), fix);
}

export const notesFolder = async (session: Session, folder: string): Promise<string> =>
  `${(await identityOf(session, folder)).home}/bases`;

const notesIn = memoByPrefix<LogEntry, { start?: StartNote; own: EntryNote[] }>((_, last, added) => {
  const notes = { start: last?.start, own: [...(last?.own ?? [])] };
  for (const entry of added) {
    if (entry.kind === 'start') notes.start ??= orRefuse(contentOf(startShape, entry));
    if (entry.kind === 'entry') notes.own.push(orRefuse(contentOf(entryShape, entry)));
  }
  return notes;
});

export const entryNotesIn = async (session: Session, home: string): Promise<EntryNote[]> =>
  notesIn(await readLog(session, `${home}/bases`)).own;

/** Gives a change's notes, for the entries that it has now. */
async function readNotes(session: Session, folder: string) {
  const { env } = session;
  const released = await readReleased(session, folder);
  const home = await existingHome(session, folder);
  const log = home ? await readLog(session, `${home}/bases`) : [];
  const { start, own } = notesIn(log);
  const plain = foldNotes(start, own);
  return (targets: readonly Target[]): Notes => {
    const operations = released && targets.flatMap(({ delta }) => delta.operations);
    return operations ? foldNotes(start, [...releasedNotes(released, operations, env.sha256), ...own]) : plain;
  };
}

export async function readNotedChange(
  session: Session,
  change: ChangeWithState,
  keepUnmentioned = false,
): Promise<NotedChange> {
  const notesFor = await readNotes(session, change.folder);
  const { targets, diagnostics } = await readDeltas(
    session,
    change,
    keepUnmentioned || wasSyncedPartially(notesFor([])),
  );
  const notes = notesFor(targets);
  const withdrawn: Target[] = [];
  // A file that could not be read is not a file that has gone.
  const isWhole = !diagnostics.some((found) => isError(found) && found.code !== 'no-deltas');
  for (const [capability, entries] of isWhole ? [...notes.entries] : []) {
    if (targets.some((target) => target.capability === capability)) continue;
    const heir = targets.find(
      (target) =>
        !notes.entries.has(target.capability) && target.delta.operations.some((one) => entries.has(operationKey(one))),
    );
    const left = heir && (await attempt(() => loadSpec(session, capability, heir.delta.dialect)));
    const isGone = ({ name, now }: NotedEntry): boolean => !(left?.ok && left.value?.byKey.has(keyOf(now ?? name)));
    const hasMoved =
      left?.ok && (!left.value || (syncedIn(entries).length === 0 && [...entries.values()].every(isGone)));
    // The capability's folder or its requirements were moved, and the delta with them.
    if (heir && hasMoved) notes.entries.set(heir.capability, entries);
    else if (syncedIn(entries).length > 0) withdrawn.push(emptyTarget(change, capability));
  }
  return { change, notes, targets, withdrawn, diagnostics };
}

/** The change as if it had no deltas, so that a merge only takes back its syncs. */
export const withoutDeltas = ({ targets, withdrawn, ...noted }: NotedChange): NotedChange => ({
  ...noted,
  targets: [],
  withdrawn: [...withdrawn, ...targets.map(({ capability }) => emptyTarget(noted.change, capability))],
  diagnostics: [],
});

export function emptyTarget({ folder, schema }: Change, capability: string): Target {
  const empty = readDelta('', dialectOf(schema.spec), `${folder}/specs/${capability}/spec.md`);
  return { capability, delta: { ...empty, diagnostics: [] } };
}

/** A spec's state, with what this call has drafted. */
export async function specState(session: Session, capability: string): Promise<Moment> {
  const spec = specHash((await session.files.text(specPath(session, capability))) || null, session.env.sha256);
  return { spec, records: (await listRecords(session, capability)).length || undefined };
}

export async function draftEntryNotes(
  session: Session,
  folder: string,
  capability: string,
  notes: readonly NewNote[],
): Promise<void> {
  if (notes.length === 0) return;
  const moment = { ...(await specState(session, capability)), head: (await headCommit(session)) ?? undefined };
  const log = await notesFolder(session, folder);
  for (const note of notes) {
    const entry: EntryNote = { capability, ...note, moment };
    await appendToLog(session, log, { kind: 'entry', ...entry });
  }
}
