import { isRecord, jsonLines } from '../../base/json.ts';
import { type Result, result } from '../../base/result.ts';
import { warning } from '../codes.ts';
import type { TraceEvent } from './events.ts';

/** Reads a trace, ours or Superharness's in any of its forms. Lines that are not events give one warning. */
export function parseTrace(text: string, file?: string): Result<TraceEvent[]> {
  const events: TraceEvent[] = [];
  const unreadable: number[] = [];
  for (const { line, data } of jsonLines(text)) {
    const event = toEvent(data);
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

function toEvent(line: unknown): TraceEvent | undefined {
  if (!isRecord(line)) return undefined;
  const { version = 1, ts, timestamp, phase: given, event: name, detail, data, ...extra } = line;
  if (version !== 1 || typeof name !== 'string' || name === '') return undefined;
  const phase = typeof given === 'string' ? given : name.slice(0, Math.max(0, name.indexOf(':')));
  const event = name.startsWith(`${phase}:`) ? name.slice(phase.length + 1) : name;
  const facts = { ...extra, ...(isRecord(detail) && detail), ...(isRecord(data) && data) };
  return {
    ts: textOf(ts ?? timestamp),
    phase,
    event,
    detail: textOf(detail ?? extra.description),
    ...(Object.keys(facts).length > 0 && { data: facts }),
  };
}
