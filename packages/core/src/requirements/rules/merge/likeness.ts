// Compares texts by their words.

/** A set that counts repeats. */
export class Bag {
  private readonly counts = new Map<string, number>();

  constructor(items: Iterable<string>) {
    for (const item of items) this.counts.set(item, this.count(item) + 1);
  }

  count(item: string): number {
    return this.counts.get(item) ?? 0;
  }

  items(): string[] {
    return [...this.counts.keys()];
  }

  /** How many of the items it holds, counting repeats. */
  overlap(items: readonly string[]): number {
    let held = 0;
    for (const [item, count] of new Bag(items).counts) held += Math.min(count, this.count(item));
    return held;
  }

  take(items: readonly string[]): void {
    for (const item of items) this.counts.set(item, Math.max(0, this.count(item) - 1));
  }
}

/** A Chinese or Japanese character counts as a word. */
export const wordsOf = (text: string): string[] =>
  text.toLowerCase().match(/[\u3040-\u9fff]|[^\P{L}\u3040-\u9fff]+|\p{N}+/gu) ?? [];

export const saysSomething = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** Past this many pairs nothing is taken to be alike, which bounds the time and can only cause a refusal. */
const MOST_PAIRS = 2500;

/** Pairs of indexes whose texts share at least `least` of their words, the most alike first. */
export function alikePairs(
  before: readonly string[],
  after: readonly string[],
  least: number,
): { from: number; to: number; share: number }[] {
  if (before.length * after.length > MOST_PAIRS) return [];
  const others = after.map((text) => new Set(wordsOf(text)));
  return before
    .flatMap((text, from) => {
      const words = [...new Set(wordsOf(text))];
      return others.flatMap((other, to) => {
        const share = (2 * words.filter((word) => other.has(word)).length) / (words.length + other.size);
        return share >= least ? { from, to, share } : [];
      });
    })
    .sort((a, b) => b.share - a.share);
}
