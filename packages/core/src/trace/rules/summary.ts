// Sums up a run: its path, its times and its anomalies.

import { entryOf } from '../../base/memo.ts';
import { clip, someOf } from '../../base/text.ts';
import { literal } from '../../markdown/literal.ts';
import type { TraceEvent } from './events.ts';

/** Something in a run that deserves a look. Like ones in a phase are counted together. */
export interface Anomaly {
  kind: 'skipped-phase' | 'repeated-phase' | 'failure' | 'refusal' | 'waiver' | 'stop-loop' | 'clock';
  phase: string;
  /** The event's name, where the anomaly is an event. */
  event?: string;
  count: number;
  /** Of the first one. */
  detail: string;
}

/** What happened in one phase, over all its visits. */
export interface PhaseSummary {
  phase: string;
  visits: number;
  /** Up to the event that left it, or the trace's last. */
  milliseconds: number;
  events: Record<string, number>;
}

/** One run at a glance. */
export interface TraceSummary {
  events: number;
  /** The workflow's phases. */
  expected: string[];
  /** The phases as they were entered, returns included. */
  path: string[];
  phases: PhaseSummary[];
  anomalies: Anomaly[];
}

const TROUBLE = /fail|regression|escalated|blocked|unverified/i;

/** The step that an event records: a transition goes by the name of its workflow event. */
const stepOf = ({ event, data }: TraceEvent): string =>
  event === 'transition' && typeof data?.event === 'string' ? data.event : event;

function kindOf(entry: TraceEvent, stopEvents: readonly string[]): Anomaly['kind'] | undefined {
  const { event, data } = entry;
  if (event === 'refusal' || event === 'waiver') return event;
  if (event === 'stop-blocked' || stopEvents.includes(event)) return 'stop-loop';
  const hasFailed = data?.passed === false || (event === 'check' && data?.exitCode !== 0);
  return hasFailed || TROUBLE.test(stepOf(entry)) ? 'failure' : undefined;
}

/** Summarises events in one pass. `expected` is the workflow's phases in order. Another tool's `stopEvents` are an anomaly only when they repeat. */
export function summarizeTrace(
  events: readonly TraceEvent[],
  expected: readonly string[] = [],
  stopEvents: readonly string[] = [],
): TraceSummary {
  const path: string[] = [];
  const phases = new Map<string, Omit<PhaseSummary, 'events'> & { counts: Map<string, number> }>();
  const anomalies = new Map<string, Anomaly>();
  const phaseOf = (phase: string) =>
    entryOf(phases, phase, () => ({ phase, visits: 0, milliseconds: 0, counts: new Map() }));
  const enter = (phase: unknown): void => {
    if (typeof phase !== 'string' || phase === '' || phase === path.at(-1)) return;
    path.push(phase);
    if (++phaseOf(phase).visits > 1)
      add({ kind: 'repeated-phase', phase, detail: `Entered again from ${path.at(-2)}.` });
  };
  const add = (anomaly: Omit<Anomaly, 'count'>): void => {
    entryOf(anomalies, anomalyKey(anomaly), () => ({ ...anomaly, count: 0 })).count++;
  };

  let latest: number | undefined;
  for (const entry of events) {
    const moves = entry.event === 'transition' ? entry.data : undefined;
    const phase = typeof moves?.from === 'string' ? moves.from : entry.phase || (path.at(-1) ?? '');
    const time = Date.parse(entry.ts);
    if (latest !== undefined && time < latest)
      add({ kind: 'clock', phase, detail: `${entry.ts} is before an earlier event.` });
    else if (!Number.isNaN(time)) {
      const current = path.at(-1);
      if (current !== undefined) phaseOf(current).milliseconds += time - (latest ?? time);
      latest = time;
    }
    enter(phase);
    const step = stepOf(entry);
    const { counts } = phaseOf(phase);
    counts.set(step, (counts.get(step) ?? 0) + 1);
    const kind = kindOf(entry, stopEvents);
    if (kind) add({ kind, phase, event: step, detail: clip(entry.detail, 200) });
    enter(moves?.to);
  }

  // Phases before the first event are not skipped: the trace may have begun late.
  const reached = (phase: string): boolean => phases.has(phase);
  for (const phase of expected.slice(expected.findIndex(reached) + 1, expected.findLastIndex(reached) + 1)) {
    if (!reached(phase)) add({ kind: 'skipped-phase', phase, detail: 'A later phase was reached without it.' });
  }
  return {
    events: events.length,
    expected: [...expected],
    path,
    phases: Array.from(phases.values(), ({ counts, ...rest }) => ({ ...rest, events: Object.fromEntries(counts) })),
    anomalies: [...anomalies.values()].filter(({ event = '', count }) => count > 1 || !stopEvents.includes(event)),
  };
}

export const anomalyKey = ({ kind, phase, event }: Omit<Anomaly, 'count'>): string =>
  JSON.stringify([kind, phase, event]);

export const anomalyLabel = ({ kind, phase, event }: Pick<Anomaly, 'kind' | 'phase' | 'event'>): string =>
  `${kind}${event && event !== kind ? ` (${event})` : ''}${phase && ` in ${phase}`}`;

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.round(seconds / 60);
  return seconds < 120 ? `${seconds} s` : minutes < 120 ? `${minutes} min` : `${(minutes / 60).toFixed(1)} h`;
}

const MOST_SHOWN_PHASES = 40;

export const pathLine = (path: readonly string[]): string =>
  someOf(path.map(literal), MOST_SHOWN_PHASES, ' → ') || 'none';

export function summaryText(name: string, { events, expected, path, phases, anomalies }: TraceSummary): string {
  const rows = phases.map(({ phase, visits, milliseconds, events: counts }) => {
    const steps = Object.entries(counts).map(([step, count]) => `${literal(step)} ×${count}`);
    return `| ${literal(phase) || '(none)'} | ${visits} | ${duration(milliseconds)} | ${steps.join(', ')} |`;
  });
  const found = anomalies.map(
    (one) => `- ${literal(anomalyLabel(one))} ×${one.count}${one.detail && `: ${literal(one.detail)}`}`,
  );
  return `${[
    `# Trace of ${literal(name)}`,
    `- Events: ${events}\n- Expected path: ${pathLine(expected)}\n- Actual path: ${pathLine(path)}`,
    ['| Phase | Visits | Time | Events |', '| --- | --- | --- | --- |', ...rows].join('\n'),
    '## Anomalies',
    found.join('\n') || 'None.',
  ].join('\n\n')}\n`;
}
