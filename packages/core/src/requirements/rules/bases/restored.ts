// Notices a block that undoes an edit from before its change began. That may be meant, so it only ever warns or asks.

import { warning } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { clip } from '../../../base/text.ts';
import type { DeltaFile } from '../grammar/delta.ts';
import type { Dialect } from '../grammar/dialect.ts';
import { type Block, keyOf } from '../grammar/document.ts';
import type { Outcome } from '../merge/outcomes.ts';
import type { NumberedRecord, Step } from './lineage.ts';
import { findUndone } from './stale.ts';

/** By the key of a requirement's name. */
export type LastEdits = Map<string, Step>;

/** `records` are newest first. */
export const lastEditsIn = (records: readonly NumberedRecord[]): LastEdits =>
  new Map(
    records
      .toReversed()
      .flatMap((record) =>
        record.requirements.flatMap((one) => (one.after ? [[keyOf(one.after.name), { ...one, record }]] : [])),
      ),
  );

/** What a block undoes of the last edit of its requirement, as the lines of a diff. */
export function undoneBy({ name, body }: Block, edits: LastEdits, dialect: Dialect): string[] {
  const { before, after, record } = edits.get(keyOf(name)) ?? {};
  // What was taken back is free to be proposed again.
  return before && after && record?.action !== 'unarchive' ? findUndone(body, after.body, [before.body], dialect) : [];
}

/** An agent that writes a block from memory brings old text back just as one who means to. */
export function restoredNotes(delta: DeltaFile, outcomes: readonly Outcome[], edits?: LastEdits): Diagnostic[] {
  if (!edits) return [];
  return outcomes.flatMap(({ operation, before, after }): Diagnostic | [] => {
    const undone = before && after ? undoneBy(after, edits, delta.dialect) : [];
    if (!before || !after || undone.length === 0) return [];
    const already = undoneBy(before, edits, delta.dialect);
    const lines = undone.filter((line) => !already.includes(line));
    if (!lines.some((line) => line.startsWith('+'))) return [];
    const message = `"${clip(after.name)}" brings back text that "${edits.get(keyOf(after.name))?.record.change}" replaced:`;
    const fix =
      'If that is meant, go on. If the block is a copy of an older text, take these lines from the spec, after unarchive if it is archived by now.';
    return warning('text-restored', [message, ...lines].join('\n'), { file: delta.file, line: operation?.line, fix });
  });
}
