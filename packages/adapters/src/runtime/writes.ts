// Judges the writes that a hook is asked about, from its snapshot where that serves.

import path from 'node:path';
import type { Diagnostic, FileSystem } from '@specrail/core';
import {
  entryOf,
  isAnyBound,
  judgeWrite,
  ownerOf,
  type PolicySnapshot,
  result,
  writesTo,
} from '@specrail/core/internal';
import { nodeFileSystem } from '../node/fs.ts';
import { gitState } from '../node/git.ts';
import { keep, type Read, recall, recording } from './cache.ts';
import { readInstalled, rootOf } from './locate.ts';

/** The build sets it to a hash of the program that takes snapshots. */
declare const POLICY_HASH: string;

/** Stands for a file that the client did not name, so that the write is judged as one to source. */
const UNNAMED = '(a file that the client did not name)';

/** Why these paths may not be written. Each is judged by the project that it belongs to. */
export async function refusalsOf(paths: string[], role: string | undefined, folder: string): Promise<Diagnostic[]> {
  const byRoot = new Map<string, string[]>();
  for (const given of paths) {
    // Not `resolve`, which would apply ".." before the links in front of it are followed.
    const file = path.win32.isAbsolute(given) ? given : `${folder}/${given}`;
    entryOf(byRoot, rootOf(file), () => []).push(file);
  }
  if (paths.length === 0) byRoot.set(rootOf(folder), [UNNAMED]);
  const refusals: Diagnostic[][] = [];
  for (const [root, files] of byRoot) refusals.push(await refusalsIn(root, files, role));
  return refusals.flat();
}

async function refusalsIn(root: string, paths: string[], role: string | undefined): Promise<Diagnostic[]> {
  const fs = nodeFileSystem(root);
  const { dir } = readInstalled(root);
  // The day counts, since a change with no state file yet starts from today's date.
  const key = [POLICY_HASH, process.version, new Date().toISOString().slice(0, 10), root, dir].join(' ');
  const known = await recall<PolicySnapshot>(fs, key);
  const verdict = known && (await judgeBySnapshot(known, fs, paths, role).catch(() => undefined));
  if (verdict) return verdict;
  const reads: Read[] = [];
  const { refusals, snapshot } = await (await import('./policy.ts')).judgeAfresh(recording(fs, reads), paths, role);
  if (snapshot) await keep(fs, key, reads, snapshot);
  return refusals;
}

/** Git is asked anew each time. Undefined for a path in a change that the snapshot does not hold. */
async function judgeBySnapshot(
  known: PolicySnapshot,
  fs: FileSystem,
  paths: string[],
  role: string | undefined,
): Promise<Diagnostic[] | undefined> {
  const writes = await writesTo(fs, paths, role);
  const owners = writes.flatMap((write) => ownerOf(write.path, known.dir) ?? []);
  if (owners.some((id) => !known.active.includes(id))) return undefined;
  const repository = isAnyBound(known.candidates) ? await gitState(fs.root as string) : null;
  const checkout = result(repository && { name: repository.branch });
  return writes.flatMap((write) => judgeWrite(write, { ...known, checkout }));
}
