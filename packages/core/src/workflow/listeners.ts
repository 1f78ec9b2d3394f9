// Runs the host's `before` and `after` listeners around an event, an archive or a sync.

import { callPort } from '../base/error.ts';
import { error } from '../base/report.ts';
import { type Diagnostic, fail, isError, pushAll, type Result, refuse } from '../base/result.ts';
import { writeChange } from '../changes/change-log.ts';
import type { Environment } from '../store/environment.ts';
import type { Happening } from '../store/plugin.ts';
import { tell } from '../store/session.ts';
import { asDiagnostics, readAnswer } from './rules/guard.ts';

/** They run outside the lock, so they may call the project. */
export async function withListeners<T>(
  env: Environment,
  happening: Happening,
  call: () => Promise<Result<T>>,
): Promise<Result<T>> {
  const { change: id, event: action } = happening;
  const stopped = error('listener-refused', `The host stopped "${action}".`, { fix: 'Settle this, then try again.' });
  const said: Diagnostic[] = [];
  for (const listener of env.before) {
    // A listener need not answer, so what is no answer stops nothing.
    pushAll(said, asDiagnostics(readAnswer(await callPort(() => listener({ ...happening })), stopped, () => [])));
    // An archived change has no trace to add to.
    if (said.some(isError) && action === 'unarchive') return fail(said);
    if (said.some(isError)) return writeChange(env, { id, action }, async () => refuse(said));
  }
  const outcome = await call();
  const failures = outcome.ok ? await tell(env.after, happening) : [];
  return { ...outcome, diagnostics: [...said, ...outcome.diagnostics, ...failures] };
}
