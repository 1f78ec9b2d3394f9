// Tells which scenario a test is named after. A wrong binding is worse than none, so a doubt binds nothing.

import { entryOf } from '../../base/memo.ts';
import { basename } from '../../base/paths.ts';
import type { ScenarioName, TestResult } from '../types.ts';
import { type Found, hasSigns, isUnspaced, Phrases, phraseOf, signedPhraseOf, wordsIn } from './phrases.ts';
import { withoutParameters } from './test-id.ts';

/** A scenario under one of its names. */
export interface Titled<S> extends ScenarioName {
  of: S;
}

/** What a phrase names. */
interface Phrase<S> {
  text: string;
  /** The scenarios with this title. */
  titled: Titled<S>[];
  isRequirement?: true;
  isCapability?: true;
  /** One of those titles has a sign, such as `<`. */
  isSigned?: boolean;
  /** It is a requirement's name and then one of its titles, as agents are told to write. `word` is for a title of one word. */
  whole?: 'word' | 'words';
  /** The same scenarios, by the requirement or the capability that a test names too. */
  byPlace?: Map<string, Set<S>>;
}

type Mention<S> = Found<Phrase<S>>;

/** A test's name or its group's, and the paths around that. */
interface Searched {
  text: string;
  words: readonly string[];
  around: readonly (string | undefined)[];
  isGroup: boolean;
}

/** `doubtful` lists the scenarios that have the title, where the test does not say which it is about. */
export type Match<S> = { bound: S } | { doubtful: readonly Titled<S>[] };

const NEGATIONS = new Set('not no non never un without t cannot cant dont doesnt 不 未 非 无 無 没 沒'.split(' '));

const isHeading = ({ value }: Mention<unknown>): boolean => Boolean(value.isRequirement || value.isCapability);

const isTitle = ({ value }: Mention<unknown>): boolean => value.titled.length > 0;

const overlap = (a: Mention<unknown>, b: Mention<unknown>): boolean => a.start < b.end && b.start < a.end;

/** Of phrases that overlap, the text means the longest. */
const longestOf = <S>(found: Mention<S>[]): Mention<S>[] =>
  found.length < 2
    ? found
    : found.filter(
        (one) => !found.some((other) => other.value.text.length > one.value.text.length && overlap(one, other)),
      );

/** The longest title that some words hold, unless they deny it. `last` is where they end, before any parameters. */
function titleAmong<S>(found: readonly Mention<S>[], words: readonly string[], last: () => number) {
  let best: Mention<S> | undefined;
  for (const one of found) {
    const { value, start, end } = one;
    if (!isTitle(one) || value.text.length < (best?.value.text.length ?? 0)) continue;
    // Before other words, a requirement's name is the test's group, and a single word is only a word.
    const mustEnd = isHeading(one) || end - start === 1 || value.whole === 'word';
    if (!NEGATIONS.has(words[start - 1] ?? '') && (!mustEnd || end >= last())) best = one;
  }
  return best;
}

/** Three words tell a title from chance. Two Chinese or Japanese characters count as a word, or four as a run of their own. */
function isTelling(title: string, text: string): boolean {
  if (/^(?:[a-z\d]+[ _-]+){2}[a-z\d]/i.test(title)) return true;
  const words = wordsIn(title.toLowerCase());
  const size = words.reduce((sum, word) => sum + (isUnspaced(word) ? 0.5 : 1), 0);
  if (size >= 3 || size < 2 || !words.some(isUnspaced)) return size >= 3;
  return text.split(/[^\p{L}\p{N}]+/u).some((run) => phraseOf(run) === words.join(''));
}

/** Many runners put ` > ` between groups. The name of a function can have no signs, and is not held to them. */
function withSameSigns<S>({ titled, isSigned }: Phrase<S>, text: string): Titled<S>[] {
  const joined = text.replaceAll(' > ', ' ');
  if (!hasSigns(joined) && (!isSigned || !/\s/.test(text))) return titled;
  const forms = [text, joined].map(signedPhraseOf);
  return titled.filter(({ scenario }) => forms.some((form) => form.includes(signedPhraseOf(scenario))));
}

