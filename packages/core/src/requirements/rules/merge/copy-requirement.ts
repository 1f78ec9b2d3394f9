// Puts a requirement's present text into a delta, and carries over the edits that the delta already has for it.

import { error, warning } from '../../../base/report.ts';
import { type Diagnostic, fail, isError, type Result, result } from '../../../base/result.ts';
import { applyEdits, clip } from '../../../base/text.ts';
import type { Basis } from '../bases/inquiry.ts';
import type { KnownBases } from '../bases/possible-bases.ts';
import { type DeltaFile, type Operation, readDelta } from '../grammar/delta.ts';
import { type Block, blockOf, type Entry } from '../grammar/document.ts';
import { sameName, sameText } from '../grammar/parts.ts';
import type { SpecFile } from '../grammar/spec.ts';
import { type Merge, planMerge, UNREADABLE } from './merge.ts';
import type { MergeContext, Outcome } from './outcomes.ts';
import { rebasedText, withModified, withoutEmptySections } from './rebase.ts';
import { blockText, removalEdit } from './splice.ts';

/** With one of these, a block's edits cannot be told from the text that it was copied from. */
const UNSETTLED = ['conflict', 'base-unclear', 'stale-text'];

/** Gives the delta's new text, and the entry as it was with what was known of it. */
export function copyInto(
  delta: DeltaFile,
  spec: SpecFile,
  entry: Entry,
  known: KnownBases | undefined,
): Result<{ text: string; basis?: Basis; operation?: Operation; outcome?: Outcome }> {
  const merging = (more?: MergeContext): Merge =>
    planMerge(spec, delta, { capability: '', change: '' }, { known, writes: true, ...more });
  const { outcomes, diagnostics } = merging();
  const unreadable = diagnostics.filter((found) => isError(found) && UNREADABLE.includes(found.code));
  if (unreadable.length > 0) return fail(unreadable);
  const current = blockOf(spec, entry);
  const outcome = outcomes.find((one) => one.entry === entry);
  const { operation, basis } = outcome ?? {};
  const addition = outcome ? undefined : delta.operations.find(({ from, to }) => !from && sameName(to, entry.name));
  if (addition) {
    const { block, line, places } = addition as Required<Operation>;
    const rest = withoutEmptySections(
      readDelta(
        applyEdits(
          delta.text,
          places.map((one) => removalEdit(delta.text, one)),
        ),
        delta.dialect,
      ),
    );
    const text = withModified(readDelta(rest, delta.dialect), current);
    return result({ text, basis }, sameText(block.body, current.body) ? [] : [replacedNote(delta, block, line)]);
  }
  if (!outcome || !operation) return result({ text: withModified(delta, current), basis });
  const place = { file: delta.file, line: operation.line };
  if (operation.to === null) {
    const fix = 'Delete that entry first.';
    return fail([error('delta-duplicate', `The delta removes "${clip(entry.name)}".`, { ...place, fix })]);
  }
  const doubtIn = (found: Diagnostic[]): string | undefined =>
    found.find(({ code, line }) => line === operation.line && UNSETTLED.includes(code))?.code;
  const doubt = doubtIn(diagnostics);
  const isUnsettled = doubt !== undefined;
  // In a conflict the base is known, so only the text in conflict has to give way.
  const yielded = doubt === 'conflict' ? merging({ resolve: () => ({ take: 'current' }) }) : undefined;
  const rest =
    yielded && !doubtIn(yielded.diagnostics) ? yielded.outcomes.find((one) => one.entry === entry) : undefined;
  const name = operation.places.length > 1 ? operation.to : current.name;
  const after = { name, body: ((isUnsettled ? rest : outcome)?.after ?? current).body };
  const text = rebasedText(delta, [{ ...outcome, after }]);
  if (!operation.block) return result({ text: withModified(readDelta(text, delta.dialect), after), basis, operation });
  return result(
    { text, basis, operation, outcome: isUnsettled ? undefined : outcome },
    isUnsettled ? [replacedNote(delta, operation.block, operation.line, rest && REPLACED.inConflict)] : [],
  );
}

const REPLACED = {
  whole: { deed: 'A fresh copy replaced this block', fix: 'Make the edits of this change again.' },
  inConflict: {
    deed: "The spec's text replaced what was in conflict with it, and the other edits are kept. The block was",
    fix: 'Make the edits that were in conflict again, if the user wants them.',
  },
};

const replacedNote = (delta: DeltaFile, block: Block, line: number, { deed, fix } = REPLACED.whole): Diagnostic =>
  warning('block-replaced', `${deed}:\n${blockText(delta, block)}`, { file: delta.file, line, fix });
