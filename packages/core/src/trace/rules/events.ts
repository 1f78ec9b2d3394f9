// The format of a trace's events.

import type { Diagnostic } from '../../base/result.ts';
import { withLines } from '../../base/text.ts';
import type { EventData } from '../../features.ts';

/** One line of a trace. */
export interface TraceEvent {
  /** ISO time. */
  ts: string;
  /** The phase in which it happened. */
  phase: string;
  /** Such as `transition`, `refusal`, `waiver`, `check`, `approval`, `set` or `archive`. */
  event: string;
  /** For people. */
  detail: string;
  /** For programs. A transition has `event`, `from` and `to`; a refusal has `action` and `codes`. */
  data?: Record<string, unknown>;
}

/** An event before it is given its time and place. */
export type NewEvent<Name extends keyof EventData = keyof EventData> = {
  [N in Name]: { event: N /** For people. */; detail: string } & (EventData[N] extends undefined
    ? { data?: undefined }
    : { data: EventData[N] });
}[Name];

/** One of the library's own events. Testing `event` tells the compiler what `data` holds. */
export type TracedEvent<Name extends keyof EventData = keyof EventData> = NewEvent<Name> &
  Pick<TraceEvent, 'ts' | 'phase'>;

/** What `onEvent` hears. `change` is null for a workspace, and for a plan that belongs to no change. */
export type ProjectEvent<Name extends keyof EventData = keyof EventData> = TracedEvent<Name> & {
  change: string | null;
};

/** The trace's text with one more event. Each line carries its format version. */
export const appendEvent = (trace: string, event: TraceEvent): string =>
  withLines(trace, [JSON.stringify({ version: 1, ...event })]);

/** The event of a refused call. It has codes and no messages, since those can hold a command's output. */
export function refusalEvent(action: string, diagnostics: readonly Diagnostic[]): NewEvent<'refusal'> {
  const codes = [...new Set(diagnostics.map(({ code }) => code))];
  return { event: 'refusal', detail: `${action}: ${codes.join(', ')}`, data: { action, codes } };
}
