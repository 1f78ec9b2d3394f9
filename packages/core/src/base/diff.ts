import { diffIndices } from 'node-diff3';
import { type Edit, splitLines } from './text.ts';

/** A run of lines, starting at index `at` of the old text, and what stands in its place. */
export interface Hunk {
  at: number;
  removed: string[];
  added: string[];
}

export function diffLines(before: readonly string[], after: readonly string[]): Hunk[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const removed = before.slice(head, before.length - tail);
  const added = after.slice(head, after.length - tail);
  if (removed.length === 0 && added.length === 0) return [];
  if (removed.length === 0 || added.length === 0 || removed.length + added.length === 2)
    return [{ at: head, removed, added }];
  return diffIndices(removed, added).map((hunk) => ({
    at: head + hunk.buffer1[0],
    removed: hunk.buffer1Content,
    added: hunk.buffer2Content,
  }));
}

const CONTEXT = 3;

/**
 * A unified diff for people to read, without line ends. Only the edited spans are compared, so the
 * cost follows the size of the edits and not of the file. `before` is null for a new file.
 */
export function diffOfEdits(path: string, before: string | null, edits: readonly Edit[], deleted = false): string {
  const old = before ?? '';
  const lineEnd = old.includes('\n') || !old.includes('\r') ? '\n' : '\r';
  let diff = `--- ${before === null ? '/dev/null' : `a/${path}`}\n+++ ${deleted ? '/dev/null' : `b/${path}`}\n`;
  let line = 1;
  let counted = 0;
  let growth = 0;
  for (const window of windowsOf(old, edits, lineEnd)) {
    for (let at = old.indexOf(lineEnd, counted); at !== -1 && at < window.start; at = old.indexOf(lineEnd, at + 1))
      line++;
    counted = window.start;
    const from = linesOf(old.slice(window.start, window.end));
    for (const group of groupsOf(diffLines(from, linesOf(window.text)))) {
      const start = Math.max(0, (group[0] as Hunk).at - CONTEXT);
      let body = '';
      let position = start;
      let grown = 0;
      for (const { at, removed, added } of group) {
        body += marked(' ', from.slice(position, at)) + marked('-', removed) + marked('+', added);
        position = at + removed.length;
        grown += added.length - removed.length;
      }
      const end = Math.min(from.length, position + CONTEXT);
      const header = `@@ -${range(line + start, end - start)} +${range(line + start + growth, end - start + grown)} @@`;
      diff += `${header}\n${body}${marked(' ', from.slice(position, end))}`;
      growth += grown;
    }
  }
  return diff;
}

const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;

const marked = (mark: string, lines: string[]): string => (lines.length ? `${mark}${lines.join(`\n${mark}`)}\n` : '');

function linesOf(text: string): string[] {
  const lines = splitLines(text);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** Widens each edit to whole lines with context, and joins those that then overlap. */
function windowsOf(text: string, edits: readonly Edit[], lineEnd: string): Edit[] {
  const windows: (Edit & { editedTo: number })[] = [];
  for (const edit of edits) {
    let start = edit.start;
    let end = edit.end;
    for (let i = 0; i <= CONTEXT; i++) {
      start = start <= 0 ? -1 : text.lastIndexOf(lineEnd, start - 1);
      end = text.indexOf(lineEnd, end) + 1 || text.length;
    }
    const last = windows.at(-1);
    if (last && start + 1 < last.end) {
      Object.assign(last, {
        end,
        text: last.text + text.slice(last.editedTo, edit.start) + edit.text,
        editedTo: edit.end,
      });
    } else
      windows.push({ start: start + 1, end, text: text.slice(start + 1, edit.start) + edit.text, editedTo: edit.end });
  }
  return windows.map(({ start, end, editedTo, text: head }) => ({
    start,
    end,
    text: head + text.slice(editedTo, end),
  }));
}

function groupsOf(hunks: Hunk[]): Hunk[][] {
  const groups: Hunk[][] = [];
  let reach = -Infinity;
  for (const hunk of hunks) {
    if (hunk.at - reach > 2 * CONTEXT) groups.push([]);
    groups.at(-1)?.push(hunk);
    reach = hunk.at + hunk.removed.length;
  }
  return groups;
}
