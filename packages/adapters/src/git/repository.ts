// Finds the repository around a project, and reads its own files.

import type { FileSystem, FileTree, Git, GitState } from '@specrail/core';
import { dirname, isAbsolute, join, normalizePath, sha256 } from '@specrail/core/internal';
import { gitDirIn } from './git-file.ts';
import { gitError, textOf } from './objects.ts';

/** Where the parts of a repository are, as paths of the filesystem that holds it. */
export interface Repository {
  /** The root of the working tree. */
  top: string;
  /** The project's folder, from `top`. */
  prefix: string;
  /** Holds HEAD and the index. */
  gitDir: string;
  /** Holds objects, refs and config. It differs from `gitDir` in a linked worktree. */
  commonDir: string;
}

export const isFullId = (text: string): boolean => /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(text);

export async function readText(fs: FileSystem, path: string): Promise<string | null> {
  // On disk, asking first is far cheaper than the exception from a failed read.
  const bytes = (await fs.stat(path)) && (await fs.read(path));
  return bytes && textOf(bytes);
}

/** The nearest repository at or above a folder. */
export async function findRepository(fs: FileSystem, folder: string): Promise<Repository | null> {
  for (let top = folder; ; top = dirname(top)) {
    const gitDir = await gitDirOf(fs, top);
    if (gitDir !== null) {
      const common = await readText(fs, `${gitDir}/commondir`);
      const commonDir = common ? await follow(fs, gitDir, common) : gitDir;
      return { top, prefix: folder.slice(top ? top.length + 1 : 0), gitDir, commonDir };
    }
    if (top === '') return null;
  }
}

/** Null when the folder is not the root of a working tree. */
export async function gitDirOf(fs: FileSystem, folder: string): Promise<string | null> {
  const dotGit = join(folder, '.git');
  const found = await fs.stat(dotGit);
  if (!found) return null;
  if (found.kind !== 'file' && (await fs.stat(`${dotGit}/HEAD`))) return dotGit;
  const pointer = await readText(fs, dotGit);
  if (pointer === null) return null;
  const gitDir = gitDirIn(pointer);
  if (gitDir === undefined) throw gitError('The ".git" file does not name a git folder.');
  return follow(fs, folder, gitDir);
}

/** The folder of a submodule of the project at `folder`. Null when it is not checked out, where git would answer for the outer repository. */
export async function submoduleFolder(fs: FileSystem, folder: string, path: string): Promise<string | null> {
  const inside = normalizePath(path);
  return inside && (await gitDirOf(fs, join(folder, inside))) !== null ? join(folder, inside) : null;
}

async function follow(fs: FileSystem, from: string, pointer: string): Promise<string> {
  const target = pointer.trim().replaceAll('\\', '/');
  const root = fs.root?.replaceAll('\\', '/').replace(/\/?$/, '/');
  let inside: string | undefined = join(from, target);
  // Only the filesystem knows its root's other spellings, such as "c:" for "C:", and its other drives.
  if (isAbsolute(target))
    inside = root && (target.startsWith(root) ? target.slice(root.length) : await fs.realPath(target));
  const path = inside && normalizePath(inside);
  if (!path) throw gitError(`The git folder "${target}" is outside the filesystem that was given.`);
  return path;
}

/** The commits whose parents a shallow clone lacks, one to a line. Empty for a full clone. */
export const readShallow = async (fs: FileSystem, { commonDir }: Repository): Promise<string> =>
  (await readText(fs, `${commonDir}/shallow`)) ?? '';

/** What `GitState` holds beside HEAD. Git adds a line to HEAD's reflog at each move, and each worktree has its own. */
export async function readSurroundings(
  fs: FileSystem,
  repository: Repository,
): Promise<Omit<GitState, 'head' | 'branch'>> {
  const shallow = (await readShallow(fs, repository)) !== '';
  const reflog = await fs.stat(`${repository.gitDir}/logs/HEAD`);
  // Two moves can share a time, and expiry can bring a size back.
  return reflog ? { shallow, moves: `${reflog.size ?? ''} ${reflog.modified}` } : { shallow };
}

/** Reads HEAD from the files. Null when they are not in the ordinary form, as with reftable or after damage. */
export async function readState(fs: FileSystem, repository: Repository): Promise<GitState | null> {
  const { gitDir, commonDir } = repository;
  const rest = await readSurroundings(fs, repository);
  // Every repository has this file, so there is no need to ask first.
  const pointer = textOf((await fs.read(`${gitDir}/HEAD`)) ?? new Uint8Array()).trim();
  if (isFullId(pointer)) return { head: pointer, branch: null, ...rest };
  const branch = /^ref: refs\/heads\/(.+)$/.exec(pointer)?.[1];
  // No part of a ref's name starts with a dot. Reftable puts ".invalid" here.
  if (!branch || /(?:^|[\\/])\./.test(branch)) return null;
  const ref = `refs/heads/${branch}`;
  const head = (await readText(fs, `${commonDir}/${ref}`))?.trim() ?? (await readPacked(fs, commonDir, ref));
  return head === null || isFullId(head) ? { head, branch, ...rest } : null;
}

async function readPacked(fs: FileSystem, commonDir: string, ref: string): Promise<string | null> {
  const packed = (await readText(fs, `${commonDir}/packed-refs`)) ?? '';
  const end = packed.indexOf(` ${ref}\n`);
  return end === -1 ? null : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
}

/** The id of a submodule or other repository inside the project: its commit while it is clean, as in a tree. */
export async function nestedId(nested: Git): Promise<string> {
  const head = (await nested.state())?.head;
  const files = await nested.workingTree();
  const committed: FileTree | null = head ? await nested.tree(head) : null;
  const isClean = committed?.size === files.size && [...files].every(([path, id]) => committed.get(path) === id);
  return head && isClean ? head : sha256(JSON.stringify([...files].sort()));
}
