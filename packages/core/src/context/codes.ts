import { reporter } from '../base/result.ts';

export const codes = {
  'manifest-line': 'A line of a role manifest is not an entry, or names a path outside the project.',
  'manifest-file-missing': 'A role manifest names a file or folder that is absent or cannot be read.',
  'map-source-missing': 'The plan to draw as a mind map does not exist.',
  'role-name': 'The name of the role cannot be the name of a file.',
  'context-overflow': 'Files did not fit the byte budget, and are listed by path.',
  'task-unreadable': 'A file of a Superharness task cannot be read.',
  'convention-invalid': 'A convention is empty, or its topic or package cannot be used.',
  'convention-unknown': 'The convention to replace, or the difference to apply, is not there.',
  'conventions-missing': 'The package has no conventions yet.',
  'package-manifest-unreadable': 'A package manifest does not parse, so nothing was learnt from it.',
} as const;

export const { error, warning } = reporter<keyof typeof codes>();
