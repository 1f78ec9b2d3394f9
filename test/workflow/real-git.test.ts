import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { runAgent } from 'specrail/testing';
import { expect, test } from 'vitest';
import { writeProject } from '../../bench/make-project.mjs';
import { git, scratch } from '../support.ts';
import { before, FOLDER, STATE } from './support.ts';

function commit(root, files = {}) {
  writeProject(root, files);
  git(root, 'add', '.');
  git(root, 'commit', '-m', 'Work');
}

/** Lets the scripted agent work on disk. */
async function drive(root, until) {
  const project = await openProject(root);
  const read = async (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path)) : null);
  const fs = { read, put: (files) => writeProject(root, files) };
  unwrap(await runAgent({ ...project, fs }, 'demo', { schema: 'comet-full', until }));
  return project;
}

function repository() {
  const root = scratch();
  git(root, 'init', '-b', 'main');
  commit(root, { 'openspec/config.yaml': 'checks:\n  test: exit 0\n', 'src/app.js': 'one\n' });
  git(root, 'checkout', '-b', 'work');
  return root;
}

test.each(['design-complete', 'verify-pass', 'archive'])(
  'a CRLF clone made before %s spoils nothing',
  async (event) => {
    const root = repository();
    await drive(root, before(event));
    commit(root);
    const clone = scratch();
    git(clone, 'clone', '-c', 'core.autocrlf=true', root, '.');
    expect(readFileSync(join(clone, STATE), 'utf8')).toContain('\r\n');
    const project = await openProject(clone);
    const outcome = event === 'archive' ? await project.archive('demo') : await project.transition('demo', event);
    expect(outcome).toBeOk();
    expect(outcome).not.toReport('source-changed');
  },
);

test('a linked worktree takes the change over once it is bound there', async () => {
  const root = repository();
  await drive(root, ({ kind }) => kind === 'task');
  commit(root);
  const linked = join(scratch(), 'linked');
  git(root, 'worktree', 'add', '-b', 'isolated', linked);
  const project = await openProject(linked);
  expect(await project.canWrite('src/app.js')).toBeRefused('branch-drift');
  unwrap(await project.set('demo', { isolation: 'worktree' }, { by: 'agent' }));
  expect(await project.canWrite(join(linked, 'src/app.js'))).toBeOk();
  await drive(linked);
  expect([existsSync(join(linked, FOLDER)), existsSync(join(root, FOLDER))]).toEqual([false, true]);
});

test('a rebase can be finished, and what it brings in makes the evidence stale', async () => {
  const root = repository();
  writeProject(root, { 'src/app.js': 'ours\n' });
  const project = await drive(root, before('verify-pass'));
  commit(root);
  git(root, 'checkout', 'main');
  commit(root, { 'src/app.js': 'theirs\n', 'src/other.js': 'new\n' });
  git(root, 'checkout', 'work');
  expect(() => git(root, 'rebase', 'main')).toThrow();
  expect((await project.canWrite('src/app.js')).diagnostics).toMatchObject([
    { code: 'branch-drift', fix: expect.stringContaining('park') },
  ]);
  await project.park('demo');
  expect(await project.canWrite('src/app.js')).toBeOk();
  writeProject(root, { 'src/app.js': 'ours\n' });
  git(root, 'add', 'src', 'openspec');
  git(root, '-c', 'core.editor=true', 'rebase', '--continue');
  await project.select('demo');
  expect((await project.transition('demo', 'verify-pass')).diagnostics).toMatchObject([
    { code: 'evidence-stale', message: expect.stringMatching(/: src\/other\.js\.$/) },
    // Settling the conflict has undone the trunk's edit, which the report never saw.
    { code: 'report-outdated' },
  ]);
  await drive(root);
});
