import fs from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { scratchFolder } from '../git/scratch-repository.ts';
import { nodeProcesses } from './processes.ts';
import { nodeRunner } from './runner.ts';

const timeoutMs = 60_000;
const expectEnded = (pid) => vi.waitFor(() => expect(nodeProcesses.isAlive(Number(pid))).toBe(false), timeoutMs);

describe('nodeRunner', () => {
  it('gives the exit code and both streams of a shell line', async () => {
    const outcome = await nodeRunner(scratchFolder())('cat; echo 规格 && echo bad >&2; exit 3', { timeoutMs });
    expect(outcome).toMatchObject({ exitCode: 3, timedOut: false });
    expect(outcome.output.split('\n').sort()).toEqual(['', 'bad', '规格']);
  });

  it('runs in a folder of the project, and nowhere else', async () => {
    const folder = scratchFolder();
    fs.mkdirSync(`${folder}/app`);
    const run = nodeRunner(folder);
    expect((await run('pwd', { cwd: 'app', timeoutMs: Infinity })).output).toBe(`${folder}/app\n`);
    expect(await run('pwd', { cwd: 'absent', timeoutMs })).toMatchObject({
      exitCode: null,
      output: expect.stringContaining('could not start in "absent"'),
    });
    fs.symlinkSync('..', `${folder}/link`);
    for (const cwd of ['..', 'link'])
      await expect(run('pwd', { cwd, timeoutMs })).rejects.toMatchObject({ kind: 'misuse' });
  });

  it('keeps only the end of long output', async () => {
    const { output } = await nodeRunner(scratchFolder())('seq 1 300000', { timeoutMs });
    expect(output).toHaveLength(65_536);
    expect(output.endsWith('299999\n300000\n')).toBe(true);
  });

  it('reports a timeout, even when the command then exits with 0', async () => {
    const outcome = await nodeRunner(scratchFolder())('trap "exit 0" TERM; sleep 100 & wait', { timeoutMs: 200 });
    expect(outcome).toMatchObject({ exitCode: null, timedOut: true });
  });

  it('on abort, kills all that the command started, also what ignores being asked', async () => {
    const folder = scratchFolder();
    const controller = new AbortController();
    const command = 'trap "" TERM; sleep 100 & echo $! > pid; wait';
    const outcome = nodeRunner(folder)(command, { timeoutMs, signal: controller.signal });
    await vi.waitFor(() => expect(fs.readFileSync(`${folder}/pid`, 'utf8')).toMatch(/\n/), timeoutMs);
    controller.abort();
    expect(await outcome).toMatchObject({ exitCode: null, timedOut: false });
    await expectEnded(fs.readFileSync(`${folder}/pid`, 'utf8'));
  });

  it('starts nothing once aborted', async () => {
    const folder = scratchFolder();
    expect((await nodeRunner(folder)('touch ran', { timeoutMs, signal: AbortSignal.abort() })).exitCode).toBeNull();
    expect(fs.readdirSync(folder)).toEqual([]);
  });

  it('does not wait for a process that the command left in the background', async () => {
    const { exitCode, output } = await nodeRunner(scratchFolder())('sleep 100 & echo $!', { timeoutMs });
    process.kill(Number(output));
    expect(exitCode).toBe(0);
  });
});
