// A clock that moves only when it is told to.

import type { Clock } from '@specrail/core';

/** A clock that moves only when told to, or when something sleeps on it. */
export interface FakeClock extends Clock {
  advance(milliseconds: number): void;
}

/** Makes a clock that stands still until you `advance` it. It starts at noon on 15 January 2026, local time, so that dated folders have one name in every time zone. */
export function fakeClock(start: Date = new Date(2026, 0, 15, 12)): FakeClock {
  let time = start.getTime();
  const advance = (milliseconds: number): void => {
    time += milliseconds;
  };
  return { now: () => new Date(time), sleep: async (milliseconds) => advance(milliseconds), advance };
}
