// The records of the platforms that get no hooks.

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
  mdcRuleIn,
  NAMED,
  nested,
  openCodeAgentsIn,
  ruleIn,
  SHARED_SKILLS,
  SLASH_NAMED,
  TOOL_SECONDS,
  tomlCommandsIn,
  triggeredRuleIn,
} from './formats.ts';

const BARE = { frontMatter: {} };
const HEADED = { ...BARE, format: 'heading' } as const;

const antigravity: Details = {
  commands: flat('.agents/workflows', { maxCharacters: 12_000 }),
  agents: agentsIn('.agents/agents'),
  rule: triggeredRuleIn('.agents/rules'),
  mcp: [{ file: '.agents/mcp_config.json' }],
};

/** The platforms that get no hooks. The rule asks the agent to keep to the phases, and the tools check each transition. */
export const withoutHooks = [
  at('.amp', 'amp', 'Amp', {
    skills: [SHARED_SKILLS],
    rule: AGENTS_MD,
    mcp: [{ file: '.amp/settings.json', key: 'amp.mcpServers' }],
  }),
  at('.agents', 'antigravity', 'Antigravity', { ...antigravity, detect: ['.agent', '.agents/workflows'] }),
  // In a project it looks the same as the first version.
  at('.agents', 'antigravity2', 'Antigravity 2', { ...antigravity, detect: [] }),
  at('.atomcode', 'atomcode', 'AtomCode', {
    // Without `args`, its menu runs a command before the request can be typed.
    commands: flat('.atomcode/commands', { frontMatter: { ...NAMED.frontMatter, args: 'optional' }, ...ARGUMENTS }),
  }),
  at('.augment', 'auggie', 'Auggie', {
    commands: flat('.augment/commands', { ...HINTED, ...ARGUMENTS }),
    agents: agentsIn('.augment/agents'),
    rule: ruleIn('.augment/rules'),
    mcp: [{ file: '.augment/settings.json' }],
  }),
  at('.bob', 'bob', 'IBM Bob', { commands: flat('.bob/commands', HINTED) }),
  at('.cline', 'cline', 'Cline', {
    commands: flat('.clinerules/workflows', HEADED),
    agents: { path: '.cline/agents/{name}.yaml' },
    rule: ruleIn('.clinerules'),
  }),
  at('.codeartsdoer', 'codeartsagent', 'CodeArts Agent'),
  at('.codeassistant', 'codeassistant', 'Code Assistant', { commands: flat('.codeassistant/commands') }),
  at('.codestudio', 'codestudio', 'Code Studio', {
    commands: flat('.codestudio/prompts', {}, 'prompt.md'),
    todo: ['Restart it.'],
  }),
  at('.commandcode', 'command-code', 'Command Code', {
    commands: flat('.commandcode/commands', { ...BARE, ...ARGUMENTS }),
  }),
  at('.continue', 'continue', 'Continue', {
    commands: flat('.continue/prompts', { frontMatter: { ...NAMED.frontMatter, invokable: true } }, 'prompt'),
    rule: ruleIn('.continue/rules'),
  }),
  at('.cospec', 'costrict', 'CoStrict', { commands: flat('.cospec/openspec/commands', HINTED) }),
  at('.crush', 'crush', 'Crush', {
    commands: nested('.crush/commands'),
    rule: AGENTS_MD,
    mcp: [{ file: 'crush.json', key: 'mcp', fields: { type: 'stdio' } }],
  }),
  at('.dsh', 'dsh', 'dsh', { rule: AGENTS_MD }),
  at('.easycode', 'easycode', 'EasyCode', { commands: tomlCommandsIn('.easycode/commands') }),
  at('.forge', 'forgecode', 'ForgeCode', { aliases: ['forge'] }),
  at('.gigacode', 'gigacode', 'GigaCode', { commands: flat('.gigacode/commands', BRACED) }),
  at('.grok', 'grok', 'Grok', {
    commands: flat('.grok/commands', HINTED),
    agents: agentsIn('.grok/agents'),
    rule: ruleIn('.grok/rules'),
    mcp: [{ file: '.grok/config.toml', syntax: 'toml', key: 'mcp_servers' }],
  }),
  at('.gsd', 'gsd', 'GSD', { skills: [SHARED_SKILLS], invokeSkill: '{name}' }),
  at('.hermes', 'hermes', 'Hermes', {
    detect: ['.hermes', 'HERMES.md', '.hermes.md'],
    rule: { path: '.hermes.md', block: true, firstOf: ['.hermes.md', 'HERMES.md'] },
    todo: ['Add this project\'s .hermes/skills to "skills.external_dirs" in ~/.hermes/config.yaml.'],
  }),
  at('.iflow', 'iflow', 'iFlow', { commands: flat('.iflow/commands', SLASH_NAMED) }),
  at('.junie', 'junie', 'Junie', {
    commands: flat('.junie/commands', ARGUMENTS),
    agents: agentsIn('.junie/agents'),
    rule: { ...AGENTS_MD, firstOf: ['.junie/AGENTS.md', 'AGENTS.md', '.junie/guidelines.md'] },
    mcp: [{ file: '.junie/mcp/mcp.json' }],
  }),
  at('.kilocode', 'kilocode', 'Kilo Code', {
    aliases: ['kilo'],
    detect: ['.kilocode', '.kilo'],
    commands: flat('.kilo/command', { ...BARE, ...ARGUMENTS }),
    agents: openCodeAgentsIn('.kilo/agents'),
    rule: AGENTS_MD,
    mcp: [
      { file: 'kilo.jsonc', syntax: 'jsonc', key: 'mcp', layout: 'argv', fields: { type: 'local', ...LONG_CALLS } },
    ],
  }),
  at('.kimi-code', 'kimi', 'Kimi Code', {
    aliases: ['kimicode', 'kimi-code'],
    detect: ['.kimi-code', '.kimi'],
    invokeSkill: '/skill:{name}',
    agents: agentsIn('.kimi-code/agents'),
    rule: { path: '.kimi-code/AGENTS.md', block: true },
    mcp: [{ file: '.kimi-code/mcp.json' }],
  }),
  at('.lingma', 'lingma', 'Lingma', { commands: nested('.lingma/commands'), rule: ruleIn('.lingma/rules') }),
  at('.mimocode', 'mimocode', 'MiMo Code', {
    commands: flat('.mimocode/commands', ARGUMENTS),
    rule: ruleIn('.mimocode/rules'),
  }),
  at('.minimax', 'minimax-code', 'MiniMax Code', {
    todo: ['If it does not list the skills, copy .minimax/skills to ~/.minimax/skills.'],
  }),
  at('.omp', 'oh-my-pi', 'Oh My Pi', {
    aliases: ['omp'],
    commands: flat('.omp/commands', { arguments: '$@' }),
    agents: agentsIn('.omp/agents'),
    rule: mdcRuleIn('.omp/rules'),
  }),
  at('.pi', 'pi', 'Pi', {
    commands: flat('.pi/prompts', { arguments: '$@' }),
    agents: agentsIn('.pi/agents'),
    rule: AGENTS_MD,
  }),
  at('.roo', 'roocode', 'Zoo Code (Roo Code)', {
    aliases: ['roo', 'zoocode'],
    commands: flat('.roo/commands', HEADED),
    rule: ruleIn('.roo/rules'),
    mcp: [{ file: '.roo/mcp.json', fields: { timeout: TOOL_SECONDS } }],
  }),
  at('.rovodev', 'rovodev', 'Rovo Dev', {
    invokeSkill: '{name}',
    agents: agentsIn('.rovodev/subagents'),
    rule: { path: '.rovodev/AGENTS.md', block: true },
    mcp: [{ file: '.rovodev/mcp.json', fields: { transport: 'stdio' } }],
  }),
  at('.veai', 'veai', 'Veai'),
  at('.vibe', 'vibe', 'Mistral Vibe', {
    rule: AGENTS_MD,
    mcp: [
      {
        file: '.vibe/config.toml',
        syntax: 'toml',
        key: 'mcp_servers',
        layout: 'listed',
        fields: { transport: 'stdio', tool_timeout_sec: TOOL_SECONDS },
      },
    ],
  }),
  at('.warp', 'warp', 'Warp', {
    detect: ['.warp', 'WARP.md'],
    rule: { ...AGENTS_MD, firstOf: ['WARP.md', 'AGENTS.md'] },
    mcp: [{ file: '.warp/.mcp.json' }],
  }),
  at('.workbuddy', 'workbuddy', 'WorkBuddy', { commands: nested('.workbuddy/commands', BUDDY) }),
  at('.zcode', 'zcode', 'ZCode', {
    commands: nested('.zcode/commands'),
    agents: agentsIn('.zcode/agents'),
    rule: ruleIn('.zcode/rules'),
  }),
  at('.zed', 'zed', 'Zed', {
    skills: [SHARED_SKILLS],
    rule: { ...AGENTS_MD, firstOf: ['.rules', 'AGENTS.md'] },
    mcp: [{ file: '.zed/settings.json', syntax: 'jsonc', key: 'context_servers' }],
  }),
  at('.agents', 'agents', 'Any client that reads .agents', { detect: [SHARED_SKILLS], rule: AGENTS_MD }),
];
