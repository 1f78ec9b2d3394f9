// Holds a finding open until a person agrees to it.

import type { Diagnostic } from '../../base/result.ts';
import type { FactsWith } from '../../workflow/rules/facts.ts';
import { needing, type Unmet } from '../../workflow/rules/guard.ts';
import { EXCEPTIONS } from './people.ts';

/** A finding that stands until a person agrees to it in this very form. */
export function unlessAgreed({ agreed }: FactsWith<'agreed'>, key: string | undefined, found: Diagnostic): Unmet[] {
  if (key !== undefined && agreed.includes(key)) return [];
  const question = `${found.message} Do you agree to that?`;
  return [needing({ kind: 'approval', approval: EXCEPTIONS, question }, found)];
}
