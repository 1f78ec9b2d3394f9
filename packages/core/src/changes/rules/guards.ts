// The guards on a change's artifacts, tasks and files, and the facts that they read.

import * as z from 'zod/mini';
import { error } from '../../base/report.ts';
import { asList, isError, refuse } from '../../base/result.ts';
import { object } from '../../base/shape.ts';
import type { Task } from '../../markdown/tasks.ts';
import { oneOrMore } from '../../schema/rules/definition.ts';
import { builtInGuard, type Need, needing } from '../../workflow/rules/guard.ts';
import { isPastWork } from '../../workflow/rules/machine.ts';
import { type ArtifactStatus, isSettled } from './artifact-status.ts';
import { faultsWork } from './content-checks.ts';
import { fileGuard, fileRewritten, fileStale, fileTasksDone } from './file-guards.ts';
import { filesGuardedBy } from './guarded-paths.ts';
import type { SeenTask } from './record.ts';
import { tasksDone, tasksExist } from './tasks/task-guards.ts';

/** The facts that a change's own files give to guards. */
export interface ChangeFacts {
  /** The content of `config.yaml`. */
  config: Record<string, unknown>;
  /** The artifacts, as `status` gives them. */
  artifacts: ArtifactStatus[];
  /** The tasks, in order. An open checkbox that is not written as a task comes after them, and is marked `unread`. */
  tasks: Task[];
  /** The tasks that were open and are no longer in the list. */
  deletedTasks: SeenTask[];
  /** The exceptions that a person has agreed to, each as the hash of its content, such as `source.strayKey`. */
  agreed: string[];
  /** The text of files, by a path that starts at the project root or with `$change/`. It has the change's text files, except hidden ones, and each file that a state field or a guard's `path` argument names. Any other path is unknown. */
  files: Record<string, string>;
  /** The files that are unchanged since the work was last sent back. */
  spentFiles: string[];
}

const artifactsDone = builtInGuard({
  args: object({
    /** The ids of the artifacts to look at. The default is every artifact that comes before the implementation. */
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
        // A report that `report-fresh` watches has its findings led to the mender by that.
        const isOutOfReach =
          after &&
          isPastWork(facts.schema, facts.state.phase) &&
          !filesGuardedBy('report-fresh', facts).includes(generates);
        if (isStale) return [...(isOutOfReach ? [] : faults), needing(need, fileStale(files[0]))];
        if (isOutOfReach && faults.some(faultsWork))
          return faults.map((fault) => needing(faultsWork(fault) ? { kind: 'mend', report: fault.file } : need, fault));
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
  /** Passes when each artifact is done, skipped or optional, and none holds a failing verdict or a blocking finding. */
  'artifacts-done': artifactsDone,
  /** Passes when the change has at least one task. */
  'tasks-exist': tasksExist,
  /** Passes when no task is open, and no open task was deleted after the work began. */
  'tasks-done': tasksDone,
  /** Passes when a file exists and holds more than headings. The arguments can ask for more. */
  file: fileGuard,
  /** Passes when a file has been edited since a `rework` event last sent the work back. */
  'file-rewritten': fileRewritten,
  /** Passes when a file has no open checkbox, or does not exist. */
  'file-tasks-done': fileTasksDone,
};
