// The guard on the task loop, and the fact that it reads.

import * as z from 'zod/mini';
import { error, warning } from '../../base/report.ts';
import { object } from '../../base/shape.ts';
import { someOf } from '../../base/text.ts';
import { fileOf, filesGuardedBy } from '../../changes/rules/guarded-paths.ts';
import { digestIn } from '../../policy/rules/guards.ts';
import { trackedTasks } from '../../schema/rules/graph.ts';
import { fileArguments } from '../../schema/rules/guard-arguments.ts';
import type { FactsWith } from '../../workflow/rules/facts.ts';
import { builtInGuard, needing, type Unmet } from '../../workflow/rules/guard.ts';

/** How far one plan's task loop has come. */
export interface TaskLoopFact {
  plan: string;
  stage: 'tasks' | 'final-review' | 'finished';
  /** How many tasks have ended. */
  ended: number;
  /** The ids of the tasks that were given up. */
  skipped: string[];
  /** The ids of the tasks that the plan has gained since the loop finished. */
  newTasks: string[];
  /** The ids of the finished tasks whose text has been rewritten since. */
  rewrittenTasks?: string[];
  /** The digest of the source that the final review covers: what it saw, with what the trunk has brought since. */
  reviewedSource: string | null;
}

/** The fact that the task loop gives to guards. */
export interface ReviewFacts {
  /** The change's task loops, each with its `plan` and its `stage`. */
  taskLoops: TaskLoopFact[];
}

const reviewComplete = builtInGuard({
  args: object({
    ...fileArguments,
    /** When true, the guard also passes if no loop was started. A loop is then optional, but must be finished once it has begun. */
    ifBegun: z.optional(z.boolean()),
  }),
  reads: ['taskLoops', 'source'],
  judge(facts, args) {
    const isPicked = args.path !== undefined || args.field !== undefined;
    const plan = fileOf(facts, args);
    const loops = facts.taskLoops.filter((loop) => !isPicked || loop.plan === plan);
    if (loops.length > 0) return loops.flatMap((loop) => shortfall(loop, facts));
    if (args.ifBegun) return [];
    if (isPicked && !plan) {
      const fix = `Write the plan, and set "${args.field}" to its path.`;
      const unmet = error('review-incomplete', 'No task loop has been started.', { file: facts.folder, fix });
      return [needing({ kind: 'write', field: args.field }, unmet)];
    }
    const [file = `${facts.folder}/${trackedTasks(facts.schema) ?? 'tasks.md'}`] = plan
      ? [plan]
      : filesGuardedBy('file-tasks-done', facts);
    const fix = `Start the review of the plan "${file}" with change "${facts.change}", and follow its steps until "done".`;
    const unmet = error('review-incomplete', 'No task loop has been started.', { file, fix });
    return [needing({ kind: 'review', plan: file, stage: 'tasks' }, unmet)];
  },
});

function shortfall(loop: TaskLoopFact, facts: FactsWith<'source'>): Unmet[] {
  const { plan: file, stage, ended, skipped, newTasks, rewrittenTasks = [] } = loop;
  const unmet = (message: string, isEdited = false): Unmet[] => {
    const fix = `${isEdited ? 'Commit your edits. ' : ''}Ask for the next review step of the plan "${file}", and follow its steps until "done".`;
    const found = error('review-incomplete', message, { file, fix });
    return [
      needing(
        { kind: 'review', plan: file, stage: isEdited ? 'edited' : stage === 'final-review' ? 'final' : 'tasks' },
        found,
      ),
    ];
  };
  if (stage !== 'finished')
    return unmet(
      `The task loop is ${stage === 'final-review' ? 'at the final review' : `not finished (${ended} done)`}.`,
    );
  if (newTasks.length > 0) return unmet(`The plan has new tasks: ${someOf(newTasks)}.`);
  if (rewrittenTasks.length > 0) return unmet(`Finished tasks were rewritten: ${someOf(rewrittenTasks)}.`);
  if (digestIn(facts) !== loop.reviewedSource) return unmet('The source is not what the final review saw.', true);
  return skipped.length > 0 ? [warning('review-skipped', `Tasks were skipped: ${someOf(skipped)}.`, { file })] : [];
}

export const reviewGuards = {
  /** Passes when the change's task loops have finished, and neither their tasks nor the change's own work have changed since. With `field` or `path`, it looks only at the loop of that plan. Skipped tasks give a warning. */
  'review-complete': reviewComplete,
};
