import fs from 'node:fs';
import { createProject, memoryFileSystem, unwrap } from 'specrail';
import { builtInSchemas as schemas } from 'specrail/schemas';
import { buildDelta } from 'specrail/testing';
import { describe, expect, it, vi } from 'vitest';
import { scratchAt, scratchFolder, scratchRepository } from '../git/scratch-repository.ts';
import { systemClock as clock } from '../node/clock.ts';
import { nodeFileSystem } from '../node/fs.ts';
import { nodeGit } from '../node/git.ts';
import { nodeRunner } from '../node/runner.ts';
import { fakeRunner } from '../testing/fake-runner.ts';
import { createWorkspace, findWorkspace, finishWorkspace, listWorkspaces, verifyWorkspace } from './index.ts';

const SETTINGS = '.specrail/worktree.yaml';
const MERGE = { action: 'merge' };
const DISCARD = { action: 'discard', confirm: 'discard' };

const open = (folder, run = nodeRunner(folder)) =>
  createProject({ fs: nodeFileSystem(folder), git: nodeGit(folder), run, clock, schemas });
const codes = ({ diagnostics }) => diagnostics.map(({ severity, code }) => `${severity} ${code}`);
const read = (repo, file) => fs.readFileSync(`${repo.folder}/${file}`, 'utf8');

function start(files = {}) {
  const repo = scratchRepository({
    a: '1\n',
    '.gitignore': 'deps/\n.env\n*.log\n',
    'openspec/config.yaml': 'checks: [test ! -e broken]\n',
    ...files,
  });
  return { repo, project: open(repo.folder) };
}

/** A workspace called "x" with one commit. */
async function withWork(files, options) {
  const { repo, project } = start(files);
  const work = scratchAt(`${repo.folder}/${unwrap(await createWorkspace(project, 'x', options)).folder}`);
  work.put({ feature: 'done\n' });
  return { repo, project, work, head: work.commit('Add the feature') };
}

const snapshot = (...checkouts) =>
  checkouts.map(({ git }) => [git('for-each-ref'), git('status', '--short', '--branch', '--ignored'), git('diff')]);

async function expectRefused({ repo, project, work }, options, code) {
  const before = snapshot(repo, work);
  const outcome = await finishWorkspace(project, 'x', options);
  expect(codes(outcome)).toEqual([`error ${code}`]);
  expect(snapshot(repo, work)).toEqual(before);
  return outcome.diagnostics[0].message;
}

