import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { buildSpec } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { writeProject } from '../../bench/make-project.mjs';
import { gitIn, scratch } from '../support.ts';
import { borrow, change, edit, filesWith, SPEC, specWith, world } from './world.ts';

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

describe('a change with no notes', () => {
  test.each([
    ['a block copied afresh', [{ statement: SIX }], { statement: SIX, B: 'b' }],
    ['an edit of text that no other edit touched', [{ A: 'a' }], { A: 'a', statement: SIX }],
    ['a rewording of an edit that it shows', [{ Free: 'one', A: 'a' }], { Free: 'two', A: 'a' }],
    [
      'a rewording of an edit before one that it shows',
      [{ Free: 'one' }, { Free: 'one', A: 'a' }],
      { Free: 'two', A: 'a' },
    ],
    ['more words in the newest sentence', [{ statement: SIX }], { statement: SIX.replace('books', 'new books') }],
  ])('is merged as written with %s', async (_, versions, block) => {
    const project = after(versions.map(specWith), edit(block));
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith(block));
  });

  test.each([
    ['an edit made since', [{ statement: SIX }], { B: 'b' }, { statement: SIX, B: 'b' }],
    ['a scenario added since', [{ A: 'a' }], { B: 'b' }, { A: 'a', B: 'b' }],
    [
      'the later of two edits',
      [{ A: 'a' }, { A: 'a', statement: SIX }],
      { A: 'a', B: 'b' },
      { statement: SIX, A: 'a', B: 'b' },
    ],
    ['a scenario dropped since', [{ Taken: null }], { B: 'b' }, { Taken: null, B: 'b' }],
  ])('is stale where it would undo %s, and choice 1 keeps that', async (_, versions, block, result) => {
    const project = after(versions.map(specWith), edit(block));
    expect(await project.archive('b')).toBeRefused('stale-text');
    expect(await project.rebase('b')).toBeRefused('stale-text');
    const rebased = await project.rebase('b', { resolve: [{ requirement: 'Borrow', base: 1 }] });
    expect(rebased.diagnostics.map(({ code }) => code)).toEqual(['merged']);
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith(result));
  });

  test('gives the block as written when stale text is accepted', async () => {
    const project = after([specWith({ Free: 'one' })], edit({ Free: 'two' }));
    expect((await project.archive('b')).diagnostics[0].message).toContain('\n- **THEN** one\n');
    expect(await project.archive('b', { accept: ['stale-text'] })).toBeOk();
    expect(project.text()).toBe(specWith({ Free: 'two' }));
  });

  test('follows a rename that left the text alone', async () => {
    const project = after([specWith({ name: 'Lend' })], edit({ B: 'b' }));
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith({ name: 'Lend', B: 'b' }));
  });

  test('never follows a name to a requirement that merely looks alike', async () => {
    const project = after([specWith({ name: 'Lend', statement: SIX })], edit({ B: 'b' }));
    expect(await project.archive('b')).toBeRefused('conflict');
  });

  test('is archived after its replacement of a requirement was applied by hand', async () => {
    const lend = { name: 'Lend', statement: SIX };
    const project = after([], { added: [borrow(lend)], removed: ['Borrow'] });
    project.git.commit();
    project.fs.put({ [SPEC]: specWith(lend) });
    project.git.commit();
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith(lend));
  });

  test.each([
    ['removed', []],
    ['renamed', [borrow({ name: 'Extend' })]],
  ])('does not add again what was synced by hand and then %s', async (_, rest) => {
    const renew = borrow({ name: 'Renew' });
    const project = after([buildSpec(['Return', renew]), buildSpec(['Return', ...rest])], { added: [renew] });
    expect(await project.archive('b')).toBeRefused('stale-text');
    expect(await project.recordBase('b')).toReport('edit-undone');
    await project.archiveAll('b');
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

  test('is merged on what its branch had', async () => {
    const project = after([], edit({ B: 'b' }));
    project.git.checkout('topic', { create: true });
    project.git.commit();
    project.git.checkout('main');
    project.rewrite('a', edit({ statement: SIX }));
    await project.archiveAll('a');
    project.git.commit();
    project.git.merge('topic');
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith({ statement: SIX, B: 'b' }));
  });

  test.each([
    ['no repository', (git) => Object.assign(git, { repository: false }), ['scenario-dropped']],
    ['a shallow clone', (git) => git.makeShallow(), ['base-unclear', 'scenario-dropped']],
    ['a git failure', (git) => Object.assign(git, { failure: 'bad object' }), ['scenario-dropped', 'git-failed']],
  ])('with %s, the loss checks apply', async (_, arrange, codes) => {
    const project = after([specWith({ A: 'a' })], edit({ B: 'b' }));
    arrange(project.git);
    expect((await project.archive('b')).diagnostics.map(({ code }) => code)).toEqual(codes);
  });
});

