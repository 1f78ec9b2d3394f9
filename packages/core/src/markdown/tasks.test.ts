import { expect, test } from 'vitest';
import { scan } from './scan.ts';
import { findTask, parseTasks, progressOf } from './tasks.ts';
import { withUnreadBoxes } from './unread-boxes.ts';

const read = (text) => parseTasks([{ path: 'tasks.md', text }]);

test.each([
  ['T001 [P] Sort', 'T001'],
  ['**T001** Sort', 'T001'],
  ['[T1] Sort', 'T1'],
  ['A-1: Sort', 'A-1'],
  ['F.2 Sort', 'F.2'],
  ['2b.1 Sort', '2b.1'],
  ['CHK005 Sort', 'CHK005'],
  ['任务一：排序', '一'],
  ['**Task 3:** Sort', '3'],
  ['Task Final: Sort', 'Final'],
  ['EC2 hosts', '#1'],
  ['UTF-8 names', '#1'],
  ['K8s jobs', '#1'],
  ['Task a worker', '#1'],
  ['任务一览', '#1'],
])('%j has the id %s', (text, id) => expect(read(`- [ ] ${text}\n`).tasks).toMatchObject([{ id, text }]));

test.each(['T002', 't002', '#2', 'Task T002'])('a task is found as %j', (id) =>
  expect(findTask(read('- [ ] T001 A\n- [ ] T002 B\n').tasks, id)).toMatchObject({ value: { line: 2 } }),
);

test.each(['* ', '\\* ', ' \\* ', ' * ', '*'])('the star in %j makes a task optional', (star) =>
  expect(read(`- [ ]${star}2.2 Test\r\n`).tasks).toMatchObject([{ id: '2.2', text: '2.2 Test', optional: true }]),
);

test.each([' *Really* do it', '**2.2** Do it', '*2.2* Do it'])('the emphasis in %j does not', (text) =>
  expect(progressOf(read(`- [ ]${text}\n`).tasks)).toEqual({ total: 1, done: 0 }),
);

test('an optional task counts once it is done', () =>
  expect(progressOf(read('- [ ] A\n- [ ]* B\n- [x]* C\n').tasks)).toEqual({ total: 2, done: 1 }));

const seenByGates = (text) => withUnreadBoxes([{ path: 'tasks.md', text }], read(text).tasks).map(({ id }) => id);

test('a legend is no task, but a task with its tag for a box is', () =>
  expect(seenByGates('- [P] T001 Sort\n\n## Notes\n- [P] tasks = different files\n')).toEqual(['T001']));

test('the boxes of a quoted file are examples, and those after it are tasks', () => {
  const text = '```md\n```sh\na\n```\n- [ ] Quoted\n```\n- [ ] 1.1 Real\n\n```\nb\n```\n';
  expect([seenByGates(text), read(text).diagnostics]).toEqual([['1.1'], []]);
  expect(scan(text).verbatim[0].end, 'a spec is read as CommonMark').toBe(text.indexOf('\n- [ ] Quoted'));
});

test('a box that a fence may hide stays open', () => {
  const text = '- [x] 1.1 A\n\n```sh\na\n- [ ] 1.2 B\n```sh\nb\n```\n';
  expect(seenByGates(text)).toEqual(['1.1', 'line 5']);
  expect(read(text).diagnostics).toMatchObject([{ code: 'fence-ambiguous', line: 3 }]);
});
