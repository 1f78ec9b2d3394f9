// Finds a plan's task headings, and each heading that may have been meant as one.

import { error } from '../base/report.ts';
import type { Diagnostic } from '../base/result.ts';
import { clip, escapeRegExp, splitLines } from '../base/text.ts';
import type { PlanTask, TaskPlan } from '../review/rules/task-plan.ts';
import { indexFrom, proseOf, spansWithin } from './prose.ts';
import type { Heading, Span } from './scan.ts';
import { CODE, NAME, NUMERAL, TASK_WORDS, taskKey } from './task-ids.ts';
import { ambiguousFence } from './tasks.ts';

type Source = Pick<TaskPlan, 'file' | 'text' | 'outline' | 'boxes'>;
type TaskReader = (heading: string) => { id: string; title: string } | undefined;

/** A plan's headings as they were read. */
interface Reading extends Source {
  tasks: PlanTask[];
  /** For each heading, where its section ends. */
  ends: number[];
}

export const FILES = /^[#*_ \t-]{0,9}(?:files?|(?:涉及)?文件)[*_ ]{0,3}(?:[:：]|$)/im;
export const STEP = /(?:\bstep|步骤) ?\d/i;

const NUMBERED = String.raw`\d{1,9}(?:[.-]\d{1,9}){0,5}(?:[a-z](?![a-z]))?(?!\d)`;
const DECORATION = String.raw`^[^\p{L}\d]{0,12}(?:\[[xX]\] ?)?`;
const BARE_CODE = new RegExp(`${DECORATION}(${CODE})`, 'u');

export function readHeadings(
  source: Source,
  taskWords: readonly string[],
): Pick<Reading, 'tasks' | 'ends'> & { doubts: Diagnostic[] } {
  const words = [...TASK_WORDS, ...taskWords].map((word) => escapeRegExp(word.normalize('NFKC'))).join('|');
  const id = String.raw`(?:\s{0,9}#?|-)(${NUMBERED}|${NUMERAL}|(?<![a-z])(?:${NAME}))`;
  const worded = taskReader(new RegExp(`${DECORATION}(?:${words})${id}`, 'iu'));
  const ends = sectionEnds(source.outline.headings, source.text.length);
  const named = headingTasks(source, ends, worded);
  const coded = named.length > 0 ? [] : headingTasks(source, ends, taskReader(BARE_CODE));
  const [tasks, taskOf] = holdTheWork(source, coded) ? [coded, taskReader(BARE_CODE)] : [named, worded];
  const reading = { ...source, tasks, ends };
  const ids = new Set(tasks.map((task) => task.id));
  const isLost = (line: string): boolean => {
    const meant = taskOf(/^\s*#+(.*)/.exec(line)?.[1]?.trim() ?? '');
    return meant !== undefined && !ids.has(meant.id);
  };
  const doubts = [...malformed(source, isLost), ...withoutIds(reading, words), ...unclearFences(reading, isLost)];
  return { tasks, ends, doubts };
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

function taskReader(pattern: RegExp): TaskReader {
  return (heading) => {
    const [opening, id] = pattern.exec(heading.normalize('NFKC')) ?? [];
    if (!opening || !id) return undefined;
    // Only the opening is matched in its normal form. The name stays as it was typed.
    let end = 0;
    while (end < heading.length && heading.slice(0, end).normalize('NFKC').length < opening.length) end++;
    return { id: taskKey(id), title: heading.slice(end).replace(/^[\s*_:：.．)）、–—-]+|\*\*$/g, '') };
  };
}

function headingTasks({ text, outline }: Source, ends: number[], taskOf: TaskReader): PlanTask[] {
  const found = outline.headings.flatMap((heading, index) => {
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

const isInTask = (tasks: readonly PlanTask[], offset: number): boolean =>
  offset < (tasks[indexFrom(tasks, offset + 1) - 1]?.end ?? 0);

function describesWork({ text, outline }: Source, { start, end }: Pick<Span, 'start' | 'end'>): boolean {
  const prose = proseOf(text, outline, start, end);
  return FILES.test(prose) || STEP.test(prose);
}

/** A heading such as `T1: Name` may also name a test case or a risk. Such headings are the tasks when all the work is under them. */
const holdTheWork = (source: Source, tasks: readonly PlanTask[]): boolean =>
  source.boxes.every(({ id, box }) => id.startsWith('#') && isInTask(tasks, box.start)) &&
  tasks.some((task) => describesWork(source, task));

function* malformed({ file, text, outline }: Source, isLost: (line: string) => boolean): Iterable<Diagnostic> {
  const fix = 'Start the line with "#" marks and one ordinary space. Put an example in a code fence.';
  for (const { start, end, line } of outline.lookalikes)
    if (isLost(text.slice(start, end)))
      yield error('plan-task-unread', 'This is not read as a task heading.', { file, line, fix });
}

/** The headings outside every task that speak of a task and stand or read like one, such as `Task Cleanup: Remove the flag`. */
function* withoutIds(reading: Reading, words: string): Iterable<Diagnostic> {
  const { file, outline, tasks, ends } = reading;
  const opening = String.raw`^[^\p{L}]{0,12}(?:\p{L}{1,12}[ -]|\p{sc=Han}{1,4})?(?:${words})(?![a-z])`;
  const mentions = new RegExp(opening, 'iu');
  const labels = new RegExp(String.raw`${opening} ?\S{0,20}?(?: ?[:–—]| -) ?\S`, 'iu');
  const levels = new Set(tasks.map(({ start }) => outline.headings[indexFrom(outline.headings, start)]?.level));
  const boxes = reading.boxes.map(({ id, box, line }) => ({ id, line, ...box }));
  for (const [index, { title, level, start, line, form }] of outline.headings.entries()) {
    const plain = title.normalize('NFKC');
    const isCoded = BARE_CODE.test(plain);
    const end = form === 'underlined' ? outline.headings[index + 1]?.start : ends[index];
    const section = { start, end: end ?? reading.text.length };
    if (!(isCoded || mentions.test(plain)) || isInTask(tasks, start)) continue;
    if (spansWithin(tasks, start, section.end).length > 0) continue;
    const own = spansWithin(boxes, start, section.end);
    const isLabel = labels.test(plain);
    const isMeant =
      tasks.length > 0
        ? describesWork(reading, section) || (levels.has(level) && (isLabel || own.length > 0))
        : // In a checklist, a heading over boxes with ids only groups them, and the first heading is the title.
          (isLabel || isCoded) &&
          level > 1 &&
          own.every(({ id }) => id.startsWith('#')) &&
          describesWork(reading, section);
    if (!isMeant) continue;
    const fix = 'Start it with "Task" and an id, as in "Task 3: Name". If it is no task, give it other words.';
    yield error('plan-task-unread', `"${clip(title, 60)}" looks like a task, but would not be run as one.`, {
      file,
      line,
      fix,
    });
  }
}

/** The fences whose end decides whether a heading starts a task, or ends one. */
function* unclearFences(
  { file, text, outline, tasks }: Reading,
  isLost: (line: string) => boolean,
): Iterable<Diagnostic> {
  const starts = new Set(tasks.map(({ start }) => start));
  const cuts = new Set(tasks.flatMap(({ end }) => (starts.has(end) ? [] : end)));
  for (const nest of outline.nests) {
    const { start, end, isSure } = nest;
    const hidden = splitLines(text.slice(start, end)).find(isLost);
    const cut = spansWithin(outline.headings, start, end).find((heading) => cuts.has(heading.start));
    if (hidden)
      yield ambiguousFence(
        nest,
        isSure ? 'warning' : 'error',
        file,
        `"${clip(hidden.trim(), 60)}" may be a task or an example`,
      );
    else if (cut)
      yield ambiguousFence(nest, 'error', file, `the heading on line ${cut.line} may end its task or be quoted in it`);
  }
}
