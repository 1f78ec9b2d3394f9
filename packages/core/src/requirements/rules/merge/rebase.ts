// Rewrites a delta for a rebase, and makes the base records that a rebase or a sync leaves.

import { applyEdits, type Edit, lineEndAt, withLineEnd } from '../../../base/text.ts';
import type { DeltaFile, Operation } from '../grammar/delta.ts';
import { blockOf, contentEnd, type Entry } from '../grammar/document.ts';
import { sameName } from '../grammar/parts.ts';
import type { SpecFile } from '../grammar/spec.ts';
import { type BaseRecord, matchRecords, operationHash } from './bases.ts';
import { Locator } from './locate.ts';
import type { Outcome, Resolver } from './outcomes.ts';
import { blockText, removalEdit, renameEdit } from './splice.ts';
import { mergeBlocks, type Side } from './three-way.ts';

/** Rewrites a delta so that, read against the current spec alone, it gives the merged outcomes. */
export function rebasedText(delta: DeltaFile, outcomes: readonly Outcome[]): string {
  const { text } = delta;
  const edits: Edit[] = [];
  let readded = '';
  for (const { operation, base, before, after, wanted } of outcomes) {
    const [first] = operation?.places ?? [];
    // An entry for a name that the spec never had is its author's to mend.
    if (!operation || !first || !(before || base || wanted)) continue;
    const { from, to, block, places } = operation;
    const isRename = places.length > 1;
    const lostToSpec = to === null ? after !== null : after === null;
    const needsAdding = from !== null && !before && after;
    if (lostToSpec || needsAdding) {
      for (const place of places) edits.push(removalEdit(text, place));
      if (needsAdding) readded += `\n\n${blockText(delta, after)}`;
      continue;
    }
    const written = block && (places.at(-1) as Entry);
    if (isRename && after && !sameName(after.name, to)) {
      // The spec's own rename won, so only the edit is left.
      for (const place of places)
        edits.push(place === written ? renameEdit(text, place, after.name) : removalEdit(text, place));
    } else if (
      before &&
      from !== null &&
      ![before.name, after?.name ?? null].some((name) => sameName(name, from)) &&
      !(isRename && sameName(before.name, to))
    ) {
      edits.push(renameEdit(text, first, before.name));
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

/** Records that declare the delta as written against the spec as it is. What it has synced can still be taken back. */
export function settledRecords(
  spec: SpecFile,
  delta: DeltaFile,
  old: readonly BaseRecord[],
  resolve?: Resolver,
): BaseRecord[] {
  const locator = new Locator(spec, delta.operations);
  const matched = matchRecords(delta.operations, old);
  const resynced = ({ name, synced }: BaseRecord, entry: Entry | undefined, take: Side = 'current'): BaseRecord => {
    const current = entry ? blockOf(spec, entry) : null;
    const versions = { base: synced?.after ?? null, current, incoming: synced?.before ?? null };
    const before = mergeBlocks(versions, { dialect: spec.dialect, conflicts: [], take });
    return {
      name,
      base: before,
      hash: '',
      now: entry?.name ?? null,
      settled: true,
      synced: { ...synced, before, after: current },
    };
  };
  const settle = (operation: Operation): BaseRecord | [] => {
    const { from, to } = operation;
    const record = matched.get(operation);
    const entry = locator.find(operation);
    // An entry that a sync removed, or added under a name that has since changed, is still this change's own.
    if (!entry) return record?.synced && (!record.synced.after || locator.recorded(record)) ? record : [];
    if (record?.synced)
      return resynced(
        { ...record, name: from ?? (to as string) },
        entry,
        record.synced.before ? 'current' : 'incoming',
      );
    if (from === null) return [];
    return { name: from, base: blockOf(spec, entry), hash: operationHash(operation), now: entry.name, settled: true };
  };
  const inUse = new Set(matched.values());
  const withdrawn = old.filter((record) => record.synced && !inUse.has(record));
  return [
    ...withdrawn.map((record) =>
      resynced(record, locator.recorded(record), resolve?.([record.name, record.now ?? record.name])),
    ),
    ...delta.operations.flatMap(settle),
  ];
}

/** Records of what a sync applied, from which a later merge starts again. `frame` is the rest of a spec that it retired. */
export function syncedRecords(outcomes: readonly Outcome[], keepUnmentioned: boolean, frame?: string): BaseRecord[] {
  const records = outcomes.flatMap<BaseRecord>(({ operation, record, base, unsynced, wanted, after }) => {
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
  if (records[0]?.synced && frame) records[0].synced.frame = frame;
  return records;
}
