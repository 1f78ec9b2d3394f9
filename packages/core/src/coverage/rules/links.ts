// What is stored of a scenario's tests, and how it finds its scenario again.

import * as z from 'zod/mini';
import { entryOf } from '../../base/memo.ts';
import type { ScenarioName } from '../types.ts';
import { keyParts, type Meaning, type SpecScenario, scenarioKey } from './scenarios.ts';
import { testId } from './test-id.ts';

const [text, maybeText, flag] = [z.string(), z.optional(z.string()), z.optional(z.literal(true))];
const about = { capability: text, requirement: text, scenario: text, steps: text, statement: text };

export const redShape = z.enum(['failed', 'unreported']);

/** A test that is bound to a scenario, with what that scenario said when the test was last known to be about it. */
export const linkShape = z.object({
  ...about,
  name: text,
  suite: maybeText,
  /** `linkTest` made it. Any other was made by the test's name. */
  linked: flag,
  /** The test's file at that time, as its path and the id of its content. */
  file: z.optional(z.tuple([text, text])),
  red: z.optional(redShape),
  reason: maybeText,
  /** Once an archive has named it so, no later one needs to. */
  lost: z.optional(z.enum(['gone', 'skipped'])),
  /** In a change: the link is to end. */
  removed: flag,
});

export type Link = z.infer<typeof linkShape>;

export const exemptionShape = z.object({ ...about, reason: text, by: text });

export type Exemption = z.infer<typeof exemptionShape>;

/** Those of one change, or those that archives have left with the specs. */
export interface Links {
  tests: Link[];
  exemptions: Exemption[];
}

export const linkKey = (link: Link): string => `test:${scenarioKey(link)}\n${testId(link)}`;

export const exemptionKey = (exemption: Exemption): string => `exempt:${scenarioKey(exemption)}`;

/**
 * Gives the function that finds the scenario that something was stored for. Where its key is gone, a scenario with the
 * very same steps and two of its three names is the same one, whoever renamed or moved it.
 */
export function scenarioFinder(
  scenarios: readonly SpecScenario[],
  namesOf: (scenario: SpecScenario) => ScenarioName,
): (stored: ScenarioName & Meaning) => SpecScenario | undefined {
  const withoutOne = (names: ScenarioName): string[] => keyParts(names).map((_, i, all) => all.with(i, '').join('\n'));
  const indexBy = (keysOf: (names: ScenarioName) => string[]): ((key: string) => SpecScenario[]) => {
    let index: Map<string, SpecScenario[]> | undefined;
    return (wanted) => {
      if (!index) {
        index = new Map();
        for (const one of scenarios)
          for (const key of new Set(keysOf(namesOf(one)))) entryOf(index, key, () => []).push(one);
      }
      return index.get(wanted) ?? [];
    };
  };
  const [exactly, nearly] = [indexBy((names) => [scenarioKey(names)]), indexBy(withoutOne)];
  return (stored) => {
    const named = exactly(scenarioKey(stored));
    if (named.length === 1) return named[0];
    const same = (named.length > 0 ? named : withoutOne(stored).flatMap(nearly)).filter((one) =>
      [one, one.was].some((version) => version?.meaning().steps === stored.steps),
    );
    return new Set(same).size === 1 ? same[0] : undefined;
  };
}
