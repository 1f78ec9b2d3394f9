// The guard on the task loop, and the fact that it reads.

import * as z from 'zod/mini';
import { error, warning } from '../../base/report.ts';
import type { Diagnostic } from '../../base/result.ts';
import { object } from '../../base/shape.ts';
import { someOf } from '../../base/text.ts';
import { fileOf } from '../../changes/rules/file-guards.ts';
import { digestIn } from '../../policy/rules/guards.ts';
import { fileArguments } from '../../schema/rules/guard-arguments.ts';
import type { FactsWith } from '../../workflow/rules/facts.ts';
import { builtInGuard } from '../../workflow/rules/guard.ts';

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
    /** Pass when there is no such loop. */
    ifBegun: z.optional(z.boolean()),
  }),
  reads: ['taskLoops', 'source'],
  judge(facts, args) {
    const isPicked = args.path !== undefined || args.field !== undefined;
    const plan = fileOf(facts, args);
    const loops = facts.taskLoops.filter((loop) => !isPicked || loop.plan === plan);
    if (loops.length > 0) return loops.flatMap((loop) => shortfall(loop, facts));
    if (args.ifBegun) return [];
    const named = plan
      ? `the plan "${plan}"`
      : isPicked
        ? `the plan, once "${args.field}" is set to its path,`
        : 'its task list';
    const fix = `Commit the change's files. Start the review of ${named} with change "${facts.change}", and follow its steps until "done".`;
    return [error('review-incomplete', 'No task loop has been started.', { file: plan || facts.folder, fix })];
  },
});

function shortfall(loop: TaskLoopFact, facts: FactsWith<'source'>): Diagnostic[] {
  const { plan: file, stage, ended, skipped, newTasks, rewrittenTasks = [] } = loop;
  const unmet = (message: string, first = ''): Diagnostic[] => {
    const fix = `${first}Ask for the next review step of the plan "${file}", and follow its steps until "done".`;
    return [error('review-incomplete', message, { file, fix })];
  };
  if (stage !== 'finished')
    return unmet(
      `The task loop is ${stage === 'final-review' ? 'at the final review' : `not finished (${ended} done)`}.`,
    );
  if (newTasks.length > 0) return unmet(`The plan has new tasks: ${someOf(newTasks)}.`);
  if (rewrittenTasks.length > 0) return unmet(`Finished tasks were rewritten: ${someOf(rewrittenTasks)}.`);
  if (digestIn(facts) !== loop.reviewedSource)
    return unmet('The source is not what the final review saw.', 'Commit your edits. ');
  return skipped.length > 0 ? [warning('review-skipped', `Tasks were skipped: ${someOf(skipped)}.`, { file })] : [];
}

export const reviewGuards = {
  /** The change has a task loop, and each that it has is finished for the change's own work as it is now. `field` or `path` picks one plan. */
  'review-complete': reviewComplete,
};
