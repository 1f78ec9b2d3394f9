// A git repository over a memory filesystem.

import { type Git, type HeadMove, type MemoryEntry, type MemoryFileSystem, SpecrailError } from '@specrail/core';
import {
  dirname,
  encode,
  entryOf,
  expectOptions,
  type IgnoreFiles,
  isExecutable,
  isIgnored,
  join,
  quoteAll,
  withIgnoreFile,
} from '@specrail/core/internal';
import { diff3Merge } from 'node-diff3';
import { type ObjectStore, objectGit } from '../git/object-git.ts';
import {
  blobId,
  type Commit,
  gitError,
  idsOf,
  isBinary,
  MODE,
  noRepository,
  type TreeEntry,
  textOf,
  treeId,
} from '../git/objects.ts';
import { nestedId } from '../git/repository.ts';

/** The conditions that a fake repository can be in. Each can also be assigned later. */
export interface FakeGitOptions {
  /** False puts the project in no repository. Default true. */
  repository?: boolean;
  /** While it is set, every call of the port throws this message. */
  failure?: string | null;
  /** The path of the linked worktree that the project is in. Default null, for the main one. */
  linkedAt?: string | null;
}

/** A repository in memory. The controls are synchronous, and throw when git would refuse. */
export interface FakeGit extends Git, Required<FakeGitOptions> {
  /** Commits every file that is not ignored, even when none changed. Gives the commit's id. */
  commit(message?: string): string;
  /** Switches to a branch, or detaches HEAD at a commit id. Uncommitted edits come along. */
  checkout(target: string, options?: { create?: boolean }): void;
  /**
   * Merges a branch line by line, always in a new commit, and gives its id. With `squash`, the commit
   * has one parent. `resolved` holds the final text of files that conflict, or null to delete one.
   */
  merge(branch: string, options?: { squash?: boolean; resolved?: Record<string, string | null> }): string;
  /** Cuts off the history behind HEAD, as `git clone --depth 1` does. */
  makeShallow(): void;
  /** Makes another fake a submodule. Each later commit records its HEAD at `path`, and its files stay in its own filesystem. */
  addSubmodule(path: string, inner: FakeGit): void;
}

type Blob = TreeEntry & { bytes: Uint8Array };
type Files = ReadonlyMap<string, Blob>;
type FakeCommit = Commit & { files: Files };

const NO_FILES: Files = new Map();
const hashed = new WeakMap<Uint8Array, Blob>();
/** A file is hashed once for each time that it is written. */
const blobOf = (bytes: Uint8Array): Blob =>
  entryOf(hashed, bytes, () => ({ id: blobId(bytes), mode: MODE.file, bytes }));
/** The controls are synchronous, so they cannot ask a submodule's port for its HEAD. */
const heads = new WeakMap<Git, () => string | null>();
const misuse = (message: string): SpecrailError => new SpecrailError('misuse', message);

/**
 * Makes a repository over the live files of `fs`, on the branch `main` with no commits. It obeys
 * `.gitignore` files. It has no index.
 */
