// Reads a plan's tasks, and cuts out each one's brief.

import { sha256 } from '../../base/hash.ts';
import { entryOf, memoByText } from '../../base/memo.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, fail, type Result, result } from '../../base/result.ts';
import { suggest } from '../../base/suggest.ts';
import { applyEdits, toLf } from '../../base/text.ts';
import { indexFrom, withoutComments } from '../../markdown/prose.ts';
import { type Outline, scan } from '../../markdown/scan.ts';
import { readHeadings } from '../../markdown/task-headings.ts';
import { NUMBER, taskKey } from '../../markdown/task-ids.ts';
import { isDue, type LocatedTask, parseTasks, unclosedBlocks } from '../../markdown/tasks.ts';

/** How a plan is read. */
export interface PlanOptions {
  /** More words that open a task heading, beside `Task` and `任务`. */
  taskWords?: readonly string[];
}

export interface PlanTask {
  id: string;
  title: string;
  line: number;
  start: number;
  end: number;
  /** False for a heading that only groups tasks, for a checkbox inside another, and for an optional one. */
  runs: boolean;
  /** True for a ticked checkbox. A heading's steps do not finish it. */
  ticked: boolean;
}

export interface TaskPlan {
  file: string;
  text: string;
  outline: Outline;
  form: 'headings' | 'checklist';
  tasks: PlanTask[];
  boxes: LocatedTask[];
  /** What may keep a task, or a part of one, from ever being built. */
  doubts: Diagnostic[];
  /** The `Global Constraints` section as written, or ''. */
  constraints: string;
}

/** One task of a plan, as its implementer gets it. */
export interface TaskBrief {
  id: string;
  title: string;
  /** The task's text, unchanged. */
  text: string;
  file: string;
  line: number;
  /** The plan's `Global Constraints` section, or ''. It is not part of `text`. */
  constraints: string;
}

const CONSTRAINTS = /^[^\p{L}]{0,12}(?:global constraints|全局约束)/iu;

// Every step of a loop reads its plan, and most find it unchanged. Each tick leaves a reading that is of no more use.
const readingsOf = memoByText(() => new Map<string, TaskPlan>(), 8);

/** A plan with task headings is read by those. Any other is read by its checkboxes. */
export const readPlan = (text: string, file: string, { taskWords = [] }: PlanOptions = {}): TaskPlan =>
  entryOf(readingsOf(text), JSON.stringify([file, taskWords]), () => parsePlan(text, file, taskWords));

function parsePlan(text: string, file: string, taskWords: readonly string[]): TaskPlan {
  const outline = scan(text, { items: true, nests: true });
  const { headings } = outline;
  const { tasks: boxes, diagnostics } = parseTasks([{ path: file, text }]);
  const { tasks: headed, ends, doubts } = readHeadings({ file, text, outline, boxes }, taskWords);
  const tasks = headed.length > 0 ? headed : checklistTasks(text, outline, boxes);
  const at = headings.findIndex(({ title }) => CONSTRAINTS.test(title));
  const from = headings[at]?.start ?? text.length;
  const to = Math.min(ends[at] ?? from, headed.find(({ start }) => start > from)?.start ?? text.length);
  const form = headed.length > 0 ? 'headings' : 'checklist';
  // In a checklist, each box is a task, so one that a fence may hide is as grave as a hidden heading.
  for (const found of form === 'checklist' ? diagnostics : [])
    if (found.code === 'fence-ambiguous') doubts.push({ ...found, severity: 'error' });
  return { file, text, outline, form, tasks, boxes, doubts, constraints: text.slice(from, to) };
}

/**
 * The plan under the ids that a loop has stored. Release 0.1 read only numbers as ids, so it took a plan with other
 * headings for a checklist, and knew a box such as `T001` by its position.
 */
