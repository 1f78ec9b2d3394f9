// Ranks requirements and scenarios by how well they match some words.

import { defined } from '../../base/result.ts';
import { escapeRegExp } from '../../base/text.ts';
import type { Spec } from './grammar/spec.ts';

/** A requirement that matches, with the scenario that matches best where that says more than the requirement does. */
export interface SearchMatch {
  capability: string;
  requirement: string;
  scenario?: string;
  file: string;
  line: number;
}

const MOST_TERMS = 32;
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー`;
const WORD = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu');
/** English endings, so that "loans" finds "loan". A term matches the start of a word, which covers the other way. */
const ENDING = /(?<=^[a-z]{3,})(?:ies|ing|ed|es|(?<!s)s|e|y)$/;

const normal = (text: string): string => text.normalize('NFKC').toLowerCase();

/** A script with no spaces between its words is matched by pairs of characters. */
export function termsOf(text: string): RegExp[] {
  const sources = Array.from(normal(text).matchAll(WORD), ([word, unspaced]) => {
    if (!unspaced)
      return String.raw`(?<![a-z\d])${escapeRegExp(word.replace(ENDING, ''))}${/^\d+$/.test(word) ? '(?!\\d)' : ''}`;
    const letters = [...unspaced];
    return letters.length === 1 ? letters : letters.slice(1).map((letter, i) => letters[i] + letter);
  });
  return [...new Set(sources.flat())].slice(0, MOST_TERMS).map((source) => new RegExp(source));
}

export function holdsAny(text: string, terms: readonly RegExp[]): boolean {
  const plain = normal(text);
  return terms.some((term) => term.test(plain));
}

/** What a term is worth in each place. */
const WORTH = { name: 3, scenario: 2, text: 1, capability: 0.5 };

export function rankMatches(
  terms: readonly RegExp[],
  specs: readonly (Spec & { capability: string; file: string })[],
): SearchMatch[] {
  const hits = (...places: [text: string, worth: number][]): number[] => {
    const texts = places.map(([text, worth]) => [normal(text), worth] as const);
    return terms.map((term) => texts.find(([text]) => term.test(text))?.[1] ?? 0);
  };
  const all = specs.flatMap(({ capability, file, purpose, requirements }) =>
    requirements.map(({ name, line, statement, scenarios }) => {
      const own = hits([name, WORTH.name], [statement, WORTH.text], [`${capability} ${purpose}`, WORTH.capability]);
      const inner = scenarios.map((one) => ({
        ...one,
        found: hits([one.name, WORTH.scenario], [one.steps, WORTH.text]),
      }));
      const found = own.map((worth, i) => inner.reduce((most, one) => Math.max(most, one.found[i] ?? 0), worth));
      return { place: { capability, requirement: name, file, line }, own, inner, found };
    }),
  );
  // A rare word says more than a common one.
  const rarity = terms.map((_, i) => Math.log(1 + all.length / (1 + all.filter(({ found }) => found[i]).length)));
  const sum = (worths: readonly number[]): number =>
    worths.reduce((total, worth, i) => total + worth * (rarity[i] ?? 0), 0);
  const ranked = all.flatMap(({ place, own, inner, found }) => {
    if (!found.some(Boolean)) return [];
    const gains = inner.map((one) => ({
      one,
      gain: sum(one.found.map((worth, i) => Math.max(0, worth - (own[i] ?? 0)))),
    }));
    const best = gains.reduce<(typeof gains)[number] | undefined>(
      (top, next) => (next.gain > (top?.gain ?? 0) ? next : top),
      undefined,
    )?.one;
    const match = defined({ ...place, scenario: best?.name, line: best?.line ?? place.line });
    return { match, covered: sum(found.map(Math.sign)), score: sum(found) };
  });
  return ranked.sort((a, b) => b.covered - a.covered || b.score - a.score).map(({ match }) => match);
}
