// Holds the lock file that the OpenSpec CLI takes too.

import { WORK_FOLDER } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { refuse } from '../base/result.ts';
import { decode, encode } from '../base/text.ts';
import type { FileSystem } from '../ports/fs.ts';
import { ABANDONED_AFTER_MS, newNonce, type Store } from './lock.ts';

/** A lock file in the form that the OpenSpec CLI uses: made exclusively, holding `{ pid, nonce }`. */
export interface Claim {
  path: string;
  text: string;
}

/** Marks the moment between making the lock file and filling it, so that an empty one is known to be ours. */
const CLAIMING = `${WORK_FOLDER}/claiming`;
const MOST_WAIT_MS = 2000;
const PAUSE_MS = 25;

export const newClaim = (fs: FileSystem, path: string): Claim => ({
  path,
  text: JSON.stringify({ pid: fs.processes?.pid ?? 0, nonce: newNonce() }),
});

export async function takeClaim(store: Store, { path, text }: Claim): Promise<void> {
  const { fs, clock } = store;
  for (let waited = 0; waited <= Math.min(MOST_WAIT_MS, store.lockTimeoutMs); waited += PAUSE_MS) {
    if (await isHolderGone(store, path)) await fs.remove(path);
    if (!(await fs.stat(path))) {
      await fs.create(CLAIMING, new Uint8Array());
      const isTaken = await fs.create(path, encode(text));
      await fs.remove(CLAIMING);
      if (isTaken) return;
    }
    await clock.sleep(PAUSE_MS);
  }
  refuse(
    error('locked', 'Another program is archiving a change.', { file: path, fix: 'Try again when it has finished.' }),
  );
}

async function textAt(fs: FileSystem, path: string): Promise<string | null> {
  const bytes = (await fs.stat(path))?.kind === 'file' ? await fs.read(path, 1024) : null;
  return bytes && decode(bytes);
}

async function isHolderGone({ fs, clock }: Store, path: string): Promise<boolean> {
  const file = await fs.stat(path);
  if (file?.kind !== 'file') return false;
  const text = await textAt(fs, path);
  const pid = /"pid"\s*:\s*(\d+)/.exec(text ?? '')?.[1];
  if (!fs.processes) return false;
  const isAlive = pid === undefined ? undefined : fs.processes.isAlive(Number(pid));
  if (isAlive ?? clock.now().getTime() - file.modified < ABANDONED_AFTER_MS) return false;
  // The holder may have finished, and another taken its place, while we asked.
  return text === (await textAt(fs, path));
}

export async function releaseClaim(fs: FileSystem, { path, text }: Claim): Promise<void> {
  const found = await textAt(fs, path);
  if (found === null) return;
  if (found === text || (text.startsWith(found) && (await fs.stat(CLAIMING)))) await fs.remove(path);
}
