// Tells whether a run of the checks is all that the archive's guards wait for.

import { isError } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { checksOf } from '../proofs/checks.ts';
import type { Session } from '../store/session.ts';
import { judgeOf } from './gather-facts.ts';
import { evaluateGuards } from './rules/evaluate.ts';
import { endingFrom } from './rules/machine.ts';

/** The codes of the refusals that such a run would answer. Empty where a guard needs more, and is not accepted. */
export async function awaitingChecks(
  session: Session,
  change: ChangeWithState,
  accept: readonly string[] = [],
): Promise<string[]> {
  if (!Array.isArray(await checksOf(session, change))) return [];
  const { guards = [] } = endingFrom(change.schema, change.state);
  // The merge is judged apart.
  const judge = await judgeOf(session, change, guards, { known: { deltaErrors: [] } });
  const unmet = evaluateGuards(guards, judge).filter((one) => isError(one) && !accept.includes(one.code));
  return unmet.every(({ need }) => need?.kind === 'check') ? unmet.map(({ code }) => code) : [];
}
