import { asWarnings, attempt } from '../base/result.ts';
import type { Session } from './session.ts';

/** For context that is worth giving in part: a refusal inside `work` becomes warnings, and the answer undefined. */
export async function leniently<T>(session: Session, work: () => Promise<T>): Promise<T | undefined> {
  const outcome = await attempt(work);
  if (outcome.ok) return outcome.value;
  session.note(asWarnings(outcome.diagnostics));
  return undefined;
}
