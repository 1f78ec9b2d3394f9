// Finds the bases from before a change's start, or before a choice of base. They only ever add to the possible ones.

import type { Operation } from '../grammar/delta.ts';
import { type Block, keyOf } from '../grammar/document.ts';
import { sameBlock } from '../grammar/parts.ts';
import { dropsFor } from '../merge/loss-report.ts';
import { between, distinctBlocks, type Inquiry, placeOf, sightingsOf } from './inquiry.ts';
import type { Version } from './lineage.ts';
import type { NotedEntry, Sighting } from './notes.ts';
import { withoutOwnEdits } from './own-edits.ts';
import { goesBackTo, textsIn } from './stale.ts';
import { entryHash } from './stored.ts';

/**
 * A choice of base holds for the form that it left. Git can bring back any earlier form and keep the note, so a form
 * with no note may have a base from before the choice. Oldest first.
 */
export function basesBeforeChoice(
  inquiry: Inquiry,
  operation: Operation,
  entry: NotedEntry,
  lineage: Version[],
  drafted?: Sighting,
): Block[] {
  const { lineages, start, delta } = inquiry;
  const choice = entry.all.findLast(({ how }) => how === 'chosen');
  const base = choice?.bases[0];
  if (!choice || !base) return [];
  const hash = entryHash(operation, inquiry.sha256);
  const replaced = entry.all.flatMap(({ was }) => was ?? []);
  const forms = [...entry.all, ...replaced];
  const placeIn = (block: Block): number => placeOf(inquiry, lineage, { base: block });
  const chosenAt = placeOf(inquiry, lineage, { base, moment: choice.moment });
  const noted = distinctBlocks(forms.flatMap(({ bases }) => bases));
  const oldest = Math.max((start && lineages.indexAt(lineage, start)) ?? 0, ...noted.map(placeIn));
  const others = withoutOwnEdits(inquiry, lineage);
  const candidates = distinctBlocks([...between(others, oldest, chosenAt + 1), ...noted]);

  const proved = [
    ...forms.flatMap((form) => (form.hash === hash ? form.bases : [])),
    ...sightingsOf(inquiry, lineage, undefined, drafted).flatMap(({ hash: seen, at }) =>
      seen === hash && at > chosenAt ? (others[at]?.block ?? []) : [],
    ),
  ];
  const reset = {
    base: base.body,
    written: choice.body ?? base.body,
    replaced: textsIn(
      replaced.flatMap((one) => one.body ?? []),
      delta.dialect,
    ),
  };
  const body = operation.block?.body;
  const isPossible = (older: Block): boolean =>
    proved.some((one) => sameBlock(one, older)) ||
    (body !== undefined && goesBackTo(body, older.body, reset, dropsFor(delta, operation), delta.dialect));
  return candidates.filter((one) => !sameBlock(one, base) && isPossible(one)).sort((a, b) => placeIn(b) - placeIn(a));
}

/** A block with no note may have been moved from an older change, whose notes show what it was copied from. */
export function basesBeforeStart(inquiry: Inquiry, operation: Operation, lineage: Version[], start: number): Block[] {
  const { elsewhere, delta } = inquiry;
  const [body, base] = [operation.block?.body, lineage[start]?.block?.body];
  if (!elsewhere || body === undefined || base === undefined) return [];
  const reset = { base, written: base, replaced: new Set<string>() };
  return distinctBlocks(elsewhere.get(keyOf(operation.from ?? '')) ?? []).filter(
    (older) =>
      !lineage.slice(0, start + 1).some(({ block }) => sameBlock(block, older)) &&
      goesBackTo(body, older.body, reset, dropsFor(delta, operation), delta.dialect),
  );
}
