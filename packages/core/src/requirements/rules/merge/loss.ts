// Finds the scenarios, sentences, steps and rows that a new text of a requirement would lose.

import { diffLines } from '../../../base/diff.ts';
import { pushAll } from '../../../base/result.ts';
import { fold } from '../../../base/suggest.ts';
import { isUnfilled } from '../../../markdown/template.ts';
import type { Dialect } from '../grammar/dialect.ts';
import { alignParts, partsOf, sameTitle } from '../grammar/parts.ts';
import { locateUnits, plainForm, type Unit, unitsOf } from '../grammar/units.ts';
import { Bag, saysSomething, wordsOf } from './likeness.ts';
import { isStandIn } from './stand-ins.ts';
import { inferRenames } from './successors.ts';

/** What replacing one body with another would do, beyond editing and adding. */
export interface Losses {
  scenarios: string[];
  /** `scenario` is empty for the statement. `text` is a unit, and `within` holds the lines that go whole with it. */
  lines: { scenario: string; text: string; isItem?: boolean; within: string[] }[];
  renamed: { from: string; to: string }[];
}

type Counted = Record<'whole' | 'said', Bag>;

const withoutStepWord = (key: string): string => key.replace(/^\*\*\p{Lu}+\*\*[:：]? ?/u, '');

export function findLosses(before: string, after: string, dialect: Dialect): Losses {
  const losses: Losses = { scenarios: [], lines: [], renamed: [] };
  if (after.slice(0, before.length) === before && (after[before.length] ?? '\n') === '\n') return losses;
  const old = partsOf(before, dialect);
  const parts = partsOf(after, dialect);
  const now = new Map(inferRenames(old, alignParts(old, parts)).map((part) => [part.key, part]));
  let bags: Counted[] | undefined;
  // A unit that only moved is still in the block as often as before.
  const isGone = ({ key }: Unit): boolean => {
    bags ??= [before, after].map((text) => {
      const units = unitsOf(text);
      return { whole: new Bag(units), said: new Bag(units.map(withoutStepWord)) };
    });
    const [was, is] = bags as [Counted, Counted];
    // An AND that moves to the head of another scenario becomes its WHEN or THEN.
    const [kind, unit] = stepOf(key, dialect) ? (['whole', key] as const) : (['said', withoutStepWord(key)] as const);
    return is[kind].count(unit) < was[kind].count(unit);
  };
  for (const part of old) {
    const { key, name, body } = part;
    const next = now.get(key);
    if (!next) losses.scenarios.push(name);
    else if (!sameTitle(part, next)) losses.renamed.push({ from: name, to: next.name });
    if (!next || next.body === body) continue;
    for (const lost of lostText(body, isUnfilled(next.body) ? '' : next.body, isGone, dialect))
      losses.lines.push({ scenario: name, ...lost });
  }
  return losses;
}

type Lost = Omit<Losses['lines'][number], 'scenario'>;

const MOST_INSERTED = 50;

function lostText(before: string, after: string, isGone: (unit: Unit) => boolean, dialect: Dialect): Lost[] {
  const units = locateUnits(before).filter(({ key }) => saysSomething(key));
  const old = units.map(({ key }) => key);
  const kept = unitsOf(after).filter((key) => saysSomething(key) && !isStandIn(key, old));
  const steps = new Set(kept.map((key) => stepOf(key, dialect)).filter(Boolean));
  const isWrapped = ({ start, end }: Unit): boolean => before.slice(start, end).includes('\n');
  const isStepGone = ({ key }: Unit): boolean =>
    steps.size > 0 && stepOf(key, dialect) !== '' && !steps.has(stepOf(key, dialect));
  const hunks = diffLines(old, kept);
  const inserted = hunks
    .flatMap(({ removed, added }) => (removed.length === 0 ? added : []))
    .slice(0, MOST_INSERTED)
    .filter((key) => !old.includes(key))
    .map((key) => wordsOf(key).join(' '));
  // A unit that moved and grew still has all its words in a row.
  const hasGrown = ({ key }: Unit): boolean => {
    const words = wordsOf(key).join(' ');
    return wordsOf(key).length >= 3 && inserted.some((unit) => ` ${unit} `.includes(` ${words} `));
  };
  const found: Lost[] = [];
  for (const { at, removed, added } of hunks) {
    const changed = units.slice(at, at + removed.length);
    // Most hunks only edit, and need no look at the rest of the block.
    const isPlainEdit = removed.length <= added.length && !changed.some((unit) => isStepGone(unit) || isWrapped(unit));
    if (isPlainEdit) continue;
    const gone = changed.filter(isGone);
    const unmatched = new Set(unreplaced(gone, added));
    const lost = gone.filter((unit) => (unmatched.has(unit) && !hasGrown(unit)) || isStepGone(unit));
    pushAll(found, withLines(before, lost));
    if (lost.length === 0) pushAll(found, linesCutOut(before, gone, added));
  }
  return found;
}

