import { expect, test } from 'vitest';
import { readLedger } from './ledger.ts';

test('reads lines as agents type them', () => {
  const text = [
    '\ufeff# SDD ledger - plan: `C:\\repo\\docs\\plan.md`',
    '- **Task 1:** Complete (commits abc1234..def5678, review clean)',
    'Task 2: minor (deferred): long name',
    'Task 2: fix round 2/5 (1 addressed, 2 open -- leak; race; commits def5678..1234567)',
    'Task 2: parked - leak - ruling: harmless',
    'Task 2: BLOCKED — race',
    'Task 3: complete except for the tests',
    'Task 3: not complete',
    'a note',
  ].join('\r\n');
  expect(readLedger(text, 'docs/plan.md')).toEqual([
    { task: '1', kind: 'complete', base: 'abc1234', head: 'def5678' },
    { task: '2', kind: 'deferred', text: 'long name' },
    { task: '2', kind: 'round', round: 2, open: ['leak', 'race'], base: 'def5678', head: '1234567' },
    { task: '2', kind: 'parked', text: 'leak', ruling: 'harmless' },
    { task: '2', kind: 'blocked', text: 'race' },
  ]);
});

test('reads a round whose open findings have no names', () => {
  const [entry] = readLedger('# SDD ledger — plan: p.md\nTask 1: fix round 1/5 (0 addressed, 2 open)', 'p.md');
  expect(entry).toMatchObject({ round: 1, open: [] });
});

test('reads entries that are wrapped, run together or cover several tasks', () => {
  const text = [
    '# SDD ledger — plan: p.md',
    'Tasks 1-2: complete',
    'Task 3: approved; minor (deferred): the lock is',
    'too wide',
    'Task 3: fix round 1/5 dispatched (resume)',
  ].join('\n');
  expect(readLedger(text, 'p.md')).toEqual([
    { task: '1', kind: 'complete' },
    { task: '2', kind: 'complete' },
    { task: '3', kind: 'deferred', text: 'the lock is too wide' },
  ]);
});

test("leaves another plan's ledger alone", () => {
  expect(readLedger('# SDD ledger — plan: a/tasks.md\nTask 1: complete', 'b/tasks.md')).toBeNull();
  expect(readLedger('Task 1: complete', 'b/tasks.md')).toBeNull();
});
