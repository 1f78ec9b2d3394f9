// Works out the texts that each entry of a delta can have been copied from. It compares no text by likeness.

import type { Sha256 } from '../../../base/text.ts';
import { type DeltaFile, type Operation, readDelta } from '../grammar/delta.ts';
import { type Block, keyOf } from '../grammar/document.ts';
import { sameBlock, sameName, sameText } from '../grammar/parts.ts';
import { purposeOf, type SpecFile } from '../grammar/spec.ts';
import { Locator } from '../merge/locate.ts';
import { dropsFor } from '../merge/loss-report.ts';
import { Lineages, type SpecPast, type Version } from './lineage.ts';
import { type NotedEntry, operationKey, type Sighting, syncedIn } from './notes.ts';
import type { LastEdits } from './restored.ts';
import { afterOthers } from './shared-edits.ts';
import { goesBackTo, textsIn } from './stale.ts';
import { entryHash, type Moment, type Sync, specHash } from './stored.ts';
import { fateOf, type Unrecorded } from './sync-fate.ts';

/** A committed version of the delta, with the spec as that commit had it. */
export interface Draft {
  commit: string;
  delta: string;
  spec: string | null;
  time?: number;
}

/** All that can show where a delta's entries came from. */
export interface Evidence {
  uid?: string;
  /** The day on which the change says that it was created. It can only cause a refusal. */
  created?: string;
  start?: Moment;
  entries?: Map<string, NotedEntry>;
  past: SpecPast;
  /** Newest first. */
  drafts?: readonly Draft[];
  /** Those of commits that a rebase has replaced, as far as this clone's reflog has them. */
  rewritten?: readonly Draft[];
  /** For each requirement, its last recorded edit before the change was created. */
  earlier?: LastEdits;
  /** Git has more of the past than it shows. */
  hidden?: 'shallow' | 'failed';
  /** By requirement, the last archive that edited it and left no record. Given only where that can matter. */
  unrecorded?: Map<string, Unrecorded>;
  sha256: Sha256;
}

/** What is known of one entry. */
export interface Basis {
  /** As its notes have them. */
  name: string;
  added?: boolean;
  /** The possible bases, oldest first. */
  bases: Block[];
  /** Those that came after this change's own sync. */
  later: Block[];
  /** The requirement's name in the spec, or null where it is not there. */
  now: string | null;
  /** The other changes that have altered it since, oldest first. */
  by: string[];
  /**
   * This change's sync of it, while the spec has that. `isCurrent` says that the entry is as it was then.
   * `isInDoubt` says that some of it has left the spec, and nothing shows whether that was meant.
   */
  sync?: Sync & { isCurrent: boolean; isInDoubt?: boolean };
  /** Set where nothing shows how old the block is: the versions from its newest possible base backwards. */
  doubt?: {
    versions: Block[];
    /** How many of them are dated after the change was created. */
    recent: number;
    hidden?: Evidence['hidden'] | 'untracked';
    unrecorded?: string;
  };
  /** For an addition: the spec had this very text, and has since lost it. */
  wasTakenOut?: boolean;
}

export interface KnownBases {
  of: Map<Operation, Basis>;
  /** What was synced, and has since left the delta. */
  withdrawn: Basis[];
  /** The rest of a spec that a sync, or another change since this one began, retired. */
  frame?: string;
  /** The Purpose of a spec that a sync made. */
  purpose?: string;
}

export const distinctBlocks = (blocks: readonly (Block | null)[]): Block[] =>
  blocks.filter((block, i): block is Block => !!block && blocks.findIndex((one) => sameBlock(one, block)) === i);

/** What the questions about one delta share. */
interface Inquiry extends Evidence {
  delta: DeltaFile;
  lineages: Lineages;
  locator: Locator;
  /** The hashes of each draft's entries. */
  drafted(draft: Draft): Set<string>;
}

export function knownBases(spec: SpecFile, delta: DeltaFile, evidence: Evidence): KnownBases {
  const { entries, sha256 } = evidence;
  const hashes = new Map<Draft, Set<string>>();
  const inquiry: Inquiry = {
    ...evidence,
    delta,
    lineages: new Lineages(spec, evidence.past, sha256),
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
    const entry = noted.get(operation) ?? [...free].find(isRenamed);
    if (entry) free.delete(entry);
    const basis = basisOf(inquiry, operation, entry);
    if (basis) of.set(operation, basis);
  }
  const syncs = syncedIn(entries).flatMap(({ synced }) => synced?.sync ?? []);
  const retired = evidence.start?.spec && !purposeOf(delta) ? evidence.past.records[0]?.frame : undefined;
  return {
    of,
    withdrawn: [...free].flatMap((entry) => (entry.synced && syncedBasis(inquiry, entry)) || []),
    frame: syncs.find(({ frame }) => frame)?.frame ?? retired,
    purpose: syncs.find(({ purpose }) => purpose)?.purpose,
  };
}