export function fakeGit(fs: MemoryFileSystem, settings: FakeGitOptions = {}): FakeGit {
  expectOptions(settings, { repository: 'flag', failure: 'text?', linkedAt: 'text?' });
  const { repository = true, failure = null, linkedAt = null } = settings;
  const commits = new Map<string, FakeCommit>();
  const branches = new Map<string, string>();
  const blobs = new Map<string, Uint8Array>();
  const moves: HeadMove[] = [];
  const submodules = new Map<string, FakeGit>();
  let branch: string | null = 'main';
  let head: string | null = null;
  let shallow = false;
  let made = 0;

  const at = (id: string): FakeCommit => commits.get(id) as FakeCommit;
  const filesOf = (id: string | null | undefined): Files => (id ? at(id).files : NO_FILES);

  function lookUp(name: string): string | null {
    if (name === 'HEAD') return head;
    if (commits.has(name)) return name;
    const ids = name.length < 4 ? [] : [...commits.keys()].filter((id) => id.startsWith(name));
    return branches.get(name.replace(/^refs\/heads\//, '')) ?? (ids.length === 1 ? (ids[0] as string) : null);
  }

  function existing(name: string): string {
    const id = lookUp(name);
    if (!id) throw misuse(`There is no branch or commit "${name}".`);
    return id;
  }

  function ancestors(id: string | null): Set<string> {
    const found = new Set(id ? [id] : []);
    for (const each of found) for (const parent of at(each).parents) found.add(parent);
    return found;
  }

  function record(message: string, files: Files, merged: string[] = []): string {
    for (const { id, bytes } of files.values()) blobs.set(id, bytes);
    const time = ++made;
    const parents = head ? [head, ...merged] : merged;
    head = blobId(encode(`${time} ${parents} ${message}`));
    commits.set(head, { parents, time, message, files });
    if (branch) branches.set(branch, head);
    moves.push({ commit: head, kind: merged.length > 0 ? 'merge' : 'commit' });
    return head;
  }

  function toCommit(): Files {
    const files = new Map(visibleFiles(fs, filesOf(head)));
    for (const [path, inner] of submodules)
      files.set(path, { id: heads.get(inner)?.() as string, mode: MODE.submodule, bytes: new Uint8Array() });
    return files;
  }

  /** Writes the files in which `target` differs from HEAD. */
  function moveFilesTo(target: Files): void {
    const current = filesOf(head);
    const paths = pathsOf(current, target).filter(
      (path) => !submodules.has(path) && idOf(current.get(path)) !== idOf(target.get(path)),
    );
    const edited = paths.filter((path) => {
      const now = blobIn(fs.peek(path));
      return now && idOf(now) !== idOf(current.get(path));
    });
    if (edited.length > 0) throw misuse(`This would overwrite uncommitted edits to ${quoteAll(edited)}.`);
    for (const path of paths) {
      if (target.has(path)) continue;
      fs.put({ [path]: null });
      // Git takes a folder away with its last file. The memory filesystem does so before `remove` returns.
      for (let folder = dirname(path); folder; folder = dirname(folder)) void fs.remove(folder);
    }
    for (const path of paths) {
      const blob = target.get(path);
      if (!blob) continue;
      // Only `create` sets a mode. It needs the folders that `put` makes, and it too acts before it returns.
      for (const content of [blob.bytes, null]) fs.put({ [path]: content });
      void fs.create(path, blob.bytes, blob.mode === MODE.executable ? 0o755 : 0o644);
    }
  }

  const store: ObjectStore = {
    lookUp: async (name) => lookUp(name),
    commit: async (id) => at(id),
    entry: async (id, path) => at(id).files.get(path),
    entries: async (id) => at(id).files,
    blob: async (id) => blobs.get(id) as Uint8Array,
    async workingTree(unneeded) {
      const ids = idsOf(visibleFiles(fs, filesOf(head), unneeded));
      for (const [path, inner] of submodules) ids.set(path, await nestedId(inner));
      return ids;
    },
  };

  function isPresent(): boolean {
    if (git.failure !== null) throw gitError(git.failure);
    return git.repository;
  }

  const inRepository = async <T>(answer: T): Promise<T> => (isPresent() ? answer : Promise.reject(noRepository()));

  const git: FakeGit = {
    ...objectGit(
      async () => (isPresent() ? { head, branch, shallow } : null),
      () => inRepository(store),
    ),
    reflog: () => inRepository(structuredClone(moves)),
    worktree: () => inRepository({ path: git.linkedAt ?? '/', isLinked: git.linkedAt !== null, defaultBranch: null }),
    submodule: (path) => inRepository(submodules.get(path) ?? null),
    repository,
    failure,
    linkedAt,
    commit: (message = `Commit ${made + 1}`) => record(message, toCommit()),
    addSubmodule(path, inner) {
      if (inner === git || !heads.get(inner)?.()) throw misuse('A submodule must be another fake that has a commit.');
      submodules.set(path, inner);
    },
    checkout(target, options = {}) {
      expectOptions(options, { create: 'flag' });
      const { create = false } = options;
      if (create && branches.has(target)) throw misuse(`The branch "${target}" exists.`);
      if (!create) {
        moveFilesTo(filesOf(existing(target)));
        head = existing(target);
        moves.push({ commit: head, kind: 'switch' });
      } else if (head) branches.set(target, head);
      branch = create || branches.has(target) ? target : null;
    },
    merge(name, options = {}) {
      expectOptions(options, { squash: 'flag', resolved: 'object' });
      const { squash = false, resolved = {} } = options;
      const theirs = existing(name);
      const ours = ancestors(head);
      const [base] = [...ancestors(theirs)].filter((id) => ours.has(id)).sort((a, b) => at(b).time - at(a).time);
      const files = mergeFiles(filesOf(head), filesOf(base), filesOf(theirs), resolved);
      moveFilesTo(files);
      return record(`Merge branch '${name}'`, files, squash ? [] : [theirs]);
    },
    makeShallow() {
      at(existing('HEAD')).parents = [];
      for (const [name, id] of branches) if (id !== head) branches.delete(name);
      for (const id of commits.keys()) if (id !== head) commits.delete(id);
      moves.splice(0, moves.length, { commit: existing('HEAD'), kind: 'switch' });
      shallow = true;
    },
  };
  heads.set(git, () => head);
  return git;
}

const pathsOf = (a: Files, b: Files): string[] => [...new Set([...a.keys(), ...b.keys()])];

const idOf = (blob?: Blob): string | undefined => blob && treeId(blob);

function blobIn(entry?: MemoryEntry): Blob | undefined {
  if (entry?.kind !== 'file') return undefined;
  return isExecutable(entry.mode ?? 0) ? { ...blobOf(entry.bytes), mode: MODE.executable } : blobOf(entry.bytes);
}

/** Every file that is tracked or not ignored. An ignored or unneeded folder is not walked. */
function visibleFiles(fs: MemoryFileSystem, tracked: Files, unneeded: readonly string[] = []): Files {
  const files = new Map<string, Blob>();
  const visit = (path: string, entry: MemoryEntry, outer: IgnoreFiles): void => {
    if (path && outer.length > 0 && !tracked.has(path) && isIgnored(outer, path, entry.kind === 'directory')) return;
    if (entry.kind === 'file') files.set(path, blobIn(entry) as Blob);
    else if (!unneeded.includes(path)) {
      const own = entry.entries.get('.gitignore');
      const rules = withIgnoreFile(outer, path, own?.kind === 'file' ? textOf(own.bytes) : null);
      for (const [name, inner] of entry.entries) visit(join(path, name), inner, rules);
    }
  };
  visit('', fs.peek('') as MemoryEntry, []);
  for (const path of tracked.keys()) {
    const hidden = files.has(path) ? undefined : blobIn(fs.peek(path));
    if (hidden) files.set(path, hidden);
  }
  return files;
}

function mergeFiles(ours: Files, base: Files, theirs: Files, resolved: Record<string, string | null>): Files {
  const mergeFile = (path: string): Blob | undefined => {
    const [mine, old, other] = [ours.get(path), base.get(path), theirs.get(path)];
    const given = Object.hasOwn(resolved, path) ? resolved[path] : undefined;
    if (given !== undefined) return given === null ? undefined : blobOf(encode(given));
    if (mine?.id === old?.id || mine?.id === other?.id) return other;
    if (other?.id === old?.id) return mine;
    const lines = (blob?: Blob): string[] => (blob ? textOf(blob.bytes) : '').split('\n');
    const regions = diff3Merge(lines(mine), lines(old), lines(other));
    if (!mine || !other || isBinary(mine.bytes) || isBinary(other.bytes) || regions.some(({ conflict }) => conflict))
      throw misuse(`The branches conflict in "${path}". Give its text in "resolved".`);
    return blobOf(encode(regions.flatMap((region) => region.ok ?? []).join('\n')));
  };
  const merged = new Map<string, Blob>();
  for (const path of pathsOf(ours, theirs)) {
    const blob = mergeFile(path);
    const [mine, old, other] = [ours, base, theirs].map((files) => files.get(path)?.mode);
    if (blob) merged.set(path, { ...blob, mode: (mine === old ? other : mine) ?? blob.mode });
  }
  return merged;
}
