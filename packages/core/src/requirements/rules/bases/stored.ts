// The stored formats of a change's notes and of a merge's record, and the hashes in them.

import * as z from 'zod/mini';
import type { Sha256 } from '../../../base/hash.ts';
import { normalizePath } from '../../../base/paths.ts';
import { plainText } from '../../../base/text.ts';
import type { Operation } from '../grammar/delta.ts';
import { keyOf } from '../grammar/document.ts';
import { unitsOf } from '../grammar/units.ts';

export const blockShape = z.object({ name: z.string(), body: z.string() });
const maybeBlock = z.nullable(blockShape);
const maybeText = z.nullable(z.string());
const flag = z.optional(z.boolean());

export const capabilityShape = z.string().check(z.refine((name) => name !== '' && normalizePath(name) === name));

const specStateShape = z.object({
  /** The spec's hash, or null when it did not exist. */
  spec: maybeText,
  /** How many records its capability had. */
  records: z.optional(z.number()),
});

const momentShape = z.extend(specStateShape, { head: z.optional(z.string()) });

/** A point in a spec's past. The commit only tells two equal texts apart, so a rebase may lose it. */
export type Moment = z.infer<typeof momentShape>;

/** The note of the kind `start`: the specs as they were when the change was created. */
export const startShape = z.object({
  head: z.optional(z.string()),
  specs: z.record(z.string(), specStateShape),
  /** The commands of the project's checks. */
  checks: z.optional(z.array(z.string())),
  /** By check, the globs of its reports, joined by commas. */
  reports: z.optional(z.record(z.string(), z.string())),
  /** A file of the project's own was behind the change's schema. */
  hasOwnSchema: z.optional(z.boolean()),
});

export type StartNote = z.infer<typeof startShape>;

const stepShape = z.object({ before: maybeBlock, after: maybeBlock });

export const syncShape = z.object({
  /** The requirement with none of this change's syncs, and what the entry made of that. */
  before: maybeBlock,
  after: maybeBlock,
  /** The sync had `keepUnmentioned`. */
  partial: flag,
  /** The rest of a spec that the sync retired. */
  frame: z.optional(z.string()),
  /** The Purpose of a spec that the sync made. */
  purpose: z.optional(z.string()),
});

export type Sync = z.infer<typeof syncShape>;

/** The note of the kind `entry`: what one form of one entry of a delta can have been copied from. */
export const entryShape = z.object({
  capability: capabilityShape,
  /** The name that the delta first used, and whether it adds that requirement. */
  name: z.string(),
  added: flag,
  hash: z.string(),
  /** Oldest first. */
  bases: z.array(blockShape),
  /** The possible bases that came after this change's own sync, and so hold it. */
  later: z.optional(z.array(blockShape)),
  moment: z.optional(momentShape),
  /**
   * `seen` adds to the entry's earlier notes, and `chosen` replaces them. `synced` replaces them too, and this form
   * is in the spec. `newest` only rules out later bases: the block may be older than any note. `forgotten` ends
   * the entry's notes.
   */
  how: z.enum(['seen', 'chosen', 'synced', 'newest', 'forgotten']),
  /** For `chosen`: the entry's text, where that is not its base's. */
  body: z.optional(z.string()),
  /** For `chosen`: the form that this one took the place of, which git can bring back. */
  was: z.optional(z.object({ hash: z.string(), body: z.optional(z.string()), bases: z.array(blockShape) })),
  /** For `chosen`: the lines of edits from before the change that `recordBase` declared it to undo. */
  undoes: z.optional(z.array(z.string())),
  /** For `chosen`: the text that an edit by hand had replaced, where `modify` copied that edit's result. */
  prior: z.optional(z.string()),
  /** For `chosen`: the entry's own edit, where the new base has some of it from another change. */
  asked: z.optional(stepShape),
  sync: z.optional(syncShape),
  /** Its name in the spec, where that differs. Null once it is removed. */
  now: z.optional(maybeText),
});

export type EntryNote = z.infer<typeof entryShape>;

const alterationShape = z.object({
  /** Null is a requirement that is absent. */
  before: maybeBlock,
  after: maybeBlock,
  /** The entries that other active changes had for it. */
  waiting: z.optional(z.array(z.object({ uid: z.string(), hash: z.string() }))),
  /** The name that the delta has for it, where a rename has overtaken that, or the spec has no such requirement. */
  entry: z.optional(z.string()),
  /** The entry's own edit, where the spec had some of it already. */
  asked: z.optional(stepShape),
  /** The block of an entry that was edited after its sync, where the spec keeps text that the block lacks. */
  written: z.optional(blockShape),
  /** The text that the entry was merged on, where that was an older one. */
  base: z.optional(blockShape),
  /** For the archive of a change that had synced: all that the change did. */
  whole: z.optional(stepShape),
  /** It takes back a sync whose entry has left the delta. */
  withdrawn: flag,
  /** `modify` began the entry, or it has no block, so it was not taken from one of those that are `waiting`. */
  copied: flag,
  /** The words that earlier edits took out of the requirement. */
  former: z.optional(z.string()),
});

export type Alteration = z.infer<typeof alterationShape>;

export function namesIn({ before, after, asked, entry }: Alteration): string[] {
  const names = [before, after ?? asked?.before].flatMap((block) => block?.name ?? []);
  return names.length === 0 && entry !== undefined ? [entry] : names;
}

/** What one archive, sync or taking back did to one spec. */
export const recordShape = z.object({
  version: z.literal(1),
  /** `archive`, `sync` or `unarchive`. A reader needs to know no other. */
  action: z.string(),
  /** As YYYY-MM-DD. It orders nothing. */
  day: z.string(),
  change: z.string(),
  uid: z.string(),
  /** The name of the change's folder in the archive. */
  archive: z.optional(z.string()),
  /** The change ended in a final phase, so its delta was not merged. */
  dropped: flag,
  /** `words` is for a change with phases, whose gates must tell a formatter from an edit of `after`. */
  spec: z.object({ before: maybeText, after: maybeText, words: z.optional(z.string()) }),
  requirements: z.array(alterationShape),
  /** For an archive: the delta's Purpose, where the spec was made with that. */
  purpose: z.optional(z.string()),
  /** For an archive: the hashes of the entries whose text no `after` holds. */
  entries: z.optional(z.array(z.string())),
  /** The rest of a spec that was retired. */
  frame: z.optional(z.string()),
});

export type MergeRecord = z.infer<typeof recordShape>;

const HASH_LENGTH = 16;

/** Stands for the hash of a spec that cannot be read. No version has it. */
export const UNREADABLE_SPEC = 'unreadable';

export const specHash = (text: string | null, sha256: Sha256): string | null =>
  text === null ? null : sha256(plainText(text)).slice(0, HASH_LENGTH);

/** A hash that spacing, wrapping and the choice of bullet do not alter. */
export const wordsHash = (text: string, sha256: Sha256): string =>
  sha256(text.replace(/^[ \t]*[*+](?= )/gm, '-').replace(/\s+/g, '')).slice(0, HASH_LENGTH);

/** A formatter does not alter it. */
export const entryHash = ({ from, to, block }: Operation, sha256: Sha256): string =>
  sha256(JSON.stringify([from && keyOf(from), to && keyOf(to), block && unitsOf(block.body)])).slice(0, HASH_LENGTH);
