// The diagnostic codes of the write policy.

export const policyCodes = {
  'source-changed': 'Source files changed during a phase that may not write them, or a main spec was edited by hand.',
  'not-isolated': 'The checkout is not the branch or worktree that was chosen for the work.',
  'branch-drift': 'The checkout is not on the branch that the change is bound to.',
  'write-denied': 'The phase or the role does not allow this write.',
  'write-protected':
    'The file holds state, evidence or the policy itself, or is a main spec, in the archive or in `.git/`.',
  'change-not-selected': 'Several changes have phases, and none is selected.',
  'role-unknown': 'No schema, manifest or built-in subagent has this role.',
} as const;
