// Finds the step that a task loop waits on.

import { SpecrailError } from '../base/error.ts';
import { error, warning } from '../base/report.ts';
import { attempt, defined, orRefuse, refuse } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { briefingFor, readingFor } from '../changes/reading.ts';
import { readingList } from '../changes/rules/instruction-text.ts';
import { changedPaths } from '../changes/work/baseline.ts';
import { ownPaths } from '../changes/work/own-work.ts';
import { fenced } from '../markdown/prose.ts';
import { ignoreScratch } from '../store/scratch.ts';
import type { Session } from '../store/session.ts';
import { ReviewRepository } from './commits.ts';
import { type FollowUp, followUp, stillHolds } from './final-pass.ts';
import type { Loop } from './loop-files.ts';
import { buildDispatch, type Dispatch } from './rules/dispatch.ts';
import { FINAL, type LoopFinding, newWork, type TaskInHand } from './rules/loop-state.ts';
import { isMaterialFile, materialsOf, promptFile } from './rules/materials.ts';
import { type Question, questionOf } from './rules/questions.ts';
import { briefOf, type TaskPlan, withTaskTicked, wordingOf } from './rules/task-plan.ts';
import { type TaskLeft, tasksLeft, withWordings } from './rules/upcoming.ts';

interface Position {
  /** Give this back with the reply or decision. */
  id: number;
  /** The task's id, or `final`. */
  task: string;
  /** The fix round, or 0 before the first. */
  round: number;
  tasks: { total: number; done: number };
}

/** Run an agent, and record its reply. */
export interface DispatchStep extends Position, Dispatch {
  kind: 'dispatch';
  /** The implementer to resume, when the host can. The prompt also suits a new one. */
  resume?: string;
  /** A file that holds `prompt`, so that an agent can be sent to read it. */
  promptFile: string;
}

/** Record a decision. */
export interface DecisionStep extends Position, Question {
  kind: 'decision';
  /** The plan's own text for the task. */
  brief?: string;
}

/** The final review has passed at `head`. */
export interface DoneStep {
  kind: 'done';
  head: string;
  tasks: { total: number; done: number };
  /** The deferred and parked findings. */
  leftovers: LoopFinding[];
  /** The ids of the tasks that were given up or left the plan. */
  skipped: string[];
}

/** The one thing that a task loop waits on. */
export type ReviewStep = DispatchStep | DecisionStep | DoneStep;

/** Makes every move that needs no agent and no decision, and drafts the files for the step that does. */
export async function nextStep(loop: Loop): Promise<ReviewStep> {
  const repository = await ReviewRepository.open(loop.session, loop.home.plan);
  let plan = await loop.plan();
  let left = orRefuse(tasksLeft(loop.state, plan));
  loop.state = { ...loop.state, done: withWordings(loop.state, plan) };
  for (;;) {
    const { done, work, finished } = loop.state;
    const rewritten = new Set(left.flatMap(({ id, isRewritten }) => (isRewritten ? id : [])));
    const ended = done.filter(({ id }) => !rewritten.has(id)).length;
    const tasks = { total: ended + left.length, done: ended };
    let step: ReviewStep | undefined;
    if (work) step = await advance(loop, repository, plan, work, tasks);
    else if (left.length === 0 && !finished && (await isNothingBuilt(loop, repository)))
      loop.state = { ...loop.state, finished: { head: repository.head } };
    else if (left.length > 0 || !finished || !(await stillHolds(loop, repository, finished))) {
      await begin(loop, repository, left);
    } else {
      const leftovers = loop.state.findings.filter(({ status }) => status === 'deferred' || status === 'parked');
      const skipped = done.filter(({ outcome }) => outcome === 'skipped').map(({ id }) => id);
      step = { kind: 'done', head: finished.head, tasks, leftovers, skipped };
    }
    if (step) {
      await loop.save();
      return step;
    }
    if (work && !loop.state.work) {
      plan = await loop.plan();
      left = orRefuse(tasksLeft(loop.state, plan));
    }
  }
}

/** Whether a final review would have nothing to read: every task was given up, or the change has touched no source. */
async function isNothingBuilt(loop: Loop, repository: ReviewRepository): Promise<boolean> {
  const { done, base } = loop.state;
  if (await repository.movedSince(base)) return false;
  if (done.every(({ outcome }) => outcome === 'skipped')) return true;
  const change = await loop.change();
  if (!change) return false;
  const changed = await attempt(() => changedPaths(loop.session, change));
  return (changed.ok ? changed.value : await ownPaths(loop.session, change))?.length === 0;
}

/** Takes up the first task that is left, or else the final review. This is where BASE is recorded. */
async function begin(loop: Loop, repository: ReviewRepository, left: TaskLeft[]): Promise<void> {
  const { state } = loop;
  const [next] = left;
  const task = next ?? { id: FINAL, title: 'The findings of the final review' };
  const work = newWork(state, task, next ? repository.head : state.base, await repository.uncommitted());
  if (!next && state.finished) work.passed = state.finished;
  if (next?.isRewritten) {
    // From its first base, the work that still fits is reviewed again and need not be redone.
    const first = state.done.find(({ id }) => id === task.id)?.base ?? state.base;
    Object.assign(work, { reopened: true, base: (await repository.forkPoint(first)) ?? work.base });
    const message = `Task ${task.id} was rewritten after it was finished, and is open again.`;
    loop.session.note([warning('plan-task-rewritten', message, { file: state.plan })]);
  }
  const planned = [...new Set([...state.planned, ...left.map(({ id }) => id)])];
  const done = state.done.filter(({ id }) => id !== task.id);
  loop.state = { ...state, step: state.step + 1, planned, done, work, finished: undefined };
}

