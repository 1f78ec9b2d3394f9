import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseSpec, unwrap } from 'specrail';
import { nodeFileSystem, openProject } from 'specrail/node';
import { withFault } from 'specrail/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bundle } from '../bundle.ts';
import { CASES, scratch, treeOf } from '../support.ts';
import { change, edit, filesWith, SPEC, specPath, specWith } from './world.ts';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const CLAIM = 'openspec/changes/archive/.openspec-archive.lock';
const open = (folder, options) => openProject(folder, { git: undefined, durable: false, ...options });
const program = await bundle(here('child.mjs'));

function start(...args) {
  const child = spawn(process.execPath, [program, ...args], { stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => child.kill('SIGKILL'));
  let output = '';
  child.stdout.on('data', (data) => {
    output += data;
  });
  return {
    child,
    spoke: once(child.stdout, 'data'),
    ended: once(child, 'close').then(([code, signal]) => ({ code, signal, output })),
  };
}

describe.skipIf(process.platform === 'win32')('real processes', () => {
  test('SIGKILL before each call that alters the disk', async () => {
    const source = join(CASES, 'killed-mid-archive');
    const counting = withFault(nodeFileSystem(scratch(join(source, 'before'))), { at: Infinity });
    unwrap(await (await open(counting.root, { fs: counting })).archive('edit'));
    const [before, after] = [treeOf(join(source, 'before')), treeOf(counting.root)];
    const alters = counting.calls.filter(({ name }) => ['create', 'makeFolder', 'rename', 'remove'].includes(name));
    const due = alters.filter(({ path }) => !path.endsWith('/tick')).slice(0, -2);
    if (process.env.COUNT_FAULTS) console.log('SIGKILL', due.length);
    for (const { index } of due) {
      const folder = scratch(join(source, 'before'));
      expect((await start(folder, 'die', index).ended).signal).toBe('SIGKILL');
      const project = await open(folder, { lockTimeoutMs: 0 });
      const isActive = unwrap(await project.overview()).changes.length > 0;
      expect(treeOf(folder)).toEqual(isActive ? before : after);
      if (isActive) unwrap(await project.archive('edit'));
      expect(treeOf(join(folder, 'openspec/specs'))).toEqual(treeOf(join(source, 'after/openspec/specs')));
    }
  });

  test('8 writers lose no update, and a reader never sees half of one', async () => {
    const writers = [...'abcdefgh'].map((letter) => [1, 2, 3, 4].map((round) => letter + round));
    const capabilities = ['fines', 'holds', 'loans'];
    const files = Object.fromEntries(capabilities.map((capability) => [specPath(capability), specWith()]));
    for (const id of writers.flat())
      for (const capability of capabilities)
        Object.assign(files, change(id, { ...edit({ [id]: id }), added: [id] }, capability));
    const folder = scratch(filesWith({}, files));
    const stop = join(scratch(), 'stop');
    const reader = start(folder, 'read', stop);
    await reader.spoke;
    const ends = await Promise.all(writers.map((ids) => start(folder, 'write', ...ids).ended));
    writeFileSync(stop, '');
    expect(ends.map(({ code }) => code)).toEqual(Array(8).fill(0));
    const seen = JSON.parse((await reader.ended).output);
    expect(seen.length).toBeGreaterThan(2);
    expect(seen).toEqual(seen.map(([count]) => [count, count, count]));
    for (const capability of capabilities) {
      const [first, , ...added] = unwrap(
        parseSpec(readFileSync(join(folder, specPath(capability)), 'utf8')),
      ).requirements;
      expect(
        first.scenarios
          .slice(2)
          .map(({ name }) => name)
          .sort(),
      ).toEqual(writers.flat());
      expect(added.map(({ name }) => name).sort()).toEqual(writers.flat());
    }
  });

  test('a live holder keeps its lock however old, and keeps the OpenSpec CLI out', async () => {
    const folder = scratch(filesWith({ edit: edit({ A: 'a' }), other: { added: ['Renew'] } }));
    const holder = start(folder, 'pause');
    await holder.spoke;
    const nextYear = { now: () => new Date(Date.now() + 4e10), sleep: async () => {} };
    const project = await open(folder, { lockTimeoutMs: 50, clock: nextYear });
    expect(await project.archive('other')).toBeRefused('locked');
    expect(await project.overview()).toBeRefused('locked');
    const cli = spawnSync(
      process.execPath,
      [here('../../node_modules/@fission-ai/openspec/bin/openspec.js'), 'archive', 'other', '--yes'],
      {
        cwd: folder,
        encoding: 'utf8',
        env: { HOME: scratch(), OPENSPEC_TELEMETRY: '0', DO_NOT_TRACK: '1', CI: '1' },
      },
    );
    expect(cli.stdout + cli.stderr).toContain('.openspec-archive.lock');
    expect(readFileSync(join(folder, SPEC), 'utf8')).toBe(specWith());
    holder.child.kill('SIGCONT');
    expect((await holder.ended).code).toBe(0);
    expect(await project.archive('other')).toBeOk();
  });
});

test.each(['archive', 'sync'])("%s waits for the OpenSpec CLI's lock, and clears a dead one", async (call) => {
  const held = (pid) => JSON.stringify({ pid, nonce: 'theirs' });
  const folder = scratch(filesWith({ edit: edit({ A: 'a' }) }, { [CLAIM]: held(process.ppid) }));
  const project = await open(folder, { lockTimeoutMs: 30 });
  const untouched = treeOf(folder);
  expect(await project[call]('edit')).toBeRefused('locked');
  expect(treeOf(folder)).toEqual(untouched);
  writeFileSync(join(folder, CLAIM), held(spawnSync(process.execPath, ['-v']).pid));
  expect(await project[call]('edit')).toBeOk();
  expect(existsSync(join(folder, CLAIM))).toBe(false);
});

test('a holder on another machine counts as alive for ten minutes', async () => {
  const ticket = (minutes) => ({
    [`.specrail.lock/ticket_${Date.now() - minutes * 60_000}_nonce_elsewhere-1-1-0`]: '',
  });
  const overview = async (minutes) =>
    (await open(scratch(filesWith({}, ticket(minutes))), { lockTimeoutMs: 5 })).overview();
  expect(await overview(5)).toBeRefused('locked');
  expect(await overview(11)).toBeOk();
});
