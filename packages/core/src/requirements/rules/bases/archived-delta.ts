// Compares a delta in the archive with what its record says was merged.

import type { Sha256 } from '../../../base/hash.ts';
import { error } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { clip } from '../../../base/text.ts';
import type { DeltaFile, Operation } from '../grammar/delta.ts';
import { type Block, blockOf, keyOf } from '../grammar/document.ts';
import { sameBlock } from '../grammar/parts.ts';
import type { SpecFile } from '../grammar/spec.ts';
import type { Outcome } from '../merge/outcomes.ts';
import { entryHash, type MergeRecord } from './stored.ts';

type Merged = Pick<MergeRecord, 'requirements' | 'entries'>;

/** Most blocks go into the spec as they are, and need no hash. */
export const entriesOf = (outcomes: readonly Outcome[], sha256: Sha256): string[] =>
  outcomes.flatMap(({ operation, before, after }) => {
    const { name, body } = operation?.block ?? {};
    const isShown = after && name === after.name && body === after.body && body !== before?.body;
    return !operation || isShown ? [] : entryHash(operation, sha256);
  });

/** Tests whether an entry is as the archive merged it. */
export function mergedBy({ requirements, entries = [] }: Merged, sha256: Sha256): (operation: Operation) => boolean {
  const results = new Map(requirements.flatMap(({ after }) => (after ? [[keyOf(after.name), after]] : [])));
  const hashes = new Set(entries);
  return (operation) =>
    (!!operation.block && sameBlock(operation.block, results.get(keyOf(operation.block.name)) ?? null)) ||
    hashes.has(entryHash(operation, sha256));
}

/** A requirement that an archived delta no longer agrees with its record on, and what the delta now wants of it. */
export interface LaterEdit {
  name: string;
  line?: number;
  wanted: Block | null;
}

export function laterEdits({ operations }: DeltaFile, merged: Merged, sha256: Sha256): LaterEdit[] {
  const isMerged = mergedBy(merged, sha256);
  const named = new Set(operations.flatMap(({ from, to }) => [from ?? [], to ?? []].flat().map(keyOf)));
  const edited = operations.filter((operation) => !isMerged(operation));
  const left = merged.requirements.flatMap((alteration): LaterEdit | [] => {
    const { before, after } = alteration.whole ?? alteration;
    const names = [before?.name, after?.name, alteration.entry].filter((name) => name !== undefined);
    if (sameBlock(before, after) || names.some((name) => named.has(keyOf(name)))) return [];
    return { name: names[0] as string, wanted: before };
  });
  return [
    ...edited.map(({ from, to, block, line }) => ({ name: from ?? to ?? '', line, wanted: block ?? null })),
    ...left,
  ];
}

/** An error for each edit that the spec does not have by now. */
export function unmergedErrors(edits: readonly LaterEdit[], spec: SpecFile | null, file: string, archive: string) {
  const fix = `Call unarchive on "${archive}", and archive it again. If the edit is not meant for the spec, restore this file from git.`;
  return edits.flatMap(({ name, line, wanted }): Diagnostic | [] => {
    const entry = spec?.byKey.get(keyOf(wanted?.name ?? name));
    if (sameBlock(spec && entry ? blockOf(spec, entry) : null, wanted)) return [];
    const message = `The entry for "${clip(name)}" was changed after its archive, as by a merge of an older branch. The spec does not have that edit.`;
    return error('archive-edited', message, { file, line, fix });
  });
}

export const unmergedPurpose = (file: string, spec: SpecFile): Diagnostic =>
  error('archive-edited', 'The Purpose was changed after its archive. The spec does not have that edit.', {
    file,
    fix: `Copy it into ${spec.file}, or restore this file from git.`,
  });
