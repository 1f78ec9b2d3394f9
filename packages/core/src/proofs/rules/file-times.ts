// Decides whether the times of a checkout's files still tell when they were written.

import type { HeadMove } from '../../ports/git.ts';

/** The commit must have been made here, and HEAD must not have been switched to another since. */
export function keepsTimes(reflog: readonly HeadMove[], commit: string): boolean {
  const moves = reflog.slice(reflog.findIndex((move) => move.commit === commit));
  if (moves[0]?.commit !== commit || moves[0].kind !== 'commit') return false;
  return moves.every((move, i) => move.kind !== 'switch' || move.commit === moves[i - 1]?.commit);
}

/** Where HEAD stood before its last switch on the way to a commit. A squash takes its files from there. */
export function leftBefore(reflog: readonly HeadMove[], commit: string): string | undefined {
  const at = reflog.findIndex((move) => move.commit === commit);
  return reflog[reflog.findLastIndex(({ kind }, i) => i < at && kind === 'switch') - 1]?.commit;
}
