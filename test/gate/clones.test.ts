// The gate on real git, in the clones that CI makes.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { unwrap } from 'specrail';
import { isomorphicGit } from 'specrail/adapters';
import { nodeFileSystem, openProject } from 'specrail/node';
import { buildDelta, buildSpec, fakeRunner, runAgent } from 'specrail/testing';
import { expect, test } from 'vitest';
import { scratchAt, scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { cli } from '../oracle.ts';
import { treeOf } from '../support.ts';
import { archived, borrow, documents, FILES, lines, SPEC, verdictOf } from './world.ts';

const OPTIONS = { run: fakeRunner(), durable: false };

/** A repository on the branch `work`, with a project in `inside` that the helpers for one in memory can drive. */
async function started(inside = '') {
  const placed = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [join(inside, path), text]));
  const repo = scratchRepository(placed(FILES) as Record<string, string>);
  repo.git('checkout', '-q', '-b', 'work');
  const project = await openProject(join(repo.folder, inside), OPTIONS);
  const put = (files) => repo.put(placed(files) as Record<string, string>);
  return { repo, put, project: { ...project, ...OPTIONS, fs: { ...nodeFileSystem(join(repo.folder, inside)), put } } };
}

async function onMain(repo, work) {
  repo.commit();
  repo.git('checkout', '-q', 'main');
  await work();
  repo.commit();
  repo.git('checkout', '-q', 'work');
}

/** Makes the branch `pull` as GitHub makes its merge commit. */
function mergeCommit(repo) {
  repo.commit();
  repo.git('checkout', '-q', '-B', 'pull', 'main');
  repo.git('merge', '-q', '--no-ff', '-m', 'Merge', 'work');
  repo.git('checkout', '-q', 'work');
}

let clones = 0;

/** Fetches as actions/checkout does, and gives the verdict of each git port. It checks that nothing is written. */
async function inClone(repo, ref, depth, inside = '') {
  const clone = scratchAt(`${repo.folder}-${++clones}`);
  clone.git('init', '-q');
  const refs = [ref, 'main'].map((name) => `+${name}:refs/remotes/origin/${name}`);
  clone.git('fetch', '-q', ...(depth ? [`--depth=${depth}`] : []), pathToFileURL(repo.folder).href, ...refs);
  clone.git('checkout', '-q', '--detach', `origin/${ref}`);
  const before = treeOf(clone.folder);
  const verdicts = [];
  for (const options of [{}, { git: isomorphicGit(nodeFileSystem(clone.folder), { folder: inside }) }]) {
    const project = await openProject(join(clone.folder, inside), options);
    verdicts.push(verdictOf(await project.gate({ base: 'origin/main' })));
  }
  expect(verdicts[1]).toEqual(verdicts[0]);
  expect(treeOf(clone.folder)).toEqual(before);
  return verdicts[0];
}

const CLONES = [
  ['work', 0],
  ['pull', 0],
  ['pull', 2],
  ['pull', 1],
  ['work', 1],
] as const;

async function inEachClone(repo, inside = '') {
  mergeCommit(repo);
  const verdicts = [];
  for (const [ref, depth] of CLONES) verdicts.push(await inClone(repo, ref, depth, inside));
  return verdicts;
}

const errorsIn = (verdicts) => verdicts.map((codes) => codes.filter((code) => code[0] !== '?').sort());

test('a gated change passes in each clone beside a base that has moved on, and a late edit fails', async () => {
  const { repo, put, project } = await started('packages/desk');
  unwrap(await project.createChange('demo', { schema: 'comet-hotfix' }));
  put({ 'openspec/changes/demo/specs/loans/spec.md': buildDelta({ modified: [borrow('ten')] }) });
  unwrap(await runAgent(project as never, 'demo', { taskFile: 'src/new.js' }));
  await onMain(repo, () =>
    archived(project, 'mail', { modified: [borrow('five', 'a mail goes out')] }, { 'src/other.js': 'theirs\n' }),
  );
  expect(await inEachClone(repo, 'packages/desk')).toEqual(CLONES.map(() => []));
  put({ 'src/new.js': 'late\n', [SPEC]: buildSpec([borrow('six'), 'Return']) });
  const expected = ['approval-stale', 'evidence-stale', 'report-outdated', 'spec-unexplained'];
  expect(errorsIn(await inEachClone(repo, 'packages/desk'))).toEqual(CLONES.map(() => expected));
});

