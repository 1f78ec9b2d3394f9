// Finds what a spec still has of changes that were given up. All lists of records are newest first.

import { warning } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { clip } from '../../../base/text.ts';
import type { NumberedRecord, Step } from '../bases/lineage.ts';
import { type Alteration, namesIn } from '../bases/stored.ts';
import type { Dialect } from '../grammar/dialect.ts';
import { type Block, blockOf, keyOf } from '../grammar/document.ts';
import { sameName } from '../grammar/parts.ts';
import type { SpecFile } from '../grammar/spec.ts';
import { hasPartOf } from './shared-edits.ts';

/** The uids of the changes that were given up, and have not been made active again. */
export function givenUpIn(records: readonly NumberedRecord[]): Set<string> {
  const uids = new Set<string>();
  for (const { uid, dropped, action } of records.toReversed()) {
    if (dropped) uids.add(uid);
    if (action === 'unarchive') uids.delete(uid);
  }
  return uids;
}

export const stepsIn = (records: readonly NumberedRecord[]): Step[] =>
  records.flatMap((record) => record.requirements.map((one) => ({ ...one, record })));

export const isAbout = (one: Alteration, names: readonly string[]): boolean =>
  namesIn(one).some((name) => names.some((other) => sameName(other, name)));

export const sharesName = (one: Alteration, other: Alteration): boolean => isAbout(one, namesIn(other));

export function asksFor(other: Alteration, step: Alteration, dialect: Dialect): boolean {
  const { before, after } = other.asked ?? other;
  return sharesName(other, step) && hasPartOf(after, step, dialect) && !hasPartOf(before, step, dialect);
}

const GIVEN_UP = {
  fate: 'given up',
  fix: 'Ask the user whether that edit is wanted. Call modify for the requirement in any change, leave the edit in or take it out, and sync or archive that change.',
};

/** A warning for each requirement that has a suspect sync's edit, where no change that stands has asked for it. */
function leftovers(
  records: readonly NumberedRecord[],
  givenUp: ReadonlySet<string>,
  spec: SpecFile,
  isSuspect: (step: Step) => boolean,
  { fate, fix } = GIVEN_UP,
): Diagnostic[] {
  const steps = stepsIn(records);
  const standing = steps.filter(({ record }) => !givenUp.has(record.uid));
  const found = new Map<string, Diagnostic>();
  for (const step of steps) {
    const { record, withdrawn } = step;
    if (record.action !== 'sync' || withdrawn || !givenUp.has(record.uid) || !isSuspect(step)) continue;
    const name = namesIn(step).at(-1) ?? '';
    const entry = spec.byKey.get(keyOf(name));
    const present: Block | null = entry ? blockOf(spec, entry) : null;
    if (!hasPartOf(present, step, spec.dialect)) continue;
    if (standing.some((other) => other.record.number >= record.number && asksFor(other, step, spec.dialect))) continue;
    const end = records.find(({ uid, dropped }) => dropped && uid === record.uid)?.number ?? Number.POSITIVE_INFINITY;
    // A block that was merged with the text after the abandon has made it its own.
    const later = standing.filter((other) => other.record.number > end && !other.withdrawn && sharesName(other, step));
    if (later.some(({ after }) => hasPartOf(after, step, spec.dialect))) continue;
    const message = `The spec still has what "${record.change}" synced for "${clip(name)}", though that change was ${fate}.`;
    found.set(keyOf(name), warning('abandoned-text', message, { file: spec.file, line: entry?.line, fix }));
  }
  return [...found.values()];
}

/** What earlier abandons left in these requirements for the sake of a change that is now given up as well. */
export function leftForAnother(
  records: readonly NumberedRecord[],
  spec: SpecFile,
  uid: string,
  names: readonly string[],
): Diagnostic[] {
  const isSuspect = (step: Step): boolean => step.record.uid !== uid && isAbout(step, names);
  return leftovers(records, givenUpIn(records).add(uid), spec, isSuspect);
}

/** `last` is the last sync of a change whose folder is gone, and `home` holds its logs. */
export function leftByDeleted(records: readonly NumberedRecord[], spec: SpecFile, last: NumberedRecord, home: string) {
  const { uid, change } = last;
  const sawIt = ({ requirements }: NumberedRecord): boolean =>
    requirements.some(({ waiting }) => waiting?.some((one) => one.uid === uid));
  // It ended no earlier than the last merge that saw it waiting.
  const end = {
    ...last,
    number: Math.max(last.number, records.find(sawIt)?.number ?? 0),
    dropped: true,
    requirements: [],
  };
  const fix = `Ask the user whether that edit is wanted. To take it out, restore the folder of "${change}" from git and call abandon. To keep it, delete ${home}.`;
  const isOwn = ({ record }: Step): boolean => record.uid === uid;
  return leftovers([end, ...records], givenUpIn(records).add(uid), spec, isOwn, { fate: 'deleted', fix });
}

/** The archive that another branch made of the change that `end` gave up. */
export function mergedBeside(end: NumberedRecord, records: readonly NumberedRecord[]): NumberedRecord | undefined {
  const own = records.filter(({ uid }) => uid === end.uid);
  const reopened = own.find(({ action }) => action === 'unarchive')?.number ?? 0;
  return own.find(({ action, dropped, number }) => action === 'archive' && !dropped && number > reopened);
}

/** What git's merge with another branch has undone of the abandon that made this folder of the archive. */
export function lostAbandon(records: readonly NumberedRecord[], spec: SpecFile, archive: string): Diagnostic[] {
  const end = records.find((record) => record.dropped && record.archive === archive);
  const givenUp = givenUpIn(records);
  if (!end || !givenUp.has(end.uid)) return [];
  if (mergedBeside(end, records)) {
    const message = `"${end.change}" was archived on one branch and given up on another, so the spec may have only a part of either.`;
    const fix = `Ask the user which is meant. Call unarchive on "${archive}", check the spec, and archive or abandon it again.`;
    return [warning('archive-lost', message, { file: spec.file, fix })];
  }
  // What the abandon saw and left in place was chosen.
  const mayBeUnseen = ({ number }: NumberedRecord): boolean =>
    number >= end.number || records.filter((one) => one.number === number).length > 1;
  return leftovers(
    records,
    givenUp,
    spec,
    (step) =>
      step.record.uid === end.uid &&
      (mayBeUnseen(step.record) || end.requirements.some((one) => sharesName(one, step))),
  );
}
