// Finds a change's uid, and the folder of its shared logs.

import { basename, dirname, isWithin, sharedFolder } from '../base/paths.ts';
import { attempt } from '../base/result.ts';
import type { Session } from '../store/session.ts';
import { logFolder } from '../store/shared-log.ts';
import { activeChangeIds, readMetadata } from './load-change.ts';
import { METADATA_FILE } from './rules/change-files.ts';
import { firstIdOf, homeName, localFolderOf, scrapsOf, uidFrom, undated } from './rules/uid.ts';

/** Neither moves when the change is archived. */
export interface Identity {
  uid: string;
  /** Each of the change's logs is a folder in this one. */
  home: string;
}

const identified = (session: Session, uid: string): Identity => ({ uid, home: logFolder(session, homeName(uid)) });

/** It never refuses, since the logs are what a broken file is repaired from. */
async function statedIn(session: Session, folder: string): Promise<{ uid?: string; created?: string }> {
  const claims = await attempt(async () => {
    const metadata = await readMetadata(session, folder);
    return metadata.ok ? metadata.value : scrapsOf((await session.files.text(`${folder}/${METADATA_FILE}`)) ?? '');
  });
  return claims.ok ? claims.value : {};
}

/** The archived changes with this id, oldest first. */
export async function archivedAs({ files, archiveFolder }: Session, id: string): Promise<string[]> {
  const names = await files.folders(archiveFolder);
  // Most names plainly differ, and there can be thousands.
  const mayFit = (name: string): boolean => name.endsWith(id) || /[^ -~]/.test(id);
  return names.filter((name) => mayFit(name) && undated(name) === id).map((name) => `${archiveFolder}/${name}`);
}

async function countEarlier(session: Session, folder: string, created: string | undefined): Promise<number> {
  let count = 0;
  for (const other of await archivedAs(session, undated(basename(folder)))) {
    if (isWithin(session.archiveFolder, folder) && other >= folder) break;
    if ((await statedIn(session, other)).created === created) count++;
  }
  return count;
}

/** A folder that was copied has the uid of one that is still there. One that was renamed does not. */
async function isCopy(session: Session, folder: string, uid: string): Promise<boolean> {
  const id = firstIdOf(uid) ?? '';
  if (id === undated(basename(folder))) return false;
  for (const other of [`${session.changesFolder}/${id}`, ...(await archivedAs(session, id))]) {
    if ((await statedIn(session, other)).uid === uid) return true;
  }
  return false;
}

async function statedIdentity(session: Session, folder: string): Promise<Identity> {
  const { uid, created } = await statedIn(session, folder);
  if (uid !== undefined && !(await isCopy(session, folder, uid))) return identified(session, uid);
  const earlier = await countEarlier(session, folder, created);
  return identified(session, uidFrom(basename(folder), created, earlier, session.env.sha256));
}

/** Logs under this id that no other change has. Without them, losing `.openspec.yaml` would lift a change's gates. */
async function orphanOf(session: Session, folder: string, { uid, home }: Identity): Promise<Identity | undefined> {
  const names = await session.files.folders(dirname(home));
  if (names.includes(basename(home))) return undefined;
  const uids = new Set(names.map((name) => `${firstIdOf(uid)}-${name}`));
  const drop = async (others: string[]): Promise<void> => {
    for (const other of others) if (other !== folder) uids.delete((await statedIdentity(session, other)).uid);
  };
  if (uids.size > 0) await drop(await archivedAs(session, undated(basename(folder))));
  if (uids.size > 0) await drop((await activeChangeIds(session)).map((id) => `${session.changesFolder}/${id}`));
  for (const other of uids) {
    const found = identified(session, other);
    if (await session.files.kind(`${found.home}/state`)) return found;
  }
  return undefined;
}

/** Takes the folder of an active or an archived change. One from another tool is known by its id and `created`. */
export async function identityOf(session: Session, folder: string): Promise<Identity> {
  const stated = await statedIdentity(session, folder);
  const { uid, created } = await statedIn(session, folder);
  return (uid === undefined && created === undefined && (await orphanOf(session, folder, stated))) || stated;
}

/** The folder of a change's logs, or null where it has none. For most such changes it does not list the archive. */
export async function existingHome(session: Session, folder: string): Promise<string | null> {
  if (session.files.isEmpty && !(await session.files.kind(sharedFolder(session.env.dir)))) return null;
  const { uid } = await statedIn(session, folder);
  const { home } = identified(session, uidFrom(basename(folder), undefined, 0, session.env.sha256));
  // A listing does not show what this call has drafted.
  const mayExist = uid !== undefined || !session.files.isEmpty || (await session.files.kind(dirname(home)));
  return mayExist ? (await identityOf(session, folder)).home : null;
}

/** For personal files that a later change with the same id must not take for its own. */
export const ownLocalFolder = async (session: Session, folder: string): Promise<string> =>
  `${localFolderOf(folder)}/${basename((await identityOf(session, folder)).home)}`;

/** The folder of the change with this uid, active or archived. `id` is where to look first. */
export async function folderWithUid(session: Session, uid: string, id: string): Promise<string | undefined> {
  const { files, changesFolder, archiveFolder } = session;
  for (const isWanted of [(name: string) => undated(name) === undated(id), () => true])
    for (const parent of [changesFolder, archiveFolder])
      for (const name of (await files.folders(parent)).filter(isWanted))
        if ((await identityOf(session, `${parent}/${name}`)).uid === uid) return `${parent}/${name}`;
  return undefined;
}

/** The uid for a new change, which takes over no logs of one that was archived, renamed or deleted. */
export async function freshUid(session: Session, folder: string, created: string): Promise<string> {
  for (let earlier = await countEarlier(session, folder, created); ; earlier++) {
    const { uid, home } = identified(session, uidFrom(basename(folder), created, earlier, session.env.sha256));
    if (!(await session.files.kind(home))) return uid;
  }
}
