// Reads commits, trees and files through the `git` program, and caches them.

import type { FileTree, FileVersion } from '@specrail/core';
import { dirname, entryOf, isWithin, join } from '@specrail/core/internal';
import { gitError, MODE, noCommit, textOf } from '../git/objects.ts';
import { PLAINLY, runGit, zeroFields } from './git-program.ts';

/** The root of a working tree on disk, and the project's folder in it. */
export interface Checkout {
  top: string;
  prefix: string;
}

const MOST_CHARACTERS = 32 * 1024 * 1024;
const ENTRY_COST = 100;

// Every key holds the id of the commit or blob that decides its value, so no entry can go stale.
const cache = new Map<string, unknown>();
let characters = 0;

/** Looks up many keys, and loads all that are missing in one go. */
async function cached<Item, Value>(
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

const readBlobs = (top: string, ids: readonly string[]): Promise<string[]> =>
  cached(
    ids,
    (id) => id,
    async (missing) =>
      (await readObjects(top, missing)).map((object, i) => {
        if (!object) throw gitError(`The repository lacks the object ${missing[i]}.`);
        return textOf(object.bytes);
      }),
    (text) => text.length,
  );

/** `commit` is a full id, here and below. */
export async function readTree({ top, prefix }: Checkout, commit: string): Promise<FileTree> {
  const load = async (): Promise<FileTree[]> => {
    const start = prefix && `${prefix}/`;
    const output = await runGit(top, [...PLAINLY, 'ls-tree', '-r', '-z', commit, '--', ...(start ? [start] : [])]);
    const entryFrom = (line: string): [string, string] => {
      const tab = line.indexOf('\t');
      return [line.slice(tab + 1 + start.length), line.slice(line.lastIndexOf(' ', tab) + 1, tab)];
    };
    return [new Map(zeroFields(output).map(entryFrom))];
  };
  const keyOf = (): string => `tree\0${top}\0${prefix}\0${commit}`;
  const [tree] = await cached([commit], keyOf, load, ({ size }) => size * 2 * ENTRY_COST);
  return new Map(tree);
}

export function readFiles(
  checkout: Checkout,
  files: readonly { commit: string; path: string }[],
): Promise<(string | null)[]> {
  const { top, prefix } = checkout;
  const load = async (missing: { commit: string; path: string }[]): Promise<(string | null)[]> => {
    const names: string[] = [];
    for (const { commit, path } of missing) {
      // `git cat-file` takes one name to a line, and reads a leading dot segment as relative.
      const isPlain = !/[\r\n\0]|^\.\.?\//.test(path);
      names.push(
        isPlain ? `${commit}:${join(prefix, path)}` : ((await readTree(checkout, commit)).get(path) ?? commit),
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

/** `boundary` stands for the edge of a shallow clone, which moves when more is fetched. */
export async function readHistory(
  { top, prefix }: Checkout,
  { head, boundary }: { head: string; boundary: string },
  paths: readonly string[],
  limit: number,
): Promise<Map<string, FileVersion[]>> {
  const logs = await cached(
    paths.map((path) => join(prefix, path)),
    (path) => `log\0${top}\0${head}\0${boundary}\0${path}`,
    (missing) => logVersions(top, head, missing),
    (versions) => versions.length * 2 * ENTRY_COST,
  );
  const newest = logs.map((versions) => versions.slice(0, limit));
  const ids = newest.flatMap((versions) => versions.map(({ blob }) => blob));
  const texts = await readBlobs(top, ids);
  let next = 0;
  return new Map(
    newest.map((versions, i) => [
      paths[i] as string,
      versions.map(({ commit }) => ({ commit, text: texts[next++] as string })),
    ]),
  );
}

/** Undoes the settings that change what `git log` prints. */
export const LOG = [...PLAINLY, 'log', '-z', '--date-order', '--no-show-signature', '--no-color', '--encoding=UTF-8'];

/** Git tests every entry against every pathspec, so past this many it is faster to log the folder that holds them. */
const MOST_PATHSPECS = 16;

type Version = { commit: string; blob: string };

async function logVersions(top: string, head: string, paths: string[]): Promise<Version[][]> {
  let folder = dirname(paths[0] as string);
  for (const path of paths) while (!isWithin(folder, path)) folder = dirname(folder);
  const pathspecs = paths.length > MOST_PATHSPECS ? [folder || '.'] : paths;
  // With -c, a merge lists only the files that differ from every parent.
  const flags = [
    '--format=%H',
    '--full-history',
    '-c',
    '--root',
    '--raw',
    '--no-abbrev',
    '--no-renames',
    '--no-follow',
  ];
  const fields = zeroFields(await runGit(top, [...LOG, ...flags, head, '--', ...pathspecs]));
  const versions = new Map<string, Version[]>();
  let commit = '';
  for (let i = 0; i < fields.length; i++) {
    const field = (fields[i] as string).trim();
    if (field[0] !== ':') {
      commit = field || commit;
      continue;
    }
    // The modes, then the ids, each of the parents and then of this commit, and last the status.
    const words = field.replace(/^:+/, '').split(' ');
    const ids = words.slice((words.length - 1) / 2, -1);
    const [mode, blob] = [words[ids.length - 1], ids.pop() as string];
    const path = fields[++i] as string;
    if (mode !== '000000' && mode !== MODE.submodule && !ids.includes(blob))
      entryOf(versions, path, () => []).push({ commit, blob });
  }
  return paths.map((path) => versions.get(path) ?? []);
}
