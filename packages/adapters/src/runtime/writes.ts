// Judges the writes that a hook is asked about, from its snapshots where those serve.

import path from 'node:path';
import type { Diagnostic, FileSystem } from '@specrail/core';
import {
  denialsOfOwners,
  type Home,
  INSTALLED_FILE,
  isAnyBound,
  judgeWrite,
  ownerOf,
  type PolicySnapshot,
  result,
  type Say,
  standingOf,
  writesTo,
} from '@specrail/core/internal';
import { GUARDS_FILE } from '../hooks/installed.ts';
import { nodeFileSystem } from '../node/fs.ts';
import { gitState } from '../node/git-on-disk.ts';
import { folderFrom, has, textAt } from '../projects/layout.ts';
import { ownersOf } from '../projects/owners.ts';
import { type Cache, openCache } from './cache.ts';
import { OWN_ROOT, readInstalled, rootOf } from './locate.ts';
import type { Rules } from './policy.ts';

/** The build sets it to a hash of the program that takes snapshots. */
declare const POLICY_HASH: string;

/** Stands for a file that the client did not name, so that the write is judged as one to source. */
const UNNAMED = '(a file that the client did not name)';

/** A state change makes the hook read only this many changes again. Each group repeats the reads that all share. */
const CHANGES_IN_PART = 10;

const policy = () => import('./policy.ts');

/** Why these paths may not be written. Each is judged by the project that owns it. */
export async function refusalsOf(paths: string[], role: string | undefined, folder: string): Promise<Diagnostic[]> {
  const files = nodeFileSystem(OWN_ROOT);
  const own = { root: files.root as string, dir: readInstalled(OWN_ROOT).dir };
  const around = {
    ownersOf: (file: string) => ownersOf(own, files, file),
    nestedIn: async (home: Home) => (await policy()).nestedIn(home),
    folderOf: ({ root }: Home) => folderFrom(nodeFileSystem(rootOf(folder)).root as string, root),
  };
  // Not `resolve`, which would apply ".." before the links in front of it are followed.
  const given = paths.map((one) => (path.win32.isAbsolute(one) ? one : `${folder}/${one}`));
  if (given.length === 0) given.push(`${(await around.ownersOf(folder))[0]?.[0]?.root}/${UNNAMED}`);
  const snapshots = new Map<string, PolicySnapshot | undefined>();
  const refusals: Diagnostic[] = [];
  for (const file of new Set(given))
    refusals.push(...(await denialsOfOwners(around, file, (home, one) => sayOf(home, one, role, snapshots))));
  return refusals;
}

async function sayOf(
  home: Home,
  file: string,
  role: string | undefined,
  snapshots: Map<string, PolicySnapshot | undefined>,
): Promise<Say> {
  const { root } = home;
  const fs = nodeFileSystem(root);
  // A project with no install of its own has the rules of the one that serves it.
  const isInstalled = has(root, INSTALLED_FILE);
  const installed = readInstalled(isInstalled ? root : rootOf(root));
  const { rules } = installed;
  const dir = isInstalled ? installed.dir : home.dir;
  // The day counts, since a change with no state file yet starts from today's date.
  const day = new Date().toISOString().slice(0, 10);
  // So does the guards file, since one that stops loading is reported at the next write.
  const key = [POLICY_HASH, process.version, day, dir, JSON.stringify(rules), textAt(rootOf(root), GUARDS_FILE)].join(
    ' ',
  );
  if (!snapshots.has(root)) {
    const cache = openCache(fs, key);
    snapshots.set(root, await snapshotIn(cache, { dir, rules }));
    cache.save();
  }
  const known = snapshots.get(root);
  const say = known && (await judgeBySnapshot(known, fs, file, role).catch(() => undefined));
  return say ?? (await policy()).judgeAfresh(fs, { dir, rules }, file, role);
}

async function snapshotIn(cache: Cache, rules: Rules): Promise<PolicySnapshot | undefined> {
  const settings = await cache.part('', async (fs) => (await policy()).settingsOf(fs, rules));
  if (!settings) return undefined;
  const snapshot: PolicySnapshot = { ...settings, candidates: [] };
  for (let i = 0; i < settings.active.length; i += CHANGES_IN_PART) {
    const ids = settings.active.slice(i, i + CHANGES_IN_PART);
    const found = await cache.part(ids.join('/'), async (fs) => (await policy()).candidatesOf(fs, rules, ids));
    if (!found) return undefined;
    snapshot.candidates = [...snapshot.candidates, ...found];
  }
  return snapshot;
}

/** Git is asked anew each time. Undefined for a path in a change that the snapshot does not hold. */
async function judgeBySnapshot(
  known: PolicySnapshot,
  fs: FileSystem,
  file: string,
  role: string | undefined,
): Promise<Say | undefined> {
  const writes = await writesTo(fs, [file], role);
  const owners = writes.flatMap((write) => ownerOf(write.path, known.dir) ?? []);
  if (owners.some((id) => !known.active.includes(id))) return undefined;
  const repository = isAnyBound(known.candidates) ? await gitState(fs.root as string) : null;
  const checkout = result(repository && { name: repository.branch });
  const denials = writes.flatMap((write) => judgeWrite(write, { ...known, checkout }));
  return {
    denials,
    ...standingOf(
      writes.map((write) => write.path),
      known,
    ),
  };
}
