import childProcess from 'node:child_process';
import { unwrap } from 'specrail';
import { nodeGit } from 'specrail/node';
import { buildDelta, buildSpec, memoryProject } from 'specrail/testing';
import { expect, test, vi } from 'vitest';
import { scratchAt } from '../../packages/adapters/src/git/scratch-repository.ts';
import { cloneOf, lines, onMain, opened, peeking, started, WATCHED } from './disk.ts';

const SPEC = 'openspec/specs/loans/spec.md';
const SPECS = { [SPEC]: buildSpec(['Borrow', 'Return']) };
const stray = ({ source }) => source.strayChanges;

test('lists what was written here, committed or not, until it is undone', async () => {
  const repo = await started();
  repo.put({ 'src/a.js': 'edited\n' });
  repo.commit();
  repo.put({ 'src/b.js': null, 'src/c.js': '' });
  expect(await repo.fact(stray)).toEqual(['src/a.js', 'src/b.js', 'src/c.js']);
  repo.put({ 'src/a.js': lines('a'), 'src/b.js': lines('b'), 'src/c.js': null });
  expect(await repo.fact(stray)).toEqual([]);
});

test.each([
  [['merge', 'main']],
  [['rebase', 'main']],
  [['pull', '--no-rebase', '.', 'main']],
  [['pull', '--rebase', '.', 'main']],
])('git %j brings nothing stray, and hides nothing', async (command) => {
  const repo = await started({ ...SPECS, 'src/c.js': lines('c') });
  unwrap(await repo.project.transition('demo', 'go'));
  repo.put({ 'src/a.js': lines('built') });
  unwrap(await repo.project.transition('demo', 'back'));
  repo.commit();
  repo.put({ 'src/b.js': lines('stray') });
  repo.commit();
  onMain(repo, {
    'src/a.js': lines('a', 'theirs'),
    'src/b.js': lines('b', 'theirs'),
    'src/c.js': null,
    [SPEC]: buildSpec(['Borrow']),
  });
  repo.git(...command);
  expect(await repo.fact(stray)).toEqual(['src/b.js']);
  repo.put({ 'src/a.js': 'edited on top\n' });
  expect(await repo.fact(stray)).toEqual(['src/a.js', 'src/b.js']);
});

test('a commit on the trunk in this checkout counts as merged, and a rewrite of stray commits does not', async () => {
  const repo = await started();
  repo.commit();
  repo.git('checkout', '-q', 'main');
  repo.put({ 'src/a.js': 'hotfix\n' });
  repo.commit();
  repo.git('checkout', '-q', 'work');
  repo.put({ 'src/b.js': 'stray\n' });
  repo.commit();
  repo.git('rebase', '--force-rebase', 'HEAD~2');
  repo.git('merge', 'main');
  expect(await repo.fact(stray)).toEqual(['src/b.js']);
});

test('a clone and a new worktree answer only for their own writes', async () => {
  const repo = await started(SPECS);
  repo.put({ 'src/a.js': 'theirs\n', [SPEC]: buildSpec(['Borrow']) });
  repo.commit();
  repo.git('worktree', 'add', '-q', '-b', 'other', '../linked');
  for (const other of [cloneOf(repo, 'work'), scratchAt(`${repo.folder}/../linked`)]) {
    other.put({ 'src/b.js': 'mine\n' });
    other.commit();
    expect(await (await opened(other)).fact(({ source }) => source)).toMatchObject({
      strayChanges: ['src/b.js'],
      unknownOrigin: [],
    });
  }
});

test('with a port that has no reflog, a committed change only warns', async () => {
  const repo = await started();
  const plain = await opened(repo, { git: { ...nodeGit(repo.folder), reflog: undefined } });
  repo.put({ 'src/a.js': 'committed\n' });
  repo.commit();
  repo.put({ 'src/b.js': 'not committed\n' });
  expect(await plain.fact(({ source }) => source)).toMatchObject({
    strayChanges: ['src/b.js'],
    unknownOrigin: ['src/a.js'],
  });
  repo.put({ 'src/b.js': lines('b') });
  expect((await plain.project.transition('demo', 'go')).diagnostics).toMatchObject([
    { code: 'source-changed', severity: 'warning' },
  ]);
});

