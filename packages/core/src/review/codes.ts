import { reporter } from '../base/result.ts';

export const codes = {
  'plan-missing': 'There is no plan file at this path.',
  'plan-empty': 'The plan has neither task headings nor checkboxes.',
  'plan-task-repeated': 'Two tasks of a plan have the same id.',
  'plan-task-thin': 'A task lacks its files or its steps, or a checkbox lacks its number.',
  'plan-header': 'The plan does not state its goal.',
  'plan-placeholder': 'A task leaves something to be filled in, or points at another task for its content.',
  'plan-stray-step': 'A checkbox belongs to no task, so no implementer will see it.',
  'plan-renumbered': 'A finished task now has another id, and its old id names a different task.',
  'plan-task-removed': 'A task left the plan before it was complete, and counts as skipped.',
  'commit-required': 'A review needs a git repository with a commit.',
  'revision-unknown': 'A revision names no commit.',
  'range-empty': 'There is nothing to review between base and head.',
  'range-reversed': 'The base is not an ancestor of the head.',
  'dispatch-input': 'A dispatch was given an input that is not its own.',
  'dispatch-too-long': 'Free text for an agent is longer than 4,000 characters.',
  'dispatch-prejudges': 'Free text tells a reviewer to ignore or cap a finding.',
  'reply-unusable': 'A reply cannot be read, or does not agree with the repository.',
  'model-unknown': 'A model is not in the list that the loop was started with.',
  'model-ceiling': 'A late fix round has no stronger model to move to.',
  'loop-unknown': 'No task loop has been started for this plan.',
  'loop-elsewhere': "The plan's loop belongs to another change.",
  'loop-resumed': 'The task loop took its progress from a ledger.',
  'loop-base': 'The final review will not see work that was done before the loop started.',
  'loop-aborted': 'The run was stopped by its signal, and can be resumed.',
  'step-stale': 'The reply or decision is not for the step that the loop waits on.',
  'decision-invalid': 'The choice is not on offer, has no reason, or would change nothing.',
  'review-incomplete': 'The task loop has not finished, or does not cover the current work.',
  'review-skipped': 'The task loop finished, but gave up some tasks.',
} as const;

export const { error, warning, info } = reporter<keyof typeof codes>();
