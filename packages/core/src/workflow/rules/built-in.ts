import { type Diagnostic, defined } from '../../base/result.ts';
import type { ArgumentsOf, BuiltInName } from '../../schema/rules/guard-arguments.ts';
import type { FactName, FactsWith, KnownGuard, Need, Unmet } from './facts.ts';

/**
 * One of the library's own guards. Beside the change itself, it can see only the facts that `Read` names. Its
 * arguments were checked when the schema was loaded.
 */
export type BuiltIn<Name extends BuiltInName, Read extends FactName = never> = (
  facts: FactsWith<Read>,
  args: ArgumentsOf<Name>,
) => Unmet[];

/** A guard with the names of the facts that it reads, so that no others are gathered for it. */
export const reading = <Args extends Record<string, unknown>, Read extends FactName = never>(
  reads: Read[],
  judge: (facts: FactsWith<NoInfer<Read>>, args: Args) => Unmet[],
): KnownGuard => ({ reads, judge });

export const needing = (need: Need, diagnostic: Diagnostic): Unmet =>
  Object.assign({ need: defined(need) }, diagnostic);
