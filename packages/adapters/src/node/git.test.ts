import childProcess from 'node:child_process';
import fs from 'node:fs';
import { memoryFileSystem } from '@specrail/core';
import { describe, expect, it, vi } from 'vitest';
import { isomorphicGit } from '../git/isomorphic.ts';
import { scratchAt, scratchFolder, scratchRepository } from '../git/scratch-repository.ts';
import { nodeGit } from './git.ts';

async function spawnsOf(work) {
  const spawn = vi.spyOn(childProcess, 'spawn');
  spawn.mockClear();
  await work();
  return spawn.mock.calls.length;
}

/** The port as it is on a machine with no git program. */
function withoutProgram(folder) {
  const git = nodeGit(folder);
  const hidden =
    (method) =>
    async (...args) => {
      const { PATH } = process.env;
      process.env.PATH = `${folder}/nowhere`;
      try {
        return await method(...args);
      } finally {
        process.env.PATH = PATH;
      }
    };
  return Object.fromEntries(Object.entries(git).map(([name, method]) => [name, hidden(method)]));
}

const filesBelow = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => fs.lstatSync(`${folder}/${name}`).isFile())
    .map((name) => [name, fs.readFileSync(`${folder}/${name}`)]);

describe.each([
  ['with the git program', nodeGit],
  ['without it', withoutProgram],
])('nodeGit %s', (_, open) => {
  /** The working tree, checked against the commit that git then makes of it. */
  async function expectAsCommitted(repo) {
    const git = open(repo.folder);
    const before = await git.workingTree();
    repo.git('add', '--all');
    expect(await git.workingTree()).toEqual(before);
    expect(await git.tree(repo.commit())).toEqual(before);
    expect(await git.workingTree()).toEqual(before);
  }

  it.each([
    ['true', { lost: false, gained: true, edited: false, added: true }],
    ['false', { lost: true, gained: false, edited: true, added: false }],
  ])('takes modes as git does with core.fileMode=%s', async (setting, expected) => {
    const repo = scratchRepository({ lost: 'a\n', gained: 'b\n', edited: 'c\n' });
    const chmod = (mode, ...names) => names.map((name) => fs.chmodSync(`${repo.folder}/${name}`, mode));
    chmod(0o755, 'lost', 'edited');
    repo.commit();
    repo.git('config', 'core.fileMode', setting);
    repo.put({ edited: 'new\n', added: 'd\n' });
    chmod(0o655, 'lost', 'edited');
    chmod(0o744, 'gained', 'added');
    const tree = await open(repo.folder).workingTree();
    expect(Object.fromEntries([...tree].map(([name, id]) => [name, id.endsWith('+x')]))).toEqual(expected);
    await expectAsCommitted(repo);
  });

  it('reads packed refs, packed objects and tags', async () => {
    const repo = scratchRepository({ a: 'one\n' });
    repo.git('tag', '-a', 'v1', '-m', 'First');
    repo.put({ a: 'two\n' });
    const head = repo.commit();
    repo.git('gc', '--quiet');
    const git = open(repo.folder);
    expect(await git.state()).toMatchObject({ head, branch: 'main', shallow: false });
    expect(await git.resolve('v1')).toBe(repo.git('rev-parse', 'HEAD~1'));
    expect(await git.resolve(repo.git('rev-parse', 'HEAD:a'))).toBeNull();
    expect((await git.history(['a'], 5)).get('a').map(({ text }) => text)).toEqual(['two\n', 'one\n']);
  });

  it('sees more history once a shallow clone is deepened', async () => {
    const origin = scratchRepository({ a: 'one\n' });
    origin.put({ a: 'two\n' });
    origin.commit();
    origin.git('clone', '-q', '--depth=1', `file://${origin.folder}`, '../clone');
    const clone = scratchAt(`${origin.folder}/../clone`);
    const git = open(clone.folder);
    const seen = async () => [(await git.state()).shallow, (await git.history(['a'], 5)).get('a').length];
    expect(await seen()).toEqual([true, 1]);
    clone.git('fetch', '-q', '--unshallow');
    expect(await seen()).toEqual([false, 2]);
  });

  it('finds no base for unrelated histories', async () => {
    const repo = scratchRepository({ a: 'one\n' });
    repo.git('switch', '-q', '--orphan', 'other');
    expect(await open(repo.folder).mergeBase(repo.commit(), 'main')).toBeNull();
  });

  it('keeps to the project when files outside it change', async () => {
    const repo = scratchRepository({ 'app/a': '1\n', 'app2/a': '1\n', a: '1\n', '.gitignore': '*.log\n' });
    repo.put({ 'app/a': '2\n', 'app2/a': '2\n', a: '3\n', 'app/x.log': '' });
    const git = open(`${repo.folder}/app`);
    expect([...(await git.workingTree()).keys()]).toEqual(['a']);
    const { stat } = await git.diff('HEAD~1', repo.commit(), 3);
    expect(stat).toBe(' a | 2 +-\n 1 file changed, 1 insertion(+), 1 deletion(-)\n');
  });

  it('refuses to list a project that the repository around it ignores', async () => {
    const repo = scratchRepository({ '.gitignore': 'scratch/\n' });
    repo.put({ 'scratch/app/a': '1\n' });
    await expect(open(`${repo.folder}/scratch/app`).workingTree()).rejects.toThrow('ignores it');
  });

  it('handles names with line ends, quotes and pathspec magic', async () => {
    const names = ['two\nlines', 'ends\r', '"quoted"', 'back\\slash', ':(top)x', '*', ' space ', '? x'];
    const repo = scratchRepository();
    repo.put(Object.fromEntries(names.map((name) => [name, name])));
    const git = open(repo.folder);
    expect([...(await git.workingTree()).keys()].sort()).toEqual(names.toSorted());
    // isomorphic-git refuses to read a tree with a backslash in a name.
    repo.put({ 'back\\slash': null });
    const kept = names.filter((name) => name !== 'back\\slash');
    await expectAsCommitted(repo);
    expect(await git.readAt(kept.map((path) => ({ commit: 'HEAD', path })))).toEqual(kept);
    expect([...(await git.history(kept, 1)).values()].map(([{ text }]) => text)).toEqual(kept);
  });

  it.each(['--assume-unchanged', '--skip-worktree'])('sees edits and deletions behind %s', async (flag) => {
    const repo = scratchRepository({ edited: 'one\n', gone: 'x\n', same: 'y\n' });
    repo.git('update-index', flag, 'edited', 'gone', 'same');
    repo.put({ edited: 'two\n', gone: null });
    expect(Object.fromEntries(await open(repo.folder).workingTree())).toEqual({
      edited: repo.git('hash-object', 'edited'),
      same: repo.git('rev-parse', 'HEAD:same'),
    });
  });

  it.each([
    ['a plain index', []],
    ['a sparse index', ['sparse-checkout', 'reapply', '--sparse-index']],
    ['an index of version 4', ['update-index', '--index-version', '4']],
    ['a split index', ['update-index', '--split-index']],
  ])('keeps the files that a sparse checkout leaves out, with %s', async (_, command) => {
    const many = Array.from({ length: 200 }, (_, i) => [`app/out/deep/${i}`, `${i}\n`]);
    const long = `app/in/${'é'.repeat(100)}`;
    const repo = scratchRepository({
      'app/in/gone': '',
      'app/in/old': '',
      [long]: '',
      'app/late/a': '',
      'other/b': '',
      ...Object.fromEntries(many),
    });
    repo.git('config', 'splitIndex.maxPercentChange', '100');
    repo.git('sparse-checkout', 'set', 'app/in', 'app/out');
    if (command.length > 0) repo.git(...command);
    repo.git('sparse-checkout', 'set', 'app/in', 'app/late');
    repo.put({ '.gitignore': 'old\nnew\n', 'app/in/gone': null, 'app/in/new': '' });
    repo.git('rm', '--cached', 'app/in/old');
    repo.git('add', '--force', 'app/in/new');
    const git = open(`${repo.folder}/app`);
    const expected = await git.tree('HEAD');
    expected.set('in/new', expected.get('in/old'));
    for (const path of ['in/gone', 'in/old']) expected.delete(path);
    expect(await git.workingTree()).toEqual(expected);
    expect(
      await open(`${repo.folder}`)
        .workingTree()
        .then((tree) => tree.has('other/b')),
    ).toBe(true);
  });

  it('fails on a damaged index', async () => {
    const repo = scratchRepository({ a: '1\n', b: '2\n' });
    repo.put({ '.git/index': 'damaged' });
    await expect(open(repo.folder).workingTree()).rejects.toThrow('index');
  });

  it('gives links, and files that became folders, the ids that a commit would', async () => {
    const repo = scratchRepository({ file: '1\n', 'folder/a': '2\n', swapped: '3\n' });
    repo.put({ file: null, folder: null, swapped: null });
    repo.put({ 'file/inner': '4\n', folder: '5\n' });
    fs.symlinkSync('../nowhere', `${repo.folder}/swapped`);
    fs.symlinkSync('./file', `${repo.folder}/link`);
    await expectAsCommitted(repo);
  });

  it('keeps ids through a commit under autocrlf, also of a file that was committed with CRLF', async () => {
    const repo = scratchRepository({ legacy: 'a\r\n', plain: 'a\n' });
    repo.git('config', 'core.autocrlf', 'true');
    repo.put({ legacy: 'a\r\nb\r\n', plain: 'a\r\nb\r\n', added: 'c\r\n', binary: '\0\r\n' });
    await expectAsCommitted(repo);
  });

  it('sees edits and commits in a submodule', async () => {
    const library = scratchRepository({ code: 'one\n' });
    const repo = scratchAt(`${library.folder}/../outer`);
    repo.git('init', '-q');
    repo.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library.folder, 'lib');
    await expectAsCommitted(repo);
    const inner = scratchAt(`${repo.folder}/lib`);
    const id = async () => (await open(repo.folder).workingTree()).get('lib');
    const ids = [await id()];
    for (const text of ['two\n', 'three\n']) {
      inner.put({ code: text });
      ids.push(await id());
    }
    expect(new Set(ids).size).toBe(3);
    const moved = inner.commit();
    expect(await id()).toBe(moved);
    repo.git('submodule', '-q', 'deinit', '--force', 'lib');
    expect(await id()).toBe(ids[0]);
  });

  it('writes nothing to the repository', async () => {
    const repo = scratchRepository({ touched: '1\n', edited: '1\n' });
    repo.put({ touched: '1\n', edited: '2\n', added: '3\n' });
    const before = filesBelow(`${repo.folder}/.git`);
    expect((await open(repo.folder).workingTree()).size).toBe(3);
    expect(filesBelow(`${repo.folder}/.git`)).toEqual(before);
  });
});

