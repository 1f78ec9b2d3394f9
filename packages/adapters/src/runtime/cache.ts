// Keeps the write hook's snapshots between runs, one for each project that it has judged for.
// A value is kept with every read that produced it, and is given back only while each read gives the same again.
// No time stamp or size stands in for content, so the value cannot go stale.

import type { FileSystem, FolderEntry } from '@specrail/core';
import { CACHE_PREFIX } from '../hooks/installed.ts';
import { readPrivate, writePrivate } from './private-file.ts';

const LOOKS = {
  read: async (files: FileSystem, path: string, most?: number) => bytesAsText(await files.read(path, most)),
  list: (files: FileSystem, path: string) => files.list(path).then(entriesAsText),
  stat: async (files: FileSystem, path: string) => (await files.stat(path))?.kind ?? null,
  realPath: (files: FileSystem, path: string) => files.realPath(path),
};

/** One call of the filesystem, and what it gave. */
export type Read = [call: keyof typeof LOOKS, path: string, gave: string | null, most?: number];

const bytesAsText = (bytes: Uint8Array | null): string | null =>
  bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');

const entriesAsText = (entries: FolderEntry[] | null): string | null =>
  entries?.map(({ name, kind }) => `${name}/${kind}`).join('/') ?? null;

/** A filesystem that adds each of its reads to `reads`. */
export function recording(files: FileSystem, reads: Read[]): FileSystem {
  const noted = <T>(value: T, ...read: Read): T => {
    reads.push(read);
    return value;
  };
  return {
    ...files,
    read: (path, most) => files.read(path, most).then((bytes) => noted(bytes, 'read', path, bytesAsText(bytes), most)),
    list: (path) => files.list(path).then((entries) => noted(entries, 'list', path, entriesAsText(entries))),
    stat: (path) => files.stat(path).then((info) => noted(info, 'stat', path, info?.kind ?? null)),
    realPath: (path) => files.realPath(path).then((real) => noted(real, 'realPath', path, real)),
  };
}

const CACHE_FILE = `${CACHE_PREFIX}json`;
const MOST_PROJECTS = 8;

/** Each is three lines: its head, and its body twice. None where the file cannot be trusted. */
const entries = (): string[] => readPrivate(CACHE_FILE).toString().split('\n\n').filter(Boolean);

/** The value that was kept for this project under this key. Undefined when a read has changed. */
export async function recall<T>(files: FileSystem, key: string): Promise<T | undefined> {
  try {
    const head = headOf(files.root as string, key);
    const [, body = '', twin] =
      entries()
        .find((entry) => entry.startsWith(head))
        ?.split('\n') ?? [];
    if (body !== twin) return undefined;
    const { reads, value } = JSON.parse(body) as { reads: Read[]; value: T };
    for (const [call, path, gave, most] of reads)
      if ((await LOOKS[call](files, path, most ?? undefined)) !== gave) return undefined;
    return value;
  } catch {
    return undefined;
  }
}

export function keep(root: string, key: string, reads: Read[], value: unknown): void {
  const body = JSON.stringify({ reads, value });
  const others = entries().filter((entry) => !entry.startsWith(headOf(root).slice(0, -1)));
  // A second copy shows damage in less time than a checksum would.
  const own = [headOf(root, key), body, body].join('\n');
  writePrivate(CACHE_FILE, () => [own, ...others].slice(0, MOST_PROJECTS).join('\n\n'));
}

const headOf = (root: string, key?: string): string => JSON.stringify({ version: 1, root, key });