/** Gives the function that matches one test. */
export function nameMatcher<S>(scenarios: readonly Titled<S>[]): (test: TestResult) => Match<S> | undefined {
  const phrases = new Phrases<Phrase<S>>();
  const known = new Map<string, Phrase<S>>();
  const add = (text: string): Phrase<S> => phrases.entry(text, () => ({ text, titled: [] }));
  const phraseFor = (name: string): Phrase<S> => entryOf(known, name, () => add(phraseOf(name)));
  for (const one of scenarios) {
    const [title, requirement] = [phraseFor(one.scenario), phraseFor(one.requirement)];
    title.titled.push(one);
    requirement.isRequirement = true;
    phraseFor(basename(one.capability)).isCapability = true;
    if (title.text === '' || requirement.text === '') continue;
    const joined = add(requirement.text + title.text);
    joined.titled.push(one);
    joined.whole = /^[a-z]+$/i.test(one.scenario) ? 'word' : 'words';
  }

  function byPlace(titled: readonly Titled<S>[]): Map<string, Set<S>> {
    const places = new Map<string, Set<S>>();
    for (const one of titled) {
      const [requirement, capability] = [phraseFor(one.requirement).text, phraseFor(basename(one.capability)).text];
      for (const place of ['\n', `${requirement}\n`, `\n${capability}`, `${requirement}\n${capability}`])
        entryOf(places, place, () => new Set()).add(one.of);
    }
    return places;
  }

  const paths = new Map<string, Mention<S>[]>();
  const inPath = (path = ''): Mention<S>[] => entryOf(paths, path, () => phrases.find(wordsIn(path)));

  function matchIn(text: string, around: readonly (string | undefined)[], isGroup: boolean): Match<S> | undefined {
    const words = wordsIn(text);
    const all = phrases.find(words);
    return all.some(isTitle) ? matchAmong(longestOf(all), { text, words, around, isGroup }) : undefined;
  }

  function matchAmong(found: Mention<S>[], { text, words, around, isGroup }: Searched): Match<S> | undefined {
    const title = titleAmong(found, words, () => (isGroup ? Infinity : wordsIn(withoutParameters(text)).length));
    if (!title) return undefined;
    const { value: phrase } = title;
    phrase.isSigned ??= phrase.titled.some(({ scenario }) => hasSigns(scenario));
    const titled = withSameSigns(phrase, text);
    const [first] = titled;
    if (!first) return undefined;
    const beside = found.filter((one) => one !== title && isHeading(one));
    // A test that names another requirement is about that one, though its scenario may be on another branch.
    const isPlaced = beside.some(
      ({ value, start, end }) => value.isRequirement && !value.isCapability && end - start > 1,
    );
    const isEnough = phrase.whole !== undefined || (!isPlaced && isTelling(first.scenario, text));
    if (titled.length === 1 && (isEnough || beside.some(({ value }) => value === phraseFor(first.requirement))))
      return { bound: first.of };

    const names = [...beside, ...around.flatMap(inPath).filter(isHeading)]
      .map(({ value }) => value.text)
      .sort((a, b) => b.length - a.length);
    const places = [
      ...names.flatMap((name) => [...names.map((other) => `${name}\n${other}`), `${name}\n`]),
      ...(isPlaced && !isEnough ? [] : names.map((name) => `\n${name}`)),
      ...(isEnough ? ['\n'] : []),
    ];
    phrase.byPlace ??= byPlace(phrase.titled);
    const candidates = titled.length === phrase.titled.length ? phrase.byPlace : byPlace(titled);
    const [only, other] = candidates.get(places.find((place) => candidates.has(place)) ?? '') ?? [];
    return only !== undefined && other === undefined ? { bound: only } : { doubtful: titled };
  }

  const groups = new Map<string, Match<S> | null>();
  return ({ name, suite, file }) => {
    const own = matchIn(name, [suite, file], false);
    // A group, class or file that is named after a scenario holds its tests.
    if (own || suite === undefined || !inPath(suite).some(isTitle)) return own;
    return entryOf(groups, `${suite}\n${file}`, () => matchIn(suite, [file], true) ?? null) ?? undefined;
  };
}
