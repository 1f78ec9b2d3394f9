// Works out the texts that each entry of a delta can have been copied from. It compares no text by likeness.

import { type DeltaFile, type Operation, readDelta } from '../grammar/delta.ts';
import { type Block, keyOf } from '../grammar/document.ts';
import { sameBlock, sameName, sameText } from '../grammar/parts.ts';
import { purposeOf, type SpecFile } from '../grammar/spec.ts';
import { Locator } from '../merge/locate.ts';
import { baseIfMoved } from '../syncs/moved-entries.ts';
import { retitledFrom } from '../syncs/retitled.ts';
import { syncedBasis } from '../syncs/synced-basis.ts';
import { basesBeforeChoice, basesBeforeStart } from './earlier-bases.ts';
import {
  type Basis,
  between,
  type DeltaVersion,
  distinctBlocks,
  draftSighting,
  firstCommittedOn,
  type Inquiry,
  lineageOf,
  type Provenance,
  placeOf,
  sightingsOf,
  since,
} from './inquiry.ts';
import { Lineages, type Version } from './lineage.ts';
import { type NotedEntry, operationKey, syncedIn } from './notes.ts';
import { ownStepTo, withoutOwnEdits } from './own-edits.ts';
import { entryHash } from './stored.ts';

export interface KnownBases {
  of: Map<Operation, Basis>;
  /** What was synced, and has since left the delta. */
  withdrawn: Basis[];
  /** The rest of a spec that a sync, or another change since this one began, retired. */
  frame?: string;
  /** The Purpose of a spec that a sync made. */
  purpose?: string;
}

export function knownBases(spec: SpecFile, delta: DeltaFile, provenance: Provenance): KnownBases {
  const { entries, sha256 } = provenance;
  const hashes = new Map<DeltaVersion, Set<string>>();
  const inquiry: Inquiry = {
    ...provenance,
    delta,
    lineages: new Lineages(spec, provenance.past, sha256),
    locator: new Locator(spec, delta.operations),
    drafted(draft) {
      if (!hashes.has(draft))
        hashes.set(draft, new Set(readDelta(draft.delta, delta.dialect).operations.map((o) => entryHash(o, sha256))));
      return hashes.get(draft) as Set<string>;
    },
  };
  const noted = new Map(delta.operations.map((operation) => [operation, entries?.get(operationKey(operation))]));
  const matched = new Set(noted.values());
  const free = new Set([...(entries?.values() ?? [])].filter((entry) => !matched.has(entry)));
  const of = new Map<Operation, Basis>();
  for (const operation of delta.operations) {
    // An author may go on under the name that a rename or a sync has given.
    const isRenamed = (entry: NotedEntry): boolean =>
      sameName(lineageOf(inquiry, entry)[0]?.block?.name ?? '', operation.from);
    const entry = noted.get(operation) ?? [...free].find(isRenamed) ?? retitledFrom(inquiry, operation, free);
    if (entry) free.delete(entry);
    const basis = basisOf(inquiry, operation, entry);
    if (basis) of.set(operation, basis);
  }
  const syncs = syncedIn(entries).flatMap(({ synced }) => synced?.sync ?? []);
  const retired = provenance.start?.spec && !purposeOf(delta) ? provenance.past.records[0]?.frame : undefined;
  return {
    of,
    withdrawn: [...free].flatMap((entry) => (entry.synced && syncedBasis(inquiry, entry)) || []),
    frame: syncs.find(({ frame }) => frame)?.frame ?? retired,
    purpose: syncs.find(({ purpose }) => purpose)?.purpose,
  };
}

