// What a guard can look at. A fact is known or unknown, and looking at an unknown one ends the guard.

import { isRecord } from '../../base/json.ts';
import { type Diagnostic, type Result, refuse } from '../../base/result.ts';
import type { State } from '../../changes/rules/state.ts';
import type { GatheredFacts } from '../../features.ts';
import type { Schema } from '../../schema/rules/definition.ts';

/** The facts that loading a change gives. They are always known. */
export interface GivenFacts {
  /** The change's id. */
  change: string;
  /** The change's folder. */
  folder: string;
  /** The schema that governs it. */
  schema: Schema;
  /** Its state fields, `phase` among them. */
  state: State;
  /** How often the work was sent back. */
  reworks: number;
}

/** All that a guard may look at. It is gathered before any guard runs. */
export interface GuardFacts extends GivenFacts, GatheredFacts {}

export type FactName = keyof GatheredFacts;

export type FactsWith<Read extends FactName> = GivenFacts & Pick<GatheredFacts, Read>;

/** Stands in the place of a fact, or of one entry of it, that could not be found out. */
export class Unknown {
  constructor(readonly why: Diagnostic[]) {}
}

export type MaybeUnknown<Fact> = Fact | Unknown | { [Key in keyof Fact]: Fact[Key] | Unknown };

/** Facts as they were found. */
export type FoundFacts = GivenFacts & { [Name in FactName]?: MaybeUnknown<GatheredFacts[Name]> };

/** The value of a result, or why it is unknown. */
export const orUnknown = <T>(outcome: Result<T>): T | Unknown =>
  outcome.ok ? outcome.value : new Unknown(outcome.diagnostics);

/**
 * The facts as a guard sees them. Reading an unknown one refuses, so a guard needs no test for it, cannot take it
 * for an absent or empty one, and is not held up by one that it does not read.
 */
export const asSeenByGuards = (found: FoundFacts): GuardFacts =>
  refusingUnknown(found, (fact) => (holdsUnknown(fact) ? refusingUnknown(fact, (entry) => entry) : fact)) as GuardFacts;

// By descriptor, since a faulty key of the config refuses when it is read.
const holdsUnknown = (fact: unknown): fact is object =>
  isRecord(fact) && Object.values(Object.getOwnPropertyDescriptors(fact)).some(({ value }) => value instanceof Unknown);

function refusingUnknown(values: object, shown: (value: unknown) => unknown): object {
  const view = {};
  for (const [key, value] of Object.entries(values)) {
    const access = value instanceof Unknown ? { get: () => refuse(value.why) } : { value: shown(value) };
    Object.defineProperty(view, key, { ...access, enumerable: true });
  }
  return view;
}
