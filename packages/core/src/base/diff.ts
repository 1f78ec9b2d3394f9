import { diffIndices } from 'node-diff3';
import type { Edit } from './text.ts';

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

/** A unified diff that `git apply` takes. Only the edited lines are compared. `before` is null for a new file. */
export function diffOfEdits(path: string, before: string | null, edits: readonly Edit[], deleted = false): string {
  const old = before ?? '';
  const lines = linesOf(old);
  const hunks: Hunk[] = [];
  let line = 0;
  let offset = 0;
  const lineAt = (wanted: number): number => {
    while (offset < wanted) offset += (lines[line++] as string).length + 1;
    return line;
  };
  for (const { start, end, text } of wholeLines(old, edits)) {
    const first = lineAt(start);
    for (const { at, removed, added } of diffLines(lines.slice(first, lineAt(end)), linesOf(text)))
      hunks.push({ at: first + at, removed, added });
  }
  const name = path.includes(' ') ? `${path}\t` : path;
  let diff = `--- ${before === null ? '/dev/null' : `a/${name}`}\n+++ ${deleted ? '/dev/null' : `b/${name}`}\n`;
  let growth = 0;
  for (const group of groupsOf(hunks)) {
    const start = Math.max(0, (group[0] as Hunk).at - CONTEXT);
    let body = '';
    let position = start;
    let grown = 0;
    for (const { at, removed, added } of group) {
      body += marked(' ', lines.slice(position, at)) + marked('-', removed) + marked('+', added);
      position = at + removed.length;
      grown += added.length - removed.length;
    }
    const end = Math.min(lines.length, position + CONTEXT);
    const header = `@@ -${range(start + 1, end - start)} +${range(start + 1 + growth, end - start + grown)} @@`;
    diff += `${header}\n${body}${marked(' ', lines.slice(position, end))}`;
    growth += grown;
  }
  return diff;
}

const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;

const marked = (mark: string, lines: string[]): string => (lines.length ? `${mark}${lines.join(`\n${mark}`)}\n` : '');

/** A last line with no line end carries the format's mark for that, so it differs from the same line with one. */
function linesOf(text: string): string[] {
  const lines = text.split('\n');
  const last = lines.pop();
  if (last) lines.push(`${last}\n\\ No newline at end of file`);
  return lines;
}

/** Widens the edits to whole lines, and joins those that share one. */
function wholeLines(text: string, edits: readonly Edit[]): Edit[] {
  const widened: Edit[] = [];
  let open: Edit | undefined;
  for (const [i, edit] of edits.entries()) {
    const start = open?.start ?? text.slice(0, edit.start).lastIndexOf('\n') + 1;
    const head = (open?.text ?? '') + text.slice(open?.end ?? start, edit.start) + edit.text;
    const next = edits[i + 1];
    const lineEnd = text.slice(edit.end, next?.start).indexOf('\n');
    open = next && lineEnd === -1 ? { start, end: edit.end, text: head } : undefined;
    const end = lineEnd === -1 ? text.length : edit.end + lineEnd + 1;
    if (!open) widened.push({ start, end, text: head + text.slice(edit.end, end) });
  }
  return widened;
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
