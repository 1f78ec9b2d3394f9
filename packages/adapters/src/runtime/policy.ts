// The installed program that reads a project for the write policy.
// The hook loads it only when its snapshot does not serve.

import type { Diagnostic, FileSystem } from '@specrail/core';
import {
  createEnvironment,
  FEATURES,
  isError,
  judgeWrites,
  type PolicySnapshot,
  read,
  snapshotPolicy,
} from '@specrail/core/internal';
import { GUARDS_FILE } from '../hooks/installed.ts';
import { systemClock } from '../node/clock.ts';
import { nodeGit } from '../node/git.ts';
import { sha256 } from '../node/hash.ts';
import { fileGuards, readInstalled } from './locate.ts';

/** The build sets it to the built-in schemas as JSON. Parsing their YAML takes as long as starting Node. */
declare const BUILT_IN_SCHEMAS: string;

/** Well inside the hook's own timeout, past which most clients let the write through. */
const LOCK_TIMEOUT_MS = 10_000;

/** Judges from the files, and takes a snapshot for later writes. */
export async function judgeAfresh(
  fs: FileSystem,
  paths: string[],
  role: string | undefined,
): Promise<{ refusals: Diagnostic[]; snapshot?: PolicySnapshot }> {
  const root = fs.root as string;
  // A guards file that stops loading is reported at the next write, so it counts among the snapshot's reads.
  await fs.read(GUARDS_FILE);
  const ports = { fs, git: nodeGit(root), clock: systemClock, sha256 };
  // The policy is data, so no plugin is imported. That keeps this program quick, and working in a fresh clone.
  const { dir, rules = [] } = readInstalled(root);
  const schemas = [...rules.flatMap((carried) => carried.schemas), ...JSON.parse(BUILT_IN_SCHEMAS)];
  const guards = await fileGuards(root);
  const env = createEnvironment({ ...ports, dir, schemas, guards, lockTimeoutMs: LOCK_TIMEOUT_MS }, FEATURES);
  let snapshot: PolicySnapshot | undefined;
  const verdict = await read(env, async (session) => {
    // A fault in a file that this write does not depend on only means that there is no snapshot.
    snapshot = await snapshotPolicy(session).catch(() => undefined);
    session.note((await judgeWrites(session, paths, { role })).denials);
  });
  return { refusals: verdict.diagnostics.filter(isError), snapshot };
}
