// The three-way merge of a statement, or of a scenario's steps: by passage, and within one by sentence.

import { pushAll } from '../../../../base/result.ts';
import { unitsOf } from '../../grammar/units.ts';
import { Bag, saysSomething } from '../likeness.ts';
import { keepsAntecedents, keepsMoves } from '../order.ts';
import { type Conflict, changedSide, eachOf, type Merging, type Side, settle, type Versions } from '../sides.ts';
import { type Cluster, clustersOf } from './clusters.ts';
import { keepsCompany } from './company.ts';
import { keepsLists, renumbered } from './numbering.ts';
import { asOne, joinPieces, linesOf, marksOf, type Piece, piecesOf, sentencesOf, withoutUnits } from './pieces.ts';
import { asWholes, keepsStructures } from './structures.ts';
import { twinsIn } from './twins.ts';

type Region = Versions<Piece[]>;

type Merger = (texts: Versions<string>, where: string, merging: Merging) => string;

const mergeCoarsely: Merger = (texts, where, merging) => mergeUnits(texts, where, merging, true);

/**
 * Keeps the current text's bytes wherever the incoming text says nothing new. It merges as finely as it can without
 * putting text where neither side had it: by unit, or with tables and fences whole, or else not at all.
 */
export function mergeText(texts: Versions<string>, where: string, merging: Merging): string {
  for (const merge of [mergeWithoutTwins, mergeCoarsely]) {
    const conflicts: Conflict[] = [];
    const plain = merge(texts, where, { ...merging, conflicts, take: undefined });
    const taking = (take: Side): string => (conflicts.length > 0 ? merge(texts, where, { ...merging, take }) : plain);
    // Both results must be sound, so that a conflict covers the same text whichever side is then taken.
    const results = { current: taking('current'), incoming: taking('incoming') };
    if (![...new Set(Object.values(results))].every((one) => isSound(one, texts))) continue;
    if (conflicts.length === 0 && !keepsOrder(plain, texts)) continue;
    if (!merging.take) pushAll(merging.conflicts, conflicts);
    return merging.take ? results[merging.take] : plain;
  }
  return settle(merging, where, texts, (text) => text.trim() || null);
}

const isSound = (merged: string, texts: Versions<string>): boolean =>
  keepsStructures(merged, texts) && keepsCompany(merged, texts) && keepsLists(merged, texts);

function keepsOrder(merged: string, texts: Versions<string>): boolean {
  const [units, versions] = [unitsOf(merged), eachOf(texts, unitsOf)];
  return keepsMoves(units, versions) && keepsAntecedents(units, versions);
}

function mergeWithoutTwins(texts: Versions<string>, where: string, merging: Merging): string {
  const known = merging.conflicts.length;
  const merged = mergeUnits(texts, where, merging);
  const twins = merging.conflicts.length > known ? [] : twinsIn(merged, texts);
  if (twins.length === 0) return merged;
  for (const twin of twins)
    settle(
      merging,
      `${where}, where each puts this in another place`,
      { base: [], ...twin },
      ([one]) => one?.key ?? null,
    );
  const loser = merging.take === 'incoming' ? 'current' : 'incoming';
  const going = new Set(twins.flatMap((twin) => twin[loser].map(({ start }) => start)));
  const rest = withoutUnits(texts[loser], (_, start) => going.has(start));
  return mergeUnits({ ...texts, [loser]: rest }, where, { ...merging, take: merging.take ?? 'current' });
}

function mergeUnits(texts: Versions<string>, where: string, merging: Merging, isCoarse = false): string {
  const known = merging.conflicts.length;
  const read = eachOf(texts, piecesOf);
  const region = eachOf(read, ({ pieces }) => (isCoarse ? asWholes(pieces) : pieces));
  const conflict = (sides: Region): Piece[] => settle(merging, where, sides, (run) => joinPieces(run).trim() || null);
  const bySentence = (sides: Region): Piece[] => plainChoice(sides) ?? byLine(sides) ?? conflict(sides);
  const byPassage = (sides: Region): Piece[] => {
    const { base, current, incoming } = sides;
    const isProse = [base, current, incoming].every(
      (run) => (isCoarse ? run.length === 1 : run.length > 0) && run.every(({ kind }) => kind === 'prose'),
    );
    const isOneUnit = [base, current, incoming].every((run) => run.length === 1 && run[0]?.units.length === 1);
    if (!isProse || isOneUnit || joinPieces(base) === joinPieces(current)) return bySentence(sides);
    return asOne(current[0] as Piece, mergeRuns(eachOf(sides, sentencesOf), bySentence));
  };
  const pieces = mergeRuns({ ...region, incoming: withMarksOf(region.current, region.incoming) }, byPassage);
  const merged = joinPieces(pieces) + read.current.tail;
  if (merging.conflicts.length > known) return merged;
  return renumbered(withoutRevived(merged, region, where, merging), [region.current, region.incoming]);
}

