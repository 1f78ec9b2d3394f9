// Starts a plan's task loop, or takes it up again.

import { basename } from '../base/paths.ts';
import { error, info, warning } from '../base/report.ts';
import { attempt, orRefuse, refuse, result } from '../base/result.ts';
import { checkShape } from '../base/shape.ts';
import { splitLines } from '../base/text.ts';
import { changeFolder } from '../changes/load-change.ts';
import { loadWithState } from '../changes/load-state.ts';
import { oldLedgerFile } from '../changes/stored/release-0-1/features.ts';
import { workStart } from '../changes/work/own-work.ts';
import { requireSource } from '../changes/work/source.ts';
import { contributionsTo } from '../store/feature.ts';
import type { Session } from '../store/session.ts';
import { ReviewRepository } from './commits.ts';
import { Loop, loadPlan, planPathOf } from './loop-files.ts';
import { findHome, type LoopHome, linkHome, readLoopState } from './loop-log.ts';
import { checkModel } from './rules/decide.ts';
import { checkFreeText } from './rules/dispatch.ts';
import { type LedgerEntry, readLedger } from './rules/ledger.ts';
import { lintPlan } from './rules/lint.ts';
import { FINAL, type LoopSettings, type LoopState, modelFor, settingsShape } from './rules/loop-state.ts';
import { reportFile } from './rules/materials.ts';
import { openTask, resumeFrom } from './rules/resume-from-ledger.ts';
import type { PlanOptions, PlanTask, TaskPlan } from './rules/task-plan.ts';

/** How a plan is run. */
export interface ReviewOptions extends PlanOptions {
  /** The host's model names, weakest first. The last does the final review. */
  models: readonly string[];
  /** The model that implements tasks, from `models`. The default is the middle one, or the stronger of two. */
  implementerModel?: string;
  /** The model that reviews tasks, from `models`. It has the same default as `implementerModel`. */
  reviewerModel?: string;
  /** With `one`, the default, a single reviewer judges both spec and quality. With `two`, separate reviewers do so in turn. */
  reviewers?: 'one' | 'two';
  /** A few lines for every implementer on where the work fits. */
  context?: string;
  /** The branch that the work will merge into. The final review covers all commits since the merge base with it, and by default all since the loop started. In a change, it always covers the whole of the change's work. */
  base?: string;
  /** The change that the loop belongs to, for a plan that is not in that change's folder. */
  change?: string;
}

/** Opens a new loop, or the existing one with these settings. */
export async function startLoop(session: Session, planPath: string, options: ReviewOptions): Promise<Loop> {
  const { base: parent, change, ...given }: Partial<ReviewOptions> = options ?? {};
  const settings = orRefuse(checkShape(settingsShape, given), session.notes);
  const { models, implementerModel, reviewerModel, context = '' } = settings;
  const plan = await loadPlan(session, await planPathOf(session, planPath), settings);
  const problems = [
    ...checkModel(models, implementerModel),
    ...checkModel(models, reviewerModel),
    ...checkFreeText(context, 'context'),
    ...lintPlan(plan),
  ];
  orRefuse(result(null, problems), session.notes);

  const repository = await ReviewRepository.open(session, plan.file);
  const asked = parent === undefined ? undefined : await mergeBaseWith(repository, parent);
  const home = await settleHome(session, plan.file, change);
  const stored = await readLoopState(session, home);
  const base = stored && !asked ? undefined : await baseOfWholeChange(session, repository, home, asked);
  const { state, lines } = stored
    ? { state: await retuned(repository, stored, settings, base), lines: [] }
    : await newState(session, repository, home, plan, settings, base);
  const loop = new Loop(session, home, { ...state, plan: plan.file }, lines);
  if (!stored) await loop.trace('review-start', `Started the task loop for ${plan.file}.`, { base: state.base });
  return loop;
}

/** On the parent branch itself, the merge base is HEAD, and says nothing about where the work began. */
async function mergeBaseWith(repository: ReviewRepository, parent: string): Promise<string | undefined> {
  const fix = 'Give the branch that this one started from.';
  const fork = await repository.forkPoint(await repository.resolve(parent));
  if (fork === repository.head) return undefined;
  return fork ?? refuse(error('range-reversed', `"${parent}" shares no history with HEAD.`, { fix }));
}

/** A change's final review reads all of its source, also what was written before the loop began. */
async function baseOfWholeChange(session: Session, repository: ReviewRepository, { owner }: LoopHome, base?: string) {
  const loaded = owner ? await attempt(() => loadWithState(session, basename(owner))) : undefined;
  const start = loaded?.ok && (await workStart(session, loaded.value));
  const from = base ?? repository.head;
  if (!loaded?.ok || !start || (await repository.mergeBase(start, from)) !== start) return base;
  const { isSource } = await requireSource(session, loaded.value);
  return (await repository.changedBetween(start, from)).some(isSource) ? start : base;
}

