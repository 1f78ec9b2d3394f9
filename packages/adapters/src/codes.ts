// Every diagnostic code of the library, with its meaning.

import { CORE_CODES, type CodeIn } from '@specrail/core/internal';
import { codes as install } from './install/codes.ts';
import { codes as peers } from './peers/codes.ts';
import { codes as platforms } from './platforms/codes.ts';
import { codes as tools } from './tools/codes.ts';
import { codes as workspace } from './workspace/codes.ts';

/** Under the manual's titles. */
export const CODES = {
  ...CORE_CODES,
  "Other tools' files": peers,
  Workspaces: workspace,
  'Agent tools': tools,
  Platforms: platforms,
  Install: install,
};

/** A code that the library reports. A diagnostic's `code` can also be one that a schema, a guard or a listener chose. */
export type DiagnosticCode = CodeIn<typeof CODES>;
