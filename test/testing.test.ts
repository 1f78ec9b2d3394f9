import { mergeSpec, parseSpec, unwrap } from 'specrail';
import { buildDelta, buildRequirement, buildSpec, fakeAgent, memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, test } from 'vitest';

const oneStep = (build, guards = []) => ({
  name: 'own',
  artifacts: [{ id: 'tasks', generates: 'tasks.md' }],
  phases: [{ id: 'plan' }, { id: 'build', ...build }],
  events: [{ id: 'start', from: 'plan', to: 'build', guards: ['artifacts-done'] }],
  archive: { guards },
});

describe('runAgent', () => {
  test('is stopped by the write policy, as a real agent is', async () => {
    const project = memoryProject({}, { schemas: [oneStep({ write: { allow: ['docs/**'] } })] });
    expect(await runAgent(project, 'demo', { schema: 'own' })).toBeRefused('write-denied');
    expect(project.fs.snapshot()).not.toHaveProperty(['src/demo.txt']);
  });

  test('runs the task loop that a guard asks for', async () => {
    const project = memoryProject({}, { schemas: [oneStep({}, ['review-complete'])] });
    expect(unwrap(await runAgent(project, 'demo', { schema: 'own' })).archived).toBeDefined();
    expect(unwrap(await project.trace('demo')).map(({ event }) => event)).toContain('review-complete');
  });

  test.each([
    [{ fields: { isolaton: 'branch' } }, 'Did you mean "isolation"?'],
    [{ schema: 'comet-tweak' }, 'has no schema "comet-tweak"'],
    [{ until: 'open' }, 'without entering the phase "open"'],
  ])('does not pass over %j', async (script, words) => {
    const project = memoryProject();
    unwrap(await runAgent(project, 'demo', { schema: 'comet-hotfix', until: 'build' }));
    await expect(runAgent(project, 'demo', script)).rejects.toThrow(words);
    expect(await project.status('demo')).toBeOk();
  });
});

test('fakeAgent takes a plan through a fix round', async () => {
  const project = memoryProject({ 'plan.md': '- [ ] 1.1 First\n- [ ] 1.2 Second\n' });
  project.git.commit();
  const roles = [];
  const finding = { severity: 'important', file: 'src/a.js', line: 3, message: 'It never ends.' };
  const agent = fakeAgent(project, {
    findings: ({ task, role }) => (task === '1.1' && role === 'task-review' ? [finding] : []),
  });
  const onProgress = ({ step }) => roles.push(step.inputs?.task ?? step.role ?? step.kind);
  expect((await project.runPlan('plan.md', { models: ['one'], agent, onProgress })).diagnostics).toEqual([]);
  expect(roles).toEqual([
    '1.1 First',
    'task-review',
    '1.1 First',
    're-review',
    '1.2 Second',
    'task-review',
    'final-review',
    'done',
  ]);
  expect(unwrap(await project.reviewStatus('plan.md')).findings).toMatchObject([
    { file: 'src/a.js', line: 3, status: 'addressed' },
  ]);
});

test('a loop whose every task is skipped ends', async () => {
  const project = memoryProject({ 'plan.md': '- [ ] 1.1 First\n' });
  project.git.commit();
  const run = () =>
    project.runPlan('plan.md', {
      models: ['one'],
      agent: () => 'Status: BLOCKED',
      decide: () => ({ choice: 'skip', reason: 'Not wanted' }),
    });
  for (const outcome of [await run(), await run()])
    expect(unwrap(outcome)).toMatchObject({ kind: 'done', skipped: ['1.1'] });
});

test('the builders take finished blocks, lists of scenarios and declared losses', () => {
  const spec = buildSpec([buildRequirement({ name: 'Borrow', scenarios: ['Free', 'Lost'] })]);
  expect(unwrap(parseSpec(spec)).requirements).toMatchObject([
    { name: 'Borrow', scenarios: [{ name: 'Free' }, { name: 'Lost' }] },
  ]);
  const modified = [{ name: 'Borrow', scenarios: ['Free'] }];
  expect(mergeSpec(spec, buildDelta({ modified }))).toBeRefused('scenario-dropped');
  expect(mergeSpec(spec, buildDelta({ modified, dropped: { Borrow: { scenarios: ['Lost'] } } }))).toBeOk();
});

test('a matcher says what it needs, also under not', () => {
  expect(() => expect(memoryProject().overview()).not.toBeOk()).toThrow('await it');
  expect(() => expect({ changes: [] }).not.toReport('no-deltas')).toThrow('not its value');
});

test('the shortest replies in the manual are read', async () => {
  const project = memoryProject({ 'plan.md': '- [ ] 1.1 First\n' });
  project.git.commit();
  const replies = {
    'task-review': 'Spec Compliance: ✅\nTask quality: Approved\n- [Important] src/a.ts:3 - what is wrong',
    're-review': '- F1: ADDRESSED',
    'final-review': 'Ready to merge: Yes',
  };
  const agent = (step, options) => replies[step.role] ?? fakeAgent(project)(step, options);
  expect(await project.runPlan('plan.md', { models: ['one'], agent })).toMatchObject({
    value: { kind: 'done' },
    diagnostics: [],
  });
  expect(unwrap(await project.reviewStatus('plan.md')).findings).toMatchObject([
    { severity: 'important', status: 'addressed' },
  ]);
});
