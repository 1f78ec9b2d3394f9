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
    while (offset < wanted) offset += (lines[line++] as string).length;
    return line;
  };
  for (const { start, end, text } of wholeLines(old, edits)) {
    const first = lineAt(start);
    for (const { at, removed, added } of diffLines(lines.slice(first, lineAt(end)), linesOf(text)))
      hunks.push({ at: first + at, removed, added });
  }
  return (
    fileHeader(before === null ? null : `a/${path}`, deleted ? null : `b/${path}`) + formatHunks(lines, hunks, CONTEXT)
  );
}

/** Lines that keep their ends, so that a last line without one differs from the same line with it. */
export function linesOf(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(text.slice(start, end));
  }
  return lines;
}

/** Null is a side on which the file does not exist. */
export function fileHeader(from: string | null, to: string | null): string {
  const ended = (name: string | null): string => (name?.includes(' ') ? `${name}\t` : (name ?? '/dev/null'));
  return `--- ${ended(from)}\n+++ ${ended(to)}\n`;
}

/** Hunks as git prints them. `headingIn` picks a hunk's heading from the lines since the hunk before it. */
export function formatHunks(
  lines: readonly string[],
  hunks: readonly Hunk[],
  context: number,
  headingIn?: (above: string[]) => string | undefined,
): string {
  let text = '';
  let heading = '';
  let searched = 0;
  let growth = 0;
  for (const group of groupsOf(hunks, context)) {
    const start = Math.max(0, (group[0] as Hunk).at - context);
    let body = '';
    let position = start;
    let grown = 0;
    for (const { at, removed, added } of group) {
      body += marked(' ', lines.slice(position, at)) + marked('-', removed) + marked('+', added);
      position = at + removed.length;
      grown += added.length - removed.length;
    }
    const end = Math.min(lines.length, position + context);
    heading = headingIn?.(lines.slice(searched, start)) ?? heading;
    searched = start;
    const header = `@@ -${range(start, end - start)} +${range(start + growth, end - start + grown)} @@${heading}`;
    text += `${header}\n${body}${marked(' ', lines.slice(position, end))}`;
    growth += grown;
  }
  return text;
}

const range = (start: number, count: number): string =>
  count === 1 ? `${start + 1}` : `${count ? start + 1 : start},${count}`;

function marked(mark: string, lines: readonly string[]): string {
  if (lines.length === 0) return '';
  const text = mark + lines.join(mark);
  return lines.at(-1)?.endsWith('\n') ? text : `${text}\n\\ No newline at end of file\n`;
}

function groupsOf(hunks: readonly Hunk[], context: number): Hunk[][] {
  const groups: Hunk[][] = [];
  let reach = -Infinity;
  for (const hunk of hunks) {
    if (hunk.at - reach > 2 * context) groups.push([]);
    groups.at(-1)?.push(hunk);
    reach = hunk.at + hunk.removed.length;
  }
  return groups;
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
