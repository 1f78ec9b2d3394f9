import { describe, expect, test } from 'vitest';
import { unwrap } from '../../base/error.ts';
import { BUILT_IN_GUARDS } from '../../guards.ts';
import { parseSchema } from '../../standalone.ts';
import { evaluateGuards, judgeOn, verdictOf } from './evaluate.ts';
import { Unknown } from './facts.ts';
import { guardTable } from './guard.ts';

const schema = unwrap(
  parseSchema({
    name: 'sample',
    artifacts: [{ id: 'notes', generates: 'notes.md' }],
    state: { fields: { risk: { values: ['low', 'high'] } } },
    approvals: { plan: { question: 'Go on?' } },
  }),
);
const CAUSE = { code: 'not-utf8', severity: 'error', message: 'The cause.' };
const unknown = new Unknown([CAUSE]);
const NOTES = 'c/notes.md';
const atNotes = { path: '$change/notes.md' };
const task = (done) => ({ id: '1', text: '1 Do it', done, file: 'c/tasks.md', line: 1 });
const artifact = (status) => [{ id: 'notes', status, generates: NOTES, files: [], missing: [] }];
const check = (status) => [{ name: 'test', command: 'test', status, changed: [] }];
const covered = (row) => ({
  scenarios: [{ capability: 'a', requirement: 'B', scenario: 'C', edit: 'added', tests: [], ...row }],
  due: [],
  unread: [],
});
const source = (strayChanges = []) => ({ digest: 'now', strayChanges });
const loop = (reviewedSource) => [
  { plan: 'p.md', stage: 'finished', ended: 1, skipped: [], newTasks: [], reviewedSource },
];
const qa = (digest) => ({
  qaServices: { ok: true, value: ['lint'], diagnostics: [] },
  lastQaRun: { source: digest, services: [{ name: 'lint' }], issues: [] },
});

/** Each guard's arguments, and the facts on which it passes, fails and is unknown. The last two amend the first. */
const CASES = {
  'artifacts-done': [{}, { artifacts: artifact('done') }, { artifacts: artifact('ready') }, { artifacts: unknown }],
  'tasks-exist': [{}, { tasks: [task(false)] }, { tasks: [] }, { tasks: unknown }],
  'gates-agreed': [
    {},
    { alteredGates: [], agreed: [] },
    { alteredGates: [{ file: 'f', rules: ['r'], key: 'k' }] },
    { alteredGates: unknown },
  ],
  'tasks-done': [{}, { tasks: [task(true)], deletedTasks: [] }, { tasks: [task(false)] }, { deletedTasks: unknown }],
  file: [atNotes, { files: { [NOTES]: 'Text.' } }, { files: {} }, { files: { [NOTES]: unknown } }],
  'file-rewritten': [atNotes, { spentFiles: [] }, { spentFiles: [NOTES] }, { spentFiles: unknown }],
  'file-tasks-done': [atNotes, { files: {} }, { files: { [NOTES]: '- [ ] Do it' } }, { files: { [NOTES]: unknown } }],
  'source-unchanged': [{}, { source: source() }, { source: source(['a.js']) }, { source: source(unknown) }],
  isolated: [
    { field: 'risk' },
    { state: { risk: 'low' }, branch: { name: 'low' }, worktree: { isOnTrunk: false, linkedAt: null } },
    { branch: { name: 'other' } },
    { worktree: unknown },
  ],
  'checks-fresh': [{}, { checksDue: check('fresh') }, { checksDue: check('stale') }, { checksDue: unknown }],
  'scenarios-tested': [
    {},
    { coverage: covered({ status: 'passed' }), testNotes: [] },
    { coverage: covered({ status: 'suspect' }) },
    { coverage: unknown },
  ],
  'test-first': [
    {},
    { coverage: covered({ status: 'passed', red: 'failed' }) },
    { coverage: covered({ status: 'passed' }) },
    { coverage: unknown },
  ],
  'checks-agreed': [
    {},
    { alteredChecks: [{ check: 'test', file: 't.sh', what: 'It was edited', key: 'k' }], agreed: ['k'] },
    { agreed: ['other'] },
    { alteredChecks: unknown },
  ],
  'writes-agreed': [
    {},
    { source: { ...source(['a.js']), strayKey: 'k' }, agreed: ['k'] },
    { agreed: ['other'] },
    { source: source(unknown) },
  ],
  'findings-mended': [
    undefined,
    {
      reports: {
        [NOTES]: { changed: ['a.js'], findings: [{ code: 'artifact-blocks', severity: 'error', message: 'No' }] },
      },
    },
    {
      reports: { [NOTES]: { changed: [], findings: [{ code: 'artifact-blocks', severity: 'error', message: 'No' }] } },
    },
    { reports: { [NOTES]: unknown } },
  ],
  'report-fresh': [
    atNotes,
    { reports: { [NOTES]: { changed: [] } }, agreed: [] },
    { reports: { [NOTES]: { changed: ['a.js'] } } },
    { reports: { [NOTES]: unknown } },
  ],
  touches: [{ paths: 'src/**' }, { changedPaths: ['src/a.js'] }, { changedPaths: ['a.md'] }, { changedPaths: unknown }],
  'capabilities-specified': [
    {},
    { unspecified: [] },
    { unspecified: [{ capability: 'loans', line: 3 }] },
    { unspecified: unknown },
  ],
  evidence: [{}, { checks: check('fresh') }, { checks: check('stale') }, { checks: unknown }],
  approved: [
    { approval: 'plan' },
    { approvals: { plan: { via: 'user', changed: [] }, other: unknown } },
    { approvals: {} },
    { approvals: { plan: unknown } },
  ],
  field: [
    { field: 'risk', is: 'low' },
    { state: { risk: 'low' } },
    { state: { risk: 'high' } },
    { state: { risk: unknown } },
  ],
  'scale-within': [
    { changedFiles: 2 },
    { counts: { changedFiles: 2, tasks: unknown } },
    { counts: { changedFiles: 3 } },
    { counts: { changedFiles: unknown } },
  ],
  'reworks-below': [{ count: 2 }, { reworks: 1 }, { reworks: 2 }, { reworks: unknown }],
  'deltas-merge': [
    {},
    { deltaErrors: [] },
    { deltaErrors: [{ ...CAUSE, code: 'conflict' }] },
    { deltaErrors: unknown },
  ],
  'handoff-fresh': [{}, { isHandoffFresh: true }, { isHandoffFresh: false }, { isHandoffFresh: unknown }],
  'review-complete': [
    {},
    { taskLoops: loop('now'), source: source() },
    { taskLoops: loop('old') },
    { source: unknown },
  ],
  'qa-clean': [{}, { ...qa('now'), source: source() }, qa('old'), { source: unknown }],
};

