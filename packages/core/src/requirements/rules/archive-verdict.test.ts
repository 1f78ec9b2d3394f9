import { expect, test } from 'vitest';
import { unwrap } from '../../base/error.ts';
import { BUILT_IN_GUARDS } from '../../guards.ts';
import { parseSchema } from '../../standalone.ts';
import { archiveVerdict, withPathsMoved } from './archive-verdict.ts';

const schema = unwrap(
  parseSchema({
    name: 'flow',
    artifacts: [{ id: 'tasks', generates: 'tasks.md' }],
    state: { fields: { report: { type: 'path' }, plan: { type: 'path' }, note: {} } },
    phases: [{ id: 'build' }, { id: 'ship' }],
    events: [{ id: 'built', from: 'build', to: 'ship' }],
    archive: { guards: ['evidence'] },
  }),
);
const fault = (code) => ({ code, severity: 'error', message: code });
const check = (status) => [{ name: 'test', command: 'test', status, changed: [] }];
const tasks = [{ id: '1', text: '1 Do it', done: false, file: 'tasks.md', line: 1 }];

function verdict({ action = 'archive', merge = [], isEmpty = false, others = [], accept = [], phase = 'ship', facts }) {
  const known = {
    change: 'c',
    folder: 'openspec/changes/c',
    schema,
    state: { phase },
    tasks: [],
    deletedTasks: [],
    alteredGates: [],
    checks: check('fresh'),
    checksDue: [],
    coverage: { scenarios: [], due: [], unread: [] },
    testNotes: [],
    alteredChecks: [],
    ...facts,
  };
  const situation =
    action === 'diff' ? undefined : { facts: known, guards: BUILT_IN_GUARDS, boundBranch: null, watchesSource: false };
  return archiveVerdict({
    action,
    merge: { diagnostics: merge.map(fault), isEmpty },
    situation,
    others: others.map(fault),
    accept,
  });
}

test.each([
  [
    'every obstacle at once',
    { merge: ['conflict'], facts: { tasks, checks: check('stale') }, others: ['archive-exists'] },
    ['conflict', 'open-tasks', 'evidence-stale', 'archive-exists'],
  ],
  ['a conflict, which cannot be accepted', { merge: ['conflict'], accept: ['conflict'] }, ['conflict']],
  [
    'a taken name, which cannot be accepted',
    { others: ['archive-exists'], accept: ['archive-exists'] },
    ['archive-exists'],
  ],
  ['another phase, which cannot be accepted', { phase: 'build', accept: ['wrong-phase'] }, ['wrong-phase']],
  [
    'another phase with its tasks, and no later guard',
    { phase: 'build', facts: { tasks, checks: null } },
    ['wrong-phase', 'open-tasks'],
  ],
  [
    'a loss that the waiver does not name',
    { merge: ['text-dropped', 'scenario-dropped'], accept: ['text-dropped'] },
    ['scenario-dropped'],
  ],
  ['an archive with no deltas', { merge: ['no-deltas'] }, ['no-deltas']],
  ['a sync with nothing to do', { action: 'sync', merge: ['no-deltas'], isEmpty: true }, ['no-deltas']],
  ['a sync with a conflict', { action: 'sync', merge: ['conflict', 'no-deltas'] }, ['conflict']],
  ['a sync past the guards', { action: 'sync', facts: { checks: check('failed') } }, ['evidence-failed']],
  ['a sync from another phase', { action: 'sync', phase: 'build' }, ['wrong-phase']],
  ['a diff that would lose text', { action: 'diff', merge: ['text-dropped'] }, ['text-dropped']],
])('refuses %s', (_, given, expected) => {
  const { ok, diagnostics } = verdict(given);
  expect([ok, diagnostics.flatMap(({ severity, code }) => (severity === 'error' ? code : []))]).toEqual([
    false,
    expected,
  ]);
});

const WAIVABLE = ['scenario-dropped', 'text-dropped', 'delta-unapplied', 'stale-text', 'no-deltas', 'git-failed'];

test.each([
  ['a sound change', {}, []],
  ['a diff in any phase', { action: 'diff', phase: 'build' }, []],
  ['a sync that takes back its last delta', { action: 'sync', merge: ['no-deltas'] }, []],
  [
    'what was accepted, with a waiver for each',
    { merge: WAIVABLE, facts: { tasks }, accept: [...WAIVABLE, 'open-tasks'] },
    [...WAIVABLE, 'open-tasks'],
  ],
  ['a project with no checks, and says so', { facts: { checks: 'none' } }, ['checks-none']],
])('passes %s', (_, given, marks) => {
  expect(unwrap(verdict(given)).map(({ event, data }) => data.code ?? event)).toEqual(marks);
});

test('only paths into the change follow it to the archive', () => {
  const state = { report: 'changes/c/report.md', plan: 'changes/c2/plan.md', note: 'changes/c/x' };
  expect(withPathsMoved(schema, state, 'changes/c', 'archive/c')).toEqual({ ...state, report: 'archive/c/report.md' });
});
