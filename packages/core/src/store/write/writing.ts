// What a call needs only once it takes the lock.

import { WORK_FOLDER } from '../../base/paths.ts';
import type { Diagnostic } from '../../base/result.ts';
import { type Store, withLock } from '../lock.ts';
import type { Plan } from '../plan.ts';
import { applyPlan } from './apply.ts';
import { recover } from './journal.ts';

export const whileLocked = <T>(store: Store, work: (recoveryNotes: Diagnostic[]) => Promise<T>): Promise<T> =>
  withLock(store, async () => work(await recover(store)));

/** Applies a plan. The caller holds the lock. */
export async function commit(store: Store, plan: Plan): Promise<void> {
  try {
    await applyPlan(store, plan);
  } finally {
    // Also after a failure, since a reader may have seen the steps that were then undone.
    if (plan.steps.length > 1) await waitForFileClock(store).catch(() => undefined);
  }
}

const MOST_TICK_MS = 20;

/** Holds the lock until the filesystem's clock has moved, so that `consistently` cannot miss a quick write. */
async function waitForFileClock({ fs, clock }: Store): Promise<void> {
  const probe = `${WORK_FOLDER}/tick`;
  for (let waited = 0; waited < MOST_TICK_MS; waited++) {
    if ((await fs.stat(WORK_FOLDER))?.modified !== (await fs.stat(''))?.modified) return;
    await clock.sleep(1);
    await fs.create(probe, new Uint8Array());
    await fs.remove(probe);
  }
}
