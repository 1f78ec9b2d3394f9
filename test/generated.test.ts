import { limits, machineToMermaid, unwrap } from 'specrail';
import { agentTools } from 'specrail/adapters';
import { memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';
import { CODES } from '../packages/adapters/src/codes.ts';
import { FEATURES } from '../packages/core/src/features.ts';
import { keysIn, keysOfType, pathsOf } from './doc-comments.ts';
import { expectSection, expectSections, read, table } from './manual.ts';

// `npm run generate` rewrites what these tests compare.

test('the tables of guards, facts and events and the Comet diagram are current, and explain each entry', async () => {
  const about = ({ name, description }) => description || expect.fail(`"${name}" has no description.`);
  const bullet = (key) => `\`${key.name}\`: ${about(key)}`;
  const guards = Object.keys(import.meta.glob('../packages/core/src/*/rules/guards.ts')).flatMap((path) => {
    const file = path.replace('../packages/', '');
    const table = /export const (\w+Guards) =/.exec(read(`packages/${file}`))[1];
    return keysIn(file, table).map((guard) => ({ ...guard, args: keysOfType(file, table, guard.name, 'args') }));
  });
  expect(guards.map(({ name }) => name).sort()).toEqual(
    FEATURES.flatMap((feature) => Object.keys(feature.guards ?? {})).sort(),
  );
  const facts = keysOfType('core/src/workflow/rules/facts.ts', 'GuardFacts');
  const events = keysOfType('core/src/features.ts', 'EventData');
  await expectSections('docs/reference/guards.md', {
    guards: table(
      ['Guard', 'Passes when', '`with`'],
      guards.map((guard) => [`\`${guard.name}\``, about(guard), guard.args.map(bullet).join('<br>')]),
    ),
    facts: table(
      ['Fact', 'Holds'],
      facts.map((fact) => [`\`${fact.name}\``, about(fact)]),
    ),
  });
  await expectSections('docs/reference/plugins.md', {
    events: table(
      ['`event`', 'Means', '`data`'],
      events.map((event) => [
        `\`${event.name}\``,
        about(event),
        event.keys.map(({ name }) => `\`${name}\``).join(', '),
      ]),
    ),
  });
  await expectSections('docs/reference/workflows.md', {
    comet: `\`\`\`mermaid\n${machineToMermaid(unwrap(await memoryProject().showSchema('comet-full')))}\`\`\`\n`,
  });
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
  await expectSection(
    'docs/reference/tools.md',
    'tools',
    table(['Tool', 'Does', '`action`', 'Other input [optional]'], rows),
  );
});

test('the table of limits is current', async () => {
  const keys = keysIn('core/src/base/limits.ts', 'limits');
  expect(keys.map(({ name }) => name)).toEqual(Object.keys(limits));
  const rows = keys.map(({ name, description }) => [`\`${name}\``, limits[name].toLocaleString('en'), description]);
  await expectSection('docs/reference/files.md', 'limits', table(['Limit', 'Value', 'Counts'], rows));
});

test("the table of a platform's keys is current, and explains each", async () => {
  // A key with a description speaks for the keys inside it.
  const rows = pathsOf(keysIn('adapters/src/platforms/platform.ts', 'platformShape'), (key) => !key.description)
    .filter(({ description, keys }) => description || keys.length === 0)
    .map(({ path, optional, description }) => [optional ? `[\`${path}\`]` : `\`${path}\``, description]);
  expect(rows.filter(([, about]) => !about)).toEqual([]);
  await expectSection('docs/reference/platforms.md', 'platform', table(['Key [optional]', 'Meaning'], rows));
});

test('the table of codes is current, and each code has one meaning', async () => {
  const modules = import.meta.glob('../packages/*/src/*/codes.ts', { eager: true });
  const listed = Object.values(CODES).flatMap(Object.keys);
  const declared = Object.values(modules).flatMap((module) =>
    Object.entries(module).flatMap(([name, codes]) => (/codes$/i.test(name) ? Object.keys(codes) : [])),
  );
  expect(listed.toSorted()).toEqual(declared.sort());
  expect(listed.filter((code, i) => listed.indexOf(code) !== i)).toEqual([]);
  const sections = Object.entries(CODES).map(([title, codes]) => {
    const rows = Object.entries(codes).map(([code, meaning]) => [`\`${code}\``, meaning]);
    return `\n## ${title}\n\n${table(['Code', 'Meaning'], rows)}`;
  });
  await expectSection('docs/reference/diagnostics.md', 'codes', `${sections.join('')}\n`);
});
