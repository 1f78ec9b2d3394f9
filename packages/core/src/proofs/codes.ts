// The diagnostic codes of checks and approvals.

export const proofsCodes = {
  'report-missing': 'The verification report is absent or empty.',
  'report-stale': 'The verification report is unchanged since verification failed.',
  'checks-missing': '`config.yaml` has no `checks`, or not the one asked for.',
  'checks-none': 'The project has chosen `checks: none`.',
  'checks-cancelled': 'A run of the checks was cancelled, and nothing was recorded.',
  'evidence-missing': 'A check has not been run.',
  'evidence-failed': 'A check failed.',
  'evidence-stale': 'The source changed after a check ran.',
  'approval-missing': 'A decision has not been approved, or only by an agent where that is not enough.',
  'approval-stale': 'What was approved has changed.',
  'approval-empty': 'None of the files that an approval covers exists.',
  'approver-not-allowed': 'This person may not give the approval, or no name was given where one is needed.',
  'findings-open': 'A report fails the work, and the work has not changed since.',
  'report-outdated': 'The work or its plan has changed since a report or review was written.',
  'verdict-overturned': 'A report now passes work that it failed before, although the work has not changed.',
  'check-altered': 'The change alters a script or file that a check runs.',
  'gates-altered': 'The change alters the gates of the schema that governs it.',
  'approval-unknown': 'The schema has no such approval.',
} as const;
