import { parseSchema, unwrap } from 'specrail';
import { agentTools, platforms, render } from 'specrail/adapters';
import { builtInContent, builtInSchemas } from 'specrail/schemas';
import { memoryProject } from 'specrail/testing';
import { describe, expect, it } from 'vitest';

const project = memoryProject();
const schemas = await Promise.all(builtInSchemas.map(async ({ name }) => unwrap(await project.showSchema(name))));
const content = builtInContent(schemas);
const tools = agentTools(project);
const textsOf = ({ skills, commands, agents, rule, bootstrap }) => [
  ...[...skills, ...commands, ...agents].map(({ body }) => body),
  rule,
  bootstrap,
];
const all = textsOf(content).join('\n');
const found = (pattern, text = all) => [...text.matchAll(pattern)].map((match) => match.slice(1));
const skillNames = content.skills.map(({ name }) => name);
const skill = (name, from = content) => from.skills.find((one) => one.name === name);
const bytes = (text) => Buffer.byteLength(text);
const METHODS =
  `using-specrail brainstorming using-git-worktrees writing-plans subagent-driven-development executing-plans
  test-driven-development systematic-debugging verification-before-completion requesting-code-review
  receiving-code-review dispatching-parallel-agents finishing-a-development-branch writing-skills`.split(/\s+/);

