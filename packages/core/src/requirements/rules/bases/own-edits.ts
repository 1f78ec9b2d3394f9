// Keeps what a change itself once put in the spec out of its bases.

import type { Dialect } from '../grammar/dialect.ts';
import type { Block } from '../grammar/document.ts';
import { sameBlock } from '../grammar/parts.ts';
import { type BlockEdit, hasPartOf, takenBack } from '../syncs/shared-edits.ts';
import type { Inquiry } from './inquiry.ts';
import type { Version } from './lineage.ts';
import { textsIn } from './stale.ts';

/** The edit by which this change's own archive or sync made a version. */
export function ownStepTo({ uid, reverted }: Inquiry, { block, commit, madeBy }: Version): BlockEdit | undefined {
  if (madeBy) return uid && madeBy.record.uid === uid ? madeBy : undefined;
  return reverted?.get(commit ?? '')?.find(({ after }) => sameBlock(after, block));
}

/** Each past version as it would have been with no archive or sync of this change. */
export function withoutOwnEdits(inquiry: Inquiry, lineage: readonly Version[]): Version[] {
  const { delta } = inquiry;
  let standing: BlockEdit | undefined;
  const without = (block: Block | null): Block | null => {
    if (standing && !hasPartOf(block, standing, delta.dialect)) standing = undefined;
    return standing ? takenBack(block, standing, delta.dialect) : block;
  };
  const versions = [...lineage];
  for (let at = versions.length - 1; at > 0; at--) {
    const version = versions[at] as Version;
    const step = ownStepTo(inquiry, version);
    const block = without(step ? step.before : version.block);
    if (step) standing = block && version.block ? { before: block, after: version.block } : undefined;
    versions[at] = { ...version, block };
  }
  return versions;
}

/**
 * The versions that may be the change's own, reverted together with their record: one of the entry's `forms` has
 * their edit, and the spec no longer does. It only says where to look.
 */
export function mayBeReverted(lineage: readonly Version[], forms: () => string[], dialect: Dialect): number[] {
  const textsOf = (body = ''): Set<string> => textsIn([body], dialect);
  return lineage.flatMap(({ block, madeBy, commit }, at) => {
    if (at === 0 || madeBy || !commit || !block || !lineage[at + 1]) return [];
    const [before, after] = [textsOf(lineage[at + 1]?.block?.body), textsOf(block.body)];
    const altered = [...before, ...after].filter((text) => before.has(text) !== after.has(text));
    const countIn = (body?: string): number => {
      const texts = textsOf(body);
      return altered.filter((text) => texts.has(text) === after.has(text)).length;
    };
    const kept = countIn(lineage[0]?.block?.body);
    return kept < altered.length && forms().some((body) => countIn(body) > kept) ? at : [];
  });
}
