// Follows one requirement back through the archived merges, across its renames.

import type { Operation } from '../grammar/delta.ts';
import { sameBlock, sameName } from '../grammar/parts.ts';
import type { MergeRecord } from './stored.ts';

/** What one archived change did to a requirement. */
export interface RequirementEvent {
  change: string;
  /** Its folder in the archive. */
  path: string;
  /** A rename that also alters the text is `renamed`. */
  action: 'added' | 'modified' | 'renamed' | 'removed';
  /** The requirement's name afterwards, or the last that it had. */
  name: string;
  /** The name before a rename. */
  from?: string;
  /** The text below the heading, where a record has it. Null is a requirement that is absent. */
  before?: string | null;
  after?: string | null;
}

export interface ArchivedMerge {
  change: string;
  path: string;
  record?: MergeRecord;
  operations: readonly Operation[];
}

type Deed = Pick<Operation, 'from' | 'to'> & Pick<RequirementEvent, 'before' | 'after'>;

function deedsOf({ record, operations }: ArchivedMerge): Deed[] {
  if (record?.dropped) return [];
  const recorded = (record?.requirements ?? []).flatMap((alteration): Deed | [] => {
    const { before, after } = alteration.whole ?? alteration;
    if (sameBlock(before, after)) return [];
    const [from = null, to = null] = [before?.name, after?.name];
    return { from, to, before: before?.body.trim() ?? null, after: after?.body.trim() ?? null };
  });
  // A record is empty where the delta had been applied by hand.
  return recorded.length > 0 ? recorded : operations.map(({ from, to }) => ({ from, to }));
}

/** Both lists are oldest first. */
export function eventsOf(merges: readonly ArchivedMerge[], requirement: string): RequirementEvent[] {
  const events: RequirementEvent[] = [];
  let name = requirement;
  for (const merge of merges.toReversed()) {
    const deeds = deedsOf(merge);
    const ending = events.length === 0 ? deeds.find(({ from }) => sameName(from, name)) : undefined;
    const deed = deeds.find(({ to }) => sameName(to, name)) ?? ending;
    if (!deed) continue;
    const { from, to, ...texts } = deed;
    const action = from === null ? 'added' : to === null ? 'removed' : sameName(from, to) ? 'modified' : 'renamed';
    const { change, path } = merge;
    events.push({
      change,
      path,
      action,
      name: to ?? name,
      ...(action === 'renamed' && { from: from ?? '' }),
      ...texts,
    });
    if (from === null) break;
    name = from;
  }
  return events.reverse();
}
