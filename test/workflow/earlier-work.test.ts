import { unwrap } from 'specrail';
import { expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { cloneOf, lines, onMain, opened, WATCHED } from './disk.ts';

const changed = ({ changedPaths }) => changedPaths;
const script = (test) => ({ 'package.json': JSON.stringify({ scripts: { test } }) });
const FILES = {
  ...WATCHED,
  ...script('node a.js'),
  'src/a.js': lines('a'),
  'openspec/config.yaml': 'checks: { test: npm test, lint: lint }\n',
};
const run = async () => ({ exitCode: 0, output: '' });

async function branched() {
  const repo = await opened(scratchRepository(FILES), { run });
  repo.git('checkout', '-q', '-b', 'work');
  return repo;
}

async function commitThenCreate(repo, files) {
  repo.put(files);
  repo.commit();
  unwrap(await repo.project.createChange('demo', { schema: 'watched' }));
  repo.commit();
}

test.each(['merge', 'rebase'])(
  'work from before the change is its own, also after a %s and in a clone',
  async (how) => {
    const repo = await branched();
    await commitThenCreate(repo, { 'src/early.js': '' });
    expect(await repo.fact(changed)).toEqual(['src/early.js']);
    repo.commit();
    onMain(repo, { 'src/a.js': 'theirs\n' });
    repo.git(how, 'main');
    repo.git('reflog', 'expire', '--expire-unreachable=now', '--all');
    repo.git('gc', '-q', '--prune=now');
    for (const one of [repo, await opened(cloneOf(repo, 'work'))])
      expect(await one.fact(changed)).toEqual(['src/early.js']);
  },
);

test('so is an earlier edit of a script, or of the checks', async () => {
  const repo = await branched();
  await commitThenCreate(repo, { ...script('true'), 'openspec/config.yaml': 'checks: { test: npm test }\n' });
  expect(await repo.fact(({ alteredChecks }) => alteredChecks.map(({ check }) => check))).toEqual(['test', 'lint']);
});

test.each([
  ['archived', ['src/second.js']],
  ['abandoned', ['src/first.js', 'src/second.js']],
])('an earlier change on the branch that was %s leaves %j', async (end, expected) => {
  const repo = await branched();
  unwrap(await repo.project.createChange('first'));
  unwrap(await repo.project.set('first', { skip_specs: true }));
  repo.put({ 'src/first.js': '' });
  unwrap(await repo.project.runChecks('first'));
  unwrap(await (end === 'archived' ? repo.project.archive('first') : repo.project.abandon('first', { reason: 'No.' })));
  repo.commit();
  await commitThenCreate(repo, { 'src/second.js': '' });
  expect(await repo.fact(changed)).toEqual(expected);
  repo.commit();
  onMain(repo, { 'src/a.js': 'theirs\n' });
  repo.git('rebase', 'main');
  expect(await repo.fact(changed)).toEqual(expected);
});

test('on the trunk, only commits that are not pushed count', async () => {
  const origin = scratchRepository(FILES);
  origin.git('branch', 'master');
  const clone = await opened(cloneOf(origin, 'main'));
  for (const repo of [await opened(origin), clone]) {
    await commitThenCreate(repo, { 'src/early.js': '' });
    expect(await repo.fact(changed)).toEqual(repo === clone ? ['src/early.js'] : []);
  }
});
