// The installed program that reads a project for the write policy.
// The hook loads it only when its snapshot does not serve.

import type { FileSystem } from '@specrail/core';
import {
  createEnvironment,
  type Environment,
  FEATURES,
  failedSay,
  judgeWrites,
  read,
  readCandidates,
  readStanding,
  type Say,
  type Session,
  snapshotSettings,
} from '@specrail/core/internal';
import { builtInSchemas } from '@specrail/schemas';
import type { Installed } from '../hooks/installed.ts';
import { systemClock } from '../node/clock.ts';
import { nodeGit } from '../node/git.ts';
import { sha256 } from '../node/hash.ts';
import { fileGuards, rootOf } from './locate.ts';

export { nestedIn } from '../projects/nested.ts';

/** Well inside the hook's own timeout, past which most clients let the write through. */
const LOCK_TIMEOUT_MS = 10_000;

/** A snapshot is only a shortcut, so it leaves the long wait to the judging. */
const SNAPSHOT_LOCK_TIMEOUT_MS = 200;

export type Rules = Pick<Installed, 'dir' | 'rules'>;

async function environmentOn(fs: FileSystem, { dir, rules = [] }: Rules, lockTimeoutMs: number): Promise<Environment> {
  const root = fs.root as string;
  const ports = { fs, git: nodeGit(root), clock: systemClock, sha256 };
  // The policy is data, so no plugin is imported. That keeps this program quick, and working in a fresh clone.
  const schemas = [...rules.flatMap((carried) => carried.schemas), ...builtInSchemas];
  const guards = await fileGuards(rootOf(root));
  return createEnvironment({ ...ports, dir, schemas, guards, lockTimeoutMs }, FEATURES);
}

/** A fault in a file that this write may not depend on only means that there is no snapshot. */
async function partOf<T>(fs: FileSystem, rules: Rules, work: (session: Session) => Promise<T>): Promise<T | undefined> {
  const found = await read(await environmentOn(fs, rules, SNAPSHOT_LOCK_TIMEOUT_MS), work).catch(() => undefined);
  return found?.ok ? found.value : undefined;
}

export const settingsOf = (fs: FileSystem, rules: Rules) => partOf(fs, rules, snapshotSettings);

export const candidatesOf = (fs: FileSystem, rules: Rules, ids: readonly string[]) =>
  partOf(fs, rules, (session) => readCandidates(session, ids));

/** Judges from the files. */
export async function judgeAfresh(fs: FileSystem, rules: Rules, file: string, role: string | undefined): Promise<Say> {
  const verdict = await read(await environmentOn(fs, rules, LOCK_TIMEOUT_MS), async (session) => {
    const { paths, denials } = await judgeWrites(session, [file], { role });
    return { denials, ...(await readStanding(session, paths)) };
  });
  return verdict.ok ? verdict.value : failedSay(verdict.diagnostics);
}
