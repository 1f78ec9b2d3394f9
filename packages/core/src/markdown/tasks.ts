// Reads task lists, and ticks their boxes.

import { error, warning } from '../base/report.ts';
import { type Diagnostic, fail, type Result, result } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { splitLines } from '../base/text.ts';
import type { Nest } from './fences.ts';
import { withoutComments } from './prose.ts';
import { type Outline, scan } from './scan.ts';
import { leadingId, taskKey } from './task-ids.ts';

/** One checkbox of a task list. */
export interface Task {
  /** The written id, such as `2.1` or `T001`. A task with no id of its own has `#` and its position, such as `#3`. */
  id: string;
  /** The text after the box, with its number. */
  text: string;
  done: boolean;
  /** Its box has a star, as in `- [ ]* 2.2`. While it is open, it holds nothing up and is not counted. */
  optional?: true;
  file: string;
  line: number;
  /** The text of each `Verify:` bullet under the task. */
  verify: string[];
  /** Only among a guard's facts: this is an open box that is not written as a task. */
  unread?: true;
}

/** A task, and where the inside of its box stands in the file. */
export interface LocatedTask extends Task {
  box: { start: number; end: number };
  /** The offset after the box and its star. */
  markEnd: number;
  indent: number;
}

export interface TaskList {
  tasks: LocatedTask[];
  diagnostics: Diagnostic[];
}

// A box holds at most one mark. A bracket straight after it makes it a link, as in `[x](url)`.
const BOX = /\[(\s*(?:[^\s\]]\s*)?)\]/y;
// A formatter escapes the star, or moves it off the box.
const STAR = /^\s*\\?\*(?=\s)|^\\?\*(?=\d[^*]*$)/;
const OPEN_BOX = /^[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]*\[[^\]xX]?\]/m;
const VERIFY = /^\**(?:verify|验证)\**\s*[:：]\**(.*)$/is;
const GROUP = /^(\d+)\.(?:\s|$)/;

