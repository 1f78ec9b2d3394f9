// Describes one file's edit in a form that a clean merge or rebase leaves alone.

import { diffLines } from '../../../base/diff.ts';
import { splitLines } from '../../../base/text.ts';

/** An edit with no line numbers. One line of context places it, since git refuses to merge an edit of that line. */
export function editOf(before: string, after: string): string {
  const lines = splitLines(before);
  return JSON.stringify(
    diffLines(lines, splitLines(after)).map(({ at, removed, added }) => [
      lines[at - 1],
      removed,
      added,
      lines[at + removed.length],
    ]),
  );
}

/** What a file's id says beside its content, such as that it is executable. */
export const modeIn = (id: string): string => /\+.*/.exec(id)?.[0] ?? '';
