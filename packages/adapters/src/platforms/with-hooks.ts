// The records of the platforms that get hooks.

import {
  AGENTS_MD,
  ARGUMENTS,
  agentsIn,
  at,
  BRACED,
  BUDDY,
  type Details,
  flat,
  HINTED,
  LONG_CALLS,
  MILLISECONDS,
  mdcRuleIn,
  NAMED,
  nested,
  openCodeAgentsIn,
  ruleIn,
  SECONDS,
  SHARED_SKILLS,
  SLASH_NAMED,
  TOOL_SECONDS,
  tomlCommandsIn,
} from './formats.ts';
import type { AgentFormat, HookFormat } from './platform.ts';

// biome-ignore lint/suspicious/noTemplateCurlyInString: The editor expands it.
const WORKSPACE_FOLDER = '${workspaceFolder}';

/** Claude Code, and CodeBuddy, which has its tool names. On Windows, `PowerShell` can be the only shell. */
const claudeAgentsIn = (folder: string): AgentFormat =>
  agentsIn(folder, {
    tools: {
      grants: {
        read: ['Read', 'Grep', 'Glob'],
        write: ['Write', 'Edit', 'NotebookEdit'],
        shell: ['Bash', 'PowerShell'],
        web: ['WebFetch', 'WebSearch'],
      },
      always: ['Skill', 'mcp__specrail__*'],
      separator: ', ',
    },
  });

const disallowing = (...disallowedTools: string[]): Record<string, unknown> => ({ disallowedTools });

const cascadeHooksIn = (file: string): HookFormat => ({
  codec: 'devin-desktop',
  file,
  layout: 'flat',
  fields: { show_output: true },
  powershell: 'powershell',
  startsInRoot: true,
});

/** Both editions read these from `.trae`. */
const trae: Details = {
  commands: flat('.trae/commands', NAMED),
  hooks: [
    {
      codec: 'trae',
      file: '.trae/hooks.json',
      layout: 'nested',
      base: { version: 1 },
      timeout: SECONDS,
      rootVariable: 'TRAE_PROJECT_DIR',
    },
  ],
  todo: ["Trust the folder, and switch the project's hooks on under Settings > Hooks."],
};

