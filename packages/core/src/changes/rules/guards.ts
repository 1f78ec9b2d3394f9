// The guards on a change's artifacts, tasks and files, and the facts that they read.

import * as z from 'zod/mini';
import { error } from '../../base/report.ts';
import { asList, isError, refuse } from '../../base/result.ts';
import { object } from '../../base/shape.ts';
import type { Task } from '../../markdown/tasks.ts';
import { oneOrMore } from '../../schema/rules/definition.ts';
import { builtInGuard, type Need, needing } from '../../workflow/rules/guard.ts';
import { type ArtifactStatus, isSettled } from './artifact-status.ts';
import { fileGuard, fileRewritten, fileStale, fileTasksDone } from './file-guards.ts';
import type { SeenTask } from './record.ts';
import { tasksDone, tasksExist } from './tasks/task-guards.ts';

/** The facts that a change's own files give to guards. */
export interface ChangeFacts {
  /** The content of `config.yaml`. */
  config: Record<string, unknown>;
  /** The artifacts, as `status` gives them. */
  artifacts: ArtifactStatus[];
  /** The tasks, in order, and then each open box that cannot be read as one, marked `unread`. */
  tasks: Task[];
  /** The tasks that were open and are no longer in the list. */
  deletedTasks: SeenTask[];
  /** The keys of the exceptions that a person has agreed to. */
  agreed: string[];
  /** Text by path, from the project root or from `$change/`. It has every text file of the change that is not hidden, and each file that a state field or a guard's `path` argument names. Any other path is unknown. */
  files: Record<string, string>;
  /** The files that are unchanged since the work was last sent back. */
  spentFiles: string[];
}

const artifactsDone = builtInGuard({
  args: object({
    /** The artifacts to look at. By default, all that come before the implementation. */
    artifacts: z.optional(oneOrMore),
  }),
  reads: ['artifacts', 'spentFiles'],
  judge(facts, args) {
    const ids = args.artifacts && asList(args.artifacts);
    const given = new Set(facts.artifacts.map(({ id }) => id));
    const lacking = facts.schema.artifacts.find(({ id }) => !given.has(id));
    if (lacking)
      refuse(
        error('fact-unknown', `The fact "artifacts" lacks "${lacking.id}".`, {
          fix: 'List every artifact of the schema.',
        }),
      );
    const wanted = facts.artifacts.filter(({ id, after }) => (ids ? ids.includes(id) : !after));
    // What can be written now comes first.
    return wanted
      .toSorted((a, b) => Number(a.status === 'blocked') - Number(b.status === 'blocked'))
      .flatMap((artifact) => {
        const { id, generates, files, after, problems = [], missing } = artifact;
        const faults = problems.filter(isError);
        const need: Need = { kind: 'artifact', artifact: id };
        // One that follows the work speaks of the work as it was before it was sent back.
        const isStale = after && artifact.status === 'done' && files.every((file) => facts.spentFiles.includes(file));
        if (isStale) return [...faults, needing(need, fileStale(files[0]))];
        if (isSettled(artifact) && artifact.status !== 'ready') return faults;
        if (faults.length > 0 || isSettled(artifact)) return faults.map((fault) => needing(need, fault));
        const fix = missing.includes('apply')
          ? `Finish the tasks, then write "${id}".`
          : `Write "${id}"; its instructions say how.`;
        return needing(
          need,
          error('artifact-missing', `The artifact "${id}" is not written yet.`, { file: generates, fix }),
        );
      });
  },
});

export const changeGuards = {
  /** The artifacts are done, skipped or optional, and none holds a failing verdict or a blocking finding. */
  'artifacts-done': artifactsDone,
  /** The change has a task. */
  'tasks-exist': tasksExist,
  /** No task is open, and none was deleted while open. Once the work has begun, tasks are noted at each write of the state and each `open-tasks` refusal. */
  'tasks-done': tasksDone,
  /** The file has more than headings, and the front matter and verdict that are asked for. */
  file: fileGuard,
  /** The file has changed since the work was last sent back. */
  'file-rewritten': fileRewritten,
  /** The file, if there is one, has no open checkbox. */
  'file-tasks-done': fileTasksDone,
};
