// The git port over isomorphic-git, for hosts with no git program.

import { type FileSystem, type Git, type GitState, SpecrailError } from '@specrail/core';
import { basename, dirname, entryOf, expectOptions, join, normalizePath } from '@specrail/core/internal';
import type { PromiseFsClient } from 'isomorphic-git';
import { type ObjectStore, objectGit } from './object-git.ts';
import { type Commit, gitError, noRepository, type TreeEntry, textOf } from './objects.ts';
import { findRepository, isFullId, nestedId, type Repository, readShallow, readState, readText } from './repository.ts';
import { walkWorkingTree } from './working-files.ts';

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
  return objectGit(
    async () => {
      const repository = await findRepository(fs, folder);
      return repository && stateOf(fs, repository);
    },
    async () => {
      const repository = await findRepository(fs, folder);
      if (!repository) throw noRepository();
      return openStore(fs, repository, options.readLink);
    },
  );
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
      const entries = new Map<string, TreeEntry>();
      const root = await find(id, prefix);
      const folders = root?.mode === TREE ? [{ folder: '', oid: root.id }] : [];
      for (const { folder, oid } of folders) {
        for (const [name, entry] of await listing(oid)) {
          if (entry.mode === TREE) folders.push({ folder: join(folder, name), oid: entry.id });
          else entries.set(join(folder, name), entry);
        }
      }
      return entries;
    },
    async workingTree(unneeded = []) {
      const committed = head ? await store.entries(head) : new Map<string, TreeEntry>();
      const start = prefix && `${prefix}/`;
      const tracked = await git.listFiles({ ...shared, gitdir: `/${gitDir}` }).then(
        (paths) => paths.filter((path) => path.startsWith(start)).map((path) => path.slice(start.length)),
        // isomorphic-git reads only version 2 of the index. The last commit lists the same files, less the newest.
        () => [...committed.keys()],
      );
      const autocrlf = String(await git.getConfig({ ...shared, path: 'core.autocrlf' }));
      const attributes = (await readText(fs, join(top, '.gitattributes'))) ?? '';
      const converts = /^(?:true|input)$/i.test(autocrlf) || /^\*[ \t]+text=auto\b/m.test(attributes);
      return walkWorkingTree(fs, repository, {
        committed,
        tracked,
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

/** The filesystem port in the form of `fs.promises`. */
function readOnlyClient(fs: FileSystem): PromiseFsClient {
  async function present<T>(path: string | undefined, read: (inner: string) => Promise<T | null>): Promise<T> {
    const inner = normalizePath(path?.replace(/^\/+/, '') ?? '..');
    const found = inner === null ? null : await read(inner);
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
