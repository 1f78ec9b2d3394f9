import { basename, DATA_FOLDER, dirname } from '../../base/paths.ts';
import type { Diagnostic } from '../../base/result.ts';
import { parseStored } from '../../base/shape.ts';
import { someOf } from '../../base/text.ts';
import { fileOf } from '../../changes/rules/file-guards.ts';
import type { ArgumentsOf } from '../../schema/rules/guard-arguments.ts';
import type { FactsWith } from '../../workflow/rules/facts.ts';
import { error, warning } from '../codes.ts';
import { DAMAGED_FIX, FINAL, isLoopFile, type LoopState, stateShape } from './loop-state.ts';
import { readPlan } from './task-plan.ts';
import { tasksLeft } from './upcoming.ts';

/** The change has a task loop, and each that it has is finished for the source as it is now. `path` or `field` picks one plan. */
export function reviewComplete(
  facts: FactsWith<'files' | 'source'>,
  args: ArgumentsOf<'review-complete'>,
): Diagnostic[] {
  const isPicked = args.path !== undefined || args.field !== undefined;
  const plan = fileOf(facts, args);
  const loops = Object.entries(facts.files)
    .filter(([file]) => dirname(file) === `${facts.folder}/${DATA_FOLDER}` && isLoopFile(basename(file)))
    .map(([file, text]) => parseStored(stateShape, text, file, DAMAGED_FIX))
    .filter((loop) => !loop.ok || !isPicked || loop.value.plan === plan);
  if (loops.length > 0) return loops.flatMap((loop) => (loop.ok ? shortfall(loop.value, facts) : loop.diagnostics));
  const fix = `Start the review of the plan with change "${facts.change}", and follow its steps.`;
  return [error('review-incomplete', 'No task loop has been started.', { file: plan ?? facts.folder, fix })];
}

function shortfall(state: LoopState, { files, source }: FactsWith<'files' | 'source'>): Diagnostic[] {
  const { plan: file, finished, work, done, settings } = state;
  const unmet = (message: string, fix = 'Ask for the next review step, and follow it.'): Diagnostic[] => [
    error('review-incomplete', message, { file, fix }),
  ];
  if (!finished)
    return unmet(
      `The task loop is ${work?.task === FINAL ? 'at the final review' : `not finished (${done.length} done)`}.`,
    );
  const text = files[file];
  const left = text === undefined ? undefined : tasksLeft(state, readPlan(text, file, settings));
  if (left && !left.ok) return left.diagnostics;
  if (left?.value.length) return unmet(`The plan has new tasks: ${someOf(left.value.map(({ id }) => id))}.`);
  if (source.digest === null || source.digest !== finished.digest) {
    return unmet(
      'The source is not what the final review saw.',
      'Commit or undo all edits, then ask for the next review step.',
    );
  }
  const skipped = done.filter(({ outcome }) => outcome === 'skipped').map(({ id }) => id);
  return skipped.length > 0 ? [warning('review-skipped', `Tasks were skipped: ${someOf(skipped)}.`, { file })] : [];
}
