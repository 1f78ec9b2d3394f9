// Looks at a change's task loops, for a call that only reads.

import type { Session } from '../store/session.ts';
import { Loop, planPathOf } from './loop-files.ts';
import { findHome, type LoopHome } from './loop-log.ts';
import { nextStep, type ReviewStep } from './step.ts';

export { loopsOf } from './loop-log.ts';

export const homeOf = async (session: Session, plan: string): Promise<LoopHome> =>
  findHome(session, await planPathOf(session, plan));

/** The step that a loop waits on. Undefined where the loop has to move, or write its files, first. */
export async function waitingStep(session: Session, plan: string): Promise<ReviewStep | undefined> {
  const loop = await Loop.open(session, plan);
  const step = await nextStep(loop);
  // The personal file can differ in the order of its keys alone, and any real move is in the log too.
  return session.files.paths.every((path) => path === loop.home.personalFile) ? step : undefined;
}
