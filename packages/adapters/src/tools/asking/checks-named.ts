// Tells an agent early that its new change will need checks which the project has not named.

import type { NewChange, Result } from '@specrail/core';
import {
  asWarnings,
  checksMissing,
  checksOf,
  environmentOf,
  guardCalls,
  loadWithState,
  read,
} from '@specrail/core/internal';
import type { Call } from '../definition.ts';

/** The user can name the checks while the plan is written, and need not be stopped for them once the code is. */
export async function withChecksNamed({ project }: Call, created: Result<NewChange>): Promise<Result<NewChange>> {
  if (!created.ok) return created;
  const isLacking = await read(environmentOf(project), async (session) => {
    const made = await loadWithState(session, created.value.id);
    return guardCalls(made.schema).some(([{ use }]) => use === 'evidence') && (await checksOf(session, made)) === null;
  });
  const lack = isLacking.ok && isLacking.value ? asWarnings([checksMissing(environmentOf(project).dir)]) : [];
  return { ...created, diagnostics: [...created.diagnostics, ...lack] };
}
