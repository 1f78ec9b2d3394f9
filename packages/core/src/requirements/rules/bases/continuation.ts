// Tells whether a spec is the one that another capability's records are about.

import { type Block, blockOf, keyOf } from '../grammar/document.ts';
import { sameBlock } from '../grammar/parts.ts';
import type { SpecFile } from '../grammar/spec.ts';
import { type MergeRecord, namesIn } from './stored.ts';

/**
 * Whether the spec began with each requirement that the `former` records left, and with one of them word for word.
 * Both lists are newest first.
 */
export function continues(former: readonly MergeRecord[], spec: SpecFile, own: readonly MergeRecord[]): boolean {
  const left = new Map<string, Block>();
  for (const { requirements } of former.toReversed()) {
    for (const name of requirements.flatMap(namesIn)) left.delete(keyOf(name));
    for (const { after } of requirements) if (after) left.set(keyOf(after.name), after);
  }
  const first = new Map([...spec.byKey].map(([key, entry]) => [key, blockOf(spec, entry)]));
  for (const { requirements } of own) {
    for (const { after } of requirements) if (after) first.delete(keyOf(after.name));
    for (const { before } of requirements) if (before) first.set(keyOf(before.name), before);
  }
  return (
    [...left.keys()].every((key) => first.has(key)) &&
    [...left].some(([key, block]) => sameBlock(block, first.get(key) ?? null))
  );
}
