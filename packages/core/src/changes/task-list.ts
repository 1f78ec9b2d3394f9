// A change's one list of tasks, whichever files hold them.

import { orRefuse } from '../base/result.ts';
import { applyEdits } from '../base/text.ts';
import { findTask, publicTask, type Task } from '../markdown/tasks.ts';
import type { Session } from '../store/session.ts';
import { logEvent } from './change-log.ts';
import type { ChangeWithState } from './load-state.ts';
import { notedTasks } from './noted-tasks.ts';
import { readPlanTasks, readTasks } from './read-status.ts';
import type { ListedTask } from './rules/tasks/plan-tasks.ts';
import { isUnderWay, saveState } from './save-state.ts';

/** Its own list comes first, so that an id by position keeps its meaning when a plan is added. */
export async function allTasks(session: Session, change: ChangeWithState): Promise<ListedTask[]> {
  const { tasks } = await readTasks(session, change);
  return [...tasks.map((task) => ({ ...task, boxes: [task] })), ...(await readPlanTasks(session, change))];
}

export async function tick(session: Session, change: ChangeWithState, id: string, done: boolean): Promise<Task> {
  const task = orRefuse(findTask(await allTasks(session, change), id));
  const marks = task.boxes.flatMap((one) => (one.done === done ? [] : { ...one.box, text: done ? 'x' : ' ' }));
  await session.files.write(task.file, applyEdits((await session.files.text(task.file)) ?? '', marks));
  if (task.done !== done)
    await logEvent(session, change, {
      event: 'task',
      detail: `${task.id} ${done ? 'done' : 'reopened'}`,
      data: { task: task.id, done },
    });
  // The record notes the tasks as this call has read them.
  for (const own of (await readTasks(session, change)).tasks) if (own === task.boxes[0]) own.done = done;
  const edits = done && isUnderWay(change) ? { tasks: await notedTasks(session, change, true) } : {};
  if (change.record) await saveState(session, change, change.state, edits);
  return publicTask({ ...task, done });
}