describe('createWorkspace', () => {
  it('makes a worktree that the repository ignores, and sets it up', async () => {
    const { repo, project } = start({ [SETTINGS]: 'copy: [.env, absent]\npost_create:\n  - cat .env > setup.log\n' });
    repo.put({ '.env': 'KEY=1\n' });
    const head = repo.git('rev-parse', 'HEAD');
    const workspace = { name: 'x', kind: 'worktree', branch: 'specrail/x', head, base: 'main', folder: '.worktrees/x' };
    expect(await createWorkspace(project, 'x')).toEqual({ ok: true, value: workspace, diagnostics: [] });
    expect(read(repo, '.worktrees/x/setup.log')).toBe('KEY=1\n');
    expect(repo.git('status', '--short', '--branch')).toBe('## main');
    expect(unwrap(await listWorkspaces(project))).toEqual([workspace]);
    expect(unwrap(await findWorkspace(project, 'specrail/x'))).toEqual(workspace);
    expect(unwrap(await findWorkspace(project, 'y'))).toBeNull();
    expect(unwrap(await findWorkspace(project))).toBeNull();
    const inside = open(`${repo.folder}/.worktrees/x`);
    expect(unwrap(await findWorkspace(inside))).toEqual({ ...workspace, folder: '' });
    expect(codes(await createWorkspace(inside, 'y'))).toEqual(['error workspace-nested']);
    expect(codes(await createWorkspace(project, 'x'))).toEqual(['error workspace-exists']);
  });

  it.each([
    [{ 'worktrees/notes': '' }, 'worktrees/x'],
    [{ '.superharness/worktree.yaml': '\ufeffworktree_dir: trees\r\npost_create:\r\nverify: []\r\n' }, 'trees/x'],
    [{ '.superharness/worktree.yaml': 'worktree_dir: trees\n', [SETTINGS]: 'worktree_dir: ./[a] b/\n' }, '[a] b/x'],
  ])('chooses the folder from %j', async (files, folder) => {
    const { repo, project } = start(files);
    expect(unwrap(await createWorkspace(project, 'x')).folder).toBe(folder);
    expect(repo.git('status', '--short')).toBe('');
  });

  it('warns of uncommitted work that the worktree lacks', async () => {
    const { repo, project } = start();
    repo.put({ 'plan.md': 'draft' });
    const { diagnostics } = await createWorkspace(project, 'x');
    expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringContaining('"plan.md"') }]);
  });

  it('repeats a set-up that failed', async () => {
    const { repo, project } = start({ [SETTINGS]: 'post_create: cat ../../.env\n' });
    const { diagnostics } = await createWorkspace(project, 'x');
    expect(diagnostics).toMatchObject([{ code: 'workspace-setup-failed', file: SETTINGS }]);
    expect(diagnostics[0].message).toMatch(/exited with 1\.\n.*No such file/);
    repo.put({ '.env': '' });
    expect((await createWorkspace(project, 'x')).ok).toBe(true);
  });

  it.each([
    ['../x', {}, '', 'workspace-name'],
    ['--force', {}, '', 'workspace-name'],
    ['x.lock', {}, '', 'workspace-name'],
    ['x\0', {}, '', 'workspace-name'],
    ['x', { branch: '-f' }, '', 'workspace-name'],
    ['x', { branch: 'main' }, '', 'workspace-exists'],
    ['x', { base: 'absent' }, '', 'workspace-base'],
    ['a', {}, 'worktree_dir: .', 'workspace-exists'],
    ['x', {}, 'worktree_dir: ../trees', 'path-outside'],
    ['x', {}, 'worktree_dir: out', 'path-outside'],
    ['x', {}, 'copy: [out/secret]', 'path-outside'],
    ['x', {}, 'copy: [.]', 'workspace-nested'],
    ['x', {}, 'post_create: 3', 'field-invalid'],
  ])('makes nothing of %j with %j and the settings %j', async (name, options, settings, code) => {
    const { repo, project } = start({ [SETTINGS]: settings });
    fs.symlinkSync('..', `${repo.folder}/out`);
    repo.put({ '../secret': '' });
    const before = snapshot(repo);
    expect(codes(await createWorkspace(project, name, options))).toEqual([`error ${code}`]);
    expect(snapshot(repo)).toEqual(before);
  });

  it('needs a repository, a commit and a base branch', async () => {
    for (const project of [open(scratchFolder()), createProject({ fs: memoryFileSystem(), clock })])
      expect(codes(await createWorkspace(project, 'x'))).toEqual(['error workspace-no-repository']);
    expect(codes(await createWorkspace(open(scratchRepository().folder), 'x'))).toEqual(['error workspace-base']);
    const { repo, project } = start();
    repo.git('switch', '-q', '--detach');
    expect(codes(await createWorkspace(project, 'x'))).toEqual(['error workspace-base']);
    expect((await createWorkspace(project, 'x', { base: 'main' })).ok).toBe(true);
  });
});

it('refuses with no git program, and does not throw', async () => {
  const { project } = start();
  vi.stubEnv('PATH', '');
  for (const call of [findWorkspace, createWorkspace])
    expect(codes(await call(project, 'x'))).toEqual(['error workspace-no-repository']);
});

