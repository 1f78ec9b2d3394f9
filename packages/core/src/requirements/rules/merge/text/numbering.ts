// Numbers a list anew where the two sides' items, put together, no longer count up.

import { applyEdits, type Edit } from '../../../../base/text.ts';
import { passagesOf } from '../../grammar/passages.ts';
import type { Versions } from '../sides.ts';
import { type Piece, piecesOf } from './pieces.ts';
import { writtenLists } from './written-numbers.ts';

/** `text` is the item's number, as it is written. */
interface Item extends Edit {
  key: string;
}

const NUMBER = /(\d+)[.)][ \t]+$/;

export function listsIn(pieces: readonly Piece[]): Item[][] {
  const lists: Item[][] = [];
  const open: (Item[] | undefined)[] = [];
  for (const { key, lead, start, depth } of pieces) {
    const [mark, text] = NUMBER.exec(lead) ?? [];
    // An item ends the lists below it, and a bullet ends the one beside it too.
    open.length = Math.min(open.length, /[-*+][ \t]+$/.test(lead) ? depth : depth + 1);
    if (!mark || !text) continue;
    if (!open[depth]) {
      open[depth] = [];
      lists.push(open[depth]);
    }
    open[depth].push({ key, text, start: start - mark.length, end: start - mark.length + text.length });
  }
  return lists;
}

const numbersOf = (list: readonly Item[]): number[] => list.map(({ text }) => Number(text));

const goesUpBy = (step: number, list: readonly Item[]): boolean =>
  numbersOf(list).every((number, i, [first = 0]) => number === first + step * i);

/** A gap that a side has may be meant, so it stays unless a number also repeats. A list of ones stays one. */
export function renumbered(merged: string, sides: readonly (readonly Piece[])[]): string {
  const known = sides.flatMap(listsIn);
  if (known.length === 0) return merged;
  const listOf = new Map<string, Item[][]>();
  for (const list of known) for (const { key } of list) listOf.set(key, [...(listOf.get(key) ?? []).slice(0, 3), list]);
  const edits = listsIn(piecesOf(merged).pieces).flatMap((list) => {
    const sources = [...new Set(list.flatMap(({ key }) => listOf.get(key) ?? []))];
    const numbers = numbersOf(list);
    if (sources.some((one) => numbersOf(one).join() === numbers.join())) return [];
    if (sources.some((one) => one.length > 1 && goesUpBy(0, one))) return [];
    if (new Set(numbers).size === numbers.length && !sources.every((one) => goesUpBy(1, one))) return [];
    const first = Math.min(...sources.map((one) => Number(one[0]?.text)), numbers[0] ?? 1);
    return list.map((item, i) => ({
      ...item,
      text: String(first + i).padStart(item.text[0] === '0' ? item.text.length : 0, '0'),
    }));
  });
  return applyEdits(
    merged,
    edits.sort((a, b) => a.start - b.start),
  );
}

/** How often a list changes between bullets and numbers, or skips or repeats a number that is written by hand. */
function breaksIn(text: string): number {
  const open: (string | undefined)[] = [];
  const changes = passagesOf(text).filter(({ depth, marks = '' }) => {
    const before = open[depth];
    open.length = depth + 1;
    if (!/[-1]$/.test(marks)) return false;
    open[depth] = marks;
    return before !== undefined && before !== marks;
  });
  const skips = writtenLists(text).flatMap((list) =>
    list.filter(({ number }, i) => number !== (list[i - 1]?.number ?? number - 1) + 1),
  );
  return changes.length + skips.length;
}

/** A number that is written by hand is part of its sentence, so a diff can take one item for an edit of another. */
export function keepsLists(merged: string, { current, incoming }: Versions<string>): boolean {
  const breaks = breaksIn(merged);
  if (breaks > 0 && breaks > Math.max(breaksIn(current), breaksIn(incoming))) return false;
  const itemsIn = (text: string): Set<string> =>
    new Set(writtenLists(text).flatMap((list) => list.map(({ key }) => key)));
  const [theirs, kept] = [itemsIn(incoming), itemsIn(merged)];
  return [...itemsIn(current)].every((key) => !theirs.has(key) || kept.has(key));
}
