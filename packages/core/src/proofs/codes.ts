// The diagnostic codes of checks and approvals.

export const proofsCodes = {
  'report-missing': 'The verification report is absent or empty.',
  'report-stale': 'The verification report is unchanged since verification failed.',
  'checks-missing': '`config.yaml` has no `checks`, or not the one asked for.',
  'checks-none': 'The project has chosen `checks: none`.',
  'evidence-missing': 'A check has not been run.',
  'evidence-failed': 'A check failed.',
  'evidence-stale': 'The source changed after a check ran.',
  'approval-missing': 'A decision has not been approved, or only by an agent where that is not enough.',
  'approval-stale': 'What was approved has changed.',
  'approval-empty': 'None of the files that an approval covers exists.',
  'approval-unknown': 'The schema has no such approval.',
} as const;
