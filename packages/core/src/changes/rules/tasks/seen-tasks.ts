// Tells which open tasks have vanished from a list.

import { entryOf } from '../../../base/memo.ts';
import { typoBudget, withinEdits } from '../../../base/suggest.ts';
import { canonical } from '../../../base/text.ts';
import { withoutComments } from '../../../markdown/prose.ts';
import { leadingId } from '../../../markdown/task-ids.ts';
import { isCounted, type Task } from '../../../markdown/tasks.ts';
import type { SeenTask } from '../record.ts';

/** An open optional task is left out. So one may be deleted, and a task that gains a star has vanished. */
export const seenTasks = (tasks: readonly Task[]): SeenTask[] =>
  tasks.filter(isCounted).map(({ id, text, done }) => ({ id, text, done }));

/** Release 0.1 noted optional tasks too, with the star in their text. */
const wasOptional = ({ text }: SeenTask): boolean => /^\\?\* /.test(text);

const wordingOf = ({ text }: SeenTask): string =>
  leadingId(canonical(withoutComments(text))).rest.replace(/^[\d.)*]+[a-z]? /, '');

// Runs of letters serve scripts that have no spaces between words.
const runsOf = (text: string): Set<string> => new Set(Array.from(text.slice(2), (_, at) => text.slice(at, at + 3)));

/** Whether a wording mends a typo in an earlier one, or keeps nearly all of it. */
function keeps(before: string, after: string): boolean {
  if (withinEdits(before, after, typoBudget(before))) return true;
  const [old, now] = [runsOf(before), runsOf(after)];
  return old.size === 0 ? after.startsWith(before) : 5 * [...old].filter((run) => now.has(run)).length >= 4 * old.size;
}

const isSameWork = (seen: SeenTask, now: SeenTask): boolean =>
  seen.done || !now.done || keeps(wordingOf(seen).toLowerCase(), wordingOf(now).toLowerCase());

/**
 * The open tasks that are no longer there. A task is still there under a new number, or reworded under its old one,
 * unless it was given other words and ticked at once.
 */
export function vanishedTasks(seen: readonly SeenTask[], tasks: readonly Task[]): SeenTask[] {
  if (seen.every(({ done }) => done)) return [];
  let unmatched = seen.filter((task) => !wasOptional(task));
  let free = seenTasks(tasks);
  for (const keyOf of [(task: SeenTask) => `${task.id} ${wordingOf(task)}`, wordingOf, (task: SeenTask) => task.id]) {
    const byKey = new Map<string, SeenTask[]>();
    for (const task of free) entryOf(byKey, keyOf(task), () => []).push(task);
    unmatched = unmatched.filter((task) => {
      const now = byKey.get(keyOf(task))?.pop();
      return !now || !isSameWork(task, now);
    });
    free = [...byKey.values()].flat();
  }
  return unmatched.filter(({ done }) => !done);
}

/** A change's own tasks, and those of its plans. */
export interface TaskLists {
  own: readonly Task[];
  plan: readonly Task[];
}

/** Their ids begin with the name of their list. */
const isOfPlan = ({ id }: SeenTask): boolean => id.includes(':');

export const vanishedFromLists = (seen: readonly SeenTask[], { own, plan }: TaskLists): SeenTask[] => [
  ...vanishedTasks(
    seen.filter((task) => !isOfPlan(task)),
    own,
  ),
  ...vanishedTasks(seen.filter(isOfPlan), plan),
];

/** A plan is written in the phase that builds it, so it is free to be rewritten until its work has begun. */
export function tasksToNote(seen: readonly SeenTask[], lists: TaskLists, isWorking: boolean): SeenTask[] {
  const isBegun = isWorking || seen.some(isOfPlan) || lists.plan.some(({ done }) => done);
  return [...seenTasks(lists.own), ...(isBegun ? seenTasks(lists.plan) : []), ...vanishedFromLists(seen, lists)];
}
