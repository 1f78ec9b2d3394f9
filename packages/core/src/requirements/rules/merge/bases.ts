// The records in `bases.json`, which say what text each entry of a delta was written against.

import * as z from 'zod/mini';
import { normalizePath } from '../../../base/paths.ts';
import { quoteAll, sha256 } from '../../../base/text.ts';
import type { Operation } from '../grammar/delta.ts';
import { type Block, keyOf } from '../grammar/document.ts';
import { normalizedLines, sameBlock, sameName } from '../grammar/parts.ts';

const blockShape = z.object({ name: z.string(), body: z.string() });
const block = z.nullable(blockShape);

const recordShape = z.object({
  /** The name that the delta uses. */
  name: z.string(),
  /** The text that the delta was written against. Null for a requirement that it adds. */
  base: block,
  /** Of the delta's entry when this was recorded. */
  hash: z.string(),
  /** The name that the requirement has in the spec, or null once it is removed. */
  now: z.nullable(z.string()),
  /** The other changes that have altered it, oldest first. */
  by: z.optional(z.array(z.string())),
  /** The author confirmed the base, or a sync used it, so history has nothing to add. */
  settled: z.optional(z.boolean()),
  /** What a sync replaced, and with what. `partial` remembers `keepUnmentioned`, and `frame` the rest of a retired spec. */
  synced: z.optional(
    z.object({ before: block, after: block, partial: z.optional(z.boolean()), frame: z.optional(z.string()) }),
  ),
});

export const capabilityShape = z.string().check(z.refine((name) => name !== '' && normalizePath(name) === name));

/** The content of a change's `bases.json`. */
export const basesShape = z.object({
  version: z.literal(1),
  capabilities: z.record(capabilityShape, z.array(recordShape)),
});

export type BaseRecord = z.infer<typeof recordShape>;

/** What a merge did to one requirement that a spec had. */
export interface Alteration {
  before: Block;
  /** Its name afterwards, or null when it is removed. */
  now: string | null;
}

export const alterationShape: z.ZodMiniType<Alteration> = z.object({ before: blockShape, now: z.nullable(z.string()) });

/** The words that name who altered a requirement, where a record knows. */
export const byWhom = (record: BaseRecord | undefined): string => (record?.by ? ` by ${quoteAll(record.by)}` : '');

export const operationHash = ({ from, to, block }: Operation): string =>
  sha256(JSON.stringify([from && keyOf(from), to && keyOf(to), block && normalizedLines(block.body)]));

/** Pairs operations with their records: by the name that the delta used, else by the name that the spec has now. */
export function matchRecords(
  operations: readonly Operation[],
  records: readonly BaseRecord[],
): Map<Operation, BaseRecord> {
  const matched = new Map<Operation, BaseRecord>();
  if (records.length === 0) return matched;
  const free = new Set(records);
  const pair = (
    nameOf: (record: BaseRecord) => string | null,
    wanted: (operation: Operation) => string | null,
  ): void => {
    const index = new Map([...free].map((record) => [nameOf(record), record]));
    for (const operation of operations) {
      const name = matched.has(operation) ? null : wanted(operation);
      const record = name === null ? undefined : index.get(name);
      if (record && free.delete(record)) matched.set(operation, record);
    }
  };
  pair(
    ({ name, base }) => `${base ? 'old' : 'new'} ${keyOf(name)}`,
    ({ from, to }) => `${from === null ? 'new' : 'old'} ${keyOf(from ?? to ?? '')}`,
  );
  pair(
    ({ now }) => now && keyOf(now),
    ({ from }) => from && keyOf(from),
  );
  return matched;
}

/** Another change's records, after the change `by` has altered the spec. An existing base is never overwritten. */
export function recordAlterations(
  operations: readonly Operation[],
  records: readonly BaseRecord[],
  alterations: readonly Alteration[],
  by: string,
): BaseRecord[] {
  const altered = new Map(alterations.map((alteration) => [keyOf(alteration.before.name), alteration]));
  const matched = matchRecords(operations, records);
  const hashes = new Map(Array.from(matched, ([operation, record]) => [record, operationHash(operation)]));
  const updated = records.map((record): BaseRecord => {
    const alteration = record.now === null ? undefined : altered.get(keyOf(record.now));
    if (!alteration) return record;
    // While the spec still equalled the base, an edited block could only have been written against it.
    const hash = (!record.synced && sameBlock(record.base, alteration.before) && hashes.get(record)) || record.hash;
    return { ...record, hash, now: alteration.now, by: [...new Set([...(record.by ?? []), by])] };
  });
  for (const operation of operations) {
    const { from, to, block } = operation;
    if (from === null || matched.has(operation)) continue;
    const isRenameApplied = block && to !== null && !sameName(from, to);
    const alteration = altered.get(keyOf(from)) ?? (isRenameApplied ? altered.get(keyOf(to)) : undefined);
    if (alteration)
      updated.push({
        name: from,
        base: alteration.before,
        hash: operationHash(operation),
        now: alteration.now,
        by: [by],
      });
  }
  return updated;
}