test('an honest transition starts one git process', async () => {
  const repo = await started(SPECS);
  repo.commit();
  const spawn = vi.spyOn(childProcess, 'spawn');
  expect((await repo.project.transition('demo', 'go')).diagnostics).toEqual([]);
  expect(spawn.mock.calls.map(([, args]) => args.includes('ls-files') || args.join(' '))).toEqual([true]);
});

async function inMemory(files = SPECS) {
  const { guards, factOf } = peeking();
  const project = memoryProject({ ...WATCHED, ...files }, { guards });
  project.git.commit();
  unwrap(await project.createChange('demo', { schema: 'watched' }));
  return { project, fact: (pick) => factOf(project, pick) };
}

async function other(project, id, added) {
  unwrap(await project.createChange(id));
  project.fs.put({
    [`openspec/changes/${id}/specs/loans/spec.md`]: buildDelta({ added }),
    [`openspec/changes/${id}/tasks.md`]: '- [x] 1.1 Do it\n',
  });
}

test('the fake git tells a merge from a commit too', async () => {
  const { project, fact } = await inMemory();
  project.git.commit();
  project.git.checkout('theirs', { create: true });
  project.fs.put({ 'theirs.js': '' });
  project.git.commit();
  project.git.checkout('main');
  project.git.merge('theirs');
  project.fs.put({ 'mine.js': '' });
  project.git.commit();
  expect(await fact(stray)).toEqual(['mine.js']);
});

test.each([
  ['edited', { [SPEC]: buildSpec(['Borrow']) }],
  ['deleted', { [SPEC]: null }],
  ['created', { 'openspec/specs/new/spec.md': buildSpec(['New']) }],
])("a main spec that was %s by hand stays listed past the host's transition", async (_, files) => {
  const { project, fact } = await inMemory();
  project.fs.put(files);
  expect(await project.transition('demo', 'go')).toReport('source-changed');
  project.git.commit();
  expect(await fact(stray)).toEqual(Object.keys(files));
});

test("the library's own edits of a spec are not stray, and do not cover one by hand", async () => {
  const { project, fact } = await inMemory();
  await other(project, 'one', ['Renew']);
  await other(project, 'two', ['Hold']);
  for (const call of [() => project.sync('one'), () => project.archive('two'), () => project.unarchive('two')]) {
    unwrap(await call());
    expect(await fact(stray)).toEqual([]);
    project.git.commit();
  }
  project.fs.put({ [SPEC]: project.fs.snapshot()[SPEC].replace('provide Return', 'forget Return') });
  unwrap(await project.archive('two'));
  expect(await fact(stray)).toEqual([SPEC]);
});

test('nor is a repair', async () => {
  const { project, fact } = await inMemory({ [SPEC]: SPECS[SPEC].replace('## Requirements', '## ADDED Requirements') });
  expect(unwrap(await project.repair()).repaired).toEqual(['loans']);
  expect(await fact(stray)).toEqual([]);
});

test('the key follows the content of the stray files alone', async () => {
  const { project, fact } = await inMemory();
  const keyAfter = (files) => {
    project.fs.put(files);
    return fact(({ source }) => source.strayKey);
  };
  const first = await keyAfter({ 'a.js': '1' });
  project.git.commit();
  expect(await keyAfter({ 'openspec/changes/demo/tasks.md': '- [ ] a\n' })).toBe(first);
  expect(await keyAfter({ 'a.js': '2' })).not.toBe(first);
  expect(await keyAfter({ 'a.js': '1' })).toBe(first);
  expect(await keyAfter({ [SPEC]: null })).not.toBe(first);
});
