// Finds the projects on disk that hold a path.

import fs from 'node:fs';
import path from 'node:path';
import type { FileSystem } from '@specrail/core';
import { type Home, INSTALLED_FILE } from '@specrail/core/internal';
import { gitDirIn } from '../git/git-file.ts';
import { has, isSetUp, projectDirOf, textAt, upFrom } from './layout.ts';

const real = (folder: string): string => fs.realpathSync.native(folder);

/** For the top of a checkout: the git folder that all checkouts of its repository share, and whether it is a linked one. */
export function checkoutAt(top: string): { top: string; shared: string; isLinked: boolean } | undefined {
  if (!has(top, '.git')) return undefined;
  const gitDir = path.resolve(top, gitDirIn(textAt(top, '.git')) ?? '.git');
  const common = textAt(gitDir, 'commondir').trim();
  const shared = path.resolve(gitDir, common);
  return { top, shared: has(shared) ? real(shared) : shared, isLinked: common !== '' };
}

/**
 * Innermost first, up to the asking project, an install or the top of a worktree. A project outside both the asking
 * one and its repository is none of its business.
 */
function holdersOf(own: Home, file: string): Home[] {
  const folders = upFrom(file)
    .filter((folder) => has(folder))
    .map(real);
  let ours: ReturnType<typeof checkoutAt>;
  for (const folder of upFrom(own.root)) ours ??= checkoutAt(folder);
  const top = folders.find((folder) => folder === own.root || (ours && checkoutAt(folder)?.shared === ours.shared));
  if (top === undefined) return [];
  const twin = top !== own.root && ours && path.join(top, path.relative(ours.top, own.root));
  const homes: Home[] = [];
  for (const root of folders) {
    if (root === own.root) return [...homes, own];
    const isTwin = root === twin;
    const dir = isTwin && !has(root, INSTALLED_FILE) && isSetUp(root, own.dir) ? own.dir : projectDirOf(root);
    if (dir) homes.push({ root, dir, isTwin });
    const isEnd = (dir && has(root, INSTALLED_FILE)) || (homes.length > 0 && checkoutAt(root)?.isLinked);
    // A worktree with no project, inside ours, is only more of our files.
    if (isEnd || (root === top && !folders.includes(own.root))) break;
  }
  return homes;
}

/** `given` is absolute, and `files` is the asking project's. */
export async function ownersOf(own: Home, files: FileSystem, given: string): Promise<Home[][]> {
  const spelled = given.replaceAll('\\', '/');
  // The port puts "../" before a path on another drive.
  const resolved = (await files.realPath(spelled)).replace(/^\.\.\/(?=[a-z]:|\/\/)/i, '');
  const paths = new Set([resolved, spelled].map((one) => path.resolve(own.root, one)));
  const found = [...paths].map((file) => holdersOf(own, file)).filter((homes) => homes.length > 0);
  return found.length > 0 ? found : [[own]];
}
