// Finds the one next step of a change.

import { isGlob } from '../base/glob-forms.ts';
import { error } from '../base/report.ts';
import { defined } from '../base/result.ts';
import { schemaInLanguage } from '../changes/language.ts';
import { type ChangeWithState, foreignState } from '../changes/load-state.ts';
import { readTasks } from '../changes/read-status.ts';
import { briefingFor } from '../changes/reading.ts';
import { fieldsOf } from '../changes/rules/state.ts';
import { hasLoops } from '../changes/stored/logs.ts';
import type { GatheredFacts } from '../features.ts';
import { localDate } from '../ports/clock.ts';
import { trackedTasks } from '../schema/rules/graph.ts';
import { guardCalls } from '../schema/rules/guard-uses.ts';
import { expandPath, scopeOf } from '../schema/rules/path-patterns.ts';
import { guardsIn } from '../store/feature.ts';
import type { Session } from '../store/session.ts';
import { branchToBeOn, passingOf } from './fire-event.ts';
import { judgeOf } from './gather-facts.ts';
import type { Actor } from './rules/assignments.ts';
import { factsRead } from './rules/evaluate.ts';
import { type FactName, Unknown } from './rules/facts.ts';
import { asDiagnostics } from './rules/guard.ts';
import { decideNext, guardsOfAdvice, guardsOfNext, type NextStep } from './rules/next-step.ts';
import { branchObstacles } from './rules/transition.ts';

export async function nextStepOf(session: Session, given: ChangeWithState, by?: Actor): Promise<NextStep> {
  const change = { ...given, schema: await schemaInLanguage(session, given) };
  const { schema, state } = change;
  const bound = await branchToBeOn(session, change, by);
  const also: FactName[] = bound === null ? [] : ['branch'];
  const { judge, step: found } = await firstStep(session, change, also);
  let step = await throughLoop(session, change, found);
  // The standing guards come last and cost most, so they wait until nothing else is left to do.
  if (schema.phases.length > 0 && found === step && ['approval', 'transition', 'archive'].includes(step.kind)) {
    const passing = passingOf(change, by);
    const known = judge.found as Partial<GatheredFacts>;
    step = decideNext(await judgeOf(session, change, guardsOfNext(schema, state, passing), { known }), passing);
  }
  const [obstacle] = change.isForeign ? [foreignState(change)] : asDiagnostics(branchObstacles(judge.facts, bound));
  if (!obstacle) return withDetails(session, change, step);
  const summary = `${obstacle.message} ${obstacle.fix}`;
  return { kind: 'fix', summary, unmet: [obstacle, ...step.unmet], phase: String(change.state.phase) };
}

/** Each of these reads the whole source. */
const COSTLY: FactName[] = ['checks', 'checksDue', 'alteredChecks', 'source', 'coverage'];
const LATER = error('fact-unknown', 'This is judged once the work is done.');

/** While there is planning or work to do, nothing is asked of the source. */
async function firstStep(session: Session, change: ChangeWithState, also: FactName[]) {
  const { schema, state } = change;
  const uses = guardsOfNext(schema, state);
  const scope = { ...scopeOf(change), schema, reworks: 0 };
  const advised = factsRead(guardsOfAdvice(schema, state), scope, await guardsIn(session.env));
  const waiting = advised ? COSTLY.filter((name) => !advised.has(name)) : [];
  const unread = Object.fromEntries(waiting.map((name) => [name, new Unknown([LATER])]));
  const early = await judgeOf(session, change, uses, { also, known: unread });
  const step = decideNext(early);
  const unmet = step.unmet.filter(({ message }) => message !== LATER.message);
  const isPlanned =
    step.kind === 'artifact' && !schema.artifacts.some(({ id, after }) => after && id === step.artifact);
  if (isPlanned || ['task', 'set', 'handoff', 'workspace'].includes(step.kind))
    return { judge: early, step: { ...step, unmet } };
  const known = Object.fromEntries(Object.entries(early.found).filter(([name]) => !Object.hasOwn(unread, name)));
  const judge = await judgeOf(session, change, uses, { also, known });
  return { judge, step: decideNext(judge) };
}

/** A loop that was begun is led to its end, also where no guard asks for one. */
async function throughLoop(session: Session, change: ChangeWithState, step: NextStep): Promise<NextStep> {
  const isAsked = guardCalls(change.schema).some(([{ use }]) => use === 'review-complete');
  const isPastPlanning = ['task', 'check', 'transition', 'archive'].includes(step.kind);
  if (isAsked || !isPastPlanning || !(await hasLoops(session, change.folder))) return step;
  const { facts } = await judgeOf(session, change, [], { also: ['taskLoops'] });
  const plan = facts.taskLoops.find(({ stage }) => stage !== 'finished')?.plan;
  if (plan === undefined) return step;
  const { unmet, phase } = step;
  const summary = `Go on with the task loop of ${plan}.`;
  return step.kind === 'task'
    ? { ...step, plan, summary }
    : defined({ kind: 'review', plan, stage: 'tasks', summary, unmet, phase });
}

/** Adds what only the project can say: the day in a path, and the file that a glob of tasks stands for. */
async function withDetails(session: Session, change: ChangeWithState, step: NextStep): Promise<NextStep> {
  if ('plan' in step && step.plan === `${change.folder}/${trackedTasks(change.schema)}` && isGlob(step.plan))
    return { ...step, plan: (await readTasks(session, change)).tasks[0]?.file ?? step.plan };
  if (step.kind !== 'write' || step.field === undefined) return step;
  const {
    path = `$change/${step.field}.md`,
    instruction,
    template,
  } = fieldsOf(change.schema)[step.field]?.document ?? {};
  const uses = guardCalls(change.schema).flatMap(([{ use, with: args }]) => (args?.field === step.field ? use : []));
  // A plan spells out its tests, and a report judges them.
  const job = uses.includes('report-fresh') ? 'review' : uses.includes('file-tasks-done') && 'work';
  const told = [instruction?.trim(), job && (await briefingFor(session, change, job))].filter(Boolean);
  const dated = path.replaceAll('$today', localDate(session.env.clock));
  return defined({
    ...step,
    suggestedPath: step.path === undefined ? expandPath(dated, scopeOf(change)) : undefined,
    document: told[0] || template ? defined({ instruction: told.join('\n\n') || undefined, template }) : undefined,
  });
}
