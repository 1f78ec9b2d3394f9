// Rebuilds a task loop's state from a ledger.

import { defined } from '../../base/result.ts';
import type { LedgerEntry } from './ledger.ts';
import { openRound } from './loop.ts';
import { FINAL, type LoopFinding, type LoopState, newWork, roundsFor, type TaskInHand } from './loop-state.ts';
import type { PlanTask } from './task-plan.ts';

/** The commits that a ledger names, as full ids. Those that the repository lacks are absent. */
export interface LedgerCommits {
  /** Where the last complete task ended, or else where the run began. */
  taskBase: string;
  /** The head that the open task's last fix round saw. */
  reviewed?: string;
}

/** The first task that the ledger does not finish, and its entries. */
export function openTask(ledger: LedgerEntry[], tasks: PlanTask[]): { task?: PlanTask; entries: LedgerEntry[] } {
  const ended = new Set(ledger.filter(({ kind }) => kind === 'complete' || kind === 'skipped').map(({ task }) => task));
  const task = tasks.find(({ id, ticked }) => !ended.has(id) && !ticked);
  return { task, entries: ledger.filter((entry) => entry.task === task?.id) };
}

/** A new state that stands where a ledger left off. The final review always runs again. */
export function resumeFrom(
  fresh: LoopState,
  ledger: LedgerEntry[],
  tasks: PlanTask[],
  commits: LedgerCommits,
  dirty: TaskInHand['dirty'],
): LoopState {
  const findings: LoopFinding[] = [];
  const keep = (task: string, message: string, status: LoopFinding['status'], ruling?: string): void => {
    const severity = status === 'deferred' ? 'minor' : 'important';
    findings.push(defined({ id: `F${findings.length + 1}`, task, severity, message, status, ruling }));
  };
  const titles = new Map(tasks.map(({ id, title }) => [id, title]));
  const done = new Map(fresh.done.map((one) => [one.id, one]));
  for (const entry of ledger) {
    const task = { id: entry.task, title: titles.get(entry.task) ?? '' };
    if (entry.kind === 'deferred') keep(entry.task, entry.text, 'deferred');
    else if (entry.kind === 'parked') keep(entry.task, entry.text, 'parked', entry.ruling);
    else if (entry.kind === 'skipped') done.set(task.id, { ...task, outcome: 'skipped', reason: entry.text });
    else if (entry.kind === 'complete' && task.id !== FINAL) done.set(task.id, { ...task, outcome: 'earlier' });
  }
  const state: LoopState = { ...fresh, findings, done: [...done.values()] };
  const { task, entries } = openTask(ledger, tasks);
  if (!task) return state;

  const work = newWork(state, task, commits.taskBase, dirty);
  const round = entries.findLast((entry) => entry.kind === 'round');
  if (round) {
    const parked = new Set(entries.flatMap((entry) => (entry.kind === 'parked' ? entry.text : [])));
    const open = round.open.filter((message) => !parked.has(message));
    for (const message of open) keep(task.id, message, 'open');
    // With nothing named as open, a fresh review of the whole task decides.
    Object.assign(work, { round: round.round, reviewed: commits.reviewed, stage: open.length ? 'settle' : 'review' });
    if (open.length > 0) work.reviews = work.reviews.slice(1);
    if (open.length > 0 && round.round < roundsFor(task.id)) {
      openRound(state, work);
      work.stage = 'fix';
    }
  }
  const last = entries.at(-1);
  if (last?.kind === 'blocked') {
    if (work.stage !== 'settle') work.halt = { about: 'blocked', text: last.text };
    else for (const finding of findings) if (finding.status === 'open') finding.status = 'escalated';
  }
  return { ...state, work };
}
