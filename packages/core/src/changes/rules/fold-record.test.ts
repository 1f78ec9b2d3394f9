import { expect, test } from 'vitest';
import { inOrder } from '../../store/rules/log-entries.ts';
import { foldValues } from '../../store/rules/values.ts';
import { foldRecord, recordEntry } from './fold-record.ts';

const phase = (value, more = {}) => ({ 'field:phase': value, ...more });
const mark = (digest) => ({ entered: { digest, commit: null } });
const approval = (by) => ({ 'approval:plan': [{ by, via: 'host', at: '', files: {} }] });
const entry = (id, parents, set) => {
  const data = {
    set: JSON.parse(JSON.stringify(set)),
    unset: Object.keys(set).filter((key) => set[key] === undefined),
  };
  return { id, parents, kind: 'values', data, file: 'log', line: 1 };
};
const ROOT = entry('r', [], phase('verify', { schema: 's', 'field:note': null, ...approval('old') }));
const branch = (name, sets, from = 'r') =>
  sets.map((set, i) => entry(`${name}${i}`, [i ? `${name}${i - 1}` : from], set));
const valuesOf = (...entries) => foldValues(inOrder([ROOT, ...entries.flat()]));

test.each([
  ['one moved', [phase('ready')], [{ 'field:note': 'n' }], { state: { phase: 'ready', note: 'n' } }, []],
  ['both moved alike', [phase('ready')], [phase('ready')], { state: { phase: 'ready' } }, []],
  ['one went further', [phase('ready'), phase('done')], [phase('ready')], { state: { phase: 'done' } }, []],
  ['one went on, and back', [phase('ready'), phase('build')], [phase('ready')], { state: { phase: 'build' } }, []],
  [
    'they met again',
    [phase('build'), phase('verify'), phase('ready')],
    [phase('ready')],
    { state: { phase: 'ready' } },
    [],
  ],
  [
    'one left the phase in which the other marked the source',
    [phase('ready', mark('a')), phase('build', { entered: undefined })],
    [phase('ready', mark('b'))],
    { entered: undefined },
    [],
  ],
  ['they went apart', [phase('ready')], [phase('build')], {}, ['phase']],
  ['one came back while the other left', [phase('build'), phase('verify')], [phase('ready')], {}, ['phase']],
  ['they set a field differently', [{ 'field:note': 'a' }], [{ 'field:note': 'b' }], {}, ['note']],
  ['an event stamped two days', [phase('ready', { 'field:on': 1 })], [phase('ready', { 'field:on': 2 })], {}, []],
  ['both approved', [approval('ann')], [approval('bo')], { approvals: { plan: { parallel: [{}] } } }, []],
  [
    'one approved as it lapsed',
    [approval('ann')],
    [{ 'approval:plan': undefined }],
    { approvals: { plan: { by: 'ann' } } },
    [],
  ],
  [
    'both reworked',
    [{ reworks: 1, spent: ['a'] }],
    [{ reworks: 1, spent: ['b'] }, { reworks: 2 }],
    { reworks: 2, staleReports: [expect.anything(), expect.anything()] },
    [],
  ],
  [
    'one saw a task ticked',
    [{ 'task:1\n1\nA': true }],
    [{ 'task:1\n1\nA': false }],
    { tasks: [{ id: '1', text: 'A', done: true }] },
    [],
  ],
])('two branches of which %s', (_, one, two, record, disputed) => {
  for (const [a, b] of ['ab', 'ba']) {
    const folded = foldRecord(valuesOf(branch(a, one), branch(b, two)));
    expect(folded.record).toMatchObject(record);
    expect(folded.disputes.map(({ field }) => field)).toEqual(disputed);
  }
});

test('an approval that lapsed on one branch does not come back with another', () => {
  const values = valuesOf(branch('a', [{ 'approval:plan': undefined }]), branch('b', [{ 'field:note': 'n' }]));
  expect(foldRecord(values).record.approvals).toEqual({});
});

test('a choice of phase brings its branch, settles the dispute, and lets that branch go on', () => {
  const sides = [
    branch('a', [phase('ready', { 'field:result': 'pass' })]),
    branch('b', [phase('build', { 'field:result': 'fail' })]),
  ];
  const { record } = foldRecord(valuesOf(...sides), { phase: 'build' });
  const choice = { ...entry('c', ['a0', 'b0'], {}), data: recordEntry(record, valuesOf(...sides)) };
  expect(foldRecord(valuesOf(...sides, choice, branch('d', [phase('verify')], 'b0')))).toMatchObject({
    record: { state: { phase: 'verify', result: 'fail' } },
    disputes: [],
  });
});

test("a write holds only what changed, and leaves a later release's keys and kinds alone", () => {
  const later = [
    branch('a', [{ 'proof:x': 1, base: null, branch: null, reworks: 0 }]),
    { ...entry('b', ['a0'], { schema: 'x' }), kind: 'new' },
  ];
  const values = valuesOf(...later);
  const { record } = foldRecord(values);
  expect(recordEntry(record, values)).toBeNull();
  expect(recordEntry({ ...record, reworks: 1, approvals: {} }, values)).toEqual({
    kind: 'values',
    set: { reworks: 1 },
    unset: ['approval:plan'],
  });
});
