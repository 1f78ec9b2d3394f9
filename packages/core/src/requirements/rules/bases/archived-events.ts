// Follows one requirement back through the archived merges, across its renames.

import type { Operation } from '../grammar/delta.ts';
import { sameBlock, sameName } from '../grammar/parts.ts';
import type { BlockEdit } from '../syncs/shared-edits.ts';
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
  /** Absent for a sync, an unarchive and an archive that was taken back. Those make no event, but can rename. */
  path?: string;
  record?: MergeRecord;
  operations: readonly Operation[];
}

/** One step of the spec. `done` is all that the change did, with its syncs. */
interface Deed extends Pick<Operation, 'from' | 'to'> {
  done?: Pick<Operation, 'from' | 'to'> & Pick<RequirementEvent, 'before' | 'after'>;
  /** It brings back what an earlier step removed. */
  isReturn?: boolean;
}

const namesOf = ({ before, after }: BlockEdit): Deed => ({ from: before?.name ?? null, to: after?.name ?? null });

function deedsOf({ record, operations }: ArchivedMerge): Deed[] {
  const recorded = (record?.requirements ?? []).flatMap((alteration): Deed | [] => {
    const edit = alteration.whole ?? alteration;
    const texts = { before: edit.before?.body.trim() ?? null, after: edit.after?.body.trim() ?? null };
    const done = record?.dropped || sameBlock(edit.before, edit.after) ? undefined : { ...namesOf(edit), ...texts };
    const isReturn = record?.action === 'unarchive' || Boolean(alteration.withdrawn || edit.before);
    if (!done && sameBlock(alteration.before, alteration.after)) return [];
    // A removal that was synced has left the archive no step of its own.
    return { ...namesOf(alteration.before || alteration.after ? alteration : edit), done, isReturn };
  });
  if (record?.dropped || recorded.some(({ done }) => done)) return recorded;
  // A record is empty where the delta had been applied by hand.
  return [...operations.map(({ from, to }) => ({ from, to, done: { from, to } })), ...recorded];
}

/** Both lists are oldest first. A change that had synced stands where its first sync did. */
export function eventsOf(merges: readonly ArchivedMerge[], requirement: string): RequirementEvent[] {
  const events = new Map<string, RequirementEvent>();
  const paths = new Map<string | undefined, string>();
  let name = requirement;
  let isOpen = true;
  for (const merge of merges.toReversed()) {
    const { change, path, record } = merge;
    const deeds = deedsOf(merge);
    const ending: Deed | undefined = deeds.find(
      ({ from, to }) =>
        sameName(from, name) && (isOpen || (to === null && record?.action === 'sync' && paths.has(record.uid))),
    );
    const deed: Deed | undefined = deeds.find(({ to }) => sameName(to, name)) ?? ending;
    if (!deed) continue;
    if (path && deed.done) {
      const { from, to, ...texts } = deed.done;
      const action = from === null ? 'added' : to === null ? 'removed' : sameName(from, to) ? 'modified' : 'renamed';
      const renamed = action === 'renamed' && { from: from ?? '' };
      events.set(path, { change, path, action, name: to ?? from ?? name, ...renamed, ...texts });
      paths.set(record?.uid, path);
    }
    const archive = record?.action === 'sync' ? (paths.get(record.uid) ?? '') : '';
    const event = events.get(archive);
    if (event && events.delete(archive)) events.set(archive, event);
    if (deed.from === null && !deed.isReturn) break;
    name = deed.from ?? name;
    isOpen = deed.from === null;
  }
  return [...events.values()].reverse();
}
