// Finds the text that cites a step by a number which a merge has given to another.

import { toLf } from '../../../../base/text.ts';
import type { Versions } from '../sides.ts';
import { listsIn } from './numbering.ts';
import { piecesOf } from './pieces.ts';
import { NUMERAL, type Numbered, numberOf, writtenLists } from './written-numbers.ts';

const CITATION = new RegExp(
  `(?:\\b(?:step|item|paso)s?|步骤|ステップ|手順)\\s*#?(${NUMERAL})(?:\\s*(?:[-–~～〜至到和]|to|and|or)\\s*(${NUMERAL}))?|第\\s*(${NUMERAL})\\s*[步项]`,
  'gi',
);

/** The sentences and steps that one side wrote and that cite an item by a number which the other side has shifted. */
export function staleCitations(merged: string, texts: Versions<string>): string[] {
  if (merged.search(CITATION) === -1) return [];
  const read = (text: string): { units: Set<string>; lists: Numbered[][] } => {
    const { pieces } = piecesOf(toLf(text));
    const marked = listsIn(pieces).map((list) => list.map(({ key, text }) => ({ key, number: Number(text) })));
    const keys = pieces.flatMap(({ units }) => units.map(({ key }) => key));
    return { units: new Set(keys), lists: [...marked, ...writtenLists(text)] };
  };
  const [base, current, incoming, result] = [read(texts.base), read(texts.current), read(texts.incoming), read(merged)];
  const places = new Map(result.lists.flatMap((list) => list.map(({ key }, at) => [key, { list, at }] as const)));
  const hasMoved = (list: readonly Numbered[], number: number): boolean => {
    const at = number - (list[0]?.number ?? 1);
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
          .some((number) => side.lists.some((list) => hasMoved(list, numberOf(number)))),
    );
  });
}
