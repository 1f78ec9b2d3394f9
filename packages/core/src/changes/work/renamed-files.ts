// Lets a change's diff follow the files that the trunk has renamed, as git's merge does.

import type { Work } from '../rules/work-mark.ts';
import { type Checkout, partOf, treeAt } from './work-diff.ts';

type Diff = ReadonlyMap<string, string>;

/** The commit that a diff starts from, and an earlier one that has the files' former names. */
interface Commits {
  base: string;
  earlier: string;
}

/**
 * The diff with the former name in the line of each renamed file. A file counts as renamed where the trunk has gained
 * it and lost another, and `wasEdited` knows that the other had this very edit.
 */
export async function withFormerNames(
  checkout: Checkout,
  diff: Diff,
  { base, earlier }: Commits,
  wasEdited: (line: string, isSameContent: boolean) => boolean,
): Promise<Diff> {
  const [before, after] = [await treeAt(checkout, earlier), await treeAt(checkout, base)];
  const gained = [...diff].filter(([path]) => after.has(path) && !before.has(path) && checkout.source.tree.has(path));
  if (gained.length === 0) return diff;
  const lost = new Set([...before.keys()].filter((path) => !after.has(path) && !diff.has(path)));
  const renamed = new Map(diff);
  for (const [path, line] of gained) {
    const edit = line.slice(path.length);
    const former = [...lost].find((one) => wasEdited(one + edit, before.get(one) === after.get(path)));
    if (former !== undefined && lost.delete(former)) renamed.set(path, former + edit);
  }
  return renamed;
}

/** The same for the diff of a mark. One that is too large to list its parts follows only unedited renames. */
export function asNamedInWork(checkout: Checkout, diff: Diff, work: Work, commits: Commits): Promise<Diff> {
  const parts = work.parts?.split(' ');
  return withFormerNames(
    checkout,
    diff,
    commits,
    (line, isSameContent) => parts?.includes(partOf(checkout, line)) ?? isSameContent,
  );
}
