import { describe, expect, test } from 'vitest';
import { unwrap } from '../../base/error.ts';
import { parseSchema, startWorkflow, transition } from '../../standalone.ts';
import { Unknown } from './facts.ts';
import { advance, enteredPhase, factsOfEvent, judgeEvent, recordAfter } from './transition.ts';

const schema = unwrap(
  parseSchema({
    name: 'flow',
    artifacts: [{ id: 'tasks', generates: 'tasks.md' }],
    state: {
      workflows: { field: 'kind', schemas: { small: 'flow', big: 'other' } },
      fields: {
        kind: { initial: 'small', owner: 'machine' },
        begun: { initial: '$today' },
        mode: { values: ['light', 'full'] },
        result: { values: ['pending', 'failed'], initial: 'pending', owner: 'machine' },
        ticket: { schema: { pattern: '^T-' } },
      },
    },
    approvals: { plan: { question: 'Go?' }, ship: { question: 'Ship?', source: true }, retry: { question: 'Again?' } },
    phases: [{ id: 'plan' }, { id: 'build' }, { id: 'verify' }],
    events: [
      {
        id: 'start',
        from: 'plan',
        to: 'build',
        approves: 'plan',
        guards: [{ use: 'approved', with: { approval: 'plan' } }],
      },
      {
        id: 'peek',
        from: 'plan',
        to: 'build',
        approves: 'plan',
        guards: [{ not: { use: 'approved', with: { approval: 'ship' } } }],
      },
      { id: 'grow', from: 'plan', to: 'design', set: { kind: 'big' } },
      { id: 'built', from: 'build', to: 'verify', guards: ['tasks-done', 'evidence'], set: { mode: '$scale' } },
      { id: 'pause', from: 'build', to: 'build' },
      { id: 'failed', from: 'verify', to: 'build', rework: true, approves: 'retry', set: { result: 'failed' } },
    ],
  }),
);
const at = (phase, state = {}, more = {}) => ({
  state: { ...startWorkflow(schema).state, phase, ...state },
  reworks: 0,
  branch: null,
  ...more,
});
const open = [{ id: '1', text: '1 Do it', done: false, file: 'tasks.md', line: 1 }];
const done = { tasks: [], deletedTasks: [], checks: [{ name: 'test', command: 'test', status: 'fresh', changed: [] }] };
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

test.each([
  ['an event that the schema lacks', at('plan'), 'strat', {}, ['event-unknown']],
  [
    'an event of another phase, whatever is accepted',
    at('plan'),
    'built',
    { facts: done, accept: ['wrong-phase'] },
    ['wrong-phase'],
  ],
  [
    'every guard that fails',
    at('build'),
    'built',
    { facts: { ...done, tasks: open, checks: null } },
    ['open-tasks', 'checks-missing'],
  ],
  [
    'what a waiver does not name',
    at('build'),
    'built',
    { facts: { ...done, tasks: open }, accept: ['evidence-stale'] },
    ['open-tasks'],
  ],
  ['facts that were not given', at('build'), 'built', {}, ['fact-unknown', 'fact-unknown']],
  [
    "an agent's firing of an approval",
    at('plan'),
    'start',
    { by: 'agent', facts: { approvals: {} } },
    ['approval-missing'],
  ],
  ['an approval that is not known, beside one that the host gives', at('plan'), 'peek', {}, ['fact-unknown']],
  [
    'another branch',
    at('build', {}, { branch: 'main' }),
    'pause',
    { facts: { branch: { name: 'dev' } } },
    ['branch-drift'],
  ],
  [
    'a detached HEAD',
    at('build', {}, { branch: 'main' }),
    'pause',
    { facts: { branch: { name: null } } },
    ['branch-drift'],
  ],
  ['a branch that is not known', at('build', {}, { branch: 'main' }), 'pause', {}, ['fact-unknown']],
  ['a value that nobody has checked', at('build', { ticket: 'x' }), 'pause', {}, ['fact-unknown']],
  ['an archive from another phase', at('build'), 'archive', { facts: done }, ['wrong-phase']],
  [
    'an archive with open tasks',
    at('verify'),
    'archive',
    { facts: { ...done, tasks: open, deltaErrors: [] } },
    ['open-tasks'],
  ],
  ['an archive whose merge is not known', at('verify'), 'archive', { facts: done }, ['fact-unknown']],
])('refuses %s', (_, position, event, options, expected) => {
  const outcome = transition(schema, position, event, options);
  expect([outcome.ok, codes(outcome)]).toEqual([false, expected]);
});

