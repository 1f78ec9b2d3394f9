// Notices a change that may have been renamed away from its logs.

import { basename, dirname } from '../base/paths.ts';
import { error } from '../base/report.ts';
import type { Diagnostic } from '../base/result.ts';
import type { Session } from '../store/session.ts';
import { logFolder, readLog } from '../store/shared-log.ts';
import { folderWithUid, identityOf } from './identity.ts';
import { activeChangeIds, type Change } from './load-change.ts';
import { METADATA_FILE } from './rules/change-files.ts';
import { homeName, uidFrom, undated } from './rules/uid.ts';

/** The ids that have logs, and no folder of their own. */
export function idsLeftBehind(session: Session): Promise<string[]> {
  return session.once('ids left behind', async () => {
    const logged = await session.files.folders(logFolder(session, 'changes'));
    if (logged.length === 0) return [];
    const names = [...(await activeChangeIds(session)), ...(await session.files.folders(session.archiveFolder))];
    const present = new Set(names.map(undated));
    return logged.filter((id) => !present.has(id));
  });
}

/** The folders of their logs. A change that was renamed with its uid is among them. */
export async function homesLeftBehind(session: Session): Promise<string[]> {
  const homes: string[] = [];
  for (const id of await idsLeftBehind(session)) {
    const folder = logFolder(session, `changes/${id}`);
    for (const name of await session.files.folders(folder)) homes.push(`${folder}/${name}`);
  }
  return homes;
}

/** Logs fit a change that has phases as they do, or a requirement that they have noted. */
async function mayBeOf(session: Session, { folder, schema }: Change, home: string): Promise<boolean> {
  const notes = await readLog(session, `${home}/bases`);
  // `createChange` gave such a change its uid.
  if (notes.some(({ kind }) => kind === 'start')) return false;
  if (schema.phases.length > 0 && (await session.files.kind(`${home}/trace`))) return true;
  for (const path of await session.files.files(`${folder}/specs`)) {
    const names = notes.flatMap(({ data }) => (`${data.capability}/spec.md` === path ? String(data.name) : []));
    const text = names.length > 0 ? await session.files.textAsIs(`${folder}/specs/${path}`) : null;
    if (names.some((name) => text?.includes(name))) return true;
  }
  return false;
}

/** With no uid, only its name leads to a change's logs. Others of its day may as well be a deleted change's, so it asks. */
export async function checkRenamed(session: Session, change: Change): Promise<Diagnostic[]> {
  const { files, env } = session;
  const { folder, metadata } = change;
  const homeOf = (uid: string): string => logFolder(session, homeName(uid));
  const uidOf = (id: string): string => uidFrom(id, metadata.created, 0, env.sha256);
  if (metadata.uid !== undefined || (await files.kind(dirname(homeOf(uidOf(basename(folder))))))) return [];
  for (const id of await idsLeftBehind(session)) {
    const uid = uidOf(id);
    const home = homeOf(uid);
    if (!(await files.kind(home)) || !(await mayBeOf(session, change, home))) continue;
    if (await folderWithUid(session, uid, id)) continue;
    const own = (await identityOf(session, folder)).uid;
    const fix = `If "${id}" was renamed to this, add "uid: ${uid}" to this file. Otherwise add "uid: ${own}", or delete ${home} if that change is gone for good.`;
    const message = `This change has no logs, and those of "${id}", which could be its own, have no change.`;
    return [error('change-renamed', message, { file: `${folder}/${METADATA_FILE}`, fix })];
  }
  return [];
}
