// Tells a change's own edits of the source from what the trunk has brought to it.

import { pushAll } from '../../base/result.ts';
import type { FileTree } from '../../ports/git.ts';
import { askGit } from '../../store/repository.ts';
import type { Session } from '../../store/session.ts';
import { boundBranch, type ChangeWithState } from '../load-state.ts';
import { marksIn, type SourceMark } from '../rules/record.ts';
import { MOST_PARTS, type Work } from '../rules/work-mark.ts';
import { readBaseline } from './baseline.ts';
import { followTrail, movesSince, versionsIn } from './origins.ts';
import { asNamedInWork } from './renamed-files.ts';
import { differences, requireSource } from './source.ts';
import { type Landing, landingOf, trunkBase } from './trunk.ts';
import { type Checkout, checkoutOf, diffOf, digestOf, partOf, pathsFrom, treeAt } from './work-diff.ts';

/** Where there is no trunk to compare with, it has no `work`, and any edit of the source outdates it. */
export interface WorkMark extends SourceMark {
  work?: Work;
}

/** The source as it is, for a proof that speaks of the change's own work. */
export async function markWork(session: Session, change: ChangeWithState): Promise<WorkMark> {
  const source = await requireSource(session, change);
  const checkout = await checkoutOf(session, source);
  const work = await askGit(async (): Promise<Work | undefined> => {
    const base = checkout && (await trunkBase(checkout, checkout.branch));
    if (!base) return undefined;
    const diff = await diffOf(checkout, base);
    const work = { digest: digestOf(checkout, diff), base, files: diff.size, branch: checkout.branch };
    const parts = diff.size <= MOST_PARTS && Array.from(diff.values(), (line) => partOf(checkout, line)).join(' ');
    return parts ? { ...work, parts } : work;
  });
  return { ...(await source.mark()), ...(work.ok && work.value && { work: work.value }) };
}

/**
 * The source files that are the change's own now, and those that were at one of its marks. Undefined where there is no
 * trunk to compare with.
 */
export async function ownPaths(session: Session, change: ChangeWithState): Promise<string[] | undefined> {
  const checkout = await checkoutOf(session, await requireSource(session, change));
  const paths = await askGit(async () => {
    const base = checkout && (await trunkBase(checkout, checkout.branch));
    if (!base) return undefined;
    const own = await pathsFrom(checkout, base);
    for (const mark of change.record ? marksIn(change.record) : []) {
      const commit = mark.commit && (await checkout.git.resolve(mark.commit));
      // Where the trunk has brought nothing since, an edit that was undone is the change's too.
      if (commit && (await checkout.git.mergeBase(base, commit)) === base)
        pushAll(own, (await checkout.source.changedSince(mark)) ?? []);
    }
    return [...new Set(own)];
  });
  return paths.ok ? paths.value : undefined;
}

/** The commit from which a review must read to see all of the change's work. Undefined where that is not known. */
export async function workStart(session: Session, change: ChangeWithState): Promise<string | undefined> {
  const baseline = await readBaseline(session, change);
  if (!baseline) {
    const checkout = await checkoutOf(session, await requireSource(session, change));
    return (checkout && (await trunkBase(checkout, checkout.branch))) ?? undefined;
  }
  const shared = await trunkBase({ session, ...baseline }, baseline.branch);
  // A branch can hold earlier changes, and the trunk can have been merged in since.
  return shared && (await baseline.git.mergeBase(shared, baseline.commit)) !== shared ? shared : baseline.commit;
}

/** Those of the paths that the reflog shows to have been edited here since a commit, and not pulled. */
async function editedHere(checkout: Checkout, start: string | null, first: FileTree, paths: readonly string[]) {
  const moves = await movesSince(checkout.session, checkout, start);
  const at = async (commit: string) => versionsIn(await treeAt(checkout, commit));
  const originOf = await followTrail({ start, first: versionsIn(first), moves, at });
  return paths.filter((path) => originOf(path, versionsIn(checkout.source.tree)(path)) === 'here');
}

/** Work that is done on the trunk's own branch leaves the diff when it is pushed. */
async function pushedSince(checkout: Checkout, mark: WorkMark, changed: readonly string[], own: readonly string[]) {
  const shared = changed.filter((path) => !own.includes(path));
  const first = shared.length > 0 && checkout.branch === mark.work?.branch ? await checkout.source.treeOf(mark) : null;
  return first ? editedHere(checkout, mark.commit, first, shared) : [];
}

/** Later commits are the trunk's, unless they have reverted the work, or the change goes on in this checkout. */
async function editedSinceLanding(checkout: Checkout, change: ChangeWithState, { base, tip }: Landing) {
  const [own, differing] = [await pathsFrom(checkout, base, tip), new Set(await pathsFrom(checkout, base))];
  if (!own.some((path) => differing.has(path))) return own;
  if (boundBranch(change) !== checkout.branch) return [];
  return editedHere(checkout, tip, await treeAt(checkout, tip), await pathsFrom(checkout, tip));
}

/** The files in which the change's own work differs from a mark. Null when some do and this checkout cannot say which. */
export async function workChangedSince(
  session: Session,
  change: ChangeWithState,
  mark: WorkMark,
): Promise<string[] | null> {
  const source = await requireSource(session, change);
  const changed = await source.changedSince(mark);
  const { work } = mark;
  const checkout = work && changed?.length !== 0 ? await checkoutOf(session, source) : null;
  if (!work || !checkout) return changed;
  const own = await askGit(async () => {
    const base = await trunkBase(checkout, work.branch);
    if (!base || (base === work.base && changed)) return changed;
    const present = await diffOf(checkout, base);
    const paths = [...present.keys()];
    const pushed = await pushedSince(checkout, mark, changed ?? [], paths);
    if (pushed.length > 0) return pushed;
    if (digestOf(checkout, present) === work.digest) return [];
    const landing = paths.length === 0 && (await landingOf(checkout, change, work));
    if (landing) return editedSinceLanding(checkout, change, landing);
    const diff = await asNamedInWork(checkout, present, work, { earlier: work.base, base });
    if (digestOf(checkout, diff) === work.digest) return [];
    const brought = new Set(differences(await treeAt(checkout, work.base), await treeAt(checkout, base)));
    const parts = new Set(work.parts?.split(' '));
    const edited = new Set(paths.filter((path) => !parts.has(partOf(checkout, diff.get(path) as string))));
    const named = changed?.filter((path) => (diff.has(path) ? edited.has(path) : !brought.has(path))) ?? [...edited];
    // A merge can drop one of the change's edits, and that file then looks like the trunk's.
    const mayHaveLost = paths.length > 0 && paths.length + named.filter((path) => !diff.has(path)).length < work.files;
    return named.length > 0 && !mayHaveLost ? named : changed;
  });
  return own.ok ? own.value : changed;
}
