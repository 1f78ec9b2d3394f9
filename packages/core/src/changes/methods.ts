// The methods that start changes and work on them, and the facts that their files give.

import { attempt, type Result } from '../base/result.ts';
import { configOf } from '../config/read-config.ts';
import { publicTask, type Task } from '../markdown/tasks.ts';
import type { SchemaIds } from '../schema/rules/ids.ts';
import type { Environment } from '../store/environment.ts';
import type { FactReaders } from '../store/feature.ts';
import { read, write } from '../store/session.ts';
import { writeChange } from './change-log.ts';
import { createChange, type NewChange } from './create-change.ts';
import { guardedFiles, staleReportFiles } from './guarded-files.ts';
import { draftInit } from './init.ts';
import { instructions, type SchemaOption } from './instructions.ts';
import { loadChange } from './load-change.ts';
import { loadWithState } from './load-state.ts';
import { deletedTasks } from './noted-tasks.ts';
import { readStatus, readTasks, readTasksAndBoxes } from './read-status.ts';
import type { ChangeFacts } from './rules/guards.ts';
import type { Instructions } from './rules/instruction-text.ts';
import { agreedIn } from './rules/record.ts';
import { allTasks, tick } from './task-list.ts';

export interface ChangeMethods<Ids extends SchemaIds = SchemaIds> {
  /** Sets up a project, and proposes its checks from package manifests such as `package.json`. An existing set-up is left alone. */
  init(options?: { schema?: Ids['name'] }): Promise<Result<{ created: boolean; dir: string }>>;
  /** Makes a change's folder. Its id is lower-case letters and digits in groups joined by hyphens. `request` is what the user asked for, which every role is then shown. */
  createChange(id: string, options?: { schema?: Ids['name']; request?: string }): Promise<Result<NewChange<Ids>>>;
  /** What to tell an agent for an artifact, for `apply` or for `archive`, as data and as `text`. */
  instructions(
    id: string,
    step: Ids['artifacts'] | 'apply' | 'archive',
    options?: SchemaOption<Ids>,
  ): Promise<Result<Instructions>>;
  /** A change's tasks, in order, and then those of its plan. */
  tasks(id: string): Promise<Result<Task[]>>;
  /** Ticks a task, or clears it with `done: false`. No other byte changes. */
  tick(id: string, task: string, options?: { done?: boolean }): Promise<Result<Task>>;
}

export interface ChangeEvents {
  /** The change was created. */
  start: undefined;
  /** A task was ticked or reopened. */
  task: { task: string; done: boolean };
}

export const methods = (env: Environment): ChangeMethods => ({
  init: (options) => write(env, (session) => draftInit(session, options)),
  createChange: (id, options) => write(env, (session) => createChange(session, id, options)),
  instructions: (id, step, options) => read(env, (session) => instructions(session, id, step, options)),
  tasks: (id) =>
    read(env, async (session) => {
      const change = await loadChange(session, id, { orArchived: true });
      const { tasks, diagnostics } = await readTasks(session, change);
      session.note(diagnostics);
      // Only the state names a plan, and a broken one must not hide the change's own list.
      const loaded = await attempt(() => loadWithState(session, id, { orArchived: true }));
      return (loaded.ok ? await allTasks(session, loaded.value) : tasks).map(publicTask);
    }),
  tick: (id, task, options) =>
    writeChange(env, { id }, (session, change) => tick(session, change, task, options?.done ?? true)),
});

export const facts: FactReaders<ChangeFacts> = {
  config: configOf,
  artifacts: async (session, change) => (await readStatus(session, change)).artifacts,
  tasks: readTasksAndBoxes,
  deletedTasks,
  agreed: async (_, { record }) => agreedIn(record),
  files: guardedFiles,
  spentFiles: staleReportFiles,
};
