// Works out what is known of an entry that its change has synced.

import { basesBeforeChoice } from '../bases/earlier-bases.ts';
import {
  type Basis,
  between,
  distinctBlocks,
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
import { sameBlock } from '../grammar/parts.ts';
import { heirOf } from './moved-entries.ts';
import { afterOthers } from './shared-edits.ts';
import { fateOf } from './sync-fate.ts';

/** Undefined once the spec has been put back, as by git: there is then nothing to take back. */
export function syncedBasis(inquiry: Inquiry, entry: NotedEntry, operation?: Operation): Basis | undefined {
  const { name, added, synced, forms } = entry;
  if (!synced?.sync) return undefined;
  const { before, after } = synced.sync;
  const lineage = lineageOf(inquiry, entry);
  const found = synced.moment && inquiry.lineages.indexAt(lineage, synced.moment);
  const at = found ?? (after ? placeOf(inquiry, lineage, { base: after }) : lineage.length);
  const { dialect } = inquiry.delta;
  const number = synced.moment?.records ?? Number.POSITIVE_INFINITY;
  const theirs = inquiry.lineages.standingStepsOf(name).filter(({ record }) => record.uid !== inquiry.uid);
  const unrecorded = inquiry.unrecorded?.get(keyOf(after?.name ?? name));
  const newer = lineage.slice(0, found ?? 1);
  const fate = entry.by
    ? 'stands'
    : fateOf(synced.sync, { newer, theirs, number, unrecorded, uid: inquiry.uid }, dialect);
  if (fate === 'undone') return undefined;
  const sync = afterOthers(synced.sync, theirs, number, dialect);
  // An archive whose block is the synced text asked for nothing but this edit.
  if (unrecorded && sameBlock(unrecorded.block, after)) sync.before = after;

  const hash = operation && entryHash(operation, inquiry.sha256);
  const known = hash === undefined ? synced : forms.get(hash);
  const bounds = sightingsOf(inquiry, lineage).flatMap((one) => (one.hash === hash && one.at <= at ? one.at : []));
  const later = distinctBlocks(between(lineage, at, Math.max(0, ...bounds))).filter((one) => !sameBlock(one, after));
  const { now, by } = since(inquiry, lineage, at, entry);
  // What another change has added under a name that this one removed is not this one's to take back.
  const isReused = !after && (by.length > 0 || found !== undefined) && !sameBlock(lineage[0]?.block ?? null, before);
  const earlier = operation && !known ? basesBeforeChoice(inquiry, operation, entry, lineage) : [];
  // A note with no hash takes back an archive, or an entry whose leaving has been settled.
  const following = (synced.hash ? inquiry.lineages.standingStepsOf(after?.name ?? name) : []).filter(
    ({ record }) => record.uid !== inquiry.uid && record.number > number,
  );
  return {
    name,
    added,
    heir: heirOf(inquiry, sync, following, !operation),
    bases: known?.bases ?? distinctBlocks([...earlier, ...synced.bases, before]),
    later: known ? (known.later ?? []) : later,
    now: isReused ? null : now,
    by: synced.bases[0]
      ? since(inquiry, lineage, placeOf(inquiry, lineage, { ...synced, base: synced.bases[0] }), entry).by
      : by,
    sync: { ...sync, isCurrent: synced.how === 'synced' && synced.hash === hash, isInDoubt: fate === 'unclear' },
  };
}
