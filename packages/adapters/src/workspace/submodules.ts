// Finds the submodules of a worktree, and the commits that would be lost with them.
// Git keeps a linked worktree's clones of its submodules apart from the main one's, and deletes them with it.

import fs from 'node:fs';
import path from 'node:path';
import { runGit, tryGit, zeroFields } from '../node/git-program.ts';
import { folderFrom } from '../projects/layout.ts';

/** The paths at which the index has a submodule, checked out or not. */
export const submodulesIn = async (top: string): Promise<string[]> =>
  zeroFields(await runGit(top, ['ls-files', '-z', '--stage'])).flatMap((line) =>
    line.startsWith('160000 ') ? line.slice(line.indexOf('\t') + 1) : [],
  );

export const isCheckedOut = (folder: string): boolean => fs.existsSync(path.join(folder, '.git'));

const gitFolderOf = async (top: string): Promise<string> =>
  path.resolve((await runGit(top, ['rev-parse', '--absolute-git-dir'])).toString().slice(0, -1));

/** The git folders at or below a `modules` folder. A submodule's name can have slashes, and it can have its own. */
function storedIn(folder: string): string[] {
  if (!fs.existsSync(folder)) return [];
  if (fs.statSync(path.join(folder, 'HEAD'), { throwIfNoEntry: false })?.isFile())
    return [folder, ...storedIn(path.join(folder, 'modules'))];
  const entries = fs.readdirSync(folder, { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isDirectory() ? storedIn(path.join(folder, entry.name)) : []));
}

async function checkedOutIn(top: string, from = top): Promise<[gitFolder: string, name: string][]> {
  const found: [string, string][] = [];
  for (const folder of (await submodulesIn(from)).map((name) => path.join(from, name)).filter(isCheckedOut))
    found.push([await gitFolderOf(folder), folderFrom(top, folder)], ...(await checkedOutIn(top, folder)));
  return found;
}

/** By git folder, the path or else the name of each clone, also of a submodule that is no longer checked out. */
export async function clonesOf(top: string): Promise<Map<string, string>> {
  const modules = path.join(await gitFolderOf(top), 'modules');
  const stored = storedIn(modules).map((folder): [string, string] => [folder, folderFrom(modules, folder)]);
  return new Map([...stored, ...(await checkedOutIn(top))]);
}

/** A clone can name a working tree that is gone, and git would then not start. */
const REV_LIST = ['--git-dir=.', '--work-tree=.', 'rev-list'];

/** The clones with a commit, a branch or a stash that neither their remote nor a clone of `keeper` has. */
export async function withOwnCommits(clones: Map<string, string>, keeper: string): Promise<string[]> {
  const names: string[] = [];
  let kept: Map<string, string> | undefined;
  for (const [folder, name] of clones) {
    const input = await runGit(folder, [...REV_LIST, '--all', '--not', '--remotes']);
    if (input.length === 0) continue;
    kept ??= await clonesOf(keeper);
    let isSaved = false;
    for (const other of kept.keys()) {
      const { status, stdout } = await tryGit(other, [...REV_LIST, '--stdin', '--not', '--all'], { input });
      isSaved ||= status === 0 && stdout.length === 0;
    }
    if (!isSaved) names.push(name);
  }
  return names;
}
