// Lists the working tree as git would commit it, with no git program.

import type { FileSystem, FileTree } from '@specrail/core';
import {
  dirname,
  encode,
  type IgnoreFiles,
  isExecutable,
  isIgnored,
  join,
  withIgnoreFile,
  withMode,
} from '@specrail/core/internal';
import { blobId, type Entries, isBinary, MODE, projectIgnored } from './objects.ts';
import { gitDirOf, type Repository, readText } from './repository.ts';

/** What a walk of the working tree needs beside the filesystem. Paths are relative to the project. */
export interface WorkingSource {
  committed: Entries;
  /** These count even when a rule ignores them. */
  tracked: readonly string[];
  /** The files that a sparse checkout leaves out without deleting them. They count wherever nothing is in their place. */
  sparse: FileTree;
  /** The files that the index has as executable, where `core.fileMode` says not to trust the disk. */
  executables?: ReadonlySet<string>;
  /** Folders that are not entered. */
  unneeded: readonly string[];
  /** Whether git would store this text file with LF where it has CRLF. */
  convertsLineEnds(path: string): Promise<boolean>;
  linkTarget(path: string): Promise<string>;
  nestedId(path: string): Promise<string>;
}

/** The files of the project as they are now, with the ids that committing them would give. */
export async function walkWorkingTree(
  fs: FileSystem,
  repository: Repository,
  source: WorkingSource,
): Promise<FileTree> {
  const project = join(repository.top, repository.prefix);
  const tracked = new Set<string>();
  for (const file of source.tracked) for (let path = file; path; path = dirname(path)) tracked.add(path);
  const files: FileTree = new Map();

  async function fileId(path: string): Promise<string | undefined> {
    const bytes = await fs.read(join(project, path));
    if (!bytes) return undefined;
    const converts = bytes.includes(13) && !isBinary(bytes) && (await source.convertsLineEnds(path));
    const id = blobId(converts ? bytes.filter((byte, i) => byte !== 13 || bytes[i + 1] !== 10) : bytes);
    return withMode(id, source.executables?.has(path) ?? isExecutable((await fs.stat(join(project, path)))?.mode ?? 0));
  }

  /** `outer` is null inside an ignored folder. */
  async function walk(folder: string, outer: IgnoreFiles | null): Promise<void> {
    const at = join(project, folder);
    const rules = outer && withIgnoreFile(outer, at, await readText(fs, join(at, '.gitignore')));
    for (const { name, kind } of (await fs.list(at)) ?? []) {
      const path = join(folder, name);
      const ignored = !rules || isIgnored(rules, join(at, name), kind === 'directory');
      if (name === '.git' || (ignored && !tracked.has(path))) continue;
      const committed = source.committed.get(path);
      let id: string | undefined;
      if (kind === 'file') id = await fileId(path);
      else if (kind === 'link') id = blobId(encode(await source.linkTarget(path)));
      else if (kind !== 'directory' || source.unneeded.includes(path)) continue;
      else if (await gitDirOf(fs, join(at, name))) id = await source.nestedId(path);
      else if (committed?.mode === MODE.submodule) id = committed.id;
      else await walk(path, ignored ? null : rules);
      if (id) files.set(path, id);
    }
  }

  const rules = await rulesAbove(fs, repository);
  if (!rules && tracked.size === 0) throw projectIgnored();
  await walk('', rules);
  for (const [path, id] of source.sparse) if (!(await fs.stat(join(project, path)))) files.set(path, id);
  return files;
}

/** The rules from outside the project's folder. Null when they ignore the folder itself. */
async function rulesAbove(fs: FileSystem, { top, prefix, commonDir }: Repository): Promise<IgnoreFiles | null> {
  let rules = withIgnoreFile([], top, await readText(fs, `${commonDir}/info/exclude`));
  let folder = top;
  for (const name of prefix ? prefix.split('/') : []) {
    rules = withIgnoreFile(rules, folder, await readText(fs, join(folder, '.gitignore')));
    folder = join(folder, name);
    if (isIgnored(rules, folder, true)) return null;
  }
  return rules;
}
