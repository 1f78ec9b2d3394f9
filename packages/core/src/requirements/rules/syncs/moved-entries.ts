// Notices an entry that may have gone from one change to another after its text reached the spec. Then the new
// change's block reads as a mere copy, and the old change takes the edit back, so that neither would carry it.

import type { Inquiry } from '../bases/inquiry.ts';
import type { Step, Version } from '../bases/lineage.ts';
import { beganAsCopy, type NotedEntry, sharedEditsOf } from '../bases/notes.ts';
import { isRepeat } from '../bases/restored.ts';
import { findUndone } from '../bases/stale.ts';
import type { Sync } from '../bases/stored.ts';
import type { Operation } from '../grammar/delta.ts';
import { type Block, keyOf } from '../grammar/document.ts';
import { sameBlock, sameName, sameText } from '../grammar/parts.ts';
import { givenUpIn } from './leftovers.ts';
import { hasPartOf, lacksPartOf, stillAsked, takenBack } from './shared-edits.ts';

/** The base without the text that has left the spec since, where the block may be meant to propose that text. */
export function baseIfMoved(
  { delta: { dialect }, past, earlier }: Inquiry,
  { from, to, block }: Operation,
  entry: NotedEntry | undefined,
  lineage: readonly Version[],
  base: Block,
): Block | undefined {
  const at = lineage.findIndex((version) => sameBlock(version.block, base));
  const present = lineage[0]?.block;
  if (!block || !present || at <= 0) return undefined;
  const hasNoEdit = sameName(base.name, to) && sameText(block.body, base.body);
  const isByHand = !beganAsCopy(entry);
  const older = lineage.slice(at + 1).flatMap((version) => version.block?.body ?? []);
  const mayHaveGoneBack = (): boolean =>
    past.versions.length === 0 || findUndone(present.body, base.body, older, dialect).length > 0;
  const maker = (lineage[at]?.madeBy ?? earlier?.get(keyOf(from ?? '')))?.record.uid;
  const isSuspect = (step?: Step): boolean => {
    if (step?.withdrawn) return hasNoEdit || isByHand;
    if (!hasNoEdit || (step?.record.action === 'archive' && !step.whole)) return false;
    return (step !== undefined && step.record.uid === maker) || (isByHand && mayHaveGoneBack());
  };
  let moved: Block | null = base;
  for (let i = at - 1; i >= 0; i--) {
    const [now, then] = [lineage[i], lineage[i + 1]];
    if (now?.block && then?.block && isSuspect(now.madeBy))
      moved = takenBack(moved, { before: now.block, after: then.block }, dialect);
  }
  // A rebase put this edit into the base, and the block had made it before that.
  const shared = stillAsked(block, sharedEditsOf(entry), dialect);
  if (shared && lacksPartOf(present, shared, dialect)) moved = takenBack(moved, shared, dialect);
  return moved && !sameText(moved.body, base.body) ? moved : undefined;
}

/**
 * The change that may have taken a synced edit over: it merged the synced text word for word, or merged a block that
 * holds it once the entry had left this change. For a change that is given up, any block that `modify` did not begin
 * may have been copied from its delta. `steps` are other changes' since the sync.
 */
export function heirOf({ delta, uid, past, isDropped }: Inquiry, sync: Sync, steps: readonly Step[], hasLeft: boolean) {
  if (!sync.before || !sync.after) return undefined;
  const givenUp = givenUpIn(past.records);
  const isHeir = (step: Step): boolean =>
    !step.withdrawn &&
    !givenUp.has(step.record.uid) &&
    (isRepeat(step) || (isDropped && !step.copied) || (hasLeft && !step.waiting?.some((one) => one.uid === uid))) &&
    [step.before, step.after, step.written ?? (step.asked ?? step.whole ?? step).after].every((text) =>
      hasPartOf(text, sync, delta.dialect),
    );
  return steps.find((step) => step.record.action !== 'unarchive' && isHeir(step))?.record.change;
}