const guards = guardTable(BUILT_IN_GUARDS, { yes: () => true, no: () => false });

function evaluate(use, facts, table = guards) {
  const given = { change: 'c', folder: 'c', schema, state: {}, reworks: 0, ...facts };
  return evaluateGuards([use], judgeOn(given, table));
}

/** The verdict of each form, where the guard inside passes, fails and is unknown. */
const FORMS = [
  ['plain', (use) => use, ['pass', 'fail', 'unknown']],
  ['not', (use) => ({ not: use }), ['fail', 'pass', 'unknown']],
  ['not not', (use) => ({ not: { not: use } }), ['pass', 'fail', 'unknown']],
  ['any with a failure', (use) => ({ any: ['no', use] }), ['pass', 'fail', 'unknown']],
  ['any with a pass', (use) => ({ any: [use, 'yes'] }), ['pass', 'pass', 'pass']],
  ['all with a pass', (use) => ({ all: ['yes', use] }), ['pass', 'fail', 'unknown']],
  ['all with a failure', (use) => ({ all: [use, 'no'] }), ['fail', 'fail', 'unknown']],
  ['not any', (use) => ({ not: { any: ['no', use] } }), ['fail', 'pass', 'unknown']],
  ['not all', (use) => ({ not: { all: ['no', use] } }), ['pass', 'pass', 'unknown']],
  ['reworded under not', (use) => ({ not: { ...use, code: 'mine', message: 'Mine.' } }), ['fail', 'pass', 'unknown']],
];

test('the table has every built-in guard', () => {
  expect(Object.keys(CASES).sort()).toEqual(Object.keys(BUILT_IN_GUARDS).sort());
});

describe.each(Object.entries(CASES))('%s', (name, [args, passing, ...others]) => {
  const use = { use: name, with: args };
  const situations = [passing, ...others.map((facts) => ({ ...passing, ...facts }))];

  test.each(FORMS)('%s', (_, wrap, expected) => {
    expect(situations.map((facts) => verdictOf(evaluate(wrap(use), facts)))).toEqual(expected);
  });

  test('gives the cause when it is unknown, in place of any wording', () => {
    expect(evaluate({ ...use, code: 'mine', message: 'Mine.' }, situations[2])).toEqual([
      { ...CAUSE, isUnknown: true },
    ]);
  });
});

