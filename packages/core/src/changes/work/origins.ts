// Follows HEAD through the reflog, to tell the edits of this checkout from those that it pulled or merged.

import type { FileTree } from '../../ports/git.ts';
import { askGit, type Repository, reflogOf } from '../../store/repository.ts';
import type { Session } from '../../store/session.ts';
import {
  directWay,
  type FileStep,
  type Move,
  movesFromArrival,
  type Origin,
  originOf,
  type Version,
} from '../rules/git/origins.ts';

/** Gives the version of each thing that is followed, by its key. */
export type Versions = (key: string) => Version;

export const versionsIn =
  (tree: FileTree): Versions =>
  (path) =>
    tree.get(path) ?? null;

/** How HEAD came from a commit to where it is. Null stands for the time before the first commit. */
export async function movesSince(
  session: Session,
  { git, head }: Pick<Repository, 'git' | 'head'>,
  start: string | null,
): Promise<Move[]> {
  if (head === null || head === start) return [];
  const moves = await askGit(async () => {
    const reflog = await reflogOf(session, git);
    if (reflog.at(-1)?.commit !== head) return undefined;
    const at = reflog.findIndex(({ commit }) => commit === start);
    if (at !== -1 || start === null) return reflog.slice(at + 1);
    return movesFromArrival(reflog, new Set((await git.commits(start, head)).map(({ id }) => id)));
  });
  return moves.ok && moves.value ? directWay(start, moves.value) : [{ commit: head, kind: 'gap' }];
}

export const isAllOwn = (moves: readonly Move[]): boolean => moves.every(({ kind }) => kind === 'commit');

/** Some things, such as files, as they were at a start and at each commit since. */
export interface Trail {
  start: string | null;
  first: Versions;
  moves: readonly Move[];
  at(commit: string): Promise<Versions>;
  /** Whether a move from the commit `from` may have brought what is not a stranger's work. */
  isDoubtful?(move: Move, from: string | null): Promise<boolean>;
}

/** Gives the origin of a thing's present version. Where every move was a commit, it asks git nothing. */
export async function followTrail({
  start,
  first,
  moves,
  at,
  isDoubtful,
}: Trail): Promise<(key: string, now: Version, explained?: Parameters<typeof originOf>[3]) => Origin> {
  const stages: (Pick<FileStep, 'origin' | 'isMerge'> & { before: Versions; after: Versions })[] = [];
  let from = start;
  for (const move of isAllOwn(moves) ? [] : moves) {
    const { commit, kind } = move;
    const isOwn = kind === 'commit';
    const origin = isOwn ? 'here' : kind === 'gap' || (await isDoubtful?.(move, from)) ? 'unknown' : 'brought';
    const before =
      stages.at(-1)?.after ?? (from === null || kind === 'arrival' || kind === 'gap' ? first : await at(from));
    stages.push({ origin, isMerge: kind === 'merge', before, after: await at(commit) });
    from = commit;
  }
  return (key, now, explained) => {
    const steps = stages.map(({ before, after, ...stage }) => ({ ...stage, before: before(key), after: after(key) }));
    return originOf(first(key), steps, now, explained);
  };
}
