// Finds what one side did to a run of pieces, in steps that are as small as can be told.

import { diffLines } from '../../../../base/diff.ts';
import { pushAll } from '../../../../base/result.ts';
import { alikePairs, Bag, wordsOf } from '../likeness.ts';
import type { Piece } from './pieces.ts';

/** The base's pieces from `from` up to `to`, and what stands in their place. */
export interface Replacement {
  from: number;
  to: number;
  added: Piece[];
}

/** A piece is taken for an edit of another when they share this many of their words. */
const EDITED_SHARE = 0.5;

const keysOf = (pieces: readonly Piece[]): string[] => pieces.map(({ key }) => key);

export function changesOf(base: readonly Piece[], side: readonly Piece[]): Replacement[] {
  const runs: Replacement[] = [];
  let growth = 0;
  for (const { at, removed, added } of diffLines(keysOf(base), keysOf(side))) {
    const pieces = side.slice(at + growth, at + growth + added.length);
    const last = runs.at(-1);
    // A diff that would cost too much comes as a removal and an addition, which are one replacement.
    if (last?.to === at) Object.assign(last, { to: at + removed.length, added: [...last.added, ...pieces] });
    else runs.push({ from: at, to: at + removed.length, added: pieces });
    growth += added.length - removed.length;
  }
  return runs.flatMap((run) => stepsOf(base, run));
}

/** A diff joins the edits of neighbours, but a WHEN and its THEN are edited on their own. */
function stepsOf(base: readonly Piece[], run: Replacement): Replacement[] {
  const { from, to, added } = run;
  const removed = base.slice(from, to);
  if (removed.length === 0 || added.length === 0 || removed.length + added.length === 2) return [run];
  const pairs: { from: number; to: number }[] = [];
  for (const pair of alikePairs(keysOf(removed), keysOf(added), EDITED_SHARE))
    if (pairs.every((other) => (other.from - pair.from) * (other.to - pair.to) > 0)) pairs.push(pair);
  pairs.sort((a, b) => a.from - b.from).push({ from: removed.length, to: added.length });

  const steps: Replacement[] = [];
  const oneToOne = (at: number, pieces: Piece[]): Replacement[] =>
    pieces.map((piece, i) => ({ from: from + at + i, to: from + at + i + 1, added: [piece] }));
  let [old, now] = [0, 0];
  for (const pair of pairs) {
    const between = added.slice(now, pair.to);
    if (between.length === pair.from - old) pushAll(steps, oneToOne(old, between));
    else steps.push({ from: from + old, to: from + pair.from, added: between });
    pushAll(steps, oneToOne(pair.from, added.slice(pair.to, pair.to + 1)));
    [old, now] = [pair.from + 1, pair.to + 1];
  }
  return isRegrouped(base, steps) || isSplitOrJoined(base, steps) ? [run] : steps;
}

/** Whether a sentence went from one passage to another, as when a paragraph is split. */
function isRegrouped(base: readonly Piece[], steps: readonly Replacement[]): boolean {
  const origins = new Map<string, Replacement>();
  for (const step of steps)
    for (const { units } of base.slice(step.from, step.to)) for (const { key } of units) origins.set(key, step);
  return steps.some((step) =>
    step.added.some(({ units }) => units.some(({ key }) => (origins.get(key) ?? step) !== step)),
  );
}

/** Whether most words of a piece that was added or removed come from its edited neighbour, or have gone into it. */
function isSplitOrJoined(base: readonly Piece[], steps: readonly Replacement[]): boolean {
  const wordsIn = (pieces: readonly Piece[]): string[] => keysOf(pieces).flatMap(wordsOf);
  const real = steps
    .map(({ from, to, added }) => ({ old: wordsIn(base.slice(from, to)), now: wordsIn(added) }))
    .filter(({ old, now }) => old.length + now.length > 0);
  return real.some((step, at) => {
    if (step.old.length > 0 && step.now.length > 0) return false;
    const [own, other] = step.now.length > 0 ? (['now', 'old'] as const) : (['old', 'now'] as const);
    return [real[at - 1], real[at + 1]].some((edit) => {
      const passed = new Bag(edit?.[other] ?? []);
      passed.take(edit?.[own] ?? []);
      return passed.overlap(step[own]) >= Math.max(3, step[own].length / 2);
    });
  });
}
