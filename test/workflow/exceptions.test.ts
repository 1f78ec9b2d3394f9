import { unwrap } from 'specrail';
import { callTool } from 'specrail/adapters';
import { buildDelta, buildSpec, memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, test, vi } from 'vitest';
import { scratchAt, scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { codesOf } from '../support.ts';
import { cloneOf, opened } from './disk.ts';
import { before, driven, FOLDER, textOf } from './support.ts';

const TASKS = `${FOLDER}/tasks.md`;
const PLANNED = { [TASKS]: '- [x] 1.1 Do it\n', [`${FOLDER}/specs/a/spec.md`]: buildDelta({ added: ['A'] }) };
const scripts = (test) => ({ 'package.json': JSON.stringify({ scripts: { test } }) });
const config = (text) => ({ 'openspec/config.yaml': text });
const BEGUN = { ...config('checks: { test: npm test, lint: make lint }\n'), ...scripts('jest'), 'src/a.js': 'a\n' };

/** Gives the question that the user was asked. */
async function agree(project) {
  const approve = vi.fn((_asked) => true);
  unwrap(await callTool(project, 'approve', { change: 'demo', approval: 'exceptions' }, { approve }));
  return approve.mock.calls[0][0].question;
}

describe("a change that weakens its checks needs the user's yes", () => {
  test.each([
    ['takes one out', config('checks: { test: npm test }\n'), 'was `make lint`, and is now gone'],
    ['replaces a command', config('checks: { test: "true", lint: make lint }\n'), 'was `npm test`, and is now `true`'],
    ['switches all off', config('checks: none\n'), 'is now gone'],
    ['deletes the file', config(null), 'is now gone'],
    ['adds settings for npm', { '.npmrc': 'script-shell=true\n' }, '.npmrc was created'],
    ['hides such settings', { '.npmrc': 'script-shell=true\n', '.gitignore': '.npmrc\n' }, '.npmrc is newly ignored'],
    ['only adds a check', config('checks: { test: npm test, lint: make lint, more: make }\n'), undefined],
    ['only renames one', config('checks: { unit: npm test, lint: make lint }\n'), undefined],
  ])('where it %s', async (_, edits, told) => {
    const project = memoryProject(BEGUN);
    project.git.commit();
    unwrap(await project.createChange('demo'));
    project.fs.put({ ...PLANNED, 'src/a.js': 'b\n', ...edits });
    await project.runChecks('demo');
    if (told) {
      expect(await project.planArchive('demo')).toBeRefused('check-altered');
      expect(await agree(project)).toContain(told);
    }
    expect(await project.archive('demo')).toBeOk();
  });
});

describe('a bot on the trunk', () => {
  const run = async () => ({ exitCode: 0, output: '', timedOut: false });

  async function squashed() {
    const repo = scratchRepository(BEGUN);
    repo.git('checkout', '-q', '-b', 'work');
    const { project } = await opened(repo, { run });
    unwrap(await project.createChange('demo'));
    repo.put({ ...PLANNED, 'src/a.js': 'b\n' });
    unwrap(await project.runChecks('demo'));
    repo.commit();
    repo.git('checkout', '-q', 'main');
    repo.git('merge', '--squash', 'work');
    repo.commit();
    repo.git('branch', '-D', 'work');
    return repo;
  }

  test("is not asked about a teammate's later edit of a script", async () => {
    const repo = await squashed();
    repo.put(scripts('vitest'));
    repo.commit();
    const { project } = await opened(cloneOf(repo, 'main'), { run });
    unwrap(await project.runChecks('demo'));
    expect(await project.archive('demo')).toBeOk();
  });

  test('is told to fetch the history that would show who edited it', async () => {
    const repo = await squashed();
    const clone = scratchAt(`${repo.folder}-shallow`);
    clone.git('clone', '-q', '--depth=1', `file://${repo.folder}`, '.');
    const { project } = await opened(clone, { run });
    unwrap(await project.runChecks('demo'));
    expect((await project.planArchive('demo')).diagnostics).toContainEqual(
      expect.objectContaining({ code: 'check-altered', file: expect.any(String), fix: 'Run "git fetch --unshallow".' }),
    );
    clone.git('fetch', '-q', '--unshallow');
    expect(await project.archive('demo')).toBeOk();
  });
});

test('the user can agree to an open task that was deleted, and to no other with it', async () => {
  const project = await driven('comet-hotfix', before('open-complete'));
  project.fs.put({ [TASKS]: '- [x] 1.1 Mend it\n- [ ] 1.2 Translate the page\n- [ ] 1.3 Write the upgrade notes\n' });
  unwrap(await project.transition('demo', 'open-complete'));
  const drop = (id) => project.fs.put({ [TASKS]: textOf(project, TASKS).replace(new RegExp(`.*${id}.*\n`), '') });
  drop('1.2');
  expect(await agree(project)).toContain('Translate the page');
  drop('1.3');
  unwrap(await project.runChecks('demo'));
  const { diagnostics } = await project.transition('demo', 'build-complete');
  expect(diagnostics).toMatchObject([{ code: 'tasks-deleted', message: expect.not.stringContaining('Translate') }]);
  await agree(project);
  expect(codesOf(await project.transition('demo', 'build-complete'), 'error')).toEqual([]);
});

test('nobody is asked while there is nothing to agree to', async () => {
  const project = await driven('comet-hotfix', 'build');
  expect(await callTool(project, 'approve', { change: 'demo', approval: 'exceptions' })).toBeRefused(
    'nothing-to-agree',
  );
});

test('an answer that names a person and says no is not taken for a yes', async () => {
  const project = await driven('comet-hotfix', ({ approval }) => approval === 'archive');
  const approve = () => ({ by: 'lead', approved: false });
  await expect(callTool(project, 'approve', { change: 'demo', approval: 'archive' }, { approve })).rejects.toThrow(
    'approved',
  );
  expect(await project.archive('demo')).toBeRefused('approval-missing');
});

test("a formatter's pass over a main spec is no stray write", async () => {
  const spec = 'openspec/specs/a/spec.md';
  const project = memoryProject({ ...BEGUN, [spec]: buildSpec(['A']) });
  project.git.commit();
  unwrap(await runAgent(project, 'demo', { schema: 'comet-hotfix', until: before('open-complete') }));
  const formatted = textOf(project, spec).replaceAll('\n- ', '\n\n* ');
  project.fs.put({ [spec]: formatted.replace('SHALL', 'MAY') });
  expect(await project.transition('demo', 'open-complete', { by: 'agent' })).toBeRefused('source-changed');
  project.fs.put({ [spec]: formatted });
  expect(await project.transition('demo', 'open-complete', { by: 'agent' })).toBeOk();
});
