// The suite that every git port must pass.

import type { FileTree, Git } from '@specrail/core';
import { type ContractCase, casesOf, rejects, same } from './contract.ts';

type Maybe<T> = T | Promise<T>;

/** A git port under test, and the means to change the repository behind it. Paths are the project's. */
export interface GitFixture {
  git: Git;
  /** Writes files, making their folders. Null removes a file. */
  put(files: Record<string, string | null>): Maybe<void>;
  /** Commits every file that is not ignored, later than the commit before, and gives the id. */
  commit(message: string): Maybe<string>;
  /** Switches to a branch, or detaches HEAD at a commit id. */
  checkout(target: string, options?: { create?: boolean }): Maybe<void>;
  /** Merges a branch in a new commit, and gives the id. With `squash`, the commit has one parent. */
  merge(branch: string, options?: { squash?: boolean }): Maybe<string>;
  /** Cuts off the history behind HEAD. */
  makeShallow(): Maybe<void>;
  /** Sets or clears a file's executable bit. Leave it out for a port that knows no modes. */
  setExecutable?(path: string, isExecutable: boolean): Maybe<void>;
}

/**
 * The rules of the git port, for any test runner. `make` gives an empty project each time: on the branch
 * `main` with no commits, or in no repository when `repository` is false.
 * @example for (const { name, run } of gitContract(makeFixture)) it(name, run);
 */
export const gitContract = (make: (options: { repository: boolean }) => Maybe<GitFixture>): ContractCase[] => [
  ...casesOf({ 'has no state and no answers outside a repository': outside }, () => make({ repository: false })),
  ...casesOf(RULES, () => make({ repository: true })),
];

const UNKNOWN = '1234567890'.repeat(4);
const ODD_NAMES = ['a b.md', '规格/café.md', '-p', '--all', '[ab].md', '$HOME;x', "it's", '!x', '#y', '{a,b}'];

async function save(repo: GitFixture, files: Record<string, string | null>, message = 'Edit'): Promise<string> {
  await repo.put(files);
  return repo.commit(message);
}

const textsOf = async (git: Git, path: string, limit = 10): Promise<string[] | undefined> =>
  (await git.history([path], limit)).get(path)?.map(({ text }) => text);

/** The state, less what a port need not give. */
const standing = async (git: Git): Promise<object> => ({ ...(await git.state()), moves: undefined });

const pathsOf = (tree: FileTree): string[] => [...tree.keys()].sort();

async function outside({ git }: GitFixture): Promise<void> {
  same('state', await git.state(), null);
  await rejects('resolve', () => git.resolve('HEAD'));
  await rejects('history', () => git.history(['a'], 1));
  await rejects('workingTree', () => git.workingTree());
}

