// The diagnostic codes of platforms and rendering.

import { reporter } from '@specrail/core/internal';

export const codes = {
  'platform-unknown': 'No platform has this id or alias.',
  'platform-unsupported': 'A platform has no known place for part of the content, or cannot enforce a limit.',
  'platform-size': 'A file is larger than a platform reads.',
  'content-escaped': 'Text that a client would run or expand was spaced out, so that it stays text.',
} as const;

export const { error, warning, info } = reporter<keyof typeof codes>();
