// The three-way merge of one requirement.

import { diff3Merge } from 'node-diff3';
import { entryOf } from '../../../base/memo.ts';
import { pushAll } from '../../../base/result.ts';
import type { Dialect } from '../grammar/dialect.ts';
import type { Block } from '../grammar/document.ts';
import { alignParts, joinParts, type Part, partsOf, sameBlock, sameName, sameText } from '../grammar/parts.ts';

/** Which text wins where both sides changed the same lines. */
export type Side = 'current' | 'incoming';

/** Text that both sides changed. Null stands for text that is absent. */
export interface Conflict {
  where: string;
  base: string | null;
  current: string | null;
  incoming: string | null;
}

export interface Merging {
  dialect: Dialect;
  conflicts: Conflict[];
  /** Settles each conflict in place of recording it. */
  take?: Side;
}

interface Versions<T> {
  base: T;
  current: T;
  incoming: T;
}

/** The side that changed, or undefined when both did, in different ways. */
function changedSide<T>({ base, current, incoming }: Versions<T>, same: (a: T, b: T) => boolean): Side | undefined {
  if (same(base, incoming)) return 'current';
  if (same(base, current)) return 'incoming';
  return same(current, incoming) ? 'current' : undefined;
}

function settle<T>(merging: Merging, where: string, versions: Versions<T>, show: (version: T) => string | null): T {
  const { base, current, incoming } = versions;
  if (!merging.take)
    merging.conflicts.push({ where, base: show(base), current: show(current), incoming: show(incoming) });
  return versions[merging.take ?? 'current'];
}

/** Merges the name, the statement and each scenario on its own, and then line by line. Null is a removed requirement. */
export function mergeBlocks(versions: Versions<Block | null>, merging: Merging): Block | null {
  const side = changedSide(versions, sameBlock);
  if (side) return versions[side];
  const { base, current, incoming } = versions;
  if (!base || !current || !incoming) {
    return settle(merging, 'the whole requirement', versions, (block) => block && `${block.name}${block.body}`);
  }
  const names = { base: base.name, current: current.name, incoming: incoming.name };
  const nameSide = changedSide(names, sameName);
  const bodies = { base: base.body, current: current.body, incoming: incoming.body };
  const bodySide = changedSide(bodies, sameText);
  return {
    name: nameSide ? names[nameSide] : settle(merging, 'its name', names, String),
    body: bodySide ? bodies[bodySide] : mergeBodies(bodies, merging),
  };
}

const samePart = (a: Part | undefined, b: Part | undefined): boolean =>
  a && b ? a.name === b.name && sameText(a.body, b.body) : a === b;

function mergeBodies(bodies: Versions<string>, merging: Merging): string {
  const base = partsOf(bodies.base, merging.dialect);
  const current = alignParts(base, partsOf(bodies.current, merging.dialect));
  const incoming = alignParts(base, partsOf(bodies.incoming, merging.dialect));
  const byKey = (parts: Part[]): Map<string, Part> => new Map(parts.map((part) => [part.key, part]));
  const [inBase, inCurrent, inIncoming] = [byKey(base), byKey(current), byKey(incoming)] as const;
  const merged = orderOf([...inBase.keys()], [...inCurrent.keys()], [...inIncoming.keys()]).flatMap(
    (key) =>
      mergePart({ base: inBase.get(key), current: inCurrent.get(key), incoming: inIncoming.get(key) }, merging) ?? [],
  );
  const isNamed = new Set<string>();
  for (const { key, name, body } of merged) {
    // One side can rename a scenario to the title that the other gave to a new one.
    const isRepeat = key.startsWith('1:') && isNamed.size === isNamed.add(name).size;
    if (isRepeat && !merging.take)
      merging.conflicts.push({
        where: `two scenarios named "${name}"`,
        base: null,
        current: name,
        incoming: name + body,
      });
  }
  return joinParts(merged);
}

function mergePart(versions: Versions<Part | undefined>, merging: Merging): Part | undefined {
  const side = changedSide(versions, samePart);
  if (side) return versions[side];
  const { base, current, incoming } = versions;
  const where = (current ?? incoming)?.key ? `the scenario "${(current ?? incoming)?.name}"` : 'the statement';
  if (!base || !current || !incoming)
    return settle(merging, where, versions, (part) => (part ? part.heading + part.body : null));
  const titled = { base, current, incoming };
  const titleSide = changedSide(titled, (a, b) => a.name === b.name);
  const { name, heading } = titleSide
    ? titled[titleSide]
    : settle(merging, `the title of ${where}`, titled, (part) => part.name);
  const bodies = { base: base.body, current: current.body, incoming: incoming.body };
  const bodySide = changedSide(bodies, sameText);
  return { ...current, name, heading, body: bodySide ? bodies[bodySide] : mergeLines(bodies, where, merging) };
}

function mergeLines({ base, current, incoming }: Versions<string>, where: string, merging: Merging): string {
  const lines: string[] = [];
  for (const { ok, conflict } of diff3Merge(current.split('\n'), base.split('\n'), incoming.split('\n'))) {
    const region = conflict && { base: conflict.o, current: conflict.a, incoming: conflict.b };
    pushAll(
      lines,
      region
        ? (mergeNeighbours(region) ?? settle(merging, where, region, (text) => text.join('\n') || null))
        : (ok ?? []),
    );
  }
  return lines.join('\n');
}

/** diff3 calls edits on neighbouring lines a conflict, but a WHEN and its THEN are separate lines. */
function mergeNeighbours(region: Versions<string[]>): string[] | undefined {
  const { base, current, incoming } = region;
  const side = changedSide(region, (a, b) => sameText(a.join('\n'), b.join('\n')));
  if (side) return region[side];
  const longer = current.length > incoming.length ? current : incoming;
  if (base.length === 0 || Math.min(current.length, incoming.length) !== base.length) return undefined;
  const merged: string[] = [];
  for (const [i, line] of base.entries()) {
    const versions = { base: line, current: current[i] as string, incoming: incoming[i] as string };
    const lineSide = changedSide(versions, sameText);
    if (!lineSide) return undefined;
    merged.push(versions[lineSide]);
  }
  return [...merged, ...longer.slice(base.length)];
}

/** The order of the side that moved things, with the other side's new keys after their predecessors. */
function orderOf(base: string[], current: string[], incoming: string[]): string[] {
  const position = new Map(base.map((key, i) => [key, i]));
  const positions = incoming.flatMap((key) => position.get(key) ?? []);
  const isReordered = positions.some((at, i) => at < (positions[i - 1] ?? 0));
  const [leading, other] = isReordered ? [incoming, current] : [current, incoming];
  const isPlaced = new Set(leading);
  const followers = new Map<string, string[]>();
  let anchor = '';
  for (const key of other) {
    if (!isPlaced.has(key)) entryOf(followers, anchor, () => []).push(key);
    else if (position.has(key)) anchor = key;
  }
  // What the spec gained earlier comes first, so new scenarios stand in archive order.
  const order: string[] = [];
  let waiting: string[] = [];
  for (const key of leading) {
    if (position.has(key)) {
      pushAll(order, waiting);
      waiting = followers.get(key) ?? [];
    }
    order.push(key);
  }
  return [...order, ...waiting];
}
