// Moves what release 0.1 stored into today's logs. Every clone that does so writes the same files.

import { basename, DATA_FOLDER, join } from '../../../base/paths.ts';
import { attempt } from '../../../base/result.ts';
import { linkEntry, loopPlaces } from '../../../review/rules/fold-loop.ts';
import { openingFiles } from '../../../store/rules/log-entries.ts';
import type { Session } from '../../../store/session.ts';
import { logFolder } from '../../../store/shared-log.ts';
import { identityOf } from '../../identity.ts';
import { localFolderOf } from '../../rules/uid.ts';
import { oldLoop, oldLoopKeys, oldQa } from './features.ts';
import { dataIn, type Inherited, moveLocal, oldRecord, oldTrace } from './workflow.ts';

async function moveInto(session: Session, log: string, read: () => Promise<Inherited | null>): Promise<void> {
  // A damaged file stays, for the call that needs it to refuse.
  const old = await attempt(read);
  if (!old.ok || !old.value) return;
  for (const { name, text } of openingFiles(old.value.entries, session.env.sha256))
    await session.files.write(`${log}/${name}`, text);
  await old.value.clear();
}

async function moveLoops(session: Session, owner: string): Promise<void> {
  const identity = owner ? await identityOf(session, owner) : undefined;
  for (const key of await oldLoopKeys(session, owner)) {
    const old = await attempt(() => oldLoop(session, owner, key));
    if (!old.ok || !old.value) continue;
    const loop = old.value;
    const { isInside, log, trace } = loopPlaces('', key, loop.plan, session.changesFolder);
    const links = identity && !isInside ? [linkEntry(key, identity.uid, basename(owner))] : [];
    const folder = identity && isInside ? `${identity.home}/${log}` : logFolder(session, log);
    await moveInto(session, folder, async () => ({ ...loop, entries: [...loop.entries, ...links] }));
    if (identity) await moveInto(session, `${identity.home}/plans`, async () => ({ entries: links, async clear() {} }));
    await moveInto(session, logFolder(session, trace), () => oldTrace(session, owner, key));
  }
}

/** `owner` is a change's folder, or '' for the loops that have no change. */
export async function moveIntoLogs(session: Session, owner: string): Promise<void> {
  await moveLoops(session, owner);
  if (!owner) return;
  const { home } = await identityOf(session, owner);
  await moveInto(session, `${home}/state`, () => oldRecord(session, owner));
  await moveInto(session, `${home}/qa`, () => oldQa(session, owner));
  await moveInto(session, `${home}/trace`, () => oldTrace(session, owner));
  for (const { name } of await session.files.list(join(owner, DATA_FOLDER)))
    if (/^(?:stop\.json|broken-\w+\.txt)$/.test(name))
      await moveLocal(session, dataIn(owner, name), `${localFolderOf(owner)}/${name}`);
}
