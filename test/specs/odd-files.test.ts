import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { mergeSpec, parseDelta, parseSpec, unwrap } from 'specrail';
import { isomorphicGit } from 'specrail/adapters';
import { nodeFileSystem, openProject } from 'specrail/node';
import { buildDelta, buildSpec, memoryProject } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { gitIn, scratch } from '../support.ts';
import { change, deltaPath, edit, filesWith, SPEC, specPath, specWith, world } from './world.ts';

const FOLDER = 'openspec/changes/a';
const RETIRE = { [`${FOLDER}/.openspec.yaml`]: 'schema: spec-driven\nretire_capabilities: true\n' };
const marked = (ours, theirs, size = 7) =>
  `${'<'.repeat(size)} HEAD\n${ours}\n${'='.repeat(size)}\n${theirs}\n${'>'.repeat(size)} topic\n`;
const STEPS = marked('- **AND** a', '- **AND** b');

describe('git conflict markers', () => {
  test.each([
    [deltaPath('a'), 'conflict-markers', STEPS],
    [SPEC, 'conflict-markers', STEPS],
    [`${FOLDER}/tasks.md`, 'conflict-markers', marked('- [x] 1.2 A', '- [x] 1.2 B')],
    [`${FOLDER}/.openspec.yaml`, 'yaml-invalid', marked('schema: a', 'schema: b')],
    ['openspec/config.yaml', 'yaml-invalid', marked('context: a', 'context: b')],
  ])('in %s stop the archive', async (file, code, markers) => {
    const project = world({ a: edit({ New: 'it is new' }) });
    const before = project.text(file) ?? '';
    project.fs.put({ [file]: before + markers });
    const { ok, diagnostics } = await project.archive('a');
    const message = expect.stringContaining('conflict markers');
    expect(ok).toBe(false);
    expect(diagnostics).toContainEqual(
      expect.objectContaining({ code, file, line: before.split('\n').length, message }),
    );
  });

  test.each([
    ['as git writes them', STEPS, false],
    ['with CRLF', STEPS.replaceAll('\n', '\r\n'), false],
    ['half resolved', `${'>'.repeat(7)} topic\n`, false],
    ['of another size', marked('a', 'b', 32), false],
    ['after a formatter', `${'> '.repeat(7)}topic\n`, false],
    ['shown in a fence', `\n\`\`\`\n${STEPS}\`\`\`\n`, true],
    ['that are an underline', `\nHistory\n${'='.repeat(7)}\n`, true],
  ])('%s', (_, text, ok) => {
    const delta = buildDelta(edit({ New: 'it is new' }));
    const results = [
      parseSpec(specWith() + text),
      parseDelta(delta + text),
      mergeSpec(specWith() + text, delta),
      mergeSpec(specWith(), delta + text),
    ];
    expect(results.map((result) => result.ok)).toEqual([ok, ok, ok, ok]);
  });

  test('in a state file are named, and repairState rebuilds it', async () => {
    const project = memoryProject({ 'openspec/config.yaml': 'schema: comet-full\n' });
    unwrap(await project.createChange('a'));
    const file = `${FOLDER}/.comet.yaml`;
    project.fs.put({
      [file]: project.fs.snapshot()[file].replace(/^phase.*\n/m, marked('phase: open', 'phase: design')),
    });
    expect((await project.status('a')).diagnostics).toMatchObject([
      { file, message: expect.stringContaining('conflict markers') },
    ]);
    expect(await project.repairState('a')).toBeOk();
    expect(await project.status('a')).toBeOk();
  });
});

test.each([
  ['a paragraph', '\nCancel the phone line first.\n', false],
  ['a table', '\n| Line | Ends |\n| - | - |\n| One | March |\n', false],
  ['a list of its own', '\n- Cancel the phone line.\n', false],
  ['a heading', '\n#### Notes\nCancel the phone line.\n', false],
  ['a step with a table', '- **AND** it prints:\n\n| A | B |\n| - | - |\n', true],
  ['a step that stands apart', '\n- **AND** it prints\n  - twice\n', true],
])('retiring a spec that ends with %s', async (_, text, ok) => {
  const project = world({ a: { removed: ['Fax'] } }, { ...RETIRE, [SPEC]: buildSpec(['Fax']) + text });
  const result = await project.archive('a');
  if (ok) expect(result).toBeOk();
  else {
    expect(result).toBeRefused('text-dropped');
    expect(await project.archive('a', { accept: ['text-dropped'] })).toBeOk();
  }
});

