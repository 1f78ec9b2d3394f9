import { messageOf, rethrow } from '../base/error.ts';
import { fail, type Result } from '../base/result.ts';
import { error, warning } from '../changes/codes.ts';
import { loadTracked } from '../changes/load-state.ts';
import { logRefusals } from '../changes/save-state.ts';
import type { Environment } from '../store/environment.ts';
import { write } from '../store/session.ts';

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
