// Checks the isolation that someone chose against the checkout.

import * as z from 'zod/mini';
import { error } from '../../base/report.ts';
import { object } from '../../base/shape.ts';
import { applies, type State } from '../../changes/rules/state.ts';
import { type GuardUse, name, type Schema } from '../../schema/rules/definition.ts';
import { asCall, type GuardCall, namedGuards } from '../../schema/rules/guard-uses.ts';
import type { FactsWith } from '../../workflow/rules/facts.ts';
import { builtInGuard, type Need, needing, type Unmet } from '../../workflow/rules/guard.ts';
import { eventsFrom } from '../../workflow/rules/machine.ts';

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

const notIsolated = (message: string, fix: string): Unmet => error('not-isolated', message, { fix });

/** The arguments of the `isolated` guard that stands before a way out of the present phase. */
export function isolationDue(schema: Schema, state: State): { field: string; kinds?: boolean } | undefined {
  const within = (uses: readonly GuardUse[]): GuardCall[] =>
    uses.map(asCall).flatMap((call) => {
      if (!applies(call, state)) return [];
      return call.use === 'isolated' ? call : within(call.all ?? namedGuards(schema, call) ?? []);
    });
  const [call] = eventsFrom(schema, state.phase).flatMap(({ guards = [] }) => within(guards));
  return call?.with as ReturnType<typeof isolationDue>;
}

function unmetKind(field: string, kind: string, { branch, worktree }: Place, change: string): Unmet[] {
  const orAsk = `Or ask the user whether "${field}" should be "current".`;
  const need: Need = { kind: 'workspace', field, isolation: kind === 'branch' ? kind : 'worktree' };
  if (kind === 'branch') {
    const message = `"${field}" is "branch", and the checkout is ${onBranch(branch)}${worktree.isOnTrunk ? ', the trunk' : ''}.`;
    return branch === null || worktree.isOnTrunk
      ? [needing(need, notIsolated(message, `Run "git switch -c ${change}". ${orAsk}`))]
      : [];
  }
  if (kind === 'worktree') {
    const fix = `Commit the change's folder, run "git worktree add -b ${change} ../${change}", and go on in that folder. ${orAsk}`;
    return worktree.linkedAt === null
      ? [needing(need, notIsolated(`"${field}" is "worktree", and this is the main one.`, fix))]
      : [];
  }
  const fix = `Set "${field}" to one of these.`;
  return [
    needing(
      { kind: 'set', field },
      error('not-isolated', `"${field}" is not "branch", "worktree" or "current".`, { fix }),
    ),
  ];
}

function unmetName(field: string, named: string | null, { branch, worktree }: Place, change: string): Unmet[] {
  const isHere = named !== null && (isCalled(branch, named) || isCalled(worktree.linkedAt, named));
  if (worktree.isOnTrunk || (branch === null && !isHere)) {
    const fix = `Go to the branch or worktree for the work, or make one with "git switch -c ${change}". Then set "${field}" to its name.`;
    const message = `The checkout is ${onBranch(branch)}, which isolates nothing.`;
    return [needing({ kind: 'workspace', field }, notIsolated(message, fix))];
  }
  if (isHere) return [];
  const message = `"${field}" is ${named === null ? 'not set' : `"${named}"`}, and the checkout is ${onBranch(branch)}.`;
  const fix = `${named === null ? '' : `Go on in "${named}". `}If the work is to be done here, set "${field}" to "${branch}".`;
  return [needing({ kind: 'set', field, values: [branch] }, notIsolated(message, fix))];
}

export const isolated = builtInGuard({
  args: object({
    /** The field that names the branch or the worktree. */
    field: name,
    /** When true, the field holds a kind of isolation in place of a name: `branch`, `worktree` or `current`. */
    kinds: z.optional(z.boolean()),
  }),
  reads: ['branch', 'worktree'],
  judge(facts: FactsWith<'branch' | 'worktree'>, { field, kinds }) {
    const value = facts.state[field] ?? null;
    if (kinds && value === 'current') return [];
    const { branch, worktree, change } = facts;
    if (!branch || !worktree) return [];
    const place = { branch: branch.name, worktree };
    if (!kinds) return unmetName(field, value === null ? null : String(value), place, change);
    if (value !== null) return unmetKind(field, String(value), place, change);
    const need: Need = { kind: 'set', field, values: facts.schema.state?.fields?.[field]?.values };
    return [needing(need, notIsolated(`"${field}" is not set.`, `Ask the user where to work, and set "${field}".`))];
  },
});
