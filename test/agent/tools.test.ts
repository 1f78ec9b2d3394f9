import { unwrap } from 'specrail';
import { agentTools, callTool } from 'specrail/adapters';
import { buildDelta, fakeAgent, memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { codesOf } from '../support.ts';
import { before, driven, FOLDER, textOf } from '../workflow/support.ts';
import { startCost } from './cost.mjs';

const change = 'demo';
const TASKS = `${FOLDER}/tasks.md`;
const must = async (project, name, input, options) => unwrap(await callTool(project, name, input, options));

test('every start costs at most 19 kB, of which the tool list is 13', async () => {
  const cost = await startCost();
  expect(cost.tools).toBeLessThanOrEqual(13_000);
  expect(Object.values(cost).reduce((sum, one) => sum + one)).toBeLessThanOrEqual(19_000);
});

test.each([
  ['change', { action: 'select' }],
  ['change', { action: 'set', fields: [{ name: 'tdd_mode', value: 'tdd' }] }],
  ['change', { action: 'handoff' }],
  ['change', { action: 'abandon', reason: 'Not wanted' }],
  ['tasks', { task: '1.1' }],
  ['checks', {}],
  ['advance', {}],
  ['approve', { approval: 'upgrade' }],
  ['repair', { action: 'rebindBranch' }],
  ['review', { action: 'start' }],
])('%s %j answers with what next would give', async (name, input) => {
  const project = await driven('comet-hotfix', 'build');
  const { next } = await must(project, name, { change, ...input });
  expect(next).toEqual(await must(project, 'next', { change }));
});

describe('advance', () => {
  test('runs the checks and moves on, and stops at a failure with its output', async () => {
    const project = await driven('comet-hotfix', (step) => step.kind === 'check');
    project.run.outcomes = () => ({ exitCode: 1, output: '2 tests failed' });
    const failed = await callTool(project, 'advance', { change });
    expect(failed).toMatchObject({ value: { did: ['checks: build (failed)'], next: { kind: 'mend' } } });
    expect(failed.diagnostics[0].message).toContain('2 tests failed');
    project.run.outcomes = () => undefined;
    project.fs.put({ 'src/app.js': 'mended\n' });
    expect((await must(project, 'advance', { change })).did).toEqual([
      'checks: build',
      'build-complete',
      'checks: test',
    ]);
  });

  test('leaves each phase to the user where they want that', async () => {
    const project = await driven('comet-hotfix', before('build-complete'));
    unwrap(await project.set(change, { auto_transition: false }));
    expect(await must(project, 'advance', { change })).toMatchObject({
      did: ['build-complete'],
      next: { auto: false },
    });
  });

  test('does not run through a phase that has no guard', async () => {
    const phases = ['talk', 'think', 'rest'];
    const events = phases.slice(1).map((to, i) => ({ id: `to-${to}`, from: phases[i], to }));
    const project = memoryProject(
      {},
      {
        schemas: [
          {
            name: 'own',
            artifacts: [{ id: 'notes', generates: 'notes.md', optional: true }],
            phases: phases.map((id) => ({ id })),
            events,
          },
        ],
      },
    );
    unwrap(await project.createChange(change, { schema: 'own' }));
    expect((await must(project, 'advance', { change })).did).toEqual(['to-think']);
  });

  test('binds a report that was just written, so that its verdict cannot be turned', async () => {
    const project = await driven('agent-openspec', ({ artifact }) => artifact === 'code-review');
    project.fs.put({ [`${FOLDER}/review.md`]: 'It leaks.\n\nVerdict: FAIL\n' });
    expect((await must(project, 'advance', { change })).next).toMatchObject({
      kind: 'mend',
      role: 'implementation-worker',
    });
    project.fs.put({ [`${FOLDER}/review.md`]: 'It is fine.\n\nVerdict: PASS\n' });
    expect(await project.archive(change)).toBeRefused('verdict-overturned');
  });

  test('has a delta that cannot be merged mended before the user is asked', async () => {
    const project = await driven('comet-full', (step) => step.kind === 'approval');
    project.fs.put({ [`${FOLDER}/specs/a/spec.md`]: buildDelta({ modified: ['Gone'] }) });
    expect((await must(project, 'advance', { change })).next).toMatchObject({ kind: 'fix' });
  });
});

describe('an agent that is bound', () => {
  test('to a change needs no id, and reaches no other', async () => {
    const project = await driven('comet-hotfix', 'build');
    unwrap(await runAgent(project, 'other', { schema: 'comet-hotfix', until: 'build' }));
    const plan = 'openspec/changes/other/tasks.md';
    unwrap(await project.startReview(plan, { models: ['m'] }));
    const tools = agentTools(project, { change });
    expect(unwrap(await tools.status.execute({})).id).toBe(change);
    for (const [name, input] of [
      ['tasks', { change: 'other', task: '1.1' }],
      ['change', { action: 'create', change: 'third' }],
      ['review', { action: 'next', plan }],
      ['review', { action: 'start', plan }],
      ['repair', { action: 'repair' }],
    ])
      expect(await tools[name].execute(input)).toBeRefused('tool-not-allowed');
    expect(unwrap(await tools.tasks.execute({ task: '1.1' })).tasks).toEqual(['[x] 1.1 Build it']);
  });

  test.each([
    ['agent-openspec', 'implementation-worker', []],
    ['agent-openspec', 'code-reviewer', ['write-denied']],
    ['comet-hotfix', 'implement', []],
    ['comet-hotfix', 'quality-reviewer', ['tool-not-allowed']],
    ['comet-hotfix', 'implemnt', ['role-unknown']],
  ])('under %s to the role %s ticks with %j', async (schema, role, codes) => {
    const project = await driven(schema, 'build');
    expect(codesOf(await callTool(project, 'tasks', { task: '1.1' }, { change, role }))).toEqual(codes);
    expect(textOf(project, TASKS).includes('[x]')).toBe(codes.length === 0);
  });

  test('to a role cannot approve, move or archive, and is told only its own steps', async () => {
    const project = await driven('agent-openspec', 'build');
    const options = { change, role: 'code-reviewer' };
    for (const name of ['approve', 'transition', 'advance', 'archive', 'repair', 'workspace']) {
      expect(agentTools(project, options)).not.toHaveProperty(name);
      expect(await callTool(project, name, {}, options)).toBeRefused('tool-not-allowed');
    }
    expect(await callTool(project, 'change', { action: 'park' }, options)).toBeRefused('field-invalid');
    expect(await must(project, 'next', {}, options)).toMatchObject({ kind: 'done' });
    expect(await must(project, 'next', {}, { change, role: 'implementation-worker' })).toMatchObject({
      kind: 'task',
      instructions: expect.stringContaining('Verify line'),
    });
  });
});

describe('the size of an answer', () => {
  const many = (count, line) => Array.from({ length: count }, (_, i) => line(i + 1)).join('');

  test.each([
    ['tasks', {}],
    ['next', {}],
    ['resume', {}],
    ['instructions', { step: 'apply' }],
    ['mindmap', { action: 'change', of: change, change: undefined }],
    ['change', { action: 'handoff', role: 'implement' }],
    ['change', { action: 'handoff', task: '1.1' }],
    ['archive', { action: 'preview' }],
    ['archive', {}],
  ])('of %s %j has a limit', async (name, input) => {
    const project = memoryProject({ 'openspec/config.yaml': `context: ${'long '.repeat(9000)}\n` });
    unwrap(await project.createChange(change, { request: 'x '.repeat(50_000) }));
    project.fs.put({
      [`${FOLDER}/proposal.md`]: 'Why.\n',
      [`${FOLDER}/design.md`]: 'How.\n',
      [TASKS]: many(5000, (i) => `- [ ] 1.${i} Do the thing numbered ${i}\n`),
      [`${FOLDER}/specs/a/spec.md`]: buildDelta({
        added: many(300, (i) => `R${i},`)
          .split(',')
          .slice(0, -1),
      }),
    });
    const { value = '', diagnostics } = await callTool(project, name, JSON.stringify({ change, ...input }));
    expect(codesOf({ diagnostics })).not.toContain('unknown-key');
    for (const part of [value, diagnostics])
      expect((typeof part === 'string' ? part : JSON.stringify(part)).length).toBeLessThanOrEqual(16_300);
    if (name === 'instructions') expect(value).toMatch(/config\.yaml[\s\S]*<\/instructions>$/);
  });
});

describe("giving up a change, and undoing its archive, are the user's", () => {
  test.each([
    ['abandon', 'build'],
    ['unarchive', undefined],
  ])('%s', async (action, until) => {
    const project = await driven('comet-hotfix', until);
    const input = { action, change, ...(until && { reason: 'Not wanted' }) };
    const files = project.fs.snapshot();
    expect(await callTool(project, 'change', input, { approve: () => false })).toBeRefused('user-declined');
    expect(project.fs.snapshot()).toEqual(files);
    const { next } = await must(project, 'change', input, { approve: ({ approval }) => approval === action });
    expect(next.kind === 'done').toBe(action === 'abandon');
  });
});

test('a fix that only the user may make says so', async () => {
  const project = await driven('comet-full', 'verify');
  const spec = 'openspec/specs/a/spec.md';
  project.fs.put({
    [spec]: '<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n',
    [`${FOLDER}/specs/a/spec.md`]: buildDelta({ added: ['A'] }),
  });
  expect((await must(project, 'next', { change })).summary).toContain(`You may not edit ${spec}`);
});

test("a clarifier's open question goes to the user", async () => {
  const project = await driven('agent-openspec', () => true);
  project.fs.put({ [`${FOLDER}/clarification.md`]: 'Weeks.\n\n## Open Questions\n\n- Five days or seven?\n' });
  expect((await must(project, 'next', { change })).question).toContain('Five days or seven?');
});

test('lint reads the plan that is being written', async () => {
  const project = await driven('comet-full', 'build');
  const { path } = await must(project, 'next', { change });
  project.fs.put({ [path]: '### Task 1: Export\n\n- [ ] Build it\n' });
  expect(await must(project, 'review', { action: 'lint', change })).toMatchObject({ plan: path, tasks: [{ id: '1' }] });
});

test('a change that will need checks says so as it is made', async () => {
  const created = await callTool(memoryProject(), 'change', { action: 'create', change, schema: 'comet-hotfix' });
  expect(codesOf(created, 'warning')).toEqual(['checks-missing']);
});

test('the specs can be searched, listed and shown', async () => {
  const project = await driven('spec-driven');
  expect(await must(project, 'specs', { action: 'list' })).toEqual([expect.stringMatching(/^demo \(1\): Covers/)]);
  const { matches } = await must(project, 'specs', { action: 'search', text: 'demo' });
  const [{ capability, requirement }] = matches;
  expect((await must(project, 'specs', { action: 'show', capability, requirement })).text).toContain('SHALL');
  expect(await must(project, 'specs', { action: 'history', capability, requirement })).toHaveLength(1);
  expect(await callTool(project, 'specs', { action: 'show', capability, requirement: 'dmeo' })).toBeRefused(
    'tool-input',
  );
});

test('a no to conventions is shown to every later session', async () => {
  const project = memoryProject();
  await must(project, 'conventions', { action: 'decline' });
  expect(await must(project, 'conventions', { action: 'read' })).toContain('Do not offer');
});

test("a reviewer with no shell gets the change's diff, committed or not", async () => {
  const project = await driven('agent-openspec', ({ artifact }) => artifact === 'code-review');
  project.git.commit('Build it\n\nAlso renames the helper.');
  project.fs.put({ 'src/app.js': 'two\n' });
  const options = { change, role: 'code-reviewer' };
  expect(await must(project, 'instructions', { step: 'code-review' }, options)).toMatch(/<work>.*src\/app\.js/s);
  const { read } = await must(project, 'review', { action: 'package' }, options);
  expect(textOf(project, read)).toMatch(/Also renames the helper.*\+Work for.*Not yet committed.*-one\n\+two/s);
});

test('a finding that the implementer shows to be wrong can be dismissed', async () => {
  const project = await driven('comet-hotfix', 'build');
  const play = fakeAgent(project, { findings: () => [{ severity: 'important', message: 'It leaks.' }] });
  const agent = (step, options) =>
    step.role === 'fixer' ? '{"status":"BLOCKED","detail":"It is closed."}' : play(step, options);
  unwrap(await project.runPlan(TASKS, { models: ['m'], agent }));
  const { choices, call } = await must(project, 'next', { change });
  expect(choices.dismiss).toContain('wrong');
  const { next } = await must(project, 'review', { ...call.input, choice: 'dismiss', reason: 'It is closed' });
  expect(next.kind).toBe('check');
  expect(unwrap(await project.reviewStatus(TASKS))).toMatchObject({
    done: [{ outcome: 'reviewed' }],
    findings: [{ status: 'dismissed' }],
  });
});