test.each([
  ['a project that names no checks', 'evidence', { checks: null }],
  ['a check that the project lacks', { use: 'evidence', with: { checks: 'lint' } }, { checks: check('fresh') }],
  ['an empty list of checks', 'evidence', { checks: [] }],
  ['an artifact that the facts leave out', 'artifacts-done', { artifacts: [] }],
  ['a source with no digest', 'source-unchanged', { source: { digest: null, strayChanges: [] } }],
  ['a count that is null', { use: 'scale-within', with: { tasks: 1 } }, { counts: { tasks: null } }],
  ['QA settings that cannot be read', 'qa-clean', { qaServices: { ok: false, diagnostics: [CAUSE] } }],
  ['a guard that does not exist', 'evidense', {}],
])('%s is unknown', (_, use, facts) => {
  expect(verdictOf(evaluate({ not: use }, facts))).toBe('unknown');
});

const fault = { code: 'mine', message: 'No.' };
test.each([
  [true, 'pass'],
  [[], 'pass'],
  [{ ...fault, severity: 'warning' }, 'pass'],
  [[{ ...fault, severity: 'info' }], 'pass'],
  [{ ok: true, value: 1, diagnostics: [] }, 'pass'],
  [false, 'fail'],
  ['No.', 'fail'],
  ['', 'fail'],
  [['No.'], 'fail'],
  [fault, 'fail'],
  [{ ...fault, severity: 'critical' }, 'fail'],
  [new Error('No.'), 'fail'],
  [{ ok: false, diagnostics: [] }, 'fail'],
  [{ ok: false, diagnostics: [{ ...fault, severity: 'warning' }] }, 'fail'],
  [{ ok: true, diagnostics: [fault] }, 'fail'],
  [undefined, 'unknown'],
  [null, 'unknown'],
  [1, 'unknown'],
  [{}, 'unknown'],
  [Promise.resolve(true), 'unknown'],
])("a user's guard that answers %j has the verdict %s", (answer, verdict) => {
  expect(verdictOf(evaluate('mine', {}, guardTable({}, { mine: () => answer })))).toBe(verdict);
});

test("a user's guard is unknown only by the facts that it reads", () => {
  const own = guardTable({}, { mine: ({ files }, { path }) => !files[path]?.includes('TODO') });
  const facts = { files: { a: 'Done.', b: unknown }, tasks: unknown };
  const verdicts = ['a', 'b', 'c'].map((path) => verdictOf(evaluate({ use: 'mine', with: { path } }, facts, own)));
  expect(verdicts).toEqual(['pass', 'unknown', 'pass']);
});

test("a user's guard neither swallows an unknown nor changes what the next guard sees", () => {
  const own = guardTable(BUILT_IN_GUARDS, {
    last: ({ tasks }) => Boolean(tasks.pop()),
    careful(facts) {
      try {
        return facts.checks === 'none';
      } catch {
        return true;
      }
    },
  });
  const facts = { tasks: [task(false)], deletedTasks: [], checks: unknown };
  expect(evaluate({ all: ['last', 'tasks-done'] }, facts, own)).toMatchObject([{ code: 'open-tasks' }]);
  expect(verdictOf(evaluate('careful', facts, own))).toBe('unknown');
});

test.each([
  [
    'file',
    { ...atNotes, frontMatter: { change: '$id' } },
    { files: { [NOTES]: '---\nchange: c\n---\nText.' } },
    'pass',
  ],
  [
    'file',
    { ...atNotes, frontMatter: { change: '$id' } },
    { files: { [NOTES]: '---\nchange: d\n---\nText.' } },
    'fail',
  ],
  ['file', { ...atNotes, frontMatter: { change: '$id' } }, { files: { [NOTES]: 'Text.' } }, 'fail'],
  ['file', { field: 'report' }, { files: {} }, 'fail'],
  ['approved', { approval: 'plan' }, { approvals: { plan: { via: 'agent', changed: [] } } }, 'pass'],
  ['approved', { approval: 'plan' }, { approvals: { plan: { via: 'user', changed: ['a.md'] } } }, 'fail'],
  ['review-complete', { field: 'plan' }, { taskLoops: loop('now'), source: source(), state: { plan: 'p.md' } }, 'pass'],
  ['review-complete', { field: 'plan' }, { taskLoops: loop('now'), source: source(), state: { plan: 'q.md' } }, 'fail'],
  ['qa-clean', {}, { qaServices: { ok: true, value: [] }, lastQaRun: null }, 'fail'],
  ['qa-clean', { ifConfigured: true }, { qaServices: { ok: true, value: [] }, lastQaRun: null }, 'pass'],
  ['artifacts-done', {}, { artifacts: [{ ...artifact('ready')[0], optional: true }] }, 'pass'],
  ['artifacts-done', {}, { artifacts: [{ ...artifact('done')[0], problems: [CAUSE] }] }, 'fail'],
])('%# %s with %j', (use, args, facts, verdict) => {
  expect(verdictOf(evaluate({ use, with: args }, facts))).toBe(verdict);
});
