// Keeps the newly ignored files that each check ran with. Another clone lacks both them and this list.

import { entryOf } from '../../base/memo.ts';
import { attempt } from '../../base/result.ts';
import type { Evidence } from '../../changes/rules/record.ts';
import { localFolderOf } from '../../changes/rules/uid.ts';
import type { Session } from '../../store/session.ts';
import { stampOf } from '../ignored-files.ts';
import { type Watched, watchedAfter, watchedShape } from '../rules/watched-files.ts';

const fileOf = (folder: string): string => `${localFolderOf(folder)}/ignored.json`;

const readWatched = (session: Session, folder: string): Promise<Watched | null> =>
  session.readStored(watchedShape, fileOf(folder), 'Run the checks again.');

/** A damaged list is started afresh. */
export async function draftWatched(
  session: Session,
  folder: string,
  run: Parameters<typeof watchedAfter>[1],
): Promise<void> {
  const last = await attempt(() => readWatched(session, folder));
  const watched = watchedAfter(last.ok ? last.value : null, run);
  if (watched || !last.ok || last.value) await session.writeStored(fileOf(folder), watched);
}

/** The newly ignored paths that have changed since a run in this checkout. */
export async function ignoredEdits(session: Session, folder: string, { name, at }: Evidence): Promise<string[]> {
  const watched = await session.once(`watched ${folder}`, () => readWatched(session, folder));
  const now = session.once('stamps', () => new Map<string, Promise<string | null>>());
  const edited: string[] = [];
  for (const [path, stamp] of watched?.runs.find((run) => run.name === name && run.at === at)?.stamps ?? [])
    if ((await entryOf(now, path, () => stampOf(session.env.fs, path))) !== stamp) edited.push(path);
  return edited;
}
