import { join } from 'node:path';
import { unwrap } from 'specrail';
import { callTool } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { WORKFLOWS } from '../agent/jobs.mjs';
import { CHANGE, obey } from '../agent/obedient.mjs';
import { onDisk } from '../agent/worlds.mjs';

const SPEC = '# Holds\n\n## Purpose\n\nBooks are held.\n\n## Requirements\n\n### Requirement: Hold\nIt SHALL hold.\n';

async function monorepo(files = {}) {
  const repo = scratchRepository({
    'openspec/config.yaml': '',
    'packages/api/openspec/specs/holds/spec.md': SPEC,
    'test/fixtures/one/openspec/changes/sample/proposal.md': '',
    ...files,
  });
  const root = await openProject(repo.folder);
  return { root, call: (name, input, options?) => callTool(root, name, input, options) };
}

test('a folder before a name leads to that project, and each step leads back to it', async () => {
  const { call, root } = await monorepo();
  const change = 'packages/api:add-holds';
  expect(unwrap(await call('change', { action: 'create', change }))).toMatchObject({
    project: 'packages/api',
    next: { folder: 'packages/api', path: 'openspec/changes/add-holds/proposal.md', call: { input: { change } } },
  });
  expect(unwrap(await root.listChanges())).toEqual([]);
  expect(unwrap(await call('status', {})).projects).toEqual([{ folder: 'packages/api', changes: [change] }]);
  expect(unwrap(await call('status', { change: 'packages/api:' })).changes).toMatchObject([{ id: 'add-holds' }]);
  expect(unwrap(await call('resume', {}))).toContain(change);
  expect(await call('specs', { action: 'show', capability: 'packages/api:holds' })).toBeOk();
  expect(unwrap(await call('specs', { action: 'list', capability: 'packages/api:' }))).toHaveLength(1);
  expect(unwrap(await call('specs', { action: 'list' }, { change }))).toHaveLength(1);
  expect(unwrap(await call('status', {}, { change })).id).toBe('add-holds');
  expect(await call('next', { change: 'packages/api:' })).toBeRefused('tool-input');
  for (const slip of ['add-holds', 'packages/api/add-holds', 'packages:add-holds', '../api:add-holds'])
    expect((await call('next', { change: slip })).diagnostics).toMatchObject([
      { code: 'change-unknown', fix: `Did you mean "${change}"?` },
    ]);
});

test('a project with guards of its own is not served without them', async () => {
  const { call } = await monorepo({ 'packages/api/.specrail/guards.mjs': 'export default {};' });
  expect(await call('change', { action: 'create', change: 'packages/api:a' })).toBeRefused('tool-not-allowed');
});

const withLoop = Object.entries(WORKFLOWS).find(([name]) => /subagents/.test(name))[1];

test.each([
  ['a branch', WORKFLOWS.superharness],
  ['a worktree', { ...withLoop, choices: { ...withLoop.choices, isolation: 'worktree' } }],
])(
  'an agent at the root takes a change of a package to the archive, in %s',
  { timeout: 120_000 },
  async (place, story) => {
    const repo = scratchRepository();
    const world = await onDisk(repo.folder, story);
    repo.put({ 'api/src/a.js': '' });
    repo.git('mv', 'openspec', 'api');
    repo.commit();
    const { steps } = await obey(
      {
        ...world,
        call: (tool, input) =>
          world.call(
            tool,
            input.change === CHANGE && input.action === 'create' && tool === 'change'
              ? { ...input, change: `api:${CHANGE}` }
              : input,
          ),
        async write(folder, file, text, role) {
          unwrap(await world.project.canWrite(join(folder, file), { role }));
          repo.put({ [join(folder, file)]: text });
        },
      },
      story,
    );
    expect(steps.some(({ folder }) => folder !== 'api')).toBe(place === 'a worktree');
    expect(unwrap(await (await openProject(join(repo.folder, 'api'))).listChanges({ archived: true }))).toHaveLength(1);
  },
);
