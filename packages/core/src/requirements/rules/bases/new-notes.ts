// Makes the notes and the record that a write, a sync, a choice of base or an archive leaves.

import type { Sha256 } from '../../../base/hash.ts';
import { defined } from '../../../base/result.ts';
import type { DeltaFile, Operation } from '../grammar/delta.ts';
import type { Dialect } from '../grammar/dialect.ts';
import { blockOf, type Entry } from '../grammar/document.ts';
import { sameBlock } from '../grammar/parts.ts';
import type { SpecFile } from '../grammar/spec.ts';
import { Locator } from '../merge/locate.ts';
import type { Merge } from '../merge/merge.ts';
import { namesOf, type Outcome, type Resolver } from '../merge/outcomes.ts';
import type { Side } from '../merge/sides.ts';
import { askedAgain, hasPartOf, stillAsked, takenBack } from '../syncs/shared-edits.ts';
import { type Basis, distinctBlocks } from './inquiry.ts';
import { beganAsCopy, entryKey, type NotedEntry, operationKey, sharedEditsOf } from './notes.ts';
import type { KnownBases } from './possible-bases.ts';
import { stalenessOf } from './settle-base.ts';
import { type Alteration, type EntryNote, entryHash, type Sync } from './stored.ts';

/** A note that has yet to be given its capability and its moment. */
export type NewNote = Omit<EntryNote, 'capability' | 'moment'>;

type Entries = Map<string, NotedEntry> | undefined;

/** Whether the entry is in a form that has no note yet. An addition needs none until it is synced. */
export function isUnnoted(operation: Operation, entries: Entries, sha256: Sha256): boolean {
  if (operation.from === null && !entries?.get(operationKey(operation))?.synced) return false;
  if (!entries) return true;
  const hash = entryHash(operation, sha256);
  const has = ({ forms, sightings }: NotedEntry): boolean =>
    forms.has(hash) || sightings.some((one) => one.hash === hash && !one.isRecorded);
  return ![...entries.values()].some(has);
}

/** Notes on the entries that have none. One whose age is still in doubt gets only its newest possible base. */
export function seenNotes(spec: SpecFile, delta: DeltaFile, known: KnownBases, entries: Entries, sha256: Sha256) {
  const locator = new Locator(spec, delta.operations);
  return [...known.of].flatMap(([operation, basis]): NewNote | [] => {
    if (!isUnnoted(operation, entries, sha256)) return [];
    const { name, added, bases, later, doubt } = basis;
    const entry = locator.get(basis.now);
    const context = { delta, operation, basis, current: entry ? blockOf(spec, entry) : null, keepUnmentioned: false };
    const hash = entryHash(operation, sha256);
    if (doubt && (doubt.hidden || stalenessOf(context)?.lines.length))
      return { name, hash, bases: bases.slice(-1), how: 'newest' };
    return { name, added, hash, bases, later: later.length > 0 ? later : undefined, how: 'seen' };
  });
}

/** `notes`, after notes that end those of each other entry. */
export function replacing(
  entries: Entries,
  notes: readonly NewNote[],
  kept: readonly Pick<Basis, 'name' | 'added'>[] = [],
): NewNote[] {
  const keys = new Set([...notes, ...kept].map(({ name, added }) => entryKey(name, added)));
  const ended = [...(entries ?? [])].flatMap(([key, { name, added }]): NewNote | [] =>
    keys.has(key) ? [] : { name, added, hash: '', bases: [], how: 'forgotten' },
  );
  return [...ended, ...notes];
}

/** What a sync applied, from which a later merge starts again. */
export function syncedNotes(
  outcomes: readonly Outcome[],
  sha256: Sha256,
  { partial, ...ofSpec }: Omit<Sync, 'before' | 'after'>,
) {
  const notes = outcomes.flatMap(({ operation, basis, unsynced, wanted, after }): NewNote | [] => {
    // A removal that another change made first is noted too, since it becomes this one's if that change ends.
    if (!operation || (!unsynced && !wanted && !basis?.bases.length)) return [];
    const added = operation.from === null || basis?.added || undefined;
    return {
      name: basis?.name ?? operation.from ?? (operation.to as string),
      added,
      hash: entryHash(operation, sha256),
      bases: added ? [] : (basis?.bases ?? (unsynced ? [unsynced] : [])),
      how: 'synced',
      sync: { before: unsynced, after: wanted, partial: partial || basis?.sync?.partial },
      now: after?.name ?? null,
    };
  });
  if (notes[0]?.sync) Object.assign(notes[0].sync, ofSpec);
  return notes;
}

/** A sync as if it had been made on the spec as it is, so that it can still be taken back. */
function resynced(spec: SpecFile, sync: Sync, entry: Entry | undefined, take: Side) {
  const current = entry ? blockOf(spec, entry) : null;
  const before = takenBack(current, sync, spec.dialect, take);
  const { partial, frame, purpose } = sync;
  return {
    added: !before || undefined,
    bases: before ? [before] : [],
    how: 'chosen' as const,
    sync: { before, after: current, partial, frame, purpose },
    now: entry?.name ?? null,
  };
}

/** Declares an entry as written against the spec as it is. Undefined where the spec lacks its requirement. */
export function chosenNote(
  spec: SpecFile,
  entry: Entry | undefined,
  [operation, basis]: [Operation, Basis | undefined],
  sha256: Sha256,
): NewNote | undefined {
  const name = operation.from ?? (operation.to as string);
  const hash = entryHash(operation, sha256);
  const { sync } = basis ?? {};
  if (sync) return entry && { name, hash, ...resynced(spec, sync, entry, sync.before ? 'current' : 'incoming') };
  if (operation.from === null) return basis && { name, added: true, hash, bases: [], how: 'chosen' };
  return entry && { name, hash, bases: [blockOf(spec, entry)], how: 'chosen' };
}

