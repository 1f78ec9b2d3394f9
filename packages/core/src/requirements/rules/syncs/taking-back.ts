// Turns an archive's record into the notes that take its merge back, and those that the change then goes on with.

import type { Sha256 } from '../../../base/hash.ts';
import { mergedBy } from '../bases/archived-delta.ts';
import type { NumberedRecord } from '../bases/lineage.ts';
import type { NewNote } from '../bases/new-notes.ts';
import { type NotedEntry, operationKey } from '../bases/notes.ts';
import { type EntryNote, entryHash, namesIn } from '../bases/stored.ts';
import type { Operation } from '../grammar/delta.ts';
import { sameBlock, sameName } from '../grammar/parts.ts';

/** An archive is taken back as a sync is, once its entries have left the delta. */
export function asSynced(capability: string, { requirements, spec, number, frame }: NumberedRecord): EntryNote[] {
  return requirements.flatMap((alteration): EntryNote | [] => {
    const { before, after } = alteration.whole ?? alteration;
    const name = (before ?? after)?.name ?? namesIn(alteration)[0];
    // An edit that it found made is its own to take back once the change that made it has ended.
    if (name === undefined || (sameBlock(before, after) && !alteration.asked && !alteration.whole)) return [];
    const moment = { spec: spec.after, records: number };
    const [sync, now] = [{ before, after, frame }, alteration.after?.name ?? null];
    return { capability, name, added: !before && !!after, hash: '', bases: [], how: 'synced', sync, now, moment };
  });
}

/** Each entry keeps the base that it was archived on, so that what later changes did stays theirs. */
export function archivedBases(
  operations: readonly Operation[],
  record: NumberedRecord,
  entries: Map<string, NotedEntry> | undefined,
  sha256: Sha256,
): NewNote[] {
  const bases = record.requirements.flatMap((one) => one.base ?? (one.whole ?? one).before ?? []);
  const isMerged = mergedBy(record, sha256);
  return operations.flatMap((operation): NewNote | [] => {
    const base = bases.find(({ name }) => sameName(name, operation.from));
    if (!base) return [];
    const hash = entryHash(operation, sha256);
    const entry = entries?.get(operationKey(operation));
    const note = { name: base.name, hash, bases: [base], how: 'chosen' as const };
    if (isMerged(operation) || (record.dropped && entry?.synced?.hash === hash)) return note;
    // It was edited since, as on another branch. With no note of that, it may have been copied afresh.
    const form = entry?.forms.get(hash);
    return form?.bases.length && !form.later ? { ...note, bases: form.bases } : { ...note, hash: '' };
  });
}
