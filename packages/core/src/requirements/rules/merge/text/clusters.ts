// Groups the two sides' changes to a run of pieces into those that have to be merged together.

import { pushAll } from '../../../../base/result.ts';
import { saysSomething } from '../likeness.ts';
import { SIDES, type Side, type Versions } from '../sides.ts';
import { changesOf, type Replacement } from './changes.ts';
import type { Piece } from './pieces.ts';

/** Changes that cannot be applied on their own, with the span of the base that they cover. */
export interface Cluster {
  from: number;
  to: number;
  changes: (Replacement & { side: Side })[];
}

export function clustersOf({ base, current, incoming }: Versions<Piece[]>): Cluster[] {
  const changes = [
    ...changesOf(base, current).map((change) => ({ ...change, side: 'current' as const })),
    ...changesOf(base, incoming).map((change) => ({ ...change, side: 'incoming' as const })),
  ].sort((a, b) => a.from - b.from || a.to - b.to);
  const clusters: Cluster[] = [];
  const latest: Partial<Record<Side, Replacement>> = {};
  for (const change of changes) {
    const last = clusters.at(-1);
    const other = latest[change.side === 'current' ? 'incoming' : 'current'];
    if (last && (change.from < last.to || (other?.to === change.from && areTied(base, other, change)))) {
      last.to = Math.max(last.to, change.to);
      last.changes.push(change);
    } else clusters.push({ from: change.from, to: change.to, changes: [change] });
    latest[change.side] = change;
  }
  return withMovesWhole(base, clusters);
}

/** Whether neighbouring changes add in one place, add the same text, or hang text under what the first deletes. */
function areTied(base: readonly Piece[], first: Replacement, second: Replacement): boolean {
  const isAddition = second.from === second.to;
  if (isAddition && first.from === first.to) return true;
  if (first.added.length === 0)
    return isAddition && base.slice(first.from, first.to).some(({ depth }) => depth < (second.added[0]?.depth ?? 0));
  const added = new Set(first.added.map(({ key }) => key));
  return second.added.some(({ key }) => added.has(key));
}

function isContested({ changes }: Cluster): boolean {
  const [current, incoming] = SIDES.map((side) =>
    changes.flatMap((one) => (one.side === side ? [one.from, one.to, ...keysIn(one.added)] : [])).join('\n'),
  );
  return Boolean(current && incoming) && current !== incoming;
}

const keysIn = (pieces: readonly Piece[]): string[] =>
  pieces.flatMap(({ units }) => units.map(({ key }) => key)).filter(saysSomething);

/** For each unit that a side took out in one cluster and put in at another, those two in their order. */
function movesOf(side: Side, base: readonly Piece[], clusters: readonly Cluster[]): [number, number][] {
  const own = clusters.map(({ changes }) => changes.filter((change) => change.side === side));
  const arrivals = new Map(
    own.flatMap((changes, at) => keysIn(changes.flatMap(({ added }) => added)).map((key) => [key, at])),
  );
  return own.flatMap((changes, at) =>
    keysIn(changes.flatMap(({ from, to }) => base.slice(from, to))).flatMap((key): [number, number][] => {
      const other = arrivals.get(key) ?? at;
      return other === at ? [] : [[Math.min(at, other), Math.max(at, other)]];
    }),
  );
}

/**
 * A diff sees a move as a removal and an addition. To settle only one of them would lose the piece or have it twice.
 * So where either is contested, they are one cluster with all between them.
 */
function withMovesWhole(base: readonly Piece[], clusters: Cluster[]): Cluster[] {
  const contested = clusters.map(isContested);
  if (!contested.includes(true)) return clusters;
  const reach = clusters.map((_, at) => at);
  for (const [first, last] of SIDES.flatMap((side) => movesOf(side, base, clusters)))
    if (contested[first] || contested[last]) reach[first] = Math.max(reach[first] ?? 0, last);
  const joined: Cluster[] = [];
  let end = -1;
  for (const [at, cluster] of clusters.entries()) {
    const last = joined.at(-1);
    if (last && at <= end) {
      last.to = cluster.to;
      pushAll(last.changes, cluster.changes);
    } else joined.push(cluster);
    end = Math.max(end, reach[at] ?? at);
  }
  return joined;
}
