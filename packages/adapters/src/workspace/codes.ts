// The diagnostic codes of workspaces.

import { reporter } from '@specrail/core/internal';

export const codes = {
  'workspace-no-repository': 'The project is not on disk in a git repository.',
  'workspace-name': 'The name is not fit for a workspace or a branch.',
  'workspace-exists': 'The workspace, its branch or its folder exists.',
  'workspace-unknown': 'No workspace has this name, or more than one has.',
  'workspace-nested': 'The project is already in a linked worktree.',
  'workspace-base': 'The branch to start from or merge into is unknown, or has no commits.',
  'workspace-uncommitted': 'Files are not committed, so a new worktree, a merge or a pull request would miss them.',
  'workspace-elsewhere': 'The branch is not checked out where this call can work on it.',
  'workspace-foreign': 'The worktree was made by another tool, so it is not removed.',
  'workspace-empty': 'The branch has no commits that its base lacks.',
  'workspace-unconfirmed': 'A discard was not confirmed.',
  'workspace-setup-failed': 'A `post_create` command failed.',
  'workspace-unverified':
    'There is no command to verify the workspace with. This is a refusal, unless the project says `checks: none`.',
  'workspace-verify-failed': 'A `verify` command failed, or changed what it verified.',
  'workspace-gates': 'A change in the workspace could not be archived now, so its work is not merged.',
  'workspace-conflict': 'The branch conflicts with its base.',
  'workspace-git-refused': 'Git refused a step.',
  'workspace-kept': 'The work is merged, but the workspace could not be removed safely.',
} as const;

export const { error, warning, info } = reporter<keyof typeof codes>();
