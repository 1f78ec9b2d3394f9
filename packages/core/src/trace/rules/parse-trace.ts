// Reads the lines of a trace.

import { isRecord, jsonLines } from '../../base/json.ts';
import { warning } from '../../base/report.ts';
import { type Diagnostic, type Result, result } from '../../base/result.ts';
import { inOrder, type LogPart, type NewEntry } from '../../store/rules/log-entries.ts';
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
  return result(events, leftOut(unreadable.map((line) => ({ file, line }))));
}

function leftOut(places: readonly { file?: string; line?: number }[]): Diagnostic[] {
  const [first] = places;
  if (!first) return [];
  const message = `Lines that this release cannot read as events were left out: ${places.length}.`;
  const fix = 'Write each event as one JSON object with "ts", "phase" and "event", or remove the line.';
  return [warning('trace-line-unreadable', message, { file: first.file, line: first.line, fix })];
}

export const eventEntry = ({ ts, ...event }: TraceEvent): NewEntry => ({ kind: 'event', at: ts, ...event });

/** The events of a shared log. A damaged line hides no other. */
export function eventsOf(parts: readonly LogPart[]): Result<TraceEvent[]> {
  const entries = inOrder(parts.flatMap((part) => part.entries)).filter(({ kind }) => kind === 'event');
  const events = entries.flatMap(({ data }) => ownEvent({ ...data, ts: data.at }) ?? []);
  return result(events, leftOut(parts.flatMap(({ faults }) => faults)));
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
