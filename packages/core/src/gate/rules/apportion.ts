// Sorts the files that differ from what a proof saw by whose work they are.

import type { FileTree } from '../../ports/git.ts';

/** The source that a proof saw: as a commit, where the clone has one, and as a hash of each file's edit. */
export interface SeenSource {
  tip?: string;
  tree?: FileTree;
  parts?: readonly string[];
}

export interface Apportioned {
  /** Those that no other change's proof accounts for. Empty where they cannot be named. */
  paths: string[];
  /** Some of them are files that the change itself had edited. */
  isReworked?: boolean;
  /** Each was edited on another change's branch too, so that only a merge has made its text. */
  isJoint?: boolean;
}

interface Sources {
  own: SeenSource;
  others: readonly SeenSource[];
  /** Those of the others that are on a branch beside the proof's. */
  beside: readonly SeenSource[];
  before: FileTree;
  now: FileTree;
  /** By path, the hash of each edit that the checkout has. */
  parts: ReadonlyMap<string, string>;
}

/** Undefined where nothing is left. */
export function apportion(
  given: readonly string[],
  { own, others, beside, before, now, parts }: Sources,
): Apportioned | undefined {
  const hasSeen = ({ tree, parts: seen }: SeenSource, path: string): boolean =>
    tree ? tree.get(path) === now.get(path) : Boolean(seen?.includes(parts.get(path) ?? ''));
  const hasEdited = ({ tree }: SeenSource, path: string): boolean =>
    tree !== undefined && tree.get(path) !== before.get(path);
  const present = new Set(parts.values());
  // With no commit, its own files are known only while all its edits stand.
  if (!own.tree && !own.parts?.every((part) => present.has(part))) return { paths: [...given], isReworked: true };
  const later = own.tree ? given : [...parts.keys()].filter((path) => !hasSeen(own, path));
  const paths = later.filter((path) => hasEdited(own, path) || !others.some((other) => hasSeen(other, path)));
  if (paths.length === 0) return undefined;
  return {
    paths,
    isReworked: paths.some((path) => hasEdited(own, path)),
    isJoint: paths.every((path) => hasEdited(own, path) && beside.some((other) => hasEdited(other, path))),
  };
}