test('checks that were fresh on the tip still count after a rebase', async () => {
  const { repo, put, project } = await started();
  await archived(project, 'demo', { added: ['Renew'] }, { 'src/app.js': lines('two') });
  await onMain(repo, () => put({ 'src/app.js': lines('one', 'the end') }));
  repo.git('rebase', '-q', 'main');
  expect([await inClone(repo, 'work', 0), await inClone(repo, 'work', 1)]).toEqual([[], []]);
});

test.each(['end', 'the end'])('proofs follow a file that the base renames, and ends in %j', async (last) => {
  const { repo, put, project } = await started();
  put({ 'src/app.js': lines('two') });
  unwrap(await runAgent(project as never, 'demo', { schema: 'comet-hotfix' }));
  await onMain(repo, () => put({ 'src/app.js': null, 'src/zone.js': lines('one', last) }));
  mergeCommit(repo);
  expect([await inClone(repo, 'pull', 0), await inClone(repo, 'pull', 2)]).toEqual([[], []]);
  repo.git('rebase', '-q', 'main');
  expect(await inClone(repo, 'work', 0)).toEqual([]);
  put({ 'src/zone.js': lines('three', last) });
  repo.commit();
  expect(await inClone(repo, 'work', 0)).toContain('approval-stale');
});

test('after a merge of such a base, only a later edit is named, and the approval holds without one', async () => {
  const { repo, put, project } = await started();
  put({ 'src/app.js': lines('two') });
  unwrap(
    await runAgent(project as never, 'demo', { schema: 'comet-hotfix', until: (step) => step.kind === 'archive' }),
  );
  await onMain(repo, () => put({ 'src/app.js': null, 'src/zone.js': lines('one') }));
  repo.git('merge', '-q', '-m', 'Merge', 'main');
  unwrap(await project.runChecks('demo'));
  expect(unwrap(await project.next('demo')).kind).toBe('archive');
  put({ 'src/late.js': 'late\n' });
  const { diagnostics } = await project.gate({ base: 'main' });
  expect(diagnostics.find(({ code }) => code === 'approval-stale')?.message).toMatch(/changed: src\/late.js.$/);
});

test('with no merge base, a plan is not blamed for the source or the changes of the base', async () => {
  const { repo, project } = await started();
  await onMain(repo, () =>
    runAgent(project as never, 'other', {
      schema: 'comet-hotfix',
      until: (step) => step.kind === 'approval' || step.kind === 'event',
    }),
  );
  repo.git('merge', '-q', 'main');
  unwrap(await project.createChange('demo', { schema: 'comet-hotfix' }));
  await onMain(repo, async () => unwrap(await runAgent(project as never, 'other')));
  expect(await inClone(repo, 'work', 1)).toEqual([]);
});

test("the OpenSpec CLI's work passes, and an edit on top of it does not", async () => {
  const { repo, put } = await started();
  const run = async (...args) => expect(await cli(repo.folder, ...args)).toMatchObject({ ok: true });
  await run('new', 'change', 'theirs');
  const delta = { modified: [borrow('ten')], added: ['Renew'], renamed: { Return: 'Give back' } };
  put({
    ...documents('openspec/changes/theirs', delta),
    'openspec/changes/theirs/specs/desk/fees/spec.md': buildDelta({
      purpose: 'What a member pays for a book that comes back late, and when.',
      added: ['Pay'],
    }),
    'src/app.js': lines('two'),
  });
  await run('archive', 'theirs', '--yes');
  await onMain(repo, () => put({ 'src/other.js': 'theirs\n' }));
  expect(await inEachClone(repo)).toEqual(CLONES.map(() => []));
  put({ 'openspec/specs/desk/fees/spec.md': buildSpec([{ name: 'Pay', statement: 'Nobody SHALL pay.' }]) });
  repo.commit();
  expect(await inClone(repo, 'work', 1)).toEqual(['spec-unexplained', '?merge-base-hidden']);
});

test('a base with another history is refused', async () => {
  const { repo, project } = await started();
  repo.git('checkout', '-q', '--orphan', 'apart');
  repo.commit('Apart');
  expect(await project.gate({ base: 'main' })).toBeRefused('base-unknown');
});
