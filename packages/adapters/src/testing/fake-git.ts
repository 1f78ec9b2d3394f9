import { type Git, type MemoryFileSystem, SpecrailError } from '@specrail/core';
import { dirname, encode, entryOf, join, memoByText, quoteAll } from '@specrail/core/internal';
import { diff3Merge } from 'node-diff3';
import { type IgnoreFiles, isIgnored, withIgnoreFile } from '../git/ignore.ts';
import { type ObjectStore, objectGit } from '../git/object-git.ts';
import { blobId, type Commit, gitError, MODE, noRepository, type TreeEntry } from '../git/objects.ts';

/** The conditions that a fake repository can be in. Each can also be assigned later. */
export interface FakeGitOptions {
  /** False puts the project in no repository. Default true. */
  repository?: boolean;
  /** While it is set, every call of the port throws this message. */
  failure?: string | null;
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
}

type Texts = Map<string, string>;
type FakeCommit = Commit & { files: Texts };

const idOf = memoByText((text) => blobId(encode(text)));
const misuse = (message: string): SpecrailError => new SpecrailError('misuse', message);

/**
 * Makes a repository over the live files of `fs`, on the branch `main` with no commits. It obeys
 * `.gitignore` files. It sees files as UTF-8 text, and has no index and no file modes.
 */
export function fakeGit(fs: MemoryFileSystem, { repository = true, failure = null }: FakeGitOptions = {}): FakeGit {
  const commits = new Map<string, FakeCommit>();
  const branches = new Map<string, string>();
  const blobs = new Map<string, string>();
  let branch: string | null = 'main';
  let head: string | null = null;
  let shallow = false;
  let made = 0;

  const at = (id: string): FakeCommit => commits.get(id) as FakeCommit;
  const filesOf = (id: string | null | undefined): Texts => (id ? at(id).files : new Map());
  const entryFor = (text: string): TreeEntry => {
    blobs.set(idOf(text), text);
    return { id: idOf(text), mode: MODE.file };
  };

  function lookUp(name: string): string | null {
    if (name === 'HEAD') return head;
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

  function record(message: string, files: Texts, merged: string[] = []): string {
    const time = ++made;
    const parents = head ? [head, ...merged] : merged;
    head = blobId(encode(`${time} ${parents} ${message}`));
    commits.set(head, { parents, time, message, files });
    if (branch) branches.set(branch, head);
    return head;
  }

  /** Writes the files in which `target` differs from HEAD. */
  function moveFilesTo(target: Texts): void {
    const [current, now] = [filesOf(head), new Map(Object.entries(fs.snapshot()))];
    const paths = [...new Set([...current.keys(), ...target.keys()])].filter(
      (path) => current.get(path) !== target.get(path),
    );
    const edited = paths.filter((path) => now.has(path) && now.get(path) !== current.get(path));
    if (edited.length > 0) throw misuse(`This would overwrite uncommitted edits to ${quoteAll(edited)}.`);
    for (const path of paths) {
      if (target.has(path)) continue;
      fs.put({ [path]: null });
      // Git takes a folder away with its last file. The memory filesystem does so before `remove` returns.
      for (let folder = dirname(path); folder; folder = dirname(folder)) void fs.remove(folder);
    }
    for (const path of paths) if (target.has(path)) fs.put({ [path]: target.get(path) as string });
  }

  const store: ObjectStore = {
    lookUp: async (name) => lookUp(name),
    commit: async (id) => at(id),
    async entry(id, path) {
      const text = at(id).files.get(path);
      return text === undefined ? undefined : entryFor(text);
    },
    entries: async (id) => new Map(Array.from(at(id).files, ([path, text]) => [path, entryFor(text)])),
    blob: async (id) => encode(blobs.get(id) as string),
    workingTree: async () => new Map(Array.from(visibleFiles(fs, filesOf(head)), ([path, text]) => [path, idOf(text)])),
  };

  function isPresent(): boolean {
    if (git.failure !== null) throw gitError(git.failure);
    return git.repository;
  }

  const git: FakeGit = {
    ...objectGit(
      async () => (isPresent() ? { head, branch, shallow } : null),
      async () => (isPresent() ? store : Promise.reject(noRepository())),
    ),
    repository,
    failure,
    commit: (message = `Commit ${made + 1}`) => record(message, visibleFiles(fs, filesOf(head))),
    checkout(target, { create = false } = {}) {
      if (create && branches.has(target)) throw misuse(`The branch "${target}" exists.`);
      if (!create) {
        moveFilesTo(filesOf(existing(target)));
        head = existing(target);
      } else if (head) branches.set(target, head);
      branch = create || branches.has(target) ? target : null;
    },
    merge(name, { squash = false, resolved = {} } = {}) {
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
      shallow = true;
    },
  };
  return git;
}

/** Every file that is tracked or not ignored. */
function visibleFiles(fs: MemoryFileSystem, tracked: Texts): Texts {
  const files: Texts = new Map(Object.entries(fs.snapshot()));
  const folders = new Map<string, IgnoreFiles | null>();
  /** Null for an ignored folder. */
  const rulesIn = (folder: string): IgnoreFiles | null =>
    entryOf(folders, folder, () => {
      const outer = folder ? rulesIn(dirname(folder)) : [];
      if (!outer || isIgnored(outer, folder, true)) return null;
      return withIgnoreFile(outer, folder, files.get(join(folder, '.gitignore')));
    });
  return new Map(
    [...files].filter(([path]) => {
      const rules = rulesIn(dirname(path));
      return tracked.has(path) || (rules && !isIgnored(rules, path, false));
    }),
  );
}

function mergeFiles(ours: Texts, base: Texts, theirs: Texts, resolved: Record<string, string | null>): Texts {
  const mergeFile = (path: string): string | null | undefined => {
    const [mine, old, other] = [ours.get(path), base.get(path), theirs.get(path)];
    if (Object.hasOwn(resolved, path)) return resolved[path];
    if (mine === old || mine === other) return other;
    if (other === old) return mine;
    const lines = (text = ''): string[] => text.split('\n');
    const regions = diff3Merge(lines(mine), lines(old), lines(other));
    if (mine === undefined || other === undefined || regions.some((region) => region.conflict))
      throw misuse(`The branches conflict in "${path}". Give its text in "resolved".`);
    return regions.flatMap((region) => region.ok ?? []).join('\n');
  };
  const merged: Texts = new Map();
  for (const path of new Set([...ours.keys(), ...theirs.keys()])) {
    const text = mergeFile(path);
    if (typeof text === 'string') merged.set(path, text);
  }
  return merged;
}
