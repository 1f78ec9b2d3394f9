import fs from 'node:fs';
import { environmentOf, loadWithState, read, readSource } from '@specrail/core/internal';
import { unwrap } from 'specrail';
import { nodeGit } from 'specrail/node';
import { memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';
import { scratchAt, scratchFolder, scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { cloneOf, opened, peeking, started, WATCHED } from './disk.ts';

const config = (checks) => ({ 'openspec/config.yaml': JSON.stringify({ checks }) });
const PASSING = config({ test: 'exit 0' });
const statuses = ({ checks }) => checks.map(({ status, changed }) => [status, ...changed].join(' '));
const check = async ({ project }, checks) => unwrap(await project.runChecks('demo', { checks }));

async function begun(repo, files) {
  repo.put({ ...WATCHED, ...PASSING, ...files });
  const here = await opened(repo);
  unwrap(await here.project.createChange('demo', { schema: 'watched' }));
  return here;
}

test('a cancelled run starts no further check, records nothing and says so', async () => {
  const project = memoryProject(config({ a: 'a', b: 'b' }));
  unwrap(await project.createChange('demo'));
  const before = project.fs.snapshot();
  const controller = new AbortController();
  project.run.outcomes = () => controller.abort() ?? 0;
  expect(await project.runChecks('demo', { signal: controller.signal })).toBeRefused('checks-cancelled');
  expect([project.run.calls.length, project.fs.snapshot()]).toEqual([1, before]);
});

test.each([
  ['in a repository', () => scratchRepository({ a: '' })],
  ['outside one', () => scratchAt(scratchFolder())],
])("a file's mode is part of the source %s", async (_, make) => {
  const repo = await begun(make(), { run: '' });
  await check(repo);
  fs.chmodSync(`${repo.folder}/run`, 0o755);
  expect(await repo.fact(statuses)).toEqual(['stale run']);
  fs.chmodSync(`${repo.folder}/run`, 0o600);
  expect(await repo.fact(statuses)).toEqual(['fresh']);
});

test('a mark from before modes counted is compared by content', async () => {
  const repo = scratchRepository({ committed: '', other: '' });
  repo.put({ loose: '' });
  for (const name of ['committed', 'loose']) fs.chmodSync(`${repo.folder}/${name}`, 0o755);
  repo.git('commit', '-qam', 'Mode');
  const git = nodeGit(repo.folder);
  const bare = async (tree) => new Map([...(await tree)].map(([path, id]) => [path, id.replace('+x', '')]));
  const old = await opened(await begun(repo, {}), {
    git: { ...git, tree: (commit) => bare(git.tree(commit)), workingTree: () => bare(git.workingTree()) },
  });
  await check(old);
  const { project, fact } = await opened(repo);
  const changed = async () =>
    unwrap(
      await read(environmentOf(project), async (session) => {
        const change = await loadWithState(session, 'demo');
        const { modes: _, ...mark } = change.record.evidence[0].source;
        return (await readSource(session, change)).changedSince(mark);
      }),
    );
  expect([await changed(), await fact(statuses)]).toEqual([[], [expect.stringMatching(/^stale/)]]);
  repo.put({ other: 'edited' });
  expect(await changed()).toEqual(['other']);
});

test.each([
  ['.gitignore', 'secret.js\n', 'src/secret.js'],
  ['.gitignore', 'hidden/\n', 'src/hidden/deep/a.js'],
  ['.git/info/exclude', '/.npmrc\n', '.npmrc'],
  ['src/hidden/.gitignore', '*\n', 'src/hidden/a.js'],
])('with %s newly saying %j, an edit of %s outdates the checks here alone', async (file, rule, path) => {
  const repo = await started(PASSING);
  repo.put({ [file]: rule, [path]: 'one\n' });
  await check(repo);
  repo.commit();
  expect(await repo.fact(statuses)).toEqual(['fresh']);
  expect(await (await opened(cloneOf(repo, 'work'))).fact(statuses)).toEqual(['fresh']);
  repo.put({ [path]: 'edited\n' });
  expect(await repo.fact(statuses)).toEqual([`stale ${path}`]);
  await check(repo);
  expect(await repo.fact(statuses)).toEqual(['fresh']);
  repo.put({ [path]: null });
  expect((await repo.fact(statuses))[0]).toContain(path);
  repo.commit();
  expect(() => repo.git('grep', '-F', path, '--', 'openspec')).toThrow();
});

test('so it does in a project below the root, and in memory', async () => {
  const top = scratchRepository({ 'app/a.js': '' });
  const repo = await begun(scratchAt(`${top.folder}/app`), {});
  top.put({ '.git/info/exclude': '/app/secret.js\n', 'app/secret.js': '' });
  await check(repo);
  repo.put({ 'secret.js': 'edited' });
  expect(await repo.fact(statuses)).toEqual(['stale secret.js']);

  const { guards, factOf } = peeking();
  const project = memoryProject({ ...WATCHED, ...PASSING }, { guards });
  unwrap(await project.createChange('demo', { schema: 'watched' }));
  project.fs.put({ '.gitignore': 'lib/\n', 'lib/a.js': '' });
  await check({ project });
  project.fs.put({ 'lib/b.js': '' });
  expect(await factOf(project, statuses)).toEqual(['stale lib']);
});

test('what was ignored before the change is not watched', async () => {
  const files = ['a.log', 'notes.txt', '.tool/state'];
  const repo = scratchRepository({ '.gitignore': '*.log\n' });
  repo.put({ '.git/info/exclude': 'notes.txt\n', '.tool/.gitignore': '*\n' });
  const here = await begun(repo, Object.fromEntries(files.map((path) => [path, ''])));
  repo.put({ '.gitignore': '*.log\ndist/\n', '.git/info/exclude': 'notes.txt\nother\n' });
  await check(here);
  repo.put(Object.fromEntries(files.map((path) => [path, 'edited'])));
  expect(await here.fact(statuses)).toEqual(['fresh']);
});

test('output, installed packages and large folders spoil no pass', async () => {
  const writes = (folder) => `mkdir -p ${folder} && echo $$ > ${folder}/all && echo > ${folder}/$$`;
  const repo = await started(config({ build: writes('dist'), test: writes('coverage') }));
  const many = Object.fromEntries(Array.from({ length: 1001 }, (_, i) => [`.venv/${i}`, '']));
  repo.put({ '.gitignore': 'dist/\ncoverage/\nnode_modules/\n.venv/\n', 'node_modules/a/index.js': '', ...many });
  for (const name of ['build', 'test', 'build', 'test']) await check(repo, [name]);
  expect(await repo.fact(statuses)).toEqual(['fresh', 'fresh']);
  repo.put({ 'dist/all': 'by hand', 'dist/new': '', 'node_modules/a/index.js': 'x', '.venv/1': 'x' });
  expect(await repo.fact(statuses)).toEqual(['fresh', 'fresh']);
});

test.each(['', 'checks:\n  lint: exit 0\n'])(
  'a check that config.yaml lacks is reported at that file: %j',
  async (config) => {
    const project = memoryProject({ 'openspec/config.yaml': config });
    unwrap(await project.createChange('demo'));
    const { diagnostics } = await project.runChecks('demo', { checks: ['test'] });
    expect(diagnostics).toMatchObject([{ code: 'checks-missing', file: 'openspec/config.yaml' }]);
  },
);
