import { limits, machineToMermaid, unwrap } from 'specrail';
import { agentTools } from 'specrail/adapters';
import { memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';
import { guardTable } from '../packages/core/src/features.ts';
import { keysIn, pathsOf } from './doc-comments.ts';
import { expectSection, read, table } from './manual.ts';

// `npm run generate` rewrites what these tests compare.

test('the Comet diagram is current', async () => {
  const project = memoryProject();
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

test('the table of limits is current', async () => {
  const keys = keysIn('core/src/base/limits.ts', 'limits');
  expect(keys.map(({ name }) => name)).toEqual(Object.keys(limits));
  const rows = keys.map(({ name, description }) => [`\`${name}\``, limits[name].toLocaleString('en'), description]);
  await expectSection('docs/files.md', 'limits', table(['Limit', 'Value', 'Counts'], rows));
});

test("the table of a platform's keys is current, and explains each", async () => {
  // A key with a description speaks for the keys inside it.
  const rows = pathsOf(keysIn('adapters/src/platforms/platform.ts', 'platformShape'), (key) => !key.description)
    .filter(({ description, keys }) => description || keys.length === 0)
    .map(({ path, optional, description }) => [optional ? `[\`${path}\`]` : `\`${path}\``, description]);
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
