import type { Hunk } from '@specrail/core/internal';
import { entryOf } from '@specrail/core/internal';
import { slideRuns } from './slide.ts';

// Many diffs of two texts are equally short. Core's `diffLines` gives any of them; this gives the one that git prints.

export function gitHunks(before: readonly string[], after: readonly string[]): Hunk[] {
  const numbers = new Map<string, number>();
  const [a, b] = [before, after].map((lines) => lines.map((line) => entryOf(numbers, line, () => numbers.size))) as [
    number[],
    number[],
  ];
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a[head] === b[head]) head++;
  let tail = 0;
  while (tail < shorter - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++;

  const removed = new Uint8Array(a.length).fill(1, head, a.length - tail);
  const added = new Uint8Array(b.length).fill(1, head, b.length - tail);
  const [inA, inB] = [worthMatching(a, b, head, tail), worthMatching(b, a, head, tail)];
  matchLines(
    inA.map((i) => a[i] as number),
    inB.map((i) => b[i] as number),
    (x, y) => {
      removed[inA[x] as number] = 0;
      added[inB[y] as number] = 0;
    },
  );
  slideRuns(before, removed, added);
  slideRuns(after, added, removed);

  const hunks: Hunk[] = [];
  for (let x = 0, y = 0; x < a.length || y < b.length; x++, y++) {
    const [from, newFrom] = [x, y];
    while (removed[x]) x++;
    while (added[y]) y++;
    if (x > from || y > newFrom)
      hunks.push({ at: from, removed: before.slice(from, x), added: after.slice(newFrom, y) });
  }
  return hunks;
}

/** A power of two a little above the square root. */
const roughRoot = (n: number): number => 2 ** Math.ceil((32 - Math.clz32(n)) / 2);

/** Leaves out lines that the other text lacks, and commonplace lines, such as blank ones, stranded among those. */
function worthMatching(lines: number[], other: number[], head: number, tail: number): number[] {
  const counts = new Map<number, number>();
  for (const line of other) counts.set(line, (counts.get(line) ?? 0) + 1);
  const commonplace = Math.min(roughRoot(lines.length), 1024);
  const matches = lines.slice(head, lines.length - tail).map((line) => counts.get(line) ?? 0);
  const stranded = (at: number): boolean => {
    let lone = 0;
    let common = 2;
    for (const step of [-1, 1]) {
      const loneBefore = lone;
      for (let distance = 1; distance <= 100; distance++) {
        const count = matches[at + step * distance] ?? -1;
        if (count === 0) lone++;
        else if (count >= commonplace) common++;
        else break;
      }
      if (lone === loneBefore) return false;
    }
    return lone > 3 * common;
  };
  return matches.flatMap((count, i) => (count === 0 || (count >= commonplace && stranded(i)) ? [] : [head + i]));
}

type Box = [left: number, top: number, right: number, bottom: number];

/** Myers' algorithm in linear space. Reports each pair of lines that stays. */
function matchLines(a: number[], b: number[], onMatch: (x: number, y: number) => void): void {
  const size = a.length + b.length + 3;
  const mostCost = Math.max(256, roughRoot(size));
  // How far right the search from each corner has come on the diagonal x - y, which is stored at `zero` plus that.
  const zero = b.length + 1;
  const forward = new Int32Array(size);
  const backward = new Int32Array(size);

  function middle([left, top, right, bottom]: Box): [number, number] {
    const [start, end] = [left - top, right - bottom];
    const isOdd = (start - end) % 2 !== 0;
    const reach = (centre: number, cost: number): [number, number] => {
      const [low, high] = [Math.max(centre - cost, left - bottom), Math.min(centre + cost, right - top)];
      return [low + ((low - centre + cost) & 1), high - ((high - centre + cost) & 1)];
    };
    const on = (found: Int32Array, [low, high]: [number, number], k: number, otherwise: number): number =>
      k < low || k > high ? otherwise : (found[zero + k] as number);
    forward[zero + start] = left;
    backward[zero + end] = right;
    for (let cost = 1; ; cost++) {
      const [aheadBefore, ahead] = [reach(start, cost - 1), reach(start, cost)];
      const [behindBefore, behind] = [reach(end, cost - 1), reach(end, cost)];
      let furthest: [number, number] = [left, top];
      for (let k = ahead[1]; k >= ahead[0]; k -= 2) {
        let x = Math.max(on(forward, aheadBefore, k - 1, -2) + 1, on(forward, aheadBefore, k + 1, -1));
        while (x < right && x - k < bottom && a[x] === b[x - k]) x++;
        forward[zero + k] = x;
        if (isOdd && on(backward, behindBefore, k, Infinity) <= x) return [x, x - k];
        if (x <= right && x - k <= bottom && 2 * x - k > furthest[0] + furthest[1]) furthest = [x, x - k];
      }
      for (let k = behind[1]; k >= behind[0]; k -= 2) {
        let x = Math.min(on(backward, behindBefore, k - 1, Infinity), on(backward, behindBefore, k + 1, Infinity) - 1);
        while (x > left && x - k > top && a[x - 1] === b[x - k - 1]) x--;
        backward[zero + k] = x;
        if (!isOdd && x <= on(forward, ahead, k, -Infinity)) return [x, x - k];
      }
      // Settles for a longer diff, since the shortest would take quadratic time.
      if (cost >= mostCost) return furthest;
    }
  }

  const boxes: Box[] = [[0, 0, a.length, b.length]];
  for (let [left, top, right, bottom] of boxes) {
    while (left < right && top < bottom && a[left] === b[top]) onMatch(left++, top++);
    while (left < right && top < bottom && a[right - 1] === b[bottom - 1]) onMatch(--right, --bottom);
    if (left === right || top === bottom) continue;
    const [x, y] = middle([left, top, right, bottom]);
    if (x + y > left + top) boxes.push([left, top, x, y], [x, y, right, bottom]);
  }
}