/** `resolve` gives the pieces for each region that the incoming side changed. */
function mergeRuns(region: Region, resolve: (region: Region) => Piece[]): Piece[] {
  const { length } = region.base;
  const merged: Piece[] = [];
  const shift = { current: 0, incoming: 0 };
  let position = 0;
  let followsIncoming = false;
  const take = (to: number, changes: Cluster['changes']): void => {
    const from = { current: position + shift.current, incoming: position + shift.incoming };
    for (const change of changes) shift[change.side] += change.added.length - (change.to - change.from);
    const sides = {
      base: region.base.slice(position, to),
      current: region.current.slice(from.current, to + shift.current),
      incoming: region.incoming.slice(from.incoming, to + shift.incoming),
    };
    const isIncoming = changes.some(({ side }) => side === 'incoming');
    pushAll(merged, withLead(isIncoming ? resolve(sides) : sides.current, sides, followsIncoming));
    followsIncoming = isIncoming && sides.incoming.length !== sides.base.length;
    position = to;
  };
  for (const { from, to, changes } of [...clustersOf(region), { from: length, to: length, changes: [] }]) {
    while (position < from) take(position + 1, []);
    take(to, changes);
  }
  return merged;
}

/** The current lead stays, unless the incoming side alone nested or numbered the piece anew, or changed what it follows. */
function withLead(pieces: Piece[], sides: Region, followsIncoming: boolean): Piece[] {
  const [first, ...rest] = pieces;
  const { base, current, incoming } = eachOf(sides, ([piece]) => piece);
  if (!first || !base || !current || !incoming || current.kind !== incoming.kind) return pieces;
  const isIncoming = base.shape === current.shape && (incoming.shape !== base.shape || followsIncoming);
  const { lead, shape } = isIncoming ? incoming : current;
  return [{ ...first, lead, shape }, ...rest];
}

/** A list that mixes two bullet marks is two lists, so incoming items take the current text's. */
function withMarksOf(current: readonly Piece[], incoming: readonly Piece[]): Piece[] {
  const marks = new Map(current.map(({ shape, lead }) => [shape, marksOf(lead)]));
  return incoming.map((piece) => {
    const { shape, lead, kind } = piece;
    const own = kind === 'prose' && shape.endsWith('-') ? marks.get(shape) : undefined;
    return own ? { ...piece, lead: lead.slice(0, -marksOf(lead).length) + own } : piece;
  });
}

const sameKeys = (a: readonly Piece[], b: readonly Piece[]): boolean => a.length === b.length && holds(a, b);

/** Whether `run` has all of `others`, in their order. */
function holds(run: readonly Piece[], others: readonly Piece[]): boolean {
  let found = 0;
  for (const { key } of run) if (key === others[found]?.key) found++;
  return found === others.length;
}

/** The side that changed, or that added all that the other did. */
function plainChoice(sides: Region): Piece[] | undefined {
  const { base, current, incoming } = sides;
  const side = changedSide(sides, sameKeys);
  if (side) return sides[side];
  if (base.length > 0) return undefined;
  return holds(current, incoming) ? current : holds(incoming, current) ? incoming : undefined;
}

/** Lines with no full stop between them are one unit. Edits to different ones both land, as they do in git. */
function byLine(sides: Region): Piece[] | undefined {
  if (Object.values(sides).some((run) => run.length !== 1 || run[0]?.units.length !== 1)) return undefined;
  const lines = eachOf(sides, ([piece]) => linesOf(piece as Piece));
  if (clustersOf(lines).some(({ changes }) => changes.length > 1)) return undefined;
  return asOne(
    sides.current[0] as Piece,
    mergeRuns(lines, ({ incoming }) => incoming),
  );
}

/** A diff sees a move as a removal and an addition, which would bring back a unit that the other side removed. */
function withoutRevived(merged: string, region: Region, where: string, merging: Merging): string {
  const keys = eachOf(region, (pieces) => pieces.flatMap(({ units }) => units.map(({ key }) => key)));
  const bags = eachOf(keys, (own) => new Bag(own));
  const now = new Bag(unitsOf(merged));
  const surplus = [...new Set(keys.base)].flatMap((key) => {
    const counts = eachOf(bags, (bag) => bag.count(key));
    const fewer = Math.min(counts.current, counts.incoming);
    const isRevived = Math.max(counts.current, counts.incoming) === counts.base && now.count(key) > fewer;
    if (!isRevived || fewer === counts.base || !saysSomething(key)) return [];
    const wanted = settle(merging, where, counts, (count) => (count === fewer ? null : key));
    return Array<string>(Math.max(0, now.count(key) - wanted)).fill(key);
  });
  if (surplus.length === 0) return merged;
  const going = new Bag(surplus);
  return withoutUnits(merged, (key) => {
    const goes = going.count(key) > 0;
    going.take([key]);
    return goes;
  });
}
