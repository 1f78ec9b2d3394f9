// Pairs deleted files with added ones by their content, as git does.

import { basename, entryOf } from '@specrail/core/internal';
import { isBinary, isRegular, type TreeEntry } from './objects.ts';

type File = TreeEntry & { path: string; bytes: Uint8Array };

/** Git's default: past this many pairs, only unchanged files count as renamed. */
const MOST_PAIRS = 1000 * 1000;

/** For each added file that is a deleted one, moved and at least half the same: that file, and the share in percent. */
export function findRenames<T extends File>(deleted: T[], added: T[]): Map<T, { from: T; similarity: number }> {
  const renames = new Map<T, { from: T; similarity: number }>();
  const free = new Set(deleted);
  const pair = (from: T, to: T, share: number): void => {
    if (!renames.has(to) && free.delete(from)) renames.set(to, { from, similarity: Math.floor(share) });
  };
  const sameName = (a: T, b: T): boolean => basename(a.path) === basename(b.path);

  const contentOf = (file: T): string => `${isRegular(file) || file.mode} ${file.id}`;
  const byContent = new Map<string, T[]>();
  for (const file of deleted) entryOf(byContent, contentOf(file), () => []).push(file);
  for (const to of added) {
    const twins = byContent.get(contentOf(to))?.filter((from) => free.has(from)) ?? [];
    const from = twins.find((twin) => sameName(twin, to)) ?? twins[0];
    if (from) pair(from, to, 100);
  }

  const sources = [...free].filter(isRegular);
  const targets = added.filter((file) => isRegular(file) && !renames.has(file));
  if (sources.length * targets.length > MOST_PAIRS) return renames;
  const pieces = new Map<T, Map<string, number>>();
  const candidates: { from: T; to: T; share: number }[] = [];
  for (const to of targets) {
    for (const from of sources) {
      const longer = Math.max(from.bytes.length, to.bytes.length);
      if (2 * Math.min(from.bytes.length, to.bytes.length) < longer) continue;
      const theirs = entryOf(pieces, to, () => piecesOf(to.bytes));
      let common = 0;
      for (const [piece, size] of entryOf(pieces, from, () => piecesOf(from.bytes)))
        common += Math.min(size, theirs.get(piece) ?? 0);
      if (2 * common >= longer) candidates.push({ from, to, share: (100 * common) / longer });
    }
  }
  candidates.sort((a, b) => b.share - a.share || Number(sameName(b.from, b.to)) - Number(sameName(a.from, a.to)));
  for (const { from, to, share } of candidates) pair(from, to, share);
  return renames;
}

/** Lines, cut at 64 bytes, with the bytes that each accounts for. This is the measure behind git's similarity index. */
function piecesOf(bytes: Uint8Array): Map<string, number> {
  const isText = !isBinary(bytes);
  const pieces = new Map<string, number>();
  let piece = '';
  bytes.forEach((byte, i) => {
    if (isText && byte === 13 && bytes[i + 1] === 10) return;
    piece += String.fromCharCode(byte);
    if (byte !== 10 && piece.length < 64 && i < bytes.length - 1) return;
    pieces.set(piece, (pieces.get(piece) ?? 0) + piece.length);
    piece = '';
  });
  return pieces;
}