/** The platforms whose hooks enforce the rules. */
export const withHooks = [
  at('.claude', 'claude', 'Claude Code', {
    aliases: ['claude-code', 'claudecode'],
    source: 'run',
    commands: nested('.claude/commands', { ...HINTED, ...ARGUMENTS }),
    agents: claudeAgentsIn('.claude/agents'),
    // A new CLAUDE.md would stop it from reading the project's AGENTS.md.
    rule: ruleIn('.claude/rules'),
    mcp: [{ file: '.mcp.json' }],
    hooks: [
      {
        codec: 'claude',
        file: '.claude/settings.json',
        layout: 'nested',
        timeout: SECONDS,
        rootVariable: 'CLAUDE_PROJECT_DIR',
        guardFields: { onFailure: 'block' },
      },
    ],
    overrides: ['.claude/settings.local.json'],
    todo: [
      'Start it in the project root, since it loads no project hooks in a sub-folder, and approve the "specrail" MCP server.',
    ],
  }),
  at('.codex', 'codex', 'Codex CLI', {
    aliases: ['codexcli'],
    source: 'run',
    skills: [SHARED_SKILLS],
    // biome-ignore lint/suspicious/noTemplateCurlyInString: A dollar sign, then the name.
    invokeSkill: '${name}',
    agents: { path: '.codex/agents/{name}.toml', format: 'toml', without: { write: { sandbox_mode: 'read-only' } } },
    rule: { ...AGENTS_MD, readsBytes: 32 * 1024 },
    mcp: [
      { file: '.codex/config.toml', syntax: 'toml', key: 'mcp_servers', fields: { tool_timeout_sec: TOOL_SECONDS } },
    ],
    hooks: [
      {
        codec: 'codex',
        file: '.codex/hooks.json',
        layout: 'nested',
        timeout: SECONDS,
        guardFields: { onFailure: 'block' },
      },
    ],
    todo: [
      'Trust the project, then approve each hook with /hooks. Until then, no hook runs.',
      'Allow the "specrail" tools when it asks. `codex exec` cannot ask, so give it -c mcp_servers.specrail.default_tools_approval_mode=approve.',
    ],
  }),
  at('.gemini', 'gemini', 'Gemini CLI', {
    source: 'run',
    skills: ['.gemini/skills', SHARED_SKILLS],
    commands: tomlCommandsIn('.gemini/commands'),
    agents: agentsIn('.gemini/agents', {
      tools: {
        grants: {
          read: ['read_file', 'list_directory', 'glob', 'grep_search'],
          write: ['write_file', 'replace'],
          shell: ['run_shell_command'],
          web: ['web_fetch', 'google_web_search'],
        },
        always: ['activate_skill', 'mcp_specrail_*'],
      },
    }),
    rule: { path: 'GEMINI.md', block: true },
    mcp: [{ file: '.gemini/settings.json', fields: LONG_CALLS }],
    hooks: [{ codec: 'gemini', file: '.gemini/settings.json', layout: 'nested', timeout: MILLISECONDS }],
    todo: ['Start it in the project root, trust the folder, and acknowledge the new subagents.'],
  }),
  at('.opencode', 'opencode', 'OpenCode', {
    source: 'run',
    detect: ['.opencode', 'opencode.json', 'opencode.jsonc'],
    skills: ['.opencode/skills', SHARED_SKILLS, '.claude/skills'],
    commands: flat('.opencode/commands', ARGUMENTS),
    agents: openCodeAgentsIn('.opencode/agents'),
    rule: { ...AGENTS_MD, firstOf: ['AGENTS.md', 'CLAUDE.md'] },
    mcp: [
      {
        file: 'opencode.json',
        syntax: 'jsonc',
        key: 'mcp',
        layout: 'argv',
        fields: { type: 'local', ...LONG_CALLS },
      },
    ],
    hooks: [{ codec: 'opencode', file: '.opencode/plugins/specrail.js', layout: 'plugin' }],
  }),
  at('.cursor', 'cursor', 'Cursor', {
    aliases: ['cursor-agent'],
    source: 'vendor',
    skills: ['.cursor/skills', SHARED_SKILLS, '.claude/skills'],
    commands: flat('.cursor/commands', SLASH_NAMED),
    agents: agentsIn('.cursor/agents', { without: { write: { readonly: true } } }),
    rule: mdcRuleIn('.cursor/rules'),
    mcp: [{ file: '.cursor/mcp.json', root: WORKSPACE_FOLDER }],
    // `failClosed` is left out, since it also blocks the silence that lets a write pass.
    hooks: [{ codec: 'cursor', file: '.cursor/hooks.json', layout: 'flat', base: { version: 1 }, timeout: SECONDS }],
    todo: ['Trust the workspace, and enable the "specrail" MCP server.'],
  }),
  at('.github', 'github-copilot', 'GitHub Copilot', {
    aliases: ['copilot'],
    source: 'run',
    detect: [
      'copilot-instructions.md',
      'instructions',
      'prompts',
      'agents',
      'skills',
      '.mcp.json',
      'workflows/copilot-setup-steps.yml',
    ].map((name) => `.github/${name}`),
    skills: ['.github/skills', SHARED_SKILLS, '.claude/skills'],
    commands: flat('.github/prompts', {}, 'prompt.md'),
    agents: {
      path: '.github/agents/{name}.agent.md',
      tools: {
        grants: { read: ['read', 'search'], write: ['edit'], shell: ['execute'], web: ['web'] },
        always: ['specrail/*'],
      },
      maxCharacters: 30_000,
    },
    rule: { path: '.github/instructions/specrail.instructions.md', frontMatter: { applyTo: '**' } },
    mcp: [
      { file: '.vscode/mcp.json', syntax: 'jsonc', key: 'servers', fields: { type: 'stdio' }, root: WORKSPACE_FOLDER },
      { file: '.github/mcp.json', fields: { type: 'stdio', ...LONG_CALLS }, hiddenBy: ['.mcp.json'] },
    ],
    hooks: [
      {
        codec: 'github-copilot',
        file: '.github/hooks/specrail.json',
        layout: 'flat',
        base: { version: 1 },
        fields: { type: 'command', cwd: '.' },
        timeout: { key: 'timeoutSec', perSecond: 1 },
        powershell: 'powershell',
        startsInRoot: true,
      },
    ],
    overrides: ['.github/copilot/settings.json', '.github/copilot/settings.local.json'],
    todo: ['Trust the folder, and start the "specrail" MCP server.'],
  }),
  at('.devin', 'devin', 'Devin (Windsurf)', {
    aliases: ['windsurf'],
    source: 'vendor',
    detect: ['.devin', '.windsurf'],
    commands: flat('.devin/workflows', { maxCharacters: 12_000 }),
    agents: { path: '.devin/agents/{name}/AGENT.md' },
    // Both the desktop app and the CLI read this one.
    rule: AGENTS_MD,
    mcp: [{ file: '.devin/mcp_config.json' }],
    hooks: [
      // The vendor documents the first file, and newer builds are reported to read the second.
      cascadeHooksIn('.windsurf/hooks.json'),
      cascadeHooksIn('.devin/hooks.json'),
      {
        codec: 'devin',
        file: '.devin/hooks.v1.json',
        layout: 'nested',
        bare: true,
        timeout: SECONDS,
        rootVariable: 'DEVIN_PROJECT_DIR',
      },
    ],
    todo: ['Trust the workspace. No hook runs in Restricted Mode.'],
  }),
  at('.qwen', 'qwen', 'Qwen Code', {
    aliases: ['qwencode'],
    source: 'run',
    commands: flat('.qwen/commands', BRACED),
    // A list of allowed tools would have to name each of ours. `agent` and `workflow` start agents with every tool.
    agents: agentsIn('.qwen/agents', {
      // biome-ignore lint/suspicious/noTemplateCurlyInString: The client expands it.
      context: '${hook_context}',
      without: {
        read: disallowing('read_file', 'grep_search', 'glob', 'list_directory'),
        write: disallowing('write_file', 'edit', 'notebook_edit', 'image_gen', 'enter_worktree', 'agent', 'workflow'),
        shell: disallowing('run_shell_command', 'monitor', 'agent', 'workflow'),
        web: disallowing('web_fetch', 'web_search'),
      },
    }),
    rule: ruleIn('.qwen/rules'),
    mcp: [{ file: '.qwen/settings.json', fields: LONG_CALLS }],
    // Old and new builds both read a value of 1,000 or more as milliseconds.
    hooks: [{ codec: 'qwen', file: '.qwen/settings.json', layout: 'nested', timeout: MILLISECONDS }],
    todo: ['Trust the folder, and approve the "specrail" MCP server.'],
  }),
  at('.kiro', 'kiro', 'Kiro', {
    commands: flat('.kiro/prompts', {}, 'prompt.md'),
    agents: agentsIn('.kiro/agents', {
      frontMatter: { name: '{name}', description: '{description}', includeMcpJson: true },
      tools: { grants: { read: ['read'], write: ['write'], shell: ['shell'], web: ['web'] }, always: ['@specrail'] },
    }),
    rule: { ...ruleIn('.kiro/steering'), frontMatter: { inclusion: 'always' } },
    mcp: [{ file: '.kiro/settings/mcp.json' }],
    hooks: [
      { codec: 'kiro', file: '.kiro/hooks/specrail.json', layout: 'listed', base: { version: 'v1' }, timeout: SECONDS },
    ],
  }),
  at('.qoder', 'qoder', 'Qoder', {
    aliases: ['qodercli'],
    source: 'vendor',
    commands: nested('.qoder/commands'),
    agents: agentsIn('.qoder/agents', {
      without: {
        read: disallowing('Read', 'Grep', 'Glob'),
        write: disallowing('Write', 'Edit', 'NotebookEdit', 'Agent'),
        shell: disallowing('Bash', 'Agent'),
        web: disallowing('WebFetch', 'WebSearch'),
      },
    }),
    rule: ruleIn('.qoder/rules'),
    mcp: [{ file: '.mcp.json' }],
    hooks: [{ codec: 'qoder', file: '.qoder/settings.json', layout: 'nested', timeout: SECONDS }],
    overrides: ['.qoder/settings.local.json'],
    todo: [
      'Restart the IDE. The CLI reads the "specrail" MCP server from .mcp.json; if the IDE does not list it, add it there.',
    ],
  }),
  at('.amazonq', 'amazon-q', 'Amazon Q Developer', {
    source: 'vendor',
    commands: flat('.amazonq/prompts', { invoke: '@specrail-{id}' }),
    rule: ruleIn('.amazonq/rules'),
    mcp: [{ file: '.amazonq/mcp.json', fields: LONG_CALLS }],
    hooks: [
      {
        codec: 'amazon-q',
        file: '.amazonq/cli-agents/specrail.json',
        layout: 'flat',
        base: { name: 'specrail', tools: ['*'], resources: ['file://.amazonq/rules/**/*.md'], useLegacyMcpJson: true },
        timeout: { key: 'timeout_ms', perSecond: 1000 },
      },
    ],
    todo: ['Choose the "specrail" agent. Hooks belong to that agent alone.'],
  }),
  at('.factory', 'factory', 'Factory Droid', {
    aliases: ['droid', 'factorydroid'],
    source: 'run',
    commands: flat('.factory/commands', { ...HINTED, ...ARGUMENTS }),
    agents: agentsIn('.factory/droids', {
      tools: {
        grants: {
          read: ['Read', 'LS', 'Grep', 'Glob'],
          write: ['Create', 'Edit', 'ApplyPatch'],
          shell: ['Execute'],
          web: ['WebSearch', 'FetchUrl'],
        },
        always: ['Skill'],
      },
    }),
    rule: AGENTS_MD,
    mcp: [{ file: '.factory/mcp.json', fields: LONG_CALLS }],
    hooks: [
      {
        codec: 'factory',
        file: '.factory/settings.json',
        layout: 'nested',
        timeout: SECONDS,
        rootVariable: 'FACTORY_PROJECT_DIR',
        hiddenBy: ['.factory/hooks.json', '.factory/hooks/hooks.json'],
      },
    ],
    overrides: ['.factory/settings.local.json'],
    todo: ['Restart it.'],
  }),
  at('.aone_copilot', 'aone-copilot', 'Aone Copilot', {
    hooks: [
      {
        codec: 'aone-copilot',
        file: '.aone_copilot/hooks.json',
        layout: 'nested',
        base: { version: 1 },
        timeout: SECONDS,
      },
    ],
    todo: ['Check that a write is denied in a phase that forbids it. The vendor does not document its hooks.'],
  }),
  at('.codebuddy', 'codebuddy', 'CodeBuddy', {
    source: 'vendor',
    commands: nested('.codebuddy/commands', BUDDY),
    agents: claudeAgentsIn('.codebuddy/agents'),
    rule: ruleIn('.codebuddy/rules'),
    mcp: [{ file: '.mcp.json' }],
    hooks: [
      {
        codec: 'codebuddy',
        file: '.codebuddy/settings.json',
        layout: 'nested',
        timeout: SECONDS,
        rootVariable: 'CODEBUDDY_PROJECT_DIR',
      },
    ],
    overrides: ['.codebuddy/settings.local.json'],
    todo: [
      'Review the new hooks with /hooks, and approve the "specrail" MCP server.',
      'If the project has an mcp.json, move its servers to .mcp.json, which hides it.',
    ],
  }),
  at('.trae', 'trae', 'Trae', {
    ...trae,
    agents: agentsIn('.trae/agents'),
    rule: ruleIn('.trae/rules'),
    mcp: [{ file: '.trae/mcp.json' }],
  }),
  at('.trae-cn', 'trae-cn', 'Trae CN', { ...trae, rule: ruleIn('.trae-cn/rules') }),
];
