import { entryOf } from '../base/memo.ts';
import { fold, typoBudget, withinEdits } from '../base/suggest.ts';
import type { BaseRecord } from './bases.ts';
import type { Operation } from './delta.ts';
import { blockOf, type Entry, keyOf } from './document.ts';
import { sameName, sameText } from './parts.ts';
import type { SpecFile } from './spec.ts';

/** Numbers and short words tell siblings apart, as in "Rule 7" and "Plan B", so a typo leaves them alone. */
const landmarksOf = (folded: string): string => folded.match(/\d+|(?<=^| )[a-z](?= |$)/g)?.join(' ') ?? '';

/** Finds the requirement of a spec that each operation is about. */
export class Locator {
  private readonly producers = new Map<string, Operation>();
  private readonly named = new Set<string>();
  private readonly applied = new Map<Operation, boolean>();
  private lookalikes?: Map<string, { folded: string; entry: Entry }[]>;
  private folded?: Map<string, Entry>;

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
    return name === null ? undefined : this.spec.byKey.get(keyOf(name));
  }

  /** The spec may have gone back since the record was made, as after a git revert. */
  recorded({ name, now, by }: BaseRecord): Entry | undefined {
    return this.get(now) ?? (now === null && by ? undefined : this.get(name));
  }

  find(operation: Operation): Entry | undefined {
    const { from, to } = operation;
    return this.get(from !== null && (sameName(from, to) || !this.isApplied(operation)) ? from : to);
  }

  /** Whether the new name is there already, and the old is absent or was reused by this same delta. */
  private isApplied(operation: Operation): boolean {
    const target = this.get(operation.to);
    if (!target) return false;
    if (operation.from === null) return sameText(blockOf(this.spec, target).body, operation.block?.body ?? '');
    if (!this.get(operation.from)) return true;
    const known = this.applied.get(operation);
    if (known !== undefined) return known;
    // Names that are swapped look the same before and after, so a circle counts as not applied.
    this.applied.set(operation, false);
    const reuser = this.producers.get(keyOf(operation.from));
    const isApplied = reuser !== undefined && this.isApplied(reuser);
    this.applied.set(operation, isApplied);
    return isApplied;
  }

  /** A requirement whose name differs at most in letter case. */
  twinOf(name: string): Entry | undefined {
    this.folded ??= new Map(Array.from(this.spec.byKey, ([key, entry]) => [key.toLowerCase(), entry]));
    return this.get(name) ?? this.folded.get(keyOf(name).toLowerCase());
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
