// Reads from git's history which edits of the source came after a report, or cannot be shown to have come before it.

import { orRefuse } from '../base/result.ts';
import { type Document, documentOf } from '../changes/guarded-files.ts';
import { boundBranch, type ChangeWithState } from '../changes/load-state.ts';
import { localFolderOf } from '../changes/rules/uid.ts';
import { withFormerNames } from '../changes/work/renamed-files.ts';
import { requireSource } from '../changes/work/source.ts';
import { trunkBase } from '../changes/work/trunk.ts';
import { type Checkout, checkoutOf, diffOf, pathsFrom, treeAt } from '../changes/work/work-diff.ts';
import type { FileVersion } from '../ports/git.ts';
import { askGit, reflogOf } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import { keepsTimes, leftBefore } from './rules/file-times.ts';

const MOST_VERSIONS = 20;

/** How the source stands to the commit that first held a report. */
export interface ReportOrder {
  /** The change's own files that differ from that commit. */
  later: string[];
  /** The files that the commit itself changed. */
  beside: string[];
  /** When it was made, in milliseconds. */
  time?: number;
  /** Whether the files have the times at which they were written, and not those of a clone, a rebase or a squash. */
  hasTimes: boolean;
}

/** A formatter's commit says nothing new, so it is the oldest of the versions that say the same. */
async function firstCommitted({ session, git }: Checkout, change: ChangeWithState, file: string, hash: string) {
  let first: FileVersion | undefined;
  for (const version of (await git.history([file], MOST_VERSIONS, { withTimes: true })).get(file) ?? []) {
    if (!documentOf(session, change, file, version.text).isAmong([hash])) break;
    first = version;
  }
  return first;
}

/** Two diffs from the trunk are compared, so a deletion and a revert count, and a merge of the trunk does not. */
export async function ownEditsSince(checkout: Checkout, commit: string): Promise<string[]> {
  const changed = await pathsFrom(checkout, commit);
  const base = changed.length > 0 ? await trunkBase(checkout, checkout.branch) : null;
  const fork = base && (await checkout.git.mergeBase(base, commit));
  if (!base || !fork || fork === base) return changed;
  if (fork === commit) return pathsFrom(checkout, base);
  const then = await diffOf(checkout, fork, commit);
  const known = new Set(then.values());
  const now = await withFormerNames(checkout, await diffOf(checkout, base), { base, earlier: fork }, (line) =>
    known.has(line),
  );
  const kept = new Set([...now.values()].filter((line) => known.has(line)));
  return changed.filter((path) =>
    [then.get(path), now.get(path)].some((line) => line !== undefined && !kept.has(line)),
  );
}

async function hasTimes(checkout: Checkout, change: ChangeWithState, file: string, commit: string): Promise<boolean> {
  const { session, git, branch } = checkout;
  if ((boundBranch(change) ?? branch) !== branch) return false;
  const reflog = await reflogOf(session, git);
  if (reflog.length === 0) return Boolean(await session.files.kind(localFolderOf(change.folder)));
  if (!keepsTimes(reflog, commit)) return false;
  // A squash is a commit like any other, but the branch that it came from had the report already.
  const left = leftBefore(reflog, commit);
  if (!left || !(await git.resolve(left))) return true;
  return (await treeAt(checkout, left)).get(file) !== (await treeAt(checkout, commit)).get(file);
}

/** Undefined for a report that is not committed as it is. */
export async function reportOrder(
  session: Session,
  change: ChangeWithState,
  file: string,
  { hash }: Document,
): Promise<ReportOrder | undefined> {
  const checkout = await checkoutOf(session, await requireSource(session, change));
  const read = async (): Promise<ReportOrder | undefined> => {
    if (!checkout || !(await treeAt(checkout, checkout.head)).has(file)) return undefined;
    const first = await firstCommitted(checkout, change, file, hash);
    if (!first) return undefined;
    const { commit, time } = first;
    const parent = await checkout.git.resolve(`${commit}^`);
    return {
      later: await ownEditsSince(checkout, commit),
      beside: parent
        ? await pathsFrom(checkout, parent, commit)
        : [...(await treeAt(checkout, commit)).keys()].filter(checkout.source.isSource),
      time: time === undefined ? undefined : time * 1000,
      hasTimes: await hasTimes(checkout, change, file, commit),
    };
  };
  return orRefuse(await askGit(read));
}
