// Keeps track of the tasks that writes have seen, in the change's own list and in its plan.

import type { Session } from '../store/session.ts';
import type { ChangeWithState } from './load-state.ts';
import { readPlanTasks, readTasks } from './read-status.ts';
import type { SeenTask } from './rules/record.ts';
import { tasksToNote, vanishedFromLists } from './rules/tasks/seen-tasks.ts';

const listsOf = async (session: Session, change: ChangeWithState) => ({
  own: (await readTasks(session, change)).tasks,
  plan: await readPlanTasks(session, change),
});

export const deletedTasks = async (session: Session, change: ChangeWithState): Promise<SeenTask[]> =>
  change.record?.tasks.length ? vanishedFromLists(change.record.tasks, await listsOf(session, change)) : [];

/** `isWorking` says that the call itself shows the work to have begun. */
export const notedTasks = async (session: Session, change: ChangeWithState, isWorking = false): Promise<SeenTask[]> =>
  tasksToNote(change.record?.tasks ?? [], await listsOf(session, change), isWorking);