/** Adds to a choice of base what is needed to tell an edit of its form from an earlier form that has come back. */
export function withFormer(
  note: NewNote,
  operation: Operation,
  former: Partial<Outcome> | undefined,
  sha256: Sha256,
): NewNote {
  const [base] = note.bases;
  if (!base) return note;
  const body = operation.block?.body === base.body ? undefined : operation.block?.body;
  const { basis, operation: old } = former ?? {};
  if (!basis || !old) return { ...note, body };
  // A block of unknown age can be a copy of any version.
  const bases = distinctBlocks([...(basis.doubt?.versions.slice(0, MOST_FORMER).reverse() ?? []), ...basis.bases]);
  if (bases.every((one) => sameBlock(one, base))) return { ...note, body };
  return { ...note, body, was: { hash: entryHash(old, sha256), body: old.block?.body, bases } };
}

/** An edit that the new base has from another change would read as copied from now on. */
export function withShared(note: NewNote, former: Outcome | undefined, { dialect }: SpecFile): NewNote {
  const [base] = note.bases;
  // With several possible bases, the edit may well have been copied.
  const isKnown = former?.basis?.bases.length === 1 && !former.basis.doubt && !former.basis.sync;
  const edit = isKnown && former.operation?.block && askedAgain(former, dialect);
  return base && edit ? { ...note, asked: { before: takenBack(base, edit, dialect), after: base } } : note;
}

/** Keeps a note small where a requirement has a long past. */
const MOST_FORMER = 10;

export interface Declaring {
  known?: KnownBases;
  entries: Entries;
  resolve?: Resolver;
  /** The merge of the delta as it was before this call. */
  outcomes: readonly Outcome[];
  /** What an entry is declared to undo of the edits from before its change. */
  undoes?: (outcome?: Outcome) => string[] | undefined;
}

/** Declares a whole delta as written against the spec as it is. */
export function chosenNotes(
  spec: SpecFile,
  delta: DeltaFile,
  { known, entries, resolve, outcomes, undoes }: Declaring,
  sha256: Sha256,
): NewNote[] {
  const locator = new Locator(spec, delta.operations);
  const notes = (known?.withdrawn ?? []).flatMap((basis): NewNote | [] => {
    const entry = locator.get(basis.now);
    const { take = 'current', base } = resolve?.(namesOf({ basis, entry })) ?? {};
    // The second choice leaves the edit to the change that took it over.
    if (basis.heir && base === 2) return [];
    return { name: basis.name, hash: '', ...resynced(spec, basis.sync as Sync, entry, take) };
  });
  const kept: Basis[] = [];
  const formers = new Map(outcomes.map((outcome) => [outcome.entry, outcome]));
  for (const operation of delta.operations) {
    const basis = known?.of.get(operation);
    const entry = locator.find(operation);
    const note = chosenNote(spec, entry, [operation, basis], sha256);
    const former = formers.get(entry);
    if (note)
      notes.push({
        ...withShared(withFormer(note, operation, former, sha256), former, spec),
        undoes: undoes?.(former),
      });
    // An entry that a sync removed, or added under a name that has since changed, is still this change's own.
    else if (basis?.sync && (!basis.sync.after || basis.now !== null)) kept.push(basis);
  }
  return replacing(entries, notes, kept);
}

function askedBeforeChoice(
  { operation, basis, unsynced, wanted }: Outcome,
  noted: NotedEntry | undefined,
  dialect: Dialect,
) {
  const shared = basis?.sync?.isCurrent ? undefined : stillAsked(operation?.block, sharedEditsOf(noted), dialect);
  return shared && hasPartOf(unsynced, shared, dialect)
    ? { before: takenBack(unsynced, shared, dialect), after: wanted }
    : undefined;
}

/** The requirements of a merge's record. An archive's holds all that is needed to take the change back. */
export function alterationsOf(
  { spec, outcomes }: Pick<Merge, 'spec' | 'outcomes'>,
  action: string,
  entries?: Entries,
): Alteration[] {
  const isArchive = action === 'archive';
  return outcomes.flatMap((outcome): Alteration | [] => {
    const { operation, before, after, base, basis, unsynced, wanted } = outcome;
    const whole = isArchive && basis?.sync ? { before: unsynced, after: wanted } : undefined;
    const noted = operation && entries?.get(operationKey(operation));
    const asked = askedAgain(outcome, spec.dialect) ?? askedBeforeChoice(outcome, noted, spec.dialect);
    // An entry that only repeats the spec may have taken over another change's synced edit.
    const isRepeat = operation?.from && before && after && !basis?.sync && sameBlock(operation.block ?? after, before);
    const withdrawn = (!operation && action !== 'unarchive') || undefined;
    const isRewritten = basis?.sync && !basis.sync.isCurrent && !basis.sync.partial;
    const written = (isRewritten && !sameBlock(operation?.block ?? wanted, wanted) && operation?.block) || undefined;
    const isAltered = before?.name !== after?.name || before?.body !== after?.body;
    if (!isAltered && !whole && !asked && !isRepeat && !withdrawn && !written) return [];
    const older = isArchive && base && !sameBlock(base, unsynced) ? base : undefined;
    const name = operation?.from ?? operation?.to ?? undefined;
    const entry =
      !before && !after ? (name ?? basis?.name) : isArchive && name !== (before ?? after)?.name ? name : undefined;
    const copied = beganAsCopy(noted) || (operation && !operation.block) || undefined;
    return defined({ before, after, entry, asked, written, base: older, whole, withdrawn, copied });
  });
}
