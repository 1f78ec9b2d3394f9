import { describe, expect, it } from 'vitest';
import { diffText, diffTraces } from './compare.ts';
import { parseTrace } from './parse-trace.ts';
import { summarizeTrace, summaryText } from './summary.ts';

const at = (minute) => new Date(Date.UTC(2026, 0, 1, 0, minute)).toISOString();
const event = (minute, phase, name, data) => ({ ts: at(minute), phase, event: name, detail: '', data });
const move = (minute, name, from, to) => event(minute, from, 'transition', { event: name, from, to });
const PHASES = ['draft', 'build', 'verify', 'ship'];

const straight = [
  event(0, 'draft', 'set'),
  move(5, 'drafted', 'draft', 'build'),
  move(25, 'built', 'build', 'verify'),
  move(30, 'pass', 'verify', 'ship'),
];
const bumpy = [
  ...straight.slice(0, 3),
  move(30, 'verify-fail', 'verify', 'build'),
  event(31, 'build', 'refusal'),
  event(32, 'build', 'refusal'),
  move(40, 'built', 'build', 'verify'),
];

describe('parseTrace', () => {
  it('names the first line that it leaves out', () => {
    const parsed = parseTrace('{"event":"a"}\n{"event":\nnull\n{"version":2,"event":"b"}\n', 'trace.jsonl');
    expect(parsed.value).toHaveLength(1);
    expect(parsed.diagnostics).toMatchObject([
      { code: 'trace-line-unreadable', line: 2, message: expect.stringContaining('3') },
    ]);
  });
});

describe('summarizeTrace', () => {
  it('gives the path and the time in each phase', () => {
    const { path, phases, anomalies } = summarizeTrace(straight, PHASES);
    expect(path).toEqual(PHASES);
    expect(phases.map(({ milliseconds }) => milliseconds / 60_000)).toEqual([5, 20, 5, 0]);
    expect(anomalies).toEqual([]);
  });

  it('counts failures, refusals and returns', () => {
    expect(summarizeTrace(bumpy, PHASES).anomalies.map(({ kind, phase, count }) => [kind, phase, count])).toEqual([
      ['failure', 'verify', 1],
      ['repeated-phase', 'build', 1],
      ['refusal', 'build', 2],
      ['repeated-phase', 'verify', 1],
    ]);
  });

  it('calls a phase skipped only between two that were reached', () => {
    const kinds = (events) => summarizeTrace(events, PHASES).anomalies.map(({ kind, phase }) => `${kind} ${phase}`);
    expect(kinds([move(0, 'jump', 'build', 'ship')])).toEqual(['skipped-phase verify']);
    expect(kinds([])).toEqual([]);
  });

  it('gives no negative time when the clock went back', () => {
    const { phases, anomalies } = summarizeTrace([event(9, 'a', 'x'), event(2, 'a', 'x'), event(10, 'a', 'x')]);
    expect(phases[0].milliseconds).toBe(60_000);
    expect(anomalies).toMatchObject([{ kind: 'clock' }]);
  });

  it('keeps the text of 10,000 events short, and odd names as text', () => {
    const events = Array.from({ length: 10_000 }, (_, i) => event(i, i % 2 ? 'a|<b>' : 'c', '__proto__'));
    const summary = summarizeTrace(events);
    expect(Object.entries(summary.phases[0].events)).toEqual([['__proto__', 5000]]);
    const text = summaryText('run', summary);
    expect(text).toContain('| a\\|\\<b\\> | 5000 |');
    expect(text.length).toBeLessThan(2000);
  });
});

describe('diffTraces', () => {
  const [a, b] = [summarizeTrace(straight), summarizeTrace(bumpy)];

  it('finds a run the same as itself', () => {
    expect(diffTraces(b, b)).toMatchObject({ same: true, fork: null, order: null, events: [], anomalies: [] });
  });

  it('shows where two runs part, and what each has more of', () => {
    const diff = diffTraces(a, b);
    expect(diff).toMatchObject({
      same: false,
      onlyInA: ['ship'],
      onlyInB: [],
      fork: { step: 3, a: 'ship', b: 'build' },
    });
    expect(diff.events).toContainEqual({ phase: 'build', event: 'built', a: 1, b: 2 });
    expect(diff.anomalies).toContainEqual({ kind: 'refusal', phase: 'build', event: 'refusal', a: 0, b: 2 });
    expect(diffText('one', 'two', diff)).toContain('| Time in build | 20 min | 30 min |');
  });

  it('reports a change of order', () => {
    const run = (...phases) => summarizeTrace(phases.map((phase, i) => event(i, phase, 'start')));
    expect(diffTraces(run('x', 'y', 'z'), run('y', 'x')).order).toEqual({ a: ['x', 'y'], b: ['y', 'x'] });
  });
});
