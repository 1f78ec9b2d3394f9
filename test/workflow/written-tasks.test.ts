import { formatDiagnostics, unwrap } from 'specrail';
import { buildDelta, memoryProject } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { readLedger } from '../../packages/core/src/review/rules/ledger.ts';
import { PLAN, world } from '../review/world.ts';

const FOLDER = 'openspec/changes/demo';
const TASKS = `${FOLDER}/tasks.md`;
const KIRO = '- [ ]* 1.1 Test the order\n- [ ] T002 Sort the albums\n';

describe('an optional task', () => {
  test('is never next, holds up no archive, and can be ticked', async () => {
    const project = memoryProject();
    unwrap(await project.createChange('demo'));
    project.fs.put({
      [TASKS]: KIRO,
      [`${FOLDER}/proposal.md`]: '## Why\n\nAlbums are hard to find.\n',
      [`${FOLDER}/design.md`]: 'Sort by date.\n',
      [`${FOLDER}/specs/a/spec.md`]: buildDelta({ added: ['A'] }),
    });
    expect(JSON.stringify(unwrap(await project.next('demo')))).toMatch(/^(?!.*Test the order).*Sort the albums/);
    unwrap(await project.tick('demo', 'T002'));
    expect(unwrap(await project.tick('demo', '1.1'))).toMatchObject({ done: true, optional: true });
    expect(project.fs.snapshot()[TASKS]).toBe(KIRO.replaceAll('[ ]', '[x]'));
    unwrap(await project.tick('demo', '1.1', { done: false }));
    expect(unwrap(await project.status('demo')).tasks).toEqual({ total: 1, done: 1 });
    expect(await project.archive('demo')).toBeOk();
    expect(formatDiagnostics((await project.validate({ archived: true })).diagnostics)).not.toContain('open tasks');
  });

  const schema = `name: flow
artifacts: [{ id: tasks, generates: tasks.md }]
approvals: { plan: { question: Go ahead, covers: [$change/tasks.md] } }
phases: [{ id: plan, write: {} }, { id: build }, { id: end }]
events:
  - { id: start, from: plan, to: build, guards: [{ use: approved, with: { approval: plan } }] }
  - { id: built, from: build, to: end, guards: [tasks-done] }
`;
  async function approved() {
    const project = memoryProject({ 'openspec/schemas/flow/schema.yaml': schema });
    unwrap(await project.createChange('demo', { schema: 'flow' }));
    project.fs.put({ [TASKS]: `${KIRO}- [x] T003 Read them\n` });
    unwrap(await project.approve('demo', 'plan'));
    const edit = (from, to) => project.fs.put({ [TASKS]: project.fs.snapshot()[TASKS].replace(from, to) });
    return { project, edit };
  }

  test.each(['* ', ' * ', '\\* '])('cannot be made of an approved or seen one with %j', async (star) => {
    const { project, edit } = await approved();
    edit('] T002', `]${star}T002`);
    expect((await project.transition('demo', 'start')).ok).toBe(false);
    edit(`]${star}T002`, '] T002');
    unwrap(await project.transition('demo', 'start'));
    edit('] T002', `]${star}T002`);
    unwrap(await project.tick('demo', 'T003'));
    expect(await project.transition('demo', 'built')).toBeRefused('tasks-deleted');
    unwrap(await project.tick('demo', 'T002'));
    expect(formatDiagnostics((await project.transition('demo', 'built')).diagnostics)).not.toContain('tasks-deleted');
  });

  test('keeps its approval when a formatter escapes the star', async () => {
    const { project, edit } = await approved();
    edit(']* ', '] \\* ');
    unwrap(await project.transition('demo', 'start'));
    unwrap(await project.tick('demo', 'T002'));
    expect(await project.transition('demo', 'built')).toBeOk();
  });
});

test('a loop runs tasks with any id, and "Task Final" is not its final review', async () => {
  const app = world({ [PLAN]: ['Task A-1', '任务二', 'Task Final'].map((id) => `### ${id}: Name\nText\n`).join('') });
  unwrap(await app.run());
  expect(app.built).toEqual(['A-1', '二', 'FINAL']);
  expect(app.trail().at(-1)).toBe('final final-review');

  const entries = readLedger((await app.ledger()).join('\n'), PLAN);
  expect(entries.map(({ task }) => task)).toEqual([...app.built, 'final']);
});

test("a source that cannot be read is refused with git's reason", async () => {
  const project = memoryProject({ 'openspec/config.yaml': 'checks: { test: run tests }\n' });
  unwrap(await project.createChange('demo', { schema: 'comet-hotfix' }));
  project.git.failure = 'dubious ownership';
  expect((await project.runChecks('demo')).diagnostics).toMatchObject([
    { code: 'source-unknown', message: expect.stringContaining('dubious ownership') },
  ]);
});
