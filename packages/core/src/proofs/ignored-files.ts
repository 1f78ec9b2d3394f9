// Finds the files that a change has newly ignored, which the source digest no longer sees.

import { type IgnoreFiles, isIgnored, withIgnoreFile } from '../base/ignore.ts';
import { basename, join } from '../base/paths.ts';
import { orRefuse } from '../base/result.ts';
import { decode } from '../base/text.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { METADATA_FILE } from '../changes/rules/change-files.ts';
import { readBaseline } from '../changes/work/baseline.ts';
import { requireSource, type Source } from '../changes/work/source.ts';
import { treeAt } from '../changes/work/work-diff.ts';
import type { FileSystem } from '../ports/fs.ts';
import type { Excludes, FileTree } from '../ports/git.ts';
import { askGit, repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import type { Stamps } from './rules/watched-files.ts';
import { readLocalStart } from './stored/local-start.ts';

const IGNORE_FILE = '.gitignore';

/** A folder with more is taken for installed or built, since watching it would slow every call. */
const MOST_ENTRIES = 1000;

export async function readExcludes(session: Session): Promise<Excludes> {
  const repo = await repository(session);
  const excludes = await askGit(async () => (repo.ok ? repo.value?.git.excludes?.() : undefined));
  return (excludes.ok && excludes.value) || { text: '', prefix: '' };
}

/** Gives the text that an ignore file had when the change began, from the text that it has now. */
async function earlierRules(
  session: Session,
  change: ChangeWithState,
  tree: FileTree,
): Promise<(file: string, now: string | null) => Promise<string | null>> {
  const { fs } = session.env;
  const baseline = await readBaseline(session, change);
  const committed = baseline && (await treeAt({ session, git: baseline.git }, baseline.commit));
  const began = (await fs.stat(`${change.folder}/${METADATA_FILE}`))?.modified ?? 0;
  return async (path, now) => {
    if (baseline && committed?.has(path))
      return committed.get(path) === tree.get(path)
        ? now
        : ((await baseline.git.readAt([{ commit: baseline.commit, path }]))[0] ?? null);
    // No commit can tell of a file that ignores itself, as the folders of many tools have, or where there is none.
    const isUntracked = now !== null && (!baseline || !tree.has(path));
    return isUntracked && ((await fs.stat(path))?.modified ?? began) < began ? now : null;
  };
}

/** The outermost files and folders that today's rules ignore, and those of the change's start did not. */
async function newlyIgnored(session: Session, change: ChangeWithState, { tree, isSource }: Source): Promise<string[]> {
  const { fs } = session.env;
  const { text: excludes, prefix } = await readExcludes(session);
  const textBefore = await earlierRules(session, change, tree);
  const noted = (await readLocalStart(session, change.folder)).excludes;
  const found: string[] = [];
  const pending: { folder: string; now: IgnoreFiles; before: IgnoreFiles }[] = [
    { folder: '', now: withIgnoreFile([], '', excludes), before: withIgnoreFile([], '', noted) },
  ];
  for (const { folder, ...outer } of pending) {
    const entries = await entriesToWatch(fs, folder, isSource);
    const file = join(folder, IGNORE_FILE);
    const bytes = entries.some(({ path, kind }) => path === file && kind === 'file') ? await fs.read(file) : null;
    const text = bytes && decode(bytes);
    const now = withIgnoreFile(outer.now, join(prefix, folder), text);
    const before = withIgnoreFile(outer.before, join(prefix, folder), await textBefore(file, text));
    for (const { path, kind } of entries) {
      const isFolder = kind === 'directory';
      if (tree.has(path) || isIgnored(before, join(prefix, path), isFolder)) continue;
      if (isIgnored(now, join(prefix, path), isFolder)) found.push(path);
      else if (isFolder) pending.push({ folder: path, now, before });
    }
  }
  return found;
}

/** None in another repository or worktree, whose work is not this change's. */
async function entriesToWatch(fs: FileSystem, folder: string, isSource: Source['isSource']) {
  const entries = (await fs.list(folder)) ?? [];
  if (folder !== '' && entries.some(({ name }) => name === '.git')) return [];
  return entries
    .map(({ name, kind }) => ({ path: join(folder, name), kind }))
    .filter(({ path }) => !['.git', 'node_modules'].includes(basename(path)) && isSource(path));
}

/** A folder's stamp changes when it gains or loses an entry. */
export async function stampOf(fs: FileSystem, path: string): Promise<string | null> {
  const info = await fs.stat(path);
  return info && `${info.modified} ${info.size} ${info.mode}`;
}

/** The newly ignored files and folders, each with a stamp that changes when it does. */
export async function stampIgnored(session: Session, change: ChangeWithState): Promise<Stamps> {
  const { fs } = session.env;
  const source = await requireSource(session, change);
  const stamps: Stamps = new Map();
  for (const root of orRefuse(await askGit(() => newlyIgnored(session, change, source)))) {
    const paths = [root];
    const folders = (await fs.stat(root))?.kind === 'directory' ? [root] : [];
    for (const folder of folders) {
      for (const { path, kind } of await entriesToWatch(fs, folder, source.isSource)) {
        paths.push(path);
        if (kind === 'directory') folders.push(path);
      }
      if (paths.length > MOST_ENTRIES) break;
    }
    for (const path of paths.length > MOST_ENTRIES ? [] : paths) {
      const stamp = source.tree.has(path) ? null : await stampOf(fs, path);
      if (stamp !== null) stamps.set(path, stamp);
    }
  }
  return stamps;
}
