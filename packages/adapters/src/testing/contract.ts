// What the contract suites of the ports share.

/** One rule that a port must keep. `run` rejects when the port breaks it. */
export interface ContractCase {
  name: string;
  run(): Promise<void>;
}

/** Gives each case a subject of its own. */
export const casesOf = <Subject>(
  rules: Record<string, (subject: Subject) => Promise<void>>,
  make: () => Subject | Promise<Subject>,
): ContractCase[] => Object.entries(rules).map(([name, check]) => ({ name, run: async () => check(await make()) }));

/** Maps and objects come out with sorted keys, so that their order does not count. */
function shown(value: unknown): string {
  return JSON.stringify(value, function (this: Record<string, unknown>, key) {
    const raw = this[key];
    if (raw instanceof Uint8Array) return [...raw];
    if (typeof raw !== 'object' || raw === null || Array.isArray(raw)) return raw;
    const entries = raw instanceof Map ? [...raw] : Object.entries(raw);
    return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

export function same(what: string, actual: unknown, expected: unknown): void {
  if (shown(actual) !== shown(expected)) throw new Error(`${what}: expected ${shown(expected)}, got ${shown(actual)}.`);
}

export async function rejects(what: string, call: () => Promise<unknown>): Promise<void> {
  const [{ status }] = await Promise.allSettled([call()]);
  same(what, status, 'rejected');
}
