// Finds the scenarios and lines that a new text of a requirement would lose.

import { diffLines } from '../../../base/diff.ts';
import { fold } from '../../../base/suggest.ts';
import { isUnfilled } from '../../../markdown/template.ts';
import type { Dialect } from '../grammar/dialect.ts';
import { alignParts, normalizedLines, partsOf } from '../grammar/parts.ts';

/** What replacing one body with another would do, beyond editing and adding. */
export interface Losses {
  scenarios: string[];
  /** `scenario` is empty for a line of the statement. */
  lines: { scenario: string; text: string }[];
  renamed: { from: string; to: string }[];
}

export function findLosses(before: string, after: string, dialect: Dialect): Losses {
  const losses: Losses = { scenarios: [], lines: [], renamed: [] };
  if (after.slice(0, before.length) === before && (after[before.length] ?? '\n') === '\n') return losses;
  const old = partsOf(before, dialect);
  const now = new Map(alignParts(old, partsOf(after, dialect)).map((part) => [part.key, part]));
  const linesBefore = new Bag(normalizedLines(before));
  const linesAfter = new Bag(normalizedLines(after));
  for (const { key, name, body } of old) {
    const next = now.get(key);
    if (!next) losses.scenarios.push(name);
    else if (next.name !== name) losses.renamed.push({ from: name, to: next.name });
    if (!next || next.body === body) continue;
    const lines = normalizedLines(body).filter(saysSomething);
    const kept = isUnfilled(next.body) ? [] : normalizedLines(next.body).filter(saysSomething);
    const steps = new Set(kept.flatMap((line) => stepOf(line, dialect)));
    const isStepGone = (line: string): boolean =>
      steps.size > 0 && stepOf(line, dialect).some((step) => !steps.has(step));
    for (const { removed, added } of diffLines(lines, kept)) {
      // A line that only moved is still in the block as often as before.
      const gone = removed.filter((line) => linesAfter.count(line) < linesBefore.count(line));
      const lost = new Set(unreplaced(gone, added));
      for (const text of gone) if (lost.has(text) || isStepGone(text)) losses.lines.push({ scenario: name, text });
    }
  }
  return losses;
}

const saysSomething = (line: string): boolean => /[\p{L}\p{N}]/u.test(line);

/** No other kind of line takes the place of a scenario's only WHEN or only THEN. */
const stepOf = (line: string, { step }: Dialect): string[] => step.exec(line)?.slice(1).map(fold) ?? [];

/** A set that counts repeats. */
export class Bag {
  private readonly counts = new Map<string, number>();

  constructor(items: Iterable<string>) {
    for (const item of items) this.counts.set(item, this.count(item) + 1);
  }

  count(item: string): number {
    return this.counts.get(item) ?? 0;
  }

  /** How many of the items it holds, counting repeats. */
  overlap(items: readonly string[]): number {
    let held = 0;
    for (const [item, count] of new Bag(items).counts) held += Math.min(count, this.count(item));
    return held;
  }

  take(items: readonly string[]): void {
    for (const item of items) this.counts.set(item, Math.max(0, this.count(item) - 1));
  }
}

const wordsOf = (line: string): string[] =>
  line.toLowerCase().match(/[\u3040-\u9fff]|[^\P{L}\u3040-\u9fff]+|\p{N}+/gu) ?? [];

/** A removed line counts as kept when the added lines hold this share of its words. */
const REWRAPPED_SHARE = 0.6;

/**
 * The removed lines of a hunk that have nothing in their place. Fewer lines are no loss when the text was
 * only wrapped anew or reworded, so lines are matched by their words.
 */
function unreplaced(removed: string[], added: string[]): string[] {
  if (removed.length <= added.length) return [];
  const addedWords = added.flatMap(wordsOf);
  const pool = new Bag(addedWords);
  const ranked = removed.map((text, index) => {
    const words = wordsOf(text);
    return { text, index, words, share: pool.overlap(words) / words.length };
  });
  let spareWords = addedWords.length;
  let spareLines = added.length;
  const reworded = ranked
    .sort((a, b) => b.share - a.share)
    .filter(({ words }) => {
      if (pool.overlap(words) < REWRAPPED_SHARE * words.length) return true;
      pool.take(words);
      spareWords -= words.length;
      spareLines--;
      return false;
    });
  const lost = reworded.filter(({ words }) => {
    const isReplaced = spareLines-- > 0 || spareWords >= words.length;
    if (isReplaced) spareWords -= words.length;
    return !isReplaced;
  });
  return lost.sort((a, b) => a.index - b.index).map(({ text }) => text);
}
