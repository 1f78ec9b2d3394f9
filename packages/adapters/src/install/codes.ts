// The diagnostic codes of `install`.

import { reporter } from '@specrail/core/internal';

export const codes = {
  'platform-undetected': 'No platform was named, none is installed, and the project shows no sign of one.',
  'not-installed': '`update` found nothing that `install` had written.',
  'rule-not-carried': 'The project has a guard, a listener or a plugin that the hooks and the server would not have.',
  'rule-kept': 'The hooks and the server keep a rule from an earlier install, which this project was opened without.',
  'rule-withdrawn': 'A newer version of a plugin lacks a schema that the last one had.',
  'rule-unknown': '`dropRules` names no rule that an earlier install carried over.',
  'file-kept': 'A file, block or setting was edited by hand or was there first, and was left as it is.',
  'file-skipped': 'A file could not be read or safely edited, and was left as it is.',
} as const;

export const { error, warning } = reporter<keyof typeof codes>();
