// The diagnostic codes of QA.

export const qaCodes = {
  'qa-unconfigured': 'No QA service is configured, or the project lacks the port that one needs.',
  'qa-timeout': 'A QA service did not finish in time.',
  'qa-call-failed': 'A QA request or command failed.',
  'qa-reply-invalid': "A QA service's reply or output file is not a valid list of issues.",
  'qa-output-stale': 'A QA command did not write its output file.',
  'qa-missing': 'QA has not run for this change.',
  'qa-incomplete': 'A service failed in the last QA run.',
  'qa-stale': 'The source or the services have changed since QA ran.',
  'qa-open': 'QA reported an issue, and no later run has shown it gone.',
  'qa-escalated': 'A QA issue waits for a person to decide.',
  'qa-regression': 'A fixed QA issue came back.',
  'qa-unsteady': 'A QA issue went away although the source is the same.',
  'qa-issue-unknown': 'No QA issue has this id.',
  'qa-issue-state': 'The QA issue is not in a state that allows the call.',
} as const;
