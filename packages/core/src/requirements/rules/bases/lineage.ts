// Puts the versions of a requirement in order, from git and from the records of merges.

import type { Sha256 } from '../../../base/hash.ts';
import { entryOf } from '../../../base/memo.ts';
import { localDate } from '../../../ports/clock.ts';
import type { FileVersion } from '../../../ports/git.ts';
import { memoByDialect } from '../grammar/dialect.ts';
import { type Block, blockOf, keyOf } from '../grammar/document.ts';
import { sameBlock, sameName, sameText } from '../grammar/parts.ts';
import { readSpec, type SpecFile } from '../grammar/spec.ts';
import { type Alteration, type MergeRecord, type Moment, namesIn, specHash } from './stored.ts';

/** A record is numbered by its place among its capability's. Two branches can use one number. */
export type NumberedRecord = MergeRecord & { number: number };

/** What is known of one spec's past. Its lists are newest first. */
export interface SpecPast {
  versions: readonly FileVersion[];
  records: readonly NumberedRecord[];
  /** The numbers of all records, read or not. */
  numbers: readonly number[];
  /** Where the spec has had one text twice: for a commit, that of the version which it had. */
  pins: ReadonlyMap<string, string>;
}

export const NO_PAST: SpecPast = { versions: [], records: [], numbers: [], pins: new Map() };

/** One alteration, with its record. */
export type Step = Alteration & { record: NumberedRecord };

/** A text that a requirement had for a time. */
export interface Version {
  block: Block | null;
  /** The hashes and commits of the spec in that time. */
  marks: Set<string | null>;
  /** Its first commit, and the day of that. */
  commit?: string;
  day?: string;
  madeBy?: Step;
  replacedBy?: Step;
  /** The name under which git shows the same text next. */
  movedTo?: string;
}

/** Newest first, so a greater index is further back. The first is the present. */
export type Lineage = [Version, ...Version[]];

/** The number up to which a moment had seen all records. A merge that brought in an older one makes that unknown. */
export const seenUpTo = (numbers: readonly number[], { records = 0 }: Moment): number =>
  numbers.filter((number) => number <= records).length === records ? records : 0;

const dayOf = ({ time }: FileVersion): string | undefined =>
  time === undefined ? undefined : localDate({ now: () => new Date(time * 1000) });

/** Nearly every new name is new. For this many, searching the versions' texts is cheaper than parsing them. */
const MOST_SEARCHES = 20;

// Git gives the same versions until the next commit.
const readVersion = memoByDialect(readSpec);
const hashes = new WeakMap<SpecFile, string | null>();

/** Answers questions about the requirements of one spec. A rename is known from a record, or by an unaltered text. */
export class Lineages {
  private readonly lineages = new Map<string, Lineage>();
  private readonly parsed = new Map<string, SpecFile>();
  private readonly steps = new Map<string, Step[]>();
  /** With its place among all steps. */
  private readonly naming = new Map<string, [number, Step][]>();
  private readonly onlyIn = new Map<SpecFile, Map<SpecFile, Block[]>>();
  private searches = 0;
  private readonly standing = new Map<string, Step[]>();

  constructor(
    private readonly spec: SpecFile,
    private readonly past: SpecPast,
    private readonly sha256: Sha256,
  ) {
    this.parsed.set(spec.text, spec);
    const takenBack = new Set<string>();
    let place = 0;
    for (const record of past.records) {
      if (record.action === 'unarchive') takenBack.add(record.uid);
      for (const alteration of record.requirements) {
        const step = { ...alteration, record };
        const isEdit = !sameBlock(step.before, step.after);
        place++;
        for (const key of new Set(namesIn(step).map(keyOf))) {
          entryOf(this.naming, key, () => []).push([place, step]);
          if (isEdit) entryOf(this.steps, key, () => []).push(step);
          if (!takenBack.has(record.uid)) entryOf(this.standing, key, () => []).push(step);
        }
      }
    }
  }

  private read(text: string): SpecFile {
    return entryOf(this.parsed, text, () => readVersion(text, this.spec.dialect));
  }

  hashOf(text: string): string | null {
    return entryOf(hashes, this.read(text), () => specHash(text || null, this.sha256));
  }

  blockIn(text: string, name: string): Block | null {
    const spec = this.read(text);
    const entry = spec.byKey.get(keyOf(name));
    return entry ? blockOf(spec, entry) : null;
  }

  /** The recorded alterations that name a requirement, newest first. */
  stepsOf(name: string): Step[] {
    return this.steps.get(keyOf(name)) ?? [];
  }

  /** All that have one of the names, newest first, also those that altered nothing. */
  stepsAbout(names: readonly string[]): Step[] {
    const found = new Map(names.flatMap((name) => this.naming.get(keyOf(name)) ?? []));
    return [...found].sort(([a], [b]) => a - b).map(([, step]) => step);
  }

  /** Whether a committed version may have had the name. */
  mayHaveHad(name: string): boolean {
    const isFew = ++this.searches <= MOST_SEARCHES;
    return this.past.versions.some(({ text }) => (isFew || this.blockIn(text, name) !== null) && text.includes(name));
  }

  /** Those that no unarchive has taken back, with the ones that found their edit made. */
  standingStepsOf(name: string): Step[] {
    return this.standing.get(keyOf(name)) ?? [];
  }

