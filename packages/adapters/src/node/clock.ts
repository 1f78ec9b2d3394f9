// The clock port on the system's time.

import type { Clock } from '@specrail/core';

/** The real time. */
export const systemClock: Clock = {
  now: () => new Date(),
  sleep: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
};
