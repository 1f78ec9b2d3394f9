// Finds the tasks that a loop has left.

import { error } from '../../base/report.ts';
import { fail, type Result, result } from '../../base/result.ts';
import { planErrors } from './lint.ts';
import type { LoopState } from './loop-state.ts';
import type { TaskPlan } from './task-plan.ts';

/** The tasks that the loop has yet to end, in the plan's order. Those that have left the plan come first. */
export function tasksLeft({ done, planned }: LoopState, plan: TaskPlan): Result<{ id: string; title: string }[]> {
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
  const ended = new Set(done.map(({ id }) => id));
  const gone = planned.filter((id) => !titles.has(id)).map((id) => ({ id, title: '' }));
  return result([...gone, ...tasks].filter(({ id }) => !ended.has(id)));
}
