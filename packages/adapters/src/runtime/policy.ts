// The installed program that reads a project for the write policy.
// The hook loads it only when its snapshot does not serve.

import type { FileSystem } from '@specrail/core';
import {
  createEnvironment,
  FEATURES,
  failedSay,
  judgeWrites,
  type PolicySnapshot,
  read,
  readStanding,
  type Say,
  snapshotPolicy,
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

/** Judges from the files, and takes a snapshot for later writes. */
export async function judgeAfresh(
  fs: FileSystem,
  { dir, rules = [] }: Pick<Installed, 'dir' | 'rules'>,
  file: string,
  role: string | undefined,
): Promise<Say & { snapshot?: PolicySnapshot }> {
  const root = fs.root as string;
  const ports = { fs, git: nodeGit(root), clock: systemClock, sha256 };
  // The policy is data, so no plugin is imported. That keeps this program quick, and working in a fresh clone.
  const schemas = [...rules.flatMap((carried) => carried.schemas), ...builtInSchemas];
  const guards = await fileGuards(rootOf(root));
  const env = createEnvironment({ ...ports, dir, schemas, guards, lockTimeoutMs: LOCK_TIMEOUT_MS }, FEATURES);
  let snapshot: PolicySnapshot | undefined;
  const verdict = await read(env, async (session) => {
    // A fault in a file that this write does not depend on only means that there is no snapshot.
    snapshot = await snapshotPolicy(session).catch(() => undefined);
    const { paths, denials } = await judgeWrites(session, [file], { role });
    return { denials, ...(await readStanding(session, paths)) };
  });
  const say = verdict.ok ? verdict.value : failedSay(verdict.diagnostics);
  return { ...say, snapshot };
}
