// Tracks the files of a worktree that no commit holds.

import fs from 'node:fs';
import path from 'node:path';
import { ignoreRuleFor } from '@specrail/core/internal';
import { lstat } from '../node/fs.ts';
import { nodeGit } from '../node/git.ts';
import { runGit, zeroFields } from '../node/git-program.ts';
import { isCheckedOut, submodulesIn } from './submodules.ts';

/** What a worktree holds beside its last commit, as paths from its top. */
export interface LooseFiles {
  /** Tracked files that differ from the commit. */
  edited: string[];
  /** Those, and untracked ones. */
  uncommitted: string[];
  /** With stamps that change when a file does. A whole ignored folder is one entry, with the stamp 0. */
  ignored: Record<string, number>;
}

export async function looseFilesIn(top: string): Promise<LooseFiles> {
  const flags = ['--untracked-files=normal', '--ignored=matching', '--ignore-submodules=none', '--no-renames'];
  const git = nodeGit(top);
  const [status, committed, now, submodules] = await Promise.all([
    runGit(top, ['status', '--porcelain', '-z', ...flags]),
    git.tree('HEAD'),
    git.workingTree(),
    submodulesIn(top),
  ]);
  const marked = (mark: RegExp): string[] =>
    zeroFields(status).flatMap((line) => (mark.test(line) ? [line.slice(3)] : []));
  // `git status` is blind to edits behind assume-unchanged and skip-worktree.
  const differing = [...committed].flatMap(([file, id]) => (now.get(file) === id ? [] : [file]));
  const edited = [...new Set([...marked(/^[^?!]/), ...differing])];
  const stampOf = (file: string): number => (file.endsWith('/') ? 0 : fs.lstatSync(path.join(top, file)).mtimeMs);
  const ignored = marked(/^!/);
  for (const name of submodules)
    for (const file of await unseenIn(path.join(top, name))) ignored.push(`${name}/${file}`);
  return {
    edited,
    uncommitted: [...edited, ...marked(/^\?/)],
    ignored: Object.fromEntries(ignored.map((file) => [file, stampOf(file)])),
  };
}

/** The files in a submodule's folder that the repository around it says nothing of. */
async function unseenIn(folder: string): Promise<string[]> {
  if (isCheckedOut(folder)) return Object.keys((await looseFilesIn(folder)).ignored);
  return lstat(folder)?.isDirectory() ? fs.readdirSync(folder) : [];
}

/** The ignored files that came into being between two looks. */
export const generatedBetween = (before: LooseFiles, after: LooseFiles): Record<string, number> =>
  Object.fromEntries(Object.entries(after.ignored).filter(([file]) => !Object.hasOwn(before.ignored, file)));

/** Whether all that is at `copy` is also at `original`. */
export function isCopyOf(copy: string, original: string): boolean {
  if (!fs.existsSync(path.dirname(original))) return false;
  const [mine, theirs] = [fs.lstatSync(copy), fs.lstatSync(original, { throwIfNoEntry: false })];
  if (mine.isDirectory() && theirs?.isDirectory())
    return fs.readdirSync(copy).every((name) => isCopyOf(path.join(copy, name), path.join(original, name)));
  if (mine.isSymbolicLink() && theirs?.isSymbolicLink()) return fs.readlinkSync(copy) === fs.readlinkSync(original);
  if (!mine.isFile() || !theirs?.isFile() || mine.size !== theirs.size) return false;
  return fs.readFileSync(copy).equals(fs.readFileSync(original));
}

/** Hides a worktree from the repository around it, or stops doing so, without touching a tracked file. */
export async function setExcluded(top: string, worktree: string, excluded: boolean): Promise<void> {
  const answer = await runGit(top, ['rev-parse', '--path-format=absolute', '--git-path', 'info/exclude']);
  const file = answer.toString().slice(0, -1);
  const line = Buffer.from(`${ignoreRuleFor(worktree)}/\n`).toString('latin1');
  const text = fs.existsSync(file) ? fs.readFileSync(file, 'latin1') : '';
  const lines = text.split(/(?<=\n)/);
  if (lines.includes(line) === excluded) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (excluded) fs.appendFileSync(file, text === '' || text.endsWith('\n') ? line : `\n${line}`, 'latin1');
  else fs.writeFileSync(file, lines.filter((other) => other !== line).join(''), 'latin1');
}
