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
