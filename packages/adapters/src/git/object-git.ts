// The git port over any store of commits, trees and blobs.

import type { FileVersion, Git, GitState } from '@specrail/core';
import { isWithin } from '@specrail/core/internal';
import { changesBetween } from './changes.ts';
import { type Commit, type Entries, idsOf, isRegular, MODE, noCommit, type TreeEntry, textOf } from './objects.ts';
import { patchOf } from './patch.ts';
import { findRenames } from './renames.ts';
import { formatStat } from './stat.ts';

/** A repository's objects for the length of one call. Paths are relative to the project. */
export interface ObjectStore {
  /** The commit that a plain name or id stands for. */
  lookUp(name: string): Promise<string | null>;
  /** At the edge of a shallow clone, a commit has no parents. */
  commit(id: string): Promise<Commit>;
  entry(commit: string, path: string): Promise<TreeEntry | undefined>;
  entries(commit: string): Promise<Entries>;
  blob(id: string): Promise<Uint8Array>;
  workingTree: Git['workingTree'];
}

/** The git port over bare objects, for the back ends that have no git program to ask. */
export function objectGit(state: () => Promise<GitState | null>, open: () => Promise<ObjectStore>): Git {
  return {
    state,
    resolve: async (revision) => resolve(await open(), revision),
    async mergeBase(a, b) {
      const store = await open();
      const [first, second] = [await commitOf(store, a), await commitOf(store, b)];
      if (await straightLine(store, first, second)) return first;
      const ofFirst = await ancestors(store, first);
      return newestFirst(await ancestors(store, second)).find((id) => ofFirst.has(id)) ?? null;
    },
    async history(paths, limit, { movedWithin, withTimes } = {}) {
      const store = await open();
      const head = await store.lookUp('HEAD');
      const commits = head ? await ancestors(store, head) : new Map<string, Commit>();
      const order = newestFirst(commits);
      const found = new Map<string, FileVersion[]>();
      for (const given of paths) {
        const versions: FileVersion[] = [];
        let path: string | undefined = given;
        for (let next = 0; path !== undefined; ) {
          let added: { commit: string; parent: string } | undefined;
          for (const commit of order.slice(next)) {
            if (versions.length >= limit) break;
            const [file, id]: [string, string | undefined] = [path, await blobAt(store, commit, path)];
            const parents = id ? (commits.get(commit) as Commit).parents : [];
            const before = await Promise.all(parents.map((parent) => blobAt(store, parent, file)));
            if (!id || before.includes(id)) continue;
            const { time } = commits.get(commit) as Commit;
            versions.push({ commit, text: textOf(await store.blob(id)), ...(withTimes && { time }) });
            added = parents.length === 1 && !before[0] ? { commit, parent: parents[0] as string } : undefined;
          }
          next = order.indexOf(added?.parent ?? '');
          path = added && movedWithin !== undefined ? await formerPath(store, added, path, movedWithin) : undefined;
        }
        found.set(given, versions);
      }
      return found;
    },
    async readAt(files) {
      const store = await open();
      const texts: (string | null)[] = [];
      for (const { commit, path } of files) {
        const id = await blobAt(store, await commitOf(store, commit), path);
        texts.push(id ? textOf(await store.blob(id)) : null);
      }
      return texts;
    },
    async tree(commit) {
      const store = await open();
      return idsOf(await store.entries(await commitOf(store, commit)));
    },
    workingTree: async (unneeded) => (await open()).workingTree(unneeded),
    async commits(base, head, { withMessages } = {}) {
      const store = await open();
      const [from, to] = [await commitOf(store, base), await commitOf(store, head)];
      const range = (await straightLine(store, from, to)) ?? (await ancestors(store, to, await ancestors(store, from)));
      return newestFirst(range).map((id) => {
        const { message } = range.get(id) as Commit;
        return { id, subject: subjectOf(message), ...(withMessages && { message: message.trim() }) };
      });
    },
    async diff(base, head, context, omit) {
      const store = await open();
      const before = await store.entries(await commitOf(store, base));
      const after = await store.entries(await commitOf(store, head));
      const changes = await changesBetween(before, after, (id) => store.blob(id), omit);
      return { stat: formatStat(changes), patch: patchOf(changes, context) };
    },
  };
}

