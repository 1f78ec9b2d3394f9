// A sentence takes its meaning from its step or paragraph, and a list item from what it hangs under. This finds a
// merge that has put one of them with another, as a diff does when it mistakes a move for an edit.

import { Bag, saysSomething } from '../likeness.ts';
import { eachOf, type Versions } from '../sides.ts';
import { piecesOf } from './pieces.ts';

/** The units of one passage, and the passage that it hangs under. */
interface Group {
  keys: Set<string>;
  depth: number;
  parent?: Group;
}

interface Groups {
  /** Undefined for a unit that stands twice, which says nothing of where it belongs. */
  of: Map<string, Group | undefined>;
  all: Group[];
  counts: Bag;
}

function groupsIn(text: string): Groups {
  const of: Groups['of'] = new Map();
  const [groups, open]: [Group[], Group[]] = [[], []];
  const said = piecesOf(text).pieces.flatMap(({ units, depth, kind }) => {
    const keys = units.map(({ key }) => key).filter(saysSomething);
    open.length = Math.min(open.length, depth);
    const group = { keys: new Set(keys), depth, parent: open[depth - 1] };
    if (kind !== 'prose') return keys;
    groups.push(group);
    open[depth] = group;
    for (const key of keys) of.set(key, of.has(key) ? undefined : group);
    return keys;
  });
  for (const group of groups) for (const key of group.keys) if (!of.get(key)) group.keys.delete(key);
  return { of, all: groups, counts: new Bag(said) };
}

const placesOf = (keys: Iterable<string>, groups: Groups): Set<Group> =>
  new Set([...keys].flatMap((key) => groups.of.get(key) ?? []));

/** Whether a side has split, joined or nested anew any passage of the base. */
function regroups(side: Groups, base: Groups): boolean {
  const isSpread = (groups: Groups, over: Groups): boolean =>
    groups.all.some(({ keys }) => placesOf(keys, over).size > 1);
  const isNested = [...base.of].some(([key, group]) => group && (side.of.get(key) ?? group).depth !== group.depth);
  return isNested || isSpread(base, side) || isSpread(side, base);
}

/** Whether each passage of a side is still one, apart from its others, as deep and under the same item. */
function staysTogether(side: Groups, base: Groups, merged: Groups): boolean {
  const isSame = (own: Group, now: Group): boolean =>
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
  const [{ base, current, incoming }, result] = [eachOf(texts, groupsIn), groupsIn(merged)];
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
