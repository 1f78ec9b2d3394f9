// Reads a plan's tasks, and cuts out each one's brief.

import { entryOf, memoByText } from '../../base/memo.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, fail, type Result, result } from '../../base/result.ts';
import { suggest } from '../../base/suggest.ts';
import { applyEdits, escapeRegExp, sha256, toLf } from '../../base/text.ts';
import { indexFrom, withoutComments } from '../../markdown/prose.ts';
import { type Heading, type Outline, scan } from '../../markdown/scan.ts';
import { type LocatedTask, parseTasks, unclosedBlocks } from '../../markdown/tasks.ts';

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
  /** False for a heading that only groups tasks, and for a checkbox inside another. */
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
  /** The lines that were meant as task headings and are none, so that their tasks would never be built. */
  unread: number[];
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

const ID = String.raw`\d{1,9}(?:[.-]\d{1,9}){0,5}(?:[a-z](?![a-z]))?`;
const CONSTRAINTS = /^[^\p{L}]{0,12}(?:global constraints|全局约束)/iu;

/** The form in which task ids are compared, so that `06B` is `6b`. */
export const taskKey = (id: string): string =>
  id
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/(?<!\d)0+(?=\d)/g, '');

// Every step of a loop reads its plan, and most find it unchanged. Each tick leaves a reading that is of no more use.
const readingsOf = memoByText(() => new Map<string, TaskPlan>(), 8);

/** A plan with task headings is read by those. Any other is read by its checkboxes. */
export const readPlan = (text: string, file: string, { taskWords = [] }: PlanOptions = {}): TaskPlan =>
  entryOf(readingsOf(text), JSON.stringify([file, taskWords]), () => parsePlan(text, file, taskWords));

function parsePlan(text: string, file: string, taskWords: readonly string[]): TaskPlan {
  const outline = scan(text, { items: true });
  const { headings } = outline;
  const ends = sectionEnds(headings, text.length);
  const boxes = parseTasks([{ path: file, text }]).tasks;
  const taskOf = taskReader(taskWords);
  const headed = headingTasks(text, headings, ends, taskOf);
  const tasks = headed.length > 0 ? headed : checklistTasks(text, outline, boxes);
  const at = headings.findIndex(({ title }) => CONSTRAINTS.test(title));
  const from = headings[at]?.start ?? text.length;
  const to = Math.min(ends[at] ?? from, headed.find(({ start }) => start > from)?.start ?? text.length);
  const form = headed.length > 0 ? 'headings' : 'checklist';
  const ids = new Set(headed.map(({ id }) => id));
  const unread = outline.lookalikes.flatMap(({ start, end, line }) => {
    const meant = taskOf(/^\s*#+(.*)/.exec(text.slice(start, end))?.[1] ?? '');
    return meant && !ids.has(meant.id) ? line : [];
  });
  return { file, text, outline, form, tasks, boxes, unread, constraints: text.slice(from, to) };
}

/** For each heading, where the next one of the same or a higher level starts. */
function sectionEnds(headings: readonly Heading[], length: number): number[] {
  const ends = headings.map(() => length);
  const open: { level: number; index: number }[] = [];
  headings.forEach(({ level, start, form }, index) => {
    // In a plan, a line of text with `---` straight below is a task's last line and a divider.
    if (form === 'underlined' && headings[open.at(-1)?.index ?? index]?.form !== 'underlined') return;
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      ends[last.index] = start;
      open.pop();
    }
    open.push({ level, index });
  });
  return ends;
}

type TaskReader = (heading: string) => { id: string; title: string } | undefined;

function taskReader(extra: readonly string[]): TaskReader {
  const words = ['Task', '任务', ...extra].map((word) => escapeRegExp(word.normalize('NFKC'))).join('|');
  const pattern = new RegExp(String.raw`^[^\p{L}\d]{0,12}(?:\[x\] ?)?(?:${words})\s{0,9}#?(${ID})(?!\d)`, 'iu');
  return (heading) => {
    const [opening, id] = pattern.exec(heading.normalize('NFKC')) ?? [];
    if (!opening || !id) return undefined;
    // Only the opening is matched in its normal form. The name stays as it was typed.
    let end = 0;
    while (end < heading.length && heading.slice(0, end).normalize('NFKC').length < opening.length) end++;
    return { id: taskKey(id), title: heading.slice(end).replace(/^[\s*_:：.．)）、–—-]+|\*\*$/g, '') };
  };
}

function headingTasks(text: string, headings: Heading[], ends: number[], taskOf: TaskReader): PlanTask[] {
  const found = headings.flatMap((heading, index) => {
    const task = taskOf(heading.title);
    return task ? { heading, ...task, end: ends[index] as number } : [];
  });
  return found.map(({ heading, id, title, end }, index) => {
    const next = found[index + 1]?.heading.start ?? Infinity;
    const onlyGroups = next < end && text.slice(heading.end, next).trim() === '';
    const { line, start } = heading;
    return { id, title, line, start, end: Math.min(end, next), runs: !onlyGroups, ticked: false };
  });
}

function checklistTasks(text: string, { items, headings }: Outline, boxes: LocatedTask[]): PlanTask[] {
  const tasks: PlanTask[] = [];
  const open: { task: PlanTask; indent: number }[] = [];
  for (const { id, text: title, line, box, indent, done } of boxes) {
    const start = items[indexFrom(items, box.start) - 1]?.start as number;
    for (let last = open.at(-1); last && (last.indent >= indent || last.task.end <= start); last = open.at(-1)) {
      last.task.end = Math.min(last.task.end, start);
      open.pop();
    }
    const end = headings[indexFrom(headings, start)]?.start ?? text.length;
    const task = { id: taskKey(id), title, line, start, end, runs: open.length === 0, ticked: done };
    if (!done && open[0]) open[0].task.ticked = false;
    tasks.push(task);
    open.push({ task, indent });
  }
  return tasks;
}

export const repeatedTask = (file: string, { id, line }: PlanTask): Diagnostic =>
  error('plan-task-repeated', `Task ${id} stands twice.`, { file, line, fix: 'Give each task its own number.' });

export function briefOf(plan: TaskPlan, taskId: string | number): Result<TaskBrief> {
  const { file, text, tasks, constraints, outline } = plan;
  const wanted = taskKey(String(taskId));
  const [task, repeat] = tasks.filter(({ id }) => id === wanted);
  if (repeat) return fail([repeatedTask(file, repeat)]);
  if (!task) {
    const ids = tasks.map(({ id }) => id);
    return fail([error('task-unknown', `There is no task "${taskId}".`, { file, fix: suggest(wanted, ids) })]);
  }
  const { id, title, line, start, end } = task;
  const brief = { id, title, text: text.slice(start, end), file, line, constraints };
  return result(brief, unclosedBlocks(outline, 'warning', file));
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

/** The plan's text with every box of one task ticked. */
export function withTaskTicked({ text, tasks, boxes }: TaskPlan, id: string): string {
  const { start = 0, end = 0 } = tasks.find((task) => task.id === id) ?? {};
  const ticks = boxes.flatMap(({ box, done }) =>
    !done && box.start >= start && box.start < end ? { ...box, text: 'x' } : [],
  );
  return applyEdits(text, ticks);
}
