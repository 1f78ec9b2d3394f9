import { unwrap } from 'specrail';
import { memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { cloneOf, lines, onMain, opened, peeking, started, WATCHED } from './disk.ts';

const changed = ({ changedPaths }) => changedPaths;

test('lists committed and uncommitted source, and no document', async () => {
  const repo = await started();
  expect(await repo.fact(changed)).toEqual([]);
  repo.put({ 'src/a.js': null, 'openspec/changes/demo/tasks.md': '- [ ] a\n' });
  repo.commit();
  repo.put({ 'src/new.js': '' });
  expect(await repo.fact(changed)).toEqual(['src/a.js', 'src/new.js']);
});

test.each([['merge'], ['rebase']])('leaves out what a %s of the trunk brought, in every clone', async (command) => {
  const repo = await started();
  repo.put({ 'src/a.js': lines('mine') });
  repo.commit();
  onMain(repo, { 'src/a.js': lines('a', 'theirs'), 'src/b.js': 'theirs\n' });
  repo.git(command, 'main');
  expect(await repo.fact(changed)).toEqual(['src/a.js']);
  expect(await (await opened(cloneOf(repo, 'work'))).fact(changed)).toEqual(['src/a.js']);
  expect(unwrap(await repo.project.scale('demo')).counts.changedFiles).toBe(1);
});

test("keeps a teammate's work on the change, though a pull brought it", async () => {
  const repo = await started();
  repo.commit();
  const mine = await opened(cloneOf(repo, 'work'));
  repo.put({ 'src/a.js': 'theirs\n' });
  repo.commit();
  mine.git('pull', '-q');
  expect(await mine.fact(changed)).toEqual(['src/a.js']);
});

test('keeps the work once it has been squashed onto the trunk', async () => {
  const repo = await started();
  const bot = cloneOf(repo, 'main');
  repo.put({ 'src/a.js': 'mine\n' });
  repo.commit();
  repo.git('checkout', '-q', 'main');
  repo.git('merge', '--squash', 'work');
  repo.commit();
  bot.git('pull', '-q');
  for (const one of [repo, bot, cloneOf(repo, 'main')])
    expect(await (await opened(one)).fact(changed)).toEqual(['src/a.js']);
});

test("counts another tool's change from the commit before its folder, or else from HEAD", async () => {
  const repo = await opened(scratchRepository({ ...WATCHED, 'old.js': '' }));
  repo.put({ 'older.js': '' });
  repo.commit();
  repo.put({ 'openspec/changes/demo/.openspec.yaml': 'schema: watched\n', 'first.js': '' });
  expect(await repo.fact(changed)).toEqual(['first.js']);
  repo.commit();
  repo.put({ 'second.js': '' });
  repo.commit();
  unwrap(await repo.project.transition('demo', 'go'));
  expect(await repo.fact(changed)).toEqual(['first.js', 'second.js']);
});

test('is unknown for a change that began before any commit', async () => {
  const { guards, factOf } = peeking();
  const project = memoryProject(WATCHED, { guards });
  unwrap(await project.createChange('demo', { schema: 'watched' }));
  project.git.commit();
  expect(await factOf(project, changed)).toBe('unknown');
});