const NOTHING = { evidence: false, approvals: [], reports: false };
const few = { tasks: 1, deltaSpecs: 1, changedFiles: 1 };

test.each([
  [
    "takes the host's firing as its approval",
    at('plan'),
    'start',
    {},
    { from: 'plan', to: 'build', reworks: 0, lapsed: NOTHING },
  ],
  ['keeps the other approvals known', at('plan'), 'peek', { facts: { approvals: {} } }, { to: 'build' }],
  [
    'binds the work to its first branch',
    at('plan'),
    'start',
    { facts: { branch: { name: 'dev' } } },
    { branch: 'dev' },
  ],
  [
    'stays bound outside a repository',
    at('build', {}, { branch: 'main' }),
    'pause',
    { facts: { branch: null } },
    { branch: 'main' },
  ],
  [
    'scores a small change',
    at('build'),
    'built',
    { facts: { ...done, counts: few } },
    { state: { phase: 'verify', mode: 'light' } },
  ],
  ['scores an unknown size as full', at('build'), 'built', { facts: done }, { state: { mode: 'full' } }],
  [
    'keeps a mode that was chosen',
    at('build', { mode: 'light' }),
    'built',
    { facts: done },
    { state: { mode: 'light' } },
  ],
  ['names the workflow that it picks', at('plan'), 'grow', {}, { workflow: 'other', to: 'design' }],
  [
    'voids proofs of the source on a rework',
    at('verify'),
    'failed',
    {},
    { reworks: 1, lapsed: { evidence: true, approvals: ['ship', 'retry'], reports: true } },
  ],
  [
    "voids reports after another tool's rework",
    at('build', { result: 'failed' }),
    'pause',
    {},
    { lapsed: { ...NOTHING, reports: true } },
  ],
  [
    'does so only once',
    at('build', { result: 'failed' }, { reworks: 1 }),
    'pause',
    {},
    { reworks: 1, lapsed: NOTHING },
  ],
  ['archives', at('verify'), 'archive', { facts: { ...done, deltaErrors: [] } }, { event: 'archive', to: 'verify' }],
])('%s', (_, position, event, options, expected) => {
  const before = structuredClone(position);
  const step = unwrap(transition(schema, position, event, options));
  expect(step).toMatchObject(expected);
  expect(JSON.parse(JSON.stringify(step))).toEqual(step);
  expect(position).toEqual(before);
});

test('leaves a mark of each leniency, and then of the event', () => {
  const facts = { ...done, tasks: open, checks: 'none' };
  const outcome = transition(schema, at('build'), 'built', {
    facts,
    accept: ['open-tasks', 'checks-none'],
    by: 'agent',
  });
  expect(outcome.diagnostics.map(({ severity }) => severity)).toEqual(['warning', 'info']);
  expect(unwrap(outcome).trace.map(({ event, data }) => [event, data])).toEqual([
    ['waiver', { action: 'built', code: 'open-tasks' }],
    ['checks-none', { action: 'built' }],
    ['transition', { event: 'built', from: 'build', to: 'verify', by: 'agent' }],
  ]);
});

test('leaves no mark of a mere warning', () => {
  const gated = unwrap(parseSchema({ name: 'gated', artifacts: schema.artifacts, archive: { guards: ['mine'] } }));
  const guards = { mine: () => ({ code: 'mine', severity: 'warning', message: 'Mind.' }) };
  const { trace } = unwrap(
    transition(gated, startWorkflow(gated), 'archive', { guards, facts: { ...done, deltaErrors: [] } }),
  );
  expect(trace.map(({ event }) => event)).toEqual(['transition']);
});

test('a run goes from step to step on plain values', () => {
  let position = startWorkflow(schema, { today: '2026-01-15' });
  for (const event of ['start', 'built', 'failed', 'built'])
    position = unwrap(transition(schema, position, event, { facts: done }));
  expect(position).toMatchObject({ reworks: 1, state: { phase: 'verify', begun: '2026-01-15', result: 'failed' } });
});

