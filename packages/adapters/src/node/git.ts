// The git port for Node.

import path from 'node:path';
import type { Git } from '@specrail/core';
import { onDemand } from '@specrail/core/internal';
import { nativePath } from './native-path.ts';

const code = onDemand(() => import('./git-on-disk.ts'));

/**
 * The git port on a real folder. It asks the `git` program, or isomorphic-git where there is none, and
 * never writes. What it learns about commits is kept for the life of the process, within a bound.
 */
export function nodeGit(folder: string): Git {
  const absolute = path.resolve(nativePath(folder));
  const git = onDemand(async () => (await code()).gitOnDisk(absolute));
  return {
    state: async () => (await git()).state(),
    resolve: async (revision) => (await git()).resolve(revision),
    mergeBase: async (a, b) => (await git()).mergeBase(a, b),
    history: async (...args) => (await git()).history(...args),
    readAt: async (files) => (await git()).readAt(files),
    tree: async (commit) => (await git()).tree(commit),
    workingTree: async (unneeded) => (await git()).workingTree(unneeded),
    commits: async (...args) => (await git()).commits(...args),
    diff: async (...args) => (await git()).diff(...args),
    reflog: async () => (await git()).reflog(),
    worktree: async () => (await git()).worktree(),
    excludes: async () => (await git()).excludes(),
    submodule: async (name) => (await git()).submodule(name),
  };
}
