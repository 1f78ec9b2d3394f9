// Reads the work inside the submodules that a patch moves.

import { join } from '../base/paths.ts';
import type { Git } from '../ports/git.ts';
import { askGit } from '../store/repository.ts';
import { PACKAGE_CONTEXT, type SubmoduleMove, type SubmoduleWork, submoduleMoves } from './rules/package.ts';

/** Each submodule is followed by those inside it. Their paths start at `folder`. */
export async function submoduleWork(git: Git, patch: string, folder = ''): Promise<SubmoduleWork[]> {
  const found: SubmoduleWork[][] = [];
  for (const move of submoduleMoves(patch)) {
    const path = join(folder, move.path);
    const asked = await askGit(() => workIn(git, move, path));
    const work = asked.ok ? asked.value : asked.diagnostics.map(({ message }) => message).join(' ');
    found.push(typeof work === 'string' ? [{ ...move, path, unseen: work }] : work);
  }
  return found.flat();
}

/** The work, or why it cannot be read. */
async function workIn(outer: Git, move: SubmoduleMove, path: string): Promise<SubmoduleWork[] | string> {
  const { base, head } = move;
  if (base === undefined) return 'It is new, so it has no earlier commit to compare with.';
  if (!outer.submodule) return 'The git port cannot open submodules.';
  const git = await outer.submodule(move.path);
  if (!git) return 'It is not checked out.';
  for (const commit of [base, head])
    if (!(await git.resolve(commit))) return `Its checkout lacks the commit ${commit}.`;
  const diff = await git.diff(base, head, PACKAGE_CONTEXT);
  const commits = await git.commits(base, head, { withMessages: true });
  return [{ ...move, path, content: { commits, ...diff } }, ...(await submoduleWork(git, diff.patch, path))];
}
