// Makes core's diagnostics. A code that no `codes.ts` lists fails to compile.

import type { CoreCode } from '../codes.ts';
import { type Diagnostic, diagnosticOf, type Place } from './result.ts';

const report =
  (severity: Diagnostic['severity']) =>
  (code: CoreCode, message: string, place?: Place): Diagnostic =>
    diagnosticOf(severity, code, message, place);

export const error = report('error');
export const warning = report('warning');
export const info = report('info');
