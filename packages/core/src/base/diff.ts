// Compares lines in bounded time, and makes unified diffs, with the `diff` package.

import { diffArrays, FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk } from 'diff';
import type { Edit } from './text.ts';

/** A run of lines, starting at index `at` of the old text, and what stands in its place. */
export interface Hunk {
  at: number;
  removed: string[];
  added: string[];
}

// The search costs edits times edits, and at worst edits times lines. A timeout would make the answer depend on the machine.
const MOST_EDITS = 2000;
const MOST_STEPS = 100_000_000;

/** A shortest diff. Where that costs too much, all from the first difference to the last is removed, and then added. */
export function diffLines(before: readonly string[], after: readonly string[]): Hunk[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const removed = before.slice(head, before.length - tail);
  const added = after.slice(head, after.length - tail);
  const size = removed.length + added.length;
  if (size === 0) return [];
  if (removed.length === 0 || added.length === 0 || size === 2) return [{ at: head, removed, added }];

  const runs = diffArrays(removed, added, { maxEditLength: affordableEdits(removed, added) });
  // Two hunks, so that the check for lost text takes no line for another's replacement on a guess.
  if (!runs)
    return [
      { at: head, removed, added: [] },
      { at: head + removed.length, removed: [], added },
    ];
  const hunks: Hunk[] = [];
  let at = head;
  let open: Hunk | undefined;
  for (const run of runs) {
    if (run.added || run.removed) {
      if (!open) {
        open = { at, removed: [], added: [] };
        hunks.push(open);
      }
      open[run.added ? 'added' : 'removed'] = run.value;
    } else open = undefined;
    if (!run.added) at += run.count;
  }
  return hunks;
}

function affordableEdits(a: readonly string[], b: readonly string[]): number {
  const size = a.length + b.length;
  // The search visits no pair of lines twice.
  if (a.length * b.length <= MOST_EDITS ** 2) return size;
  // Lines that only one side has count toward the library's limit, though they cost it no search.
  return countLacking(a, b) + countLacking(b, a) + Math.min(MOST_EDITS, MOST_STEPS / size);
}

function countLacking(lines: readonly string[], other: readonly string[]): number {
  const present = new Set(other);
  return lines.filter((line) => !present.has(line)).length;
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
  const names = patchNames(before === null ? undefined : path, deleted ? undefined : path);
  return formatPatch({ hunks: withContext(lines, hunks, CONTEXT), ...names }, FILE_HEADERS_ONLY);
}

/** Undefined is a side on which the file does not exist. */
export const patchNames = (from: string | undefined, to: string | undefined) => ({
  oldFileName: from === undefined ? '/dev/null' : `a/${from}`,
  newFileName: to === undefined ? '/dev/null' : `b/${to}`,
  oldHeader: undefined,
  newHeader: undefined,
});

/** Lines that keep their ends, so that a last line without one differs from the same line with it. */
export function linesOf(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(text.slice(start, end));
  }
  return lines;
}

/** Hunks as `formatPatch` takes them. `structuredPatch` would compare the whole texts again, and has no coarser answer. */
export function withContext(lines: readonly string[], hunks: readonly Hunk[], context: number): StructuredPatchHunk[] {
  let growth = 0;
  return groupsOf(hunks, context).map((group) => {
    const start = Math.max(0, (group[0] as Hunk).at - context);
    const newStart = start + growth;
    const body: string[] = [];
    // A run is one entry, since `formatPatch` only joins them, and an entry for each line is slower.
    const mark = (sign: string, run: readonly string[]): void => {
      if (run.length === 0) return;
      const text = sign + run.join(sign);
      body.push(text.endsWith('\n') ? text.slice(0, -1) : `${text}\n\\ No newline at end of file`);
    };
    let position = start;
    for (const { at, removed, added } of group) {
      mark(' ', lines.slice(position, at));
      mark('-', removed);
      mark('+', added);
      position = at + removed.length;
      growth += added.length - removed.length;
    }
    const end = Math.min(lines.length, position + context);
    mark(' ', lines.slice(position, end));
    const newLines = end + growth - newStart;
    return { oldStart: start + 1, oldLines: end - start, newStart: newStart + 1, newLines, lines: body };
  });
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

/** The lines of a diff for a person to glance at: one line of context, and no numbers. */
export function shortDiff(before: string, after: string): string[] {
  const [old = [], now = []] = [before, after].map((text) => (text ? linesOf(text) : []));
  return withContext(old, diffLines(old, now), 1).flatMap(({ lines }) => ['@@', ...lines]);
}
