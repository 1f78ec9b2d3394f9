// What is known of a delta's past, and the questions that place a text or a sighting in it.

import type { Sha256 } from '../../../base/hash.ts';
import type { DeltaFile } from '../grammar/delta.ts';
import type { Block } from '../grammar/document.ts';
import { sameBlock } from '../grammar/parts.ts';
import type { Locator } from '../merge/locate.ts';
import type { BlockEdit } from '../syncs/shared-edits.ts';
import type { Unrecorded } from '../syncs/sync-fate.ts';
import type { Lineages, SpecPast, Version } from './lineage.ts';
import type { NotedEntry, Sighting } from './notes.ts';
import type { LastEdits } from './restored.ts';
import type { Moment, Sync } from './stored.ts';

/** A committed version of the delta, with the spec as that commit had it. */
export interface DeltaVersion {
  commit: string;
  delta: string;
  spec: string | null;
  time?: number;
}

/** All that can show where a delta's entries came from. */
export interface Provenance {
  uid?: string;
  /** The day on which the change says that it was created. It can only cause a refusal. */
  created?: string;
  start?: Moment;
  entries?: Map<string, NotedEntry>;
  past: SpecPast;
  /** Newest first. */
  drafts?: readonly DeltaVersion[];
  /** Those of commits that a rebase has replaced, as far as this clone's reflog has them. */
  rewritten?: readonly DeltaVersion[];
  /** For each requirement, its last recorded edit before the change was created. */
  earlier?: LastEdits;
  /** By requirement, the bases that other changes have noted. Given only for entries that have no note. */
  elsewhere?: Map<string, Block[]>;
  /** By commit, the edits of this change's own archives and syncs whose records a revert has taken away. */
  reverted?: Map<string, BlockEdit[]>;
  /** Set where the change began on a spec that this branch never had: that text, or null where git lacks it too. */
  startText?: string | null;
  /** A shallow clone's history ends after the change's start. */
  isStartHidden?: boolean;
  /** Git has more of the past than it shows. */
  hidden?: 'shallow' | 'failed';
  /** By requirement, the last archive that edited it and left no record. Given only where that can matter. */
  unrecorded?: Map<string, Unrecorded>;
  /** The change is given up, so all that it synced is taken back. */
  isDropped?: boolean;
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
  /** The base that it has if it is meant to propose text which has left the spec, as after a move from another change. */
  ifMoved?: Block;
  /** The change that may have taken over what this one synced. */
  heir?: string;
  /** The requirement's name in the spec, or null where it is not there. */
  now: string | null;
  /** The other changes that have altered it since, oldest first. */
  by: string[];
  /**
   * This change's sync of it, while the spec has that. `isCurrent` says that the entry is as it was then.
   * `isInDoubt` says that some of it has left the spec, and nothing shows whether that was meant.
   * `isOverrun` adds that a parallel branch or an old block did that, so that putting it back overrules nobody.
   */
  sync?: Sync & { isCurrent: boolean; isInDoubt?: boolean; isOverrun?: boolean };
  /** Set where nothing shows how old the block is: the versions from its newest possible base backwards. */
  doubt?: {
    versions: Block[];
    /** How many of them are dated after the change was created. */
    recent: number;
    /** How many are not known to be older than the change. */
    sameDay?: number;
    hidden?: Provenance['hidden'] | 'untracked' | 'elsewhere';
    unrecorded?: string;
  };
  /** For an addition: the spec had this very text, and has since lost it. */
  wasTakenOut?: boolean;
}

export const distinctBlocks = (blocks: readonly (Block | null)[]): Block[] =>
  blocks.filter((block, i): block is Block => !!block && blocks.findIndex((one) => sameBlock(one, block)) === i);

/** What the questions about one delta share. */
export interface Inquiry extends Provenance {
  delta: DeltaFile;
  lineages: Lineages;
  locator: Locator;
  /** The hashes of each draft's entries. */
  drafted(draft: DeltaVersion): Set<string>;
}

export function lineageOf({ lineages }: Inquiry, { name, now, forms, sightings, synced }: NotedEntry, usual?: string) {
  const anchor = synced ? synced.sync?.after : ([...forms.values()][0]?.bases[0] ?? sightings[0]?.base);
  return [...lineages.find([now ?? usual ?? name, name], anchor)];
}

/** Oldest first. */
export const between = (lineage: readonly Pick<Version, 'block'>[], oldest: number, newest: number): (Block | null)[] =>
  lineage
    .slice(newest, oldest + 1)
    .map(({ block }) => block)
    .reverse();

