// The diagnostic for a source tree that cannot be read.

import { error } from '../../base/report.ts';
import type { Diagnostic } from '../../base/result.ts';

export const sourceUnknown = (cause?: Diagnostic): Diagnostic =>
  error(
    'source-unknown',
    `The source tree could not be read, so nothing can be said about it.${cause ? ` ${cause.message}` : ''}`,
    { fix: 'Mend what "git status" reports.' },
  );