function lineageOf({ lineages }: Inquiry, { name, now, forms, sightings, synced }: NotedEntry, usual?: string) {
  const anchor = synced ? synced.sync?.after : ([...forms.values()][0]?.bases[0] ?? sightings[0]?.base);
  return [...lineages.find([now ?? usual ?? name, name], anchor)];
}

function basisOf(inquiry: Inquiry, operation: Operation, entry?: NotedEntry): Basis | undefined {
  const synced = entry?.synced && syncedBasis(inquiry, entry, operation);
  if (synced) return synced;
  if (operation.from === null) {
    const isMeant = entry?.forms.get(entryHash(operation, inquiry.sha256))?.how === 'chosen';
    return isMeant ? undefined : additionBasis(inquiry, operation);
  }
  const { lineages, start, hidden, uid } = inquiry;
  const { from, to, block } = operation;
  const hash = entryHash(operation, inquiry.sha256);
  const drafted = draftSighting(inquiry, from, hash);
  const usual = inquiry.locator.find(operation)?.name ?? from;
  const waited = lineages.stepsOf(from).findLast(({ waiting }) => waiting?.some((one) => one.uid === uid));
  const lineage = entry
    ? lineageOf(inquiry, entry, usual)
    : [...lineages.find([usual, from], waited?.before ?? drafted?.base)];
  const conclude = (bases: Block[], oldest: number, doubt?: Basis['doubt']): Basis | undefined =>
    bases.length === 0
      ? undefined
      : { name: entry?.name ?? from, bases, later: [], ...since(inquiry, lineage, oldest, entry), doubt };

  const forms = [...(entry?.forms.values() ?? [])].filter(({ bases }) => bases.length > 0);
  const known = forms.find((form) => form.hash === hash);
  const { bases: kept = [], moment } = known ?? forms.at(-1) ?? {};
  let oldest = kept[0] && placeOf(inquiry, lineage, { base: kept[0], moment });
  if (known) return conclude(kept, oldest as number);
  // A spec that did not exist at the start has had all its versions since.
  if (start) oldest ??= lineages.indexAt(lineage, start) ?? (start.spec || hidden ? undefined : lineage.length - 1);

  const earlier = entry ? basesBeforeChoice(inquiry, operation, entry, lineage, drafted) : [];
  const seen = sightingsOf(inquiry, lineage, entry, drafted).filter(({ at }) => at <= (oldest ?? at));
  const bound = Math.max(0, ...seen.flatMap((one) => (one.hash === hash ? one.at : [])));
  // A block cannot have been copied from a version that has another name.
  const isNamed = ({ name }: Block): boolean => sameName(name, from) || Boolean(block && sameName(name, to));
  const newest = lineage.findIndex((version, at) => at >= bound && version.block && isNamed(version.block));
  const noted = distinctBlocks([...earlier, ...kept]);
  const furthest = Math.max(oldest ?? 0, ...earlier.map((base) => placeOf(inquiry, lineage, { base })));
  if (newest === -1) return conclude(noted, furthest);
  // What this change itself once put in the spec is never its base.
  const others = lineage.map((one, at) =>
    at > newest && uid && one.madeBy?.record.uid === uid ? { block: null } : one,
  );
  if (oldest !== undefined) {
    const bases = distinctBlocks([...noted, ...between(others, oldest, newest)]);
    // A requirement that came since may have been written twice, so the block has to show that it is a copy.
    const isSince = noted.length === 0 && !lineage[oldest]?.block;
    const versions = [...bases.slice(0, 1), { name: from, body: '' }];
    return conclude(bases, furthest, isSince && bases.length === 1 ? { versions, recent: 0 } : undefined);
  }

  const first = Math.max(newest, ...seen.map(({ at }) => at));
  const versions = lineage.slice(newest).filter((version) => version.block);
  const isWhole = seen.some(({ isRecorded }) => isRecorded) || lineage.slice(newest).some((one) => !one.block);
  const isUnshown = !isWhole && (hidden === 'shallow' || inquiry.past.versions.length === 0);
  const edit = isUnshown ? inquiry.unrecorded?.get(keyOf(usual)) : undefined;
  const unrecorded = edit?.block && !edit.isAddition ? edit.archive : undefined;
  return conclude(distinctBlocks(between(others, first, newest)), first, {
    versions: versions.map((version) => version.block as Block),
    recent:
      versions.findLastIndex(({ madeBy, day }) => (madeBy?.record.day ?? day ?? '') > (inquiry.created ?? '~')) + 1,
    hidden: isWhole ? undefined : (hidden ?? (unrecorded ? 'untracked' : undefined)),
    unrecorded,
  });
}

