// What Windows does, played on any system. `npm run test:windows` has the same on Windows Node.
import fs from 'node:fs';
import { memoryFileSystem } from '@specrail/core';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { isomorphicGit } from '../git/isomorphic.ts';
import { scratchAt, scratchFolder } from '../git/scratch-repository.ts';
import { nodeFileSystem } from './fs.ts';
import { nativePath } from './native-path.ts';
import { absoluteOn, withOtherVolumes } from './volumes.ts';

function pretend(platform) {
  const real = Object.getOwnPropertyDescriptor(process, 'platform');
  Object.defineProperty(process, 'platform', { value: platform });
  onTestFinished(() => void Object.defineProperty(process, 'platform', real));
}

const failing = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

describe('a hold by another program', () => {
  function start(platform) {
    const { folder, put } = scratchAt(scratchFolder());
    put({ a: 'one', b: 'two', 'folder/c': '' });
    pretend(platform);
    return nodeFileSystem(folder);
  }

  it.each([
    ['rename', ['a', 'b'], 'renameSync', 'EPERM'],
    ['rename', ['folder', 'moved'], 'renameSync', 'EBUSY'],
    ['remove', ['a'], 'unlinkSync', 'EBUSY'],
    ['read', ['a'], 'openSync', 'EBUSY'],
    ['create', ['new', Uint8Array.of(1)], 'openSync', 'EPERM'],
    ['makeFolder', ['new'], 'mkdirSync', 'EACCES'],
    ['list', ['folder'], 'readdirSync', 'EPERM'],
    ['stat', ['a'], 'lstatSync', 'EPERM'],
    ['flush', [['a']], 'openSync', 'EBUSY'],
  ])('is outlasted by %s %j', async (call, args, inner, code) => {
    const files = start('win32');
    const spy = vi.spyOn(fs, inner).mockImplementationOnce(failing(code)).mockImplementationOnce(failing(code));
    await files[call](...args);
    expect(spy.mock.results.map(({ type }) => type)).toEqual(['throw', 'throw', 'return']);
  });

  it('that lasts ends in an error that says what to do', async () => {
    const files = start('win32');
    vi.useFakeTimers();
    vi.spyOn(fs, 'renameSync').mockImplementation(failing('EPERM'));
    const outcome = files.rename('a', 'b').catch((thrown) => thrown);
    await vi.advanceTimersByTimeAsync(4000);
    expect(await outcome).toMatchObject({ code: 'EPERM', message: expect.stringContaining('Close that program') });
  });

  it.each([
    ['linux', 'EPERM'],
    ['win32', 'ENOSPC'],
  ])('is not what %s means by %s', async (platform, code) => {
    const files = start(platform);
    vi.spyOn(fs, 'renameSync').mockImplementationOnce(failing(code));
    await expect(files.rename('a', 'b')).rejects.toThrow(code);
  });

  it('is not why a read-only file cannot be replaced', async () => {
    const files = start('win32');
    await files.create('locked', Uint8Array.of(1), 0o444);
    const { renameSync } = fs;
    vi.spyOn(fs, 'renameSync').mockImplementation((from, to) =>
      fs.statSync(to).mode & 0o200 ? renameSync(from, to) : failing('EPERM')(),
    );
    await files.rename('a', 'locked');
    expect(String(await files.read('locked'))).toBe('one');
  });
});

it.each([
  ['win32', 'c:\\a', 'C:\\a'],
  ['win32', '/c:/a b', 'C:/a b'],
  ['win32', '/d%3A/a', 'D:/a'],
  ['win32', '/c:', 'C:/'],
  ['win32', '/q/Users/a', 'Q:/Users/a'],
  ['win32', '\\\\?\\c:\\a', 'C:\\a'],
  ['win32', '\\\\?\\UNC\\host\\share\\a', '\\\\host\\share\\a'],
  ['win32', '/code/a', '/code/a'],
  ['win32', 'c/a', 'c/a'],
  ['linux', '/c:/a', '/c:/a'],
])('on %s, the path %s is %s', (platform, given, expected) => {
  pretend(platform);
  expect(nativePath(given)).toBe(expected);
});

describe('a linked worktree on C:', () => {
  const head = 'a'.repeat(40);
  const repository = {
    'repo/.git/refs/heads/topic': `${head}\n`,
    'repo/.git/worktrees/topic/HEAD': 'ref: refs/heads/topic\n',
    'repo/.git/worktrees/topic/commondir': '../..\n',
  };

  function diskWith(pointer, volume) {
    const home = memoryFileSystem({ ...(volume === 'C:/' && repository), 'work/.git': `gitdir: ${pointer}\n` });
    const realPath = async (path) => (/^c:/i.test(path) ? path.slice(3) : `../${path}`);
    const open = (root) => (root === volume ? memoryFileSystem(repository) : null);
    return withOtherVolumes({ ...home, root: 'C:\\', realPath }, open);
  }

  it.each([
    ['D:/', 'D:/'],
    ['c:/', 'C:/'],
    ['//host/a share/', '//host/a share/'],
  ])('finds its repository on %s', async (written, volume) => {
    const disk = diskWith(`${written}repo/.git/worktrees/topic`, volume);
    const git = isomorphicGit(disk, { folder: 'work' });
    expect(await git.state()).toMatchObject({ head, branch: 'topic' });
    expect(await git.worktree()).toMatchObject({ path: 'C:/work', isLinked: true });
    expect(absoluteOn(disk, await disk.realPath(`${written}repo`)).replace('\\', '/')).toBe(`${volume}repo`);
  });

  it('fails when that drive is gone', async () => {
    const disk = diskWith('E:/repo/.git/worktrees/topic', 'D:/');
    await expect(isomorphicGit(disk, { folder: 'work' }).state()).rejects.toThrow();
  });
});