test('a shallow clone warns of a block with no notes, and archives it only if it alters no present text', async () => {
  for (const [block, isArchived] of [
    [{ statement: SIX }, false],
    [{ B: 'b' }, true],
  ]) {
    const project = after([], edit(block));
    project.git.makeShallow();
    expect(await project.validate({ change: 'b', strict: true })).toMatchObject({
      ok: true,
      diagnostics: [{ code: 'history-shallow' }],
    });
    expect(await project.archive('b')).toReport(isArchived ? 'history-shallow' : 'base-unclear');
  }
});

describe('in a real repository', () => {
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
    ['merged', ['merge --no-edit topic'], 'merged'],
    ['rebased', ['rebase main topic'], 'stale-text'],
    ['squashed', ['merge --squash topic', 'commit -m Squash'], 'stale-text'],
  ])('a branch that was %s undoes no edit', async (_, commands, code) => {
    const { folder, git } = await diverged();
    for (const command of commands) git(...command.split(' '));
    expect(await (await openProject(folder, { durable: false })).archive('b')).toReport(code);
    expect(readFileSync(join(folder, SPEC), 'utf8')).toBe(
      specWith({ statement: SIX, A: 'a', B: code === 'merged' ? 'b' : null }),
    );
  });

  test('a record shows stale text in a shallow clone', async () => {
    const { folder, git } = await diverged();
    const clone = scratch();
    git('merge', '--no-edit', 'topic');
    git('clone', '--depth=1', pathToFileURL(folder).href, clone);
    expect(await (await openProject(clone, { durable: false })).archive('b')).toBeRefused('stale-text');
  });

  test("a capability's history goes on across a move", async () => {
    const { folder, git } = await diverged();
    git('merge', '--no-edit', 'topic');
    for (const specs of ['openspec/specs', 'openspec/changes/b/specs']) git('mv', `${specs}/loans`, `${specs}/lending`);
    git('commit', '-m', 'Move');
    expect(await (await openProject(folder, { durable: false })).archive('b')).toBeRefused('stale-text');
  });

  test('a blobless clone fetches all versions at once, and offline needs none for a noted change', async () => {
    const folder = scratch(filesWith());
    const git = gitIn(folder);
    git('init', '-b', 'main');
    git('config', 'uploadpack.allowFilter', 'true');
    const project = await openProject(folder, { durable: false });
    for (let i = 0; i < 6; i++) {
      // No other test has these texts, so no cache does.
      writeProject(folder, { [SPEC]: specWith({ Free: `${folder} ${i}` }) });
      if (i === 0) {
        unwrap(await project.createChange('noted'));
        writeProject(folder, { 'openspec/changes/noted/tasks.md': '- [x] 1.1 Build it\n' });
        unwrap(await project.modify('noted', { capability: 'loans', requirement: 'Borrow' }));
      }
      if (i === 5) writeProject(folder, change('b', edit({ Free: `${folder} 5`, B: 'b' })));
      git('add', '.');
      git('commit', '-m', 'Step');
    }
    const clone = scratch();
    git('clone', '--filter=blob:none', pathToFileURL(folder).href, clone);
    const cloned = await openProject(clone, { durable: false });
    gitIn(clone)('remote', 'set-url', 'origin', join(folder, 'absent'));
    expect(await cloned.validate({ change: 'noted' })).toBeOk();
    expect(await cloned.validate({ change: 'b' })).toBeRefused('git-failed');
    gitIn(clone)('remote', 'set-url', 'origin', pathToFileURL(folder).href);
    const packs = () => readdirSync(join(clone, '.git/objects/pack')).filter((name) => name.endsWith('.pack')).length;
    const before = packs();
    expect(await cloned.validate({ change: 'b' })).toBeOk();
    expect(packs() - before).toBe(1);
  });
});
