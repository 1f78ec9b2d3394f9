// The pure rules of workspaces: which exist, and whether one may be created, merged or removed.

import path from 'node:path';
import type { Result } from '@specrail/core';
import { clip, fail, join, quoteSome, result } from '@specrail/core/internal';
import { folderFrom } from '../projects/layout.ts';
import { error } from './codes.ts';
import type { Located, Survey, Workspace, WorkspaceRecord } from './workspace.ts';

const refusal = (code: Parameters<typeof error>[0], message: string, fix: string): Result<never> =>
  fail([error(code, message, { fix })]);

/** The recorded workspaces, and the linked worktrees that other tools made. */
export function workspacesOf({ prefix, here, worktrees, heads, records }: Survey): Located[] {
  const [main = here] = worktrees;
  return [...heads].flatMap(([branch, head]): Located[] => {
    const record = records.get(branch);
    const checkout = worktrees.find((worktree) => worktree.branch === branch);
    if (!record && (!checkout || checkout === main)) return [];
    const home = record?.worktree && path.join(main.top, record.worktree);
    const own = worktrees
      .slice(1)
      .find((each) => home && folderFrom(home, each.top) === '' && (each.branch ?? branch) === branch);
    const workspace: Workspace = {
      name: record?.name ?? branch,
      kind: record?.worktree === null ? 'branch' : 'worktree',
      branch,
      head,
      base: record?.base ?? null,
      folder: checkout?.present ? folderFrom(path.join(here.top, prefix), path.join(checkout.top, prefix)) : null,
    };
    return [{ workspace, record, checkout, own }];
  });
}

export const named = (survey: Survey, name: string): Located[] =>
  workspacesOf(survey).filter(({ workspace }) => workspace.name === name || workspace.branch === name);

export function theOneNamed(survey: Survey, name: string): Result<Located> {
  const found = named(survey, name);
  const [only, other] = found;
  if (only && !other) return result(only);
  const branches = (only ? found : workspacesOf(survey)).map(({ workspace }) => workspace.branch);
  return refusal(
    'workspace-unknown',
    `${only ? 'More than one' : 'No'} workspace is called "${clip(name)}".`,
    branches.length > 0 ? `Name one by its branch: ${quoteSome(branches)}.` : 'Create it first.',
  );
}

/** The branch to start from or merge into, and its commit. */
export function baseOf(survey: Survey, base: string | null, branch: string): Result<{ base: string; commit: string }> {
  const commit = base === null || base === branch ? undefined : survey.heads.get(base);
  if (base !== null && commit) return result({ base, commit });
  const others = [...survey.heads.keys()].filter((name) => name !== branch);
  return refusal(
    'workspace-base',
    base === null ? 'The base branch is not known.' : `"${clip(base)}" is not another local branch with commits.`,
    others.length > 0
      ? `Pass one of these as "base": ${quoteSome(others)}.`
      : 'Make a first commit on the base branch.',
  );
}

export interface Creation {
  name: string;
  kind: Workspace['kind'];
  branch: string;
  base?: string;
  /** Where its worktree would go, from the project. */
  folder: string;
  folderTaken: boolean;
  branchWellFormed: boolean;
}

const isWorkspaceName = (name: string): boolean => /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,99}$/u.test(name);

/** `start` is the commit to branch from, or null when only a set-up that failed remains to be done. */
export function planCreation(
  survey: Survey,
  wish: Creation,
): Result<{ record: WorkspaceRecord; start: string | null }> {
  const { name, kind, branch, folder } = wish;
  if (!isWorkspaceName(name) || !wish.branchWellFormed || /^(?:-|@$|HEAD$)/.test(branch)) {
    const fix = 'Use up to 100 letters, digits, dots, hyphens and underscores, and start with a letter or digit.';
    return refusal('workspace-name', `"${clip(isWorkspaceName(name) ? branch : name)}" is not a usable name.`, fix);
  }
  const [existing] = named(survey, name);
  if (existing?.record?.generated === null && existing.workspace.branch === branch)
    return result({ record: existing.record, start: null });
  if (existing || survey.heads.has(branch)) {
    const message = `The branch "${existing?.workspace.branch ?? branch}" exists.`;
    return refusal('workspace-exists', message, 'Go on working there, or choose another name.');
  }
  if (kind === 'worktree' && survey.here !== survey.worktrees[0]) {
    const fix = 'Work here, or pass kind: "branch" for a new branch in this worktree.';
    return refusal('workspace-nested', 'The project is already in a linked worktree.', fix);
  }
  if (kind === 'worktree' && wish.folderTaken)
    return refusal('workspace-exists', `"${folder}" exists.`, 'Move it away, or choose another name.');
  const from = baseOf(survey, wish.base ?? survey.here.branch, branch);
  if (!from.ok) return from;
  const worktree = kind === 'worktree' ? join(survey.prefix, folder) : null;
  return result({
    record: { version: 1, name, base: from.value.base, worktree, generated: null },
    start: from.value.commit,
  });
}

/** Where the workspace's commands run. The runner reaches nothing outside the project. */
export function reach({ workspace, checkout, own }: Located): Result<{ top: string; folder: string }> {
  const { branch, folder, kind } = workspace;
  if (checkout && folder !== null && !/^\.\.(?:\/|$)/.test(folder) && !path.isAbsolute(folder))
    return result({ top: checkout.top, folder });
  if (folder !== null) {
    const message = `"${branch}" is checked out outside this project.`;
    return refusal('workspace-elsewhere', message, `Open the project at "${folder}", and call again there.`);
  }
  const fix =
    own?.present || kind === 'branch'
      ? `Run "git switch ${branch}" in ${own ? 'its worktree' : 'the project'}.`
      : `Run "git worktree prune", then "git switch ${branch}".`;
  return refusal('workspace-elsewhere', `"${branch}" is not checked out.`, fix);
}

export function checkCommitted({ branch }: Workspace, uncommitted: readonly string[]): Result<null> {
  if (uncommitted.length === 0) return result(null);
  const message = `"${branch}" has uncommitted work: ${quoteSome(uncommitted)}.`;
  return refusal('workspace-uncommitted', message, 'Commit these files, or remove them.');
}

/** Why the workspace cannot be removed from where the call was made. */
export function checkRemovable({ here }: Survey, { workspace, record, checkout, own }: Located): Result<null> {
  const { branch } = workspace;
  if (!record) {
    const message = `The worktree of "${branch}" was made by another tool.`;
    return refusal('workspace-foreign', message, 'Remove it with the tool that made it.');
  }
  if (own === here) {
    const fix = 'Open the project in the main worktree, and finish the workspace from there.';
    return refusal('workspace-elsewhere', 'A worktree cannot be removed from inside itself.', fix);
  }
  if (checkout && checkout !== own && checkout !== here) {
    const fix = 'Switch that worktree to another branch, or run "git worktree prune" if it is gone.';
    return refusal('workspace-elsewhere', `"${branch}" is checked out in another worktree.`, fix);
  }
  return result(null);
}
