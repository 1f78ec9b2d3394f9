import { unwrap } from 'specrail';
import { memoryProject } from 'specrail/testing';
import { expect, it } from 'vitest';

const withTrace = (lines) => memoryProject({ '.superharness/tasks/login/trace.jsonl': lines.join('\r\n') });

it("reads the forms of Superharness's trace as one", async () => {
  const project = withTrace([
    '\ufeff{"ts":"t1","phase":"check","event":"check:ralph_loop","detail":"blocked"}',
    '',
    '{"timestamp":"t2","phase":"implement","event":"tdd_red","test":"a.test.ts"}',
    '{"ts":"t3","event":"debug:start","description":"why"}',
  ]);
  expect(unwrap(await project.trace('login'))).toEqual([
    { ts: 't1', phase: 'check', event: 'ralph_loop', detail: 'blocked' },
    { ts: 't2', phase: 'implement', event: 'tdd_red', detail: '', data: { test: 'a.test.ts' } },
    { ts: 't3', phase: 'debug', event: 'start', detail: 'why', data: { description: 'why' } },
  ]);
});

it('takes one stop check as normal, and two as a loop', async () => {
  const loop = JSON.stringify({ ts: '2026-01-01T00:00:00Z', phase: 'brainstorm', event: 'ralph_loop' });
  const anomalies = async (lines) => unwrap(await withTrace(lines).traceSummary('login')).anomalies;
  expect(await anomalies([loop])).toEqual([]);
  expect(await anomalies([loop, loop])).toMatchObject([{ kind: 'stop-loop', count: 2 }]);
});