/** Reads the tasks of one or more files as one list. Boxes in code fences and comments are examples, not tasks. */
export function parseTasks(
  files: readonly { path: string; text: string }[],
  options: { checkNumbers?: boolean } = {},
): TaskList {
  const list: TaskList = { tasks: [], diagnostics: [] };
  const numbers = new Set<string>();
  let firstItem: { file: string; line: number } | undefined;
  for (const { path: file, text } of files) {
    const outline = scan(text, { items: true, nests: true });
    list.diagnostics.push(...unclosedBlocks(outline, 'warning', file));
    for (const nest of outline.nests)
      if (!nest.isSure && OPEN_BOX.test(text.slice(nest.start, nest.end)))
        list.diagnostics.push(ambiguousFence(nest, 'warning', file, 'an open box may be a task or an example'));
    const coloured = text.indexOf('\x1b[');
    if (coloured !== -1) {
      const place = { file, line: splitLines(text.slice(0, coloured)).length, fix: 'Remove them.' };
      list.diagnostics.push(
        warning('terminal-codes', 'This holds terminal colour codes, which can hide a task.', place),
      );
    }
    let group: string | undefined;
    let nextHeading = 0;
    let last: LocatedTask | undefined;
    for (const { textStart, end, line, indent } of outline.items) {
      firstItem ??= { file, line };
      for (
        let heading = outline.headings[nextHeading];
        heading && heading.line < line;
        heading = outline.headings[++nextHeading]
      ) {
        if (heading.level <= 2) group = GROUP.exec(heading.title)?.[1];
        last = undefined;
      }
      const content = text.slice(textStart, end);
      BOX.lastIndex = 0;
      const inside = BOX.exec(content)?.[1];
      const mark = inside?.trim();
      if (inside === undefined || (mark !== '' && /[([]/.test(content.charAt(inside.length + 2)))) {
        const check = VERIFY.exec(content)?.[1]?.trim();
        if (check && withoutComments(check).trim()) last?.verify.push(check);
        continue;
      }
      const star = STAR.exec(content.slice(inside.length + 2))?.[0] ?? '';
      const markEnd = textStart + inside.length + 2 + star.length;
      const label = text.slice(markEnd, end).trim();
      const number = leadingId(label).id;
      // Spec Kit explains its tag for parallel tasks in a bullet that starts with the tag.
      if (inside === 'P' && number === undefined) continue;
      const isRepeat = number !== undefined && numbers.size === numbers.add(number).size;
      if (options.checkNumbers && group !== undefined && number && /^\d+\./.test(number)) {
        const fault = isRepeat
          ? 'stands twice'
          : Number.parseInt(number, 10) === Number(group)
            ? ''
            : `is in group ${group}`;
        if (fault)
          list.diagnostics.push(
            warning('task-number', `Task ${number} ${fault}.`, { file, line, fix: 'Renumber the task.' }),
          );
      }
      const id = number === undefined || isRepeat ? `#${list.tasks.length + 1}` : number;
      const box = { start: textStart + 1, end: textStart + 1 + inside.length };
      last = { id, text: label, done: mark === 'x' || mark === 'X', file, line, verify: [], box, markEnd, indent };
      if (star) last.optional = true;
      list.tasks.push(last);
    }
  }
  if (firstItem && list.tasks.length === 0) {
    const fix = 'Write each task as "- [ ] 1.1 What to do".';
    list.diagnostics.push(
      warning('tasks-without-boxes', 'There are list items but no checkboxes, so no task counts.', {
        ...firstItem,
        fix,
      }),
    );
  }
  return list;
}

const UNCLOSED_FENCE = {
  message: 'This code fence is never closed.',
  fix: 'Add the closing fence where the code ends.',
};
const UNCLOSED_COMMENT = { message: 'This HTML comment is never closed.', fix: 'Add "-->" where the comment ends.' };

export const unclosedBlocks = ({ unclosed }: Outline, severity: 'error' | 'warning', file?: string): Diagnostic[] =>
  unclosed.map(({ kind, line }) => {
    const { message, fix } = kind === 'fence' ? UNCLOSED_FENCE : UNCLOSED_COMMENT;
    return { error, warning }[severity]('unclosed-block', message, { file, line, fix });
  });

export const ambiguousFence = (
  { line }: Nest,
  severity: 'error' | 'warning',
  file: string,
  effect: string,
): Diagnostic =>
  ({ error, warning })[severity]('fence-ambiguous', `It is not clear where this code fence ends, so ${effect}.`, {
    file,
    line,
    fix: 'Close each fence, and give one that holds others more backticks than they have.',
  });

/** Whether a task is yet to be done. Gates, progress and the next step all go by this. */
export const isDue = ({ done, optional }: Pick<Task, 'done' | 'optional'>): boolean => !done && !optional;

/** An optional task counts once it is done. */
export const isCounted = (task: Pick<Task, 'done' | 'optional'>): boolean => task.done || isDue(task);

export const progressOf = (tasks: readonly Task[]): { total: number; done: number } => ({
  total: tasks.filter(isCounted).length,
  done: tasks.filter(({ done }) => done).length,
});

export const publicTask = ({ id, text, done, optional, file, line, verify }: Task): Task => ({
  id,
  text,
  done,
  ...(optional && { optional }),
  file,
  line,
  verify,
});

/** Finds a task by its id, or by `#` and its position. */
export function findTask<T extends Task>(tasks: readonly T[], id: string): Result<T> {
  const task = /^#\d+$/.test(id) ? tasks[Number(id.slice(1)) - 1] : tasks.find((candidate) => candidate.id === id);
  if (task) return result(task);
  const key = taskKey(id);
  const [alike, another] = tasks.filter((candidate) => taskKey(candidate.id) === key);
  if (alike && !another) return result(alike);
  const fix = suggest(
    id,
    tasks.map((candidate) => candidate.id),
  );
  return fail([error('task-unknown', `There is no task "${id}".`, { file: tasks[0]?.file, fix })]);
}

/** Whether its text begins with its id. One with no number of its own, or of a plan, gets an id from its place. */
export const showsId = ({ id }: Pick<Task, 'id'>): boolean => !/[#:]/.test(id);
