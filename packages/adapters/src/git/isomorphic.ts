// The git port over isomorphic-git, for hosts with no git program.

import { type FileSystem, type FileTree, type Git, type GitState, SpecrailError } from '@specrail/core';
import { basename, dirname, entryOf, expectOptions, join, normalizePath } from '@specrail/core/internal';
import type { PromiseFsClient } from 'isomorphic-git';
import { checkoutFiles } from './checkout-files.ts';
import { readIndex } from './index-file.ts';
import { type ObjectStore, objectGit } from './object-git.ts';
import { type Commit, gitError, MODE, noRepository, type TreeEntry, textOf, treeId } from './objects.ts';
import {
  findRepository,
  isFullId,
  nestedId,
  type Repository,
  readShallow,
  readState,
  readText,
  submoduleFolder,
} from './repository.ts';
import { type WorkingSource, walkWorkingTree } from './working-files.ts';

/** Options of `isomorphicGit`. */
export interface IsomorphicGitOptions {
  /** The project's folder in the filesystem, when the repository starts above the project. Default: the root. */
  folder?: string;
  /** Gives the text of a link. Without it, a link counts as the relative path to where it ends. */
  readLink?(path: string): Promise<string>;
}

/**
 * The git port with no git program: isomorphic-git, loaded on first use, reads the repository through
 * `fs`, which must hold its `.git`. It never writes.
 */
export function isomorphicGit(fs: FileSystem, options: IsomorphicGitOptions = {}): Git {
  expectOptions(options, { folder: 'text', readLink: 'function' });
  const folder = normalizePath(options.folder ?? '');
  if (folder === null) throw new SpecrailError('misuse', `"${options.folder}" is not a folder inside the filesystem.`);
  const open = async (): Promise<Repository> => (await findRepository(fs, folder)) ?? Promise.reject(noRepository());
  return {
    ...objectGit(
      async () => {
        const repository = await findRepository(fs, folder);
        return repository && stateOf(fs, repository);
      },
      async () => openStore(fs, await open(), options.readLink),
    ),
    ...checkoutFiles(async () => ({ disk: fs, repository: await open() })),
    async submodule(path) {
      const inner = await submoduleFolder(fs, folder, path);
      return inner === null ? null : isomorphicGit(fs, { ...options, folder: inner });
    },
  };
}

async function stateOf(fs: FileSystem, repository: Repository): Promise<GitState> {
  const state = await readState(fs, repository);
  if (!state || state.head?.length === 64)
    throw gitError('HEAD is damaged, or in a format that needs the git program, such as reftable or SHA-256.');
  return state;
}

const TREE = '040000';