/** Gives the step for the task in hand, or makes one move towards it. */
async function advance(
  loop: Loop,
  repository: ReviewRepository,
  plan: TaskPlan,
  work: TaskInHand,
  tasks: Position['tasks'],
): Promise<ReviewStep | undefined> {
  const { state } = loop;
  const position = { id: state.step, task: work.task, round: work.round, tasks };
  const planned = plan.tasks.find(({ id, runs }) => runs && id === work.task);
  if (!planned && work.task !== FINAL) return loop.apply({ type: 'removed' });
  const brief = planned ? orRefuse(briefOf(plan, work.task)).text : undefined;
  const question = questionOf(state);
  if (question) return defined<DecisionStep>({ kind: 'decision', ...position, ...question, brief });
  if (work.stage === 'settle') return close(loop, repository, plan, work);

  const isReview = work.stage === 'review' || work.stage === 're-review';
  const start = isReview ? await rangeStart(repository, work) : await earlierAttempt(repository, work);
  const narrowed =
    start && work.stage === 'review' && work.passed ? await followUp(loop, repository, work.passed, start) : undefined;
  const since = narrowed?.since ?? start;
  if (isReview && !since) return loop.apply({ type: 'lost' });
  if (isReview && !(await repository.standsAt(work.head))) {
    const judgesText = planned && work.stage === 'review' && work.reviews[0] !== 'quality';
    return loop.apply({
      type: 'pinned',
      head: repository.head,
      wording: judgesText ? wordingOf(plan, planned) : undefined,
    });
  }
  const dispatch = await prepare(
    loop,
    repository,
    work,
    { brief: brief ?? '', constraints: plan.constraints, since },
    narrowed,
  );
  return defined<DispatchStep>({
    kind: 'dispatch',
    ...position,
    ...dispatch,
    resume: isReview ? undefined : work.agent,
  });
}

async function earlierAttempt(repository: ReviewRepository, work: TaskInHand): Promise<string | undefined> {
  const start = work.reviewed ?? work.base;
  return (await repository.movedSince(start)) ? start : undefined;
}

/** Where a review's range starts. After an amend or a rebase it widens, so that nothing goes unseen. */
async function rangeStart(
  repository: ReviewRepository,
  { task, stage, base, reviewed }: TaskInHand,
): Promise<string | undefined> {
  const fix = 'Start the review again with "base": the branch that the work will merge into.';
  if (stage === 're-review' && reviewed && (await repository.forkPoint(reviewed)) === reviewed) {
    if (await repository.movedSince(reviewed)) return reviewed;
  }
  const start = await repository.forkPoint(base);
  if (!start) refuse(error('revision-unknown', `The base ${base} is no longer in this branch's history.`, { fix }));
  if (await repository.movedSince(start)) return start;
  return task === FINAL
    ? refuse(error('range-empty', 'There are no commits for the final review.', { fix }))
    : undefined;
}

async function prepare(
  loop: Loop,
  repository: ReviewRepository,
  work: TaskInHand,
  materials: { brief: string; constraints: string; since?: string },
  narrowed?: FollowUp,
): Promise<Dispatch & { promptFile: string }> {
  const { session, home, state } = loop;
  const change = await loop.change();
  const { prompts } = session.env;
  if (!prompts)
    throw new SpecrailError('misuse', 'Give createProject "prompts", such as specrail/schemas\' reviewPrompts.');
  const { input, files } = materialsOf(state, work, {
    ...materials,
    isFollowUp: narrowed !== undefined,
    folder: home.materialsFolder,
    documents: home.owner || undefined,
    reading: change ? await backgroundOf(session, change, work) : undefined,
  });
  if ('package' in input) {
    files.set(input.package, (await repository.package(input.base, input.head, narrowed?.paths)).text);
    if ('report' in input && !(await session.files.text(input.report)))
      files.set(input.report, 'There is no report.\n');
  }
  await ignoreScratch(session);
  for (const [path, text] of files) await session.files.write(path, text);
  const dispatch = orRefuse(buildDispatch(input, prompts));
  const problem = work.problems.at(-1);
  if (problem) dispatch.prompt += `\nThe last attempt at this job was sent back:\n\n${fenced(problem, 'text')}\n`;
  await session.files.write(promptFile(home.materialsFolder), dispatch.prompt);
  return { ...dispatch, promptFile: promptFile(home.materialsFolder) };
}

/** A review of one task comes before most tests are written, so only the final one gets their table. */
async function backgroundOf(session: Session, change: ChangeWithState, { task, stage }: TaskInHand): Promise<string> {
  const isFinalReview = task === FINAL && stage === 'review';
  const tests = await briefingFor(session, change, isFinalReview ? 'review' : 'work');
  return `${readingList(await readingFor(session, change))}\n${tests ? `\n## Tests\n\n${tests}\n` : ''}`;
}

async function close(loop: Loop, repository: ReviewRepository, plan: TaskPlan, work: TaskInHand): Promise<undefined> {
  const { session, home } = loop;
  await loop.apply({ type: 'closing', moved: await repository.movedSince(work.reviewed) });
  if (loop.state.work) return;
  const { task, base, reviewed: head, round: rounds } = work;
  await loop.trace('review-complete', `Task ${task} is complete.`, { task, base, head, rounds });
  // A change cannot be archived with open boxes. A plan of headings that belongs to none is left as it is.
  if (plan.form === 'checklist' || home.owner) {
    await session.files.write(home.plan, withTaskTicked(plan, task));
  }
  if (task !== FINAL || loop.state.findings.some(({ status }) => status === 'parked')) return;
  for (const { name, kind } of await session.files.list(home.materialsFolder)) {
    if (kind === 'file' && isMaterialFile(name)) await session.files.write(`${home.materialsFolder}/${name}`, null);
  }
}
