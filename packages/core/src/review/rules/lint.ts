// Checks that a plan can be run.

import { error, warning } from '../../base/report.ts';
import { type Diagnostic, isError, pushAll } from '../../base/result.ts';
import { splitLines } from '../../base/text.ts';
import { indexFrom, proseOf, spansWithin } from '../../markdown/prose.ts';
import { FILES, STEP } from '../../markdown/task-headings.ts';
import { isDue, unclosedBlocks } from '../../markdown/tasks.ts';
import { type PlanTask, repeatedTask, type TaskPlan } from './task-plan.ts';

const GOAL = /^[#*_ \t]{0,9}(?:goal|目标)/im;
const MARKER = /\b(?:TBD|TODO|FIXME)\b|待定|待补充/;
const VAGUE = /\b(?:(?:same as|similar to) task \d+|implement later|fill in (?:the )?details)|同任务 ?\d+/i;

/** The faults that make a plan unfit to run. */
export function planErrors({ file, tasks, outline, doubts }: TaskPlan): Diagnostic[] {
  const diagnostics = [...unclosedBlocks(outline, 'error', file), ...doubts.filter(isError)];
  if (tasks.length === 0) {
    const fix = 'Start each task with a heading such as "### Task 1: Name", or write it as "- [ ] 1.1 What to do".';
    diagnostics.push(error('plan-empty', 'This plan has no task.', { file, fix }));
  }
  const seen = new Set<string>();
  for (const task of tasks) if (seen.size === seen.add(task.id).size) diagnostics.push(repeatedTask(file, task));
  return diagnostics;
}

/** The errors, and warnings for what would leave an implementer guessing. */
export function lintPlan(plan: TaskPlan): Diagnostic[] {
  const { file, text, tasks, form } = plan;
  const diagnostics = [...planErrors(plan), ...plan.doubts.filter(({ severity }) => severity !== 'error')];
  if (form === 'headings' && !GOAL.test(text.slice(0, tasks[0]?.start))) {
    const fix = 'Add a "**Goal:**" line above the first task.';
    diagnostics.push(warning('plan-header', 'The plan states no goal.', { file, line: 1, fix }));
  }
  for (const task of tasks) if (task.runs) pushAll(diagnostics, lintTask(plan, task));
  if (form === 'headings') pushAll(diagnostics, straySteps(plan));
  return diagnostics;
}

function* lintTask({ file, text, outline, form }: TaskPlan, task: PlanTask): Iterable<Diagnostic> {
  const { id, line, start, end } = task;
  const prose = proseOf(text, outline, start, end);
  const thin = (lack: string, fix: string): Diagnostic =>
    warning('plan-task-thin', `Task ${id} ${lack}.`, { file, line, fix });
  if (id.startsWith('#')) yield thin('has no number of its own', 'Number it, so that its id outlasts edits.');
  if (form === 'headings') {
    if (!FILES.test(prose)) yield thin('names no files', 'Add a "**Files:**" list with exact paths.');
    const hasSteps = spansWithin(outline.items, start, end).some(({ textStart }) => text[textStart] === '[');
    if (!hasSteps && !STEP.test(prose)) yield thin('has no steps', 'Add "- [ ] **Step 1: …**" items.');
  }
  const proseLines = new Set(splitLines(prose).map((one) => one.trim()));
  for (const [offset, written] of splitLines(text.slice(start, end)).entries()) {
    const words = proseLines.has(written.trim()) ? written.replace(/`[^`]*`/g, '') : '';
    const placeholder = (MARKER.exec(words) ?? VAGUE.exec(words))?.[0];
    if (!placeholder) continue;
    const place = { file, line: line + offset, fix: 'Write the content out. An implementer sees only its own task.' };
    yield warning('plan-placeholder', `Task ${id} says "${placeholder}".`, place);
  }
}

/** One warning for each stretch outside the tasks that holds an open checkbox. */
function* straySteps({ file, tasks, boxes }: TaskPlan): Iterable<Diagnostic> {
  let reported = -1;
  for (const step of boxes) {
    const { box, line } = step;
    const next = indexFrom(tasks, box.start);
    if (!isDue(step) || next === reported || box.start < (tasks[next - 1]?.end ?? 0)) continue;
    reported = next;
    const fix = 'If it is work, move it into a task. A heading or a short fence may have ended its task early.';
    yield warning('plan-stray-step', 'This checkbox belongs to no task.', { file, line, fix });
  }
}
