import { limits, unwrap } from 'specrail';
import { memoryProject, runAgent } from 'specrail/testing';
import { expect, test } from 'vitest';
import { codesOf, logFilesIn } from '../support.ts';
import { before, CONFIG, driven, FOLDER, textOf } from '../workflow/support.ts';

const phaseOf = async (project, id) => unwrap(await project.status(id)).phase;

function copy(project, to) {
  for (const [path, text] of Object.entries(project.fs.snapshot()))
    if (path.startsWith(`${FOLDER}/`)) project.fs.put({ [path.replace(FOLDER, `openspec/changes/${to}`)]: text });
}

test('a change keeps its logs through a rename, and a new one with its old id starts afresh', async () => {
  const project = await driven('superharness', 'implement');
  await project.fs.rename(FOLDER, 'openspec/changes/renamed');
  unwrap(await project.createChange('demo', { schema: 'superharness' }));
  expect([await phaseOf(project, 'renamed'), await phaseOf(project, 'demo')]).toEqual(['implement', 'brainstorm']);
});

test('a copy of a change does not share its logs', async () => {
  const project = await driven('superharness', 'implement');
  copy(project, 'twin');
  expect([await phaseOf(project, 'demo'), await phaseOf(project, 'twin')]).toEqual(['implement', 'brainstorm']);
});

test.each([
  ['the library', (project) => project.createChange('demo', { schema: 'superharness' })],
  [
    'another tool',
    (project) => project.fs.put({ [`${FOLDER}/.openspec.yaml`]: 'schema: superharness\ncreated: 2026-01-15\n' }),
  ],
  ['hand', (project) => project.fs.put({ [`${FOLDER}/.openspec.yaml`]: 'schema: superharness\n' })],
])("a second change of one id and day, made by %s, has none of the first one's state", async (_, create) => {
  const project = await driven('superharness');
  await create(project);
  expect(await phaseOf(project, 'demo')).toBe('brainstorm');
  expect(unwrap(await project.trace('2026-01-15-demo')).at(-1).event).toBe('archive');
});

test.each([null, 'schema: spec-driven\n', 'schema: ['])(
  'a change whose .openspec.yaml becomes %j keeps its gates',
  async (text) => {
    const project = await driven('superharness', 'plan');
    project.fs.put({ [`${FOLDER}/.openspec.yaml`]: text });
    expect(await project.canWrite('src/app.js')).toBeRefused('state-unreadable');
    expect(unwrap(await project.repairState('demo')).phase).toBe('plan');
    expect(await phaseOf(project, 'demo')).toBe('plan');
  },
);

test('agents may not write a log, with a change or without', async () => {
  expect(await memoryProject().canWrite('openspec/.specrail/changes/a/1/state/x.jsonl')).toBeRefused('write-protected');
});

test('conflict markers in a log are refused, and repaired with nothing lost', async () => {
  const project = await driven('comet-hotfix', before('archive'));
  const [file] = logFilesIn(project.fs, 'changes/demo/\\w+/state');
  const text = textOf(project, file);
  project.fs.put({ [file]: `<<<<<<< HEAD\n${text}=======\n${text.split('\n')[0]}\n>>>>>>> other\n` });
  expect((await project.archive('demo')).diagnostics).toMatchObject([
    { file, message: expect.stringContaining('markers') },
  ]);
  expect(codesOf(await project.repairState('demo'), 'warning')).toEqual([]);
  expect(await project.archive('demo')).toBeOk();
});

test('the logs do not grow with the number of uncommitted source files', async () => {
  const sizeWith = async (count) => {
    const files = Array.from({ length: count }, (_, i) => [`src/file-${i}.js`, '']);
    const project = memoryProject({ ...CONFIG, ...Object.fromEntries(files) });
    unwrap(await runAgent(project, 'demo', { schema: 'comet-hotfix', until: before('archive') }));
    return logFilesIn(project.fs, '.*').reduce((sum, file) => sum + textOf(project, file).length, 0);
  };
  expect(await sizeWith(2000)).toBe(await sizeWith(200));
});

test('no file is written that could not be read', async () => {
  const project = await driven('superharness', 'plan');
  expect(await project.set('demo', { workspace: 'é'.repeat(limits.fileBytes / 2) })).toBeRefused('limit-exceeded');
  expect(await project.status('demo')).toBeOk();
});

test('a status lists no folder that grows with the archive', async () => {
  const project = await driven('superharness', 'plan');
  project.fs.put({
    'openspec/changes/plain/proposal.md': 'Why.',
    'openspec/changes/archive/2020-01-01-old/tasks.md': '',
  });
  const listed = [];
  const fs = { ...project.fs, list: (path) => listed.push(path) && project.fs.list(path) };
  for (const id of ['demo', 'plain']) unwrap(await memoryProject({}, { fs }).status(id));
  expect(listed.filter((path) => /(?:archive|\.specrail\/changes)$/.test(path))).toEqual([]);
});

test('a change with no uid that is renamed asks whose the logs are, and goes on with them', async () => {
  const project = memoryProject({
    ...CONFIG,
    [`${FOLDER}/.openspec.yaml`]: 'schema: superharness\ncreated: 2026-01-15\n',
  });
  unwrap(await runAgent(project, 'demo', { until: 'plan' }));
  await project.fs.rename(FOLDER, 'openspec/changes/renamed');
  expect(codesOf(await project.validate(), 'error')).toContain('change-renamed');
  expect(await project.archive('renamed')).toBeRefused('change-renamed');
  const { diagnostics } = await project.set('renamed', { workspace: 'w' });
  const { file, fix } = diagnostics[0];
  project.fs.put({ [file]: `${textOf(project, file)}${/uid: [^"]+/.exec(fix)[0]}\n` });
  expect(await phaseOf(project, 'renamed')).toBe('plan');
});

test('the logs of a change that was deleted are no question for one of another day, or where it had a uid', async () => {
  const project = await driven('comet-full', 'design');
  await project.fs.rename(FOLDER, 'gone');
  for (const day of ['2026-01-15', '2026-01-16']) {
    project.fs.put({ [`openspec/changes/c${day}/.openspec.yaml`]: `schema: superharness\ncreated: ${day}\n` });
    expect(await project.set(`c${day}`, { workspace: 'w' })).toBeOk();
  }
});
