// Checks the isolation that someone chose against the checkout.

import * as z from 'zod/mini';
import { error } from '../../base/report.ts';
import { object } from '../../base/shape.ts';
import { name } from '../../schema/rules/definition.ts';
import type { FactsWith } from '../../workflow/rules/facts.ts';
import { builtInGuard, needing, type Unmet } from '../../workflow/rules/guard.ts';

/** Where the work is done. */
export interface Worktree {
  isOnTrunk: boolean;
  /** The path of a linked worktree. Null for the main one. */
  linkedAt: string | null;
}

type Place = { branch: string | null; worktree: Worktree };

/** A name may leave out what leads up to it, as that of a workspace does with `specrail/` and `.worktrees/`. */
function isCalled(whole: string | null, given: string): boolean {
  const tail = given.replaceAll('\\', '/').replace(/^(?:refs\/heads\/|(?:\.\.?\/)+)|\/$/g, '');
  return whole !== null && (whole === tail || whole.endsWith(`/${tail}`));
}

const onBranch = (branch: string | null): string => (branch === null ? 'on no branch' : `on "${branch}"`);

const notIsolated = (message: string, fix: string): Unmet =>
  error('not-isolated', message, { fix: `${fix} If the change is bound to another branch, call rebindBranch there.` });

function unmetKind(field: string, kind: string, { branch, worktree }: Place, change: string): Unmet[] {
  const orAsk = `Or ask the user whether "${field}" should be "current".`;
  if (kind === 'branch') {
    const message = `"${field}" is "branch", and the checkout is ${onBranch(branch)}${worktree.isOnTrunk ? ', the trunk' : ''}.`;
    return branch === null || worktree.isOnTrunk
      ? [notIsolated(message, `Run "git switch -c ${change}". ${orAsk}`)]
      : [];
  }
  if (kind === 'worktree') {
    const fix = `Commit the change's folder, run "git worktree add -b ${change} ../${change}", and go on in that folder. ${orAsk}`;
    return worktree.linkedAt === null ? [notIsolated(`"${field}" is "worktree", and this is the main one.`, fix)] : [];
  }
  const fix = `Set "${field}" to one of these.`;
  return [
    needing(
      { kind: 'set', field },
      error('not-isolated', `"${field}" is not "branch", "worktree" or "current".`, { fix }),
    ),
  ];
}

function unmetName(field: string, named: string, { branch, worktree }: Place, change: string): Unmet[] {
  const isHere = isCalled(branch, named) || isCalled(worktree.linkedAt, named);
  if (worktree.isOnTrunk || (branch === null && !isHere)) {
    const fix = `Go to the branch or worktree for the work, or make one with "git switch -c ${change}". Then set "${field}" to its name.`;
    return [notIsolated(`The checkout is ${onBranch(branch)}, which isolates nothing.`, fix)];
  }
  if (isHere) return [];
  const message = `"${field}" is "${named}", and the checkout is ${onBranch(branch)}.`;
  const fix = `Go on in "${named}". If the work is to be done here, set "${field}" to "${branch}".`;
  return [needing({ kind: 'set', field, values: [branch] }, notIsolated(message, fix))];
}

export const isolated = builtInGuard({
  args: object({
    /** The field that names the branch or the worktree. */
    field: name,
    /** The field holds `branch`, `worktree` or `current` in place of a name. */
    kinds: z.optional(z.boolean()),
  }),
  reads: ['branch', 'worktree'],
  judge(facts: FactsWith<'branch' | 'worktree'>, { field, kinds }) {
    const value = facts.state[field] ?? null;
    if (kinds && value === 'current') return [];
    const { branch, worktree, change } = facts;
    if (!branch || !worktree) return [];
    if (value === null) {
      const values = kinds ? facts.schema.state?.fields?.[field]?.values : undefined;
      const fix = kinds
        ? `Ask the user where to work, and set "${field}".`
        : `Set "${field}" to the branch or worktree of the work.`;
      return [needing({ kind: 'set', field, values }, error('not-isolated', `"${field}" is not set.`, { fix }))];
    }
    return (kinds ? unmetKind : unmetName)(field, String(value), { branch: branch.name, worktree }, change);
  },
});
