import { parse as parseToml } from '@decimalturn/toml-patch';
import fc from 'fast-check';
import { unwrap } from 'specrail';
import { platforms, render } from 'specrail/adapters';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { platformShape } from './platform.ts';

const content = {
  skills: [
    {
      name: 'plan-first',
      description: 'Use before: any "work"',
      body: 'Then {{command:go}}.',
      files: { 'references/a.md': 'A' },
    },
  ],
  commands: [
    { id: 'go', description: 'Run it', argumentHint: '<change>', body: 'Request: {{arguments}}\nNext: {{command:go}}' },
  ],
  agents: [{ name: 'checker', description: 'Checks', body: 'Check.', capabilities: ['read', 'shell'] }],
  rule: 'Start with {{command:go}}.',
  bootstrap: 'Hello',
};

const filesOf = (ids, given = content, options = {}) =>
  Object.fromEntries(unwrap(render(ids, given, options)).files.map(({ path, text }) => [path, text]));
const settingsOf = (id, path) => unwrap(render([id], content)).settings.find((one) => one.path === path);
const frontMatter = (text, version = '1.2') => parseYaml(/^---\n(.*?\n)---\n/s.exec(text)[1], { version });
const skillFolders = (ids) =>
  [...new Set(Object.keys(filesOf(ids)).flatMap((path) => /^.*\/skills/.exec(path)?.[0] ?? []))].sort();

