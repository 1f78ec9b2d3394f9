// Keeps a change unbound while it is on its way to a branch of its own, so that the move is no drift.

import { attempt } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { withBranchNoted } from '../changes/rules/state.ts';
import { saveState } from '../changes/save-state.ts';
import { scopeOf } from '../schema/rules/path-patterns.ts';
import type { Session } from '../store/session.ts';
import { asSeenByGuards, type FoundFacts, orUnknown } from '../workflow/rules/facts.ts';
import { readBranch } from './read-policy.ts';
import { readWorktree } from './read-worktree.ts';
import { isolated, isolationDue } from './rules/isolation.ts';

/** Whether the phase waits for an isolation that the checkout does not have yet. */
export async function isIsolating(session: Session, change: ChangeWithState): Promise<boolean> {
  const { schema, state } = change;
  const args = isolationDue(schema, state);
  if (!args) return false;
  const unmet = await attempt(async () => {
    const place = { branch: orUnknown(await readBranch(session)), worktree: await readWorktree(session) };
    return isolated.judge(asSeenByGuards({ ...scopeOf(change), schema, ...place } as FoundFacts), args as never);
  });
  return unmet.ok && unmet.value.some(({ need }) => need?.kind === 'workspace');
}

/** The first write in the branch that was waited for binds the change to it. */
export async function noteIsolation(session: Session, change: ChangeWithState): Promise<ChangeWithState> {
  const { schema, state, record } = change;
  const field = record?.branch === null && !change.isForeign ? isolationDue(schema, state)?.field : undefined;
  if (field === undefined || (state[field] ?? null) === null || (await isIsolating(session, change))) return change;
  const checkout = await readBranch(session);
  const branch = (checkout.ok && checkout.value?.name) || null;
  return branch === null ? change : saveState(session, change, withBranchNoted(schema, state, branch), { branch });
}
