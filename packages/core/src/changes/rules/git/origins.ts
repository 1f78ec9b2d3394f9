// Decides where a version of a file came from: from work in this checkout, or from commits that were brought in.

import { entryOf } from '../../../base/memo.ts';
import type { HeadMove } from '../../../ports/git.ts';

export type Origin = 'here' | 'brought' | 'unknown';

/** A move of HEAD. An `arrival` starts from a commit that this checkout was never at, and a `gap` is not on record. */
export interface Move {
  commit: string;
  kind: HeadMove['kind'] | 'arrival' | 'gap';
}

/** Of each run of moves of one kind, only where it ends matters. */
const joined = (moves: readonly Move[], kind: Move['kind']): Move[] =>
  moves.filter((move, i) => move.kind !== kind || moves[i + 1]?.kind !== kind);

type Way = { move: Move; before: Way } | null;

/** The moves less each trip that came back, such as to commit on the trunk and return. */
export function directWay(start: string | null, moves: readonly Move[]): Move[] {
  const ways = new Map<string, Way>();
  let way: Way = null;
  // A rebase passes through its new base, which is no return there.
  for (const move of joined(moves, 'merge')) {
    const known: Way | undefined = move.kind === 'switch' ? ways.get(move.commit) : undefined;
    way = move.commit === start ? null : (known ?? { move, before: way });
    ways.set(move.commit, way);
  }
  const taken: Move[] = [];
  for (; way; way = way.before) taken.push(way.move);
  return joined(taken.reverse(), 'commit');
}

/** The moves of a checkout that joined later, from where it first stood on one of the `later` commits. */
export function movesFromArrival(reflog: readonly HeadMove[], later: ReadonlySet<string>): Move[] | undefined {
  const at = reflog.findIndex(({ commit }) => later.has(commit));
  const [first, ...rest] = at === -1 ? [] : reflog.slice(at > 0 && reflog[at]?.kind === 'commit' ? at - 1 : at);
  return first && [{ commit: first.commit, kind: 'arrival' }, ...rest];
}

/** Stands for a file's content. Null is no file. */
export type Version = string | null;

/** What one move did to one file. */
export interface FileStep {
  origin: Origin;
  /** A merge keeps what the version before it held. */
  isMerge: boolean;
  before: Version;
  after: Version;
}

/** `explained` are edits that are nobody's stray work, such as the library's own merges. No other way to `now` means that it was written here. */
export function originOf(
  first: Version,
  steps: readonly FileStep[],
  now: Version,
  explained: readonly { before: Version; after: Version }[] = [],
): Origin {
  const next = new Map<Version, Version[]>();
  for (const { before, after } of explained) entryOf(next, before, () => []).push(after);
  const origins = new Map<Version, Origin>();
  const note = (version: Version, origin: Origin): void => {
    const pending = [version];
    for (const one of pending) {
      if (origins.has(one)) continue;
      origins.set(one, origin);
      for (const after of next.get(one) ?? []) pending.push(after);
    }
  };
  note(first, 'brought');
  for (const { origin, isMerge, before, after } of steps) {
    const kept = isMerge ? origins.get(before) : undefined;
    if (before !== after) note(after, kept && kept !== 'brought' ? kept : origin);
  }
  return origins.get(now) ?? 'here';
}
