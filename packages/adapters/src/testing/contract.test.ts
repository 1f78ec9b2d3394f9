import fs from 'node:fs';
import path from 'node:path';
import { memoryFileSystem } from '@specrail/core';
import { describe, expect, it } from 'vitest';
import { isomorphicGit } from '../git/isomorphic.ts';
import { scratchAt, scratchFolder } from '../git/scratch-repository.ts';
import { nodeFileSystem } from '../node/fs.ts';
import { nodeGit } from '../node/git.ts';
import { fakeGit } from './fake-git.ts';
import { fileSystemContract } from './fs-contract.ts';
import { gitContract } from './git-contract.ts';

const suite = (title, cases) =>
  describe(title, () => {
    for (const { name, run } of cases) it(name, run);
  });

async function broken(cases) {
  const outcomes = await Promise.allSettled(cases.map(({ run }) => run()));
  return cases.filter((_, i) => outcomes[i].status === 'rejected').map(({ name }) => name);
}

function inMemory(options) {
  const files = memoryFileSystem();
  const git = fakeGit(files, options);
  async function setExecutable(file, isExecutable) {
    const bytes = await files.read(file);
    await files.remove(file);
    await files.create(file, bytes, isExecutable ? 0o755 : 0o644);
  }
  return { ...git, git, put: files.put, setExecutable };
}

/** Each makes a repository in `top`, and gives the project's folder. */
const layouts = {
  'at the root': (top) => {
    top.git('init', '-q', '-b', 'main');
    return top.folder;
  },
  'in a sub-folder': (top) => {
    top.git('init', '-q', '-b', 'main');
    top.put({ a: 'outside\n', 'apps/web app 2/a': 'beside\n' });
    return `${top.folder}/apps/web app`;
  },
  'in a linked worktree': (top) => {
    top.git('init', '-q', '-b', 'trunk');
    top.put({ a: 'in the first worktree\n' });
    top.commit();
    top.git('worktree', 'add', '-q', '--detach', '../linked');
    scratchAt(`${top.folder}/../linked`).git('switch', '-q', '--orphan', 'main');
    return path.resolve(top.folder, '../linked');
  },
};

const onDisk =
  (layout, open) =>
  ({ repository }) => {
    const top = scratchAt(scratchFolder());
    const project = scratchAt(repository ? layout(top) : top.folder);
    return {
      git: open(project.folder, path.dirname(top.folder)),
      put: project.put,
      commit: project.commit,
      setExecutable: (file, isExecutable) => fs.chmodSync(`${project.folder}/${file}`, isExecutable ? 0o755 : 0o644),
      checkout: (target, { create } = {}) => void project.git('checkout', '-q', ...(create ? ['-b'] : []), target),
      merge(branch, { squash } = {}) {
        project.git('merge', '-q', '--no-commit', squash ? '--squash' : '--no-ff', branch);
        return project.commit('Merge');
      },
      makeShallow() {
        const file = project.git('rev-parse', '--path-format=absolute', '--git-path', 'shallow');
        fs.writeFileSync(file, `${project.git('rev-parse', 'HEAD')}\n`);
      },
    };
  };

suite('memoryFileSystem', fileSystemContract(memoryFileSystem));
suite(
  'nodeFileSystem',
  fileSystemContract(() => nodeFileSystem(scratchFolder())),
);
suite('fakeGit', gitContract(inMemory));
for (const [where, layout] of Object.entries(layouts)) {
  const isomorphic = (folder, root) => isomorphicGit(nodeFileSystem(root), { folder: path.relative(root, folder) });
  suite(`nodeGit ${where}`, gitContract(onDisk(layout, nodeGit)));
  suite(`isomorphicGit ${where}`, gitContract(onDisk(layout, isomorphic)));
}

describe('a port with a fault', () => {
  it('fails the filesystem contract', async () => {
    const ignoresLimit = () => {
      const files = memoryFileSystem();
      return { ...files, read: (file) => files.read(file) };
    };
    expect(await broken(fileSystemContract(ignoresLimit))).toEqual(['cuts a read at maxBytes']);
  });

  it('fails the git contract', async () => {
    const noBase = (options) => {
      const fixture = inMemory(options);
      return { ...fixture, git: { ...fixture.git, mergeBase: async () => null } };
    };
    expect(await broken(gitContract(noBase))).toEqual([
      'fails on a commit that it does not have',
      'sees both sides of a merge, and what the merge itself made',
    ]);
  });
});
