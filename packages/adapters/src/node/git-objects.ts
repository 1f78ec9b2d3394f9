// Reads commits, trees and files through the `git` program, and caches them.

import type { FileTree } from '@specrail/core';
import { contentId, entryOf, join } from '@specrail/core/internal';
import { gitError, noCommit, textOf, treeId } from '../git/objects.ts';
import { isFullId } from '../git/repository.ts';
import { gitAnswer, PLAINLY, runGit, zeroFields } from './git-program.ts';

/** The root of a working tree on disk, and the project's folder in it. */
export interface WorkingRoot {
  top: string;
  prefix: string;
}

const MOST_CHARACTERS = 32 * 1024 * 1024;
export const ENTRY_COST = 100;

// Every key holds the id of the commit or blob that decides its value, so no entry can go stale.
const cache = new Map<string, unknown>();
let characters = 0;

/** Looks up many keys, and loads all that are missing in one go. */
export async function cached<Item, Value>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
  load: (missing: Item[]) => Promise<Value[]>,
  sizeOf: (value: Value) => number,
): Promise<Value[]> {
  const keys = items.map(keyOf);
  const values = keys.map((key) => cache.get(key) as Value | undefined);
  const missing = new Map(keys.flatMap((key, i) => (values[i] === undefined ? [[key, items[i] as Item]] : [])));
  if (missing.size === 0) return values as Value[];
  const answers = await load([...missing.values()]);
  const loaded = new Map(Array.from(missing.keys(), (key, i) => [key, answers[i] as Value]));
  for (const [key, value] of loaded) {
    const size = ENTRY_COST + key.length + sizeOf(value);
    if (size > MOST_CHARACTERS) continue;
    if (characters + size > MOST_CHARACTERS) {
      cache.clear();
      characters = 0;
    }
    characters += size;
    cache.set(key, value);
  }
  return keys.map((key, i) => (loaded.has(key) ? loaded.get(key) : values[i]) as Value);
}

/** Each named object, or null, from one `git cat-file`. */
async function readObjects(top: string, names: string[]): Promise<({ type: string; bytes: Buffer } | null)[]> {
  const output = await runGit(top, [...PLAINLY, 'cat-file', '--batch=%(objecttype) %(objectsize)'], {
    input: `${names.join('\n')}\n`,
  });
  let position = 0;
  return names.map(() => {
    const start = output.indexOf(10, position) + 1;
    const [, type, size] = /^([a-z]+) (\d+)\n$/.exec(output.toString('latin1', position, start)) ?? [];
    position = type ? start + Number(size) + 1 : start;
    return type ? { type, bytes: output.subarray(start, position - 1) } : null;
  });
}

/** `prepare` hears of the blobs that are not cached, before they are read. */
export const readBlobs = (
  top: string,
  ids: readonly string[],
  prepare: (missing: string[]) => Promise<void>,
): Promise<string[]> =>
  cached(
    ids,
    (id) => id,
    async (missing) => {
      await prepare(missing);
      return (await readObjects(top, missing)).map((object, i) => {
        if (!object) throw gitError(`The repository lacks the object ${missing[i]}.`);
        return textOf(object.bytes);
      });
    },
    (text) => text.length,
  );

const batches = new Map<string, { names: string[]; answers: Promise<string[]> }>();

/** Starting git costs far more than an answer, so the revisions that are asked for together share one process. */
export async function resolveCommit(top: string, revision: string): Promise<string | null> {
  const batch = entryOf(batches, top, () => {
    const names: string[] = [];
    const answers = new Promise((resolve) => process.nextTick(resolve)).then(async () => {
      batches.delete(top);
      const input = `${names.join('\n')}\n`;
      return (
        (await gitAnswer(top, [...PLAINLY, 'cat-file', '--batch-check=%(objectname)'], { input }))?.split('\n') ?? []
      );
    });
    return { names, answers };
  });
  const at = batch.names.push(`${revision}^{commit}`) - 1;
  const answer = (await batch.answers)[at];
  return answer && isFullId(answer) ? answer : null;
}

export async function readMergeBase(top: string, ids: [string, string], boundary: string): Promise<string | null> {
  const load = async (): Promise<(string | null)[]> => [await gitAnswer(top, [...PLAINLY, 'merge-base', ...ids])];
  const [base = null] = await cached(
    [ids],
    () => `base\0${top}\0${boundary}\0${ids}`,
    load,
    () => 0,
  );
  return base;
}

/** `commit` is a full id, here and below. */
export async function readTree({ top, prefix }: WorkingRoot, commit: string): Promise<FileTree> {
  const load = async (): Promise<FileTree[]> => {
    const start = prefix && `${prefix}/`;
    const output = await runGit(top, [...PLAINLY, 'ls-tree', '-r', '-z', commit, '--', ...(start ? [start] : [])]);
    const entryFrom = (line: string): [string, string] => {
      const tab = line.indexOf('\t');
      const entry = { mode: line.slice(0, 6), id: line.slice(line.lastIndexOf(' ', tab) + 1, tab) };
      return [line.slice(tab + 1 + start.length), treeId(entry)];
    };
    return [new Map(zeroFields(output).map(entryFrom))];
  };
  const keyOf = (): string => `tree\0${top}\0${prefix}\0${commit}`;
  const [tree] = await cached([commit], keyOf, load, ({ size }) => size * 2 * ENTRY_COST);
  return new Map(tree);
}

export function readFiles(
  checkout: WorkingRoot,
  files: readonly { commit: string; path: string }[],
): Promise<(string | null)[]> {
  const { top, prefix } = checkout;
  const load = async (missing: { commit: string; path: string }[]): Promise<(string | null)[]> => {
    const names: string[] = [];
    for (const { commit, path } of missing) {
      // `git cat-file` takes one name to a line, and reads a leading dot segment as relative.
      const isPlain = !/[\r\n\0]|^\.\.?\//.test(path);
      names.push(
        isPlain ? `${commit}:${join(prefix, path)}` : contentId((await readTree(checkout, commit)).get(path) ?? commit),
      );
    }
    const commits = [...new Set(missing.map(({ commit }) => commit))];
    const objects = await readObjects(top, [...names, ...commits]);
    const unknown = commits.find((_, i) => !objects[names.length + i]);
    if (unknown) throw noCommit(unknown);
    return objects.slice(0, names.length).map((object) => (object?.type === 'blob' ? textOf(object.bytes) : null));
  };
  const keyOf = ({ commit, path }: (typeof files)[number]): string => `file\0${top}\0${commit}\0${join(prefix, path)}`;
  return cached(files, keyOf, load, (text) => text?.length ?? 0);
}

/** Undoes the settings that change what `git log` prints. */
export const LOG = [...PLAINLY, 'log', '-z', '--date-order', '--no-show-signature', '--no-color', '--encoding=UTF-8'];
