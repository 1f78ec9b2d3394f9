// Finds a merge that has lost a move, or has parted a sentence from the one that it speaks of.

import { eachOf, SIDES, type Versions } from './sides.ts';

/** Past this many, two sides that both reorder must agree. */
const MOST_COMPARED = 200;

/** Each key that stands once, with its place. */
function placesIn(keys: readonly string[]): Map<string, number> {
  const places = new Map(keys.map((key, at) => [key, at]));
  for (const [at, key] of keys.entries()) if (places.get(key) !== at) places.delete(key);
  return places;
}

/** Whether two keys have changed places exactly where a side changed them. Two moves of one key seldom allow that. */
export function keepsMoves(merged: readonly string[], versions: Versions<readonly string[]>): boolean {
  const [places, result] = [eachOf(versions, placesIn), placesIn(merged)];
  const all = [...Object.values(places), result];
  const common = versions.base.filter((key) => all.every((one) => one.has(key)));
  const ranksIn = (one: Map<string, number>): number[] => common.map((key) => one.get(key) as number);
  const [ranks, now] = [eachOf(places, ranksIn), ranksIn(result)];
  const isSwapped = (own: number[], a: number, b: number): boolean => (own[a] as number) > (own[b] as number);
  const movers = SIDES.filter((side) => common.some((_, at) => at > 0 && isSwapped(ranks[side], at - 1, at)));
  if (movers.length === 0) return true;
  if (common.length > MOST_COMPARED) return movers.length === 1;
  return common.every((_, b) =>
    common.slice(0, b).every((_, a) => isSwapped(now, a, b) === movers.some((side) => isSwapped(ranks[side], a, b))),
  );
}

const REFERS_BACK =
  /^(?:\*\*[^*]{1,12}\*\*[:：]? ?)?(?:(?:it|its|they|their|that|this|these|those|such|otherwise)\b|[它该此其这]|否则|そ[のれ]|こ[のれ])/i;

/** Whether each new unit that begins with a word such as "it" still follows what it followed, or a rewording of that. */
export function keepsAntecedents(merged: readonly string[], versions: Versions<readonly string[]>): boolean {
  const [old, places] = [new Set(versions.base), placesIn(merged)];
  return SIDES.every((side) => {
    const own = new Set(versions[side]);
    return versions[side].every((key, at) => {
      const [before, place] = [versions[side][at - 1], places.get(key)];
      if (before === undefined || place === undefined || old.has(key) || !REFERS_BACK.test(key)) return true;
      const now = merged[place - 1];
      return now === before || (now !== undefined && !own.has(now) && !places.has(before));
    });
  });
}
