import type { Diagnostic } from '../base/result.ts';
import { asList, defined } from '../base/result.ts';
import type { FieldValue } from '../schema/shape.ts';
import type { FactName, FactsWith, KnownGuard, Need, Unmet } from './facts.ts';

export type Args = Record<string, unknown>;

/** One of the library's own guards. Beside the change itself, it can see only the facts that `Read` names. */
export type BuiltIn<Read extends FactName = never> = (facts: FactsWith<Read>, args: Args) => Unmet[];

/** A guard with the names of the facts that it reads, so that no others are gathered for it. */
export const reading = <Read extends FactName = never>(reads: Read[], judge: BuiltIn<NoInfer<Read>>): KnownGuard => ({
  reads,
  judge,
});

export const needing = (need: Need, diagnostic: Diagnostic): Unmet =>
  Object.assign({ need: defined(need) }, diagnostic);

export const listOf = (value: unknown): FieldValue[] | undefined =>
  value === undefined ? undefined : (asList(value) as FieldValue[]);