/**
 * A choice of base holds for the form that it left. Git can bring back any earlier form and keep the note, so a form
 * with no note may have a base from before the choice. These only ever add to the possible bases. Oldest first.
 */
function basesBeforeChoice(
  inquiry: Inquiry,
  operation: Operation,
  entry: NotedEntry,
  lineage: Version[],
  drafted?: Sighting,
): Block[] {
  const { lineages, start, delta, uid } = inquiry;
  const choice = entry.all.findLast(({ how }) => how === 'chosen');
  const base = choice?.bases[0];
  if (!choice || !base) return [];
  const hash = entryHash(operation, inquiry.sha256);
  const replaced = entry.all.flatMap(({ was }) => was ?? []);
  const forms = [...entry.all, ...replaced];
  const placeIn = (block: Block): number => placeOf(inquiry, lineage, { base: block });
  const chosenAt = placeOf(inquiry, lineage, { base, moment: choice.moment });
  const noted = distinctBlocks(forms.flatMap(({ bases }) => bases));
  const oldest = Math.max((start && lineages.indexAt(lineage, start)) ?? 0, ...noted.map(placeIn));
  const others = lineage.map((one) => (uid && one.madeBy?.record.uid === uid ? { block: null } : one));
  const candidates = distinctBlocks([...between(others, oldest, chosenAt + 1), ...noted]);

  const proved = [
    ...forms.flatMap((form) => (form.hash === hash ? form.bases : [])),
    ...sightingsOf(inquiry, lineage, undefined, drafted).flatMap(({ hash: seen, at }) =>
      seen === hash && at > chosenAt ? (others[at]?.block ?? []) : [],
    ),
  ];
  const reset = {
    base: base.body,
    written: choice.body ?? base.body,
    replaced: textsIn(
      replaced.flatMap((one) => one.body ?? []),
      delta.dialect,
    ),
  };
  const body = operation.block?.body;
  const isPossible = (older: Block): boolean =>
    proved.some((one) => sameBlock(one, older)) ||
    (body !== undefined && goesBackTo(body, older.body, reset, dropsFor(delta, operation), delta.dialect));
  return candidates.filter((one) => !sameBlock(one, base) && isPossible(one)).sort((a, b) => placeIn(b) - placeIn(a));
}

/** Oldest first. */
const between = (lineage: readonly Pick<Version, 'block'>[], oldest: number, newest: number): (Block | null)[] =>
  lineage
    .slice(newest, oldest + 1)
    .map(({ block }) => block)
    .reverse();

/** Where a noted text stands. One that neither git nor a record has is older than all that they have. */
function placeOf({ lineages }: Inquiry, lineage: Version[], { base, moment }: Omit<Sighting, 'hash'>): number {
  const then = (moment && lineages.indexAt(lineage, moment)) ?? 0;
  const fitting = lineage.flatMap(({ block }, at) => (sameBlock(block, base) ? at : []));
  return fitting.find((at) => at >= then) ?? fitting.at(-1) ?? lineage.push({ block: base, marks: new Set() }) - 1;
}

/**
 * The commit that first had a form, before a rebase replaced it. There is none for a form that was left and then
 * written again, as for an undo. A copy that was made later, as on an older branch, shows nothing.
 */
function originalOf({ drafts = [], rewritten = [], drafted }: Inquiry, hash: string, first: Draft): Draft | undefined {
  const has = (draft: Draft): boolean => drafted(draft).has(hash);
  if (rewritten.length === 0 || drafts.slice(drafts.indexOf(first) + 1).some(has)) return undefined;
  const earliest = rewritten
    .filter(has)
    .sort((a, b) => (b.time ?? 0) - (a.time ?? 0))
    .at(-1);
  return earliest?.time !== undefined && earliest.time <= (first.time ?? 0) ? earliest : undefined;
}

