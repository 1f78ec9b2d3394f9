import path from 'node:path';
import type { Diagnostic } from '@specrail/core';
import { entryOf, judgeFrom, type PolicySnapshot, type PolicySource, result } from '@specrail/core/internal';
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
  const verdict = known && (await judgeFrom(sourceOf(known, { fs, dir }), paths, role).catch(() => undefined));
  if (verdict) return verdict.denials;
  const reads: Read[] = [];
  const { refusals, snapshot } = await (await import('./policy.ts')).judgeAfresh(recording(fs, reads), paths, role);
  if (snapshot) await keep(fs, key, reads, snapshot);
  return refusals;
}

/** Git is asked anew each time. A question that the snapshot cannot answer throws, and so goes to the files. */
const sourceOf = (
  { active, selection, candidates, allow, protect }: PolicySnapshot,
  env: PolicySource['env'],
): PolicySource => ({
  env,
  selection: async () => selection,
  async candidates(ids) {
    if (ids?.some((id) => !active.includes(id))) throw new Error('The snapshot holds only the active changes.');
    return candidates.filter(({ id }) => ids?.includes(id) ?? true);
  },
  allow: async () => allow,
  protect: async () => protect,
  exists: () => Promise.reject(new Error('The snapshot lists no files.')),
  repository: async () => result(await gitState(env.fs.root as string)),
});
