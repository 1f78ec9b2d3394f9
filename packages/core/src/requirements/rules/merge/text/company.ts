// A sentence takes its meaning from its step or paragraph, and a list item from what it hangs under. This finds a
// merge that has put one of them with another, as a diff does when it mistakes a move for an edit.

import { Bag, saysSomething } from '../likeness.ts';
import { eachOf, type Versions } from '../sides.ts';
import { piecesOf } from './pieces.ts';

/** The units of one passage, and the passage that it hangs under. */
interface Home {
  keys: Set<string>;
  depth: number;
  parent?: Home;
}

interface Homes {
  /** Undefined for a unit that stands twice, which says nothing of where it belongs. */
  of: Map<string, Home | undefined>;
  all: Home[];
  counts: Bag;
}

function homesIn(text: string): Homes {
  const of: Homes['of'] = new Map();
  const [homes, open]: [Home[], Home[]] = [[], []];
  const said = piecesOf(text).pieces.flatMap(({ units, depth, kind }) => {
    const keys = units.map(({ key }) => key).filter(saysSomething);
    open.length = Math.min(open.length, depth);
    const home = { keys: new Set(keys), depth, parent: open[depth - 1] };
    if (kind !== 'prose') return keys;
    homes.push(home);
    open[depth] = home;
    for (const key of keys) of.set(key, of.has(key) ? undefined : home);
    return keys;
  });
  for (const home of homes) for (const key of home.keys) if (!of.get(key)) home.keys.delete(key);
  return { of, all: homes, counts: new Bag(said) };
}

const placesOf = (keys: Iterable<string>, homes: Homes): Set<Home> =>
  new Set([...keys].flatMap((key) => homes.of.get(key) ?? []));

/** Whether a side has split, joined or nested anew any passage of the base. */
function regroups(side: Homes, base: Homes): boolean {
  const isSpread = (homes: Homes, over: Homes): boolean => homes.all.some(({ keys }) => placesOf(keys, over).size > 1);
  const isNested = [...base.of].some(([key, home]) => home && (side.of.get(key) ?? home).depth !== home.depth);
  return isNested || isSpread(base, side) || isSpread(side, base);
}

/** Whether each passage of a side is still one, apart from its others, as deep and under the same item. */
function staysTogether(side: Homes, base: Homes, merged: Homes): boolean {
  const isSame = (own: Home, now: Home): boolean =>
    [...placesOf(own.keys, merged)].every((one) => one === now) &&
    [...placesOf(now.keys, side)].every((one) => one === own);
  return side.all.every((own) => {
    const [now] = placesOf(own.keys, merged);
    if (!now) return true;
    const isNew = [...own.keys].some((key) => !base.of.has(key));
    const isUnderSame = !isNew || !own.parent || !now.parent || isSame(own.parent, now.parent);
    return isSame(own, now) && own.depth === now.depth && isUnderSame;
  });
}

/** Whether no unit of the base has doubled, and each is where its author put it, unless the other side meant to regroup. */
export function keepsCompany(merged: string, texts: Versions<string>): boolean {
  const [{ base, current, incoming }, result] = [eachOf(texts, homesIn), homesIn(merged)];
  const isDoubled = (key: string): boolean => {
    const [before, ...sides] = [base, current, incoming].map(({ counts }) => counts.count(key)) as [number, number];
    return before > 0 && Math.max(...sides) <= before && result.counts.count(key) > before;
  };
  return (
    !result.counts.items().some(isDoubled) &&
    (regroups(incoming, base) || staysTogether(current, base, result)) &&
    (regroups(current, base) || staysTogether(incoming, base, result))
  );
}
