// Compares two runs.

import { entryOf } from '../../base/memo.ts';
import { literal } from '../../markdown/literal.ts';
import { type Anomaly, anomalyKey, anomalyLabel, duration, pathLine, type TraceSummary } from './summary.ts';

/** How two runs, `a` and `b`, differ. */
export interface TraceDiff {
  /** Same path, events and anomalies. Times may differ. */
  same: boolean;
  onlyInA: string[];
  onlyInB: string[];
  /** The phases of both runs in the order of their first visits, when those orders differ. */
  order: { a: string[]; b: string[] } | null;
  /** The first step at which the paths part, counted from 0. A path that has ended gives null. */
  fork: { step: number; a: string | null; b: string | null } | null;
  /** The events whose counts differ. */
  events: { phase: string; event: string; a: number; b: number }[];
  /** The anomalies whose counts differ. */
  anomalies: (Pick<Anomaly, 'kind' | 'phase' | 'event'> & { a: number; b: number })[];
  /** Milliseconds in each phase. */
  times: { phase: string; a: number; b: number }[];
}

type Pair = { a: number; b: number };

/** Lines up what two summaries count under the same keys. What one of them lacks counts as 0. */
function paired<T>(
  runs: Record<keyof Pair, TraceSummary>,
  counted: (run: TraceSummary) => [key: string, about: T, count: number][],
): (T & Pair)[] {
  const pairs = new Map<string, T & Pair>();
  for (const side of ['a', 'b'] as const) {
    for (const [key, about, count] of counted(runs[side])) {
      const pair: Pair = entryOf(pairs, key, () => ({ ...about, a: 0, b: 0 }));
      pair[side] = count;
    }
  }
  return [...pairs.values()];
}

const differs = ({ a, b }: Pair): boolean => a !== b;

/** Compares the summaries of two runs. */
export function diffTraces(a: TraceSummary, b: TraceSummary): TraceDiff {
  const inA = new Set(a.path);
  const inB = new Set(b.path);
  const order = { a: [...inA].filter((phase) => inB.has(phase)), b: [...inB].filter((phase) => inA.has(phase)) };
  const step = (a.path.length > b.path.length ? a : b).path.findIndex((_, i) => a.path[i] !== b.path[i]);
  const events = paired({ a, b }, ({ phases }) =>
    phases.flatMap(({ phase, events }) =>
      Object.entries(events).map(([event, count]): [string, { phase: string; event: string }, number] => [
        JSON.stringify([phase, event]),
        { phase, event },
        count,
      ]),
    ),
  ).filter(differs);
  const anomalies = paired({ a, b }, (run) =>
    run.anomalies.map(({ count, detail, ...about }) => [anomalyKey({ ...about, detail }), about, count]),
  ).filter(differs);
  return {
    same: step === -1 && events.length === 0 && anomalies.length === 0,
    onlyInA: [...inA].filter((phase) => !inB.has(phase)),
    onlyInB: [...inB].filter((phase) => !inA.has(phase)),
    order: order.a.some((phase, i) => phase !== order.b[i]) ? order : null,
    fork: step === -1 ? null : { step, a: a.path[step] ?? null, b: b.path[step] ?? null },
    events,
    anomalies,
    times: paired({ a, b }, ({ phases }) => phases.map(({ phase, milliseconds }) => [phase, { phase }, milliseconds])),
  };
}

export function diffText(nameA: string, nameB: string, diff: TraceDiff): string {
  const [a, b] = [literal(nameA), literal(nameB)];
  const { same, onlyInA, onlyInB, order, fork } = diff;
  const findings = [
    same && 'The runs have the same path, events and anomalies.',
    fork &&
      `The paths part at step ${fork.step + 1}: ${literal(fork.a ?? 'the end')} against ${literal(fork.b ?? 'the end')}.`,
    onlyInA.length > 0 && `Only in ${a}: ${onlyInA.map(literal).join(', ')}`,
    onlyInB.length > 0 && `Only in ${b}: ${onlyInB.map(literal).join(', ')}`,
    order && `The order differs: ${pathLine(order.a)} against ${pathLine(order.b)}`,
  ].flatMap((line) => (line ? `- ${line}\n` : []));
  const rows = [
    ...diff.events.map((row) => [`${row.event}${row.phase && ` in ${row.phase}`}`, row.a, row.b]),
    ...diff.anomalies.map((row) => [`Anomaly: ${anomalyLabel(row)}`, row.a, row.b]),
    ...diff.times.map((row) => [`Time in ${row.phase || 'no phase'}`, duration(row.a), duration(row.b)]),
  ].map((cells) => `| ${cells.map((cell) => literal(String(cell))).join(' | ')} |\n`);
  return `# ${a} against ${b}\n\n${findings.join('')}\n| | ${a} | ${b} |\n| --- | --- | --- |\n${rows.join('')}`;
}