/** A loop that began without a change joins the one that is named now. */
async function settleHome(session: Session, plan: string, change: string | undefined): Promise<LoopHome> {
  const found = await findHome(session, plan);
  if (change === undefined) return found;
  const owner = await changeFolder(session, change);
  if (found.owner === owner) return found;
  if (found.owner) {
    const place = { file: plan, fix: 'Leave out "change", or copy the plan to a new path.' };
    refuse(error('loop-elsewhere', `This plan's loop belongs to ${found.owner}.`, place));
  }
  return linkHome(session, found, owner);
}

async function retuned(
  repository: ReviewRepository,
  state: LoopState,
  settings: LoopSettings,
  base?: string,
): Promise<LoopState> {
  const tuned = { ...state, settings, base: base ?? state.base };
  if (!state.work) return tuned;
  const { task, model } = state.work;
  const keepsBase = task !== FINAL && (await repository.forkPoint(state.work.base));
  const work = {
    ...state.work,
    base: keepsBase ? state.work.base : tuned.base,
    model: settings.models.includes(model) ? model : modelFor(settings, 'implementerModel'),
  };
  return { ...tuned, work };
}

/** A state, with the lines of the ledger that it was taken from. */
interface Begun {
  state: LoopState;
  lines: string[];
}

async function newState(
  session: Session,
  repository: ReviewRepository,
  home: LoopHome,
  plan: TaskPlan,
  settings: LoopSettings,
  base?: string,
): Promise<Begun> {
  const tasks = plan.tasks.filter(({ runs }) => runs);
  const fresh: LoopState = {
    version: 1,
    plan: plan.file,
    settings,
    base: base ?? repository.head,
    step: 0,
    planned: tasks.map(({ id }) => id),
    done: tasks.flatMap(({ id, title, ticked }) => (ticked ? { id, title, outcome: 'earlier' } : [])),
    findings: [],
  };
  const { state, lines } = await fromLedger(session, repository, home, fresh, tasks);
  if (state.base === repository.head && state.done.length > 0) {
    const place = { file: plan.file, fix: 'Start again with "base": the branch or commit that the work began from.' };
    session.note([warning('loop-base', 'The final review will not see the tasks that are already done.', place)]);
  }
  return { state, lines };
}

async function isInHistory(repository: ReviewRepository, ledger: readonly LedgerEntry[]): Promise<boolean> {
  const last = await repository.find(ledger.findLast(({ head }) => head)?.head);
  return last !== null && (await repository.forkPoint(last)) === last;
}

/** Takes progress from the loop's own ledger, or else from one that another tool keeps for the plan. */
async function fromLedger(
  session: Session,
  repository: ReviewRepository,
  home: LoopHome,
  fresh: LoopState,
  tasks: PlanTask[],
): Promise<Begun> {
  const { files } = session;
  const others = (await contributionsTo(session.env, 'ledgerOf')).map((ledgerOf) => ledgerOf(home.plan));
  for (const file of [home.ledgerFile, oldLedgerFile(home.owner, home.key), ...others.map((other) => other.file)]) {
    const text = await files.text(file);
    const ledger = text && readLedger(text, home.plan);
    if (!text || !ledger) continue;
    // Git ignores the loop's own ledger, so it may tell of work on another branch.
    if (file === home.ledgerFile && !(await isInHistory(repository, ledger))) continue;
    const complete = ledger.filter(({ kind, task }) => kind === 'complete' && task !== FINAL);
    const { task, entries } = openTask(ledger, tasks);
    const round = entries.findLast(({ kind }) => kind === 'round');
    const isKnown = fresh.base !== repository.head;
    const base = isKnown ? fresh.base : await repository.forkPoint(complete[0]?.base);
    const taskBase = (await repository.forkPoint(complete.at(-1)?.head)) ?? base;
    if (!taskBase && round) {
      const fix = 'Give "base": the branch or commit that the work began from.';
      refuse(error('revision-unknown', `The ledger does not show where task ${task?.id} began.`, { file, fix }));
    }
    const commits = {
      taskBase: taskBase ?? repository.head,
      reviewed: (await repository.find(round?.head)) ?? undefined,
    };
    const state = resumeFrom(
      { ...fresh, base: base ?? fresh.base },
      ledger,
      tasks,
      commits,
      await repository.uncommitted(),
    );
    for (const { reportsFolder } of others) {
      const report = task && (await files.text(reportFile(reportsFolder, task.id)));
      if (task && report) await files.write(reportFile(home.materialsFolder, task.id), report);
    }
    session.note([info('loop-resumed', `This ledger ends ${state.done.length} of the tasks.`, { file })]);
    return { state, lines: splitLines(text.trim()).slice(1) };
  }
  return { state: fresh, lines: [] };
}
