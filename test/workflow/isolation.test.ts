import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';

const FILES = {
  'openspec/schemas/apart/schema.yaml': `name: apart
extends: spec-driven
state: { fields: { where: {} } }
phases: [{ id: a }, { id: b }]
events:
  - { id: named, from: a, to: b, guards: [{ use: isolated, with: { field: where } }] }
  - { id: kind, from: a, to: b, guards: [{ use: isolated, with: { field: where, kinds: true } }] }
`,
};

async function passes(project, event, where, id = 'demo') {
  unwrap(await project.createChange(id, { schema: 'apart' }));
  unwrap(await project.set(id, { where }));
  const { ok, diagnostics } = await project.transition(id, event);
  if (!ok) expect(diagnostics).toMatchObject([{ code: 'not-isolated', fix: expect.any(String) }]);
  return ok;
}

test.each([
  ['named', 'topic', 'topic', null, true],
  ['named', 'holds', 'specrail/holds', null, true],
  ['named', '.worktrees/w/', 'topic', '/repo/.worktrees/w', true],
  ['named', '../w', null, '/w', true],
  ['named', 'nope', 'topic', null, false],
  ['named', 'pic', 'topic', null, false],
  ['named', 'main', 'main', null, false],
  ['named', 'topic', 'main', null, false],
  ['named', 'w', 'main', '/w', false],
  ['named', null, 'topic', null, false],
  ['kind', 'current', 'main', null, true],
  ['kind', 'branch', 'topic', null, true],
  ['kind', 'branch', 'main', null, false],
  ['kind', 'branch', null, null, false],
  ['kind', 'worktree', 'topic', '/w', true],
  ['kind', 'worktree', 'topic', null, false],
  ['kind', 'cloud', 'topic', null, false],
])('%s %j on the branch %j in the worktree %j: %j', async (event, where, branch, linkedAt, expected) => {
  const project = memoryProject(FILES);
  const first = project.git.commit();
  project.git.checkout(branch ?? first, { create: branch !== null && branch !== 'main' });
  project.git.linkedAt = linkedAt;
  expect(await passes(project, event, where)).toBe(expected);
});

test('it passes outside a repository, and knows the trunk that the project names', async () => {
  const project = memoryProject({ ...FILES, 'openspec/config.yaml': 'trunk: develop\n' });
  project.git.checkout('develop', { create: true });
  expect(await passes(project, 'kind', 'branch')).toBe(false);
  project.git.repository = false;
  expect(await passes(project, 'named', 'anything', 'other')).toBe(true);
});

test("on real git it knows a linked worktree and the remote's default branch", async () => {
  const repo = scratchRepository(FILES);
  repo.git('worktree', 'add', '-q', '-b', 'topic', '.worktrees/w');
  repo.git('checkout', '-q', '-b', 'stable');
  repo.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/stable');
  const [main, linked] = [await openProject(repo.folder), await openProject(`${repo.folder}/.worktrees/w`)];
  expect([
    await passes(linked, 'kind', 'worktree', 'a'),
    await passes(linked, 'named', `${repo.folder}/.worktrees/w`, 'b'),
    await passes(main, 'kind', 'worktree', 'c'),
    await passes(main, 'kind', 'branch', 'd'),
    await passes(main, 'named', 'topic', 'e'),
  ]).toEqual([true, true, false, false, false]);
}, 60_000);
