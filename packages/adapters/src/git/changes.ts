// Finds the files that differ between two trees, and their changed lines.

import type { Hunk } from '@specrail/core/internal';
import { byCodeUnit, diffLines, encode, linesOf } from '@specrail/core/internal';
import { type Entries, isBinary, MODE, type TreeEntry, textOf } from './objects.ts';
import { findRenames } from './renames.ts';

/** A file on one side of a diff. */
export interface FileSide extends TreeEntry {
  path: string;
  bytes: Uint8Array;
}

/** The old text's lines, and where the new text differs. */
interface LineChanges {
  before: string[];
  hunks: Hunk[];
}

export interface FileChange {
  from?: FileSide;
  to?: FileSide;
  /** In percent. Only a rename has it. */
  similarity?: number;
  /** Null when either side is binary. */
  lines: LineChanges | null;
}

export function fileChange(from: FileSide | undefined, to: FileSide | undefined, similarity?: number): FileChange {
  if ([from, to].some((side) => side && isBinary(side.bytes))) return { from, to, similarity, lines: null };
  const linesIn = (side?: FileSide): string[] => linesOf(side ? textOf(side.bytes) : '');
  const before = linesIn(from);
  return { from, to, similarity, lines: { before, hunks: diffLines(before, linesIn(to)) } };
}

/** The files that differ between two trees, in git's order, with renames paired. */
export async function changesBetween(
  before: Entries,
  after: Entries,
  blob: (id: string) => Promise<Uint8Array>,
  omit: readonly string[] = [],
): Promise<FileChange[]> {
  const load = async (path: string, entry?: TreeEntry): Promise<FileSide | undefined> =>
    entry && {
      ...entry,
      path,
      bytes: entry.mode === MODE.submodule ? encode(`Subproject commit ${entry.id}\n`) : await blob(entry.id),
    };
  const paths = new Set<string>();
  for (const path of before.keys()) if (!after.has(path)) paths.add(path);
  for (const [path, { id, mode }] of after) {
    const old = before.get(path);
    if (old?.id !== id || old.mode !== mode) paths.add(path);
  }
  for (const path of omit) paths.delete(path);
  const pairs: { from?: FileSide; to?: FileSide }[] = [];
  for (const path of [...paths].sort(byCodeUnit))
    pairs.push({ from: await load(path, before.get(path)), to: await load(path, after.get(path)) });
  const renames = findRenames(
    pairs.flatMap(({ from, to }) => (from && !to ? [from] : [])),
    pairs.flatMap(({ from, to }) => (to && !from ? [to] : [])),
  );
  const moved = new Set(Array.from(renames.values(), ({ from }) => from));
  return pairs
    .filter(({ from }) => !(from && moved.has(from)))
    .map(({ from, to }) => {
      const rename = to && renames.get(to);
      return fileChange(rename?.from ?? from, to, rename?.similarity);
    });
}
