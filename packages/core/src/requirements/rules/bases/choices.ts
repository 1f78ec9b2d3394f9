// Words a conflict, and shows what each choice would do to the spec as a diff.

import { diffLines, linesOf, withContext } from '../../../base/diff.ts';
import { error } from '../../../base/report.ts';
import type { Diagnostic, Place } from '../../../base/result.ts';
import { clip, quoteAll } from '../../../base/text.ts';
import type { Block } from '../grammar/document.ts';
import { sameName } from '../grammar/parts.ts';
import type { OperationContext } from '../merge/apply-operation.ts';
import { type Conflict, SIDES } from '../merge/sides.ts';
import { blockText } from '../merge/splice.ts';
import type { Basis } from './inquiry.ts';
import type { Option } from './settle-base.ts';

/** The words that name who altered a requirement, where a record knows. */
export const byWhom = (basis: Basis | undefined): string => (basis?.by.length ? ` by ${quoteAll(basis.by)}` : '');

export const nameOf = ({ operation, basis }: OperationContext): string =>
  operation?.from ?? operation?.to ?? basis?.name ?? '';

export const placeOf = ({ delta, operation }: OperationContext, fix?: string): Place => ({
  file: delta.file,
  line: operation?.line,
  fix,
});

/** The call that settles a requirement. A rebase settles a delta, and only an abandon its taking back. */
export const settlingCall = (requirement: string, choice: string, isAbandon = false): string =>
  `${isAbandon ? 'abandon' : 'rebase'} with "resolve": [{ "requirement": ${JSON.stringify(requirement)}, ${choice} }]`;

const MOST_CHARACTERS = 4000;

function diffTo({ delta, current }: OperationContext, after: Block | null): string {
  const linesIn = (block: Block | null): string[] => (block ? linesOf(`${blockText(delta, block)}\n`) : []);
  const before = linesIn(current);
  const hunks = withContext(before, diffLines(before, linesIn(after)), 1);
  return clip(hunks.flatMap(({ lines }) => ['@@', ...lines]).join('\n'), MOST_CHARACTERS) || '(no change)';
}

const showSides = (context: OperationContext, option: Option, label: string): string[] =>
  SIDES.map((take) => `${label}take "${take}":\n${diffTo(context, option(take).after)}`);

/** Each choice by its number, with its diff against the spec. */
export function showChoices(context: OperationContext, options: readonly Option[]): string {
  const diffs: string[] = [];
  const shown = options.flatMap((option, i) => {
    const { after, conflicts } = option();
    if (conflicts.length > 0) return showSides(context, option, `Choice ${i + 1} conflicts. With `);
    diffs[i] = diffTo(context, after);
    const first = diffs[i].length < MOST_CHARACTERS ? diffs.indexOf(diffs[i]) : i;
    return first < i ? `Choice ${i + 1} is the same as choice ${first + 1}.` : `Choice ${i + 1}:\n${diffs[i]}`;
  });
  return shown.join('\n');
}

/** Why the choices differ, and how to choose. */
function doubtOf({ basis, operation }: OperationContext): [string, string] {
  const usual = "Choice 1 keeps the spec's newer text. To undo that text is the user's decision.";
  const moved = 'Choice 1 leaves that text out, and the last choice has it. Ask the user which is meant.';
  if (operation && basis?.sync?.isInDoubt)
    return basis.sync.isOverrun
      ? [
          'has lost text that this change synced, to work that had not seen it.',
          "Choice 1 applies the delta again, and keeps the other edits. To give that text up is the user's decision.",
        ]
      : [
          'has lost text that this change synced. Nothing shows whether that was meant.',
          'Choice 1 applies the delta again, and choice 2 gives that text up. Ask the user which is meant.',
        ];
  if (basis?.heir) {
    const deed = operation ? 'now differs from what it synced' : 'is no longer proposed by the change that synced it';
    return [
      `${deed}, and "${basis.heir}" has merged a block with that text. Nothing shows whether the edit moved there.`,
      moved,
    ];
  }
  if (basis?.ifMoved)
    return [
      `holds text that has since been taken out of the spec${byWhom(basis)}. Nothing shows whether the block proposes it, or only copied it.`,
      moved,
    ];
  return [
    `was changed${byWhom(basis)} while this delta was being written. Nothing shows which text the entry was written against, and the results differ.`,
    `${usual} To avoid this, tick a task or make another write to the change after editing a block and before pulling.`,
  ];
}

export function unclearError(context: OperationContext, options: readonly Option[]): Diagnostic {
  const [name, [cause, advice]] = [nameOf(context), doubtOf(context)];
  const fix = `Call ${settlingCall(name, '"base": <choice>', context.isAbandon)}, and "take" for a choice that conflicts. ${advice}`;
  return error('base-unclear', `"${clip(name)}" ${cause}\n${showChoices(context, options)}`, placeOf(context, fix));
}

/** One side is taken for all of a requirement's conflicts, so the last of them shows the two results. */
export function conflictErrors(
  context: OperationContext,
  conflicts: Conflict[],
  option: Option,
  chosen?: number | 'current',
): Diagnostic[] {
  const { current, basis } = context;
  const name = nameOf(context);
  const what = !current ? 'removed' : sameName(current.name, name) ? 'changed' : `renamed to "${current.name}"`;
  const isOneOfSeveral = what !== 'changed' && (basis?.by.length ?? 0) > 1;
  const deed = isOneOfSeveral ? `changed${byWhom(basis)}, and ${what},` : what + byWhom(basis);
  const choice = `${typeof chosen === 'number' ? `"base": ${chosen}, ` : ''}"take": "current" or "incoming"`;
  const fix = `Ask the user which side stands, and call ${settlingCall(name, choice, context.isAbandon)}. Edits that do not conflict are kept either way.`;
  return conflicts.map((conflict, i) => {
    const message = `"${clip(name)}" was ${deed} after this delta was written, and the two disagree on ${conflict.where}.`;
    const sides = (['base', 'current', 'incoming'] as const).map(
      (side) => `--- ${side}\n${conflict[side]?.trim() ?? '(absent)'}`,
    );
    const results = i === conflicts.length - 1 ? showSides(context, option, 'With ') : [];
    return error('conflict', [message, ...sides, ...results].join('\n'), placeOf(context, fix));
  });
}
