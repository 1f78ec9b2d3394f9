import { join } from 'node:path';
import { memoryFileSystem, SpecrailError, unwrap } from 'specrail';
import { nodeFileSystem } from 'specrail/node';
import { buildSpec, withFault } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { CASES, scratch, treeOf } from '../support.ts';
import { change, edit, filesWith, on, pinning, SPEC, specPath, specWith } from './world.ts';

/** One change that edits, makes and retires a spec, and records a sibling's entry. */
const MIXED = filesWith(
  { edit: edit({ A: 'a' }), other: edit({ B: 'b' }) },
  {
    [specPath('old')]: buildSpec(['Last']),
    'openspec/changes/edit/.openspec.yaml': 'retire_capabilities: true\n',
    ...change('edit', { removed: ['Last'] }, 'old'),
    ...change('edit', { added: ['First'] }, 'new/inner'),
  },
);
const fromCase = (name) => treeOf(join(CASES, name, 'before'), 'utf8');

const STORES = {
  memory(files) {
    const fs = memoryFileSystem(files);
    return { fs, tree: fs.snapshot };
  },
  disk(files) {
    const folder = scratch(files);
    // A log's file is named after its checkout, and each trial has another.
    const anywhere = ([path, text]) => [path.replace(/-\w+(-\w+\.jsonl)$/, '$1'), text];
    const tree = () => Object.fromEntries(Object.entries(treeOf(folder, 'utf8')).map(anywhere));
    return { fs: nodeFileSystem(folder, { durable: false }), tree };
  },
};
/** As on Windows while a shell is in the change's folder: that can be neither renamed nor removed. */
STORES.pinned = (files) => {
  const { fs, tree } = STORES.memory(files);
  return { fs: pinning(fs, 'openspec/changes/edit'), tree };
};
const caught = (call) =>
  call.catch((thrown) =>
    SpecrailError.isInstance(thrown) && thrown.kind === 'io' ? { ok: false } : Promise.reject(thrown),
  );
const visible = (tree) => Object.fromEntries(Object.entries(tree).filter(([path]) => !/\.lock(?:\/|$)/.test(path)));

async function rehearse(store, files, call) {
  const { fs, tree } = store(files);
  const before = tree();
  const counting = withFault(fs, { at: Infinity });
  unwrap(await on(counting)[call]('edit'));
  return { before, after: tree(), calls: counting.calls };
}

describe.each(['error', 'kill'])('a fault (%s) at every filesystem call', (kind) => {
  test.each([
    ['archive', 'memory', 'mixed'],
    ['sync', 'memory', 'mixed'],
    ['archive', 'disk', 'mixed'],
    ['sync', 'disk', 'mixed'],
    ['archive', 'pinned', 'mixed'],
    ['archive', 'memory', kind === 'kill' ? 'killed-mid-archive' : 'write-fails-mid-archive'],
  ])('of %s, in %s: %s', async (call, where, name) => {
    const files = name === 'mixed' ? MIXED : fromCase(name);
    const { before, after, calls } = await rehearse(STORES[where], files, call);
    if (process.env.COUNT_FAULTS) console.log(kind, call, where, name, calls.length);
    for (const [path, text] of name === 'mixed' ? [] : Object.entries(treeOf(join(CASES, name, 'after'), 'utf8')))
      expect(after[path]).toBe(text);
    const whole = new Set([...Object.values(before), ...Object.values(after)]);
    let { fs, tree } = STORES[where](files);
    for (const { index, ...rest } of calls) {
      const place = `call ${index}: ${rest.name} ${rest.path}`;
      const { ok } = await caught(on(withFault(fs, { at: index, kind }))[call]('edit'));
      const left = tree();
      expect(
        Object.values(visible(left)).filter((text) => !whole.has(text)),
        place,
      ).toEqual([]);
      if (ok || kind === 'error') expect(visible(left), place).toEqual(ok ? after : before);
      unwrap(await on(fs).listChanges());
      const settled = tree();
      const isDone = settled[SPEC] !== before[SPEC];
      expect(settled, place).toEqual(isDone || ok ? after : before);
      expect(await fs.stat('.specrail.lock'), place).toBeNull();
      // After a write that was undone, the next trial is also the retry.
      if (isDone) ({ fs, tree } = STORES[where](files));
    }
  });

  test.each([
    ['archive', 'memory'],
    ['sync', 'memory'],
    ['archive', 'pinned'],
  ])('of the recovery from a killed %s, in %s', async (call, where) => {
    const { before, after, calls } = await rehearse(STORES[where], MIXED, call);
    const lastRename = calls.findLast(({ name }) => name === 'rename').index;
    let trials = 0;
    for (const index of [calls.find(({ name }) => name === 'rename').index + 1, lastRename, lastRename + 1]) {
      const wreck = STORES[where](MIXED);
      await caught(on(withFault(wreck.fs, { at: index, kind: 'kill' }))[call]('edit'));
      for (let at = 1, hasFailed = true; hasFailed; at++, trials++) {
        const { fs, tree } = STORES[where](wreck.tree());
        const faulty = withFault(fs, { at, kind });
        await caught(on(faulty).listChanges());
        hasFailed = faulty.hasFailed();
        unwrap(await on(fs).listChanges());
        expect(tree(), `calls ${index} and ${at}`).toEqual(index > lastRename ? after : before);
      }
    }
    if (process.env.COUNT_FAULTS) console.log(kind, 'recovery', call, where, trials - 3);
  });
});

describe('a file edited between the kill and the recovery', () => {
  async function killedAt(pick) {
    const { calls, before, after } = await rehearse(STORES.memory, MIXED, 'sync');
    const { fs } = STORES.memory(MIXED);
    await caught(
      on(withFault(fs, { at: pick(calls.filter(({ name }) => name === 'rename')).index + 1, kind: 'kill' })).sync(
        'edit',
      ),
    );
    const edited = { [SPEC]: specWith({ A: 'a', Z: 'by hand' }) };
    fs.put(edited);
    return {
      outcome: await on(fs).overview(),
      tree: fs.snapshot(),
      before: { ...before, ...edited },
      after: { ...after, ...edited },
    };
  }

  test('is kept and reported when the rest is undone', async () => {
    const { outcome, tree, before } = await killedAt((renames) => renames[1]);
    expect(tree).toEqual(before);
    expect(outcome.diagnostics[0]).toMatchObject({ code: 'recovered', severity: 'warning', file: SPEC });
  });

  test('does not undo a write that had finished', async () => {
    const { tree, after } = await killedAt((renames) => renames.at(-1));
    expect(tree).toEqual(after);
  });
});
