// Binds the tests of a run to scenarios, by their names and by stored links.

import { entryOf } from '../../base/memo.ts';
import type { TestResult } from '../types.ts';
import { type Exemption, type Link, type Links, scenarioFinder } from './links.ts';
import { type Match, nameMatcher, type Titled } from './match-names.ts';
import { type Meaning, type SpecScenario, sameMeaning } from './scenarios.ts';
import { type TestName, testId } from './test-id.ts';

/** One test of one scenario. */
export interface Pair extends TestName {
  scenario: SpecScenario;
  /** Absent for a link whose test the run lacks. */
  result?: TestResult;
  isNamed?: true;
  /** The change's link, and that of an earlier archive. */
  own?: Link;
  landed?: Link;
}

/** A scenario with all that is bound to it. */
export interface Bound {
  scenario: SpecScenario;
  pairs: Pair[];
  /** A test that has its title, and may be about another scenario. `twin` is a capability with the very same names. */
  doubtful?: { test: TestResult; twin?: string };
  exemption?: Exemption;
  /** The change has a link or an exemption for it. */
  isOwn?: true;
}

/** Of two checks that run one test, the worse outcome counts. */
const RANKS = { skipped: 0, passed: 1, failed: 2 };

const worse = (a: TestResult | undefined, b: TestResult): TestResult =>
  a && RANKS[a.outcome] >= RANKS[b.outcome] ? a : b;

type Matcher = (test: TestResult) => Match<SpecScenario> | null;

/** Matching names is most of the work, and one call can bind a run before and after it edits the links. */
const matchers = new WeakMap<readonly SpecScenario[], Matcher>();

function matcherOf(scenarios: readonly SpecScenario[]): Matcher {
  // A test that is named after a scenario stays with it through a rename.
  const titles: Titled<SpecScenario>[] = [];
  for (const of of scenarios)
    for (const { capability, requirement, scenario } of of.edit && of.edit !== 'added' && of.was ? [of, of.was] : [of])
      titles.push({ capability, requirement, scenario, of });
  const [match, known] = [nameMatcher(titles), new Map<TestResult, ReturnType<Matcher>>()];
  return (test) => entryOf(known, test, () => match(test) ?? null);
}

export function bindTests(
  scenarios: readonly SpecScenario[],
  tests: readonly TestResult[],
  links: { own: Links; landed: Links },
): Bound[] {
  const all = new Map(scenarios.map((scenario): [SpecScenario, Bound] => [scenario, { scenario, pairs: [] }]));
  const pairs = new Map<Bound, Map<string, Pair>>();
  const pairOf = (bound: Bound, { name, suite }: TestName): Pair =>
    entryOf(
      entryOf(pairs, bound, () => new Map()),
      testId({ name, suite }),
      () => ({ scenario: bound.scenario, name, suite }),
    );

  const match = entryOf(matchers, scenarios, () => matcherOf(scenarios));
  const named = new Set<TestResult>();
  const doubts = new Map<readonly Titled<SpecScenario>[], TestResult>();
  for (const test of tests) {
    const found = match(test);
    if (found && 'doubtful' in found) doubts.set(found.doubtful, test);
    if (!found || 'doubtful' in found) continue;
    const pair = pairOf(all.get(found.bound) as Bound, test);
    pair.result = worse(pair.result, test);
    pair.isNamed = true;
    named.add(test);
  }
  for (const [titled, test] of doubts) {
    const homes = new Map<string, string[]>();
    for (const { requirement, capability } of titled) entryOf(homes, requirement, () => []).push(capability);
    for (const { of, requirement, capability } of titled)
      (all.get(of) as Bound).doubtful = { test, twin: homes.get(requirement)?.find((other) => other !== capability) };
  }

  const byId = new Map<string, TestResult>();
  if (links.own.tests.length + links.landed.tests.length > 0)
    for (const test of tests) byId.set(testId(test), worse(byId.get(testId(test)), test));
  const finders = {
    landed: scenarioFinder(scenarios, (one) => one.was ?? one),
    own: scenarioFinder(scenarios, (one) => one),
  };
  // An author can rename all of a new scenario between two calls.
  const addedAs = ({ steps }: Meaning): SpecScenario | undefined => {
    const [only, other] = scenarios.filter((one) => one.edit === 'added' && one.meaning().steps === steps);
    return other ? undefined : only;
  };
  for (const side of ['landed', 'own'] as const) {
    const boundOf = (stored: Link | Exemption): Bound | undefined => {
      const scenario =
        finders[side](stored) ?? (side === 'own' ? (finders.landed(stored) ?? addedAs(stored)) : undefined);
      // A new scenario takes nothing over from a removed one that had its name.
      if (!scenario || (side === 'landed' && scenario.edit === 'added' && !sameMeaning(stored, scenario.meaning())))
        return undefined;
      return Object.assign(all.get(scenario) as Bound, side === 'own' && { isOwn: true });
    };
    for (const link of links[side].tests) {
      const bound = boundOf(link);
      if (!bound) continue;
      const pair = pairOf(bound, link);
      // Branches can each have a link, and one that was made for this very text settles it.
      const rival = pair[side];
      if (!rival || !sameMeaning(rival, bound.scenario.meaning())) pair[side] = link;
      pair.result ??= byId.get(testId(link));
    }
    for (const exemption of links[side].exemptions) {
      const bound = boundOf(exemption);
      if (bound?.scenario.meaning().steps === exemption.steps) bound.exemption = exemption;
    }
  }

  // What a name once bound, a name can bind to another scenario.
  const stands = (pair: Pair): boolean =>
    Boolean(pair.isNamed || isLinked(pair) || !pair.result || !named.has(pair.result));
  for (const [bound, own] of pairs) bound.pairs = [...own.values()].filter(stands);
  return [...all.values()];
}

export const isLinked = ({ own, landed }: Pair): boolean => Boolean((own ?? landed)?.linked);

/** Whether the change has not ended it. */
export const isKept = ({ own }: Pair): boolean => !own?.removed;
