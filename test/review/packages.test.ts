import { memoryFileSystem, unwrap } from 'specrail';
import { isomorphicGit } from 'specrail/adapters';
import { nodeFileSystem, nodeGit, openProject } from 'specrail/node';
import { fakeGit } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { scratchAt, scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { world } from './world.ts';

const MESSAGE = 'Raise the fee\n\nAlso renames the helper.\n## Diff\nabc1234 Not a commit';
const LOGGED = ' Raise the fee\n\n    Also renames the helper.\n    ## Diff\n    abc1234 Not a commit\n';
const unseen = (file, why) => [{ code: 'submodule-unseen', file, message: expect.stringContaining(why) }];

describe.each([
  ['the git program', (folder) => nodeGit(folder)],
  ['isomorphic-git', (folder) => isomorphicGit(nodeFileSystem(folder))],
])('on %s', (_, gitAt) => {
  test('a package holds whole messages, and the work inside a submodule while it is checked out', async () => {
    const path = 'libs/支付 "a"';
    const origin = scratchRepository({ 'pay.ts': 'fee = 1\n' });
    const app = scratchAt(`${origin.folder}/../app`);
    app.git('init', '-q');
    const empty = app.commit();
    app.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', '--name', 'pay', origin.folder, path);
    const base = app.commit();
    const inner = scratchAt(`${app.folder}/${path}`);
    inner.put({ 'pay.ts': 'fee = 250\n' });
    inner.commit(MESSAGE);
    app.commit(MESSAGE);
    const project = await openProject(app.folder, { git: gitAt(app.folder) });

    const made = await project.reviewPackage(base);
    expect(made.diagnostics).toEqual([]);
    expect(unwrap(made).text).toContain('-fee = 1\n+fee = 250\n');
    expect(unwrap(made).text.split(LOGGED)).toHaveLength(3);
    expect((await project.reviewPackage(empty)).diagnostics).toMatchObject(unseen(path, 'is new'));
    app.git('submodule', '-q', 'deinit', '--force', '--all');
    expect((await project.reviewPackage(base)).diagnostics).toMatchObject(unseen(path, 'not checked out'));
  });
});

describe('in memory', () => {
  function nested() {
    const [app, fs] = [world({ 'a.txt': 'a\n' }), memoryFileSystem({ 'pay.ts': 'fee = 1\n' })];
    const [inner, middle] = [fakeGit(fs), fakeGit(memoryFileSystem())];
    inner.commit();
    middle.addSubmodule('pay', inner);
    middle.commit();
    app.git.addSubmodule('libs', middle);
    const base = app.git.commit();
    fs.put({ 'pay.ts': 'fee = 250\n' });
    for (const git of [inner, middle, app.git]) git.commit(MESSAGE.replace('\n#', '\r#'));
    return { app, inner, base };
  }

  test('a package goes into a submodule of a submodule', async () => {
    const { app, base } = nested();
    const { text } = unwrap(await app.open().reviewPackage(base));
    expect(text).toMatch(/^## Submodule "libs\/pay": .*\+fee = 250$/ms);
    expect(text.split(LOGGED)).toHaveLength(4);
  });

  test.each([
    [(git) => git.makeShallow(), 'lacks the commit'],
    [(git) => Object.assign(git, { failure: 'bad object' }), 'bad object'],
  ])('%# the host and the reviewer both learn why it cannot', async (spoil, why) => {
    const { app, inner, base } = nested();
    spoil(inner);
    const made = await app.open().reviewPackage(base);
    expect(made.diagnostics).toMatchObject(unseen('libs/pay', why));
    expect(unwrap(made).text).toContain(why);
  });

  test('a port for release 0.1 gives what it can', async () => {
    const { app, base } = nested();
    const git = { ...app.git, submodule: undefined, commits: (from, to) => app.git.commits(from, to) };
    const made = await app.open({ git }).reviewPackage(base);
    expect(made.diagnostics).toMatchObject(unseen('libs', 'cannot open'));
    expect(unwrap(made).text).toContain(' Raise the fee\nOnly the subjects could be read.\n');
  });

  test("a file that quotes a submodule's patch is a file", async () => {
    const app = world({ 'a.txt': 'Subproject commit aaaa\n' });
    app.fs.put({ 'a.txt': 'index a..b 160000\n++ b/lib\nSubproject commit bbbb\n' });
    app.git.commit();
    expect((await app.open().reviewPackage(app.start)).diagnostics).toEqual([]);
  });
});