/** The commit that gave the entry its present form. A rebase may have moved it, so it only rules out later bases. */
function draftSighting(inquiry: Inquiry, name: string, hash: string): Sighting | undefined {
  const { drafts = [], lineages, sha256 } = inquiry;
  const other = drafts.findIndex((draft) => !inquiry.drafted(draft).has(hash));
  const kept = drafts[(other === -1 ? drafts.length : other) - 1];
  const first = kept && (originalOf(inquiry, hash, kept) ?? kept);
  const base = first?.spec ? lineages.blockIn(first.spec, name) : null;
  return first && base ? { hash, base, moment: { spec: specHash(first.spec, sha256), head: first.commit } } : undefined;
}

/** Each time that a note, a record or a commit saw a form of the entry, with the version that stood then. */
function sightingsOf(inquiry: Inquiry, lineage: Version[], entry?: NotedEntry, drafted?: Sighting) {
  const recorded = lineage.flatMap(({ replacedBy }, at) =>
    (replacedBy?.waiting ?? []).flatMap(({ uid, hash }) => (uid === inquiry.uid ? { hash, at, isRecorded: true } : [])),
  );
  const others = [...(entry?.sightings ?? []), ...(drafted ? [drafted] : [])];
  return [...recorded, ...others.map((one) => ({ ...one, at: placeOf(inquiry, lineage, one) }))];
}

/** What has become of the requirement since one of its versions. */
function since({ uid }: Inquiry, lineage: Version[], at: number, entry?: NotedEntry): Pick<Basis, 'now' | 'by'> {
  const others = lineage.slice(0, at).filter(({ madeBy }) => madeBy && madeBy.record.uid !== uid);
  const by = [...(entry?.by ?? []), ...others.map(({ madeBy }) => madeBy?.record.change as string).reverse()];
  const present = lineage[0]?.block ?? null;
  // After another change removed it, only the same text is the same requirement.
  const removal = lineage.findLastIndex((version) => !version.block && others.includes(version));
  const last = lineage[removal === -1 ? at : removal + 1]?.block ?? null;
  const isAnother = (removal !== -1 || (entry?.now === null && entry.by)) && !sameBlock(present, last);
  return { now: isAnother ? null : (present?.name ?? null), by: [...new Set(by)] };
}

/** Undefined once the spec has been put back, as by git: there is then nothing to take back. */
function syncedBasis(inquiry: Inquiry, entry: NotedEntry, operation?: Operation): Basis | undefined {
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
  return {
    name,
    added,
    bases: known?.bases ?? distinctBlocks([...earlier, ...synced.bases, before]),
    later: known ? (known.later ?? []) : later,
    now: isReused ? null : now,
    by: synced.bases[0]
      ? since(inquiry, lineage, placeOf(inquiry, lineage, { ...synced, base: synced.bases[0] }), entry).by
      : by,
    sync: { ...sync, isCurrent: synced.how === 'synced' && synced.hash === hash, isInDoubt: fate === 'unclear' },
  };
}

/** An addition has no base, but it may have been copied into the spec by hand, and then removed or renamed. */
function additionBasis(inquiry: Inquiry, { to, block }: Operation): Basis | undefined {
  const { lineages, locator, start, drafts = [], uid, past } = inquiry;
  if (to === null || !block || locator.get(to)) return undefined;
  // Nearly every new name is new, and that needs no parsing to see.
  if (!past.versions.some(({ text }) => text.includes(to)) && lineages.stepsOf(to).length === 0) return undefined;
  const lineage = lineages.of(to);
  const oldest = (start && lineages.indexAt(lineage, start)) ?? lineage.length;
  const at = lineage.findIndex((version) => version.block && sameText(version.block.body, block.body));
  const [present] = lineage;
  // A commit that takes the text out and brings the delta back has reverted the archive.
  const isReverted =
    present.madeBy?.record.action === 'unarchive' || drafts.some((one) => present.marks.has(one.commit));
  if (at === -1 || at > oldest || isReverted || (uid && lineage[at]?.madeBy?.record.uid === uid)) return undefined;
  return { name: to, added: true, bases: [], later: [], ...since(inquiry, lineage, at), wasTakenOut: true };
}
