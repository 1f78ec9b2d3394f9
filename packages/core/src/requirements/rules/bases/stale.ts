// Finds the edits of others that a block would undo. Likeness is only ever a reason to refuse.

import { diffLines } from '../../../base/diff.ts';
import { fold } from '../../../base/suggest.ts';
import { toLf } from '../../../base/text.ts';
import type { Drop } from '../grammar/delta-entries.ts';
import { type Dialect, memoByDialect } from '../grammar/dialect.ts';
import { partsOf } from '../grammar/parts.ts';
import { locateUnits, unitsOf } from '../grammar/units.ts';
import { wordsOf } from '../merge/likeness.ts';
import { declaresLine, declaresScenario, withoutThoseNaming } from '../merge/loss-report.ts';
import { rearranged } from './arrangement.ts';

/** A sentence, step, row or title. `part` is its scenario. */
interface Piece {
  text: string;
  part: string;
  title?: string;
  /** Tells equal texts of two scenarios apart. */
  placed: string;
  depth: number;
  words?: string[];
}

type Pieces = readonly Piece[];

// The past versions of a requirement are compared again at each call.
const piecesOf = memoByDialect(
  (body, dialect): Pieces =>
    partsOf(body, dialect).flatMap(({ key, name, body: text }) => {
      const part = key && `#${fold(name)}`;
      const piece = (unit: string, depth: number, title?: string): Piece => ({
        text: unit,
        part,
        title,
        depth,
        placed: `${part}\n${unit}`,
      });
      const pieces = locateUnits(toLf(text)).map((unit) => piece(unit.key, unit.passage.depth));
      return key ? [piece(`Scenario: ${unitsOf(name).join(' ')}`, 0, name), ...pieces] : pieces;
    }),
);

const placed = (piece: Piece): string => piece.placed;

