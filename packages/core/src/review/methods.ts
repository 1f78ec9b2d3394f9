// The methods of the task loop.

import { messageOf } from '../base/error.ts';
import { error } from '../base/report.ts';
import { orRefuse, type Result, refusalIn, refuse } from '../base/result.ts';
import { loadWithState } from '../changes/load-state.ts';
import type { Environment } from '../store/environment.ts';
import { read, type Session, write } from '../store/session.ts';
import { type ChangePackage, changePackage } from './change-package.ts';
import { type ReviewPackage, ReviewRepository } from './commits.ts';
import { drive, type RunPlanOptions } from './drive.ts';
import { Loop, loadPlan, planPathOf } from './loop-files.ts';
import { ledgerOf } from './loop-log.ts';
import { type AgentReply, recordDecision, recordReply } from './record-answer.ts';
import { lintPlan } from './rules/lint.ts';
import type { LoopFinding } from './rules/loop-state.ts';
import type { Decision } from './rules/questions.ts';
import { briefOf, type PlanOptions, type TaskBrief, type TaskPlan } from './rules/task-plan.ts';
import { type ReviewOptions, startLoop } from './start.ts';
import { type DecisionStep, type DoneStep, nextStep, type ReviewStep } from './step.ts';

/** A task loop as it was last recorded. */
export interface ReviewStatus {
  /** The tasks that have ended. `earlier` means ticked, or complete in a ledger, before this loop began. */
  done: { id: string; title: string; outcome: 'reviewed' | 'earlier' | 'skipped'; reason?: string }[];
  /** The task in hand, or `final`. */
  current: { task: string; stage: string; round: number } | null;
  /** The commit that the final review passed. */
  finished: string | null;
  /** Every finding that was ever reported. */
  findings: LoopFinding[];
  /** The ledger's path. Git ignores it, so a new clone has it from the loop's next step. */
  ledger: string;
}

/** Plans, and the loop that has each of their tasks implemented and reviewed. */
export interface ReviewMethods {
  /** Lists a plan's tasks. Fails when it cannot be run, and warns of what would leave an implementer guessing. */
  lintPlan(
    planPath: string,
    options?: PlanOptions,
  ): Promise<Result<{ tasks: { id: string; title: string; line: number }[] }>>;
  /** One task's text, unchanged. */
  taskBrief(planPath: string, taskId: string | number, options?: PlanOptions): Promise<Result<TaskBrief>>;
  /** The commits, stat and diff from `base` to `head` (default HEAD). Refuses an empty or reversed range. */
  reviewPackage(base: string, head?: string): Promise<Result<ReviewPackage>>;
  /** All that a change has done to the source, for its reviewer: the commits, their diff, and what is not committed. */
  changePackage(id: string): Promise<Result<ChangePackage>>;
  /** Starts a plan's loop, or resumes it with these options, and gives the first step. */
  startReview(planPath: string, options: ReviewOptions): Promise<Result<ReviewStep>>;
  /** The step that the loop waits on, with its files in place. Asking twice gives the same step. */
  nextReviewStep(planPath: string): Promise<Result<ReviewStep>>;
  /** Records an agent's reply to a step, and gives the next. An unusable reply is a warning, and the job comes again. */
  recordReply(planPath: string, step: number, reply: AgentReply): Promise<Result<ReviewStep>>;
  /** Records a decision or ruling on a step, and gives the next. */
  recordDecision(planPath: string, step: number, decision: Decision): Promise<Result<ReviewStep>>;
  /** The progress and the findings of a plan's task loop. It writes nothing. */
  reviewStatus(planPath: string): Promise<Result<ReviewStatus>>;
  /** Runs or resumes a whole plan. It ends at `done`, or at a question that `decide` did not answer. */
  runPlan(planPath: string, options: RunPlanOptions): Promise<Result<DoneStep | DecisionStep>>;
}

/** Each has the `plan`, and all but the first a `task`, which is `final` for the final review. */
export interface ReviewEvents {
  /** A task loop began. */
  'review-start': { plan: string; base: string };
  /** An agent's reply was recorded. */
  'review-reply': { plan: string; task: string; stage: string; round: number; outcome: string; passed: boolean };
  /** A question of the loop was answered. */
  'review-decision': { plan: string; task: string; about?: string; finding?: string; choice: Decision['choice'] };
  /** A task, or the final review, passed. */
  'review-complete': { plan: string; task: string; base: string; head?: string; rounds: number };
}

export { contributions, facts } from './progress.ts';

export function methods(env: Environment): ReviewMethods {
  const planAt = async (session: Session, path: string, options?: PlanOptions): Promise<TaskPlan> =>
    loadPlan(session, await planPathOf(session, path), options);

  /** One write serves an answer and the next step. When that step fails, the answer is stored alone, and so not lost. */
  async function answer(planPath: string, record: (loop: Loop) => Promise<void>): Promise<Result<ReviewStep>> {
    const recordAnd = <T>(finish: (loop: Loop) => Promise<T>): Promise<Result<T>> =>
      write(env, async (session) => {
        const loop = await Loop.open(session, planPath);
        await record(loop);
        return finish(loop);
      });
    const both = await recordAnd((loop) =>
      nextStep(loop).catch((thrown) => refuse(refusalIn(thrown) ?? error('loop-aborted', messageOf(thrown)))),
    );
    if (both.ok) return both;
    const recorded = await recordAnd((loop) => loop.save());
    if (!recorded.ok) return recorded;
    const next = await review.nextReviewStep(planPath);
    return { ...next, diagnostics: [...recorded.diagnostics, ...next.diagnostics] };
  }

  const review: ReviewMethods = {
    lintPlan: (planPath, options) =>
      read(env, async (session) => {
        const plan = await planAt(session, planPath, options);
        session.note(lintPlan(plan));
        return { tasks: plan.tasks.filter(({ runs }) => runs).map(({ id, title, line }) => ({ id, title, line })) };
      }),
    taskBrief: (planPath, taskId, options) =>
      read(env, async (session) => orRefuse(briefOf(await planAt(session, planPath, options), taskId), session.notes)),
    reviewPackage: (base, head) =>
      read(env, async (session) => (await ReviewRepository.open(session)).package(base, head ?? 'HEAD')),
    changePackage: (id) => read(env, async (session) => changePackage(session, await loadWithState(session, id))),
    startReview: (planPath, options) =>
      write(env, async (session) => nextStep(await startLoop(session, planPath, options))),
    nextReviewStep: (planPath) => write(env, async (session) => nextStep(await Loop.open(session, planPath))),
    recordReply: (planPath, step, reply) => answer(planPath, (loop) => recordReply(loop, step, reply)),
    recordDecision: (planPath, step, decision) => answer(planPath, (loop) => recordDecision(loop, step, decision)),
    reviewStatus: (planPath) =>
      read(env, async (session) => {
        const { state, home } = await Loop.open(session, planPath);
        const { done, work, finished, findings } = state;
        const current = work ? { task: work.task, stage: work.stage, round: work.round } : null;
        const ended = done.map(({ wording: _, base: __, ...task }) => task);
        return {
          done: ended,
          current,
          finished: finished?.head ?? null,
          findings,
          ledger: await ledgerOf(session, home),
        };
      }),
    runPlan: (planPath, options) =>
      drive(
        {
          start: (settings) => review.startReview(planPath, settings),
          reply: (step, reply) => review.recordReply(planPath, step, reply),
          decide: (step, decision) => review.recordDecision(planPath, step, decision),
        },
        options,
      ),
  };
  return review;
}
