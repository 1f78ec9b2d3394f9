import { applyEdits, type Edit, lineEndAt, withLineEnd } from '../base/text.ts';
import { type BaseRecord, matchRecords, operationHash } from './bases.ts';
import type { DeltaFile, Operation } from './delta.ts';
import { blockOf, contentEnd, type Entry } from './document.ts';
import { Locator } from './locate.ts';
import type { Outcome } from './outcomes.ts';
import { sameName } from './parts.ts';
import type { SpecFile } from './spec.ts';
import { blockText, removalOf, renaming } from './splice.ts';

/** Rewrites a delta so that, read against the current spec alone, it gives the merged outcomes. */
export function rebasedText(delta: DeltaFile, outcomes: readonly Outcome[]): string {
  const { text } = delta;
  const edits: Edit[] = [];
  let readded = '';
  for (const { operation, before, after } of outcomes) {
    const [first] = operation?.places ?? [];
    if (!operation || !first) continue;
    const { from, to, block, places } = operation;
    const isRename = places.length > 1;
    const lostToSpec = to === null ? after !== null : after === null;
    const needsAdding = from !== null && !before && after;
    if (lostToSpec || needsAdding) {
      for (const place of places) edits.push(removalOf(text, place));
      if (needsAdding) readded += `\n\n${blockText(delta, after)}`;
      continue;
    }
    const written = block && (places.at(-1) as Entry);
    if (isRename && after && !sameName(after.name, to)) {
      // The spec's own rename won, so only the edit is left.
      for (const place of places)
        edits.push(place === written ? renaming(text, place, after.name) : removalOf(text, place));
    } else if (from !== null && before && !sameName(before.name, from) && !(isRename && sameName(before.name, to))) {
      edits.push(renaming(text, first, before.name));
    }
    if (written && after && after.body !== block.body) {
      edits.push({
        start: written.heading.end,
        end: written.end,
        text: withLineEnd(after.body, lineEndAt(text, written.start)),
      });
    }
  }
  if (readded) {
    const end = contentEnd(text, text.length);
    edits.push({
      start: end,
      end,
      text: withLineEnd(`\n\n## ${delta.dialect.titles.added}${readded}`, lineEndAt(text)),
    });
  }
  return applyEdits(
    text,
    edits.sort((a, b) => a.start - b.start || a.end - b.end),
  );
}

/** Records that declare the delta as written against the spec as it is. */
export function settledRecords(spec: SpecFile, delta: DeltaFile, old: readonly BaseRecord[]): BaseRecord[] {
  const locator = new Locator(spec, delta.operations);
  const matched = matchRecords(delta.operations, old);
  const settle = (operation: Operation): BaseRecord[] => {
    const { from, to } = operation;
    const record = matched.get(operation);
    const entry = locator.find(operation);
    // An entry that a sync removed or added must still be known as this change's own.
    if (!entry) return record?.synced && !record.synced.after ? [record] : [];
    const current = blockOf(spec, entry);
    if (from !== null)
      return [{ name: from, base: current, hash: operationHash(operation), now: entry.name, settled: true }];
    return record?.synced
      ? [{ name: to as string, base: null, hash: '', now: entry.name, synced: { before: null, after: current } }]
      : [];
  };
  const inUse = new Set(matched.values());
  return [...old.filter((record) => record.synced && !inUse.has(record)), ...delta.operations.flatMap(settle)];
}

/** Records of what a sync applied, from which a later merge starts again. */
export function syncedRecords(outcomes: readonly Outcome[], keepUnmentioned: boolean): BaseRecord[] {
  return outcomes.flatMap(({ operation, record, base, unsynced, wanted, after }) => {
    if (!operation || (!unsynced && !wanted)) return [];
    const partial = keepUnmentioned || record?.synced?.partial;
    const isAdded = operation.from === null || (record !== undefined && !record.base);
    return {
      name: record?.name ?? operation.from ?? (operation.to as string),
      base: isAdded ? null : (base ?? unsynced),
      hash: operationHash(operation),
      now: after?.name ?? null,
      ...(record?.synced && record.by && { by: record.by }),
      settled: true,
      synced: { before: unsynced, after: wanted, ...(partial && { partial }) },
    };
  });
}
