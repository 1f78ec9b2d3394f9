// Reads whether the checkout is on the trunk, and whether it is a linked worktree.

import { error } from '../base/report.ts';
import { orRefuse } from '../base/result.ts';
import { trunkNames } from '../changes/work/trunk.ts';
import { askGit, repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { type MaybeUnknown, Unknown } from '../workflow/rules/facts.ts';
import type { Worktree } from './rules/isolation.ts';

export async function readWorktree(session: Session): Promise<MaybeUnknown<Worktree | null>> {
  const repo = orRefuse(await repository(session));
  if (!repo) return null;
  const { git, branch } = repo;
  const info = orRefuse(await askGit(async () => git.worktree?.()));
  // A clone of someone's checkout takes the branch that they were on for the default one.
  const usual = info?.defaultBranch?.startsWith('specrail/') ? undefined : info?.defaultBranch;
  const trunks = (await trunkNames(session)).map((name) => (name === 'origin/HEAD' ? usual : name));
  const fix = 'Give the git port a "worktree" method, or work on a branch and name that.';
  const unknown = new Unknown([error('not-isolated', 'The git port cannot say which worktree this is.', { fix })]);
  return {
    isOnTrunk: branch !== null && trunks.includes(branch),
    linkedAt: info ? (info.isLinked ? info.path : null) : unknown,
  };
}
