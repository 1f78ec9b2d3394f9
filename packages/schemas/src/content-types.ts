// What agents read, in a form that belongs to no platform. `specrail/adapters` renders it for each.

// Every body is Markdown with no front matter. It may hold two placeholders; all else stays as it is.
//   {{arguments}}    What the person typed after a command, as one string. Where a platform has no such
//                    placeholder it becomes a phrase, so give it a line of its own: `Request: {{arguments}}`.
//   {{command:id}}   How the person starts the command with this id: `/specrail:id`, `/specrail-id`, `$specrail-id`
//                    and so on, with no backticks. Platforms share skills, so in a skill it is `specrail-id`.
// A body names a tool by its bare name, since each client adds a prefix of its own. For a platform without
// MCP, the renderer adds a note on how to call the tools through `.specrail/bin/server.mjs`.

/** Instructions that an agent loads when they apply, in the Agent Skills format. */
export interface Skill {
  /** The folder's name: up to 64 lower-case letters, digits and single hyphens. Some clients show nothing else. */
  name: string;
  /** When to use it, in up to 1,024 characters. */
  description: string;
  body: string;
  /** More text files, by their path from the skill's folder, such as `references/example.md`. */
  files?: Readonly<Record<string, string>>;
}

/**
 * A prompt that a person starts by name. A platform without command files gets it as the skill
 * `specrail-<id>`, unless there is a skill of that name. So a workflow is written once, as a command.
 */
export interface Command {
  /** Without the namespace, such as `propose`. Lower-case letters, digits and single hyphens. */
  id: string;
  description: string;
  /** Shown while the person types, such as `<change>`. */
  argumentHint?: string;
  /** Some platforms take at most 12,000 characters, front matter included. */
  body: string;
}

/** What a subagent may do: read and search files, write files, run commands, reach the web. */
export type Capability = 'read' | 'write' | 'shell' | 'web';

/** A subagent. */
export interface Agent {
  /** Lower-case letters, digits and single hyphens. Hooks treat the subagent as the schema's role with this id. */
  name: string;
  /** When to delegate to it. */
  description: string;
  /** Its system prompt. */
  body: string;
  /** Without it, the subagent has every tool. It always keeps specrail's own. */
  capabilities?: readonly Capability[];
}

/** All that `install` writes for agents to read. */
export interface Content {
  skills: readonly Skill[];
  commands: readonly Command[];
  agents: readonly Agent[];
  /** The always-on rule, which is all that a platform without hooks has. Empty for none. */
  rule: string;
  /** What a hook tells the agent as a session starts, beside the resume summary. Keep it under 4,000 bytes. */
  bootstrap: string;
}
