import { expect, test } from 'vitest';
import { fileGuard, fileTasksDone } from './file-guards.ts';

const path = 'report.md';
const judge = (guard, text, args = {}) =>
  guard.judge({ state: {}, folder: 'c', change: 'c', files: { [path]: text } }, { path, ...args });
const checks = { verdict: { pass: ['PASS'], fail: ['FAIL'] }, blockingFindings: ['critical'] };

test.each([
  ['# Report\nVerdict: PASS', []],
  ['# Report', [{ code: 'file-missing', need: { kind: 'write', path } }]],
  ['# Report\nFine.', [{ fix: expect.stringContaining('"Verdict: PASS"'), need: { kind: 'write', path } }]],
  ['# Report\nVerdict: FAIL', [{ code: 'artifact-blocks', line: 2 }]],
  ['- [Critical] It leaks\n\nVerdict: PASS', [{ code: 'artifact-blocks', line: 1 }]],
])('the report %j', (text, unmet) => expect(judge(fileGuard, text, checks)).toMatchObject(unmet));

test('a box that is not read as a task is open', () =>
  expect(judge(fileTasksDone, '- [x] A\n\n> - [ ] B')).toMatchObject([{ code: 'open-tasks', line: 3 }]));
