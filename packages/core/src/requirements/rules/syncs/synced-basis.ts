// Works out what is known of an entry that its change has synced.

import { basesBeforeChoice } from '../bases/earlier-bases.ts';
import {
  type Basis,
  between,
  distinctBlocks,
  draftSighting,
  type Inquiry,
  lineageOf,
  placeOf,
  sightingsOf,
  since,
} from '../bases/inquiry.ts';
import type { NotedEntry } from '../bases/notes.ts';
import { entryHash } from '../bases/stored.ts';
import type { Operation } from '../grammar/delta.ts';
import { keyOf } from '../grammar/document.ts';
import { sameBlock, sameName, sameText } from '../grammar/parts.ts';
import { forkAround } from './forks.ts';
import { heirOf } from './moved-entries.ts';
import { beforeRemade, editsOfAddition, withParallelSyncs } from './own-text.ts';
import { beforeGivenUp, sharedSync } from './shared-syncs.ts';
import { fateOf } from './sync-fate.ts';

/** Undefined once the spec has been put back, as by git: there is then nothing to take back. */
export function syncedBasis(inquiry: Inquiry, entry: NotedEntry, operation?: Operation): Basis | undefined {
  const { name, added, synced, forms } = entry;
  if (!synced?.sync) return undefined;
  const lineage = lineageOf(inquiry, entry);
  const present = lineage[0]?.block ?? null;
  const own = withParallelSyncs(inquiry, name, synced.sync, present);
  const { before, after } = own;
  const found = synced.moment && inquiry.lineages.indexAt(lineage, synced.moment);
  const at = found ?? (after ? placeOf(inquiry, lineage, { base: after }) : lineage.length);
  const { dialect } = inquiry.delta;
  const number = synced.moment?.records ?? Number.POSITIVE_INFINITY;
  const theirs = inquiry.lineages.standingStepsOf(name).filter(({ record }) => record.uid !== inquiry.uid);
  const unrecorded = inquiry.unrecorded?.get(keyOf(after?.name ?? name));
  const newer = lineage.slice(0, found ?? 1);
  const fork = forkAround(inquiry.past.numbers, number);
  const fate = entry.by
    ? 'stands'
    : fateOf(own, { newer, theirs, number, fork, unrecorded, uid: inquiry.uid }, dialect);
  if (fate === 'undone') return undefined;
  const undone = operation ? own : { ...own, before: beforeGivenUp(inquiry, name, own, number) };
  const { sync, since: inheritedAt } = sharedSync(inquiry, name, undone, number);
  // An archive whose block is the synced text asked for nothing but this edit.
  if (unrecorded && sameBlock(unrecorded.block, after)) sync.before = after;
  const builtOn = operation || sync.before ? [] : editsOfAddition(inquiry, lineage, synced);
  if (builtOn[0]) sync.after = builtOn[0].before;
  else if (!operation && synced.how === 'synced') sync.after = beforeRemade(inquiry, sync, number);

  const hash = operation && entryHash(operation, inquiry.sha256);
  const known = hash === undefined ? synced : forms.get(hash);
  const drafted = hash && !known ? draftSighting(inquiry, after?.name ?? name, hash) : undefined;
  const bounds = sightingsOf(inquiry, lineage, undefined, drafted).flatMap((one) =>
    one.hash === hash && one.at <= at ? one.at : [],
  );
  // A block that has only a new title was not copied afresh.
  const isAsSynced = operation?.block && after && sameText(operation.block.body, after.body);
  const newest = isAsSynced ? at + 1 : Math.max(0, ...bounds);
  const later = distinctBlocks(between(lineage, at, newest)).filter((one) => !sameBlock(one, after));
  const { now, by } = since(inquiry, lineage, at, entry);
  // What another change has added under a name that this one removed is not this one's to take back.
  const isReused = !after && (by.length > 0 || found !== undefined) && !sameBlock(present, before);
  // To bring the removed one back, someone has to choose between the two.
  const rival = !operation && present && before && sameName(present.name, before.name) ? present.name : null;
  const earlier = operation && !known ? basesBeforeChoice(inquiry, operation, entry, lineage) : [];
  // A rebase moves the note on, and does not settle who keeps an edit once its change is given up.
  const first =
    inquiry.isDropped && inquiry.lineages.standingStepsOf(name).findLast(({ record }) => record.uid === inquiry.uid);
  // A note with no hash takes back an archive, or an entry whose leaving has been settled.
  const following = (synced.hash ? inquiry.lineages.standingStepsOf(after?.name ?? name) : []).filter(
    ({ record }) =>
      record.uid !== inquiry.uid && record.number > Math.min(inheritedAt, first ? first.record.number : number),
  );
  const altering = synced.bases[0]
    ? since(inquiry, lineage, placeOf(inquiry, lineage, { ...synced, base: synced.bases[0] }), entry).by
    : by;
  const isCurrent = own === synced.sync && synced.how === 'synced' && synced.hash === hash;
  return {
    name,
    added,
    heir: heirOf(inquiry, sync, following, !operation),
    bases: known?.bases ?? distinctBlocks([...earlier, ...synced.bases, before]),
    later: known ? (known.later ?? []) : later,
    now: isReused ? rival : now,
    by: [...new Set([...builtOn.map(({ record }) => record.change), ...altering])],
    sync: { ...sync, isCurrent, isInDoubt: fate !== 'stands', isOverrun: fate === 'overrun' },
  };
}
