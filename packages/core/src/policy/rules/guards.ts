// The guards on stray writes and on isolation, and the facts of the checkout.

import { error, warning } from '../../base/report.ts';
import { type Diagnostic, refuse } from '../../base/result.ts';
import { someOf } from '../../base/text.ts';
import { sourceUnknown } from '../../changes/rules/source-unknown.ts';
import { noArguments } from '../../schema/rules/guard-arguments.ts';
import type { FactsWith } from '../../workflow/rules/facts.ts';
import { builtInGuard } from '../../workflow/rules/guard.ts';
import { isolated, type Worktree } from './isolation.ts';
import type { CheckedOutBranch } from './phase-writes.ts';

/** The facts that the checkout gives to guards. */
export interface PolicyFacts {
  /** `digest` is a hash of the source. `strayChanges` lists the stray writes, and `strayKey` is a hash of their content. `unknownOrigin` lists the files that may be stray writes or may have come with a pull. `isUncompared` is true when the checkout cannot tell which files changed. */
  source: {
    digest: string | null;
    strayChanges: string[];
    strayKey?: string;
    unknownOrigin?: string[];
    isUncompared?: boolean;
  };
  /** `isOnTrunk` says whether the trunk is checked out. `linkedAt` is the path of a linked worktree, or null in the main one. The whole fact is null outside a repository. */
  worktree: Worktree | null;
  /** `name` is the branch that is checked out, or null on a detached HEAD. The whole fact is null outside a repository. */
  branch: CheckedOutBranch | null;
}

export const digestIn = ({ source }: FactsWith<'source'>): string => source.digest ?? refuse(sourceUnknown());

// The user or another tool may have made these edits, and discarding them would lose that work.
const STRAY_FIX =
  'Take back only the edits that you made yourself; an edit of a main spec belongs in a delta. Leave every other file as it is, and ask the user whether its changes may stay.';

export const strayWrites = (paths: readonly string[]): Diagnostic =>
  error('source-changed', `Source changed that this phase may not write: ${someOf(paths)}.`, {
    file: paths[0],
    fix: STRAY_FIX,
  });

export const historyGone = (): Diagnostic =>
  error('source-changed', 'The source has changed in this phase, and this checkout lacks the files to compare with.', {
    fix: 'Ask the user whether the source may stay as it is, and record the approval "exceptions".',
  });

export function strayChanges(facts: FactsWith<'source'>): Diagnostic[] {
  digestIn(facts);
  const { source } = facts;
  // A harness that gives the facts itself need not know of this entry.
  const doubtful = Object.hasOwn(source, 'unknownOrigin') ? (source.unknownOrigin ?? []) : [];
  const found: Diagnostic[] = [];
  if (source.strayChanges.length > 0) found.push(strayWrites(source.strayChanges));
  if (doubtful.length > 0) {
    const message = `Commits that may have been pulled changed what this phase may not write: ${someOf(doubtful)}.`;
    found.push(warning('source-changed', message, { fix: STRAY_FIX }));
  }
  return found;
}

export const policyGuards = {
  /** Passes when there is no stray write: no source has changed that the phase may not write, and no main spec was edited by hand. */
  'source-unchanged': builtInGuard({ args: noArguments, reads: ['source'], judge: strayChanges }),
  /** Passes when the work is on the branch, or in the worktree, that a state field names. It always passes outside a repository. */
  isolated,
};
