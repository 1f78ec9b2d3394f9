import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { limits, machineToMermaid, unwrap } from 'specrail';
import { agentTools } from 'specrail/adapters';
import { builtInSchemas } from 'specrail/schemas';
import { memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import * as z from 'zod/mini';
import { configShape, metadataShape } from '../packages/core/src/config/rules/config-shapes.ts';
import { guardTable } from '../packages/core/src/features.ts';
import { definitionShape } from '../packages/core/src/schema/rules/definition.ts';

// `npm run generate` rewrites what these tests compare.

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

async function expectSection(page, name, text) {
  const marked = new RegExp(`(<!-- generated: ${name} -->\\n)[\\s\\S]*?(<!-- end -->)`);
  expect(read(page)).toMatch(marked);
  await expect(read(page).replace(marked, (_, open, close) => `${open}${text}${close}`)).toMatchFileSnapshot(
    `../${page}`,
  );
}

const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');

const editorSchema = (shape) =>
  z.toJSONSchema(shape, {
    io: 'input',
    // The library only warns of an unknown key, but an editor should underline it.
    override: ({ jsonSchema }) => {
      if (jsonSchema.properties) jsonSchema.additionalProperties ??= false;
    },
  });

test.each(Object.entries({ schema: definitionShape, config: configShape, change: metadataShape }))(
  'json-schemas/%s.json is current',
  async (name, shape) => {
    await expect(`${JSON.stringify(editorSchema(shape), null, 2)}\n`).toMatchFileSnapshot(
      `../json-schemas/${name}.json`,
    );
  },
);

test('the editor schema accepts every built-in schema, and not a misspelt key', () => {
  const isValid = new Ajv2020({ strict: false }).compile(editorSchema(definitionShape));
  for (const { yaml } of builtInSchemas) expect(isValid(parse(yaml)), JSON.stringify(isValid.errors)).toBe(true);
  expect(isValid({ name: 'a', artifacts: [{ id: 'a', generates: 'a.md', require: [] }] })).toBe(false);
});

test('the table of built-in schemas and the Comet diagram are current', async () => {
  const project = memoryProject();
  const rows = [];
  for (const { name, description, artifacts, phases } of unwrap(await project.listSchemas())) {
    const optional = unwrap(await project.showSchema(name)).artifacts.filter((artifact) => artifact.optional);
    const listed = artifacts.map((id) => (optional.some((artifact) => artifact.id === id) ? `[${id}]` : id));
    rows.push([`\`${name}\``, description, listed.join(', '), phases.join(', ')]);
  }
  await expectSection('docs/schemas.md', 'schemas', table(['Schema', 'For', 'Artifacts [optional]', 'Phases'], rows));
  await expectSection(
    'docs/workflows.md',
    'comet',
    `\`\`\`mermaid\n${machineToMermaid(unwrap(await project.showSchema('comet-full')))}\`\`\`\n`,
  );
});

test('the table of tools is current', async () => {
  const rows = Object.values(agentTools(memoryProject())).map(({ name, description, inputSchema }) => {
    const { action, ...keys } = inputSchema.properties;
    const inputs = Object.keys(keys).map((key) =>
      inputSchema.required?.includes(key) ? `\`${key}\`` : `[\`${key}\`]`,
    );
    return [
      `\`${name}\``,
      description.split(/(?<=\.) /)[0],
      action?.enum.map((one) => `\`${one}\``).join(', ') ?? '',
      inputs.join(', '),
    ];
  });
  await expectSection('docs/tools.md', 'tools', table(['Tool', 'Does', '`action`', 'Other input [optional]'], rows));
});

/** The keys of an object that a source file declares, each with its doc comment. */
function keysIn(file, name) {
  const [body] = new RegExp(`const ${name} = [^]*?\\n}\\)`).exec(read(`packages/${file}`));
  return Array.from(body.matchAll(/^(?: {2}\/\*\* (.*) \*\/\n)? {2}(\w+): (.*)/gm), ([, about = '', key, code]) => ({
    key,
    about,
    code,
  }));
}

test('the table of limits is current', async () => {
  const keys = keysIn('core/src/base/limits.ts', 'limits');
  expect(keys.map(({ key }) => key)).toEqual(Object.keys(limits));
  const rows = keys.map(({ key, about }) => [`\`${key}\``, limits[key].toLocaleString('en'), about]);
  await expectSection('docs/files.md', 'limits', table(['Limit', 'Value', 'Counts'], rows));
});

test("the table of a platform's keys is current, and explains each", async () => {
  const rowsOf = (name, prefix) =>
    keysIn('adapters/src/platforms/platform.ts', name).flatMap(({ key, about, code }) => {
      if (!prefix && code.includes(`(${key})`)) return rowsOf(key, `${key}${code.includes('array') ? '[]' : ''}.`);
      return [[/^(?:maybe|size)/.test(code) ? `[\`${prefix}${key}\`]` : `\`${prefix}${key}\``, about]];
    });
  const rows = rowsOf('platformShape', '');
  expect(rows.filter(([, about]) => !about)).toEqual([]);
  await expectSection('docs/platforms.md', 'platform', table(['Key [optional]', 'Meaning'], rows));
});

test('the manual names every built-in guard', () => {
  expect(Object.keys(guardTable({})).filter((name) => !read('docs/workflows.md').includes(`\`${name}\``))).toEqual([]);
});

const AREAS = {
  'core/src/base/codes': 'Input',
  'core/src/markdown/codes': 'Markdown and tasks',
  'core/src/requirements/codes': 'Specs and merging',
  'core/src/schema/codes': 'Schemas',
  'core/src/changes/codes': 'Projects and changes',
  'core/src/store/codes': 'Writing',
  'core/src/workflow/codes': 'Workflows',
  'core/src/review/codes': 'Review',
  'core/src/qa/codes': 'QA',
  'core/src/trace/codes': 'Trace',
  'core/src/context/codes': 'Context and recovery',
  'adapters/src/workspace/codes': 'Workspaces',
  'adapters/src/tools/codes': 'Agent tools',
  'adapters/src/platforms/codes': 'Platforms',
  'adapters/src/install/codes': 'Install',
};

test('the table of codes is current, and each code has one meaning', async () => {
  const modules = import.meta.glob('../packages/*/src/**/*codes.ts', { eager: true });
  const paths = Object.keys(AREAS).map((area) => `../packages/${area}.ts`);
  expect(Object.keys(modules).sort()).toEqual(paths.toSorted());
  const all = paths.flatMap((path) => Object.keys(modules[path].codes));
  expect(all.filter((code, i) => all.indexOf(code) !== i)).toEqual([]);
  const sections = Object.values(AREAS).map((title, i) => {
    const rows = Object.entries(modules[paths[i]].codes).map(([code, meaning]) => [`\`${code}\``, meaning]);
    return `\n## ${title}\n\n${table(['Code', 'Meaning'], rows)}`;
  });
  await expectSection('docs/diagnostics.md', 'codes', `${sections.join('')}\n`);
});
