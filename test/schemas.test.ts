import { join } from 'node:path';
import { exportSchema, graphToMermaid, parseSchema, unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { builtInSchemas } from 'specrail/schemas';
import { memoryProject } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { scratch } from './support.ts';

const RESEARCH_FIRST = `name: research-first
artifacts:
  - id: research
    generates: research.md
    requires: []
  - id: proposal
    generates: proposal.md
    requires: [research]
`;

const single = (name, id = name) => `name: ${name}\nartifacts:\n  - id: ${id}\n    generates: ${id}.md\n`;
const at = (name) => `openspec/schemas/${name}/schema.yaml`;
const idsOf = ({ artifacts }) => artifacts.map(({ id }) => id);
const child = (yaml) => unwrap(parseSchema(`name: child\nextends: spec-driven\n${yaml}`, { schemas: builtInSchemas }));

describe('finding a schema', () => {
  test('the call outranks the change, then the config, then the default', async () => {
    const project = memoryProject({
      ...Object.fromEntries(['call', 'own', 'usual'].map((name) => [at(name), single(name)])),
      'openspec/changes/edit/notes.md': 'Notes',
    });
    const used = async (options) => unwrap(await project.status('edit', options)).schema;
    expect(await used()).toBe('spec-driven');
    project.fs.put({ 'openspec/config.yml': 'schema: usual.yaml\n' });
    expect(await used()).toBe('usual');
    project.fs.put({ 'openspec/changes/edit/.openspec.yaml': 'schema: own\n' });
    expect(await used()).toBe('own');
    const before = project.fs.snapshot();
    expect(await used({ schema: 'call' })).toBe('call');
    expect(project.fs.snapshot()).toEqual(before);
  });

  test('the project outranks the search path, in its order, then the built-in ones', async () => {
    const root = scratch({
      [at('a')]: single('a', 'project'),
      'first/a/schema.yaml': single('a', 'first'),
      'first/b/schema.yaml': `${single('b', 'first')}    template: ./deep/first.md\n`,
      'first/b/templates/deep/first.md': '# First\n',
      'second/b/schema.yaml': single('b', 'second'),
      'second/research-first/schema.yaml': single('research-first', 'second'),
      'second/spec-driven/schema.yaml': `extends: spec-driven\n${single('spec-driven', 'notes')}`,
    });
    const project = await openProject(root, {
      schemaPaths: ['absent', 'first', 'second'].map((name) => join(root, name)),
    });
    expect(
      Object.fromEntries(unwrap(await project.listSchemas()).map((row) => [row.name, row.artifacts])),
    ).toMatchObject({
      a: ['project'],
      b: ['first'],
      'research-first': ['second'],
      'spec-driven': ['proposal', 'specs', 'design', 'tasks', 'notes'],
    });
    expect(unwrap(await project.exportSchema('b'))['templates/deep/first.md']).toBe('# First\n');
  });

  test('an unknown name is reported where it was written', async () => {
    const project = memoryProject({
      'openspec/config.yaml': '# Ours\nschema: spec-drivn\n',
      'openspec/changes/edit/.openspec.yaml': 'created: 2026-01-01\n\nschema: ../specs\n',
    });
    expect((await project.createChange('other')).diagnostics).toMatchObject([
      {
        code: 'schema-unknown',
        file: 'openspec/config.yaml',
        line: 2,
        fix: expect.stringContaining('mean "spec-driven"'),
      },
    ]);
    expect((await project.status('edit')).diagnostics).toMatchObject([
      { code: 'schema-unknown', file: 'openspec/changes/edit/.openspec.yaml', line: 3 },
    ]);
  });

  test('a broken schema hides no other, and is named when it has no file in the project', async () => {
    const project = memoryProject(
      { [at('good')]: single('good') },
      { schemas: [{ name: 'bad', yaml: 'name: bad\n' }] },
    );
    const listed = await project.listSchemas();
    expect(listed.value.map(({ name }) => name)).toContain('good');
    expect(listed.diagnostics).toMatchObject([
      { severity: 'warning', message: 'In the schema "bad": "artifacts" is missing.' },
    ]);
  });

  test.each(builtInSchemas.map(({ name }) => name))('the built-in %s is strictly valid', async (schema) => {
    expect(await memoryProject().validate({ schema, strict: true })).toMatchObject({ ok: true, diagnostics: [] });
  });
});

describe('errors give the file, the line and a fix', () => {
  test.each([
    ['an unknown dependency', ['[research]', '[reserch]'], 'schema-reference', 8, 'Did you mean "research"?'],
    ['a misspelt key', ['requires: [r', 'require: [r'], 'unknown-key', 8, 'Did you mean "requires"?'],
    ['a cycle', ['[]', '[proposal]'], 'schema-cycle', 5, 'research → proposal → research'],
    ['a repeated id', ['id: proposal', 'id: research'], 'schema-duplicate', 6, 'its own id'],
    ['no output', ['    generates: proposal.md\n', ''], 'field-invalid', 6, 'Name the file'],
    ['a path that leaves', ['proposal.md', '..\\proposal.md'], 'field-invalid', 7, 'relative path'],
    ['an absolute path', ['proposal.md', 'C:/proposal.md'], 'field-invalid', 7, 'relative path'],
    ['text for a list', ['[research]', 'research'], 'field-invalid', 8, 'a list'],
    ['a tab', ['    requires: []', '\trequires: []'], 'yaml-invalid', 5, 'Indent with spaces'],
    ['a missing template', [/$/, '    template: p.md\n'], 'template-missing', 9, 'templates/p.md'],
    ['untracked tasks', [/$/, 'apply:\n  tracks: proposals.md\n'], 'schema-tracks', 10, 'mean "proposal.md"'],
    ['an unknown guard', [/$/, 'archive:\n  guards: [task-done]\n'], 'guard-unknown', 10, 'mean "tasks-done"'],
    ['an unknown parent', [/$/, 'extends: spec-drivn\n'], 'schema-unknown', 9, 'mean "spec-driven"'],
    [
      'an unknown omission',
      [/$/, 'extends: spec-driven\nomit: [artifacts.desing]\n'],
      'schema-reference',
      10,
      'mean "artifacts.design"',
    ],
    ['extending itself', [/$/, 'extends: mine\n'], 'schema-cycle', 9, 'mine → mine'],
  ])('%s', async (_, [from, to], code, line, words) => {
    for (const saved of [(text) => text, (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`]) {
      const project = memoryProject({ [at('mine')]: saved(RESEARCH_FIRST.replace(from, to)) });
      const { ok, diagnostics } = await project.validate({ schema: 'mine', strict: true });
      expect({ ok, diagnostics }).toMatchObject({
        ok: false,
        diagnostics: [{ code, file: at('mine'), line, fix: expect.any(String) }],
      });
      expect(`${diagnostics[0].message} ${diagnostics[0].fix}`).toContain(words);
    }
  });

  test('a circle of extends', async () => {
    const project = memoryProject({ [at('a')]: 'name: a\nextends: b\n', [at('b')]: 'name: b\nextends: a\n' });
    expect((await project.showSchema('a')).diagnostics).toMatchObject([
      { file: at('b'), line: 2, message: 'Schemas extend each other: a → b → a.' },
    ]);
  });
});

test('the research-first example works exactly as it is published', async () => {
  expect(parseSchema(RESEARCH_FIRST)).toMatchObject({ ok: true, value: { version: 1 }, diagnostics: [] });
  const project = memoryProject({ [at('research-first')]: RESEARCH_FIRST });
  const { path } = unwrap(await project.createChange('look', { schema: 'research-first' }));
  for (const artifact of ['research', 'proposal']) {
    expect(unwrap(await project.next('look'))).toMatchObject({ kind: 'artifact', artifact });
    const { output, template } = unwrap(await project.instructions('look', artifact));
    expect([output, template]).toEqual([`${path}/${artifact}.md`, '']);
    project.fs.put({ [output]: 'Findings.\n' });
  }
  expect(await project.validate({ strict: true })).toBeOk();
  expect(await project.archive('look')).toBeOk();
  expect(project.fs.snapshot()[at('research-first')]).toBe(RESEARCH_FIRST);
});

describe('extends', () => {
  test('entries merge by id, and new ones follow', () => {
    const schema = child('artifacts:\n  - {id: risks, generates: risks.md}\n  - {id: design, requires: [risks]}\n');
    expect(idsOf(schema)).toEqual(['proposal', 'specs', 'design', 'tasks', 'risks']);
    expect(schema.artifacts[2]).toMatchObject({ generates: 'design.md', template: 'design.md', requires: ['risks'] });
  });

  test('an omitted artifact takes the links to it along', async () => {
    expect(child('omit: [artifacts.design]\n').artifacts.at(-1).requires).toEqual(['specs']);
    const project = memoryProject({ [at('lean')]: 'name: lean\nextends: spec-driven\nomit: [artifacts.tasks]\n' });
    expect(await project.validate({ strict: true })).toBeOk();
    await project.createChange('edit', { schema: 'lean' });
    expect(unwrap(await project.instructions('edit', 'apply')).missing).toEqual(['proposal', 'specs', 'design']);
  });

  test('a project schema extends the built-in one that it hides, templates included', async () => {
    const project = memoryProject({
      [at('spec-driven')]: 'name: spec-driven\nextends: spec-driven\n',
      'openspec/schemas/spec-driven/templates/design.md': '# Ours\n',
    });
    expect(unwrap(await project.exportSchema('spec-driven'))).toMatchObject({
      'templates/design.md': '# Ours\n',
      'templates/tasks.md': builtInSchemas[0].templates['tasks.md'],
    });
  });
});

describe('export', () => {
  test('fills in what OpenSpec requires', () => {
    const files = exportSchema(unwrap(parseSchema(RESEARCH_FIRST)));
    expect(Object.keys(files)).toEqual(['schema.yaml', 'templates/research.md', 'templates/proposal.md']);
    expect(unwrap(parseSchema(files['schema.yaml']))).toMatchObject({
      artifacts: [{ description: '', template: 'research.md' }, { requires: ['research'] }],
      apply: { requires: ['research', 'proposal'], tracks: null },
    });
  });

  test.each(builtInSchemas.map(({ name }) => name))('%s means the same afterwards', async (name) => {
    const project = memoryProject();
    const copy = parseSchema(unwrap(await project.exportSchema(name))['schema.yaml']);
    expect(copy).toMatchObject({ value: unwrap(await project.showSchema(name)), diagnostics: [] });
  });

  test("the CLI's copy follows its source, file by file, until someone edits it", async () => {
    const { fs } = memoryProject();
    const release = (version) => {
      const artifacts = ['a', 'b'].map((id) => ({ id, generates: `${id}.md`, template: `${id}.md` }));
      const templates = { 'a.md': `A${version}\n`, 'b.md': `B${version}\n` };
      const schema = { name: 'ours', version, templates, artifacts: [...artifacts, { id: 'c', generates: 'c.md' }] };
      return memoryProject({}, { fs, schemas: [schema] });
    };
    const template = (id) => `openspec/schemas/ours/templates/${id}.md`;
    await release(1).createChange('one', { schema: 'ours' });
    fs.put({ [template('a')]: 'A1\r\n', [template('b')]: 'Edited\n', [template('c')]: 'Written\n' });
    expect(unwrap(await release(2).instructions('one', 'a')).template).toBe('A2\n');
    for (const version of [2, 3]) await release(version).createChange(`next-${version}`, { schema: 'ours' });
    expect(['a', 'b', 'c'].map((id) => fs.snapshot()[template(id)])).toEqual(['A3\n', 'Edited\n', 'Written\n']);
    expect(unwrap(await release(4).instructions('one', 'b')).template).toBe('Edited\n');

    fs.put({ [at('ours')]: fs.snapshot()[at('ours')].replace('version: 3', 'version: 9') });
    await release(4).createChange('last', { schema: 'ours' });
    expect(unwrap(await release(4).showSchema('ours')).version).toBe(9);
  });
});

test('the graph is built dependencies first, and no name can act as Mermaid syntax', () => {
  const artifacts = [
    { id: 'end', generates: 'a.md', requires: ['x"] --> <b>', '设计'] },
    { id: '设计', generates: 'b.md' },
    { id: 'x"] --> <b>', generates: 'c.md' },
  ];
  expect(graphToMermaid(unwrap(parseSchema({ name: 'odd', artifacts }))).split('\n')).toEqual([
    'flowchart LR',
    '  a0["设计"]',
    '  a1["x#34;#93; --#62; #60;b#62;"]',
    '  a2["end"]',
    '  a1 --> a2',
    '  a0 --> a2',
    '',
  ]);
});
