// Binds a proof to documents and to the change's own work, and says what has changed since.

import { type Document, readDocument } from '../changes/guarded-files.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { filesUnder, readTasks } from '../changes/read-status.ts';
import type { Binding } from '../changes/rules/record.ts';
import { markWork, workChangedSince } from '../changes/work/own-work.ts';
import type { Session } from '../store/session.ts';
import { withoutNumbers } from './rules/meaning.ts';

export type Documents = Map<string, Document>;

/** Those of the paths that have a file. */
export async function readDocuments(session: Session, change: ChangeWithState, paths: Iterable<string>) {
  const documents: Documents = new Map();
  for (const path of paths) {
    const document = await readDocument(session, change, path);
    if (document) documents.set(path, document);
  }
  return documents;
}

export async function taskLists(session: Session, change: ChangeWithState): Promise<Set<string>> {
  const { tasks } = await readTasks(session, change);
  return new Set([...tasks.map(({ file }) => file), ...filesUnder(change, 'file-tasks-done')]);
}

const unitHashes = ({ env }: Session, { units }: Pick<Document, 'units'>): string[] =>
  withoutNumbers(units).map((unit) => env.sha256(unit).slice(0, 8));

export async function bind(
  session: Session,
  change: ChangeWithState,
  documents: Documents,
  withSource = false,
): Promise<Binding> {
  const lists = await taskLists(session, change);
  const units = [...documents].flatMap(([path, one]) =>
    lists.has(path) ? [[path, unitHashes(session, one).join(' ')]] : [],
  );
  return {
    files: Object.fromEntries([...documents].map(([path, { hash }]) => [path, hash])),
    units: units.length > 0 ? Object.fromEntries(units) : undefined,
    source: withSource ? await markWork(session, change) : undefined,
  };
}

function keepsAll(now: readonly string[], then: string): boolean {
  const left = new Map<string, number>();
  for (const hash of now) left.set(hash, (left.get(hash) ?? 0) + 1);
  for (const hash of then ? then.split(' ') : []) left.set(hash, (left.get(hash) ?? 0) - 1);
  return [...left.values()].every((count) => count >= 0);
}

/** A path of the change's folder, as it is after that was renamed or archived. */
export function pathNow({ changesFolder }: Session, { folder }: ChangeWithState, path: string): string {
  const inside =
    path.startsWith(`${changesFolder}/`) && /^\/(?:archive\/)?[^/]+(\/.*)/.exec(path.slice(changesFolder.length));
  return inside ? folder + inside[1] : path;
}

/** The one rule of freshness. It gives the documents, and then the source files, that differ in meaning from a binding. */
export async function changedSince(
  session: Session,
  change: ChangeWithState,
  { files, units = {}, source }: Binding,
  documents: Documents,
): Promise<string[]> {
  const changed = new Set(documents.keys());
  for (const [bound, hash] of Object.entries(files)) {
    const path = documents.has(bound) ? bound : pathNow(session, change, bound);
    const [now, listed] = [documents.get(path), units[bound]];
    if (now && (now.isAmong([hash]) || (listed !== undefined && keepsAll(unitHashes(session, now), listed))))
      changed.delete(path);
    else changed.add(path);
  }
  const edited = source ? await workChangedSince(session, change, source) : [];
  // The digests differ, so it is known that something has changed.
  return [...changed, ...(edited ?? ['(this checkout lacks the files to compare with)'])];
}

/** The tasks, notes and headings that a bound list has gained. They lapse nothing, so the last approval shows them. */
export const addedToLists = (
  session: Session,
  change: ChangeWithState,
  { units = {} }: Binding,
  documents: Documents,
): string[] =>
  Object.entries(units).flatMap(([path, hashes]) => {
    const known = hashes.split(' ');
    const now = documents.get(path) ?? documents.get(pathNow(session, change, path));
    return (now?.units ?? []).flatMap((unit) => {
      const [hash] = unitHashes(session, { units: [unit] });
      const at = hash === undefined ? undefined : known.indexOf(hash);
      if (at === -1) return unit.replace(/^\[ \] /, '');
      if (at !== undefined) known.splice(at, 1);
      return [];
    });
  });
