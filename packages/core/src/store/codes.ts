// The diagnostic codes of reading and writing files.

export const storeCodes = {
  'plan-stale': 'A file that the plan was made from has changed since.',
  'plan-invalid': 'The value given to `apply` is not a plan.',
  'path-taken': 'A file or folder is in the way of a write, or stands where the other kind belongs.',
  locked: 'Another live process holds the lock.',
  recovered: 'An interrupted write was finished or undone before this call ran.',
  'git-failed': 'Git could not answer.',
  'listener-failed': 'An `after` or `onEvent` listener threw. The call itself succeeded.',
} as const;
