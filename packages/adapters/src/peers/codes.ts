// The diagnostic codes of reading other tools' files.

import { reporter } from '@specrail/core/internal';

export const codes = {
  'task-unreadable': 'A file of a Superharness task cannot be read.',
} as const;

export const { warning } = reporter<keyof typeof codes>();
