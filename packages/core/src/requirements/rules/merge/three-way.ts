// The three-way merge of one requirement.

import { entryOf } from '../../../base/memo.ts';
import { pushAll } from '../../../base/result.ts';
import type { Block } from '../grammar/document.ts';
import {
  alignParts,
  joinParts,
  type Part,
  partsOf,
  sameBlock,
  sameName,
  sameText,
  sameTitle,
} from '../grammar/parts.ts';
import { keepsMoves } from './order.ts';
import { changedSide, eachOf, type Merging, SIDES, type Side, settle, type Versions } from './sides.ts';
import { inferRenames, linkReplacements, type Successor } from './successors.ts';
import { withEscapes } from './text/escapes.ts';
import { mergeText } from './text/merge-text.ts';

export type { Conflict, Merging, Side } from './sides.ts';

/** Merges the name, the statement and each scenario on its own. Null is a removed requirement. */
export function mergeBlocks(versions: Versions<Block | null>, merging: Merging): Block | null {
  const { base, current, incoming } = versions;
  if (!base || !current || !incoming) {
    const side = changedSide(versions, sameBlock);
    if (side) return versions[side];
    return settle(merging, 'the whole requirement', versions, (block) => block && `${block.name}${block.body}`);
  }
  const names = { base: base.name, current: current.name, incoming: incoming.name };
  const nameSide = changedSide(names, sameName);
  const bodies = { base: base.body, current: current.body, incoming: incoming.body };
  return {
    name: nameSide ? names[nameSide] : settle(merging, 'its name', names, String),
    body: withEscapes(oneSided(bodies) ?? mergeBodies(bodies, merging), bodies),
  };
}

/** The text that needs no merging. A current text that was only formatted anew does, to keep its bytes. */
function oneSided({ base, current, incoming }: Versions<string>): string | undefined {
  if (sameText(base, incoming)) return current;
  if (base === current) return incoming;
  return sameText(current, incoming) ? current : undefined;
}

const samePart = (a: Part | undefined, b: Part | undefined): boolean =>
  a && b ? sameTitle(a, b) && sameText(a.body, b.body) : a === b;

function mergeBodies(bodies: Versions<string>, merging: Merging): string {
  const base = partsOf(bodies.base, merging.dialect);
  const aligned = (body: string, isDropped?: Merging['isDropped']): Successor[] =>
    inferRenames(base, alignParts(base, partsOf(body, merging.dialect)), isDropped);
  const [current, incoming] = linkReplacements(
    base,
    aligned(bodies.current),
    aligned(bodies.incoming, merging.isDropped),
  );
  const byKey = (parts: Part[]): Map<string, Part> => new Map(parts.map((part) => [part.key, part]));
  const [inBase, inCurrent, inIncoming] = [byKey(base), byKey(current), byKey(incoming)] as const;
  const orders = eachOf({ base, current, incoming }, (parts) => parts.map(({ key }) => key));
  const merged = mergeOrders(orders, merging).flatMap(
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

function mergePart(versions: Versions<Successor | undefined>, merging: Merging): Part | undefined {
  const { base, current, incoming } = versions;
  const where = (base ?? current ?? incoming)?.key
    ? `the scenario "${(base ?? current ?? incoming)?.name}"`
    : 'the statement';
  // An inferred rename is a guess, so no edit is carried across it.
  if (!base || !current || !incoming || current.isInferred || incoming.isInferred) {
    const side = changedSide(versions, samePart);
    return side ? versions[side] : settle(merging, where, versions, (part) => (part ? part.heading + part.body : null));
  }
  const titled = { base, current, incoming };
  const titleSide = changedSide(titled, sameTitle);
  const { name, heading } = titleSide
    ? titled[titleSide]
    : settle(merging, `the title of ${where}`, titled, (part) => part.name);
  const bodies = eachOf(titled, ({ body }) => body);
  return { ...current, name, heading, body: oneSided(bodies) ?? mergeText(bodies, where, merging) };
}

/** Where both sides moved scenarios, and neither's order has all the moves, a side has to be taken. */
function mergeOrders(orders: Versions<string[]>, merging: Merging): string[] {
  const kept = SIDES.map((side) => orderLedBy(side, orders)).find((order) => keepsMoves(order, orders));
  if (kept) return kept;
  const titles = (keys: string[]): string =>
    keys
      .filter(Boolean)
      .map((key) => key.replace(/^\d+:/, ''))
      .join('\n');
  settle(merging, 'the order of the scenarios', orders, titles);
  return orderLedBy(merging.take ?? 'current', orders);
}

/** One side's order, with the other side's new keys after their predecessors. */
function orderLedBy(side: Side, { base, current, incoming }: Versions<string[]>): string[] {
  const isOld = new Set(base);
  const [leading, other] = side === 'incoming' ? [incoming, current] : [current, incoming];
  const isPlaced = new Set(leading);
  const followers = new Map<string, string[]>();
  let anchor = '';
  for (const key of other) {
    if (!isPlaced.has(key)) entryOf(followers, anchor, () => []).push(key);
    else if (isOld.has(key)) anchor = key;
  }
  // What the spec gained earlier comes first, so new scenarios stand in archive order.
  const order: string[] = [];
  let waiting: string[] = [];
  for (const key of leading) {
    if (isOld.has(key)) {
      pushAll(order, waiting);
      waiting = followers.get(key) ?? [];
    }
    order.push(key);
  }
  return [...order, ...waiting];
}