async function openStore(
  fs: FileSystem,
  repository: Repository,
  readLink: IsomorphicGitOptions['readLink'],
): Promise<ObjectStore> {
  const git = await import('isomorphic-git');
  const { top, prefix, gitDir, commonDir } = repository;
  const project = join(top, prefix);
  // A linked worktree has only HEAD and the index to itself. Given its own folder, isomorphic-git finds no objects.
  const shared = { fs: readOnlyClient(fs), gitdir: `/${commonDir}`, cache: {} };
  const { head } = await stateOf(fs, repository);
  const boundary = new Set((await readShallow(fs, repository)).split('\n'));
  const commits = new Map<string, Promise<Commit & { tree: string }>>();
  const trees = new Map<string, Promise<Map<string, TreeEntry>>>();

  const commit = (oid: string): Promise<Commit & { tree: string }> =>
    entryOf(commits, oid, async () => {
      const { parent, committer, message, tree } = (await git.readCommit({ ...shared, oid })).commit;
      return { parents: boundary.has(oid) ? [] : parent, time: committer.timestamp, message, tree };
    });
  const listing = (oid: string): Promise<Map<string, TreeEntry>> =>
    entryOf(trees, oid, async () => {
      const { tree } = await git.readTree({ ...shared, oid });
      return new Map(tree.map(({ path, oid: id, mode }) => [path, { id, mode }]));
    });
  async function find(id: string, path: string): Promise<TreeEntry | undefined> {
    let entry: TreeEntry | undefined = { id: (await commit(id)).tree, mode: TREE };
    for (const name of path ? path.split('/') : [])
      entry = entry?.mode === TREE ? (await listing(entry.id)).get(name) : undefined;
    return entry;
  }

  async function filesOf(tree: string): Promise<Map<string, TreeEntry>> {
    const entries = new Map<string, TreeEntry>();
    const folders = [{ folder: '', oid: tree }];
    for (const { folder, oid } of folders) {
      for (const [name, entry] of await listing(oid)) {
        if (entry.mode === TREE) folders.push({ folder: join(folder, name), oid: entry.id });
        else entries.set(join(folder, name), entry);
      }
    }
    return entries;
  }
  /** `git sparse-checkout` puts its setting in the worktree's own file, which isomorphic-git does not read. */
  async function isSet(name: string, byDefault: boolean): Promise<boolean> {
    const ownFile = readOnlyClient(fs, (path) => (path === `${commonDir}/config` ? `${gitDir}/config.worktree` : path));
    const isOn = (value: unknown): boolean => /^(?:true|yes|on|1)$/i.test(String(value));
    const setting = { ...shared, path: name };
    const hasOwn = isOn(await git.getConfig({ ...shared, path: 'extensions.worktreeConfig' }));
    return isOn(
      (hasOwn ? await git.getConfig({ ...setting, fs: ownFile }) : undefined) ??
        (await git.getConfig(setting)) ??
        byDefault,
    );
  }
  /** The project's files in the index, and the ids of those that a sparse checkout may leave out. */
  async function indexed(): Promise<Pick<WorkingSource, 'tracked' | 'sparse' | 'executables'>> {
    const entries = await readIndex(fs, gitDir);
    const hides = entries.some(({ skipsWorktree }) => skipsWorktree) && (await isSet('core.sparseCheckout', false));
    const start = prefix && `${prefix}/`;
    const tracked: string[] = [];
    const sparse: FileTree = new Map();
    const executables = (await isSet('core.fileMode', true)) ? undefined : new Set<string>();
    for (const { path, id, mode, skipsWorktree } of entries) {
      if (!path.startsWith(start) && !start.startsWith(path)) continue;
      for (const [inner, file] of path.endsWith('/') ? await filesOf(id) : [['', { id, mode }] as const]) {
        if (!(path + inner).startsWith(start)) continue;
        const name = (path + inner).slice(start.length);
        tracked.push(name);
        if (hides && skipsWorktree) sparse.set(name, treeId(file));
        if (file.mode === MODE.executable) executables?.add(name);
      }
    }
    return { tracked, sparse, executables };
  }

  const store: ObjectStore = {
    commit,
    blob: async (oid) => (await git.readBlob({ ...shared, oid })).blob,
    async lookUp(name) {
      if (name === 'HEAD') return head;
      if (!name || normalizePath(name) !== name) return null;
      const oid =
        (await unlessAbsent(git.resolveRef({ ...shared, ref: name }))) ??
        (/^[0-9a-f]{4,39}$/.test(name) ? await unlessAbsent(git.expandOid({ ...shared, oid: name })) : null);
      return oid && isFullId(oid) ? ((await unlessAbsent(git.readCommit({ ...shared, oid })))?.oid ?? null) : null;
    },
    async entry(id, path) {
      const entry = await find(id, join(prefix, path));
      return entry?.mode === TREE ? undefined : entry;
    },
    async entries(id) {
      const root = await find(id, prefix);
      return root?.mode === TREE ? filesOf(root.id) : new Map();
    },
    async workingTree(unneeded = []) {
      const committed = head ? await store.entries(head) : new Map<string, TreeEntry>();
      const autocrlf = String(await git.getConfig({ ...shared, path: 'core.autocrlf' }));
      const attributes = (await readText(fs, join(top, '.gitattributes'))) ?? '';
      const converts = /^(?:true|input)$/i.test(autocrlf) || /^\*[ \t]+text=auto\b/m.test(attributes);
      return walkWorkingTree(fs, repository, {
        committed,
        ...(await indexed()),
        unneeded,
        async convertsLineEnds(path) {
          // Git leaves the line ends alone in a file that was committed with CR.
          const before = committed.get(path);
          return converts && !(before && (await store.blob(before.id)).includes(13));
        },
        linkTarget: (path) => (readLink ? readLink(join(project, path)) : pathToTarget(fs, join(project, path))),
        nestedId: (path) => nestedId(isomorphicGit(fs, { folder: join(project, path), readLink })),
      });
    },
  };
  return store;
}

async function unlessAbsent<T>(answer: Promise<T>): Promise<T | null> {
  try {
    return await answer;
  } catch (thrown) {
    if (['NotFoundError', 'AmbiguousError', 'ObjectTypeError'].includes((thrown as { code: string }).code)) return null;
    throw thrown;
  }
}

async function pathToTarget(fs: FileSystem, link: string): Promise<string> {
  const target = await fs.realPath(link);
  let up = '';
  let folder = dirname(link);
  for (; folder && !target.startsWith(`${folder}/`); folder = dirname(folder)) up += '../';
  return up + (folder ? target.slice(folder.length + 1) : target);
}

/** The filesystem port in the form of `fs.promises`. `redirect` lets one file stand in for another. */
function readOnlyClient(fs: FileSystem, redirect = (path: string): string => path): PromiseFsClient {
  async function present<T>(path: string | undefined, read: (inner: string) => Promise<T | null>): Promise<T> {
    const inner = normalizePath(path?.replace(/^\/+/, '') ?? '..');
    const found = inner === null ? null : await read(redirect(inner));
    if (found === null) throw Object.assign(gitError(`There is no "${basename(path ?? '')}".`), { code: 'ENOENT' });
    return found;
  }
  const stat = async (path: string): Promise<object> => {
    const { kind, mode, modified } = await present(path, (inner) => fs.stat(inner));
    return {
      mode,
      mtimeMs: modified,
      ctimeMs: modified,
      isFile: () => kind === 'file',
      isDirectory: () => kind === 'directory' || kind === 'link',
      isSymbolicLink: () => false,
    };
  };
  const refused = async (): Promise<never> => {
    throw gitError('The git port only reads.');
  };
  return {
    promises: {
      async readFile(path: string, options?: string | { encoding?: string }) {
        const bytes = await present(path, (inner) => fs.read(inner));
        return (typeof options === 'string' ? options : options?.encoding) ? textOf(bytes) : bytes;
      },
      readdir: async (path: string) => (await present(path, (inner) => fs.list(inner))).map(({ name }) => name),
      stat,
      lstat: stat,
      readlink: refused,
      writeFile: refused,
      unlink: refused,
      mkdir: refused,
      rmdir: refused,
      symlink: refused,
    },
  };
}
