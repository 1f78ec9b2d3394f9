// Tells which new scenario may have taken the place of an old one whose title has gone.

import { entryOf } from '../../../base/memo.ts';
import type { Part } from '../grammar/parts.ts';
import { unitsOf } from '../grammar/units.ts';
import { alikePairs, Bag, wordsOf } from './likeness.ts';

/** A part with an old part's key. `isInferred` says that neither its title nor its steps prove the link. */
export type Successor = Part & { isInferred?: boolean };

/** The share of their words that old and new steps need for a rename. Less will do with a like title or the same WHEN. */
const [CLEAR_SHARE, LEAST_SHARE] = [0.75, 0.5];

const STEP_WORDS = new Set(['given', 'when', 'then', 'and']);

const keysOf = (parts: readonly Part[]): Set<string> => new Set(parts.map(({ key }) => key));

function lacking(parts: readonly Part[], others: readonly Part[]): Part[] {
  const keys = keysOf(others);
  return parts.filter(({ key }) => !keys.has(key));
}

const linked = (parts: readonly Successor[], links: Map<Part, string>): Successor[] =>
  parts.map((part) => {
    const key = links.get(part);
    return key === undefined ? part : { ...part, key, isInferred: true };
  });

/** Links each scenario that was retitled and edited. `after` must come from `alignParts`. */
export function inferRenames(
  before: readonly Part[],
  after: readonly Part[],
  isDropped?: (title: string) => boolean,
): Successor[] {
  const [gone, fresh] = [lacking(before, after), lacking(after, before)];
  if (gone.length === 0 || fresh.length === 0) return [...after];
  // The words that all scenarios of this requirement have, such as WHEN and THEN, show no likeness.
  const others = lacking(before.slice(1), gone);
  const counts = new Bag(others.flatMap(({ body }) => [...new Set(wordsOf(body))]));
  const isCommon = (word: string): boolean => STEP_WORDS.has(word) || counts.count(word) === (others.length || -1);
  const telling = (text = ''): string =>
    wordsOf(text)
      .filter((word) => !isCommon(word))
      .join(' ');
  const stepsOf = ({ body }: Part): string => telling(body);
  const openings = new Map<Part, string>();
  const whenOf = (part: Part): string => entryOf(openings, part, () => telling(unitsOf(part.body)[0]));
  const hasSameSubject = (a: Part, b: Part): boolean =>
    alikePairs([a.name], [b.name], LEAST_SHARE).length > 0 || (whenOf(a) !== '' && whenOf(a) === whenOf(b));
  const links = new Map<Part, string>();
  const taken = new Set<number>();
  for (const { from, to, share } of alikePairs(gone.map(stepsOf), fresh.map(stepsOf), LEAST_SHARE)) {
    const [old, part] = [gone[from], fresh[to]] as [Part, Part];
    if (isDropped?.(old.name)) continue;
    if (links.has(part) || taken.has(from) || (share < CLEAR_SHARE && !hasSameSubject(old, part))) continue;
    taken.add(from);
    links.set(part, old.key);
  }
  return linked(after, links);
}

/** Where both sides took a scenario's title away and each has a new one, links those, so that they meet in the merge. */
export function linkReplacements(
  base: readonly Part[],
  current: readonly Successor[],
  incoming: readonly Successor[],
): [Successor[], Successor[]] {
  const sideOf = (own: readonly Successor[], other: readonly Successor[]) => ({
    byKey: new Map(own.map((part) => [part.key, part])),
    fresh: lacking(lacking(own, base), other),
    links: new Map<Part, string>(),
  });
  const sides = [sideOf(current, incoming), sideOf(incoming, current)] as const;
  for (const { key, name } of base) {
    const kept = sides.map(({ byKey }) => byKey.get(key));
    if (kept.some((part) => part?.name === name) || sides.some(({ fresh }, i) => !kept[i] && fresh.length === 0))
      continue;
    const title = kept.find(Boolean)?.name;
    for (const [i, { fresh, links }] of sides.entries()) {
      if (kept[i]) continue;
      const at = title === undefined ? 0 : fresh.findIndex((part) => part.name === title);
      links.set(fresh.splice(Math.max(0, at), 1)[0] as Part, key);
    }
  }
  return [linked(current, sides[0].links), linked(incoming, sides[1].links)];
}
