// A change's folder that cannot be renamed. test/specs/faults.test.ts fails and kills each call of such an archive.
import { chmodSync, existsSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { memoryFileSystem, unwrap } from 'specrail';
import { nodeFileSystem } from 'specrail/node';
import { withFault } from 'specrail/testing';
import { expect, test } from 'vitest';
import { edit, filesWith, on, pinning } from '../specs/world.ts';
import { scratch, treeOf } from '../support.ts';

const FOLDER = 'openspec/changes/a';
const TASKS = `${FOLDER}/tasks.md`;
const FILES = filesWith({ a: edit({ A: 'a' }) });

const idsIn = async (project) => unwrap(await project.listChanges()).map(({ id }) => id);

test.each(['EPERM', 'EBUSY', 'EACCES', 'EXDEV'])('after %s, the files are those of any archive', async (code) => {
  const [free, held] = [memoryFileSystem(FILES), memoryFileSystem(FILES)];
  expect(await on(pinning(held, FOLDER, code)).archive('a')).toEqual(await on(free).archive('a'));
  expect(held.snapshot()).toEqual(free.snapshot());
  expect(await held.stat('.specrail.lock')).toBeNull();
});

test('any other failure undoes the archive', async () => {
  const fs = memoryFileSystem(FILES);
  await expect(on(pinning(fs, FOLDER, 'EIO')).archive('a')).rejects.toThrow('EIO');
  expect(fs.snapshot()).toEqual(FILES);
});

test('a file that stays held undoes the archive', async () => {
  const fs = memoryFileSystem(FILES);
  await expect(on(pinning(fs, TASKS)).archive('a')).rejects.toThrow(TASKS);
  expect(fs.snapshot()).toEqual(FILES);
  expect(await fs.stat('openspec/changes/archive')).toBeNull();
});

test.each([FOLDER, `${FOLDER}/specs/loans`])('the empty %s that stays is no change, and in no way', async (held) => {
  const fs = memoryFileSystem(FILES);
  const project = on(pinning(fs, held));
  const { path } = unwrap(await project.archive('a'));
  expect(await fs.list(held)).toEqual([]);
  expect(await idsIn(project)).toEqual([]);
  expect(await project.status('a')).toBeRefused('change-unknown');
  expect(await project.validate()).toMatchObject({ ok: true, diagnostics: [] });

  unwrap(await project.unarchive(path.split('/').at(-1)));
  expect([fs.snapshot()[TASKS], await fs.stat(path), await idsIn(project)]).toEqual([FILES[TASKS], null, ['a']]);
  unwrap(await project.abandon('a', { reason: 'Not wanted.' }));
  unwrap(await project.createChange('a'));
  expect(await idsIn(project)).toEqual(['a']);
});

test('an empty folder that was never archived is still a change', async () => {
  const fs = memoryFileSystem(FILES);
  await fs.makeFolder('openspec/changes/b');
  expect(await idsIn(on(fs))).toEqual(['a', 'b']);
});

test('a file that is written during the move is not left behind', async () => {
  const fs = memoryFileSystem(FILES);
  const late = { [`${FOLDER}/notes.md`]: 'Late\n' };
  const rename = (from, to) => fs.rename(from, to).then(() => from === TASKS && fs.put(late));
  expect(await on(pinning({ ...fs, rename }, FOLDER)).archive('a')).toBeRefused('plan-stale');
  expect(fs.snapshot()).toEqual({ ...FILES, ...late });
});

test('a file that is saved again after a kill is kept, and so is the one that had moved', async () => {
  const fs = memoryFileSystem(FILES);
  const dying = withFault(pinning(fs, FOLDER), { at: () => !fs.peek(TASKS), kind: 'kill' });
  await expect(on(dying).archive('a')).rejects.toThrow();
  fs.put({ [TASKS]: 'Saved again\n' });
  const [note] = (await on(fs).listChanges()).diagnostics;
  expect(note).toMatchObject({ code: 'recovered', severity: 'warning', file: TASKS });
  const [, earlier] = /"(.*)"/.exec(note.message);
  expect(fs.snapshot()).toEqual({ ...FILES, [TASKS]: 'Saved again\n', [earlier]: FILES[TASKS] });
});

test.skipIf(process.platform === 'win32')('links, modes and bytes survive the move, and its undoing', async () => {
  const root = scratch({ ...FILES, [`${FOLDER}/run.bin`]: Buffer.from([0x89, 0, 0xff]) });
  chmodSync(join(root, FOLDER, 'run.bin'), 0o750);
  symlinkSync('run.bin', join(root, FOLDER, 'link'));
  const fs = pinning(nodeFileSystem(root, { durable: false }), FOLDER);
  const at = (folder) => [
    readlinkSync(join(root, folder, 'link')),
    statSync(join(root, folder, 'run.bin')).mode,
    treeOf(join(root, folder)),
  ];
  const before = at(FOLDER);
  const isHalfway = () => !existsSync(join(root, TASKS));
  await expect(on(withFault(fs, { at: isHalfway, kind: 'kill' })).archive('a')).rejects.toThrow();
  expect(await idsIn(on(fs))).toEqual(['a']);
  expect(at(FOLDER)).toEqual(before);
  expect(at(unwrap(await on(fs).archive('a')).path)).toEqual(before);
});

test('a journal of release 0.1 is still undone', async () => {
  const journal = {
    version: 1,
    files: [],
    moves: [
      { path: FOLDER, to: 'moved' },
      { path: 'b', to: 'c' },
    ],
    folders: [],
  };
  const fs = memoryFileSystem({ ...FILES, '.specrail.lock/journal.json': `${JSON.stringify(journal)}\n` });
  await fs.rename(FOLDER, 'moved');
  expect(await idsIn(on(fs))).toEqual(['a']);
  expect(fs.snapshot()).toEqual(FILES);
});