/** The pieces that `others` has no copy of. A copy in the same scenario is used up first. */
function without(pieces: Pieces, others: Pieces): Piece[] {
  let [left, spare] = [pieces, others];
  for (const keyOf of [placed, ({ text }: Piece) => text]) {
    const unmatched = (own: Pieces, theirs: Pieces): Piece[] => {
      const counts = new Map<string, number>();
      for (const key of theirs.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
      return own.filter((piece) => {
        const count = counts.get(keyOf(piece)) ?? 0;
        counts.set(keyOf(piece), count - 1);
        return count <= 0;
      });
    };
    [left, spare] = [unmatched(left, spare), unmatched(spare, left)];
  }
  return [...left];
}

function wordsIn(piece: Piece): string[] {
  piece.words ??= wordsOf(piece.title ?? piece.text);
  return piece.words;
}

/** The places of the words of `piece` that `other` does not have, in order. */
const lostWords = (piece: Piece, other: Piece): number[] =>
  diffLines(wordsIn(piece), wordsIn(other)).flatMap(({ at, removed }) => removed.map((_, i) => at + i));

const distance = (a: Piece, b: Piece): number => lostWords(a, b).length + lostWords(b, a).length;

const keepsMost = (piece: Piece, other: Piece): boolean => 2 * lostWords(piece, other).length < wordsIn(piece).length;

const areAlongside = (a: Piece, b: Piece): boolean =>
  a.title === undefined ? b.title === undefined && a.part === b.part : b.title !== undefined;

/** Words are compared only among so many pieces, which keeps a huge block fast. The rest must be equal. */
const MOST_COMPARED = 50;

/** The piece that `piece` rewords, if any. */
const sourceOf = (piece: Piece, removed: Pieces): Piece | undefined =>
  removed
    .slice(0, MOST_COMPARED)
    .filter((old) => (old.title === undefined) === (piece.title === undefined) && keepsMost(old, piece))
    .sort((a, b) => distance(a, piece) - distance(b, piece))[0];

/** Whether `other` is `piece`, or a rewording that has every word which `piece` brought, in its place. */
function holds(other: Piece, piece: Piece, source: Piece | undefined): boolean {
  if (other.text === piece.text) return true;
  const brought = source ? lostWords(piece, source) : [...wordsIn(piece).keys()];
  const lost = new Set(lostWords(piece, other));
  return brought.length > 0 && keepsMost(piece, other) && !brought.some((at) => lost.has(at));
}

/** Whether one of the `fresh` pieces rewords this one and keeps what it brought. */
const isKept = (piece: Piece, fresh: Pieces, removed: Pieces): boolean =>
  fresh.length <= MOST_COMPARED &&
  removed.length <= MOST_COMPARED &&
  fresh.some((one) => areAlongside(piece, one) && holds(one, piece, sourceOf(piece, removed)));

const isDropped = ({ text, title }: Piece, drops: Drop[]): boolean =>
  title === undefined ? declaresLine(drops, text) : declaresScenario(drops, title);

/** Whether a block holds, or names as dropped, text that an edit added. Text that two authors may well both write is none. */
function showsEdit(block: Pieces, drops: Drop[], before: Pieces, after: Pieces): boolean {
  const [oldTexts, oldParts] = [new Set(before.map(({ text }) => text)), new Set(before.map(({ part }) => part))];
  const parts = new Set(block.map(({ part }) => part));
  const own = block.filter(({ text }) => !oldTexts.has(text));
  const removed = without(before, after);
  const newStarts = withoutThoseNaming(drops, [...oldTexts]);
  const added = after.filter(({ text }) => !oldTexts.has(text));
  const isTitleHeld = (piece: Piece, other: Piece): boolean => {
    const [title, theirs] = [titleOf(after, piece), titleOf(block, other)];
    return Boolean(title && theirs && holds(theirs, title, undefined));
  };
  return added.slice(0, MOST_COMPARED).some((piece) => {
    const { title, text, part } = piece;
    if (title === undefined ? declaresLine(newStarts, text) : declaresScenario(drops, title)) return true;
    const source = sourceOf(piece, removed);
    // The title of a new scenario shows nothing without one of its steps.
    if (title !== undefined && !source && !isRetitled(piece, before, after)) return false;
    const isInPlace = (other: Piece): boolean =>
      areAlongside(piece, other) || (!parts.has(part) && (oldParts.has(part) || isTitleHeld(piece, other)));
    return own.some((other, i) =>
      i < MOST_COMPARED ? isInPlace(other) && holds(other, piece, source) : other.text === text && other.part === part,
    );
  });
}

/** The texts of a requirement around one edit. */
type Bodies = Record<'before' | 'after', string>;

export const showsEditOf = (body: string, drops: Drop[], { before, after }: Bodies, dialect: Dialect): boolean =>
  showsEdit(piecesOf(body, dialect), drops, piecesOf(before, dialect), piecesOf(after, dialect));

/**
 * What an edit added where a block has unlike text of its own, as the lines of a diff. The check for losses takes that
 * for a rewording, and it is also just what a copy from before the edit looks like.
 */
export function findDisplaced(body: string, drops: Drop[], edit: Bodies, dialect: Dialect): string[] {
  const [block, before, after] = [body, edit.before, edit.after].map((text) => piecesOf(text, dialect)) as [
    Pieces,
    Pieces,
    Pieces,
  ];
  const [removed, added] = [without(before, after), without(after, before)];
  const fresh = without(without(block, after), before);
  if (fresh.length === 0 || showsEdit(block, drops, before, after)) return [];
  // A block that lacks what the edit replaced, too, may be rewording that edit.
  const isNew = (piece: Piece): boolean => !removed.some((old) => areAlongside(piece, old));
  const isDisplaced = (piece: Piece): boolean => {
    const heirs = fresh.filter((one) => areAlongside(piece, one));
    return heirs.length > 0 && !heirs.slice(0, MOST_COMPARED).some((one) => keepsNearlyAll(piece, one));
  };
  return asLines(without(added, block).slice(0, MOST_COMPARED).filter(isNew).filter(isDisplaced), []);
}

const titleOf = (pieces: Pieces, { part }: Piece): Piece | undefined =>
  pieces.find((one) => one.part === part && one.title !== undefined);

const isRetitled = ({ part }: Piece, before: Pieces, after: Pieces): boolean =>
  !without(after, before).some((piece) => piece.part === part && piece.title === undefined);

/** What a block would undo, as the lines of a diff. */
export interface Staleness {
  lines: string[];
  /** The index of the version before the oldest edit that it would undo. */
  from: number;
  /** The block shows that its author saw an edit, and so all that came before. */
  hasSeenEdit: boolean;
  /** It rewords or leaves out text of the first version. */
  alters: boolean;
}

const asLines = (lost: Iterable<Piece>, restored: Iterable<Piece>): string[] => [
  ...Array.from(lost, ({ text }) => `- ${text}`),
  ...Array.from(restored, ({ text }) => `+ ${text}`),
];

/**
 * For a block of unknown age. `versions` are bodies, from its newest possible base backwards. The first `recent` were
 * made while the change existed, so two authors may have made one same edit, and showing a part of one is not enough.
 */
export function findStaleness(
  body: string,
  versions: readonly string[],
  { drops = [], recent = 0 }: { drops?: Drop[]; recent?: number },
  dialect: Dialect,
): Staleness {
  const block = piecesOf(body, dialect);
  const base = piecesOf(versions[0] ?? '', dialect);
  const [gone, fresh] = [without(base, block), without(block, base)];
  const [lost, restored] = [new Set<Piece>(), new Set<Piece>()];
  const inBase = new Set(base.map(placed));
  const moved = new Set<string>();
  let [from, hasSeenEdit, after] = [0, false, base];
  for (const [i, version] of versions.slice(1).entries()) {
    const before = piecesOf(version, dialect);
    const count = lost.size + restored.size + moved.size;
    hasSeenEdit ||= showsEdit(block, drops, before, after);
    const removed = without(before, after);
    const added = new Set(hasSeenEdit && i >= recent ? [] : without(after, before).map(placed));
    for (const piece of gone)
      if (added.has(placed(piece)) && !(hasSeenEdit && (isKept(piece, fresh, removed) || isDropped(piece, drops))))
        lost.add(piece);
    const replaced = removed.filter((piece) => !inBase.has(placed(piece)));
    const isFew = replaced.length <= MOST_COMPARED && fresh.length + gone.length <= MOST_COMPARED;
    const restores = (piece: Piece, old: Piece): boolean =>
      piece.text === old.text ||
      (isFew &&
        keepsMost(old, piece) &&
        (!hasSeenEdit || lostWords(old, piece).length === 0 || sourceOf(piece, gone) !== undefined) &&
        gone.every((present) => distance(piece, old) < distance(piece, present)));
    for (const piece of fresh)
      if (replaced.some((old) => areAlongside(piece, old) && restores(piece, old))) restored.add(piece);
    for (const line of rearranged(block, base, before)) moved.add(line);
    if (lost.size + restored.size + moved.size > count) from = i + 1;
    after = before;
  }
  return { lines: [...asLines(lost, restored), ...moved], from, hasSeenEdit, alters: gone.length > 0 };
}

/** The texts around a choice of base. */
export interface Reset {
  base: string;
  /** The entry as the choice left it. */
  written: string;
  /** The pieces that it had before. */
  replaced: Set<string>;
}

export const textsIn = (bodies: readonly string[], dialect: Dialect): Set<string> =>
  new Set(bodies.flatMap((body) => piecesOf(body, dialect).map(({ text }) => text)));

const keepsNearlyAll = (piece: Piece, other: Piece): boolean =>
  4 * lostWords(piece, other).length <= wordsIn(piece).length;

/**
 * Whether a block reads as a copy of `older` rather than of the chosen base: it brings back what the spec replaced
 * in between, lacks what the spec added, or has again the text that gave way to the spec's.
 */
export function goesBackTo(body: string, older: string, reset: Reset, drops: Drop[], dialect: Dialect): boolean {
  const read = (text: string): Pieces => piecesOf(text, dialect);
  const [block, before, base, written] = [read(body), read(older), read(reset.base), read(reset.written)];
  // What the choice itself undid is settled, so only what differs from its result counts.
  const [gone, fresh] = [without(written, block), without(block, written)];
  const [removed, added] = [without(without(before, base), written), new Set(without(base, before).map(placed))];
  const isFew = gone.length + fresh.length + removed.length <= MOST_COMPARED;
  // Where the block still has the spec's rewording, new text that is like the old wording is only new text.
  const isHeld = (old: Piece): boolean =>
    base.some(
      (one) => added.has(placed(one)) && sourceOf(one, removed) === old && block.some((own) => holds(own, one, old)),
    );
  const open = isFew && base.length <= 4 * MOST_COMPARED ? removed.filter((old) => !isHeld(old)) : removed;
  const isBack = (piece: Piece): boolean => {
    const source = isFew ? sourceOf(piece, [...gone, ...open]) : undefined;
    return removed.some((old) => old.text === piece.text || (old === source && areAlongside(piece, old)));
  };
  if (fresh.some(isBack)) return true;
  const { replaced } = reset;
  return gone.some((piece) => {
    if (!added.has(placed(piece))) return false;
    if (!isFew) return true;
    const heirs = fresh.filter((one) => areAlongside(piece, one));
    if (heirs.some(({ text }) => replaced.has(text))) return true;
    const source = sourceOf(piece, removed);
    // The entry may have dropped that place before the choice, too.
    if ([piece, titleOf(base, piece)].some((one) => one && isDropped(one, drops)))
      return [source, titleOf(before, piece)].some((old) => old && replaced.size > 0 && !replaced.has(old.text));
    if (fresh.some((one) => keepsNearlyAll(piece, one))) return false;
    return !source || heirs.length === 0;
  });
}

/** What `result` undoes of the edits that led from `bases` to `current`, as the lines of a diff. */
export function findUndone(result: string, current: string, bases: readonly string[], dialect: Dialect): string[] {
  const [next, present] = [piecesOf(result, dialect), piecesOf(current, dialect)];
  const [gone, fresh] = [without(present, next), without(next, present)];
  const [lost, restored] = [new Set<Piece>(), new Set<Piece>()];
  const moved = new Set<string>();
  for (const base of bases.map((body) => piecesOf(body, dialect))) {
    for (const line of rearranged(next, present, base)) moved.add(line);
    const removed = without(base, present);
    const added = new Set(without(present, base).map(placed));
    for (const piece of gone) if (added.has(placed(piece)) && !isKept(piece, fresh, removed)) lost.add(piece);
    const isBack = (piece: Piece): boolean => {
      const source = fresh.length <= MOST_COMPARED ? sourceOf(piece, [...gone, ...removed]) : undefined;
      return removed.some((old) => areAlongside(piece, old) && (old === source || old.text === piece.text));
    };
    for (const piece of fresh) if (isBack(piece)) restored.add(piece);
  }
  return [...asLines(lost, restored), ...moved];
}
