// Tells what a passed final review still covers, and what a later one has left to read.

import { attempt } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { markWork, workChangedSince } from '../changes/work/own-work.ts';
import { readSource } from '../changes/work/source.ts';
import type { Session } from '../store/session.ts';
import type { ReviewRepository } from './commits.ts';
import type { Loop } from './loop-files.ts';
import type { Pass } from './rules/loop-state.ts';

/** The files in which the change's own work differs from what passed. Null when that is not known. */
async function editedSince(
  session: Session,
  change: ChangeWithState,
  { head, digest, modes, work }: Pass,
): Promise<string[] | null> {
  if (!digest) return null;
  const edited = await attempt(() =>
    workChangedSince(session, change, { digest, commit: head, differing: {}, modes, work }),
  );
  return edited.ok ? edited.value : null;
}

/** The digest of the source as it is now, if only the trunk has altered it since the review. */
export async function coveredSource(
  session: Session,
  change: ChangeWithState,
  pass: Pass,
): Promise<string | undefined> {
  if (!pass.work || (await editedSince(session, change, pass))?.length !== 0) return undefined;
  return (await readSource(session, change))?.digest;
}

/** Whether the final review still covers the work. If it saw the files on disk too, they are marked for the guard. */
export async function stillHolds(loop: Loop, repository: ReviewRepository, pass: Pass): Promise<boolean> {
  const { session } = loop;
  const change = await loop.change();
  const source = change && (await readSource(session, change));
  if (change && (await source?.changedFrom(pass.head))?.every((path) => repository.isBookkeeping(path))) {
    // Once the work has reached the trunk its diff is empty, so a mark that still fits is kept.
    if (pass.work && pass.digest === source?.digest) return true;
    const { digest, modes, work } = await markWork(session, change);
    loop.state = { ...loop.state, finished: { head: pass.head, digest, modes, ...(work && { work }) } };
    return true;
  }
  return !(await repository.movedSince(pass.head)) || Boolean(change && (await coveredSource(session, change, pass)));
}

/** The part of the branch that a review after a passed one reads. */
export interface FollowUp {
  since: string;
  paths: ReadonlySet<string>;
}

/** Undefined when the later edits cannot be shown alone, and the whole branch from `start` is read again. */
export async function followUp(
  loop: Loop,
  repository: ReviewRepository,
  pass: Pass,
  start: string,
): Promise<FollowUp | undefined> {
  if (!(await repository.find(pass.head))) return undefined;
  const since = (await repository.forkPoint(pass.head)) === pass.head ? pass.head : start;
  const isBrought = await broughtByTrunk(loop, repository, pass);
  const paths = (await repository.changedBetween(pass.head)).filter((path) => !isBrought(path));
  const shown = new Set(await repository.changedBetween(since));
  return paths.length > 0 && paths.every((path) => shown.has(path)) ? { since, paths: new Set(paths) } : undefined;
}

/** Tests a file that differs from what passed. One that the change has touched, then or now, is its own. */
async function broughtByTrunk(
  loop: Loop,
  repository: ReviewRepository,
  pass: Pass,
): Promise<(path: string) => boolean> {
  const change = await loop.change();
  const source = change && (await readSource(loop.session, change));
  const edited = change && (await editedSince(loop.session, change, pass));
  if (!source || !edited || !pass.work || !(await repository.find(pass.work.base))) return () => false;
  const own = new Set([
    ...edited,
    ...(await repository.changedBetween(pass.work.base, pass.head)),
    ...(await repository.uncommitted()).map(({ path }) => path),
  ]);
  return (path) => source.isSource(path) && !own.has(path);
}