async function blobAt(store: ObjectStore, commit: string, path: string): Promise<string | undefined> {
  const entry = await store.entry(commit, path);
  return entry?.mode === MODE.submodule ? undefined : entry?.id;
}

/** The path of the file that a commit moved to `path`, inside one folder. */
async function formerPath(
  store: ObjectStore,
  { commit, parent }: { commit: string; parent: string },
  path: string,
  folder: string,
): Promise<string | undefined> {
  const [before, after] = [await store.entries(parent), await store.entries(commit)];
  const filesOnlyIn = (own: Entries, other: Entries) =>
    Promise.all(
      [...own]
        .filter(([file, entry]) => isWithin(folder, file) && !other.has(file) && isRegular(entry))
        .map(async ([file, entry]) => ({ ...entry, path: file, bytes: await store.blob(entry.id) })),
    );
  const deleted = await filesOnlyIn(before, after);
  const renames = findRenames(deleted, deleted.length > 0 ? await filesOnlyIn(after, before) : []);
  return [...renames].find(([to]) => to.path === path)?.[1].from.path;
}

/** A name, then any steps to ancestors such as `~2` or `^2`. */
async function resolve(store: ObjectStore, revision: string): Promise<string | null> {
  const [name = '', ...steps] = revision.split(/(?=[~^])/);
  let id = await store.lookUp(name);
  for (const step of steps) {
    if (!/^.\d*$/.test(step)) return null;
    const count = Number(step.slice(1) || 1);
    const [hops, parent] = step[0] === '~' ? [count, 0] : [Math.min(count, 1), count - 1];
    for (let hop = 0; id && hop < hops; hop++) id = (await store.commit(id)).parents[parent] ?? null;
  }
  return id;
}

async function commitOf(store: ObjectStore, revision: string): Promise<string> {
  const id = await resolve(store, revision);
  if (!id) throw noCommit(revision);
  return id;
}

/** The commits of `base..head` when no merge lies between the two, which spares a walk of the whole history. */
async function straightLine(store: ObjectStore, base: string, head: string): Promise<Map<string, Commit> | null> {
  const line = new Map<string, Commit>();
  for (let id = head; id !== base; ) {
    const commit = await store.commit(id);
    if (commit.parents.length !== 1) return null;
    line.set(id, commit);
    id = commit.parents[0] as string;
  }
  return line;
}

/** A commit and all that lead to it, with the commit itself first. */
async function ancestors(
  store: ObjectStore,
  tip: string,
  excluded?: Map<string, Commit>,
): Promise<Map<string, Commit>> {
  const found = new Map<string, Commit>();
  const pending = new Set([tip]);
  for (const id of pending) {
    if (excluded?.has(id)) continue;
    const commit = await store.commit(id);
    found.set(id, commit);
    for (const parent of commit.parents) pending.add(parent);
  }
  return found;
}

/** By time, but never a parent before its child, whatever the clocks said. */
function newestFirst(commits: Map<string, Commit>): string[] {
  const children = new Map<string, number>();
  for (const { parents } of commits.values()) for (const id of parents) children.set(id, (children.get(id) ?? 0) + 1);
  const timeOf = (id: string): number => (commits.get(id) as Commit).time;
  const ready = [...commits.keys()].slice(0, 1);
  const order: string[] = [];
  for (let id = ready.shift(); id; id = ready.shift()) {
    order.push(id);
    for (const parent of (commits.get(id) as Commit).parents) {
      const waiting = (children.get(parent) as number) - 1;
      children.set(parent, waiting);
      if (waiting === 0 && commits.has(parent))
        ready.splice(ready.findLastIndex((other) => timeOf(other) >= timeOf(parent)) + 1, 0, parent);
    }
  }
  return order;
}

/** The first paragraph, on one line. */
function subjectOf(message: string): string {
  const lines = message.split('\n').map((line) => line.trimEnd());
  const rest = [...lines.slice(Math.max(0, lines.findIndex(Boolean))), ''];
  return rest.slice(0, rest.indexOf('')).join(' ');
}
