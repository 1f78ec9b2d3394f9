// The clock port, and the date that it gives.

/** The library's only source of time. */
export interface Clock {
  now(): Date;
  /** Used while waiting for a lock. */
  sleep(milliseconds: number): Promise<void>;
}

/** `YYYY-MM-DD` in the local time zone, as OpenSpec dates its folders. */
export function localDate(clock: Pick<Clock, 'now'>): string {
  const now = clock.now();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** A longer delay would make a timer fire at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;
