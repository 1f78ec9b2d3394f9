// Works out from a spec's past versions what a block was copied from, and what became of a name.

import { entryOf } from '../../../base/memo.ts';
import { canonical } from '../../../base/text.ts';
import { type DeltaFile, type Operation, readDelta } from '../grammar/delta.ts';
import type { Dialect } from '../grammar/dialect.ts';
import { type Block, blockOf, type Entry, keyOf } from '../grammar/document.ts';
import { normalizedLines, partsOf, sameText } from '../grammar/parts.ts';
import { readSpec, type SpecFile } from '../grammar/spec.ts';
import { operationHash } from './bases.ts';
import { Bag } from './loss.ts';

/** What git knows of a spec and a delta. Both lists are newest first. */
export interface SpecPast {
  versions: string[];
  /** Each committed version of the delta, with the spec as that commit had it. */
  drafts: { delta: string; spec: string | null }[];
  /** Versions by their text, shared by the deltas of one call so that each is parsed once. */
  parsed: Map<string, SpecFile>;
}

/** A requirement that an older version lacks, with its lines. */
type AddedRequirement = { entry: Entry; own: string[] };

const RENAME_LIKENESS = 0.6;

/** Answers questions about a requirement's past. It parses a version only when a question reaches it. */
export class History {
  private readonly addedByVersion = new Map<string, AddedRequirement[]>();
  private readonly hashes = new Map<string, Set<string>>();

  constructor(
    private readonly spec: SpecFile,
    private readonly past: SpecPast,
  ) {
    past.parsed.set(spec.text, spec);
  }

  private read(text: string): SpecFile {
    return entryOf(this.past.parsed, text, () => readSpec(text, this.spec.dialect));
  }

  private blockIn(text: string, names: readonly string[]): Block | undefined {
    const spec = this.read(text);
    const entry = names.map((name) => spec.byKey.get(keyOf(name))).find(Boolean);
    return entry && blockOf(spec, entry);
  }

  /** The distinct bodies that a requirement has had under any of the names, newest first. */
  bodies(names: readonly string[]): string[] {
    return [...new Set(this.past.versions.flatMap((text) => this.blockIn(text, names)?.body ?? []))];
  }

  /** The requirement in the commit that gave the operation its present form. */
  whenCommitted(operation: Operation): Block | undefined {
    if (this.past.drafts.length === 0) return undefined;
    const hash = operationHash(operation);
    const hashesOf = (delta: DeltaFile): Set<string> => new Set(delta.operations.map(operationHash));
    let seen: string | null = null;
    for (const { delta, spec } of this.past.drafts) {
      if (!entryOf(this.hashes, delta, () => hashesOf(readDelta(delta, this.spec.dialect))).has(hash)) break;
      seen = spec;
    }
    return seen === null || operation.from === null ? undefined : this.blockIn(seen, [operation.from]);
  }

  private addedSince(text: string): AddedRequirement[] {
    const then = this.read(text).byKey;
    return [...this.spec.byKey].flatMap(([key, entry]) =>
      then.has(key) ? [] : { entry, own: normalizedLines(blockOf(this.spec, entry).body) },
    );
  }

  /** For a name that the spec no longer has: its last text, and the requirement that it was renamed to, if any. */
  whatBecameOf(name: string): { last: Block; successor?: Entry } | undefined {
    for (const text of this.past.versions) {
      const last = this.blockIn(text, [name]);
      if (!last) continue;
      const lines = normalizedLines(last.body);
      const bag = new Bag(lines);
      let successor: Entry | undefined;
      let best = RENAME_LIKENESS;
      for (const { entry, own } of entryOf(this.addedByVersion, text, () => this.addedSince(text))) {
        const likeness = bag.overlap(own) / Math.max(own.length, lines.length);
        if (likeness >= best) [successor, best] = [entry, likeness];
      }
      return { last, successor };
    }
    return undefined;
  }
}

/** A body's lines, each marked with its scenario, so that a common step in another place is another line. */
function linesByScenario(body: string, dialect: Dialect): string[] {
  return partsOf(body, dialect).flatMap(({ key, name, body: text }) =>
    [...(name ? [canonical(name)] : []), ...normalizedLines(text)].map((line) => `${key}\n${line}`),
  );
}

/** Authors delete lines far more often than they type, word for word, a line of a version that they never saw. */
const RETYPING_COST = 3;

/**
 * The version that the incoming text was most likely copied from, of `versions`, newest first. It was
 * committed beside `seen`, so it cannot come from a later one. Ties go to the newest.
 */
export function closestBody(incoming: string, versions: string[], seen: string | undefined, dialect: Dialect): string {
  const start = seen === undefined ? 0 : versions.findIndex((body) => sameText(body, seen));
  const [newest = '', ...older] = versions.slice(Math.max(0, start));
  const lines = linesByScenario(incoming, dialect);
  const bag = new Bag(lines);
  const distanceTo = (body: string): number => {
    const own = linesByScenario(body, dialect);
    const shared = bag.overlap(own);
    return own.length - shared + RETYPING_COST * (lines.length - shared);
  };
  let closest = newest;
  let least = distanceTo(newest);
  for (const body of older) {
    const distance = distanceTo(body);
    if (distance < least) [closest, least] = [body, distance];
  }
  // A block that equals an old version has no edit of its own to merge: it can only be meant as a revert.
  return least === 0 ? newest : closest;
}

/** The lines of a result that an older version had and the current one does not. */
export function revivedLines(merged: string, current: string, older: readonly string[], dialect: Dialect): string[] {
  const present = new Set(linesByScenario(current, dialect));
  const replaced = new Set(
    older.flatMap((body) => linesByScenario(body, dialect)).filter((line) => !present.has(line)),
  );
  return linesByScenario(merged, dialect).flatMap((line) =>
    replaced.has(line) ? line.slice(line.indexOf('\n') + 1) : [],
  );
}
