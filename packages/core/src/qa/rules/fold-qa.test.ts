import { expect, test } from 'vitest';
import { foldValues } from '../../store/rules/values.ts';
import { foldQa, qaEntry } from './fold-qa.ts';

const ISSUE = {
  id: '1',
  service: 'api',
  key: '1',
  severity: 'minor',
  message: 'Slow',
  fixRound: 0,
  regressions: 0,
  regressionsInARow: 0,
};
const RUN = { round: 1, at: '', source: 's', services: [{ name: 'api' }], issues: [] };
const folded = (...runs) =>
  foldQa(
    foldValues(
      runs.map((run, i) => ({
        id: `${i}`,
        parents: [],
        kind: 'values',
        data: qaEntry({ ...RUN, at: `${i}`, ...run }),
      })),
    ),
  );

test.each([
  [{ status: 'fixed' }, { status: 'pending' }, 'pending'],
  [{ status: 'escalated' }, { status: 'claimed' }, 'escalated'],
  [{ status: 'accepted' }, { status: 'escalated' }, 'accepted'],
  [{ status: 'accepted' }, { status: 'pending', message: 'Slower' }, 'escalated'],
  [{ status: 'accepted' }, { status: 'pending', note: 'Handed back by Bo: no' }, 'escalated'],
])('an issue that is %o on one branch and %o on another is %s', (one, two, status) => {
  const runs = [one, two].map((issue) => ({ issues: [{ ...ISSUE, ...issue }] }));
  for (const order of [runs, runs.toReversed()]) expect(folded(...order).issues).toMatchObject([{ status }]);
});

test.each([
  [{}, 's'],
  [{ source: 'other' }, ''],
  [{ services: [{ name: 'api', failure: 'Down' }] }, ''],
])('beside a run with %o, a whole run counts for the source %j', (other, source) => {
  expect(folded({}, other).source).toBe(source);
});

test.each(['"api" exited with 1.\nsecret', 'It holds an error: "secret"'])(
  'the output in %j is not stored',
  (failure) => {
    expect(JSON.stringify(qaEntry({ ...RUN, services: [{ name: 'api', failure }] }))).not.toContain('secret');
  },
);
