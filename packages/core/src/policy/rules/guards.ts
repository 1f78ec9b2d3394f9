// The guard on source that a phase may not write, and the facts of the checkout.

import { error } from '../../base/report.ts';
import { type Diagnostic, refuse } from '../../base/result.ts';
import { someOf } from '../../base/text.ts';
import { sourceUnknown } from '../../changes/rules/source-unknown.ts';
import { noArguments } from '../../schema/rules/guard-arguments.ts';
import type { FactsWith } from '../../workflow/rules/facts.ts';
import { builtInGuard } from '../../workflow/rules/guard.ts';
import type { Checkout } from './phase-writes.ts';

/** The facts that the checkout gives to guards. */
export interface PolicyFacts {
  /** The `digest` of the source, and as `strayChanges` the files that changed although the phase may not write them. */
  source: { digest: string | null; strayChanges: string[] };
  /** The `name` of the branch that is checked out, which is null on a detached HEAD. Null outside a repository. */
  branch: Checkout | null;
}

export const digestIn = ({ source }: FactsWith<'source'>): string => source.digest ?? refuse(sourceUnknown());

export function strayChanges(facts: FactsWith<'source'>): Diagnostic[] {
  digestIn(facts);
  const changed = facts.source.strayChanges;
  const message = `Source changed that this phase may not write: ${someOf(changed)}.`;
  const fix = `Undo these changes. If they are the user's own, the user can accept "source-changed".`;
  return changed.length > 0 ? [error('source-changed', message, { fix })] : [];
}

export const policyGuards = {
  /** No source has changed that the phase may not write. */
  'source-unchanged': builtInGuard({ args: noArguments, reads: ['source'], judge: strayChanges }),
};
