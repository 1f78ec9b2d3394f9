// Keeps a call from seeing, or making, half of a write.

import { onDemand } from '../base/memo.ts';
import { WORK_FOLDER } from '../base/paths.ts';
import type { Diagnostic } from '../base/result.ts';
import type { FileSystem } from '../ports/fs.ts';
import type { Store } from './lock.ts';

type Work<T> = (recoveryNotes: Diagnostic[]) => Promise<T>;

export const writing = onDemand(() => import('./write/writing.ts'));

/** Calls in one process queue here, so that they need not poll for the lock. */
const queues = new WeakMap<FileSystem, Promise<unknown>>();

/** Runs `work` with the lock held, after settling anything that a killed writer left. */
export function exclusively<T>(store: Store, work: Work<T>): Promise<T> {
  const run = async (): Promise<T> => (await writing()).whileLocked(store, work);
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