test.each([
  ['Did you mean "checks"?', () => transition(schema, at('build'), 'built', { facts: { check: [] } })],
  ['Did you mean "facts"?', () => transition(schema, at('build'), 'built', { fact: {} })],
  ['parseSchema', () => startWorkflow({ name: 'raw', extends: 'flow' })],
])('says %s for a slip', (words, call) => expect(call).toThrow(words));

describe('stray writes', () => {
  const facts = (strayChanges) => ({
    change: 'c',
    schema,
    state: at('build').state,
    source: { digest: 'd', strayChanges },
  });
  const cause = { code: 'source-unknown', severity: 'error', message: 'No git.' };
  test.each([
    [true, ['a.js'], [['source-changed', 'warning']]],
    [true, new Unknown([cause]), [['source-unknown', 'warning']]],
    [true, [], []],
    [false, ['a.js'], []],
  ])('watched: %s, %j', (watchesSource, stray, expected) => {
    const found = judgeEvent({ facts: facts(stray), guards: {}, boundBranch: null, watchesSource }, {});
    expect(found.map(({ code, severity }) => [code, severity])).toEqual(expected);
  });

  test('are read only where they are watched, and the size only where it is scored', () => {
    const [pause, built] = ['pause', 'built'].map((id) => schema.events.find((event) => event.id === id));
    expect(factsOfEvent(pause, false)).toEqual(['branch', 'fieldErrors']);
    expect(factsOfEvent(built, true)).toEqual(['branch', 'fieldErrors', 'source', 'counts']);
  });
});

describe('the record after an event', () => {
  const record = {
    tasks: ['seen'],
    evidence: ['run'],
    entered: 'old mark',
    // `plan` was given when the schema still had it cover the source.
    approvals: { plan: { source: 'mark' }, ship: { source: 'mark' }, retry: {}, design: {} },
    staleReports: ['a'],
  };
  const after = (phase, id, seen) => {
    const facts = { schema, state: at(phase).state, reworks: 0, branch: { name: 'dev' } };
    const next = advance(
      { facts, boundBranch: null },
      schema.events.find((event) => event.id === id),
      {},
    );
    return recordAfter(record, next, { reports: [], ...seen });
  };

  test('keeps every proof on the way forward', () => {
    expect(after('build', 'pause')).toEqual({ ...record, entered: undefined, branch: 'dev', reworks: 0 });
  });

  test('keeps only approvals of documents on the way back', () => {
    expect(after('verify', 'failed', { reports: ['a', 'b'], entered: 'new mark', tasks: [] })).toEqual({
      tasks: [],
      evidence: [],
      entered: 'new mark',
      approvals: { design: {} },
      staleReports: ['a', 'b'],
      branch: 'dev',
      reworks: 1,
    });
  });
});

test.each([
  [{ files: {}, counts: few }, ['fact-unknown']],
  [{ files: { 'STOP.md': null }, counts: {} }, ['fact-unknown']],
  [{ files: { 'STOP.md': null }, counts: { changedFiles: null } }, ['fact-unknown']],
  [{ files: { 'STOP.md': 'Wait.' }, counts: few }, ['guard-failed']],
  [{ files: { 'STOP.md': null }, counts: few }, []],
])('takes no entry that %j leaves out for absent', (facts, expected) => {
  const gated = unwrap(parseSchema({ name: 'gated', artifacts: schema.artifacts, archive: { guards: ['mine'] } }));
  const guards = { mine: ({ files, counts }) => !files['STOP.md'] && !(counts.changedFiles > 3) };
  const options = { guards, facts: { ...done, deltaErrors: [], ...facts } };
  expect(codes(transition(gated, startWorkflow(gated), 'archive', options))).toEqual(expected);
});

test('no event follows the archive', () => {
  const archived = unwrap(transition(schema, at('verify'), 'archive', { facts: { ...done, deltaErrors: [] } }));
  for (const event of ['archive', 'failed'])
    expect(codes(transition(schema, archived, event))).toEqual(['wrong-phase']);
});

test('a state whose phase the chosen schema lacks is refused', () => {
  expect(codes(enteredPhase(schema, { phase: 'design' }))).toEqual(['wrong-phase']);
});
