import { expect, test } from 'vitest';
import { withSelectorsInStep } from './assignments.ts';
import { gatesArchive, wasSentBack } from './machine.ts';

test.each([
  [{}, false],
  [{ checks: { verifyLines: true } }, false],
  [{ checks: { verifyLines: true, headings: ['Why'] } }, true],
  [{ after: 'apply' }, true],
])('the archive waits for the artifact %j: %s', (artifact, expected) => expect(gatesArchive(artifact)).toBe(expected));

const events = [
  { to: 'build', rework: true, set: { result: 'failed' } },
  { to: 'verify', set: { result: 'failed' } },
];

test.each([
  [{ phase: 'build', result: 'failed' }, true],
  [{ phase: 'build', result: 'pending' }, false],
  [{ phase: 'verify', result: 'failed' }, false],
])('%j shows a rework: %s', (state, expected) => expect(wasSentBack({ events }, state)).toBe(expected));

test.each([
  [{ first: 'a', second: 'a' }, { second: 'b' }, { first: 'b', second: 'b' }],
  [{ second: 'a' }, { second: 'b' }, { second: 'b' }],
  [{ first: 'a', second: 'a' }, { note: 'x' }, { note: 'x' }],
])('the fields that pick the workflow stay in step (%#)', (state, values, expected) => {
  expect(withSelectorsInStep({ state: { workflows: { field: ['first', 'second'] } } }, state, values)).toEqual(
    expected,
  );
});
