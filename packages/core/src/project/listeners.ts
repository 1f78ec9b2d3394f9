import { messageOf, rethrow } from '../base/error.ts';
import { fail, type Result } from '../base/result.ts';
import { error, warning } from './codes.ts';
import type { Environment } from './environment.ts';
import { logRefusals } from './record.ts';
import { write } from './session.ts';
import { loadTracked } from './state.ts';

/** Runs the caller's listeners around a call. They run outside the lock, so they may call the project. */
export async function withListeners<T>(
  env: Environment,
  happening: { change: string; event: string },
  call: () => Promise<Result<T>>,
): Promise<Result<T>> {
  for (const listener of env.before ?? []) {
    const answer = await (async () => listener(happening))().catch(rethrow);
    if (typeof answer !== 'string' && answer !== false) continue;
    const refusal = error('listener-refused', answer || `The host stopped "${happening.event}".`, {
      fix: 'Settle this, then try again.',
    });
    const logged = await write(env, async (session) => {
      logRefusals(session, await loadTracked(session, happening.change), happening.event);
      session.note([refusal]);
    });
    return fail(logged.diagnostics);
  }
  const outcome = await call();
  for (const listener of outcome.ok ? (env.after ?? []) : []) {
    try {
      await listener(happening);
    } catch (thrown) {
      // The files are written by now, so throwing would hide a success.
      outcome.diagnostics.push(
        warning('listener-failed', `A listener failed after "${happening.event}": ${messageOf(thrown)}`),
      );
    }
  }
  return outcome;
}
