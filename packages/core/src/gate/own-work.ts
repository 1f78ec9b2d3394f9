// Tells whether a change's own work is what a proof saw, whatever the base has brought since.

import { attempt } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { type WorkMark, workChangedSince } from '../changes/work/own-work.ts';
import { asNamedInWork } from '../changes/work/renamed-files.ts';
import { requireSource } from '../changes/work/source.ts';
import { trunkBase } from '../changes/work/trunk.ts';
import { type Checkout, diffOf, digestOf, pathsFrom, treeAt } from '../changes/work/work-diff.ts';
import { ownEditsSince } from '../proofs/report-order.ts';
import { type Comparison, fromGit, ownCommits, sessionWith } from './comparison.ts';

/** How a change's work differs from what a proof saw. */
export interface LaterWork {
  /** Empty where the files cannot be named. */
  paths: string[];
  /** The commit that the proof was fresh on, where the clone has it. */
  tip?: string;
}

/** Each costs a listing of its files. */
const MOST_TIPS = 30;

/** All of a mark that a search for its commit depends on. */
const keyOf = ({ folder }: ChangeWithState, { digest, commit, modes }: WorkMark): string =>
  `${folder} ${digest} ${commit} ${modes}`;

/** The commit that has the very source of a mark. */
export const tipOf = (comparison: Comparison, change: ChangeWithState, mark: WorkMark): Promise<string | undefined> =>
  comparison.asOneEdit.once(`tip of ${keyOf(change, mark)}`, () => findTip(comparison, change, mark));

/** What was marked was most likely committed already, or next. */
async function findTip(comparison: Comparison, change: ChangeWithState, mark: WorkMark): Promise<string | undefined> {
  const { git, asOneEdit } = comparison;
  const own = await ownCommits(comparison);
  const start = mark.commit && (await git.resolve(mark.commit));
  // Where a rebase has dropped the commit that it was made on, only the last commits can still be the same.
  const likely = start ? [start, ...own.slice(0, own.includes(start) ? own.indexOf(start) : undefined).reverse()] : own;
  for (const commit of likely.slice(0, MOST_TIPS)) {
    const there = sessionWith(comparison, await treeAt({ session: asOneEdit, git }, commit));
    if ((await requireSource(there, change)).isAsMarked(mark)) return commit;
  }
  return undefined;
}

/** A mark holds the diff from the trunk, which need not be this base. */
async function isSameBesideTrunk({ session, git, head, fork }: Comparison, change: ChangeWithState, mark: WorkMark) {
  const base = mark.work && (await trunkBase({ session, git, head }, mark.work.branch));
  return (
    Boolean(base && base !== head && base !== fork) && (await workChangedSince(session, change, mark))?.length === 0
  );
}

async function compare(comparison: Comparison, checkout: Checkout, change: ChangeWithState, mark: WorkMark) {
  const { asOneEdit, git, fork } = comparison;
  const { work } = mark;
  const ownDiff = () => asOneEdit.once(`own work of ${change.folder}`, () => diffOf(checkout, fork));
  if (work && work.digest === digestOf(checkout, await ownDiff())) return undefined;
  const tip = await tipOf(comparison, change, mark);
  // Either commit shows the names that the files had then, and a shallow clone may lack both.
  const earlier = work && ((await git.resolve(work.base)) ?? tip);
  if (earlier) {
    const diff = await asNamedInWork(checkout, await ownDiff(), work, { earlier, base: fork });
    if (work.digest === digestOf(checkout, diff)) return undefined;
  }
  if (tip) {
    const paths = await ownEditsSince(checkout, tip);
    return paths.length > 0 ? { paths, tip } : undefined;
  }
  // The work has reached the base earlier, and the checkout adds none.
  if (work?.base !== fork && (await pathsFrom(checkout, fork)).length === 0) return undefined;
  if (await isSameBesideTrunk(comparison, change, mark)) return undefined;
  const named = await attempt(() => workChangedSince(asOneEdit, change, mark));
  return { paths: (named.ok && named.value) || [] };
}

export async function checkoutAtFork(
  { asOneEdit: session, fork }: Comparison,
  change: ChangeWithState,
): Promise<Checkout> {
  const source = await requireSource(session, change);
  return { session, source, git: session.env.git as Checkout['git'], head: fork, branch: null };
}

/** Undefined where the work is the same. */
export async function laterWork(
  comparison: Comparison,
  change: ChangeWithState,
  mark: WorkMark,
): Promise<LaterWork | undefined> {
  const checkout = await checkoutAtFork(comparison, change);
  const { session, source } = checkout;
  if (source.isAsMarked(mark)) return undefined;
  return session.once(`later work of ${keyOf(change, mark)} ${mark.work?.digest}`, () =>
    fromGit(() => compare(comparison, checkout, change, mark)),
  );
}
