// Reads the lines of a trace.

import { isRecord, jsonLines } from '../../base/json.ts';
import { warning } from '../../base/report.ts';
import { type Result, result } from '../../base/result.ts';
import type { TraceEvent } from './events.ts';

/** Lines that are not events give one warning. `inOurForm` rewrites each line of another tool's trace. */
export function parseTrace(
  text: string,
  file?: string,
  inOurForm = (line: Record<string, unknown>) => line,
): Result<TraceEvent[]> {
  const events: TraceEvent[] = [];
  const unreadable: number[] = [];
  for (const { line, data } of jsonLines(text)) {
    const event = isRecord(data) && ownEvent(inOurForm(data));
    if (event) events.push(event);
    else unreadable.push(line);
  }
  if (unreadable.length === 0) return result(events);
  const message = `Lines that this release cannot read as events were left out: ${unreadable.length}.`;
  const fix = 'Write each event as one JSON object with "ts", "phase" and "event", or remove the line.';
  return result(events, [warning('trace-line-unreadable', message, { file, line: unreadable[0], fix })]);
}

/** Two traces as one, by time. Each keeps its own order, so a clock that went back still shows. */
export function interleaved(events: readonly TraceEvent[], others: readonly TraceEvent[]): TraceEvent[] {
  const merged: TraceEvent[] = [];
  let taken = 0;
  for (const event of events) {
    for (let other = others[taken]; other && other.ts < event.ts; other = others[++taken]) merged.push(other);
    merged.push(event);
  }
  return merged.concat(others.slice(taken));
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

function ownEvent({ version = 1, ts, phase, event, detail, data }: Record<string, unknown>): TraceEvent | undefined {
  if (version !== 1 || typeof event !== 'string' || event === '') return undefined;
  return { ts: textOf(ts), phase: textOf(phase), event, detail: textOf(detail), ...(isRecord(data) && { data }) };
}
