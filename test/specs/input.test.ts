import { limits, mergeSpec, parseSchema, parseSpec, unwrap } from 'specrail';
import { buildDelta, buildSpec } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { setYamlKeys } from '../../packages/core/src/base/yaml/edit.ts';
import { deltaPath, edit, SPEC, specWith, world } from './world.ts';

const TASKS = 'openspec/changes/a/tasks.md';
const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));

describe('files as they are saved', () => {
  const SAVED = {
    CRLF: (text) => text.replaceAll('\n', '\r\n'),
    CR: (text) => text.replaceAll('\n', '\r'),
    'a byte-order mark': (text) => `\ufeff${text}`,
    'no last line end': (text) => text.trimEnd(),
    'front matter': (text) => `---\ntitle: Loans\n---\n${text}`,
  };
  test.each(Object.keys(SAVED))('%s: the spec keeps its form, and the delta and tasks read the same', async (name) => {
    const save = SAVED[name];
    const project = world(
      { a: save(buildDelta(edit({ A: 'a' }))) },
      { [SPEC]: save(specWith()), [TASKS]: save('- [x] 1.1 One\n- [ ] 1.2 Two\n') },
    );
    expect(unwrap(await project.status('a')).tasks).toEqual({ total: 2, done: 1 });
    unwrap(await project.archive('a', { accept: ['open-tasks'] }));
    expect(project.text()).toBe(save(specWith({ A: 'a' })));
  });

  test.each([SPEC, deltaPath('a'), TASKS])('%s in UTF-16 is refused, with or without a mark', async (file) => {
    for (const mark of ['\ufeff', '']) {
      const project = world({ a: edit({ A: 'a' }) });
      project.fs.put({ [file]: Buffer.from(mark + project.text(file), 'utf16le') });
      expect((await project.archive('a')).diagnostics).toContainEqual(
        expect.objectContaining({ code: 'not-utf8', file, line: 1 }),
      );
    }
  });

  test.each([
    'a:\n- 1\n- 2\nb: 1\n',
    '  a: 1\n  b: 1',
    'a: |\n  text\nb: 1\n',
    '{ a: 1, b: 1 }',
    'a: # note\nb: 1\n...\n',
    'a:\n  c: 1\nb: 1\n',
  ])('keys can be set in %j', (text) => {
    expect(parse(setYamlKeys(text, { a: 'x: y', c: true }))).toEqual({ a: 'x: y', b: 1, c: true });
  });
});

test.each([
  ['```yaml\nname: s\n```\n', 'code fence'],
  ['name:\u00a0s\nversion: 1\n', 'no-break space'],
  ['name：s\nversion: 1\n', 'full-width colon'],
])('the refusal of %j names its cause', (yaml, cause) => {
  expect(parseSchema(yaml).diagnostics).toMatchObject([
    { code: 'yaml-invalid', line: 1, fix: expect.stringContaining(cause) },
  ]);
});

describe('past a limit', () => {
  const schema = (generates, count = 1) =>
    `name: s\nartifacts:\n${many(count, (i) => `  - { id: a${i}, generates: "${generates}" }\n`).join('')}`;
  const laughs = many(9, (i) => `k${i}: &k${i} [${i ? many(9, () => `*k${i - 1}`) : 1}]\n`).join('');
  const CALLS = {
    fileBytes: () => world({}, { [SPEC]: new Uint8Array(limits.fileBytes + 1).fill(97) }).validate(),
    yamlLength: () => parseSchema('#'.repeat(limits.yamlLength + 1)),
    yamlAliases: () => parseSchema(laughs),
    yamlDepth: () => parseSchema(`a: ${'['.repeat(65)}${']'.repeat(65)}`),
    artifacts: () => parseSchema(schema('a.md', limits.artifacts + 1)),
    globExpansion: () => parseSchema(schema('{a,b}'.repeat(40))),
    globWildcards: () => parseSchema(schema('*a*a*a*a*a*b')),
    folderFiles: () => {
      const project = world();
      project.fs.list = async () => many(limits.folderFiles + 1, (i) => ({ name: `f${i}`, kind: 'file' }));
      return project.listSpecs();
    },
    requirementLines: () => mergeSpec(specWith(), buildDelta(edit({ A: '\n- more'.repeat(limits.requirementLines) }))),
    absentNames: () => mergeSpec(specWith(), buildDelta({ removed: many(limits.absentNames + 1, (i) => `Gone ${i}`) })),
  };
  test.each(Object.keys(CALLS))('%s is named in the refusal', async (limit) => {
    expect(await CALLS[limit]()).toMatchObject({
      ok: false,
      diagnostics: [{ code: 'limit-exceeded', message: expect.stringContaining(`limits.${limit}`) }],
    });
  });
});

describe('long input', () => {
  test('a chain of 20,000 renames needs no deep stack', () => {
    const renamed = Object.fromEntries(many(20_000, (i) => [`R${i}`, `R${i + 1}`]).reverse());
    const spec = `## Requirements\n${many(20_000, (i) => `### Requirement: R${i}\n`).join('')}`;
    expect(unwrap(mergeSpec(spec, buildDelta({ renamed }))).counts.renamed).toBe(20_000);
  });

  test('150,000 faults are all reported', () => {
    expect(parseSpec(buildSpec(['A']) + '#Requirement: a\n'.repeat(150_000)).diagnostics).toHaveLength(150_000);
  });
});

test('colour codes pasted into a task list are named', async () => {
  const project = world(
    { a: edit({ A: 'a' }) },
    { 'openspec/changes/a/tasks.md': '- [x] 1.1 One\n\x1b[32m- [ ] 1.2 Two\x1b[0m\n' },
  );
  expect((await project.status('a')).diagnostics).toMatchObject([{ code: 'terminal-codes', line: 2 }]);
});
