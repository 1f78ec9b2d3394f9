// Works out whose an edit is that several changes have asked for. It stays while one of them stands, and goes with the last.

import type { Inquiry } from '../bases/inquiry.ts';
import type { Step } from '../bases/lineage.ts';
import { namesIn, type Sync } from '../bases/stored.ts';
import type { Dialect } from '../grammar/dialect.ts';
import type { Block } from '../grammar/document.ts';
import { sameBlock } from '../grammar/parts.ts';
import { asksFor, givenUpIn, isAbout, sharesName, stepsIn } from './leftovers.ts';
import { afterOthers, type BlockEdit, hasPartOf, takenBack } from './shared-edits.ts';

/** The number of the record by which a step's change gave it up, withdrew it or was unarchived. */
function endOf(step: Step, { past }: Inquiry): number | undefined {
  return past.records.findLast(
    ({ uid, number, dropped, action, requirements }) =>
      uid === step.record.uid &&
      number >= step.record.number &&
      (dropped || action === 'unarchive' || requirements.some((one) => one.withdrawn && sharesName(one, step))),
  )?.number;
}

/** What a step asks for, and the number of the record that ended that. A later block may have let go of a part of it. */
function claimsOf(step: Step, all: readonly Step[], inquiry: Inquiry): [Step, number | undefined][] {
  const { dialect } = inquiry.delta;
  const { uid, number } = step.record;
  const end = endOf(step, inquiry);
  const later = all.find(({ written, record }) => written && record.uid === uid && record.number > number);
  const { before, after } = step.asked ?? step;
  if (end !== undefined || !later?.written || !after) return [[step, end]];
  const lacking = { before: later.written, after: takenBack(later.written, { before: after, after: before }, dialect) };
  const kept = takenBack(after, lacking, dialect);
  if (sameBlock(kept, after)) return [[step, end]];
  const part = (edit: BlockEdit): Step => (step.asked ? { ...step, asked: edit } : { ...step, ...edit });
  return [
    [part({ before, after: kept }), undefined],
    [part({ before: kept, after }), later.record.number],
  ];
}

/** A text without what both edits do. What only one of them does stays. */
function withoutShared(text: Block | null, one: BlockEdit, other: BlockEdit, dialect: Dialect): Block | null {
  const withoutOne = takenBack(text, one, dialect);
  const onlyOthers = { before: withoutOne, after: takenBack(withoutOne, other, dialect) };
  return takenBack(takenBack(text, other, dialect), onlyOthers, dialect);
}

/**
 * What to go back to when an edit is taken back. Where it reworded a sync whose change has since been given up, that
 * is the text from before that sync. What it left alone was settled by the abandon.
 */
export function beforeGivenUp(inquiry: Inquiry, name: string, { before, after }: Sync, number: number): Block | null {
  const { dialect } = inquiry.delta;
  const givenUp = givenUpIn(inquiry.past.records);
  let text = before;
  for (const step of stepsIn(inquiry.past.records)) {
    const { uid, action, number: made } = step.record;
    const isBuiltOn = action === 'sync' && made < number && (endOf(step, inquiry) ?? -1) > number;
    if (!isBuiltOn || uid === inquiry.uid || !givenUp.has(uid) || !isAbout(step, [name])) continue;
    if (!after || !step.before || !step.after || !text || !hasPartOf(text, step, dialect)) continue;
    const leftAlone = { before: after, after: takenBack(after, step, dialect) };
    text = takenBack(takenBack(text, step, dialect), leftAlone, dialect);
  }
  return text;
}

/**
 * A sync as if the changes that still stand had come first, and those that have ended had never come. `number` is that
 * of its record. `since` is the number of the record that made what it has taken over from an ended change.
 */
export function sharedSync(inquiry: Inquiry, name: string, own: Sync, number: number): { sync: Sync; since: number } {
  const { dialect } = inquiry.delta;
  const steps = inquiry.lineages.stepsAbout([...namesIn(own), name]);
  const isOwn = ({ record }: Step): boolean => record.uid === inquiry.uid;
  const ends = new Map(steps.flatMap((step) => claimsOf(step, steps, inquiry)));
  const all = [...ends.keys()];
  const standing = all.filter((step) => ends.get(step) === undefined);
  const [asks, theirs] = [standing.filter(isOwn), standing.filter((step) => !isOwn(step))];
  const makers = all.filter((step) => !theirs.includes(step) && ends.get(step) !== step.record.number);
  let { before } = own;
  let since = Number.POSITIVE_INFINITY;
  for (const ask of asks) {
    // One that had ended before this change asked cannot have left anything for its sake.
    const leavers = all.filter((step) => !isOwn(step) && (ends.get(step) ?? -1) >= ask.record.number);
    for (const made of makers.filter((one) => leavers.some((step) => asksFor(step, one, dialect)))) {
      const rest = withoutShared(before, made, ask.asked ?? ask, dialect);
      if (!sameBlock(rest, before)) [before, since] = [rest, Math.min(since, made.record.number)];
    }
  }
  const between = theirs.filter(({ record }) => record.number < number);
  // Whoever made or asked for it in between keeps it too.
  const claims = between.map((step) => ({ ...step, asked: step.asked ?? step }));
  const inherited = afterOthers({ ...own, before }, claims, since, dialect);
  return { sync: afterOthers(inherited, theirs, number, dialect), since };
}
