// A row means what its table's head says, and a line of code what its parents say. This finds a merge that breaks that.

import { entryOf } from '../../../../base/memo.ts';
import { type Passage, passagesOf } from '../../grammar/passages.ts';
import { cellsOf, unitsIn } from '../../grammar/units.ts';
import type { Versions } from '../sides.ts';
import { type Fence, fencesIn } from './code-lines.ts';
import { joinPieces, type Piece } from './pieces.ts';

interface Structures {
  /** By row, the cells of each head that it stands under. A head itself has none. */
  heads: Map<string, string[][]>;
  /** By line of code, each chain of parents that it stands under, and the reverse. */
  places: Map<string, Set<string>>;
  lines: Map<string, Set<string>>;
  /** How many fences do not close their brackets, or are JSON that does not parse. */
  broken: number;
}

function isBroken({ language, lines }: Fence): boolean {
  const text = lines.map(({ unit }) => unit.key).join('\n');
  return text.split(/[[{]/).length !== text.split(/[\]}]/).length || (language === 'json' && !isJson(text));
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function structuresOf(text: string): Structures {
  const passages = passagesOf(text);
  const fences = fencesIn(passages);
  const found: Structures = {
    heads: new Map(),
    places: new Map(),
    lines: new Map(),
    broken: fences.filter(isBroken).length,
  };
  let head: string[] = [];
  for (const [i, passage] of passages.entries()) {
    if (passage.kind !== 'row') continue;
    const row = unitsIn(passage)[0]?.key ?? '';
    const isHead = !continuesTable(passage, passages[i - 1]);
    entryOf(found.heads, row, () => []).push(isHead ? [] : head);
    if (isHead) head = cellsOf(row);
  }
  for (const { unit, parents } of fences.flatMap(({ lines }) => lines)) {
    const place = parents.join('\n');
    entryOf(found.places, unit.key, () => new Set()).add(place);
    entryOf(found.lines, place, () => new Set()).add(unit.key);
  }
  return found;
}

type Nested = Pick<Passage, 'kind' | 'depth'>;

/** A head stands one level above its rows. */
const continuesTable = (row: Nested, before?: Nested): boolean =>
  row.kind === 'row' && before?.kind === 'row' && row.depth >= before.depth;

/** A column may have another title, but not another place. */
const sameColumns = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((cell, at) => cell === b[at] || !b.includes(cell));

/** Whether the `other` side has given a place another name, and kept a line of it. */
const isRenamed = (from: string, to: string, side: Structures, other: Structures): boolean =>
  from.split('\n').length === to.split('\n').length &&
  !other.lines.has(from) &&
  !side.lines.has(to) &&
  [...(side.lines.get(from) ?? [])].some((line) => /\w/.test(line) && other.lines.get(to)?.has(line));

/** Whether each row and each line of code stands where one of the sides had it. */
export function keepsStructures(merged: string, texts: Versions<string>): boolean {
  if (!/```|~~~|\|/.test(merged)) return true;
  const [result, current, incoming] = [structuresOf(merged), structuresOf(texts.current), structuresOf(texts.incoming)];
  const inEither = (has: (side: Structures, other: Structures) => boolean | undefined): boolean =>
    Boolean(has(current, incoming) || has(incoming, current));
  const isRowPlaced = (row: string, head: string[]): boolean =>
    inEither(({ heads }) => heads.get(row)?.some((own) => sameColumns(own, head)));
  const isLinePlaced = (line: string, place: string): boolean =>
    inEither(({ places }) => places.get(line)?.has(place)) ||
    inEither((side, other) => [...(side.places.get(line) ?? [])].some((own) => isRenamed(own, place, side, other)));
  return (
    result.broken <= Math.max(current.broken, incoming.broken) &&
    [...result.heads].every(([row, heads]) => heads.every((head) => isRowPlaced(row, head))) &&
    [...result.places].every(([line, places]) => [...places].every((place) => isLinePlaced(line, place)))
  );
}

/** The pieces with each table and each fence as one, which is then merged whole or not at all. */
export function asWholes(pieces: readonly Piece[]): Piece[] {
  const groups: Piece[][] = [];
  let isInFence = false;
  for (const [i, piece] of pieces.entries()) {
    if (isInFence || continuesTable(piece, pieces[i - 1])) groups.at(-1)?.push(piece);
    else groups.push([piece]);
    if (piece.kind === 'code') isInFence = !isInFence || piece.key !== '```';
  }
  return groups.map((group) => {
    const first = group[0] as Piece;
    if (group.length === 1) return first;
    const [key, text] = [group.map((one) => one.key).join('\n'), joinPieces(group).slice(first.lead.length)];
    return { ...first, key, text, units: group.flatMap(({ units }) => units) };
  });
}