const RULES: Record<string, (repo: GitFixture) => Promise<void>> = {
  async 'answers before the first commit'(repo) {
    const { git } = repo;
    await repo.put({ a: 'one\n' });
    same('state', await standing(git), { head: null, branch: 'main', shallow: false });
    same('resolve', [await git.resolve('HEAD'), await git.resolve('main')], [null, null]);
    same('history', await git.history(['a'], 5), { a: [] });
    same('workingTree', pathsOf(await git.workingTree()), ['a']);
  },

  async 'follows HEAD over commits and branches, and when it is detached'(repo) {
    const first = await save(repo, { a: 'one\n' });
    same('on main', await standing(repo.git), { head: first, branch: 'main', shallow: false });
    await repo.checkout('work/item', { create: true });
    const second = await save(repo, { a: 'two\n' });
    same('on a branch', await standing(repo.git), { head: second, branch: 'work/item', shallow: false });
    same('history there', await textsOf(repo.git, 'a'), ['two\n', 'one\n']);
    await repo.checkout(first);
    same('detached', await standing(repo.git), { head: first, branch: null, shallow: false });
    same('history there', await textsOf(repo.git, 'a'), ['one\n']);
  },

  async 'resolves names and ids, and nothing else'(repo) {
    const first = await save(repo, { a: 'one\n' });
    const second = await save(repo, { a: 'two\n' });
    for (const name of ['HEAD', 'main', second, second.slice(0, 8)]) same(name, await repo.git.resolve(name), second);
    for (const name of ['HEAD~1', 'main^']) same(name, await repo.git.resolve(name), first);
    for (const name of ['', 'absent', UNKNOWN, 'HEAD~2', '--all', 'HEAD:a', 'main..HEAD', 'HEAD\nmain', '../HEAD'])
      same(`"${name}"`, await repo.git.resolve(name), null);
  },

  async 'fails on a commit that it does not have'(repo) {
    const head = await save(repo, { a: 'one\n' });
    for (const bad of [UNKNOWN, '--all']) {
      await rejects('readAt', () => repo.git.readAt([{ commit: bad, path: 'a' }]));
      await rejects('tree', () => repo.git.tree(bad));
      await rejects('mergeBase', () => repo.git.mergeBase(bad, head));
      await rejects('commits', () => repo.git.commits(bad, head));
      await rejects('diff', () => repo.git.diff(bad, head, 3));
    }
  },

  async 'lists the versions of each file, newest first, across a deletion'(repo) {
    const first = await save(repo, { 'dir/a': 'one\n', b: 'only\n' });
    const second = await save(repo, { 'dir/a': 'two\n' });
    await save(repo, { 'dir/a': null });
    const fourth = await save(repo, { 'dir/a': 'one\n' });
    same('history', await repo.git.history(['dir/a', 'b', 'dir', 'never'], 10), {
      'dir/a': [
        { commit: fourth, text: 'one\n' },
        { commit: second, text: 'two\n' },
        { commit: first, text: 'one\n' },
      ],
      b: [{ commit: first, text: 'only\n' }],
      dir: [],
      never: [],
    });
    same('with a limit', await textsOf(repo.git, 'dir/a', 2), ['one\n', 'two\n']);
    same('of no paths', await repo.git.history([], 10), {});
  },

  async 'sees both sides of a merge, and what the merge itself made'(repo) {
    const base = await save(repo, { a: '1\n2\n3\n4\n5\n', b: 'kept\n' }, 'Base');
    await repo.checkout('side', { create: true });
    await save(repo, { b: 'tried\n' }, 'Try');
    const side = await save(repo, { a: 'one\n2\n3\n4\n5\n', b: 'kept\n', c: 'new\n' }, 'Side');
    await repo.checkout('main');
    const main = await save(repo, { a: '1\n2\n3\n4\nfive\n' }, 'Main');
    const merge = await repo.merge('side');
    const versions = (await repo.git.history(['a'], 10)).get('a');
    same(
      'commits of a file that both edited',
      versions?.map(({ commit }) => commit),
      [merge, main, side, base],
    );
    same('the merged text', versions?.[0]?.text, 'one\n2\n3\n4\nfive\n');
    same('an edit that its own branch undid', await textsOf(repo.git, 'b'), ['kept\n', 'tried\n', 'kept\n']);
    same('a file from one side', await textsOf(repo.git, 'c'), ['new\n']);
    same('mergeBase', [await repo.git.mergeBase(main, side), await repo.git.mergeBase(merge, side)], [base, side]);
    const range = await repo.git.commits(main, merge);
    same('commits', [range[0]?.id, range.slice(1).map(({ subject }) => subject)], [merge, ['Side', 'Try']]);
  },

  async 'does not see behind a squash'(repo) {
    await save(repo, { a: 'one\n' });
    await repo.checkout('side', { create: true });
    await save(repo, { a: 'two\n' });
    await save(repo, { a: 'three\n' });
    await repo.checkout('main');
    await repo.merge('side', { squash: true });
    same('history', await textsOf(repo.git, 'a'), ['three\n', 'one\n']);
  },

  async 'reports a shallow clone, and stops at its edge'(repo) {
    await save(repo, { a: 'one\n', b: 'old\n' });
    const head = await save(repo, { a: 'two\n' });
    same('history in full', await textsOf(repo.git, 'a'), ['two\n', 'one\n']);
    await repo.makeShallow();
    same('state', await standing(repo.git), { head, branch: 'main', shallow: true });
    same('history', await repo.git.history(['a', 'b'], 10), {
      a: [{ commit: head, text: 'two\n' }],
      b: [{ commit: head, text: 'old\n' }],
    });
  },

  async 'reads files at commits exactly'(repo) {
    const first = await save(repo, { 'dir/a': '\ufeffone\r\ntwo', empty: '' });
    const second = await save(repo, { 'dir/a': null, b: '规格\n' });
    const at = (commit: string, ...paths: string[]) => paths.map((path) => ({ commit, path }));
    const files = [...at(first, 'dir/a', 'b', 'empty', 'dir'), ...at(second, 'dir/a', 'b', 'b')];
    same('readAt', await repo.git.readAt(files), ['\ufeffone\r\ntwo', null, '', null, null, '规格\n', '规格\n']);
    same('of no files', await repo.git.readAt([]), []);
  },

  async 'takes file names literally'(repo) {
    const files = Object.fromEntries([...ODD_NAMES, 'a.md'].map((name) => [name, `${name}\n`]));
    await repo.put(files);
    const before = await repo.git.workingTree();
    const commit = await repo.commit('Add');
    same('paths', pathsOf(before), Object.keys(files).sort());
    same('tree', await repo.git.tree(commit), before);
    same('workingTree', await repo.git.workingTree(), before);
    for (const path of ODD_NAMES) {
      same(`history of ${path}`, await textsOf(repo.git, path), [files[path]]);
      same(`readAt of ${path}`, await repo.git.readAt([{ commit, path }]), [files[path]]);
    }
    same('a wildcard', await textsOf(repo.git, '*.md'), []);
  },

  async 'gives ids that follow content alone'(repo) {
    const committed = await repo.git.tree(await save(repo, { kept: 'same\n', edited: 'old\n', gone: 'x\n' }));
    await repo.put({ edited: 'new\n', gone: null, 'dir/copy': 'same\n' });
    const now = await repo.git.workingTree();
    same('paths', pathsOf(now), ['dir/copy', 'edited', 'kept']);
    same('equal contents', [now.get('kept'), now.get('dir/copy')], [committed.get('kept'), committed.get('kept')]);
    same('an edit keeps the id', now.get('edited') === committed.get('edited'), false);
    same('the next commit', await repo.git.tree(await repo.commit('Next')), now);
    same('after committing', await repo.git.workingTree(), now);
  },

  async 'marks the ids of executable files'(repo) {
    if (!repo.setExecutable) return;
    const id = (await repo.git.tree(await save(repo, { run: 'x\n' }))).get('run');
    await repo.checkout('topic', { create: true });
    await repo.put({ new: 'x\n' });
    for (const path of ['run', 'new']) await repo.setExecutable(path, true);
    const idsNow = async (): Promise<object> => Object.fromEntries([...(await repo.git.workingTree())].sort());
    const marked = { new: `${id}+x`, run: `${id}+x` };
    same('before committing', await idsNow(), marked);
    same('tree', await repo.git.tree(await repo.commit('Modes')), await repo.git.workingTree());
    await repo.checkout('main');
    same('on another branch', await idsNow(), { run: id });
    await repo.merge('topic');
    same('after a merge', await idsNow(), marked);
    await repo.setExecutable('run', false);
    same('with the bit cleared', await idsNow(), { ...marked, run: id });
  },

  async 'tells a commit made here from a merge, if it keeps a reflog'(repo) {
    if (!repo.git.reflog) return;
    const first = await save(repo, { a: '1\n' });
    await repo.checkout('topic', { create: true });
    const second = await save(repo, { b: '1\n' });
    await repo.checkout('main');
    const merged = await repo.merge('topic');
    same('reflog', (await repo.git.reflog()).slice(-3), [
      { commit: second, kind: 'commit' },
      { commit: first, kind: 'switch' },
      { commit: merged, kind: 'merge' },
    ]);
  },

  async 'leaves out ignored files, unless they are tracked'(repo) {
    await save(repo, { 'old.log': '', 'build/old': '' });
    const counted = ['keep.log', 'UPPER.LOG', 'src/top', 'src/build', 'src/b.log', 'docs/a/b.md', 'x', 'a.tmp'];
    const ignored = ['a.log', 'lib/a.log', 'top', 'build/keep.log', 'docs/a/b.html', '{x,y}', '#z', 'src/a.tmp'];
    await repo.put({
      '.gitignore': '# notes\r\n*.log\n!keep.log\n/top \nbuild/\ndocs/**/*.html\n{x,y}\n\\#z\n',
      'src/.gitignore': '!b.log\n*.tmp',
      ...Object.fromEntries([...counted, ...ignored].map((path) => [path, ''])),
    });
    const expected = [...counted, '.gitignore', 'src/.gitignore', 'old.log', 'build/old'].sort();
    same('paths', pathsOf(await repo.git.workingTree()), expected);
  },

  async 'leaves out no file beside the folders that are not needed'(repo) {
    await save(repo, { 'a/[x]/old': '', 'a/x/old': '' });
    const needed = ['a/[x].md', 'a/[x]y/new', 'a/x/new', 'a/x/old', 'b/a/[x]/new'];
    await repo.put(Object.fromEntries([...needed, 'a/[x]/new'].map((path) => [path, 'new\n'])));
    const outsideIt = (tree: FileTree): FileTree => new Map([...tree].filter(([path]) => !path.startsWith('a/[x]/')));
    same('workingTree', outsideIt(await repo.git.workingTree(['a/[x]'])), outsideIt(await repo.git.workingTree()));
  },

  async 'lists a range of commits with their subjects'(repo) {
    const first = await save(repo, { a: '1\n' });
    const second = await save(repo, { a: '2\n' }, 'Wrap the\nsubject\n\nA body.');
    const third = await save(repo, { a: '3\n' }, '添加 %s');
    same('commits', await repo.git.commits(first, third), [
      { id: third, subject: '添加 %s' },
      { id: second, subject: 'Wrap the subject' },
    ]);
    const [, { message: whole } = {}] = await repo.git.commits(first, third, { withMessages: true });
    if (whole !== undefined) same('a whole message', whole, 'Wrap the\nsubject\n\nA body.');
    same('reversed and empty', [await repo.git.commits(third, first), await repo.git.commits(third, third)], [[], []]);
  },

  async 'prints a diff as git does'(repo) {
    const base = await save(repo, { 'a.js': 'function f() {\n  1;\n  2;\n  3;\n}\n', gone: 'bye\n' });
    const head = await save(repo, { 'a.js': 'function f() {\n  1;\n  2;\n  4;\n}\n', gone: null, 'dir/new': 'hi' });
    const { stat, patch } = await repo.git.diff(base, head, 1);
    same('stat', stat.split('\n'), [
      ' a.js    | 2 +-',
      ' dir/new | 1 +',
      ' gone    | 1 -',
      ' 3 files changed, 2 insertions(+), 2 deletions(-)',
      '',
    ]);
    same('patch', patch.replace(/^index \w{7}\.\.\w{7}/gm, 'index').split(/^(?=diff)/m), [
      'diff --git a/a.js b/a.js\nindex 100644\n--- a/a.js\n+++ b/a.js\n@@ -3,3 +3,3 @@ function f() {\n   2;\n-  3;\n+  4;\n }\n',
      'diff --git a/dir/new b/dir/new\nnew file mode 100644\nindex\n--- /dev/null\n+++ b/dir/new\n@@ -0,0 +1 @@\n+hi\n\\ No newline at end of file\n',
      'diff --git a/gone b/gone\ndeleted file mode 100644\nindex\n--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-bye\n',
    ]);
    same('omitted files', (await repo.git.diff(base, head, 1, ['a.js', 'dir/new', 'g*'])).stat.split('\n'), [
      ' gone | 1 -',
      ' 1 file changed, 1 deletion(-)',
      '',
    ]);
    same('no difference', await repo.git.diff(head, head, 3), { stat: '', patch: '' });
  },
};
