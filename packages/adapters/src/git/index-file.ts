// Reads git's index, of which isomorphic-git knows only version 2. The format is in gitformat-index(5).

import type { FileSystem } from '@specrail/core';
import { gitError, textOf } from './objects.ts';

/** A tracked file. In a sparse index it can be a whole folder, whose path ends in a slash and whose id is a tree's. */
export interface IndexEntry {
  /** From the top of the working tree. */
  path: string;
  id: string;
  /** In octal. */
  mode: string;
  skipsWorktree: boolean;
}

const ID_BYTES = 20;
const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const MODE_OFFSET = 24;
const EXTENDED = 0x4000;
const SKIP_WORKTREE = 0x4000;

const hexOf = (bytes: Uint8Array): string => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** `link` is the extension by which a split index names its shared part. Throws a RangeError on damage. */
function parseIndex(bytes: Uint8Array): { entries: IndexEntry[]; link?: Uint8Array } {
  const view = viewOf(bytes);
  const version = view.getUint32(4);
  if (textOf(bytes.subarray(0, 4)) !== 'DIRC' || version < 2 || version > 4) throw new RangeError();
  const entries: IndexEntry[] = [];
  let at = HEADER_BYTES;
  let name: Uint8Array = new Uint8Array();
  while (entries.length < view.getUint32(8)) {
    const start = at;
    at += STAT_BYTES + ID_BYTES;
    const id = hexOf(bytes.subarray(at - ID_BYTES, at));
    const isExtended = (view.getUint16(at) & EXTENDED) !== 0;
    const skipsWorktree = isExtended && (view.getUint16(at + 2) & SKIP_WORKTREE) !== 0;
    at += isExtended ? 4 : 2;
    // Version 4 says how many bytes to drop from the name before, seven bits at a time.
    let dropped = version === 4 ? view.getUint8(at) & 0x7f : name.length;
    while (version === 4 && view.getUint8(at++) & 0x80) dropped = (dropped + 1) * 0x80 + (view.getUint8(at) & 0x7f);
    const end = bytes.indexOf(0, at);
    if (end === -1 || dropped > name.length) throw new RangeError();
    const [kept, rest] = [name.subarray(0, name.length - dropped), bytes.subarray(at, end)];
    name = kept.length > 0 ? Uint8Array.of(...kept, ...rest) : rest;
    entries.push({ path: textOf(name), id, mode: view.getUint32(start + MODE_OFFSET).toString(8), skipsWorktree });
    at = version === 4 ? end + 1 : start + ((end - start + 8) & ~7);
  }
  for (; at < bytes.length - ID_BYTES; at += 8 + view.getUint32(at + 4))
    if (textOf(bytes.subarray(at, at + 4)) === 'link')
      return { entries, link: bytes.subarray(at + 8, at + 8 + view.getUint32(at + 4)) };
  return { entries };
}

/** The set bits below `most` of an EWAH bitmap, in which a word gives a run of equal words and a count of plain ones. */
function readBitmap(view: DataView, start: number, most: number): { bits: number[]; end: number } {
  const wordsEnd = start + 8 + 8 * view.getUint32(start + 4);
  const bits: number[] = [];
  let bit = 0;
  for (let at = start + 8; at < wordsEnd; ) {
    const marker = view.getBigUint64(at);
    const runEnd = Math.min(most, bit + 64 * Number((marker >> 1n) & 0xffffffffn));
    for (; bit < runEnd; bit++) if (marker & 1n) bits.push(bit);
    at += 8;
    for (let plain = Number(marker >> 33n); plain > 0; plain--, at += 8)
      for (let word = view.getBigUint64(at), i = 0; i < 64; i++, bit++, word >>= 1n) if (word & 1n) bits.push(bit);
  }
  return { bits, end: wordsEnd + 4 };
}

/** A split index deletes and replaces entries of the shared one by position, and then adds its other entries. */
function joinSplit(shared: readonly IndexEntry[], own: readonly IndexEntry[], link: Uint8Array): IndexEntry[] {
  if (link.length === ID_BYTES) return [...shared, ...own];
  const deleted = readBitmap(viewOf(link), ID_BYTES, shared.length);
  const replaced = readBitmap(viewOf(link), deleted.end, shared.length).bits;
  const replacements = new Map(replaced.map((position, i) => [position, own[i]]));
  const gone = new Set(deleted.bits);
  const kept = shared.flatMap((entry, i) =>
    gone.has(i) ? [] : { ...(replacements.get(i) ?? entry), path: entry.path },
  );
  return [...kept, ...own.slice(replaced.length)];
}

/** Empty where nothing has been added yet. */
export async function readIndex(fs: FileSystem, gitDir: string): Promise<IndexEntry[]> {
  const bytes = await fs.read(`${gitDir}/index`);
  if (!bytes) return [];
  try {
    const { entries, link } = parseIndex(bytes);
    const sharedId = hexOf(link?.subarray(0, ID_BYTES) ?? new Uint8Array());
    if (!link || /^0+$/.test(sharedId)) return entries;
    const shared = (await fs.read(`${gitDir}/sharedindex.${sharedId}`)) ?? new Uint8Array();
    return joinSplit(parseIndex(shared).entries, entries, link);
  } catch (thrown) {
    throw thrown instanceof RangeError
      ? gitError('The index is damaged, or in a format that needs the git program.')
      : thrown;
  }
}
