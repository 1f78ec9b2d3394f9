// Remembers the answers of pure functions.

const MOST_CHARACTERS = 4 * 1024 * 1024;

/** Remembers a pure function of a text. The whole text is the key, so an answer cannot go stale. */
export function memoByText<T>(compute: (text: string) => T, mostEntries = 256): (text: string) => T {
  const answers = new Map<string, T>();
  let characters = 0;
  let last: { text: string; answer: T } | undefined;
  return (text) => {
    // Comparing a long text is far cheaper than hashing it.
    if (last?.text === text) return last.answer;
    const known = answers.get(text);
    if (known !== undefined) {
      last = { text, answer: known };
      return known;
    }
    const answer = compute(text);
    if (answers.size >= mostEntries || characters > MOST_CHARACTERS) {
      answers.clear();
      characters = 0;
    }
    characters += text.length;
    answers.set(text, answer);
    return answer;
  };
}

/**
 * Remembers a pure function of a list that mostly grows at its end. Where the list starts with the very items of an
 * earlier call, `compute` gets that call's answer, which it may use up, and the items that are new.
 */
export function memoByPrefix<Item extends object, T>(
  compute: (items: readonly Item[], last: T | undefined, added: readonly Item[]) => T,
): (items: readonly Item[]) => T {
  const calls = new WeakMap<Item, { items: readonly Item[]; answer: T }>();
  return (items) => {
    const [first] = items;
    if (!first) return compute(items, undefined, items);
    const known = calls.get(first);
    const last = known?.items.every((item, i) => item === items[i]) ? known : undefined;
    if (last?.items.length === items.length) return last.answer;
    // A throw may leave the last answer half used.
    calls.delete(first);
    const answer = compute(items, last?.answer, items.slice(last?.items.length));
    calls.set(first, { items: [...items], answer });
    return answer;
  };
}

/** What was last known of each file. It starts afresh when the texts together grow too long. */
export class LastByPath<T extends { text: string }> extends Map<string, T> {
  private characters = 0;

  override set(path: string, value: T): this {
    this.characters += value.text.length - (this.get(path)?.text.length ?? 0);
    if (this.characters > 4 * MOST_CHARACTERS) {
      this.clear();
      this.characters = value.text.length;
    }
    return super.set(path, value);
  }
}

/** The entry for a key, made on first use. */
export function entryOf<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

/**
 * Gives a module that few calls need, and loads it for the first of them. Node takes longer to find a module that it
 * has already loaded than most calls take to run.
 */
export function onDemand<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    loading ??= load();
    return loading;
  };
}