test.each([
  ['- FROM:\n  `### Requirement: Borrow`\n- TO:\n  `### Requirement: Lend a book`'],
  ['- FROM: `### Requirement:\n  Borrow`\n- TO: `### Requirement: Lend\n  a\n  book`\n  It reads better.'],
  ['- FROM: Borrow\n- TO: Lend a\n  book\n  Reason: it reads better.'],
])('a wrapped rename is read: %j', (entry) => {
  const { renamed } = unwrap(parseDelta(`## RENAMED Requirements\n\n${entry}\n`));
  expect(renamed).toMatchObject([{ from: 'Borrow', to: 'Lend a book' }]);
});

test('a folder in place of the tasks, or a file in place of the archive, is refused', async () => {
  const { [`${FOLDER}/tasks.md`]: tasks, ...files } = filesWith({ a: { added: ['Hold'] } });
  expect(await memoryProject({ ...files, [`${FOLDER}/tasks.md/one.md`]: tasks }).archive('a')).toBeRefused(
    'path-taken',
  );
  const project = world({ a: { added: ['Hold'] } }, { 'openspec/changes/archive': 'text' });
  expect(await project.planArchive('a')).toBeRefused('path-taken');
  expect(await project.listChanges({ archived: true })).toBeRefused('path-taken');
});

describe('on disk', () => {
  async function onDisk(files, links = {}) {
    const root = scratch(files);
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path));
    return { root, git: gitIn(root), open: () => openProject(root, { durable: false }) };
  }

  test.each([
    [
      'that a sparse checkout hides is not new',
      ({ git }) => git('sparse-checkout', 'set', 'openspec/changes'),
      ['spec-hidden'],
    ],
    [
      'that was deleted is new, also in a sparse checkout',
      ({ git, root }) => {
        git('sparse-checkout', 'set', 'openspec');
        rmSync(join(root, SPEC));
      },
      [],
    ],
  ])('a spec %s', async (_, arrange, codes) => {
    const disk = await onDisk(filesWith({ a: { added: ['Hold'] } }));
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'start'],
    ])
      disk.git(...args);
    arrange(disk);
    const withoutProgram = await openProject(disk.root, { git: isomorphicGit(nodeFileSystem(disk.root)) });
    for (const { diagnostics } of [await withoutProgram.planArchive('a'), await (await disk.open()).archive('a')])
      expect(diagnostics.filter(({ severity }) => severity === 'error').map(({ code }) => code)).toEqual(codes);
  });

  const ALIAS = { 'openspec/specs/alias': 'loans' };

  test('two capabilities that are one by a link are refused', async () => {
    const { open } = await onDisk(
      filesWith({ a: { added: ['Hold'] } }, change('a', { added: ['Renew'] }, 'alias')),
      ALIAS,
    );
    expect(await (await open()).validate({ change: 'a' })).toReport('capability-clash');
  });

  test('no spec is retired through a link', async () => {
    const files = filesWith({}, { ...RETIRE, ...change('a', { removed: ['Borrow', 'Return'] }, 'alias') });
    const { open, root } = await onDisk(files, ALIAS);
    expect(await (await open()).archive('a')).toBeRefused('retire-through-link');
    expect(readFileSync(join(root, specPath('alias')), 'utf8')).toBe(specWith());
  });

  test('a glob passes through a linked folder, and finds each file once', async () => {
    const { open } = await onDisk(
      {
        'openspec/config.yaml': 'schema: notes\n',
        'openspec/schemas/notes/schema.yaml':
          'name: notes\nversion: 1\nartifacts:\n  - { id: notes, generates: "notes/**/*.md" }\n',
        [`${FOLDER}/.openspec.yaml`]: 'schema: notes\n',
        [`${FOLDER}/notes/.keep`]: '',
        [`${FOLDER}/drafts/one.md`]: 'A note.\n',
      },
      { [`${FOLDER}/notes/a`]: '../drafts', [`${FOLDER}/notes/b`]: '../drafts', [`${FOLDER}/drafts/loop`]: '..' },
    );
    const { artifacts } = unwrap(await (await open()).status('a'));
    expect(artifacts).toMatchObject([{ status: 'done', files: [`${FOLDER}/notes/a/one.md`] }]);
  });
});
