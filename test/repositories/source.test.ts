import { join } from 'node:path';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { expect, test } from 'vitest';
import { scratchAt, scratchFolder, scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';

const proved = {
  name: 'proved',
  artifacts: [{ id: 'proposal', generates: 'proposal.md' }],
  phases: [{ id: 'make', write: { source: true } }],
  events: [{ id: 'prove', from: 'make', to: 'make', guards: ['evidence'] }],
};
const config = (source) => ({
  'api/openspec/config.yaml': `checks: { test: exit 0 }\nsource: ${JSON.stringify(source)}\n`,
});
const FILES = { '.gitignore': 'engine/\nout/\n', 'api/a.js': '', 'shared/a.js': '', 'web/a.js': '', 'lock.json': '' };

async function started(source, repo = scratchRepository({ ...FILES, ...config(source) }), schema = 'proved') {
  const engine = scratchAt(join(repo.folder, 'api/engine'));
  engine.git('init', '-q');
  engine.put({ 'a.js': '' });
  const project = await openProject(join(repo.folder, 'api'), { schemas: [proved] });
  unwrap(await project.createChange('work', { schema }));
  return { ...repo, project };
}

test.each([
  [['../shared'], 'shared/a.js', 'web/a.js'],
  [['../shared/'], 'shared/new.js', 'shared/out/a.js'],
  [['../shared'], 'shared/a.js', 'shared/openspec/changes/theirs/tasks.md'],
  [['../lock.json'], 'lock.json', 'other.json'],
  [['..'], 'web/a.js', 'api/openspec/changes/work/proposal.md'],
  [['engine'], 'api/engine/a.js', 'shared/a.js'],
])(
  'with the source %j, an edit of %s makes the checks stale, and one of %s does not',
  async (source, watched, other) => {
    const { project, put, commit } = await started(source);
    unwrap(await project.runChecks('work'));
    put({ [other]: 'edited' });
    commit();
    expect(await project.transition('work', 'prove')).toBeOk();
    put({ [watched]: 'edited' });
    expect((await project.transition('work', 'prove')).diagnostics).toMatchObject([
      { code: 'evidence-stale', message: expect.stringContaining(source[0].replace(/\/$/, '')) },
    ]);
    unwrap(await project.runChecks('work'));
    expect(await project.transition('work', 'prove')).toBeOk();
  },
);

test('a sibling counts outside a repository too', async () => {
  const plain = scratchAt(scratchFolder());
  plain.put({ ...FILES, ...config(['../shared']) });
  const { project, put } = await started([], plain);
  unwrap(await project.runChecks('work'));
  put({ 'shared/a.js': 'edited' });
  expect(await project.transition('work', 'prove')).toBeRefused('evidence-stale');
});

test.each(['../sharde', '../out'])('%s, which cannot be watched, is refused', async (path) => {
  const { project, put } = await started([path]);
  put({ 'out/a.js': '' });
  expect(await project.runChecks('work')).toBeRefused('source-unknown');
});

test('a run from before the source was widened is stale', async () => {
  const { project, put } = await started([]);
  unwrap(await project.runChecks('work'));
  put(config(['../shared']));
  expect(await project.transition('work', 'prove')).toBeRefused('evidence-stale');
});

test('an edit of a sibling alone needs the checks, and narrowing the source is put to the user', async () => {
  const { project, put } = await started(['../shared'], undefined, 'spec-driven');
  put({ 'shared/a.js': 'edited', 'api/openspec/changes/work/tasks.md': '- [x] 1.1 Edit\n' });
  expect(await project.archive('work', { by: 'agent' })).toReport('evidence-missing');
  put(config([]));
  expect(await project.archive('work', { by: 'agent' })).toReport('check-altered');
});
