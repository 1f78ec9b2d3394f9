// Numbers a list anew where the two sides' items, put together, no longer count up, and finds the text that cites them.

import { applyEdits, type Edit, toLf } from '../../../../base/text.ts';
import type { Versions } from '../sides.ts';
import { type Piece, piecesOf } from './pieces.ts';

/** `text` is the item's number, as it is written. */
interface Item extends Edit {
  key: string;
}

const NUMBER = /(\d+)[.)][ \t]+$/;

function listsIn(pieces: readonly Piece[]): Item[][] {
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

const CITATION =
  /(?:\b(?:step|item|paso)s?|步骤|ステップ|手順)\s*#?(\d+)(?:\s*(?:-|–|to|and|or)\s*(\d+))?|第\s*(\d+)\s*[步项]/gi;

/** The sentences and steps that one side wrote and that cite an item by a number which the other side has shifted. */
export function staleCitations(merged: string, texts: Versions<string>): string[] {
  if (merged.search(CITATION) === -1) return [];
  const read = (text: string): { units: Set<string>; lists: Item[][] } => {
    const { pieces } = piecesOf(toLf(text));
    return { units: new Set(pieces.flatMap(({ units }) => units.map(({ key }) => key))), lists: listsIn(pieces) };
  };
  const [base, current, incoming, result] = [read(texts.base), read(texts.current), read(texts.incoming), read(merged)];
  const places = new Map(result.lists.flatMap((list) => list.map(({ key }, at) => [key, { list, at }] as const)));
  const hasMoved = (list: readonly Item[], number: number): boolean => {
    const at = number - Number(list[0]?.text);
    if (!list[at]) return false;
    const now = places.get(list[at].key);
    // The other side has reworded the item or removed it, and the length of its list tells which.
    if (!now) return list.map(({ key }) => places.get(key)).find(Boolean)?.list.length !== list.length;
    return now.at !== at && now.list[at]?.key !== list[at].key;
  };
  return [current, incoming].flatMap((side) => {
    const other = side === current ? incoming : current;
    return [...side.units].filter(
      (unit) =>
        result.units.has(unit) &&
        !base.units.has(unit) &&
        !other.units.has(unit) &&
        [...unit.matchAll(CITATION)]
          .flatMap(([, ...numbers]) => numbers.filter(Boolean))
          .some((number) => side.lists.some((list) => hasMoved(list, Number(number)))),
    );
  });
}
