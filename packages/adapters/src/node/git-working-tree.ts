// Gives each file of a working tree its git id, through the `git` program.

import fs from 'node:fs';
import type { FileTree } from '@specrail/core';
import { ignoreRuleFor, isExecutable, isWithin, join, withMode } from '@specrail/core/internal';
import { MODE, projectIgnored, quoteBytes, treeId } from '../git/objects.ts';
import { lstat } from './fs.ts';
import type { WorkingRoot } from './git-objects.ts';
import { gitAnswer, PLAINLY, runGit, zeroFields } from './git-program.ts';

// A name here is a path from the top of the working tree with one character per byte, since it need not be UTF-8.
const bytesOf = (name: string): Buffer => Buffer.from(name, 'latin1');
const pathOf = (name: string): string => (/[\x80-\xff]/.test(name) ? bytesOf(name).toString() : name);

/** Settings under which git would take a file for unchanged without a proper look. */
const DISTRUST = ['core.fsmonitor=', 'core.trustctime=true', 'core.checkStat=default', 'core.safecrlf=false'];

/** A file whose entry in the index cannot be taken on trust. An untracked one has no entry. */
type Doubt = { tag: string; mode: string; id: string } | null;

/** Takes ids from the index where git finds the file unchanged, and hashes the rest without storing them. */
export async function readWorkingTree(
  { top, prefix }: WorkingRoot,
  nestedId: (folder: string) => Promise<string>,
  unneeded: readonly string[] = [],
): Promise<FileTree> {
  const scope = ['--', prefix ? `${prefix}/` : '.'];
  const skipped = prefix ? Buffer.byteLength(prefix) + 1 : 0;
  const list = [...PLAINLY, 'ls-files', '-z', '-v', '--stage', '--modified', '--others', '--exclude-standard'];
  list.push(...unneeded.map((folder) => `--exclude=${ignoreRuleFor(join(prefix, folder))}/`));
  const files: FileTree = new Map();
  const doubts = new Map<string, Doubt>();
  for (const line of zeroFields(await runGit(top, [...list, ...scope], { config: DISTRUST }), 'latin1')) {
    // "? name", or "<tag> <mode> <id> <stage>\tname". A modified file comes twice, the second time with the tag C.
    if (line[0] === '?') {
      doubts.set(line.slice(2, line.endsWith('/') ? -1 : undefined), null);
      continue;
    }
    const tab = line.indexOf('\t');
    const entry = { tag: line[0] as string, mode: line.slice(2, 8), id: line.slice(9, tab - 2) };
    if (entry.tag === 'H' && entry.mode !== MODE.submodule)
      files.set(pathOf(line.slice(tab + 1 + skipped)), treeId(entry));
    else doubts.set(line.slice(tab + 1), entry);
  }
  if (
    prefix &&
    files.size + doubts.size === 0 &&
    (await gitAnswer(top, ['check-ignore', '--', `./${prefix}`])) !== null
  )
    throw projectIgnored();

  const executables = new Set<string>();
  const set = (name: string, id: string): unknown =>
    files.set(pathOf(name.slice(skipped)), withMode(id, executables.has(name)));
  let fileMode: Promise<string | null> | undefined;
  /** With `core.fileMode=false`, git keeps the index's bit, and gives none to a new file. */
  const staysExecutable = async (stats: fs.Stats, entry: Doubt): Promise<boolean> => {
    const inIndex = entry?.mode === MODE.executable;
    if (isExecutable(stats.mode) === inIndex) return inIndex;
    fileMode ??= gitAnswer(top, ['config', '--bool', 'core.fileMode']);
    return (await fileMode) === 'false' ? inIndex : !inIndex;
  };
  const regular: string[] = [];
  let sparse: Promise<string | null> | undefined;
  for (const [name, entry] of doubts) {
    const path = pathOf(name.slice(skipped));
    files.delete(path);
    if (unneeded.some((folder) => isWithin(folder, path))) continue;
    const file = onDisk(top, name);
    const stats = lstat(file);
    if (stats?.isFile()) {
      regular.push(name);
      if (await staysExecutable(stats, entry)) executables.add(name);
    } else if (stats?.isSymbolicLink()) set(name, await hashBytes(top, fs.readlinkSync(file, 'buffer')));
    else if (stats && lstat(onDisk(top, `${name}/.git`))) set(name, await nestedId(`${top}/${pathOf(name)}`));
    else if (stats && entry?.mode === MODE.submodule) set(name, entry.id);
    else if (!stats && entry?.tag.toUpperCase() === 'S') {
      // A sparse checkout leaves files out without deleting them.
      sparse ??= gitAnswer(top, ['config', '--bool', 'core.sparseCheckout']);
      if ((await sparse) === 'true') set(name, treeId(entry));
    }
  }
  for (const [name, id] of await hashFiles(top, regular)) set(name, id);
  const withCr = regular.filter((name) => doubts.get(name) && isTextWithCr(onDisk(top, name)));
  for (const [name, id] of await hashFiles(top, await keepingCr(top, withCr), '--no-filters')) set(name, id);
  return files;
}

const onDisk = (top: string, name: string): Buffer => Buffer.concat([Buffer.from(`${top}/`), bytesOf(name)]);

const hashBytes = async (top: string, input: Buffer): Promise<string> =>
  (await runGit(top, ['hash-object', '--stdin'], { input })).toString().trim();

async function hashFiles(top: string, names: string[], ...flags: string[]): Promise<[string, string][]> {
  if (names.length === 0) return [];
  const input = names.map((name) => `${quoteBytes(bytesOf(name))}\n`).join('');
  const output = await runGit(top, ['hash-object', ...flags, '--stdin-paths'], { input, config: DISTRUST });
  const ids = output.toString().split('\n');
  return names.map((name, i) => [name, ids[i] as string]);
}

const LARGEST_TEXT = 8 * 1024 * 1024;

const isTextWithCr = (file: Buffer): boolean =>
  fs.statSync(file).size <= LARGEST_TEXT && fs.readFileSync(file).includes(13);

/** `git add` does not guess at the line ends of a file that was committed with CR. `git hash-object` does. */
async function keepingCr(top: string, names: string[]): Promise<string[]> {
  const kept: string[] = [];
  // In groups, since a command line is short on Windows.
  for (let i = 0; i < names.length; i += 100) {
    const paths = names.slice(i, i + 100).map(pathOf);
    for (const line of zeroFields(await runGit(top, [...PLAINLY, 'ls-files', '-z', '--eol', '--', ...paths]), 'latin1'))
      if (/^i\/(?:crlf|mixed) +\S+ +attr\/(?: |text=auto)/.test(line)) kept.push(line.slice(line.indexOf('\t') + 1));
  }
  return kept;
}
