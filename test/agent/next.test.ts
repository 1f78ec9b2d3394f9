import { unwrap } from 'specrail';
import { fakeAgent, memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { before, CONFIG, driven, FOLDER, textOf } from '../workflow/support.ts';

const TASKS = `${FOLDER}/tasks.md`;
const PLAN = 'docs/superpowers/plans/export.md';
const next = async (project) => unwrap(await project.next('demo'));

async function planned(build_mode, isolation = 'current') {
  const project = await driven('comet-full', 'build');
  const task = (n) => `### Task ${n}: Part ${n}\n\n- [ ] Test it\n- [ ] Build it\n- [ ]* Polish it\n\n`;
  project.fs.put({ [PLAN]: `# Plan\n\n${task(1)}${task(2)}` });
  unwrap(
    await project.set('demo', { plan: PLAN, build_mode, isolation, tdd_mode: 'tdd', subagent_dispatch: 'confirmed' }),
  );
  return project;
}

describe('one list of tasks', () => {
  test("holds the plan's tasks, which are done first and ticked whole", async () => {
    const project = await planned('executing-plans');
    expect(unwrap(await project.tasks('demo')).map(({ id }) => id)).toEqual(['1.1', 'plan:1', 'plan:2']);
    expect((await next(project)).task).toMatchObject({ id: 'plan:1', text: 'Part 1', file: PLAN });
    unwrap(await project.tick('demo', 'plan:1'));
    expect(textOf(project, PLAN).match(/\[.\]/g).join('')).toBe('[x][x][ ][ ][ ][ ]');
    expect(unwrap(await project.status('demo')).tasks).toEqual({ total: 3, done: 1 });
  });

  test('is left to the task loop, and goes on after it', async () => {
    const project = await planned('subagent-driven-development');
    expect(await next(project)).toMatchObject({ kind: 'task', plan: PLAN, skill: 'subagent-driven-development' });
    const prompts = [];
    const agent = (step, options) => {
      prompts.push(textOf(project, step.inputs.reading));
      return fakeAgent(project)(step, options);
    };
    unwrap(await project.runPlan(PLAN, { change: 'demo', models: ['m'], agent }));
    for (const reading of prompts) expect(reading).toMatch(/proposal\.md.*design_doc\.md.*design-context\.md/s);
    expect(await next(project)).toMatchObject({ kind: 'task', task: { id: '1.1' } });
    expect(await next(project)).not.toHaveProperty('plan');
  });
});

test('a loop that no guard asks for is led to its end', async () => {
  const project = await driven('spec-driven', (step) => step.kind === 'task');
  unwrap(await project.startReview(TASKS, { models: ['m'] }));
  expect(await next(project)).toMatchObject({ kind: 'task', plan: TASKS });
});

test('the choices of one gate are one step', async () => {
  const project = await driven('comet-full', (step) => step.kind === 'set');
  expect(await next(project)).toMatchObject({
    field: 'isolation',
    also: [{ field: 'build_mode' }, { field: 'tdd_mode' }],
  });
});

describe('isolating is no drift', () => {
  test.each([
    ['comet-full', () => planned('executing-plans', 'branch'), (project) => project.tick('demo', 'plan:1')],
    ['superharness', () => driven('superharness', 'isolate'), (project) => project.set('demo', { workspace: 'own' })],
  ])('under %s, and the next move is', async (_, begin, write) => {
    const project = await begin();
    expect((await next(project)).kind).toBe('workspace');
    project.git.checkout('own', { create: true });
    expect((await next(project)).kind).not.toBe('fix');
    unwrap(await write(project));
    project.git.checkout('other', { create: true });
    expect((await next(project)).unmet[0].code).toBe('branch-drift');
  });
});

test('a failed check is mended in a phase that may write source', async () => {
  const project = await driven('superharness', 'review');
  project.run.outcomes = () => ({ exitCode: 1 });
  await project.runChecks('demo');
  expect(await next(project)).toMatchObject({ kind: 'transition', event: 'review-fail' });
});

test('the way back asks the user once the rounds are used up', async () => {
  const project = await driven('comet-hotfix', before('verify-pass'));
  for (let round = 0; round < 3; round++) {
    unwrap(await project.transition('demo', 'verify-fail', { by: 'agent' }));
    unwrap(await runAgent(project, 'demo', { until: before('verify-pass') }));
  }
  project.fs.put({ [`${FOLDER}/verification_report.md`]: 'It leaks.\n\nVerdict: FAIL\n' });
  expect(await next(project)).toMatchObject({ kind: 'approval', approval: 'retry' });
});

test('a phase that is added to spec-driven keeps its artifacts', async () => {
  const project = memoryProject({}, { schemas: [{ name: 'own', extends: 'spec-driven', phases: [{ id: 'work' }] }] });
  unwrap(await project.createChange('demo', { schema: 'own' }));
  expect(await next(project)).toMatchObject({ kind: 'artifact', artifact: 'proposal' });
});

test('an agent can say that no behaviour changes', async () => {
  const project = await driven('agent-openspec', ({ artifact }) => artifact === 'specs');
  expect(await project.set('demo', { skip_specs: 'maybe' }, { by: 'agent' })).toBeRefused('field-value');
  unwrap(await project.set('demo', { skip_specs: true }, { by: 'agent' }));
  expect(await next(project)).toMatchObject({ artifact: 'design' });
});

test('each role is shown the request, the documents and the conventions, with no manifest', async () => {
  const conventions = 'openspec/conventions/guides/index.md';
  const project = memoryProject({ ...CONFIG, [conventions]: '# Guides\n\n- Money is in cents.\n' });
  project.git.commit();
  unwrap(await project.createChange('demo', { schema: 'superharness', request: 'Export ``` my loans' }));
  unwrap(await runAgent(project, 'demo', { until: 'implement' }));
  for (const role of ['implement', 'check', 'debug', 'quality-reviewer']) {
    const { text } = unwrap(await project.roleContext(role));
    for (const part of ['````\nExport ``` my loans', 'contract.md', 'plan.md', conventions])
      expect(text).toContain(part);
  }
});

describe('the scripted agent', () => {
  test('writes a path field where the script says', async () => {
    const project = memoryProject(CONFIG);
    const design_doc = 'docs/superpowers/specs/own.md';
    unwrap(await runAgent(project, 'demo', { schema: 'comet-full', fields: { design_doc }, until: 'build' }));
    expect(unwrap(await project.status('demo')).state.design_doc).toBe(design_doc);
  });

  test('writes specs that are not Markdown', async () => {
    const project = memoryProject(
      {},
      { schemas: [{ name: 'own', artifacts: [{ id: 'specs', generates: 'specs/**/*.feature' }] }] },
    );
    await runAgent(project, 'demo', { schema: 'own' });
    expect(Object.keys(project.fs.snapshot()).filter((path) => path.endsWith('.feature'))).toHaveLength(1);
  });
});
