// Finds what git did to an archived edit: a merge or a revert that left it out, or a merge that has it twice.

import { warning } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { clip, quoteAll } from '../../../base/text.ts';
import type { NumberedRecord, Step } from '../bases/lineage.ts';
import { findUndone } from '../bases/stale.ts';
import { type Alteration, namesIn } from '../bases/stored.ts';
import type { Dialect } from '../grammar/dialect.ts';
import { type Block, blockOf, type Entry, keyOf } from '../grammar/document.ts';
import { partsOf, sameBlock, sameName } from '../grammar/parts.ts';
import type { SpecFile } from '../grammar/spec.ts';
import { eachOf } from '../merge/sides.ts';
import { twinsIn } from '../merge/text/twins.ts';
import { type Fork, gaveWay, isIn } from './forks.ts';
import { asksFor, isAbout, stepsIn } from './leftovers.ts';
import { type BlockEdit, hasPartOf, lacksPartOf } from './shared-edits.ts';

/** An archive's record, with the other changes' records around it, oldest first. */
export interface Surroundings {
  record: NumberedRecord;
  others: readonly NumberedRecord[];
  fork?: Fork;
}

/** One requirement of the archive as the spec has it now, and the other changes' steps on it. */
interface Followed {
  entry?: Entry;
  present: Block | null;
  steps: Step[];
  parallel: Step[];
}

function follow(own: Alteration, { others, fork }: Surroundings, spec: SpecFile): Followed {
  const names = namesIn(own);
  const steps: Step[] = [];
  for (const step of stepsIn(others)) {
    if (!isAbout(step, names)) continue;
    steps.push(step);
    if (step.before && step.after) names.push(step.after.name);
  }
  const entry = [own.after?.name ?? [], ...names].flat().flatMap((name) => spec.byKey.get(keyOf(name)) ?? [])[0];
  const parallel = steps.filter(({ record }) => isIn(fork, record.number));
  return { entry, present: entry ? blockOf(spec, entry) : null, steps, parallel };
}

/** What a text lacks of an edit, as the lines of a diff. */
function lackedBy(text: Block | null, { before, after }: BlockEdit, dialect: Dialect): string[] {
  if (!after) return text && before ? [`+ Requirement: ${before.name}`] : [];
  if (!text) return [`- Requirement: ${after.name}`];
  if (!before) return [];
  const isOldName = !sameName(before.name, after.name) && sameName(text.name, before.name);
  const name = isOldName ? [`- Requirement: ${after.name}`] : [];
  return [...name, ...findUndone(text.body, after.body, [before.body], dialect)];
}

/** An edit that the spec lacks. */
export interface LostEdit {
  diagnostic: Diagnostic;
  edit: BlockEdit;
  /** Set where an edit by hand would leave the same text, to what git must show: that merge, or that revert. */
  unproved?: 'merge' | 'revert';
}

/** The edits of an archive that left the spec with no record of that, where git is the likely cause. */
export function lostToGit(around: Surroundings, spec: SpecFile): LostEdit[] {
  const { record, fork } = around;
  const { dialect } = spec;
  return record.requirements.flatMap((own): LostEdit | [] => {
    const edit = own.asked ?? own.whole ?? own;
    if (sameBlock(edit.before, edit.after)) return [];
    const { entry, present, steps, parallel } = follow(own, around, spec);
    if (sameBlock(present, own.after)) return [];
    const lacked = (text: Block | null): string[] => lackedBy(text, edit, dialect);
    const later = steps.filter((step) => step.record.number > record.number);
    const takenOut = later.flatMap((step) => {
      const already = lacked(step.before);
      return lacked(step.after).filter((line) => !already.includes(line));
    });
    // A name that was removed is free for a later change to use.
    if (!edit.after && later.some(({ before, after }) => !before && after)) return [];
    const meant = new Set([...lacked(own.after), ...takenOut]);
    const lines = lacked(present).filter((line) => !meant.has(line));
    if (lines.length === 0) return [];
    const sides = parallel.length > 0 ? parallel.map(({ after }) => after) : [edit.before];
    const isOneSide = sides.some((text) => sameBlock(text, present));
    const isLacking =
      ((isOneSide || sameBlock(edit.before, present)) && !(present && edit.after)) ||
      (!!present && lacksPartOf(present, edit, dialect)) ||
      parallel.some(({ after }) => gaveWay(present, edit, after, dialect));
    const isMaker = (step: Step): boolean => step.record.number < record.number && asksFor(step, edit, dialect);
    // A revert takes the record of the change that made a shared edit away, and an edit by hand does not.
    if (!isLacking || (!fork && steps.some(isMaker))) return [];
    const cause = fork
      ? 'Another branch archived a change beside it, and the git merge of the two left this out'
      : own.asked
        ? 'The spec had that edit already, and has lost it since, as by a git revert of the change that made it first'
        : 'A change on another branch made the same edit, and a git revert of that one took it out';
    const message = `"${clip(namesIn(own)[0] ?? '')}" lacks the edit of "${record.archive}". ${cause}:`;
    const fix = `To restore the text, call unarchive on "${record.archive}", and archive it again. If the edit is no longer wanted, take it out of the delta in between.`;
    const place = { file: spec.file, line: entry?.line, fix };
    const diagnostic = warning('archive-lost', [message, ...lines].join('\n'), place);
    if (fork) return { diagnostic, edit, unproved: isOneSide ? undefined : 'merge' };
    return { diagnostic, edit, unproved: own.asked ? undefined : 'revert' };
  });
}

