import { expect, test } from 'vitest';
import type { Diagnostic } from '../../base/result.ts';
import { judgeClaims, type SourceClaim } from './source.ts';

const barred = (isAhead: boolean, ...paths: string[]) => ({ barred: { paths, phase: 'p', isAhead } });
const diagnostic: Diagnostic = { code: 'stale', severity: 'error', message: '' };

const PLANNING = { isAtWork: false, ...barred(true, 'a') };
const STALE = { doubts: [{ diagnostic }] };
const REWORKED: Partial<SourceClaim> = { doubts: [{ diagnostic, renewedBy: 'approval' }] };

test.each<[string, Partial<SourceClaim>[], string[]]>([
  ['a plan with source', [PLANNING], ['error source-ahead']],
  ['two plans with source', [PLANNING, PLANNING], ['error source-ahead', 'error source-ahead']],
  ['a plan beside work', [PLANNING, {}], []],
  [
    'a plan beside work that bars the file too',
    [PLANNING, barred(false, 'a')],
    ['error source-ahead', 'error source-changed'],
  ],
  ['a stale proof', [STALE], ['error stale']],
  ['two stale proofs', [STALE, STALE], ['error stale', 'error stale']],
  ['a stale proof beside a fresh one', [STALE, { proved: ['check'] }], []],
  ['a lapsed approval of reworked files beside a check', [REWORKED, { proved: ['check'] }], ['warning stale']],
  ['the same beside an approval', [REWORKED, { proved: ['approval'] }], []],
  ['a stale proof beside work', [STALE, {}], ['warning stale']],
  ['a stale proof beside work that was over', [{ doubts: [{ diagnostic, movedOn: [] }] }, {}], ['error stale']],
  ['a stale proof beside a change that has not begun', [STALE, { isAtWork: false }], ['error stale']],
])('%s', (_, given, expected) => {
  const claims = given.map((claim, i) => ({
    id: `c${i}`,
    isAtWork: true,
    proved: [],
    doubts: [],
    ...barred(false),
    ...claim,
  }));
  expect(judgeClaims(claims).map(({ severity, code }) => `${severity} ${code}`)).toEqual(expected);
});
