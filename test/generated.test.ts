import { limits, machineToMermaid, unwrap } from 'specrail';
import { agentTools, platforms } from 'specrail/adapters';
import { builtInContent } from 'specrail/schemas';
import { memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';
import { CODES } from '../packages/adapters/src/codes.ts';
import { codecs } from '../packages/adapters/src/hooks/codecs.ts';
import { labelsOf } from '../packages/adapters/src/mcp/labels.ts';
import { invocation } from '../packages/adapters/src/platforms/documents.ts';
import { FEATURES } from '../packages/core/src/features.ts';
import { ENTRIES, keysIn, keysOfType, methodsOf, pathsOf, valuesOf } from './doc-comments.ts';
import { expectSection, expectSections, read, table } from './manual.ts';

// `npm run generate` rewrites what these tests compare.

const MAIN = 'adapters/src/main.ts';
const ADAPTERS = 'adapters/src/index.ts';

const code = (name) => `\`${name}\``;
const about = (key) => key.description || expect.fail(`"${key.name}" has no doc comment.`);
const described = (title, keys) =>
  table(
    [title, 'Meaning'],
    keys.map((key) => [code(key.name), about(key)]),
  );

/** By the folder that declares them, the heading above a project's methods and the page that explains them. */
const METHOD_GROUPS = {
  changes: ['Changes', 'concepts.md'],
  requirements: ['Specs and the archive', 'specs.md'],
  validation: ['Validation', 'specs.md'],
  schema: ['Schemas', 'schemas.md'],
  workflow: ['Phases', 'workflows.md'],
  policy: ['The write policy', 'workflows.md#write-policy'],
  proofs: ['Checks and approvals', 'proofs.md'],
  coverage: ['Scenarios and tests', 'coverage.md'],
  gate: ['Pull requests', 'gate.md'],
  review: ['The task loop', 'review.md#the-task-loop'],
  qa: ['QA', 'review.md#qa'],
  context: ['Context for agents', 'recovery.md'],
  conventions: ['Conventions', 'recovery.md#conventions'],
  trace: ['Traces', 'recovery.md#traces'],
  other: ["Other tools' files", 'recovery.md#resuming'],
};

test("the lists of a project's options and methods, and of each entry's exports, are current", async () => {
  const groupOf = ({ folder }) => (folder in METHOD_GROUPS ? folder : 'other');
  const methods = methodsOf(MAIN, 'Project');
  const plugin = keysOfType(MAIN, 'Plugin').map(({ name }) => name);
  const options = keysOfType('adapters/src/node/index.ts', 'OpenOptions').filter(({ name }) => !plugin.includes(name));
  await expectSections('docs/reference/api.md', {
    options: described('Option', options),
    methods: Object.entries(METHOD_GROUPS)
      .map(([group, [title, page]]) => {
        const rows = methods.filter((method) => groupOf(method) === group);
        const [, pageTitle] = /^# (.*)/.exec(read(`docs/reference/${page.split('#')[0]}`));
        return `\n### ${title}\n\nSee [${pageTitle}](${page}).\n\n${described('Method', rows)}`;
      })
      .join(''),
    exports: ENTRIES.map(({ name, file }) => {
      const values = valuesOf(file).sort((a, b) => a.name.localeCompare(b.name, 'en'));
      return `\n### ${name}\n\n${described('Export', values)}`;
    }).join(''),
  });
});

test('the lists of guards and facts are current', async () => {
  const guards = Object.keys(import.meta.glob('../packages/core/src/*/rules/guards.ts')).flatMap((path) => {
    const file = path.replace('../packages/', '');
    const table = /export const (\w+Guards) =/.exec(read(`packages/${file}`))[1];
    return keysIn(file, table).map((guard) => ({ ...guard, args: keysOfType(file, table, guard.name, 'args') }));
  });
  expect(guards.map(({ name }) => name).sort()).toEqual(FEATURES.flatMap((feature) => feature.guards ?? []).sort());
  const argument = (key) => `  - ${code(key.name)}${key.optional ? '' : ', required'}: ${about(key)}\n`;
  await expectSections('docs/reference/guards.md', {
    guards: guards
      .sort((a, b) => a.name.localeCompare(b.name, 'en'))
      .map((guard) => `- **${code(guard.name)}**. ${about(guard)}\n${guard.args.map(argument).join('')}`)
      .join(''),
    facts: described('Fact', keysOfType(MAIN, 'GuardFacts')),
  });
});

test("the tables of a plugin's keys and of trace events are current", async () => {
  await expectSections('docs/reference/plugins.md', {
    plugin: described('Key', keysOfType(MAIN, 'Plugin')),
    events: table(
      ['`event`', 'Meaning', '`data`'],
      keysOfType(MAIN, 'EventData').map((event) => [
        code(event.name),
        about(event),
        event.keys.map(({ name }) => code(name)).join(', '),
      ]),
    ),
  });
});

test('the diagram of the Comet workflow is current', async () => {
  const diagram = machineToMermaid(unwrap(await memoryProject().showSchema('comet-full')));
  await expectSection('docs/reference/workflows.md', 'comet', `\`\`\`mermaid\n${diagram}\`\`\`\n`);
});

test("the tables of the task loop's options and of each dispatch's inputs are current", async () => {
  const file = 'core/src/review/rules/dispatch.ts';
  const inputs = keysIn(file, 'SHAPES').map(({ name }) => {
    const keys = keysIn(file, 'SHAPES', name).filter((key) => key.name !== 'role');
    const listed = (optional) => keys.flatMap((key) => (key.optional === optional ? code(key.name) : [])).join(', ');
    return [code(name), listed(false), listed(true)];
  });
  await expectSections('docs/reference/review.md', {
    options: described('Option', keysOfType(MAIN, 'RunPlanOptions')),
    inputs: table(['`role`', 'Required inputs', 'Optional inputs'], inputs),
  });
});

test('the tables of tools, their options and the built-in content are current', async () => {
  const tools = Object.values(agentTools(memoryProject())).map((tool) => {
    const { name, description, inputSchema } = tool;
    const { action, ...keys } = inputSchema.properties;
    const { readOnlyHint, destructiveHint, openWorldHint } = labelsOf(tool).annotations;
    const hints = [readOnlyHint && 'read-only', destructiveHint && 'destructive', openWorldHint && 'open-world'];
    const inputs = Object.keys(keys).map((key) => (inputSchema.required?.includes(key) ? code(key) : `[${code(key)}]`));
    const lines = [
      action && `Actions: ${action.enum.map(code).join(', ')}.`,
      `Input: ${inputs.join(', ')}.`,
      hints.some(Boolean) && `MCP hints: ${hints.filter(Boolean).join(', ')}.`,
    ];
    return `- **${code(name)}**. ${description}\n${lines.flatMap((line) => (line ? `  - ${line}\n` : [])).join('')}`;
  });
  const { commands, skills, agents } = builtInContent([]);
  const kept = builtInContent([], { superpowers: true }).skills.map(({ name }) => name);
  await expectSections('docs/reference/tools.md', {
    options: described('Option', keysOfType(ADAPTERS, 'ToolOptions')),
    tools: tools.join(''),
    commands: table(
      ['Command', 'Asks the agent to'],
      commands.map(({ id, description }) => [code(id), description]),
    ),
    skills: table(
      ['Skill', 'When', 'Method skill'],
      skills.map(({ name, description }) => [code(name), description, kept.includes(name) ? '' : 'Yes']),
    ),
    subagents: table(
      ['Subagent', 'Job', 'May use'],
      agents.map(({ name, description, capabilities }) => [code(name), description, capabilities.join(', ')]),
    ),
  });
});

test("the tables of install's options and of its check are current", async () => {
  await expectSections('docs/reference/install.md', {
    options: described('Option', keysOfType(ADAPTERS, 'InstallOptions')),
    check: described('Key', keysOfType(ADAPTERS, 'PlatformCheck')),
  });
});

test("the table of the scripted agent's keys is current", async () => {
  const keys = keysOfType('adapters/src/testing/index.ts', 'AgentScript');
  await expectSection('docs/reference/testing.md', 'script', described('Key', keys));
});

test('the table of limits is current', async () => {
  const keys = keysIn('core/src/base/limits.ts', 'limits');
  expect(keys.map(({ name }) => name)).toEqual(Object.keys(limits));
  const rows = keys.map(({ name, description }) => [`\`${name}\``, limits[name].toLocaleString('en'), description]);
  await expectSection('docs/reference/files.md', 'limits', table(['Limit', 'Value', 'Counts'], rows));
});

const SOURCES = { run: 'real client', vendor: 'vendor docs', peer: 'other tools' };

const codes = (...texts) => texts.flatMap((text) => (text ? code(text) : [])).join(', ') || '–';

function limitsOn(agents) {
  if (!agents) return '–';
  if (agents.tools) return 'by a tool list';
  return agents.without ? `can withhold ${Object.keys(agents.without).join(', ')}` : 'no limits';
}

test("the tables of platforms, of their hooks and of a platform's keys are current", async () => {
  // A key with a description speaks for the keys inside it.
  const keys = pathsOf(keysIn('adapters/src/platforms/platform.ts', 'platformShape'), (key) => !key.description).filter(
    ({ description, keys }) => description || keys.length === 0,
  );
  await expectSections('docs/reference/platforms.md', {
    platforms: table(
      ['Id (aliases)', 'Facts from', 'Skills', 'A command', 'Subagents', 'Rule', 'MCP', 'Hooks'],
      platforms.map((one) => [
        code(one.id) + (one.aliases ? ` (${one.aliases.join(', ')})` : ''),
        SOURCES[one.source],
        code(one.skills[0]),
        code(invocation(one).replace('{id}', 'propose')),
        limitsOn(one.agents),
        one.rule ? code(one.rule.path) : '`AGENTS.md` (a guess)',
        codes(...(one.mcp ?? []).map(({ file }) => file)),
        codes(...(one.hooks ?? []).map(({ file }) => file)),
      ]),
    ),
    hooks: table(
      ['Client', 'Session context', 'Write policy', 'Role context', 'Stop check'],
      Object.entries(codecs).map(([id, { events, rewrite }]) => [
        code(id),
        codes(events.start?.name),
        code(events.tool.name),
        codes(events['subagent-start']?.name ?? (rewrite && events.tool.name)),
        codes(events['subagent-stop']?.name),
      ]),
    ),
    platform: table(
      ['Key [optional]', 'Meaning'],
      keys.map((key) => [key.optional ? `[${code(key.path)}]` : code(key.path), about(key)]),
    ),
  });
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
