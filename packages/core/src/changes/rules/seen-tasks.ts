// Tells which open tasks have vanished from a list.

import { entryOf } from '../../base/memo.ts';
import { canonical } from '../../base/text.ts';
import { withoutComments } from '../../markdown/prose.ts';
import type { Task } from '../../markdown/tasks.ts';
import type { SeenTask } from './record.ts';

export const seenTask = ({ id, text, done }: Task): SeenTask => ({ id, text, done });

const wordingOf = ({ text }: SeenTask): string => canonical(withoutComments(text)).replace(/^[\d.)*]+[a-z]? /, '');

/** The open tasks that are no longer there. A task is still there under a new number, or reworded under its old one. */
export function vanishedTasks(seen: readonly SeenTask[], tasks: readonly Task[]): SeenTask[] {
  if (seen.every(({ done }) => done)) return [];
  let unmatched = [...seen];
  let free: SeenTask[] = [...tasks];
  for (const keyOf of [(task: SeenTask) => `${task.id} ${wordingOf(task)}`, wordingOf, (task: SeenTask) => task.id]) {
    const byKey = new Map<string, SeenTask[]>();
    for (const task of free) entryOf(byKey, keyOf(task), () => []).push(task);
    unmatched = unmatched.filter((task) => !byKey.get(keyOf(task))?.pop());
    free = [...byKey.values()].flat();
  }
  return unmatched.filter(({ done }) => !done);
}
