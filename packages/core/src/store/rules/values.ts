// Folds a log into values by key, and keeps apart the values that branches gave with no knowledge of each other.

import * as z from 'zod/mini';
import { isSameJson } from '../../base/json.ts';
import { entryOf, memoByPrefix } from '../../base/memo.ts';
import { orRefuse, refuse } from '../../base/result.ts';
import { contentOf, damagedAt, type LogEntry, type NewEntry } from './log-entries.ts';

const KIND = 'values';

const editShape = z.object({
  set: z.optional(z.record(z.string(), z.unknown())),
  unset: z.optional(z.array(z.string())),
});

/** A value that an entry gave to a key. It is undefined where the entry unset the key. */
export interface Held {
  value: unknown;
  entry: LogEntry;
}

interface Write extends Held {
  /** The values that the key went through, newest first. */
  trail: Trail;
}

interface Trail {
  value: unknown;
  length: number;
  earlier?: Trail;
}

export interface Values {
  /** In the order in which the keys were first set. A key has several values only where branches differ. */
  byKey: Map<string, Held[]>;
  /** Whether an entry is another, or was made in knowledge of it. */
  follows(later: LogEntry, earlier: LogEntry): boolean;
}

/** Cuts the log into chains, and notes for each entry how far it has seen along each. */
class Ancestry {
  private readonly places = new Map<string, { chain: number; seen: number[] }>();
  private readonly lengths: number[] = [];

  add({ id, parents }: LogEntry): void {
    const { places, lengths } = this;
    const seen: number[] = [];
    for (const parent of parents)
      places.get(parent)?.seen.forEach((count, chain) => {
        seen[chain] = Math.max(seen[chain] ?? 0, count);
      });
    const whole = lengths.findIndex((length, chain) => seen[chain] === length);
    const chain = whole === -1 ? lengths.length : whole;
    seen[chain] = lengths[chain] = (lengths[chain] ?? 0) + 1;
    places.set(id, { chain, seen });
  }

  readonly follows: Values['follows'] = (later, earlier) => {
    const place = this.places.get(earlier.id);
    const seen = place && this.places.get(later.id)?.seen[place.chain];
    return place !== undefined && (seen ?? 0) >= (place.seen[place.chain] ?? 0);
  };
}

/** Whether one branch took all of another's steps, and then more. */
function goesBeyond(long: Trail, short: Trail): boolean {
  if (long.length <= short.length) return false;
  let [a, b]: (Trail | undefined)[] = [long, short];
  while (a && a.length > short.length) a = a.earlier;
  for (; a && b && a !== b; [a, b] = [a.earlier, b.earlier]) if (!isSameJson(a.value, b.value)) return false;
  return true;
}

function standing(writes: readonly Write[]): Held[] {
  const furthest = writes.filter(({ trail }) => !writes.some((other) => goesBeyond(other.trail, trail)));
  // Unsetting a key says nothing about a value that was not there to see.
  return furthest.filter(
    ({ value }, i) => value !== undefined && furthest.findIndex((other) => isSameJson(other.value, value)) === i,
  );
}

/** The newest of a key's writes that an entry knew of. */
function newestKnown(writes: readonly Write[], entry: LogEntry, follows: Values['follows']): Write[] {
  const newest: Write[] = [];
  for (const write of writes.toReversed())
    if (follows(entry, write.entry) && !newest.some((later) => follows(later.entry, write.entry))) newest.push(write);
  return newest;
}

function trailTo(value: unknown, replaced: readonly Write[]): Trail {
  const trails = replaced.map(({ trail }) => trail).sort((a, b) => b.length - a.length);
  const [earlier] = trails;
  // Choosing between two values is no further step.
  return (
    trails.find((trail) => isSameJson(trail.value, value)) ?? { value, length: (earlier?.length ?? 0) + 1, earlier }
  );
}

interface Fold {
  ancestry: Ancestry;
  keys: Map<string, { all: Write[]; live: Write[]; held?: Held[] }>;
  values: Values;
}

const lastFold = memoByPrefix<LogEntry, Fold>((_, last, added) => {
  const ancestry = last?.ancestry ?? new Ancestry();
  const keys: Fold['keys'] = last?.keys ?? new Map();
  const { follows } = ancestry;
  for (const entry of added) {
    ancestry.add(entry);
    if (entry.kind !== KIND) continue;
    const { set = {}, unset = [] } = orRefuse(contentOf(editShape, entry));
    for (const [key, value] of [...Object.entries(set), ...unset.map((name) => [name, undefined] as const)]) {
      const writes = entryOf(keys, key, () => ({ all: [], live: [], held: undefined }));
      const unknown = writes.live.filter((write) => !follows(entry, write.entry));
      const replaced = unknown.length === 0 ? writes.live : newestKnown(writes.all, entry, follows);
      const write = { value, entry, trail: trailTo(value, replaced) };
      writes.all.push(write);
      writes.live = [...unknown, write];
      writes.held = undefined;
    }
  }
  const byKey: Values['byKey'] = new Map();
  for (const [key, writes] of keys) {
    writes.held ??= standing(writes.live);
    if (writes.held.length > 0) byKey.set(key, writes.held);
  }
  return { ancestry, keys, values: { byKey, follows } };
});

/** Takes the entries in order. A value stands until an entry that knew of it replaces it. Treat the answer as read-only. */
export const foldValues = (entries: readonly LogEntry[]): Values => lastFold(entries).values;

/** The entry that gives these values, or null where they stand. A key that `owns` rejects is a later release's, and stays. */
export function entryFor(
  wanted: ReadonlyMap<string, unknown>,
  now?: Values,
  owns: (key: string) => boolean = () => true,
): NewEntry | null {
  const set = [...wanted].filter(([key, value]) => {
    const [held, rival] = now?.byKey.get(key) ?? [];
    return value !== undefined && (rival || !isSameJson(held?.value, value));
  });
  const unset = [...(now?.byKey.keys() ?? [])].filter((key) => wanted.get(key) === undefined && owns(key));
  if (set.length + unset.length === 0) return null;
  return { kind: KIND, ...(set.length > 0 && { set: Object.fromEntries(set) }), ...(unset.length > 0 && { unset }) };
}

/** A key's values, each checked against its shape. */
export const heldAt = <T>({ byKey }: Values, key: string, shape: z.ZodMiniType<T>): { value: T; entry: LogEntry }[] =>
  (byKey.get(key) ?? []).map(({ value, entry }) => {
    const parsed = shape.safeParse(value);
    return parsed.success ? { value: parsed.data, entry } : refuse(damagedAt(key, entry));
  });

export const valuesAt = <T>(values: Values, key: string, shape: z.ZodMiniType<T>): T[] =>
  heldAt(values, key, shape).map(({ value }) => value);

/** The names under a prefix: `task` gives `1` for the key `task:1`. */
export const namesUnder = ({ byKey }: Values, prefix: string): string[] =>
  [...byKey.keys()].filter((key) => key.startsWith(`${prefix}:`)).map((key) => key.slice(prefix.length + 1));

/** Tests whether a key is one of these, or a name under one. */
export const keysOf =
  (...prefixes: string[]) =>
  (key: string): boolean =>
    prefixes.includes(key.split(':', 1)[0] as string);
