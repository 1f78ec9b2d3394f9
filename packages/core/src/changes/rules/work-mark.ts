// A mark of a change's own work: its diff from the trunk, in a form that a clean merge or rebase leaves alone.

import * as z from 'zod/mini';
import { diffLines } from '../../base/diff.ts';
import { splitLines } from '../../base/text.ts';

/** A larger diff lists none, so that no record grows with the number of files. */
export const MOST_PARTS = 100;

export const workShape = z.object({
  digest: z.string(),
  /** The newest commit that the work shared with the trunk. */
  base: z.string(),
  /** How many files differed from it. */
  files: z.number(),
  /** A short hash of each file's edit, so that a later edit can be named after a merge. */
  parts: z.optional(z.string()),
  /** The branch that held the work. */
  branch: z.nullable(z.string()),
});

export type Work = z.infer<typeof workShape>;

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
