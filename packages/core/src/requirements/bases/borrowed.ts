// Finds the blocks that came from another change, and so may be older than their own.

import { attempt } from '../../base/result.ts';
import { existingHome } from '../../changes/identity.ts';
import { activeChangeIds } from '../../changes/load-change.ts';
import { homesLeftBehind } from '../../changes/renamed.ts';
import type { Session } from '../../store/session.ts';
import { readLog } from '../../store/shared-log.ts';
import type { Target } from '../read-deltas.ts';
import { operationKey } from '../rules/bases/notes.ts';
import type { Evidence } from '../rules/bases/possible-bases.ts';
import { undoneBy } from '../rules/bases/restored.ts';
import { entryHash } from '../rules/bases/stored.ts';
import { keyOf } from '../rules/grammar/document.ts';

/** The forms that the active changes, and the deleted ones, have noted. */
function notedElsewhere(session: Session, own: string): Promise<Set<unknown>> {
  return session.once(`forms beside ${own}`, async () => {
    const homes = await homesLeftBehind(session);
    for (const id of await activeChangeIds(session)) {
      const home = await existingHome(session, `${session.changesFolder}/${id}`);
      if (home) homes.push(home);
    }
    const ownHome = await existingHome(session, own);
    const hashes = new Set<unknown>();
    for (const home of homes.filter((one) => one !== ownHome))
      await attempt(async () => {
        for (const { data } of await readLog(session, `${home}/bases`)) hashes.add(data.hash);
      });
    return hashes;
  });
}

/** Whether a block undoes an edit from before its change, in a form that another change had. */
export async function hasBorrowed(session: Session, folder: string, { delta }: Target, evidence: Evidence) {
  const { earlier, entries, sha256 } = evidence;
  for (const operation of delta.operations) {
    const { block } = operation;
    if (!earlier || !block || entries?.get(operationKey(operation))?.forms.size) continue;
    if (undoneBy(block, earlier, delta.dialect).length === 0) continue;
    const hash = entryHash(operation, sha256);
    if (earlier.get(keyOf(block.name))?.waiting?.some((one) => one.hash === hash)) return true;
    if ((await notedElsewhere(session, folder)).has(hash)) return true;
  }
  return false;
}
