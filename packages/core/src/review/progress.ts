// Says how far the task loops have come: to guards, to `resume`, and to the trace methods.

import { projectPath } from '../base/paths.ts';
import { orRefuse } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { changeEvents } from '../changes/stored/logs.ts';
import type { Contributions, FactReaders } from '../store/feature.ts';
import type { Session } from '../store/session.ts';
import { coveredSource } from './final-pass.ts';
import { isPlanPath, Loop } from './loop-files.ts';
import { allLoopsOf, loopsOf, ownEvents } from './loop-log.ts';
import type { ReviewFacts, TaskLoopFact } from './rules/guards.ts';
import { FINAL, type LoopState } from './rules/loop-state.ts';
import { asPlanned, readPlan } from './rules/task-plan.ts';
import { tasksLeft } from './rules/upcoming.ts';

export const facts: FactReaders<ReviewFacts> = {
  async taskLoops(session, change) {
    const loops: TaskLoopFact[] = [];
    for (const state of await allLoopsOf(session, change.folder)) loops.push(await factOf(session, change, state));
    return loops;
  },
};

async function factOf(session: Session, change: ChangeWithState, state: LoopState): Promise<TaskLoopFact> {
  const { plan, finished, work, done, settings } = state;
  const text = finished ? await session.files.text(projectPath(plan)) : null;
  const left =
    text === null ? [] : orRefuse(tasksLeft(state, asPlanned(readPlan(text, plan, settings), state.planned)));
  return {
    plan,
    stage: finished ? 'finished' : work?.task === FINAL ? 'final-review' : 'tasks',
    ended: done.length,
    skipped: done.flatMap(({ id, outcome }) => (outcome === 'skipped' ? id : [])),
    newTasks: left.flatMap(({ id, isRewritten }) => (isRewritten ? [] : id)),
    rewrittenTasks: left.flatMap(({ id, isRewritten }) => (isRewritten ? id : [])),
    reviewedSource: (finished && (await coveredSource(session, change, finished))) ?? finished?.digest ?? null,
  };
}

/** Within a change, its own next step says how to go on. */
const ASK = 'ask for its next review step';

function loopText({ work, done, planned, finished }: LoopState): string {
  if (finished) return 'task loop finished';
  const place = work ? ` at task ${work.task} (${work.stage})` : '';
  return `task loop${place}, ${done.length} of ${planned.length} tasks ended`;
}

export const contributions: Partial<Contributions> = {
  resumeLines: async (session, { folder }) =>
    (await loopsOf(session, folder)).map((loop) => ['Plan', `${loop.plan}: ${loopText(loop)}`]),

  unfinished: async (session) =>
    (await loopsOf(session, '')).flatMap((loop) =>
      loop.finished ? [] : { id: loop.plan, about: [loopText(loop), ASK] },
    ),

  async findRun(session, id) {
    if (!(await isPlanPath(session, id))) return undefined;
    const { home, state } = await Loop.open(session, id);
    return {
      id: state.plan,
      title: `Plan ${state.plan}`,
      async events() {
        const shared = home.owner ? await changeEvents(session, home.owner) : [];
        return [...(await ownEvents(session, home)), ...shared.filter(({ data }) => data?.plan === home.plan)];
      },
      resumeLines: async () => [['Progress', `${loopText(state)}${state.finished ? '' : `; ${ASK}`}`]],
    };
  },
};
