import { reporter } from '../base/result.ts';

export const codes = {
  'plan-stale': 'A file that the plan was made from has changed since.',
  'plan-invalid': 'The value given to `apply` is not a plan.',
  'path-taken': 'A file or folder is in the way of a write.',
  locked: 'Another live process holds the lock.',
  recovered: 'An interrupted write was finished or undone before this call ran.',
} as const;

export const { error, warning, info } = reporter<keyof typeof codes>();