export function asPlanned(plan: TaskPlan, planned: readonly string[]): TaskPlan {
  const { text, outline, boxes, form } = plan;
  const known = new Set(planned);
  if (form === 'headings' && plan.tasks.some(({ id }) => known.has(id) || /^\d/.test(id))) return plan;
  const listed = form === 'checklist' ? plan.tasks : checklistTasks(text, outline, boxes);
  const tasks = listed.map((task, index) => {
    const isByPosition = known.has(`#${index + 1}`) && !known.has(task.id) && !NUMBER.test(task.title);
    return isByPosition ? { ...task, id: `#${index + 1}` } : task;
  });
  return tasks.some(({ id }) => known.has(id)) ? { ...plan, form: 'checklist', tasks } : plan;
}

function checklistTasks(text: string, { items, headings }: Outline, boxes: LocatedTask[]): PlanTask[] {
  const tasks: PlanTask[] = [];
  const open: { task: PlanTask; indent: number }[] = [];
  for (const { id, text: title, line, box, indent, done, optional } of boxes) {
    const start = items[indexFrom(items, box.start) - 1]?.start as number;
    for (let last = open.at(-1); last && (last.indent >= indent || last.task.end <= start); last = open.at(-1)) {
      last.task.end = Math.min(last.task.end, start);
      open.pop();
    }
    const end = headings[indexFrom(headings, start)]?.start ?? text.length;
    const task = { id: taskKey(id), title, line, start, end, runs: open.length === 0 && !optional, ticked: done };
    const outer = optional ? undefined : open[0]?.task;
    // An optional task runs for the sake of a required one inside it.
    if (outer) Object.assign(outer, { runs: true, ticked: outer.ticked && done });
    tasks.push(task);
    open.push({ task, indent });
  }
  return tasks;
}

export const repeatedTask = (file: string, { id, line }: PlanTask): Diagnostic =>
  error('plan-task-repeated', `Task ${id} stands twice.`, { file, line, fix: 'Give each task its own number.' });

export function briefOf(plan: TaskPlan, taskId: string | number): Result<TaskBrief> {
  const { file, text, tasks, constraints, outline, doubts } = plan;
  const wanted = taskKey(String(taskId));
  const [task, repeat] = tasks.filter(({ id }) => id === wanted);
  if (repeat) return fail([repeatedTask(file, repeat)]);
  if (!task) {
    const ids = tasks.map(({ id }) => id);
    return fail([error('task-unknown', `There is no task "${taskId}".`, { file, fix: suggest(wanted, ids) })]);
  }
  const { id, title, line, start, end } = task;
  const brief = { id, title, text: text.slice(start, end), file, line, constraints };
  const warnings = doubts.map((doubt): Diagnostic => ({ ...doubt, severity: 'warning' }));
  return result(brief, [...unclosedBlocks(outline, 'warning', file), ...warnings]);
}

// A line's markers and box, a divider or a table's rule, and the marks that a formatter adds or swaps.
const FORM = /^[ \t|:=*_~-]+$|^[ \t]*(?:#{1,6} |(?:[-*+]|\d{1,9}[.)]) *(?:\[[^\]\n]?\]| ))|[*_`\\]/gm;

/** A digest of what a task asks for. Ticks, spacing, markers and its place in the plan do not alter it. */
export function wordingOf({ text, form }: TaskPlan, { start, end }: PlanTask): string {
  const whole = toLf(text.slice(start, end));
  // The prose that follows a checklist's item is no part of it.
  const [own = ''] = form === 'checklist' ? whole.split(/\n[ \t]*\n(?=\S)/, 1) : [whole];
  return sha256(withoutComments(own).replace(FORM, '').replace(/\s+/g, '').normalize('NFC')).slice(0, 16);
}

/** The plan's text with the boxes of one task ticked. Nothing shows that an optional one was done. */
export function withTaskTicked({ text, tasks, boxes }: TaskPlan, id: string): string {
  const { start = 0, end = 0 } = tasks.find((task) => task.id === id) ?? {};
  const ticks = boxes.flatMap((one) =>
    isDue(one) && one.box.start >= start && one.box.start < end ? { ...one.box, text: 'x' } : [],
  );
  return applyEdits(text, ticks);
}