function textIn(version: SpecFile, { before, after }: BlockEdit): Block | null {
  const entry = version.byKey.get(keyOf((after ?? before)?.name ?? ''));
  return entry ? blockOf(version, entry) : null;
}

export const hasEdit = (version: SpecFile, edit: BlockEdit): boolean =>
  lackedBy(textIn(version, edit), edit, version.dialect).length === 0;

/** Whether the spec has each requirement as a record left it. */
export const isAsRecorded = (spec: SpecFile, { requirements }: NumberedRecord): boolean =>
  requirements.every((one) => sameBlock(textIn(spec, one), one.after));

/** Whether a version of the spec has a lost edit beside all that the other branches did, so that their merge kept it. */
export function outlivedMerge({ edit }: LostEdit, { others, fork }: Surroundings, version: SpecFile): boolean {
  const theirs = stepsIn(others.filter(({ number }) => isIn(fork, number)));
  return (
    hasEdit(version, edit) &&
    theirs.every(
      (step) => sameBlock(step.before, step.after) || hasPartOf(textIn(version, step), step, version.dialect),
    )
  );
}

/** The scenario titles, rows and other units that two branches each added, where git has kept both. */
export function doubledByGit(around: Surroundings, spec: SpecFile): Diagnostic[] {
  const { record, fork } = around;
  return (fork ? record.requirements : []).flatMap((own) => {
    const { before, after } = own.whole ?? own;
    const { entry, present, parallel } = follow(own, around, spec);
    if (!before || !after || !present) return [];
    return parallel.flatMap((other) => {
      if (!other.after) return [];
      const sides = eachOf({ base: before, current: other.after, incoming: after }, ({ body }) =>
        partsOf(body, spec.dialect),
      );
      const doubled = partsOf(present.body, spec.dialect).flatMap(({ key, name, body }) => {
        const found = eachOf(sides, (parts) => parts.find((part) => part.key === key)?.body);
        if (found.current === undefined && found.incoming === undefined) {
          const first = key.replace(/^\d+/, '1');
          const isInBoth = [sides.current, sides.incoming].every((parts) => parts.some((part) => part.key === first));
          return isInBoth ? `Scenario: ${name}` : [];
        }
        const twins = twinsIn(
          body,
          eachOf(found, (text = '') => text),
        );
        return twins.flatMap(({ current, incoming }) => [...current, ...incoming].map((unit) => unit.key));
      });
      if (doubled.length === 0) return [];
      const message = `${quoteAll([record.change, other.record.change].sort())} each added this to "${clip(present.name)}" on their own branch, and the git merge kept both:`;
      const fix = 'Ask the user which stands. Call modify in any change, and join the two or tell them apart.';
      const lines = [...new Set(doubled)].sort();
      return warning('merge-doubled', [message, ...lines].join('\n'), { file: spec.file, line: entry?.line, fix });
    });
  });
}