describe('the records', () => {
  test('are 55, each sound, with no name used twice', () => {
    expect(platforms).toHaveLength(55);
    for (const platform of platforms) expect(platformShape.parse(platform)).toEqual(platform);
    const names = platforms.flatMap(({ id, aliases = [] }) => [id, ...aliases]);
    expect(new Set(names).size).toBe(names.length);
    expect(new Set(platforms.flatMap(({ hooks = [] }) => hooks.map(({ codec }) => codec))).size).toBe(16);
  });

  test.each(platforms.map(({ id }) => id))('%s gets the skill, the command and the rule', (id) => {
    const { files, blocks } = unwrap(render([id], content));
    const texts = [...files, ...blocks].map(({ text }) => text).join('');
    expect(files.filter(({ path }) => path.endsWith('/plan-first/SKILL.md'))).toHaveLength(1);
    expect(texts.match(/Request: /g)).toHaveLength(1);
    expect(texts.match(/Start with /g)).toHaveLength(1);
    expect(texts).not.toMatch(/\{\{(?:arguments|command)|\{(?:id|name|description|hint)\}/);
  });

  test('an alias or another letter case finds a platform, and a slip gets a suggestion', () => {
    expect(filesOf(['Claude-Code', 'claude'])).toEqual(filesOf(['claude']));
    expect(render(['cursr'], content).diagnostics).toMatchObject([
      { code: 'platform-unknown', fix: expect.stringContaining('Did you mean "cursor"') },
    ]);
  });

  test('a user adds one with a record, which cannot lead outside the project', () => {
    const own = {
      id: 'own',
      name: 'Own',
      skills: ['.own/skills'],
      commands: { path: '.own/{id}.md', invoke: '#{id}' },
    };
    expect(filesOf([own])['.own/go.md']).toContain('Next: #go');
    for (const folder of ['../skills', '/etc', '.git/hooks'])
      expect(render([{ ...own, skills: [folder] }], content).ok).toBe(false);
  });
});

describe('commands', () => {
  test.each([
    ['claude', '.claude/commands/specrail/go.md', 'Request: $ARGUMENTS\nNext: /specrail:go\n'],
    ['opencode', '.opencode/commands/specrail-go.md', 'Request: $ARGUMENTS\nNext: /specrail-go\n'],
    ['gemini', '.gemini/commands/specrail/go.toml', 'Request: {{args}}\nNext: /specrail:go\n'],
    ['qwen', '.qwen/commands/specrail-go.md', 'Request: {{args}}\n'],
    ['easycode', '.easycode/commands/specrail/go.toml', 'Next: /specrail:go\n'],
    ['codestudio', '.codestudio/prompts/specrail-go.prompt.md', 'Next: /specrail-go\n'],
    ['atomcode', '.atomcode/commands/specrail-go.md', 'args: optional\n'],
    ['pi', '.pi/prompts/specrail-go.md', 'Request: $@\n'],
    ['amazon-q', '.amazonq/prompts/specrail-go.md', 'Next: @specrail-go\n'],
    ['cline', '.clinerules/workflows/specrail-go.md', '# specrail-go\n\nRun it\n'],
    ['codex', '.agents/skills/specrail-go/SKILL.md', 'Next: specrail-go\n'],
    ['codex', '.agents/skills/plan-first/references/a.md', 'A\n'],
  ])('%s spells them its own way in %s', (id, path, text) => expect(filesOf([id])[path]).toContain(text));

  test('only a platform without MCP is told how to call the tools through a shell', () => {
    expect(filesOf(['bob'])['.bob/commands/specrail-go.md']).toContain('server.mjs call');
    expect(Object.values(filesOf(['claude'])).join()).not.toContain('server.mjs');
    expect(filesOf(['claude'], content, { mcp: false })['.claude/rules/specrail.md']).toContain('server.mjs call');
  });

  test('a file past the size limit is reported', () => {
    const long = { ...content, commands: [{ id: 'go', description: 'Go', body: 'x'.repeat(12_000) }] };
    const warnings = render(['devin', 'claude'], long).diagnostics.filter(({ severity }) => severity === 'warning');
    expect(warnings).toMatchObject([{ code: 'platform-size', file: '.devin/workflows/specrail-go.md' }]);
  });
});

test.each([
  [['gemini'], ['.gemini/skills']],
  [['gemini', 'codex', 'zed', 'cursor'], ['.agents/skills']],
  [['opencode', 'claude', 'github-copilot'], ['.claude/skills']],
  [
    ['claude', 'codex', 'gemini', 'opencode', 'cursor', 'github-copilot'],
    ['.agents/skills', '.claude/skills'],
  ],
])('%j share the skills in %j', (ids, folders) => expect(skillFolders(ids)).toEqual(folders));

describe('subagents', () => {
  const named = { name: 'checker', description: 'Checks' };
  test.each([
    ['claude', { ...named, tools: 'Read, Grep, Glob, Bash, PowerShell, Skill, mcp__specrail__*' }],
    [
      'gemini',
      {
        ...named,
        tools: [
          'read_file',
          'list_directory',
          'glob',
          'grep_search',
          'run_shell_command',
          'activate_skill',
          'mcp_specrail_*',
        ],
      },
    ],
    [
      'opencode',
      { description: 'Checks', mode: 'subagent', permission: { edit: 'deny', webfetch: 'deny', websearch: 'deny' } },
    ],
    ['cursor', { ...named, readonly: true }],
  ])('%s limits their tools', (id, fields) =>
    expect(frontMatter(filesOf([id])[`.${id}/agents/checker.md`])).toEqual(fields),
  );

  test.each([
    ['qwen', 'agents', ['write_file', 'edit', 'notebook_edit', 'run_shell_command', 'monitor', 'agent']],
    ['qoder', 'agents', ['Write', 'Edit', 'NotebookEdit', 'Bash', 'Agent']],
    ['codebuddy', 'agents', ['Write', 'Edit', 'MultiEdit', 'NotebookEdit', 'Bash', 'PowerShell', 'Agent']],
    ['factory', 'droids', ['Create', 'Edit', 'ApplyPatch', 'Execute', 'Task']],
    ['kiro', 'agents', ['write', 'shell']],
  ])('a reader on %s has no way to write', (id, folder, unsafe) => {
    const agents = [{ ...content.agents[0], capabilities: ['read'] }];
    const { tools, disallowedTools = [] } = frontMatter(
      filesOf([id], { ...content, agents })[`.${id}/${folder}/checker.md`],
    );
    expect(unsafe.filter((tool) => (tools?.includes(tool) ?? true) && !disallowedTools.includes(tool))).toEqual([]);
    expect(new Set(disallowedTools).size).toBe(disallowedTools.length);
  });

  test("Qwen's has a place for its role's context, and names no other variable", () => {
    const agents = [{ ...content.agents[0], body: `Look in \${HOME}.` }];
    expect(filesOf(['qwen'], { ...content, agents })['.qwen/agents/checker.md']).toMatch(
      /\nLook in \$ \{HOME\}\.\n\n\$\{hook_context\}\n$/,
    );
  });

  test('Codex gets TOML with a sandbox, and what it cannot limit is reported', () => {
    expect(parseToml(filesOf(['codex'])['.codex/agents/checker.toml'])).toEqual({
      ...named,
      sandbox_mode: 'read-only',
      developer_instructions: 'Check.\n',
    });
    expect(render(['codex'], content).diagnostics.map(({ message }) => message)).toContain(
      'Codex CLI cannot take "web" away from a subagent, so those subagents can use more than they need.',
    );
  });
});

describe("users' text stays text", () => {
  const pieces = fc.constantFrom(
    ...'" """ \' \\ : # - --- \n \t \0 \x7f \x1b yes null 1e3 0o7 $& {id} [ * 订单 😀 a'.split(' '),
    ' ',
  );
  const awkward = fc.array(pieces, { maxLength: 8 }).map((list) => list.join(''));

  test('in YAML and TOML', () => {
    fc.assert(
      fc.property(
        awkward.filter((text) => /\S/.test(text)),
        awkward,
        (description, middle) => {
          const body = `a${middle}"`;
          const files = filesOf(['claude', 'gemini'], { ...content, commands: [{ id: 'go', description, body }] });
          const oneLine = description.trim().replace(/\s+/g, ' ');
          for (const version of ['1.1', '1.2'])
            expect(frontMatter(files['.claude/commands/specrail/go.md'], version)).toEqual({ description: oneLine });
          expect(parseToml(files['.gemini/commands/specrail/go.toml'])).toEqual({
            description: oneLine,
            prompt: `${body}\n`,
          });
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });

  test('where a client would run it', () => {
    const given = { ...content, commands: [{ id: 'go', description: 'Go', body: '!`date` !{date} @{notes.md}' }] };
    const files = filesOf(['claude', 'gemini', 'qwen'], given);
    expect(files['.qwen/commands/specrail-go.md']).toContain('! {date} @ {notes.md}');
    expect(files['.claude/commands/specrail/go.md']).toContain('! `date` !{date}');
    expect(files['.gemini/commands/specrail/go.toml']).toContain('! {date} @ {notes.md}');
    expect(render(['claude'], given).diagnostics).toMatchObject([{ code: 'content-escaped' }]);
  });

  test.each([
    { name: 'Has:Colon' },
    { name: 'a'.repeat(65) },
    { name: '../up' },
    { description: ' ' },
    { description: 'a'.repeat(1025) },
    { files: { '../x': '' } },
  ])('a skill that clients would reject is refused (%#)', (fault) =>
    expect(render(['claude'], { ...content, skills: [{ ...content.skills[0], ...fault }] }).diagnostics).toMatchObject([
      { code: 'field-invalid' },
    ]),
  );
});

describe('hook and server entries', () => {
  const guardOf = (id, path, event) => settingsOf(id, path).entries.find(({ keys }) => keys.at(-1) === event);

  test('follow each client in shape and in the unit of the timeout', () => {
    expect(guardOf('claude', '.claude/settings.json', 'PreToolUse').value.hooks).toEqual([
      {
        type: 'command',
        command: expect.stringMatching(/^node -e "[^"$`%!]*env\.CLAUDE_PROJECT_DIR[^"$`%!]*" claude tool$/),
        timeout: 30,
        onFailure: 'block',
      },
    ]);
    expect(guardOf('gemini', '.gemini/settings.json', 'BeforeTool').value.hooks[0].timeout).toBe(30_000);
    expect(guardOf('cursor', '.cursor/hooks.json', 'preToolUse').value).toMatchObject({
      matcher: 'Write|Delete|Task',
      timeout: 30,
    });
    expect(guardOf('devin', '.devin/hooks.v1.json', 'PreToolUse').keys).toEqual(['PreToolUse']);
    expect(settingsOf('codex', '.codex/hooks.json').base).toBeUndefined();
    expect(guardOf('codex', '.codex/hooks.json', 'SubagentStop').value.hooks[0].onFailure).toBeUndefined();
    expect(settingsOf('opencode', 'opencode.json').entries).toMatchObject([
      { keys: ['mcp', 'specrail'], value: { type: 'local', command: ['node', '-e', expect.any(String)] } },
    ]);
  });

  test.each([
    ['github-copilot', '.github/mcp.json', { timeout: 3_600_000 }],
    ['qwen', '.qwen/settings.json', { timeout: 3_600_000 }],
    ['factory', '.factory/mcp.json', { timeout: 3_600_000 }],
    ['amazon-q', '.amazonq/mcp.json', { timeout: 3_600_000 }],
    ['roocode', '.roo/mcp.json', { timeout: 3600 }],
    ['vibe', '.vibe/config.toml', { tool_timeout_sec: 3600 }],
  ])('%s gives a tool call an hour', (id, path, limit) =>
    expect(settingsOf(id, path).entries[0].value).toMatchObject(limit),
  );

  test('a server entry that several platforms read has the fields of each', () => {
    const { settings } = unwrap(render(['claude', 'github-copilot', 'qoder'], content));
    const { entries, joinsOnly } = settings.find(({ path }) => path === '.mcp.json');
    expect([entries, joinsOnly]).toMatchObject([[{ value: { command: 'node', timeout: 3_600_000 } }], undefined]);
  });

  test("Codex's command never changes, since that would withdraw the user's approval", () => {
    expect(guardOf('codex', '.codex/hooks.json', 'PreToolUse').value.hooks[0].command).toBe(
      `node -e "for(var p=require('path'),d=process.cwd(),f;require('fs').existsSync(f=p.join(d,'.specrail/bin/hook.cjs'))===false&&d>(d=p.dirname(d)););try{require(f)}catch(e){console.error(f,String(e));process.exit(2)}" codex tool`,
    );
  });
});
