// Tells a change's own edits of the source from what the trunk has brought to it.

import { askGit } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import type { ChangeWithState } from './load-state.ts';
import { followTrail, movesSince, versionsIn } from './origins.ts';
import type { SourceMark } from './rules/record.ts';
import { MOST_PARTS, type Work } from './rules/work-mark.ts';
import { differences, requireSource } from './source.ts';
import { landingOf, trunkBase } from './trunk.ts';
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

/** The source files that are the change's own now. Undefined where there is no trunk to compare with. */
export async function ownPaths(session: Session, change: ChangeWithState): Promise<string[] | undefined> {
  const checkout = await checkoutOf(session, await requireSource(session, change));
  const paths = await askGit(async () => {
    const base = checkout && (await trunkBase(checkout, checkout.branch));
    return base ? pathsFrom(checkout, base) : undefined;
  });
  return paths.ok ? paths.value : undefined;
}

/** Work that is done on the trunk's own branch leaves the diff when it is pushed. The reflog still tells it from a pull. */
async function pushedSince(checkout: Checkout, mark: WorkMark, changed: readonly string[], own: readonly string[]) {
  const { session, source, branch } = checkout;
  const shared = changed.filter((path) => !own.includes(path));
  const first = shared.length > 0 && branch === mark.work?.branch ? await source.treeOf(mark) : null;
  if (!first) return [];
  const moves = await movesSince(session, checkout, mark.commit);
  const at = async (commit: string) => versionsIn(await treeAt(checkout, commit));
  const originOf = await followTrail({ start: mark.commit, first: versionsIn(first), moves, at });
  return shared.filter((path) => originOf(path, versionsIn(source.tree)(path)) === 'here');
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
    if (!base || base === work.base) return changed;
    const diff = await diffOf(checkout, base);
    const paths = [...diff.keys()];
    const pushed = await pushedSince(checkout, mark, changed ?? [], paths);
    if (pushed.length > 0) return pushed;
    if (digestOf(checkout, diff) === work.digest) return [];
    if (paths.length === 0 && (await landingOf(checkout, change, work))) return [];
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