/** No other kind of step takes the place of a scenario's only WHEN or only THEN. */
const stepOf = (key: string, { step }: Dialect): string => fold(step.exec(key)?.[1] ?? '');

/** Adds to each lost unit the lines that it stands on, where nothing of them stays. */
function withLines(text: string, lost: readonly Unit[]): Lost[] {
  const found = lost.map(
    ({ key, start }): Lost => ({ text: key, isItem: /[-*+] $/.test(text.slice(start - 2, start)), within: [] }),
  );
  let first = 0;
  for (const [i, { start, end, passage }] of lost.entries()) {
    const lines = text.slice(start, end).split('\n');
    const endsLine = /^[ \t]*(?:\n|$)/.test(text.slice(end, end + 8));
    if (start === passage.start || /\n[ \t>]*$/.test(text.slice(Math.max(0, start - 40), start))) first = i;
    else if (i === 0 || text.slice(lost[i - 1]?.end, start).trim()) first = -1;
    if (first !== -1 && (endsLine || lines.length > 1)) {
      const line = text.slice(lost[first]?.start, start) + lines[0];
      for (const { within } of found.slice(first, i + 1)) within.push(line);
    }
    pushAll((found[i] as Lost).within, lines.slice(1));
    if (lines.length > 1) first = -1;
  }
  return found;
}

/** Lines with no full stop between them are one unit, so deleting one of them looks like an edit. */
function linesCutOut(text: string, edited: readonly Unit[], added: readonly string[]): Lost[] {
  const lines = edited.flatMap(({ start, end }) => text.slice(start, end).split('\n'));
  if (lines.length === edited.length) return [];
  const words = added.flatMap(wordsOf);
  let position = 0;
  const missing = lines.filter((line) => {
    const own = wordsOf(line);
    const isKept = own.every((word, i) => words[position + i] === word);
    if (isKept) position += own.length;
    return !isKept;
  });
  // With words left over, something was written in their place.
  return position < words.length ? [] : missing.map((line) => ({ text: plainForm(line), within: [line] }));
}

/** A removed unit counts as kept when the added ones hold this share of its words. */
const REWORDED_SHARE = 0.6;

/**
 * The removed units of a hunk that have nothing in their place. Fewer units are no loss when sentences were
 * joined or reworded, so they are matched by their words.
 */
function unreplaced(removed: Unit[], added: string[]): Unit[] {
  if (removed.length <= added.length) return [];
  const addedWords = added.flatMap(wordsOf);
  const pool = new Bag(addedWords);
  const ranked = removed.map((unit) => {
    const words = wordsOf(unit.key);
    return { unit, words, share: pool.overlap(words) / words.length };
  });
  let spareWords = addedWords.length;
  let spareUnits = added.length;
  const reworded = ranked
    .sort((a, b) => b.share - a.share)
    .filter(({ words }) => {
      if (pool.overlap(words) < REWORDED_SHARE * words.length) return true;
      pool.take(words);
      spareWords -= words.length;
      spareUnits--;
      return false;
    });
  const lost = reworded.filter(({ words }) => {
    const isReplaced = spareUnits-- > 0 || spareWords >= words.length;
    if (isReplaced) spareWords -= words.length;
    return !isReplaced;
  });
  return lost.map(({ unit }) => unit);
}
