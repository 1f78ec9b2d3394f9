// Corrects what a sync's note calls its change's own text, by what the records show.

import type { Inquiry } from '../bases/inquiry.ts';
import type { Step, Version } from '../bases/lineage.ts';
import { textsIn } from '../bases/stale.ts';
import type { EntryNote, Sync } from '../bases/stored.ts';
import type { Block } from '../grammar/document.ts';
import { mergeBlocks } from '../merge/three-way.ts';
import { type BlockEdit, hasPartOf, lacksPartOf, takenBack } from './shared-edits.ts';

/**
 * Other changes' edits of a requirement since it was added, oldest first. A rebase copies them into the entry that
 * added it, and they are still not that entry's to take back.
 */
export function editsOfAddition({ lineages, uid }: Inquiry, lineage: readonly Version[], note: EntryNote): Step[] {
  // The user chose with these edits in view.
  const settled = note.how === 'chosen' && !note.hash ? (note.moment?.records ?? 0) : 0;
  const added = lineage.findIndex(({ block }) => !block);
  return lineage
    .slice(0, added === -1 ? undefined : added)
    .flatMap(({ madeBy }) => madeBy ?? [])
    .filter((step) => step.before && lineages.standingStepsOf(step.before.name).includes(step))
    .filter(({ record }) => record.uid !== uid && record.number > settled)
    .reverse();
}

/**
 * What is still a sync's own, where a later change made its edit again after another had replaced it. The text that
 * this change replaced stands in its place, so that taking the sync back does not overrule that change unasked.
 */
export function beforeRemade({ lineages, uid, delta }: Inquiry, { before, after }: Sync, number: number): Block | null {
  if (!before || !after) return after;
  const net = new Map<string, BlockEdit>();
  for (const step of lineages.standingStepsOf(after.name))
    if (step.record.uid !== uid && step.record.number > number)
      net.set(step.record.uid, { before: step.before, after: (net.get(step.record.uid) ?? step).after });
  if (net.size < 2) return after;
  const stepsOf = (edit: BlockEdit): string[] => {
    const [old, now] = [edit.before, edit.after].map((block) => textsIn([block?.body ?? ''], delta.dialect)) as [
      Set<string>,
      Set<string>,
    ];
    return [...old, ...now].flatMap((text) => (old.has(text) === now.has(text) ? [] : `${now.has(text)} ${text}`));
  };
  const own = new Set(stepsOf({ before, after }));
  const remade = [...net.values()].find(
    (edit) => edit.before && edit.after && stepsOf(edit).some((one) => own.has(one)),
  );
  return remade ? takenBack(after, remade, delta.dialect) : after;
}

/** A sync with what its change synced on another branch. Only one branch's note counts, and the spec has both edits. */
export function withParallelSyncs(inquiry: Inquiry, name: string, sync: Sync, present: Block | null): Sync {
  const { past, lineages, uid, delta } = inquiry;
  const { dialect } = delta;
  const fork = past.numbers.findLast((number, i) => number === past.numbers[i + 1]);
  if (fork === undefined) return sync;
  const after = lineages
    .standingStepsOf(name)
    .filter(({ record }) => record.uid === uid && record.action === 'sync' && record.number >= fork)
    .reduceRight(
      (current, step) =>
        mergeBlocks({ base: step.before, current, incoming: step.after }, { dialect, conflicts: [], take: 'current' }),
      sync.after,
    );
  const edit = { before: sync.after, after };
  return hasPartOf(present, edit, dialect) && !lacksPartOf(present, edit, dialect) ? { ...sync, after } : sync;
}