describe.each(['worktree', 'branch'])('finishing a %s', (kind) => {
  /** Commits to main behind the workspace's back. */
  function commitOnMain({ repo }, files) {
    if (kind === 'branch') repo.git('switch', '-q', 'main');
    repo.put(files);
    const commit = repo.commit('On main');
    if (kind === 'branch') repo.git('switch', '-q', 'specrail/x');
    return commit;
  }

  function expectGone(repo) {
    expect(repo.git('branch')).toBe('* main');
    expect(repo.git('status', '--short')).toBe('');
    expect(fs.existsSync(`${repo.folder}/.worktrees/x`)).toBe(false);
    expect(read(repo, '.git/config') + read(repo, '.git/info/exclude')).not.toMatch(/specrail|worktrees/);
  }

  it('fast-forwards the base and removes the workspace', async () => {
    const { repo, project, head } = await withWork({}, { kind });
    expect(await finishWorkspace(project, 'x', MERGE)).toMatchObject({
      value: { commits: [{ id: head, subject: 'Add the feature' }], verified: ['test ! -e broken'], removed: true },
      diagnostics: [],
    });
    expect([repo.git('rev-parse', 'main'), read(repo, 'feature')]).toEqual([head, 'done\n']);
    expectGone(repo);
  });

  it('makes a merge commit when the base has moved, whatever the merge settings', async () => {
    const setting = await withWork({ [SETTINGS]: 'verify: [test -e feature, test -e other]' }, { kind });
    const { repo, project, head } = setting;
    const main = commitOnMain(setting, { other: '2\n' });
    repo.git('config', 'merge.ff', 'only');
    repo.git('config', 'branch.main.mergeOptions', '--squash');
    expect(unwrap(await finishWorkspace(project, 'x', MERGE)).verified).toHaveLength(2);
    expect(repo.git('log', '-1', '--format=%P', 'main')).toBe(`${main} ${head}`);
    expectGone(repo);
  });

  it('leaves all as it was after a conflict', async () => {
    const setting = await withWork({}, { kind });
    commitOnMain(setting, { feature: 'otherwise\n' });
    expect(await expectRefused(setting, MERGE, 'workspace-conflict')).toContain('in "feature".');
  });

  it('leaves all as it was when only the merged result fails', async () => {
    const setting = await withWork({}, { kind });
    commitOnMain(setting, { broken: '' });
    expect((await verifyWorkspace(setting.project, 'x')).ok).toBe(true);
    expect(await expectRefused(setting, MERGE, 'workspace-verify-failed')).toContain('exited with 1');
  });

  it('leaves all as it was when a hook rejects the merge', async () => {
    const setting = await withWork({}, { kind });
    commitOnMain(setting, { other: '' });
    fs.writeFileSync(`${setting.repo.folder}/.git/hooks/pre-merge-commit`, '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    await expectRefused(setting, MERGE, 'workspace-git-refused');
  });

  it('refuses uncommitted work, also where git status is blind to it', async () => {
    const setting = await withWork({}, { kind });
    setting.work.git('update-index', '--assume-unchanged', 'a');
    setting.work.put({ a: 'hidden\n', untracked: '' });
    for (const action of ['merge', 'pull-request'])
      expect(await expectRefused(setting, { action }, 'workspace-uncommitted')).toContain('"a", "untracked"');
  });

  it('changes nothing for keep and for a pull request', async () => {
    const setting = await withWork({}, { kind });
    const { repo, project, work, head } = setting;
    const before = snapshot(repo, work);
    expect(unwrap(await finishWorkspace(project, 'x', { action: 'keep' })).removed).toBe(false);
    expect(unwrap(await finishWorkspace(project, 'x', { action: 'pull-request' }))).toMatchObject({
      workspace: { branch: 'specrail/x', base: 'main' },
      commits: [{ id: head }],
      verified: ['test ! -e broken'],
    });
    expect(snapshot(repo, work)).toEqual(before);
    work.put({ broken: '' });
    work.commit();
    await expectRefused(setting, { action: 'pull-request' }, 'workspace-verify-failed');
  });

  it("discards only when confirmed, and never the project's own uncommitted files", async () => {
    const setting = await withWork({}, { kind });
    const { repo, project, work, head } = setting;
    work.put({ draft: 'in the workspace' });
    repo.put({ mine: 'in the project' });
    await expectRefused(setting, { action: 'discard', confirm: 'yes' }, 'workspace-unconfirmed');
    expect(unwrap(await finishWorkspace(project, 'x', DISCARD))).toMatchObject({ workspace: { head }, removed: true });
    expect(read(repo, 'mine')).toBe('in the project');
    repo.git('clean', '-qf');
    expectGone(repo);
  });
});

describe('finishWorkspace', () => {
  it('does not take a lack of checks for a pass', async () => {
    const setting = await withWork({ 'openspec/config.yaml': '' });
    await expectRefused(setting, MERGE, 'workspace-unverified');
    setting.repo.put({ 'openspec/config.yaml': 'checks: none\n' });
    expect(codes(await finishWorkspace(setting.project, 'x', MERGE))).toEqual(['info workspace-unverified']);
  });

  it("runs the project's named checks in the worktree, and fails on a timeout", async () => {
    const setting = await withWork({ 'openspec/config.yaml': 'checks: { a: lint, b: test }\ncheckTimeoutMs: 7\n' });
    const run = fakeRunner({ test: { timedOut: true } });
    const project = open(setting.repo.folder, run);
    expect(await expectRefused({ ...setting, project }, MERGE, 'workspace-verify-failed')).toContain('timed out');
    expect(run.calls).toEqual(['lint', 'test'].map((command) => ({ command, cwd: '.worktrees/x', timeoutMs: 7 })));
  });

  it('does not merge what passed only after a command edited it', async () => {
    const { repo, project } = await withWork({ [SETTINGS]: 'verify: echo fixed > a' });
    expect(codes(await finishWorkspace(project, 'x', MERGE))).toEqual(['error workspace-verify-failed']);
    expect(fs.existsSync(`${repo.folder}/feature`)).toBe(false);
  });

  it('loses no commit that is made while it verifies', async () => {
    const { repo, work } = await withWork();
    const committingIn = (checkout) =>
      open(
        repo.folder,
        fakeRunner(() => void checkout.commit('Meanwhile')),
      );
    expect(codes(await finishWorkspace(committingIn(repo), 'x', MERGE))).toEqual(['error workspace-git-refused']);
    expect(repo.git('log', '-1', '--format=%s')).toBe('Meanwhile');
    work.git('merge', '-q', '--no-edit', 'main');
    expect(codes(await finishWorkspace(committingIn(work), 'x', MERGE))).toEqual(['warning workspace-kept']);
    expect(repo.git('log', '--format=%s', 'main..specrail/x')).toBe('Meanwhile');
  });

  it('does not strand a commit that is made on top of the trial merge', async () => {
    const { repo, work } = await withWork();
    repo.commit();
    const run = fakeRunner(() => void work.commit('Meanwhile'));
    const outcome = await finishWorkspace(open(repo.folder, run), 'x', MERGE);
    expect(codes(outcome)).toEqual(['warning workspace-elsewhere', 'warning workspace-kept']);
    expect(work.git('log', '--format=%s', 'main..HEAD')).toBe('Meanwhile');
  });

  it("never overwrites the base's uncommitted or ignored files", async () => {
    const setting = await withWork();
    const { repo, project, work } = setting;
    repo.put({ feature: 'mine\n', a: 'edited\n', '.env': 'secret' });
    await expectRefused(setting, MERGE, 'workspace-git-refused');
    repo.put({ feature: null });
    work.put({ '.env': 'sample' });
    work.git('add', '--force', '.env');
    work.commit();
    await expectRefused(setting, MERGE, 'workspace-git-refused');
    repo.put({ '.env': null });
    expect((await finishWorkspace(project, 'x', MERGE)).ok).toBe(true);
    expect(read(repo, 'a')).toBe('edited\n');
  });

  it.each([
    [{}, true],
    [{ 'deps/more': '' }, true],
    [{ '.specrail/work/.gitignore': '*\n', '.specrail/work/workspaces.1.jsonl': '' }, true],
    [{ 'notes.log': 'only here' }, false],
    [{ '.env': 'KEY=2' }, false],
    [{ 'setup.log': 'edited' }, false],
  ])('after the ignored files %j were written, removes the worktree: %s', async (files, removed) => {
    const settings = 'copy: .env\npost_create: mkdir deps && touch deps/a setup.log\nverify: touch test.log';
    const { repo, project } = start({ [SETTINGS]: settings, '.env': 'KEY=1' });
    const work = scratchAt(`${repo.folder}/${unwrap(await createWorkspace(project, 'x')).folder}`);
    const head = work.commit();
    work.put(files);
    const outcome = await finishWorkspace(project, 'x', MERGE);
    expect([outcome.value.removed, codes(outcome)]).toEqual([removed, removed ? [] : ['warning workspace-kept']]);
    expect([fs.existsSync(work.folder), repo.git('rev-parse', 'main')]).toEqual([!removed, head]);
  });

  it('removes a worktree whose only ignored file is a test report', async () => {
    const config = 'checks: { test: exit 0 }\nreports: { test: junit.xml }\n';
    const { repo, project } = start({ 'openspec/config.yaml': config, '.gitignore': 'junit.xml\n' });
    const work = scratchAt(`${repo.folder}/${unwrap(await createWorkspace(project, 'x')).folder}`);
    work.commit();
    work.put({ 'junit.xml': '<testsuite/>' });
    expect(unwrap(await finishWorkspace(project, 'x', MERGE)).removed).toBe(true);
  });

  it('merges from inside the worktree, and leaves its removal to the main one', async () => {
    const { repo, project, work } = await withWork();
    const inside = open(work.folder);
    expect(codes(await finishWorkspace(inside, 'x', DISCARD))).toEqual(['error workspace-elsewhere']);
    expect(codes(await finishWorkspace(inside, 'x', MERGE))).toEqual(['warning workspace-kept']);
    expect(read(repo, 'feature')).toBe('done\n');
    expect(codes(await finishWorkspace(project, 'x', { action: 'pull-request' }))).toEqual(['error workspace-empty']);
    expect(unwrap(await finishWorkspace(project, 'x', MERGE)).removed).toBe(true);
  });

  it('merges into a base that is not checked out', async () => {
    const { repo, project, head } = await withWork();
    repo.git('switch', '-q', '--create', 'other');
    expect(unwrap(await finishWorkspace(project, 'x', MERGE)).removed).toBe(true);
    expect(repo.git('rev-parse', 'main')).toBe(head);
    expect(fs.existsSync(`${repo.folder}/feature`)).toBe(false);
  });

  it('serves a project in a sub-folder', async () => {
    const repo = scratchRepository({ 'app/openspec/config.yaml': 'checks: [test -e feature]\n' });
    const project = open(`${repo.folder}/app`);
    expect(unwrap(await createWorkspace(project, '功能', { branch: 'topic' })).folder).toBe('.worktrees/功能/app');
    const work = scratchAt(`${repo.folder}/app/.worktrees/功能/app`);
    work.put({ feature: 'done\n' });
    work.commit();
    expect(repo.git('status', '--short')).toBe('');
    expect(unwrap(await finishWorkspace(project, '功能', MERGE)).removed).toBe(true);
    expect(read(repo, 'app/feature')).toBe('done\n');
  });

  it('merges a worktree that another tool made, and never removes it', async () => {
    const { repo, project } = start();
    repo.git('worktree', 'add', '-q', '-b', 'theirs', '../theirs');
    const work = scratchAt(`${repo.folder}/../theirs`);
    const head = work.commit();
    const options = { ...MERGE, base: 'main' };
    expect(unwrap(await listWorkspaces(project))).toMatchObject([{ name: 'theirs', base: null, folder: '../theirs' }]);
    expect(codes(await finishWorkspace(project, 'theirs', DISCARD))).toEqual(['error workspace-foreign']);
    expect(codes(await finishWorkspace(project, 'theirs', MERGE))).toEqual(['error workspace-base']);
    expect(codes(await finishWorkspace(project, 'theirs', options))).toEqual(['error workspace-elsewhere']);
    expect(unwrap(await finishWorkspace(open(work.folder), 'theirs', options)).removed).toBe(false);
    expect(repo.git('rev-parse', 'main')).toBe(head);
  });

  it('names the way forward when the worktree is detached or deleted', async () => {
    const { repo, project, work } = await withWork();
    work.git('switch', '-q', '--detach');
    const { diagnostics } = await finishWorkspace(project, 'x', MERGE);
    expect(diagnostics).toMatchObject([{ fix: 'Run "git switch specrail/x" in its worktree.' }]);
    repo.put({ '.worktrees/x': null });
    expect(unwrap(await findWorkspace(project, 'x')).folder).toBeNull();
    expect(unwrap(await finishWorkspace(project, 'x', DISCARD)).removed).toBe(true);
    expect((await createWorkspace(project, 'x')).ok).toBe(true);
  });

  it('refuses an unknown or ambiguous name, and throws without an action', async () => {
    const { repo, project } = await withWork();
    repo.git('branch', '--copy', 'specrail/x', 'twin');
    for (const name of ['x', 'main'])
      expect(codes(await finishWorkspace(project, name, DISCARD))).toEqual(['error workspace-unknown']);
    await expect(finishWorkspace(project, 'x', {})).rejects.toMatchObject({ kind: 'misuse' });
  });
});

it('merges a change that had calls in both checkouts, and removes the worktree with its personal files', async () => {
  const { repo, project, work } = await withWork({
    'openspec/changes/a/.openspec.yaml': 'schema: own\n',
    'openspec/schemas/own/schema.yaml':
      'name: own\nartifacts: [{ id: a, generates: a.md }]\nphases: [{ id: open }]\nstate: { fields: { workspace: {} } }\n',
  });
  const inner = open(work.folder);
  unwrap(await inner.select('a'));
  unwrap(await inner.set('a', { workspace: 'x' }));
  work.commit();
  await project.transition('a', 'unknown');
  expect(unwrap(await finishWorkspace(project, 'x', MERGE)).removed).toBe(true);
  expect(
    unwrap(await project.trace('a'))
      .map(({ event }) => event)
      .sort(),
  ).toEqual(['refusal', 'set']);
  expect(repo.git('status', '--short')).toMatch(/^\?\? openspec\/\.specrail\/\S+$/);
});

describe('a merged workspace with a submodule', () => {
  const LOCAL = ['-c', 'protocol.file.allow=always'];

  async function withSubmodule(files) {
    const { repo, project } = start(files);
    const origin = scratchAt(`${repo.folder}/../origin`);
    origin.git('init', '-q', '-b', 'main');
    origin.put({ lib: '1\n', '.gitignore': '*.log\n' });
    origin.commit();
    repo.git(...LOCAL, 'submodule', 'add', '-q', origin.folder, 'vendor/lib');
    repo.commit();
    const work = scratchAt(`${repo.folder}/${unwrap(await createWorkspace(project, 'x')).folder}`);
    work.git(...LOCAL, 'submodule', 'update', '-q', '--init');
    work.commit();
    return { repo, project, work, inner: scratchAt(`${work.folder}/vendor/lib`) };
  }

  const advance = ({ work, inner }) => [inner.commit(), work.commit()];
  const deinit = ({ work }) => work.git('submodule', 'deinit', '-q', '--all');
  const push = ({ inner }) => inner.git('push', '-q', 'origin', 'HEAD:refs/heads/topic');
  const fetch = ({ repo, inner }) => repo.git('-C', 'vendor/lib', 'fetch', '-q', inner.folder, 'HEAD:refs/heads/topic');
  const stash = ({ inner }) => [inner.put({ lib: '2\n' }), inner.git('stash')];
  const jot = ({ inner }) => inner.put({ 'notes.log': 'only here' });

  it.each([
    ['that is untouched', [], true],
    ['that is no longer checked out', [deinit], true],
    ['whose commit is pushed', [advance, push], true],
    ['whose commit the main checkout has', [advance, fetch], true],
    ['whose commit is nowhere else', [advance], false],
    ['whose commit is nowhere else, and that is no longer checked out', [advance, deinit], false],
    ['with a stash', [stash], false],
    ['with an ignored file', [jot], false],
    ['with a file where it is not checked out', [deinit, jot], false],
  ])('%s', async (_, steps, removed) => {
    const setting = await withSubmodule();
    for (const step of steps) step(setting);
    const outcome = await finishWorkspace(setting.project, 'x', MERGE);
    expect([outcome.value.removed, fs.existsSync(setting.work.folder)]).toEqual([removed, !removed]);
    expect(outcome.diagnostics).toMatchObject(removed ? [] : [{ message: expect.stringContaining('"vendor/lib') }]);
  });

  it('goes with what a command made in the submodule', async () => {
    const { project } = await withSubmodule({ [SETTINGS]: 'verify: touch vendor/lib/test.log' });
    expect(unwrap(await finishWorkspace(project, 'x', MERGE)).removed).toBe(true);
  });
});

describe('a change in the workspace', () => {
  const GATED = {
    'openspec/schemas/gated/schema.yaml': 'name: gated\nextends: spec-driven\narchive:\n  guards: [evidence]\n',
  };
  const change = (id, schema) => ({
    [`openspec/changes/${id}/.openspec.yaml`]: `schema: ${schema}\nskip_specs: true\n`,
    [`openspec/changes/${id}/tasks.md`]: '- [x] 1.1 Do it\n',
  });

  it.each(['worktree', 'branch'])('holds up the merge of a %s until its gates are met', async (kind) => {
    const { repo, project, work } = await withWork(GATED, { kind });
    work.put(change('demo', 'gated'));
    work.commit();
    const before = snapshot(repo, work);
    expect(codes(await finishWorkspace(project, 'x', MERGE))).toEqual([
      'error workspace-gates',
      'error evidence-missing',
    ]);
    expect(snapshot(repo, work)).toEqual(before);
    unwrap(await finishWorkspace(project, 'x', { action: 'pull-request' }));
    unwrap(await open(work.folder).runChecks('demo'));
    work.commit();
    expect(unwrap(await finishWorkspace(project, 'x', MERGE)).removed).toBe(true);
  });

  it.each([
    ['in its first phase, and named as the workspace is', change('x', 'comet-full'), {}, false],
    ['that the branch only inherited', change('other', 'comet-full'), {}, true],
    ['with no gates', {}, change('x', 'spec-driven'), true],
  ])('%s', async (_, inherited, own, isMerged) => {
    const { project, work } = await withWork(inherited);
    work.put(own);
    work.commit();
    expect((await finishWorkspace(project, 'x', MERGE)).ok).toBe(isMerged);
  });

  it.each([
    ['x', 'comet-full', false],
    ['x', 'spec-driven', true],
    ['other', 'comet-full', true],
  ])('%s under %s, which the branch inherited and deleted', async (id, schema, isMerged) => {
    const { project, work } = await withWork(change(id, schema));
    work.put({ [`openspec/changes/${id}`]: null });
    work.commit();
    expect((await finishWorkspace(project, 'x', MERGE)).ok).toBe(isMerged);
  });

  it.each([
    ['an active change', 'check.sh', false],
    ['an archived change', 'check.sh', true],
    ['an archived change', 'openspec/config.yaml', true],
    ['an archived change', '.specrail/worktree.yaml', true],
  ])('with no gates, %s may not weaken %s unasked', async (_, file, isArchived) => {
    const config = { 'openspec/config.yaml': 'checks: { test: sh check.sh }\n', 'check.sh': 'test -f check.sh\n' };
    const { project, work } = await withWork(config, { kind: 'branch' });
    unwrap(await project.createChange('x'));
    work.put({ 'openspec/changes/x/specs/a/spec.md': buildDelta({ added: ['A'] }) });
    unwrap(await project.runChecks('x'));
    if (isArchived) unwrap(await project.archive('x'));
    work.commit();
    work.put({
      [file]: { sh: 'true\n', yaml: file[0] === '.' ? 'verify: ["true"]\n' : 'checks: { test: "true" }\n' }[
        file.split('.').at(-1)
      ],
    });
    work.commit();
    expect(codes(await finishWorkspace(project, 'x', MERGE))).toContain('error workspace-gates');
    work.git('revert', '--no-edit', 'HEAD');
    expect((await finishWorkspace(project, 'x', MERGE)).ok).toBe(true);
  });

  const SIGNED = {
    'openspec/schemas/signed/schema.yaml': JSON.stringify({
      name: 'signed',
      extends: 'spec-driven',
      approvals: { ok: { question: 'Good?', source: true } },
      phases: [
        { id: 'build', write: { source: true } },
        { id: 'rejected', final: true },
      ],
      events: [{ id: 'reject', from: 'build', to: 'rejected' }],
      archive: { guards: [{ use: 'approved', with: { approval: 'ok' } }] },
    }),
  };
  const respace = (work, file = 'openspec/specs/a/spec.md') =>
    work.put({ [file]: fs.readFileSync(`${work.folder}/${file}`, 'utf8').replaceAll('\n- ', '\n\n* ') });
  const archived = async (there) =>
    unwrap(await there.runChecks('x')) && unwrap(await there.approve('x', 'ok')) && unwrap(await there.archive('x'));

  it.each([
    ['was archived', archived, true],
    ['had its spec formatted after its archive', (there, work) => archived(there).then(() => respace(work)), true],
    ['was rejected', (there) => there.transition('x', 'reject'), false],
    ['was edited after its archive', (there, work) => archived(there).then(() => work.put({ 'late.js': 'x' })), false],
    [
      'had its spec edited after its archive',
      (there, work) =>
        archived(there).then(() => fs.appendFileSync(`${work.folder}/openspec/specs/a/spec.md`, 'Or not.\n')),
      false,
    ],
    [
      'was deleted',
      async (_there, work) => {
        work.commit();
        work.put({ 'openspec/changes/x': null, 'openspec/.specrail': null });
      },
      false,
    ],
    [
      'was moved to the archive by hand',
      async (_there, work) => {
        work.put({ 'openspec/changes/archive/.gitkeep': '' });
        work.commit();
        work.git('mv', 'openspec/changes/x', 'openspec/changes/archive/2026-01-01-x');
      },
      false,
    ],
  ])('that %s', async (_, end, isMerged) => {
    const { project, work } = await withWork(SIGNED);
    const there = open(work.folder);
    unwrap(await there.createChange('x', { schema: 'signed' }));
    work.put({
      'openspec/changes/x/tasks.md': '- [x] 1.1 Do it\n',
      'openspec/changes/x/specs/a/spec.md': buildDelta({ added: ['A'] }),
    });
    await end(there, work);
    work.commit();
    const finished = await finishWorkspace(project, 'x', MERGE);
    expect(codes(finished).includes('error workspace-gates')).toBe(!isMerged);
    expect(finished.ok).toBe(isMerged);
  });
});

describe('the trace', () => {
  it("holds a workspace's calls beside its change's events, and stays out of git", async () => {
    const trace = 'openspec/changes/x/.specrail/trace.jsonl';
    const event = (year, name) => `${JSON.stringify({ ts: `${year}-01-01T00:00:00.000Z`, phase: 'a', event: name })}\n`;
    const { repo, project } = await withWork({ [trace]: event(2001, 'start') + event(2999, 'archive') });
    await finishWorkspace(project, 'specrail/x', { action: 'discard' });
    unwrap(await finishWorkspace(project, 'x', MERGE));
    unwrap(await createWorkspace(project, 'y'));
    const events = async (id) => unwrap(await project.trace(id)).map((one) => one.event);
    expect(await events('x')).toEqual(['start', 'workspace-create', 'refusal', 'workspace-merge', 'archive']);
    expect(await events('y')).toEqual(['workspace-create']);
    expect(repo.git('status', '--short')).toBe('');
  });

  it.each([
    [{}, true],
    [{ '.specrail/work/plan/task-1-report.md': 'Parked' }, false],
  ])("does not keep a merged worktree, as an agent's report does", async (files, removed) => {
    const { project, work } = await withWork();
    unwrap(await verifyWorkspace(open(work.folder), 'x'));
    work.put(files);
    expect(unwrap(await finishWorkspace(project, 'x', MERGE)).removed).toBe(removed);
  });
});