/** Where a noted text stands. One that neither git nor a record has is older than all that they have. */
export function placeOf({ lineages }: Inquiry, lineage: Version[], { base, moment }: Omit<Sighting, 'hash'>): number {
  const then = (moment && lineages.indexAt(lineage, moment)) ?? 0;
  const fitting = lineage.flatMap(({ block }, at) => (sameBlock(block, base) ? at : []));
  return fitting.find((at) => at >= then) ?? fitting.at(-1) ?? lineage.push({ block: base, marks: new Set() }) - 1;
}

const earliestOf = (drafts: DeltaVersion[]): DeltaVersion | undefined =>
  drafts.sort((a, b) => (b.time ?? 0) - (a.time ?? 0)).at(-1);

/** For a form that only other branches have committed, as after a copy of its file: the text that it had there. */
export function firstCommittedOn(inquiry: Inquiry, name: string, hash: string): Block | null {
  const { drafts = [], rewritten = [], drafted, lineages, start } = inquiry;
  const has = (draft: DeltaVersion): boolean => drafted(draft).has(hash);
  const first = start && drafts.some(has) ? undefined : earliestOf([...drafts, ...rewritten].filter(has));
  return first?.spec && rewritten.includes(first) ? lineages.blockIn(first.spec, name) : null;
}

/**
 * The commit that first had a form, before a rebase replaced it. There is none for a form that was left and then
 * written again, as for an undo. A copy that was made later, as on an older branch, shows nothing.
 */
function originalOf(
  { drafts = [], rewritten = [], drafted }: Inquiry,
  hash: string,
  first: DeltaVersion,
): DeltaVersion | undefined {
  const has = (draft: DeltaVersion): boolean => drafted(draft).has(hash);
  if (rewritten.length === 0 || drafts.slice(drafts.indexOf(first) + 1).some(has)) return undefined;
  const earliest = earliestOf(rewritten.filter(has));
  return earliest?.time !== undefined && earliest.time <= (first.time ?? 0) ? earliest : undefined;
}

/** The commit that gave the entry its present form. A rebase may have moved it, so it only rules out later bases. */
export function draftSighting(inquiry: Inquiry, name: string, hash: string): Sighting | undefined {
  const { drafts = [], lineages } = inquiry;
  const other = drafts.findIndex((draft) => !inquiry.drafted(draft).has(hash));
  const kept = drafts[(other === -1 ? drafts.length : other) - 1];
  const first = kept && ((inquiry.start && originalOf(inquiry, hash, kept)) ?? kept);
  const base = first?.spec ? lineages.blockIn(first.spec, name) : null;
  return first && base
    ? { hash, base, moment: { spec: lineages.hashOf(first.spec ?? ''), head: first.commit } }
    : undefined;
}

/** Each time that a note, a record or a commit saw a form of the entry, with the version that stood then. */
export function sightingsOf(inquiry: Inquiry, lineage: Version[], entry?: NotedEntry, drafted?: Sighting) {
  const recorded = lineage.flatMap(({ replacedBy }, at) =>
    (replacedBy?.waiting ?? []).flatMap(({ uid, hash }) => (uid === inquiry.uid ? { hash, at, isRecorded: true } : [])),
  );
  const others = [...(entry?.sightings ?? []), ...(drafted ? [drafted] : [])];
  return [...recorded, ...others.map((one) => ({ ...one, at: placeOf(inquiry, lineage, one) }))];
}

/** What has become of the requirement since one of its versions. */
export function since({ uid }: Inquiry, lineage: Version[], at: number, entry?: NotedEntry): Pick<Basis, 'now' | 'by'> {
  const others = lineage.slice(0, at).filter(({ madeBy }) => madeBy && madeBy.record.uid !== uid);
  const by = [...(entry?.by ?? []), ...others.map(({ madeBy }) => madeBy?.record.change as string).reverse()];
  const present = lineage[0]?.block ?? null;
  // After another change removed it, only the same text is the same requirement.
  const removal = lineage.findLastIndex((version) => !version.block && others.includes(version));
  const last = lineage[removal === -1 ? at : removal + 1]?.block ?? null;
  const isAnother = (removal !== -1 || (entry?.now === null && entry.by)) && !sameBlock(present, last);
  return { now: isAnother ? null : (present?.name ?? null), by: [...new Set(by)] };
}
