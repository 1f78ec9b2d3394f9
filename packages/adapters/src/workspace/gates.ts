// Keeps a workspace from being merged while a change in it could not be archived.

import path from 'node:path';
import type { Diagnostic, Git } from '@specrail/core';
import {
  activeChangeIds,
  attempt,
  boundBranch,
  hasGates,
  isError,
  loadWithState,
  orRefuse,
  ownerOf,
  projectIn,
  read,
  type Session,
} from '@specrail/core/internal';
import { nodeFileSystem } from '../node/fs.ts';
import { nodeGit } from '../node/git.ts';
import { error } from './codes.ts';
import type { Call } from './survey.ts';
import type { Workspace } from './workspace.ts';

/** The changes whose folders the branch has edited since it left its base. */
async function editedChanges(
  { dir, git }: { dir: string; git: Git },
  base: string,
  head: string,
): Promise<Set<string | undefined>> {
  const fork = await git.mergeBase(base, head);
  const [before, after] = [fork ? await git.tree(fork) : undefined, await git.tree(head)];
  return new Set([...after].flatMap(([file, id]) => (before?.get(file) === id ? [] : ownerOf(file, dir))));
}

/** A change that the branch only inherited is other people's work, and holds nothing up. One that cannot be read may have gates. */
async function mustPass(session: Session, id: string, branch: string, isKnownHere: boolean): Promise<boolean> {
  const loaded = await attempt(() => loadWithState(session, id));
  return loaded.ok
    ? hasGates(loaded.value.schema) && (isKnownHere || boundBranch(loaded.value) === branch)
    : isKnownHere;
}

/** `folder` is the project's in the workspace, and `base` the commit that it would be merged into. */
export async function checkGates(
  { env, root }: Call,
  { name, branch, head }: Workspace,
  folder: string,
  base: string,
): Promise<Diagnostic[]> {
  const there = path.join(root, folder);
  const inWorkspace = { ...env, fs: nodeFileSystem(there), git: nodeGit(there) };
  const ids = orRefuse(await read(inWorkspace, activeChangeIds));
  const edited = ids.length > 0 ? await editedChanges(inWorkspace, base, head) : undefined;
  const found: Diagnostic[][] = [];
  for (const id of ids) {
    const isKnownHere = id === name || Boolean(edited?.has(id));
    if (!orRefuse(await read(inWorkspace, (session) => mustPass(session, id, branch, isKnownHere)))) continue;
    const faults = (await projectIn(inWorkspace).planArchive(id)).diagnostics.filter(isError);
    const fix =
      'Call next in the workspace until the change can be archived, and commit. To hand the work over as it is, finish with "pull-request" or "keep".';
    if (faults.length > 0)
      found.push([
        error('workspace-gates', `The change "${id}" in "${branch}" has not passed its gates.`, { fix }),
        ...faults,
      ]);
  }
  return found.flat();
}
