import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { install } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { describe, expect, test } from 'vitest';
import { scratchAt, scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { codesOf } from '../support.ts';

const gated = {
  name: 'gated',
  artifacts: [{ id: 'proposal', generates: 'proposal.md' }],
  phases: [
    { id: 'think', write: { source: false } },
    { id: 'make', write: { source: true } },
  ],
  events: [{ id: 'go', from: 'think', to: 'make' }],
};
const CONFIG = 'schema: gated\n';
const API = 'packages/api';

const open = (...parts) => openProject(join(...parts), { durable: false, schemas: [gated], protect: ['**/*.pem'] });

function hook(root, payload, event = 'tool') {
  const input = JSON.stringify({ cwd: root, ...payload });
  const run = spawnSync(process.execPath, ['.specrail/bin/hook.cjs', 'claude', event], {
    cwd: root,
    input,
    encoding: 'utf8',
  });
  return run.stdout + run.stderr;
}

const writing = (root, file_path) => hook(root, { tool_name: 'Write', tool_input: { file_path } });

/** What the hook says, afresh and from its cache, and what the library says, which must all agree. */
async function verdict(root, file) {
  const byHook = (output = writing(root, file)) => /error ([\w-]+)/.exec(output)?.[1] ?? (output || 'pass');
  const [said = 'pass'] = codesOf(await (await open(root)).canWrite(file));
  expect([byHook(), byHook()], file).toEqual([said, said]);
  return said;
}

async function begin(folder, phase, id = 'work') {
  const project = await open(folder);
  if (phase) unwrap(await project.createChange(id));
  if (phase === 'make') unwrap(await project.transition(id, 'go'));
  return project;
}

/** The packages have no install, and their schema is the root's. */
async function monorepo(atRoot?, inApi?) {
  const repo = scratchRepository({
    'openspec/config.yaml': CONFIG,
    [`${API}/openspec/config.yaml`]: CONFIG,
    [`${API}/src/a.js`]: '',
    'packages/web/docs/openspec/config.yaml': CONFIG,
  });
  unwrap(await install(await open(repo.folder), { platforms: ['claude'] }));
  repo.commit();
  return { ...repo, root: await begin(repo.folder, atRoot), api: await begin(join(repo.folder, API), inApi) };
}

describe('in a monorepo', () => {
  test.each([
    [undefined, 'think', 'write-denied', 'pass'],
    ['make', 'think', 'write-denied', 'pass'],
    ['think', 'make', 'pass', 'write-denied'],
    ['think', undefined, 'write-denied', 'write-denied'],
  ])('with the root in %s and a package in %s', async (atRoot, inApi, inside, outside) => {
    const { folder } = await monorepo(atRoot, inApi);
    expect(await verdict(folder, `${API}/src/a.js`)).toBe(inside);
    expect(await verdict(folder, 'src/a.js')).toBe(outside);
    expect(await verdict(folder, `${API}/openspec/changes/work/proposal.md`)).toBe('pass');
  });

  test('every spelling of a path reaches its owner, and the denial names it', async () => {
    const { folder } = await monorepo(undefined, 'think');
    await begin(join(folder, 'packages/web'), 'think');
    fs.symlinkSync(`${API}/src`, join(folder, 'link'));
    for (const file of [
      'link/a.js',
      'link/../b.js',
      'packages\\api\\new\\a.js',
      join(folder, API, 'b.js'),
      'packages/web/docs/a.js',
    ])
      expect(await verdict(folder, file)).toBe('write-denied');
    expect(writing(folder, 'link/a.js')).toMatch(/packages\/api\/src\/a\.js.*packages\/api:<change>/s);
    expect(hook(folder, { cwd: join(folder, API, 'src'), tool_name: 'Write', tool_input: {} })).toContain(
      'write-denied',
    );
  });

  test("a package's change keeps the root's hooks and protected files closed", async () => {
    const { folder, api } = await monorepo();
    const closed = ['.claude/settings.json', '.specrail/bin/hook.cjs', `${API}/key.pem`];
    expect(await verdict(folder, closed[0])).toBe('pass');
    unwrap(await api.createChange('work'));
    unwrap(await api.transition('work', 'go'));
    for (const file of closed) expect(await verdict(folder, file)).toBe('write-protected');
    expect(await verdict(folder, '.specrail/work/report.md')).toBe('pass');
  });

  test('the cache serves both projects, and nothing is written in the package', async () => {
    const { folder } = await monorepo('think');
    writing(folder, `${API}/src/a.js`);
    fs.rmSync(join(folder, '.specrail/bin/policy.cjs'));
    expect(writing(folder, `${API}/src/a.js`)).toContain('write-denied');
    expect(fs.existsSync(join(folder, API, '.specrail'))).toBe(false);
  });

  test("a package's work is no stray write of the root's change, and an idle package's edit is", async () => {
    const { root, put } = await monorepo('think', 'make');
    put({ [`${API}/src/a.js`]: 'edited', 'packages/web/a.js': 'edited' });
    const [stray] = (await root.transition('work', 'go', { by: 'agent' })).diagnostics;
    expect(stray.message).toContain('packages/web/a.js');
    put({ 'packages/web/a.js': null, 'lib/openspec/changes/x/proposal.md': '', 'lib/a.js': '' });
    expect(await root.transition('work', 'go', { by: 'agent' })).toBeRefused('source-changed');
    put({ lib: null });
    expect(await root.transition('work', 'go', { by: 'agent' })).toBeOk();
  });

  test('a package asks its sibling, and a session at the root hears of both', async () => {
    const { folder, api } = await monorepo();
    await begin(join(folder, 'packages/web'), 'think');
    expect(await api.canWrite('../web/a.js')).toBeRefused('write-denied');
    expect(await api.canWrite('../../README.md')).toBeOk();
    expect(hook(folder, {}, 'start')).toContain('packages/web:work, packages/api:');
    expect(hook(folder, { agent_type: 'implement' }, 'subagent-start')).toMatch(/root is packages\/web.*\bwork\b/s);
  });
});

describe('each checkout answers for its own files', () => {
  test.each(['.claude/worktrees/one', '../beside'])('with a worktree at %s', async (place) => {
    const { folder, git, commit, root } = await monorepo('think');
    commit();
    git('worktree', 'add', '-q', place);
    const other = join(folder, place);
    expect(await verdict(other, join(folder, 'src/a.js'))).toBe('write-denied');
    expect(await verdict(folder, join(other, 'src/a.js'))).toBe('write-denied');
    unwrap(await (await open(other)).transition('work', 'go'));
    expect(await verdict(folder, `${place}/src/a.js`)).toBe('pass');
    expect(await verdict(folder, `${place}/key.pem`)).toBe('write-protected');
    expect(await verdict(other, join(folder, 'src/a.js'))).toBe('write-denied');
    await begin(join(other, API), 'think');
    expect(await verdict(folder, `${place}/${API}/src/a.js`)).toBe('write-denied');
    expect(await root.canWrite(`${place}/src/a.js`, { change: 'work' })).toBeOk();
  });

  test('also where the install is not committed, and the folder of specs has another name', async () => {
    const repo = scratchRepository({ '.gitignore': '/.specrail\n', 'flow/config.yaml': 'schema: comet-full\n' });
    const project = await openProject(repo.folder, { dir: 'flow' });
    unwrap(await install(project, { platforms: ['claude'] }));
    unwrap(await project.createChange('work'));
    repo.commit();
    repo.git('worktree', 'add', '-q', '../beside');
    expect(await verdict(repo.folder, '../beside/a.js')).toBe('write-denied');
  });

  test('but another repository is left alone', async () => {
    const { folder } = await monorepo('think');
    const other = scratchAt(`${folder}-other`);
    other.git('init', '-q');
    other.put({ 'openspec/config.yaml': CONFIG });
    await begin(other.folder, 'think');
    expect(await verdict(folder, join(other.folder, 'a.js'))).toBe('pass');
  });
});