  /** The one requirement of `text` that has this body, under a name that `other` lacks. */
  private twinOf({ body }: Block, text: string, other: string): Block | undefined {
    const [spec, lacking] = [this.read(text), this.read(other)];
    const own = entryOf(
      entryOf(this.onlyIn, spec, () => new Map<SpecFile, Block[]>()),
      lacking,
      () => [...spec.byKey].flatMap(([key, entry]) => (lacking.byKey.has(key) ? [] : blockOf(spec, entry))),
    );
    const twins = own.filter((block) => sameText(block.body, body));
    return twins.length === 1 ? twins[0] : undefined;
  }

  /** The past of what has this name now, or had it last. */
  of(name: string): Lineage {
    return entryOf(this.lineages, keyOf(name), () => this.withRecordedMarks(this.trace(name)));
  }

  private trace(present: string): Lineage {
    const { versions } = this.past;
    let name = present;
    let newer = this.spec.text;
    let version: Version = { block: this.blockIn(newer, name), marks: new Set([this.hashOf(newer)]) };
    const lineage: Lineage = [version];
    const used = new Set<Step>();
    let newest = Number.POSITIVE_INFINITY;
    for (let next = 0; ; lineage.push(version)) {
      const { block, marks } = version;
      let committed = versions[next];
      let first: FileVersion | undefined;
      for (; committed && sameBlock(this.blockIn(committed.text, name), block); committed = versions[++next]) {
        marks.add(committed.commit).add(this.hashOf(committed.text));
        newer = committed.text;
        version.commit = committed.commit;
        first = committed;
      }
      version.day = first && dayOf(first);
      const older = committed ? this.blockIn(committed.text, name) : null;
      const resultOf = ({ after }: Step): Block | null => (after && sameName(after.name, name) ? after : null);
      const fits = (step: Step): boolean =>
        !older || sameBlock(resultOf(step), block) || sameBlock(step.before, older) || sameBlock(step.before, block);
      const isOpen = (step: Step): boolean => !used.has(step) && step.record.number <= newest && fits(step);
      const open = this.stepsOf(name).find(isOpen);
      // One record can free a name and give it again.
      const isExact = (one: Step): boolean =>
        one.record === open?.record && !used.has(one) && sameBlock(resultOf(one), block);
      const step = this.stepsOf(name).find(isExact) ?? open;
      if (step && sameBlock(resultOf(step), block)) {
        used.add(step);
        version.madeBy = step;
        marks.add(step.record.spec.after);
        version = { block: step.before, marks: new Set([step.record.spec.before]), replacedBy: step };
        // What later became of the old name is another requirement's story.
        if (step.before && !sameName(step.before.name, name)) newest = step.record.number - 1;
      } else if (step) version = { block: resultOf(step), marks: new Set() };
      else if (!committed) return lineage;
      else if (older) {
        const movedTo = block ? undefined : this.twinOf(older, newer, committed.text)?.name;
        version = { block: older, marks: new Set(), movedTo };
      } else version = { block: (block && this.twinOf(block, committed.text, newer)) ?? null, marks: new Set() };
      name = version.block?.name ?? name;
    }
  }

  /** A merge that left the requirement alone shows that it had the same text before. */
  private withRecordedMarks(lineage: Lineage): Lineage {
    const altering = new Set(lineage.map(({ madeBy }) => madeBy?.record));
    for (const record of this.past.records)
      for (const { marks } of altering.has(record) ? [] : lineage)
        if (marks.has(record.spec.after)) marks.add(record.spec.before);
    // A rebase can leave a record whose result no commit has.
    const marked = new Set(lineage.flatMap(({ marks }) => [...marks]));
    for (const { spec } of this.past.records.filter((record) => !altering.has(record)).reverse())
      if (!marked.has(spec.after)) lineage.findLast(({ marks }) => marks.has(spec.before))?.marks.add(spec.after);
    return lineage;
  }

  /** The past of the requirement that had one of these names. Where a name was used twice, `anchor` is one of its texts. */
  find(names: readonly string[], anchor?: Block | null): Lineage {
    const all = new Set(names);
    for (const name of all) {
      for (const { before, after } of this.stepsOf(name))
        if (before && after && sameName(before.name, name)) all.add(after.name);
      for (const { movedTo } of this.of(name)) if (movedTo !== undefined) all.add(movedTo);
    }
    const present = Array.from(all, (name) => this.of(name)).filter(([{ block }]) => block);
    const holds = (lineage: Lineage): boolean => {
      const at = lineage.findIndex(({ block }) => !block || sameBlock(block, anchor ?? null));
      return Boolean(lineage[at]?.block);
    };
    const wasNamed = (lineage: Lineage): boolean =>
      lineage.some(({ block }) => block && names.some((name) => sameName(name, block.name)));
    return present.find(holds) ?? present.find(wasNamed) ?? this.of(names[0] as string);
  }

  /** The version that stood at a moment. Of two that fit, the older, so that none is left out. */
  indexAt(lineage: readonly Version[], moment: Moment): number | undefined {
    const seen = seenUpTo(this.past.numbers, moment);
    const mark = this.past.pins.get(moment.head ?? '') ?? moment.spec;
    const at = lineage.findLastIndex(
      ({ marks, replacedBy }) => marks.has(mark) && !(replacedBy && replacedBy.record.number <= seen),
    );
    return at === -1 ? undefined : at;
  }
}
