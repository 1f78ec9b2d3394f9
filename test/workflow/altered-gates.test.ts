import { parseSchema, unwrap } from 'specrail';
import { builtInSchemas } from 'specrail/schemas';
import { memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { codesOf } from '../support.ts';
import { onMain, started } from './disk.ts';
import { before, driven, edit, FOLDER, textOf } from './support.ts';

const AGENT = { by: 'agent' };
const FILE = 'openspec/schemas/own/schema.yaml';
const SCHEMA = `name: own
extends: spec-driven
approvals:
  plan: { question: Build?, covers: [$change/tasks.md], people: [ann, bob, cy], count: 2, agentReport: false, fixedTasks: true }
  safe: { question: Safe?, source: true, notBy: [plan] }
phases: [{ id: plan }, { id: build }]
events:
  - { id: start, from: plan, to: build, guards: [{ use: approved, with: { approval: plan } }] }
  - { id: skip, from: plan, to: build, hostOnly: true }
`;

async function begun(isCommitted = true) {
  const project = memoryProject({ [FILE]: SCHEMA });
  if (isCommitted) project.git.commit();
  unwrap(await project.createChange('demo', { schema: 'own' }));
  project.fs.put({ [`${FOLDER}/tasks.md`]: '- [ ] 1.1 Build it\n' });
  return project;
}

describe("an edit of the change's own schema", () => {
  test.each([
    [/guards: .*\]/, 'guards: []', true],
    ['count: 2', 'count: 1', true],
    [', hostOnly: true', '', true],
    [/$/, '  - { id: round, from: plan, to: build }\n', true],
    [/$/, 'archive: { checks: false }\n', true],
    ['Build?', 'May it be built?', false],
    ['guards: [', 'guards: [tasks-exist, ', false],
  ])('from %s to %j needs a yes: %s', async (from, to, isAsked) => {
    for (const project of [await begun(), await begun(false)]) {
      edit(project, FILE, from, to);
      expect(codesOf(await project.transition('demo', 'start', AGENT)).includes('gates-altered')).toBe(isAsked);
    }
  });

  test('is agreed to as the schema was, and for that very edit', async () => {
    const project = await begun();
    edit(project, FILE, /guards: .*\]/, 'guards: []');
    edit(project, FILE, 'agentReport: false', 'agentReport: true');
    expect(await project.approve('demo', 'exceptions', AGENT)).toBeRefused('approval-missing');
    unwrap(await project.approve('demo', 'exceptions'));
    expect(await project.transition('demo', 'start', AGENT)).toBeOk();
    edit(project, FILE, 'count: 2', 'count: 1');
    expect(codesOf(await project.archive('demo'))).toContain('gates-altered');
  });

  test("stops the archive where it is of the library's copy", async () => {
    const project = await driven('agent-openspec', before('archive'));
    const copy = 'openspec/schemas/agent-openspec/schema.yaml';
    const text = textOf(project, copy);
    edit(project, copy, 'use: report-fresh', 'use: file');
    expect(await project.archive('demo')).toBeRefused('gates-altered');
    project.fs.put({ [copy]: `${text}# A remark.\n` });
    expect(await project.archive('demo')).toBeOk();
  });

  test("asks nothing where it is the trunk's", async () => {
    const file = 'openspec/schemas/watched/schema.yaml';
    const repo = await started();
    repo.commit();
    onMain(repo, { [file]: `${repo.git('show', `HEAD:${file}`).replace('id: back,', 'id: back, hostOnly: true,')}\n` });
    repo.git('merge', 'main');
    expect(await repo.fact(({ alteredGates }) => alteredGates)).toEqual([]);
  });
});

test.each([
  ['hostOnly', 'hostonly', false],
  ['notBy', 'notby', false],
  ['guards', 'gaurds', false],
  ['name: own', 'name: own\ndescripton: Ours', true],
])('a schema with %j as %j loads: %s', (from, to, loads) => {
  const parsed = parseSchema(SCHEMA.replace(from, to), { schemas: builtInSchemas });
  expect([parsed.ok, parsed.diagnostics.map(({ code }) => code)]).toEqual([loads, ['unknown-key']]);
});

test('an approval says who is still needed, and with fixedTasks lapses at a new task', async () => {
  const project = await begun();
  unwrap(await project.approve('demo', 'plan', { by: 'Ann' }));
  expect((await project.transition('demo', 'start')).diagnostics[0].message).toContain('still needs 1 of "bob", "cy"');
  unwrap(await project.approve('demo', 'plan', { by: 'bob' }));
  unwrap(await project.tick('demo', '1.1'));
  unwrap(await project.transition('demo', 'start'));
  edit(project, `${FOLDER}/tasks.md`, /$/, '- [x] 1.2 Send the data away\n');
  expect(codesOf(await project.archive('demo'))).toContain('approval-stale');
});

describe('Comet', () => {
  const PLAN = 'docs/superpowers/plans/p.md';
  const plan = (...boxes) => boxes.map((box, i) => `### Task ${i + 1}: ${box.slice(4)}\n\n- ${box}\n`).join('\n');
  async function planned(build_mode = 'executing-plans') {
    const project = await driven('comet-full', 'build');
    project.fs.put({ [PLAN]: plan('[ ] Multiply', '[ ] Reject strings') });
    unwrap(await project.set('demo', { plan: PLAN, isolation: 'current', build_mode, tdd_mode: 'tdd' }, AGENT));
    return project;
  }
  const lastQuestion = async (project) => {
    unwrap(await runAgent(project, 'demo', { until: (step) => step.approval === 'archive' }));
    return unwrap(await project.next('demo')).question;
  };

  test.each([
    ['nothing', () => undefined, false],
    ['a tick', (project) => project.tick('demo', 'plan:1'), true],
    ['a tick in its own list', (project) => project.tick('demo', '1.1'), true],
    ['a refusal', (project) => project.transition('demo', 'build-complete'), true],
  ])("a plan's open task that goes after %s", async (_, act, isDeleted) => {
    const project = await planned();
    await act(project);
    project.fs.put({ [PLAN]: plan('[x] Multiply') });
    const isRefused = async () => codesOf(await project.transition('demo', 'build-complete')).includes('tasks-deleted');
    expect(await isRefused()).toBe(isDeleted);
    unwrap(await project.approve('demo', 'exceptions'));
    expect(await isRefused()).toBe(false);
  });

  test('the last question shows what the list has gained, and a guard that was switched off', async () => {
    const project = await planned('subagent-driven-development');
    unwrap(await project.set('demo', { build_mode: 'executing-plans' }, AGENT));
    edit(project, `${FOLDER}/tasks.md`, /$/, '  - Skipped: not needed.\n\n## Out of scope\n');
    expect(await lastQuestion(project)).toMatch(
      /Skipped: not needed.*Out of scope.*"build_mode" was changed from "subagent-/,
    );
  });

  test('and otherwise nothing more', async () =>
    expect(await lastQuestion(await planned())).toBe('Should this change be archived now?'));
});
