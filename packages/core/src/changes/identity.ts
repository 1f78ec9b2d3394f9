// Finds a change's uid, and the folder of its shared logs.

import { basename, isWithin } from '../base/paths.ts';
import { orRefuse } from '../base/result.ts';
import type { Session } from '../store/session.ts';
import { logFolder } from '../store/shared-log.ts';
import { readMetadata } from './load-change.ts';
import { firstIdOf, homeName, uidFrom, undated } from './rules/uid.ts';

/** Neither moves when the change is archived. */
export interface Identity {
  uid: string;
  /** Each of the change's logs is a folder in this one. */
  home: string;
}

const identified = (session: Session, uid: string): Identity => ({ uid, home: logFolder(session, homeName(uid)) });

/** The archived changes with this id, oldest first. */
async function archivedAs({ files, archiveFolder }: Session, id: string): Promise<string[]> {
  const names = await files.folders(archiveFolder);
  return names.filter((name) => undated(name) === id).map((name) => `${archiveFolder}/${name}`);
}

async function countEarlier(session: Session, folder: string, created: string | undefined): Promise<number> {
  let count = 0;
  for (const other of await archivedAs(session, undated(basename(folder)))) {
    if (isWithin(session.archiveFolder, folder) && other >= folder) break;
    const metadata = await readMetadata(session, other);
    if (metadata.ok && metadata.value.created === created) count++;
  }
  return count;
}

/** A folder that was copied has the uid of one that is still there. One that was renamed does not. */
async function isCopy(session: Session, folder: string, uid: string): Promise<boolean> {
  const id = firstIdOf(uid) ?? '';
  if (id === undated(basename(folder))) return false;
  for (const other of [`${session.changesFolder}/${id}`, ...(await archivedAs(session, id))]) {
    const metadata = await readMetadata(session, other);
    if (metadata.ok && metadata.value.uid === uid) return true;
  }
  return false;
}

/** Takes the folder of an active or an archived change. One from another tool is known by its id and `created`. */
export async function identityOf(session: Session, folder: string): Promise<Identity> {
  const { uid, created } = orRefuse(await readMetadata(session, folder));
  if (uid !== undefined && !(await isCopy(session, folder, uid))) return identified(session, uid);
  const earlier = await countEarlier(session, folder, created);
  return identified(session, uidFrom(basename(folder), created, earlier, session.env.sha256));
}

/** The uid for a new change, which takes over no logs of one that was archived, renamed or deleted. */
export async function freshUid(session: Session, folder: string, created: string): Promise<string> {
  for (let earlier = await countEarlier(session, folder, created); ; earlier++) {
    const { uid, home } = identified(session, uidFrom(basename(folder), created, earlier, session.env.sha256));
    if (!(await session.files.kind(home))) return uid;
  }
}
