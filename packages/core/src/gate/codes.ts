// The diagnostic codes of the gate.

export const gateCodes = {
  'base-unknown': 'There is no repository, or no commit of the base to compare the checkout with.',
  'merge-base-hidden': 'The clone is too shallow to show where the checkout left its base.',
  'spec-unexplained': 'A requirement was edited, and no archive or sync explains it.',
  'archive-unmerged': 'A change was moved to the archive, and its deltas were not merged into a spec.',
  'project-unjudged': 'A nested project has rules that the outer one lacks, so `gate` must be run on it separately.',
  'archive-waived': 'A refusal was waived on the way to the archive.',
  'logs-missing': 'The logs of a change were deleted or never committed, so its proofs cannot be judged.',
  'source-ahead': 'Source was written before its change came to a phase that allows it.',
  'source-without-change': 'Source was edited, and no change was worked on.',
} as const;
