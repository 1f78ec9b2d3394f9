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
  /** The change's schema. */
  schema: Schema;
  /** The change's state fields, including `phase`. */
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

/** The key under which a fact says what a key that it lacks stands for: another of its keys, nothing, or the unknown. */
export const OTHER_KEYS = Symbol.for('specrail.other-keys');

export type OtherKeys = (key: string) => string | undefined | Unknown;

type OnUnknown = (why: Diagnostic[]) => never;

/**
 * The facts as a guard sees them. Reading an unknown one refuses, so a guard needs no test for it, cannot take it
 * for an absent or empty one, and is not held up by one that it does not read.
 */
export const asSeenByGuards = (found: FoundFacts): GuardFacts =>
  (Object.values(found).some(isPartlyUnknown) ? viewOf(found, refuse, 2) : found) as GuardFacts;

const isPartlyUnknown = (fact: unknown): boolean =>
  fact instanceof Unknown ||
  (isRecord(fact) && (OTHER_KEYS in fact || Object.values(fact).some((entry) => entry instanceof Unknown)));

/** The same for one of the user's guards, as a copy, so that nothing which it does to them reaches the next guard. */
export const asSeenByOwnGuard = (found: FoundFacts, onUnknown: OnUnknown): GuardFacts =>
  viewOf(found, onUnknown, Infinity) as GuardFacts;

/** Copies to the given depth. An unknown lies no deeper than an entry of a fact. */
function viewOf(value: unknown, onUnknown: OnUnknown, depth: number): unknown {
  if (depth === 0 || typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  if (Array.isArray(value)) return depth === 1 ? value : value.map((item) => viewOf(item, onUnknown, depth - 1));
  const view: Record<string, unknown> = {};
  // By descriptor, since a faulty key of the config refuses when it is read.
  for (const key of Object.getOwnPropertyNames(value)) {
    const access = Object.getOwnPropertyDescriptor(value, key) as PropertyDescriptor;
    const { value: entry, enumerable } = access;
    const get = entry instanceof Unknown ? () => onUnknown(entry.why) : access.get;
    const shown = get ? { get } : { value: viewOf(entry, onUnknown, depth - 1), writable: true };
    // Assigning is far cheaper, and the same for a plain key that the view does not inherit.
    if (!get && enumerable && !(key in view)) view[key] = shown.value;
    else Object.defineProperty(view, key, { ...shown, enumerable, configurable: true });
  }
  const otherKeys = (value as { [OTHER_KEYS]?: OtherKeys })[OTHER_KEYS];
  return otherKeys ? Object.setPrototypeOf(view, fallbackOf(view, otherKeys, onUnknown)) : view;
}

/** As a prototype it is asked only for keys that the view lacks, and the view stays a plain object. */
function fallbackOf(view: Record<string, unknown>, otherKeys: OtherKeys, onUnknown: OnUnknown): object {
  const get = (plain: object, key: string | symbol): unknown => {
    if (typeof key === 'symbol' || key in plain || key === 'toJSON' || key === 'then') return Reflect.get(plain, key);
    const meant = otherKeys(key);
    if (meant instanceof Unknown) onUnknown(meant.why);
    return meant !== undefined && Object.hasOwn(view, meant) ? view[meant] : undefined;
  };
  return new Proxy({}, { get, has: (plain, key) => get(plain, key) !== undefined });
}