describe('nodeGit', () => {
  it('touches nothing until it is asked', async () => {
    const git = nodeGit(`${scratchFolder()}/absent`);
    await expect(git.state()).rejects.toMatchObject({ name: 'SpecrailError', kind: 'io' });
  });

  it('reads the state without starting a process, and asks git about an unusual HEAD', async () => {
    const repo = scratchRepository({ a: '1\n' });
    const state = { head: repo.git('rev-parse', 'HEAD'), branch: 'main', shallow: false };
    const check = async () => expect(await nodeGit(repo.folder).state()).toMatchObject(state);
    expect(await spawnsOf(check)).toBe(0);
    repo.git('pack-refs', '--all');
    expect(await spawnsOf(check)).toBe(0);
    repo.git('symbolic-ref', 'refs/heads/alias', 'refs/heads/main');
    repo.git('symbolic-ref', 'HEAD', 'refs/heads/alias');
    expect(await spawnsOf(check)).toBe(2);
  });

  it('reads 2,000 files in a fixed number of processes, and in none the next time', async () => {
    const paths = Array.from({ length: 2000 }, (_, i) => `specs/${i}/spec.md`);
    const repo = scratchRepository(Object.fromEntries(paths.map((path) => [path, `Text of ${path}`])));
    const commit = repo.git('rev-parse', 'HEAD');
    const texts = paths.map((path) => `Text of ${path}`);
    const readAll = async () => {
      const git = nodeGit(repo.folder);
      expect([...(await git.history(paths, 5)).values()]).toEqual(texts.map((text) => [{ commit, text }]));
      expect(await git.readAt(paths.map((path) => ({ commit, path })))).toEqual(texts);
      const tree = await git.tree(commit);
      expect(tree.size).toBe(2000);
      tree.clear();
    };
    expect(await spawnsOf(readAll)).toBe(4);
    expect(await spawnsOf(readAll)).toBe(0);
  });

  it("gives the same answers whatever the user's settings and a hook's variables", async () => {
    const lines = 'a\n\nb\nc\nd\ne\n';
    const answers = async (configure) => {
      const repo = scratchRepository({ 'app/é.md': lines, 'app/old': `${lines}f\n`, 'app/z': '1\n' });
      repo.put({ 'app/é.md': `x\n${lines}`, 'app/old': null, 'app/new': `${lines}g\n`, 'app/z': '2\n' });
      repo.commit('Ändern');
      configure(repo);
      const git = nodeGit(`${repo.folder}/app`);
      const texts = async (path) => (await git.history([path], 5)).get(path).map(({ text }) => text);
      const [{ subject }] = await git.commits('HEAD~1', 'HEAD');
      const trees = [await git.tree('HEAD'), await git.workingTree()];
      return [subject, await texts('é.md'), await texts('new'), await git.diff('HEAD~1', 'HEAD', 10), trees];
    };
    const plain = await answers(() => {});
    const configured = await answers((repo) => {
      repo.put({ '.git/order': 'app/z\n', '.git/attributes': '* -diff\n' });
      const settings = `core.quotePath=false core.abbrev=12 color.ui=always diff.noprefix=true diff.renames=false
        diff.external=false diff.suppressBlankEmpty=true diff.relative=true diff.orderFile=.git/order log.follow=true
        log.showRoot=false log.showSignature=true log.decorate=full format.pretty=oneline diff.statGraphWidth=1
        i18n.logOutputEncoding=latin1 status.showUntrackedFiles=no core.attributesFile=.git/attributes`;
      for (const setting of settings.split(/\s+/)) repo.git('config', ...setting.split('='));
      for (const name of ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE']) vi.stubEnv(name, `${repo.folder}/other`);
      vi.stubEnv('GIT_DIFF_OPTS', '-u0');
      vi.stubEnv('COLUMNS', '20');
    });
    expect(configured).toEqual(plain);
  });

  it('reads a repository with SHA-256 ids', async () => {
    const repo = scratchAt(scratchFolder());
    repo.git('init', '-q', '--object-format=sha256');
    repo.put({ a: 'one\n' });
    const git = nodeGit(repo.folder);
    const before = await git.workingTree();
    const commit = repo.commit();
    expect(await git.tree(commit)).toEqual(before);
    expect((await git.history(['a'], 1)).get('a')).toEqual([{ commit, text: 'one\n' }]);
  });

  it('throws on a damaged repository', async () => {
    const repo = scratchRepository({ a: '1\n' });
    repo.put({ '.git/index': 'junk', '.git/refs/heads/main': 'junk\n' });
    await expect(nodeGit(repo.folder).workingTree()).rejects.toThrow('git ls-files failed');
    await expect(nodeGit(repo.folder).state()).rejects.toMatchObject({ kind: 'io' });
  });
});

describe('isomorphicGit', () => {
  it('reads a repository that is held in memory', async () => {
    const repo = scratchRepository({ 'dir/a': 'one\n' });
    repo.git('gc', '--quiet');
    const git = isomorphicGit(memoryFileSystem(Object.fromEntries(filesBelow(repo.folder))));
    expect(await git.readAt([{ commit: 'main', path: 'dir/a' }])).toEqual(['one\n']);
    expect(await git.workingTree()).toEqual(await nodeGit(repo.folder).tree('HEAD'));
  });

  it('names a git folder that is out of its reach', async () => {
    const git = isomorphicGit(memoryFileSystem({ '.git': 'gitdir: ../main/.git/worktrees/x\n' }));
    await expect(git.state()).rejects.toThrow('outside the filesystem');
  });
});

it('resolves revisions that are asked for together in one process, and remembers a merge base', async () => {
  const repo = scratchRepository({ a: 'one\n' });
  const [first, git] = [repo.commit(), nodeGit(repo.folder)];
  repo.put({ a: 'two\n' });
  const second = repo.commit();
  const together = async () =>
    expect(await Promise.all([`${second}^`, 'nothing', second].map(git.resolve))).toEqual([first, null, second]);
  const base = async () => expect(await git.mergeBase(second, first)).toBe(first);
  expect([await spawnsOf(together), await spawnsOf(base), await spawnsOf(base)]).toEqual([1, 1, 0]);
});
