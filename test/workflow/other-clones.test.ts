import { utimesSync } from 'node:fs';
import { unwrap } from 'specrail';
import { describe, expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { codesOf } from '../support.ts';
import { cloneOf, lines, onMain, opened } from './disk.ts';

const SCHEMA = `name: judged
extends: spec-driven
phases:
  - { id: build, write: { source: true } }
  - { id: look, write: { source: false } }
  - { id: done, write: { source: false } }
events:
  - { id: built, from: build, to: look }
  - { id: pass, from: look, to: done }
  - { id: judge, from: build, to: done, guards: [{ use: report-fresh, with: { path: $change/review.md } }] }
`;
const AGENT = { by: 'agent' };
const REVIEW = 'openspec/changes/demo/review.md';

async function worked() {
  const files = { 'openspec/schemas/judged/schema.yaml': SCHEMA, 'a.js': lines('a'), 'b.js': lines('b') };
  const repo = await opened(scratchRepository(files));
  repo.git('checkout', '-q', '-b', 'work');
  unwrap(await repo.project.createChange('demo', { schema: 'judged' }));
  repo.put({ 'a.js': lines('mine'), 'b.js': lines('mine'), 'new.js': '' });
  repo.commit();
  return repo;
}

/** A clone that lacks the commits which history has dropped, as one over a network does. */
function freshClone(repo, branch = 'work') {
  repo.git('reflog', 'expire', '--expire-unreachable=now', '--all');
  repo.git('gc', '-q', '--prune=now');
  return opened(cloneOf(repo, branch));
}

function squash(repo) {
  repo.git('checkout', '-q', 'main');
  repo.git('merge', '--squash', 'work');
  repo.commit();
  repo.git('branch', '-D', 'work');
}

describe('a phase that may write no source', () => {
  async function rebased(edits = {}) {
    const repo = await worked();
    unwrap(await repo.project.transition('demo', 'built'));
    repo.put(edits);
    repo.commit();
    onMain(repo, { 'other.js': '' });
    repo.git('rebase', 'main');
    return repo;
  }

  test('goes on in a fresh clone after a clean rebase', async () => {
    const { project } = await freshClone(await rebased());
    expect(await project.transition('demo', 'pass', AGENT)).toMatchObject({ ok: true, diagnostics: [] });
  });

  test('gives no warning after a squash', async () => {
    const repo = await rebased();
    squash(repo);
    const { project } = await freshClone(repo, 'main');
    unwrap(await project.rebindBranch('demo'));
    expect(codesOf(await project.transition('demo', 'pass'))).toEqual([]);
  });

  test.each([
    [{ 'a.js': lines('later') }, 'a.js'],
    [{ 'new.js': null }, 'lacks the files'],
  ])('asks about %j, and a yes lifts the refusal', async (edits, said) => {
    const { project } = await freshClone(await rebased(edits));
    expect(await project.transition('demo', 'pass', AGENT)).toBeRefused('source-changed');
    expect(unwrap(await project.next('demo', AGENT))).toMatchObject({
      approval: 'exceptions',
      question: expect.stringContaining(said),
    });
    unwrap(await project.approve('demo', 'exceptions'));
    expect(await project.transition('demo', 'pass', AGENT)).toBeOk();
  });
});

describe('a report that no write has seen', () => {
  const judged = async ({ project }) => codesOf(await project.transition('demo', 'judge')).includes('report-outdated');
  const report = (repo, text = '* Fine.\n') => {
    repo.put({ [REVIEW]: text });
    // The newest file of all, so that only history can speak against it.
    utimesSync(`${repo.folder}/${REVIEW}`, new Date(), new Date(Date.now() + 60_000));
  };

  test.each([
    ['a deletion', { 'new.js': null }],
    ['a revert', { 'b.js': lines('b') }],
    ['an edit', { 'a.js': lines('later') }],
  ])('is outdated by %s in a later commit, though a formatter touches it', async (_, edits) => {
    const repo = await worked();
    report(repo);
    repo.commit();
    repo.put(edits);
    repo.commit();
    report(repo, '- Fine.\n');
    repo.commit();
    expect([await judged(await freshClone(repo)), await judged(repo)]).toEqual([true, true]);
  });

  test('holds after a merge of the trunk, where its commit followed the work', async () => {
    const repo = await worked();
    report(repo);
    repo.commit();
    onMain(repo, { 'a.js': lines('a', 'theirs') });
    repo.git('merge', 'main');
    expect([await judged(await freshClone(repo)), await judged(repo)]).toEqual([false, false]);
  });

  test('that shares a commit with source holds only where it was written', async () => {
    const repo = await worked();
    repo.put({ 'a.js': lines('later') });
    report(repo);
    repo.commit();
    expect([await judged(await freshClone(repo)), await judged(repo)]).toEqual([true, false]);
  });

  test('does not hold after a squash', async () => {
    const repo = await worked();
    report(repo);
    repo.commit();
    squash(repo);
    expect([await judged(await opened(cloneOf(repo, 'main'))), await judged(repo)]).toEqual([true, true]);
  });
});
