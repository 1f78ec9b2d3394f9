// Matches the names in a delta to the requirements of a spec, allowing for renames that are already applied.

import { entryOf } from '../../../base/memo.ts';
import { fold, typoBudget, withinEdits } from '../../../base/suggest.ts';
import type { Operation } from '../grammar/delta.ts';
import { blockOf, type Entry, keyOf } from '../grammar/document.ts';
import { sameName, sameText } from '../grammar/parts.ts';
import type { SpecFile } from '../grammar/spec.ts';

/** Numbers and short words tell siblings apart, as in "Rule 7" and "Plan B", so a typo leaves them alone. */
const landmarksOf = (folded: string): string => folded.match(/\d+|(?<=^| )[a-z](?= |$)/g)?.join(' ') ?? '';

/** Finds the requirement of a spec that each operation is about. */
export class Locator {
  private readonly producers = new Map<string, Operation>();
  private readonly named = new Set<string>();
  private readonly applied = new Map<Operation, boolean>();
  private lookalikes?: Map<string, { folded: string; entry: Entry }[]>;
  private readonly foldedByLength = new Map<number, Map<string, string>>();

  constructor(
    private readonly spec: SpecFile,
    operations: readonly Operation[],
  ) {
    for (const operation of operations) {
      if (operation.to !== null) this.producers.set(keyOf(operation.to), operation);
      for (const name of [operation.from, operation.to]) if (name !== null) this.named.add(keyOf(name));
    }
  }

  get(name: string | null): Entry | undefined {
    // Nearly every name is its own key.
    return name === null ? undefined : (this.spec.byKey.get(name) ?? this.spec.byKey.get(keyOf(name)));
  }

  /** Whether the delta leaves a requirement with this name. */
  produces(name: string): boolean {
    return this.producers.has(keyOf(name));
  }

  find(operation: Operation): Entry | undefined {
    const { from, to } = operation;
    return this.get(from !== null && (sameName(from, to) || !this.isApplied(operation)) ? from : to);
  }

  /** Whether the new name is there already, and the old is absent or was reused by this same delta. */
  private isApplied(operation: Operation): boolean {
    const chain: Operation[] = [];
    let answer: boolean | undefined;
    for (let link: Operation | undefined = operation; link && answer === undefined; ) {
      const { from, to, block }: Operation = link;
      const target = this.get(to);
      answer = this.applied.get(link);
      if (answer !== undefined) break;
      // Names that are swapped look the same before and after, so a circle counts as not applied.
      this.applied.set(link, false);
      chain.push(link);
      if (!target) answer = false;
      else if (from === null) answer = sameText(blockOf(this.spec, target).body, block?.body ?? '');
      else if (!this.get(from)) answer = true;
      else link = this.producers.get(keyOf(from));
    }
    for (const link of chain) this.applied.set(link, answer ?? false);
    return answer ?? false;
  }

  /** A requirement whose name differs at most in letter case. */
  getIgnoringCase(name: string): Entry | undefined {
    const { byKey } = this.spec;
    const key = keyOf(name);
    // Folding is slow, and a name can only equal one of its own length.
    const folded = entryOf(this.foldedByLength, key.length, () => {
      const keys = new Map<string, string>();
      for (const known of byKey.keys()) if (known.length === key.length) keys.set(known.toLowerCase(), known);
      return keys;
    });
    return byKey.get(key) ?? byKey.get(folded.get(key.toLowerCase()) ?? key);
  }

  /** A requirement that an absent name is probably a typo of. */
  nearMiss(name: string): Entry | undefined {
    if (!this.lookalikes) {
      this.lookalikes = new Map();
      for (const [key, entry] of this.spec.byKey) {
        const folded = key.toLowerCase();
        if (!this.named.has(key)) entryOf(this.lookalikes, landmarksOf(folded), () => []).push({ folded, entry });
      }
    }
    const typed = fold(name);
    return this.lookalikes.get(landmarksOf(typed))?.find(({ folded }) => withinEdits(typed, folded, typoBudget(typed)))
      ?.entry;
  }
}