function basisOf(inquiry: Inquiry, operation: Operation, entry?: NotedEntry): Basis | undefined {
  const synced = entry?.synced && syncedBasis(inquiry, entry, operation);
  if (synced) return synced;
  if (operation.from === null) {
    const isMeant = entry?.forms.get(entryHash(operation, inquiry.sha256))?.how === 'chosen';
    return isMeant ? undefined : additionBasis(inquiry, operation);
  }
  const { lineages, start, startText, hidden, uid } = inquiry;
  const { from, to, block } = operation;
  const hash = entryHash(operation, inquiry.sha256);
  const drafted = draftSighting(inquiry, from, hash);
  const usual = inquiry.locator.find(operation)?.name ?? from;
  const waited = lineages.stepsOf(from).findLast(({ waiting }) => waiting?.some((one) => one.uid === uid));
  const lineage = entry
    ? lineageOf(inquiry, entry, usual)
    : [...lineages.find([usual, from], waited?.before ?? drafted?.base)];
  const conclude = (bases: Block[], oldest: number, doubt?: Basis['doubt']): Basis | undefined => {
    const last = bases.at(-1);
    if (!last) return undefined;
    const ifMoved = baseIfMoved(inquiry, operation, entry, lineage, last);
    return { name: entry?.name ?? from, bases, later: [], ifMoved, ...since(inquiry, lineage, oldest, entry), doubt };
  };

  const forms = [...(entry?.forms.values() ?? [])].filter(({ bases }) => bases.length > 0);
  const known = forms.find((form) => form.hash === hash);
  const { bases: kept = [], moment } = known ?? forms.at(-1) ?? {};
  let oldest = kept[0] && placeOf(inquiry, lineage, { base: kept[0], moment });
  if (known) return conclude(kept, oldest as number);
  // A spec that did not exist at the start has had all its versions since.
  if (start) oldest ??= lineages.indexAt(lineage, start) ?? (start.spec || hidden ? undefined : lineage.length - 1);
  const startBlock = oldest === undefined && startText ? lineages.blockIn(startText, from) : null;
  const isOurs = startBlock && lineage.some((version) => sameBlock(version.block, startBlock));
  if (isOurs) oldest = placeOf(inquiry, lineage, { base: startBlock });

  const earlier = entry
    ? basesBeforeChoice(inquiry, operation, entry, lineage, drafted)
    : basesBeforeStart(inquiry, operation, lineage, oldest ?? 0);
  // The block was committed on a text that history no longer has, as on a branch that was given up.
  const strays = [start && drafted?.base, firstCommittedOn(inquiry, from, hash)].flatMap((base) =>
    base && !lineage.some((version) => sameBlock(version.block, base)) ? base : [],
  );
  earlier.push(...strays);
  const seen = sightingsOf(inquiry, lineage, entry, drafted).filter(({ at }) => at <= (oldest ?? at));
  const bound = Math.max(0, ...seen.flatMap((one) => (one.hash === hash ? one.at : [])));
  // A block cannot have been copied from a version that has another name.
  const isNamed = ({ name }: Block): boolean => sameName(name, from) || Boolean(block && sameName(name, to));
  const newest = lineage.findIndex((version, at) => at >= bound && version.block && isNamed(version.block));
  const noted = distinctBlocks([...earlier, ...kept]);
  const furthest = Math.max(oldest ?? 0, ...earlier.map((base) => placeOf(inquiry, lineage, { base })));
  if (newest === -1) return conclude(noted, furthest);
  const others = withoutOwnEdits(inquiry, lineage);
  if (oldest !== undefined) {
    const bases = distinctBlocks([...noted, ...between(others, oldest, newest)]);
    // A requirement that came since may have been written twice, so the block has to show that it is a copy.
    const isSince = noted.length === 0 && !lineage[oldest]?.block;
    const versions = [...bases.slice(0, 1), { name: from, body: '' }];
    if (isSince && bases.length === 1) return conclude(bases, furthest, { versions, recent: 0 });
    // The hidden commits may have had a text, and lost it again with its record.
    const isUnseen = inquiry.isStartHidden && !entry && !seen.some(({ isRecorded }) => isRecorded);
    return conclude(bases, furthest, isUnseen ? { versions: bases.slice(-1), recent: 0, hidden } : undefined);
  }

  const first = Math.max(newest, ...seen.map(({ at }) => at));
  const versions = others.slice(newest).filter((version) => version.block);
  const isWhole = seen.some(({ isRecorded }) => isRecorded) || lineage.slice(newest).some((one) => !one.block);
  const isUnshown = !isWhole && (hidden === 'shallow' || inquiry.past.versions.length === 0);
  const edit = isUnshown ? inquiry.unrecorded?.get(keyOf(usual)) : undefined;
  const unrecorded = edit?.block && !edit.isAddition ? edit.archive : undefined;
  // A block that was written on another branch's text would bring that branch's edits along.
  const elsewhere = startText !== undefined && !startBlock ? 'elsewhere' : undefined;
  return conclude(distinctBlocks([startBlock, ...strays, ...between(others, first, newest)]), first, {
    versions: versions.map((version) => version.block as Block),
    recent:
      versions.findLastIndex(({ madeBy, day }) => (madeBy?.record.day ?? day ?? '') > (inquiry.created ?? '~')) + 1,
    sameDay:
      versions.findLastIndex(({ madeBy, day }) => (madeBy?.record.day ?? day ?? '') >= (inquiry.created ?? '')) + 1,
    hidden: elsewhere ?? (isWhole ? undefined : (hidden ?? (unrecorded ? 'untracked' : undefined))),
    unrecorded,
  });
}

/** An addition has no base, but it may have been copied into the spec by hand, and then removed or renamed. */
function additionBasis(inquiry: Inquiry, { to, block }: Operation): Basis | undefined {
  const { lineages, locator, start, drafts = [] } = inquiry;
  if (to === null || !block || locator.get(to)) return undefined;
  if (!lineages.mayHaveHad(to) && lineages.stepsOf(to).length === 0) return undefined;
  const lineage = lineages.of(to);
  const oldest = (start && lineages.indexAt(lineage, start)) ?? lineage.length;
  const at = lineage.findIndex((version) => version.block && sameText(version.block.body, block.body));
  const [present] = lineage;
  // A commit that takes the text out and brings the delta back has reverted the archive.
  const isReverted =
    present.madeBy?.record.action === 'unarchive' ||
    present.madeBy?.withdrawn ||
    drafts.some((one) => present.marks.has(one.commit));
  if (at === -1 || at > oldest || isReverted || ownStepTo(inquiry, lineage[at] as Version)) return undefined;
  return { name: to, added: true, bases: [], later: [], ...since(inquiry, lineage, at), wasTakenOut: true };
}