describe('what a text names exists:', () => {
  it('tools and their actions', () => {
    for (const [name] of found(/\b[Cc]all `([^`]+)`/g)) expect(Object.keys(tools)).toContain(name);
    const actions = found(/`(\w+)` \(`(\w+)`\)/g);
    expect(actions.length).toBeGreaterThan(30);
    for (const [name, action] of actions) expect(tools[name].inputSchema.properties.action.enum).toContain(action);
    expect(found(/\b[Cc]all (?:is )?`([^`]+)`/g).flat()).toEqual(expect.arrayContaining(Object.keys(tools)));
  });

  it('skills, subagents and commands', () => {
    const named = schemas.flatMap(({ phases, artifacts, apply = {} }) => [...phases, ...artifacts, apply]);
    const agents = content.agents.map(({ name }) => name);
    for (const step of named) {
      if (step.skill) expect(METHODS).toContain(step.skill);
      if (step.role) expect(agents).toContain(step.role);
    }
    for (const [name] of found(/the skill `([^`<]+)`/g)) expect(skillNames).toContain(name);
    const ids = schemas.flatMap(({ name, events, artifacts, approvals = {} }) => [
      name,
      ...Object.keys(approvals),
      ...[...events, ...artifacts].map(({ id }) => id),
    ]);
    for (const [name] of found(/`([a-z]+(?:-[a-z]+)+)`/g)) expect([...skillNames, ...agents, ...ids]).toContain(name);
    const placeholders = ['arguments', ...content.commands.map(({ id }) => `command:${id}`)];
    for (const [name] of found(/\{\{(.*?)\}\}/g)) expect(placeholders).toContain(name);
  });

  it('state fields', () => {
    const { fields } = schemas.find(({ name }) => name === 'comet-full').state;
    for (const [name] of found(/`([a-z]+_[a-z_]+)`/g)) expect(fields).toHaveProperty(name);
  });

  it('paths, which the phase that writes them allows', async () => {
    const paths = (name) => found(/`(?!\.\.\/|references\/)([\w.-]+\/[^`\s]+\.\w+)`/g, skill(name).body).flat();
    const written = skillNames.filter((name) => !name.startsWith('workflow-') && paths(name).length > 0);
    expect(written).toEqual(['brainstorming', 'writing-plans']);
    const designing = memoryProject({ 'openspec/config.yaml': 'schema: comet-full\n' });
    unwrap(await designing.createChange('pay'));
    const accept = ['artifact-missing', 'no-tasks', 'approval-missing'];
    unwrap(await designing.transition('pay', 'open-complete', { accept }));
    expect((await designing.canWrite('src/pay.ts')).ok).toBe(false);
    for (const path of written.flatMap(paths)) unwrap(await designing.canWrite(path.replace(/[<>]/g, '')));
  });
});

it('has a command for each workflow and preset', () => {
  expect(content.commands.map(({ id }) => id).join(' ')).toBe(
    'explore propose continue apply update verify sync archive resume go full hotfix tweak',
  );
  expect(content.commands.find(({ id }) => id === 'hotfix').body).toContain('the schema "comet-hotfix"');
});

it('keeps the method skills, the rule and the bootstrap short', () => {
  expect(bytes(METHODS.map((name) => skill(name).description + skill(name).body).join(''))).toBeLessThan(64_000);
  expect(bytes(content.bootstrap)).toBeLessThan(4000);
  expect(bytes(content.rule)).toBeLessThan(2000);
  for (const { description, body } of content.skills) {
    expect(description).toMatch(/^Use /);
    expect(body).not.toMatch(/^---/);
    expect(body.split('\n').length).toBeLessThan(500);
  }
});

it.each(platforms.map(({ id }) => id))('renders for %s within its limits', (id) => {
  const rendered = render([id], content);
  expect(rendered.diagnostics.filter(({ severity }) => severity !== 'info')).toEqual([]);
  for (const { text } of [...rendered.value.files, ...rendered.value.blocks]) {
    expect(text.length).toBeLessThan(12_000);
    expect(text).not.toMatch(/\{\{(?:load|command|arguments)/);
  }
});

it('tells a platform without MCP how to call the tools', () => {
  const { files } = unwrap(render(['claude'], content, { mcp: false, hooks: false }));
  for (const { path, text } of files) if (!path.includes('/references/')) expect(text).toContain('server.mjs call');
});

it('gives each role only the tools that it needs', () => {
  expect(Object.fromEntries(content.agents.map(({ name, capabilities }) => [name, capabilities.join(' ')]))).toEqual({
    'requirement-clarifier': 'read write',
    'openspec-designer': 'read write',
    'implementation-worker': 'read write shell',
    'code-reviewer': 'read write',
    implement: 'read write shell',
    check: 'read shell write',
    debug: 'read write shell',
    research: 'read web',
    'spec-reviewer': 'read',
    'quality-reviewer': 'read',
  });
});

it('loads nested skills by one sentence, in either language', () => {
  const english = found(/Load the skill `([^`]+)`\./g);
  const chinese = textsOf(builtInContent(schemas, { language: 'zh' })).join('\n');
  expect(english.length).toBeGreaterThan(20);
  expect(found(/加载 `([^`]+)` 技能。/g, chinese)).toEqual(english);
  expect(chinese).not.toMatch(/Load the skill `[^`]+`\./);
  expect(() => builtInContent(schemas, { language: 'fr' })).toThrow('"en" or "zh"');
});

it("leaves the method skills to Superpowers' own", () => {
  const { skills, commands } = builtInContent(schemas, { superpowers: true });
  expect(skillNames.filter((name) => !skill(name, { skills }))).toEqual(METHODS.slice(1));
  expect(commands).toEqual(content.commands);
});

it("generates a user's workflow from its data, and keeps its words as text", () => {
  const schema = unwrap(
    parseSchema(
      JSON.stringify({
        name: 'Lab_Work',
        description: "It's {{arguments}} and {{{load:x}} $&\n# here",
        artifacts: [{ id: 'notes', generates: 'notes.md', role: 'scribe' }],
        phases: [{ id: 'think', write: {} }, { id: 'make' }],
        events: [{ id: 'ready', from: 'think', to: 'make' }],
        roles: [{ id: 'scribe', description: 'x'.repeat(2000), writes: ['$change/notes.md'] }, { id: 'Odd One' }],
      }),
    ),
  );
  const own = builtInContent([schema]);
  const { name, body } = own.skills.at(-1);
  expect(name).toMatch(/^workflow-lab-work-[0-9a-f]{8}$/);
  expect(body).toContain("It's { {arguments}} and { { {load:x}} $& # here.");
  expect(body).toContain('- `think`. Source may not be written. Events: `ready` to `make`.');
  expect(own.rule).toContain('In `Lab_Work` the phases are `think` → `make`. Write source only in `make`.');
  expect(own.agents.at(-1).body).toContain('You may write only: `$change/notes.md`');
  expect(render(['claude'], own).ok).toBe(true);
});
