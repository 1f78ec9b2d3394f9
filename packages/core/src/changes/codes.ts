// The diagnostic codes of changes, their artifacts and their state.

export const changesCodes = {
  'change-unknown': 'No active change has this id.',
  'change-exists': 'A change with this id exists.',
  'change-name': 'The id is not fit for a new change.',
  'change-nested': 'A folder in `changes/` only wraps other changes.',
  'step-unknown': 'The step is not an artifact, `apply` or `archive`.',
  'config-missing': '`init` found an existing set-up with no `config.yaml`, and wrote nothing.',
  'checks-proposed': '`init` proposed check commands from the manifests that it found.',
  'state-unreadable': "A change's state is missing, does not parse or holds a value that its schema rules out.",
  'state-edited':
    "The phase, the workflow or a field that is not the agent's was changed outside the library, or a commit has the state file without its log.",
  'state-behind': 'Git took the state file back and left its log, which counts.',
  'state-diverged': 'Branches that were merged gave a change different phases, or a field different values.',
  'state-foreign': "Another program's runtime owns this change's state.",
  'artifact-missing': 'An artifact is absent, empty or still its template.',
  'artifact-content': "An artifact fails its schema's content checks.",
  'artifact-blocks': 'An artifact holds a failing verdict or a blocking finding.',
  'verify-line-missing': 'A task has no `Verify:` line.',
  'no-tasks': 'There are no tasks.',
  'open-tasks': 'Tasks are still open. Can be accepted.',
  'tasks-deleted': 'Open tasks were deleted and not finished.',
  'file-missing': 'A file that a guard needs is absent or empty.',
  'file-front-matter': 'A file lacks the front matter that a guard needs.',
  'file-stale': 'A file is unchanged since the work was sent back.',
  'source-unknown': 'The state of the source tree could not be read.',
} as const;
