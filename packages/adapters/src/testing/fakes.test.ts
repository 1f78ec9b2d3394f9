import { memoryFileSystem } from '@specrail/core';
import { describe, expect, it } from 'vitest';
import { fakeGit } from './fake-git.ts';
import { fakeRunner } from './fake-runner.ts';

function branched(onSide) {
  const fs = memoryFileSystem({ a: 'base\n' });
  const git = fakeGit(fs);
  git.commit();
  git.checkout('side', { create: true });
  fs.put(onSide);
  git.commit();
  git.checkout('main');
  return { fs, git };
}

describe('fakeGit', () => {
  it('swaps the files on checkout, and leaves no empty folder', async () => {
    const { fs, git } = branched({ a: 'side\n', 'changes/x/tasks.md': '' });
    expect(await fs.list('')).toEqual([{ name: 'a', kind: 'file' }]);
    fs.put({ untracked: 'stays' });
    git.checkout('side');
    expect(fs.snapshot()).toEqual({ a: 'side\n', 'changes/x/tasks.md': '', untracked: 'stays' });
  });

  it('refuses what git would', () => {
    const { fs, git } = branched({ a: 'side\n' });
    fs.put({ a: 'edited\n' });
    expect(() => git.checkout('side')).toThrow('uncommitted edits to "a"');
    expect(() => git.checkout('absent')).toThrow('no branch or commit');
    expect(() => git.checkout('side', { create: true })).toThrow('exists');
    expect(fs.snapshot()).toEqual({ a: 'edited\n' });
  });

  it('needs a conflict to be resolved', () => {
    const { fs, git } = branched({ a: 'side\n' });
    fs.put({ a: 'main\n' });
    git.commit();
    expect(() => git.merge('side')).toThrow('conflict in "a"');
    git.merge('side', { resolved: { a: 'both\n' } });
    expect(fs.snapshot()).toEqual({ a: 'both\n' });
  });

  it('keeps bytes that are not text', async () => {
    const { fs, git } = branched({ image: new Uint8Array([0xff, 0]) });
    git.checkout('side');
    expect([...(await fs.read('image'))]).toEqual([0xff, 0]);
    fs.put({ image: new Uint8Array([0xfe, 0]) });
    expect((await git.workingTree()).get('image')).not.toBe((await git.tree('HEAD')).get('image'));
  });

  it('fails and recovers on demand', async () => {
    const git = fakeGit(memoryFileSystem(), { failure: 'index is corrupt' });
    await expect(git.state()).rejects.toThrow('index is corrupt');
    await expect(git.workingTree()).rejects.toThrow('index is corrupt');
    git.failure = null;
    expect(await git.state()).toMatchObject({ branch: 'main' });
    git.repository = false;
    expect(await git.state()).toBeNull();
  });
});

describe('fakeRunner', () => {
  it('succeeds unless told otherwise, and records each call', async () => {
    const options = { timeoutMs: 5 };
    const run = fakeRunner({ lint: 2, slow: { timedOut: true } });
    expect(await run('test', options)).toEqual({ exitCode: 0, output: '', timedOut: false });
    expect((await run('lint', options)).exitCode).toBe(2);
    expect(await run('slow', options)).toEqual({ exitCode: null, output: '', timedOut: true });
    run.outcomes = (command) => ({ exitCode: 1, output: `${command} failed` });
    expect(await run('test', { cwd: 'app', ...options })).toMatchObject({ exitCode: 1, output: 'test failed' });
    expect(run.calls.map(({ command }) => command)).toEqual(['test', 'lint', 'slow', 'test']);
    expect(run.calls.at(-1)).toEqual({ command: 'test', cwd: 'app', timeoutMs: 5 });
  });
});
