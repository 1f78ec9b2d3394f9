// Reads the `bases.json` of release 0.1.0 as notes.

import * as z from 'zod/mini';
import type { Sha256 } from '../../../base/hash.ts';
import { canonical } from '../../../base/text.ts';
import type { Operation } from '../grammar/delta.ts';
import { keyOf } from '../grammar/document.ts';
import type { ReadNote } from './notes.ts';
import { blockShape, capabilityShape, entryHash, syncShape } from './stored.ts';

const recordShape = z.object({
  name: z.string(),
  /** Null for a requirement that the change adds. */
  base: z.nullable(blockShape),
  hash: z.string(),
  now: z.nullable(z.string()),
  by: z.optional(z.array(z.string())),
  /** The author confirmed the base. Without it, another change's merge recorded it. */
  settled: z.optional(z.boolean()),
  synced: z.optional(syncShape),
});

export const releasedShape = z.object({
  version: z.literal(1),
  capabilities: z.record(capabilityShape, z.array(recordShape)),
});

export type ReleasedBases = z.infer<typeof releasedShape>;

function releasedHash({ from, to, block }: Operation, sha256: Sha256): string {
  const lines = block?.body.split('\n').map(canonical).filter(Boolean);
  return sha256(JSON.stringify([from && keyOf(from), to && keyOf(to), lines]));
}

/** `operations` are those that the change has now. An entry that was edited since keeps a hash that matches none. */
export function releasedNotes(
  { capabilities }: ReleasedBases,
  operations: readonly Operation[],
  sha256: Sha256,
): ReadNote[] {
  const hashes = new Map(operations.map((one) => [releasedHash(one, sha256), entryHash(one, sha256)]));
  return Object.entries(capabilities).flatMap(([capability, records]) =>
    records.map(({ name, base, hash, now, by, settled, synced }) => ({
      capability,
      name,
      added: !base,
      hash: hashes.get(hash) ?? hash,
      bases: base ? [base] : [],
      how: synced && hash ? 'synced' : settled ? 'chosen' : 'newest',
      sync: synced,
      now,
      by,
    })),
  );
}
