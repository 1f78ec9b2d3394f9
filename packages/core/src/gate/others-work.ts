// Tells which of the edits that follow a change's proof are the proved work of other changes on the branch.

import type { ChangeWithState } from '../changes/load-state.ts';
import type { WorkMark } from '../changes/work/own-work.ts';
import { diffOf, partOf, treeAt } from '../changes/work/work-diff.ts';
import type { FileTree } from '../ports/git.ts';
import { type Comparison, fromGit } from './comparison.ts';
import { checkoutAtFork, tipOf } from './own-work.ts';
import type { Subject } from './read-changes.ts';
import type { Proofs } from './read-proofs.ts';
import { apportion, type SeenSource } from './rules/apportion.ts';

async function seenAt(comparison: Comparison, change: ChangeWithState, mark: WorkMark): Promise<SeenSource> {
  const { asOneEdit: session, git } = comparison;
  const tip = await tipOf(comparison, change, mark);
  const tree: FileTree | undefined = tip ? await treeAt({ session, git }, tip) : undefined;
  return { tip, tree, parts: mark.work?.parts?.split(' ') };
}

/** Changes that were built side by side and then merged have each seen only their own work. */
export async function withoutOthersWork(comparison: Comparison, all: Map<Subject, Proofs>): Promise<void> {
  const { git, fork, before, now } = comparison;
  const proved = [...all].flatMap(([subject, { marks }]) =>
    subject.change && marks.length > 0 ? { subject, change: subject.change, marks } : [],
  );
  if (proved.length < 2) return;
  await fromGit(async () => {
    for (const { subject, change } of proved) {
      const proofs = all.get(subject) as Proofs;
      if (proofs.source.length === 0) continue;
      const checkout = await checkoutAtFork(comparison, change);
      const parts = new Map(Array.from(await diffOf(checkout, fork), ([path, line]) => [path, partOf(checkout, line)]));
      const others: (SeenSource & { id: string })[] = [];
      for (const other of proved.filter((one) => one.subject !== subject))
        for (const mark of other.marks)
          others.push({ ...(await seenAt(comparison, other.change, mark)), id: other.subject.id });
      const source: Proofs['source'] = [];
      for (const later of proofs.source) {
        const own = await seenAt(comparison, change, later.mark);
        const beside: typeof others = [];
        for (const other of others)
          if (own.tip && other.tip && ![own.tip, other.tip].includes((await git.mergeBase(own.tip, other.tip)) ?? ''))
            beside.push(other);
        const left = apportion(later.paths, { own, others, beside, before, now, parts });
        if (left) source.push({ ...later, ...left, beside: beside.map(({ id }) => id) });
      }
      all.set(subject, { ...proofs, source });
    }
  });
}
