// The three versions in a merge, and what happens where two of them disagree.

import type { Dialect } from '../grammar/dialect.ts';

/** Which text wins where both sides changed the same sentence, step or row. */
export type Side = 'current' | 'incoming';

export const SIDES: readonly Side[] = ['current', 'incoming'];

/** Text that both sides changed. Null stands for text that is absent. */
export interface Conflict {
  where: string;
  base: string | null;
  current: string | null;
  incoming: string | null;
}

export interface Merging {
  dialect: Dialect;
  conflicts: Conflict[];
  /** Settles each conflict in place of recording it. */
  take?: Side;
  /** Whether the delta declares this scenario as dropped, so that no incoming one is inferred to continue it. */
  isDropped?: (title: string) => boolean;
}

export interface Versions<T> {
  base: T;
  current: T;
  incoming: T;
}

export const eachOf = <T, U>({ base, current, incoming }: Versions<T>, map: (version: T) => U): Versions<U> => ({
  base: map(base),
  current: map(current),
  incoming: map(incoming),
});

/** The side that changed, or undefined when both did, in different ways. */
export function changedSide<T>(
  { base, current, incoming }: Versions<T>,
  same: (a: T, b: T) => boolean,
): Side | undefined {
  if (same(base, incoming)) return 'current';
  if (same(base, current)) return 'incoming';
  return same(current, incoming) ? 'current' : undefined;
}

export function settle<T>(
  merging: Merging,
  where: string,
  versions: Versions<T>,
  show: (version: T) => string | null,
): T {
  if (!merging.take) merging.conflicts.push({ where, ...eachOf(versions, show) });
  return versions[merging.take ?? 'current'];
}
