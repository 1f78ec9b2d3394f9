// Finds the one next step of a change.

import { boundBranch, type ChangeWithState, foreignState } from '../changes/load-state.ts';
import type { Session } from '../store/session.ts';
import { judgeOf } from './gather-facts.ts';
import type { FactName } from './rules/facts.ts';
import { asDiagnostics } from './rules/guard.ts';
import { decideNext, guardsOfNext, type NextStep } from './rules/next-step.ts';
import { branchObstacles } from './rules/transition.ts';

export async function nextStepOf(session: Session, change: ChangeWithState): Promise<NextStep> {
  const bound = boundBranch(change);
  const also: FactName[] = bound === null ? [] : ['branch'];
  const judge = await judgeOf(session, change, guardsOfNext(change.schema, change.state), { also });
  const step = decideNext(judge);
  const [obstacle] = change.isForeign ? [foreignState(change)] : asDiagnostics(branchObstacles(judge.facts, bound));
  if (!obstacle) return step;
  const summary = `${obstacle.message} ${obstacle.fix}`;
  return { kind: 'fix', summary, unmet: [obstacle, ...step.unmet], phase: String(change.state.phase) };
}
