import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { buildSpec } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { writeProject } from '../../bench/make-project.mjs';
import { scratch } from '../support.ts';
import { change, edit, filesWith, SPEC, specWith, world } from './world.ts';

const SIX = 'A member SHALL borrow up to six books.';

/** A project whose spec went through these versions, one commit each, and whose change is not committed. */
function after(versions, delta) {
  const project = world();
  for (const text of [specWith(), ...versions]) {
    project.fs.put({ [SPEC]: text });
    project.git.commit();
  }
  project.rewrite('b', delta);
  return project;
}

describe('a base from history', () => {
  test.each([
    ['an edit made since', [{ statement: SIX }], { B: 'b' }, { statement: SIX, B: 'b' }],
    ['a scenario added since', [{ A: 'a' }], { B: 'b' }, { A: 'a', B: 'b' }],
    ['a block copied afresh', [{ statement: SIX }], { statement: SIX, B: 'b' }, { statement: SIX, B: 'b' }],
    [
      'a block from the middle',
      [{ A: 'a' }, { A: 'a', statement: SIX }],
      { A: 'a', B: 'b' },
      { statement: SIX, A: 'a', B: 'b' },
    ],
    ['a scenario dropped since', [{ Taken: null }], { B: 'b' }, { Taken: null, B: 'b' }],
    ['a rename', [{ name: 'Lend' }], { B: 'b' }, { name: 'Lend', B: 'b' }],
    ['a new scenario written anew', [{ A: 'a' }], { A: ['x', 'y'] }, { A: ['x', 'y'] }],
    ['a second edit of a line', [{ Free: 'one' }], { Free: 'two' }, { Free: 'two' }],
  ])('%s', async (_, versions, block, result) => {
    const project = after(versions.map(specWith), edit(block));
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith(result));
  });

  test('a revert needs recordBase', async () => {
    const project = after([specWith({ statement: SIX })], edit());
    expect(await project.archive('b')).toBeRefused('stale-text');
    unwrap(await project.recordBase('b'));
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith());
  });

  test('an old line in a block that is otherwise fresh is stale', async () => {
    const project = after([specWith({ statement: SIX, A: 'a' })], edit({ A: 'a', B: 'b' }));
    expect((await project.archive('b')).diagnostics).toMatchObject([
      { code: 'stale-text', message: expect.stringContaining('five books') },
    ]);
  });

  test('an edit of what was removed is a conflict', async () => {
    expect(await after([buildSpec(['Return'])], edit({ B: 'b' })).archive('b')).toBeRefused('conflict');
  });

  test.each([
    ['an edit', edit({ Free: 'two' })],
    ['a scenario of the same title', edit({ A: 'mine' })],
    ['a removal', { removed: ['Borrow'] }],
  ])('%s that was committed before the spec changed is a conflict', async (_, delta) => {
    const project = after([], delta);
    project.git.commit();
    project.fs.put({ [SPEC]: specWith({ Free: 'one', A: 'theirs' }) });
    project.git.commit();
    expect(await project.archive('b')).toBeRefused('conflict');
  });

  test.each([false, true])('two branches, squash %s', async (squash) => {
    const project = after([], edit({ B: 'b' }));
    project.git.checkout('topic', { create: true });
    project.git.commit();
    project.git.checkout('main');
    project.rewrite('a', edit({ statement: SIX }));
    await project.archiveAll('a');
    project.git.commit();
    project.git.merge('topic', { squash });
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith({ statement: SIX, B: 'b' }));
  });

  test.each([
    ['no repository', (git) => Object.assign(git, { repository: false }), ['scenario-dropped']],
    ['a shallow clone', (git) => git.makeShallow(), ['scenario-dropped', 'history-shallow']],
    ['a git failure', (git) => Object.assign(git, { failure: 'bad object' }), ['scenario-dropped', 'git-failed']],
  ])('with %s, the loss checks apply', async (_, arrange, codes) => {
    const project = after([specWith({ A: 'a' })], edit({ B: 'b' }));
    arrange(project.git);
    expect((await project.archive('b')).diagnostics.map(({ code }) => code)).toEqual(codes);
  });
});

describe('in a real repository', () => {
  const gitIn =
    (cwd) =>
    (...args) =>
      execFileSync(
        'git',
        ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...args],
        { cwd, stdio: 'pipe' },
      );

  async function diverged() {
    const folder = scratch(filesWith());
    const git = gitIn(folder);
    const commit = (files) => {
      writeProject(folder, files);
      git('add', '.');
      git('commit', '-m', 'Step');
    };
    git('init', '-b', 'main');
    commit({});
    git('checkout', '-b', 'topic');
    commit(change('b', edit({ B: 'b' })));
    git('checkout', 'main');
    writeProject(folder, change('a', edit({ statement: SIX, A: 'a' })));
    unwrap(await (await openProject(folder, { durable: false })).archive('a'));
    commit({});
    return { folder, git };
  }

  test.each([
    ['merged', ['merge --no-edit topic']],
    ['rebased', ['rebase main topic']],
    ['squashed', ['merge --squash topic', 'commit -m Squash']],
  ])('a branch that was %s keeps both edits', async (_, commands) => {
    const { folder, git } = await diverged();
    for (const command of commands) git(...command.split(' '));
    expect(await (await openProject(folder, { durable: false })).archive('b')).toReport('merged');
    expect(readFileSync(join(folder, SPEC), 'utf8')).toBe(specWith({ statement: SIX, A: 'a', B: 'b' }));
  });

  test('a shallow clone is reported', async () => {
    const { folder, git } = await diverged();
    const clone = scratch();
    git('merge', '--no-edit', 'topic');
    git('clone', '--depth=1', pathToFileURL(folder).href, clone);
    const outcome = await (await openProject(clone, { durable: false })).archive('b');
    expect(outcome).toBeRefused('scenario-dropped');
    expect(outcome).toReport('history-shallow');
  });
});
