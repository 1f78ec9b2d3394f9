// Merges a workspace into its base, once the merged result is verified.

import { clip, orRefuse, quoteSome, refuse } from '@specrail/core/internal';
import { gitAnswer, runGit, tryGit, zeroFields } from '../node/git-program.ts';
import { error, warning } from './codes.ts';
import { type Site, type Verification, verify } from './commands.ts';
import { baseOf } from './decide.ts';
import { changeWithGit, isAncestor, SWITCH, surveyOf, type WorkspaceCall } from './survey.ts';
import type { Workspace } from './workspace.ts';

/** Undoes the settings that would make a merge stop short or move uncommitted work. */
const MERGE = ['merge', '--quiet', '--no-squash', '--no-autostash', '--no-overwrite-ignore'];

/**
 * Makes and verifies the merge in the workspace's own checkout, on a detached HEAD. The base moves last
 * and in one step, so neither a failure nor a kill leaves it unverified or half merged.
 */
export async function mergeVerified(
  call: WorkspaceCall,
  site: Site,
  { branch, head }: Workspace,
  { base, commit }: { base: string; commit: string },
): Promise<Verification> {
  const { top } = site;
  if (await isAncestor(top, commit, head)) {
    const outcome = await verify(call, site, `"${branch}"`);
    await advance(call, base, branch, commit, head);
    return outcome;
  }
  await changeWithGit(top, [...SWITCH, '--detach', commit], 'try the merge', `Merge "${base}" into "${branch}".`);
  let merged = commit;
  let outcome: Verification;
  try {
    merged = await mergeHere(top, branch, head, base);
    outcome = await verify(call, site, `the merge of "${branch}" and "${base}"`);
  } finally {
    await returnTo(call, top, branch, merged);
  }
  await advance(call, base, branch, commit, merged);
  return outcome;
}

const headOf = async (top: string): Promise<string> => (await runGit(top, ['rev-parse', 'HEAD'])).toString().trim();

/** Stays put when someone has committed on the detached HEAD, since leaving would strand that commit. */
async function returnTo({ notes }: WorkspaceCall, top: string, branch: string, expected: string): Promise<void> {
  if ((await headOf(top)) === expected && (await tryGit(top, [...SWITCH, branch])).status === 0) return;
  const message = 'The workspace was changed during the merge, and is left on a detached HEAD.';
  const fix = `Save what you need there, and run "git switch ${branch}".`;
  notes.push(warning('workspace-elsewhere', message, { fix }));
}

async function mergeHere(top: string, branch: string, head: string, base: string): Promise<string> {
  const message = `Merge branch '${branch}' into ${base}`;
  const { status, stderr } = await tryGit(top, [...MERGE, '--no-ff', '--commit', '--no-edit', '-m', message, head]);
  if (status === 0) return headOf(top);
  const conflicts = zeroFields(await runGit(top, ['diff-files', '-z', '--name-only', '--diff-filter=U']));
  if (await gitAnswer(top, ['rev-parse', '--quiet', '--verify', 'MERGE_HEAD'])) await runGit(top, ['merge', '--abort']);
  const fix = `Merge "${base}" into "${branch}" in the workspace, commit, and finish again.`;
  return refuse(
    conflicts.length > 0
      ? error('workspace-conflict', `"${branch}" conflicts with "${base}" in ${quoteSome(conflicts)}.`, { fix })
      : error('workspace-git-refused', `Git could not merge "${branch}": ${clip(stderr, 2000)}`, { fix }),
  );
}

async function advance({ root }: WorkspaceCall, base: string, branch: string, from: string, to: string): Promise<void> {
  // Verifying takes long enough for someone to commit or to switch branches.
  const survey = await surveyOf(root);
  if (orRefuse(baseOf(survey, base, branch)).commit !== from)
    refuse(error('workspace-git-refused', `"${base}" moved while the merge was verified.`, { fix: 'Finish again.' }));
  const checkout = survey.worktrees.find((worktree) => worktree.branch === base && worktree.present);
  const args = checkout
    ? [...MERGE, '--ff-only', to]
    : ['update-ref', '-m', `merge ${branch}`, `refs/heads/${base}`, to, from];
  const fix = `Commit or move the files in the way where "${base}" is checked out, and finish again.`;
  await changeWithGit(checkout?.top ?? root, args, `move "${base}" to the merge`, fix);
}
