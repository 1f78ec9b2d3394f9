// Follows a synced addition to which its delta has since given another title.

import { type Inquiry, lineageOf } from '../bases/inquiry.ts';
import type { NotedEntry } from '../bases/notes.ts';
import type { Operation } from '../grammar/delta.ts';
import { sameName, sameText } from '../grammar/parts.ts';

/**
 * Of the `free` entries, which the delta no longer names, the one that this addition continues. Either a later sync
 * gave it this title, or it alone has had this very text: as it was synced, or in the spec since then.
 */
export function retitledFrom(inquiry: Inquiry, operation: Operation, free: Set<NotedEntry>): NotedEntry | undefined {
  const { from, to, block } = operation;
  if (from !== null || !block) return undefined;
  const additions = [...free].filter(({ added, synced }) => added && synced?.sync?.after);
  const titled = additions.find(({ synced }) => sameName(synced?.sync?.after?.name ?? null, to));
  if (titled) return titled;
  const hasText = (other?: Operation['block'] | null): boolean => !!other && sameText(other.body, block.body);
  const [twin, second] = additions.filter(
    (entry) => hasText(entry.synced?.sync?.after) || lineageOf(inquiry, entry).some((one) => hasText(one.block)),
  );
  const isRival = (other: Operation): boolean => other !== operation && other.from === null && hasText(other.block);
  return twin && !second && !inquiry.delta.operations.some(isRival) ? twin : undefined;
}
