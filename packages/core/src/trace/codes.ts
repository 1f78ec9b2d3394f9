import { reporter } from '../base/result.ts';

export const codes = {
  'trace-line-unreadable': 'A line of a trace is not an event, and was left out.',
} as const;

export const { warning } = reporter<keyof typeof codes>();
