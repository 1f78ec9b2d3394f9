// The log of a change's archives. It lets one be taken back, and shows an active folder that shares its uid.

import * as z from 'zod/mini';
import { basename } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import { orRefuse, refuse } from '../../base/result.ts';
import { askGit, repositoryWithHead } from '../../store/repository.ts';
import { contentOf } from '../../store/rules/log-entries.ts';
import type { Session } from '../../store/session.ts';
import { appendToLog, readLog } from '../../store/shared-log.ts';
import { archivedAs, freshUid, identityOf } from '../identity.ts';
import type { Change } from '../load-change.ts';
import type { ChangeWithState } from '../load-state.ts';
import { ABANDONED_FILE, METADATA_FILE } from '../rules/change-files.ts';
import type { State } from '../rules/state.ts';
import { logToRead, logToWrite } from './logs.ts';

const LOG = 'archives';

/** `name` is the folder in the archive, and `state` holds the values that the archive replaced. */
const archiveShape = z.object({
  name: z.string().check(z.regex(/^[^./\\][^/\\]*$/)),
  state: z.record(z.string(), z.unknown()),
});

export async function draftArchiveNote(session: Session, change: ChangeWithState, name: string, next: State) {
  const replaced = Object.keys(next).filter((field) => next[field] !== change.state[field]);
  const state = Object.fromEntries(replaced.map((field) => [field, change.state[field] ?? null]));
  await appendToLog(session, await logToWrite(session, change.folder, LOG), { kind: 'archived', name, state });
}

/** Oldest first. */
export async function archivesOf(session: Session, folder: string): Promise<z.infer<typeof archiveShape>[]> {
  const log = await logToRead(session, folder, LOG);
  const entries = log && (await session.files.kind(log)) ? await readLog(session, log) : [];
  return entries.filter(({ kind }) => kind === 'archived').map((entry) => orRefuse(contentOf(archiveShape, entry)));
}

async function isUncommitted(session: Session, path: string): Promise<boolean> {
  const { git, head } = (await repositoryWithHead(session)) ?? {};
  const texts = git && head ? await askGit(() => git.readAt([{ commit: head, path }])) : undefined;
  return Boolean(texts?.ok && texts.value[0] === null);
}

const alsoArchived = ({ id, folder }: Change, name: string, fix: string): never =>
  refuse(error('change-archived', `"${id}" is also in the archive, as "${name}".`, { file: folder, fix }));

/** Git can leave a change's folder beside its archived one, and two clones can make one id on one day. */
export async function expectNotArchived(session: Session, change: Change): Promise<void> {
  const { files, archiveFolder } = session;
  const { id, folder } = change;
  const { uid, created = '' } = change.metadata;
  const entries = await files.list(folder);
  const namesake = entries.length === 1 && entries[0]?.name === 'specs' && (await archivedAs(session, id)).at(-1);
  if (namesake) {
    const fix = `If these deltas were added on a branch meanwhile, move them into ${namesake}/specs, and call unarchive. If this is a new change, write its proposal.`;
    alsoArchived(change, basename(namesake), fix);
  }
  for (const { name } of uid ? await archivesOf(session, folder) : []) {
    const archived = `${archiveFolder}/${name}`;
    if (!(await files.kind(archived)) || (await identityOf(session, archived)).uid !== uid) continue;
    const isUndone =
      (await isUncommitted(session, `${archived}/${METADATA_FILE}`)) &&
      !(await isUncommitted(session, `${folder}/${METADATA_FILE}`));
    const fix = isUndone
      ? `That archive was never committed, and "git stash" or "git reset" has taken back its merge. Run "git stash pop", or delete ${archived} and archive again.`
      : `If git left this folder behind, as a second squash of one branch does, delete it. If it is another change with the same id and day, rename it, and set "uid: ${await freshUid(session, folder, created)}" in its ${METADATA_FILE}.`;
    alsoArchived(change, name, fix);
  }
}

/** Such a change has merged nothing, so no gate is asked of it. */
export const isAbandoned = (session: Session, folder: string): Promise<boolean> =>
  session.files.has(`${folder}/${ABANDONED_FILE}`);
