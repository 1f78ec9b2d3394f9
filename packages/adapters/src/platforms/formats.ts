// The forms that several platforms share.

import type { AgentFormat, CommandFormat, HookFormat, Platform } from './platform.ts';

export const SHARED_SKILLS = '.agents/skills';
export const AGENTS_MD: NonNullable<Platform['rule']> = { path: 'AGENTS.md', block: true };

// Parts of a command format: the placeholder for its arguments, and its front matter.
export const ARGUMENTS = { arguments: '$ARGUMENTS' };
export const BRACED = { arguments: '{{args}}' };
const DESCRIBED = { description: '{description}' };
export const HINTED = { frontMatter: { ...DESCRIBED, 'argument-hint': '{hint}' } };
export const NAMED = { frontMatter: { name: 'specrail-{id}', ...DESCRIBED } };
export const SLASH_NAMED = { frontMatter: { name: '/specrail-{id}', id: 'specrail-{id}', ...DESCRIBED } };
/** CodeBuddy and WorkBuddy. */
export const BUDDY = { frontMatter: { ...NAMED.frontMatter, ...HINTED.frontMatter }, ...ARGUMENTS };

export const SECONDS: HookFormat['timeout'] = { key: 'timeout', perSecond: 1 };
export const MILLISECONDS: HookFormat['timeout'] = { key: 'timeout', perSecond: 1000 };

/** A call of `checks` lasts as long as the project's tests, and a client's own limit can be one minute. */
export const TOOL_SECONDS = 3600;
export const LONG_CALLS = { timeout: TOOL_SECONDS * 1000 };

export type Details = Partial<Omit<Platform, 'id' | 'aliases'>>;

/** A record that keeps its names as types, from which `PlatformId` follows. */
export interface NamedPlatform<Id extends string, Alias extends string> extends Platform {
  id: Id;
  aliases?: Alias[];
}

/** A platform that keeps its skills in a folder of its own, which also shows that it is in use. */
export const at = <Id extends string, Alias extends string = never>(
  folder: string,
  id: Id,
  name: string,
  rest: Details & { aliases?: Alias[] } = {},
): NamedPlatform<Id, NoInfer<Alias>> => ({
  id,
  name,
  source: 'peer',
  detect: [folder],
  skills: [`${folder}/skills`],
  ...rest,
});

/** Commands that lie among the user's own, each with a prefix. */
export const flat = (folder: string, rest: Partial<CommandFormat> = {}, extension = 'md'): CommandFormat => ({
  path: `${folder}/specrail-{id}.${extension}`,
  invoke: '/specrail-{id}',
  frontMatter: DESCRIBED,
  ...rest,
});

/** Commands in a sub-folder, which the client takes for their namespace. */
export const nested = (folder: string, rest: Partial<CommandFormat> = {}, extension = 'md'): CommandFormat => ({
  path: `${folder}/specrail/{id}.${extension}`,
  invoke: '/specrail:{id}',
  ...NAMED,
  ...rest,
});

/** Gemini and its forks. */
export const tomlCommandsIn = (folder: string): CommandFormat =>
  nested(folder, { format: 'toml', frontMatter: DESCRIBED, ...BRACED }, 'toml');

export const agentsIn = (folder: string, rest: Partial<AgentFormat> = {}): AgentFormat => ({
  path: `${folder}/{name}.md`,
  ...rest,
});

export const ruleIn = (folder: string): { path: string } => ({ path: `${folder}/specrail.md` });

export const mdcRuleIn = (folder: string): Platform['rule'] => ({
  path: `${folder}/specrail.mdc`,
  frontMatter: { description: 'How work is done in this project', alwaysApply: true },
});

export const triggeredRuleIn = (folder: string): Platform['rule'] => ({
  ...ruleIn(folder),
  frontMatter: { trigger: 'always_on' },
  maxCharacters: 12_000,
});

/** OpenCode and its forks. A Claude-style `tools` line stops them from starting. */
export const openCodeAgentsIn = (folder: string): AgentFormat =>
  agentsIn(folder, {
    frontMatter: { ...DESCRIBED, mode: 'subagent' },
    without: {
      read: { permission: { read: 'deny', grep: 'deny', glob: 'deny' } },
      write: { permission: { edit: 'deny' } },
      shell: { permission: { bash: 'deny' } },
      web: { permission: { webfetch: 'deny', websearch: 'deny' } },
    },
  });
