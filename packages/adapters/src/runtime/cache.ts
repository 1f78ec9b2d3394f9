// Keeps the write hook's snapshots between runs, one for each project that it has judged for.
// Each part of one is kept with every read that produced it, and is given back only while each read gives the same again.
// No time stamp or size stands in for content, so it cannot go stale.

import type { FileSystem, FolderEntry } from '@specrail/core';
import { entryOf, parseJson } from '@specrail/core/internal';
import { CACHE_PREFIX } from '../hooks/installed.ts';
import { readPrivate, writePrivate } from './private-file.ts';

const LOOKS = {
  read: async (files: FileSystem, path: string, most?: number) => bytesAsText(await files.read(path, most)),
  list: (files: FileSystem, path: string) => files.list(path).then(entriesAsText),
  stat: async (files: FileSystem, path: string) => (await files.stat(path))?.kind ?? null,
  realPath: (files: FileSystem, path: string) => files.realPath(path),
};

/** One call of the filesystem, and what it gave. */
type Read = [call: keyof typeof LOOKS, path: string, gave: string | null, most?: number];

const bytesAsText = (bytes: Uint8Array | null): string | null =>
  bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');

const entriesAsText = (entries: FolderEntry[] | null): string | null =>
  entries?.map(({ name, kind }) => `${name}/${kind}`).join('/') ?? null;

/** A filesystem that adds each of its reads to `reads`. */
function recording(files: FileSystem, reads: Read[]): FileSystem {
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

/** Parts share most of their reads, so each names its own by their places in one list. */
interface Body {
  reads: Read[];
  parts: [name: string, places: number[], value: unknown][];
}

function bodyUnder(head: string): Body {
  const [, body, twin] =
    entries()
      .find((entry) => entry.startsWith(head))
      ?.split('\n') ?? [];
  return (body === twin && (parseJson(body ?? '') as Body | undefined)) || { reads: [], parts: [] };
}

/** What was kept for one project under one key. */
export interface Cache {
  /** The part as it was kept, unless one of its reads has changed. Then `make` gives it, from the files that it is handed. */
  part<T>(name: string, make: (files: FileSystem) => Promise<T | undefined>): Promise<T | undefined>;
  /** Keeps the parts that were asked for, if any is new. */
  save(): void;
}

export function openCache(files: FileSystem, key: string): Cache {
  const root = files.root as string;
  const kept = bodyUnder(headOf(root, key));
  const confirmed = new Set<Read>();
  const current: [name: string, reads: Read[], value: unknown][] = [];
  let isAltered = false;

  async function areSame(reads: Read[]): Promise<boolean> {
    for (const read of reads) {
      if (confirmed.has(read)) continue;
      const [call, path, gave, most] = read;
      if ((await LOOKS[call](files, path, most ?? undefined)) !== gave) return false;
      confirmed.add(read);
    }
    return true;
  }

  return {
    async part<T>(name: string, make: (files: FileSystem) => Promise<T | undefined>) {
      const known = kept.parts.find(([other]) => other === name);
      let reads = known?.[1].map((place) => kept.reads[place] as Read) ?? [];
      let value = known?.[2] as T | undefined;
      if (!known || !(await areSame(reads).catch(() => false))) {
        reads = [];
        value = await make(recording(files, reads));
        isAltered ||= value !== undefined;
      }
      if (value !== undefined) current.push([name, reads, value]);
      return value;
    },
    save() {
      if (!isAltered) return;
      const places = new Map<string, number>();
      const reads: Read[] = [];
      const placeOf = (read: Read): number => entryOf(places, JSON.stringify(read), () => reads.push(read) - 1);
      const parts = current.map(([name, own, value]) => [name, own.map(placeOf), value]);
      const body = JSON.stringify({ reads, parts });
      const others = entries().filter((entry) => !entry.startsWith(headOf(root).slice(0, -1)));
      // A second copy shows damage in less time than a checksum would.
      const own = [headOf(root, key), body, body].join('\n');
      writePrivate(CACHE_FILE, () => [own, ...others].slice(0, MOST_PROJECTS).join('\n\n'));
    },
  };
}

const headOf = (root: string, key?: string): string => JSON.stringify({ version: 2, root, key });
