// Finds the tasks that a loop has left.

import { error } from '../../base/report.ts';
import { fail, type Result, result } from '../../base/result.ts';
import { planErrors } from './lint.ts';
import type { LoopState } from './loop-state.ts';
import { type TaskPlan, wordingOf } from './task-plan.ts';

/** The ended tasks. One that was ticked before the loop, or ended by an older release, is held to its text from now on. */
export function withWordings({ done }: LoopState, plan: TaskPlan): LoopState['done'] {
  const tasks = new Map(plan.tasks.map((task) => [task.id, task]));
  return done.map((one) => {
    const task = one.wording || one.outcome === 'skipped' ? undefined : tasks.get(one.id);
    return task ? { ...one, wording: wordingOf(plan, task) } : one;
  });
}

export interface TaskLeft {
  id: string;
  title: string;
  /** It was finished under another text. */
  isRewritten?: boolean;
}

/** The tasks that the loop has yet to end, in the plan's order. Those that have left the plan come first. */
export function tasksLeft({ done, planned }: LoopState, plan: TaskPlan): Result<TaskLeft[]> {
  const errors = planErrors(plan);
  if (errors.length > 0) return fail(errors);
  const tasks = plan.tasks.filter(({ runs }) => runs);
  const titles = new Map(tasks.map(({ id, title }) => [id, title]));
  const names = new Set(titles.values());
  // Going by id alone would pass over the task that took the finished one's number.
  const moved = done.find(({ id, title }) => title && (titles.get(id) ?? title) !== title && names.has(title));
  if (moved) {
    const place = {
      file: plan.file,
      fix: 'Give finished tasks their old numbers, and a new task a new one, such as 2b.',
    };
    return fail([error('plan-renumbered', `"${moved.title}" was finished as task ${moved.id}.`, place)]);
  }
  const ended = new Map(done.map(({ id, wording }) => [id, wording]));
  const gone = planned.filter((id) => !titles.has(id) && !ended.has(id)).map((id) => ({ id, title: '' }));
  const open = tasks.flatMap((task): TaskLeft | [] => {
    const { id, title } = task;
    if (!ended.has(id)) return { id, title };
    return ended.get(id) && ended.get(id) !== wordingOf(plan, task) ? { id, title, isRewritten: true } : [];
  });
  return result([...gone, ...open]);
}
