// The diagnostic codes of conventions.

export const conventionsCodes = {
  'convention-invalid': 'A convention is empty, or its topic or package cannot be used.',
  'convention-unknown': 'The convention to replace, or the difference to apply, is not there.',
  'conventions-missing': 'The package has no conventions yet.',
  'package-manifest-unreadable': 'A package manifest does not parse, so nothing was learnt from it.',
} as const;
