// Keeps a call from seeing, or making, half of a write.

import { WORK_FOLDER } from '../base/paths.ts';
import type { Diagnostic } from '../base/result.ts';
import type { FileSystem } from '../ports/fs.ts';
import { recover } from './journal.ts';
import { type Store, withLock } from './lock.ts';

type Work<T> = (recoveryNotes: Diagnostic[]) => Promise<T>;

/** Calls in one process queue here, so that they need not poll for the lock. */
const queues = new WeakMap<FileSystem, Promise<unknown>>();

/** Runs `work` with the lock held, after settling anything that a killed writer left. */
export function exclusively<T>(store: Store, work: Work<T>): Promise<T> {
  const run = (): Promise<T> => withLock(store, async () => work(await recover(store)));
  const turn = (queues.get(store.fs) ?? Promise.resolve()).then(run, run);
  queues.set(store.fs, turn);
  return turn;
}

/**
 * Runs read-only `work` on a state that no write is halfway through. Every write makes and removes the
 * work folder, which changes the root folder's time. So a read that finds the root quiet before and after
 * needs no lock, and any other runs again under it.
 */
export async function consistently<T>(store: Store, work: Work<T>): Promise<T> {
  const before = await quietSince(store.fs);
  if (before !== null) {
    const outcome = work([]);
    await outcome.catch(() => undefined);
    if (before === (await quietSince(store.fs))) return outcome;
  }
  return exclusively(store, work);
}

async function quietSince(fs: FileSystem): Promise<number | null> {
  return (await fs.stat(WORK_FOLDER)) ? null : ((await fs.stat(''))?.modified ?? 0);
}

const MOST_TICK_MS = 20;

/** Holds the lock until the filesystem's clock has moved, so that `consistently` cannot miss a quick write. */
export async function waitForFileClock({ fs, clock }: Store): Promise<void> {
  const probe = `${WORK_FOLDER}/tick`;
  for (let waited = 0; waited < MOST_TICK_MS; waited++) {
    if ((await fs.stat(WORK_FOLDER))?.modified !== (await fs.stat(''))?.modified) return;
    await clock.sleep(1);
    await fs.create(probe, new Uint8Array());
    await fs.remove(probe);
  }
}
