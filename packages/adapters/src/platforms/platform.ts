// The shape of a platform's record.

import { isInGitFolder, normalizePath } from '@specrail/core/internal';
import * as z from 'zod/mini';
import { CODEC_IDS } from '../hooks/codecs.ts';

const maybe = z.optional;
const text = z.string().check(z.minLength(1));
const texts = z.array(text);
const size = maybe(z.int().check(z.gte(1)));
const fields = z.record(z.string(), z.unknown());
const byCapability = <T extends z.ZodMiniType>(value: T) =>
  z.object({ read: maybe(value), write: maybe(value), shell: maybe(value), web: maybe(value) });

/** Whether files may be written at a path: it is in normal form, inside the project, and not git's. */
export const isOwnPath = (given: string): boolean =>
  given !== '' && normalizePath(given) === given && !isInGitFolder(given);

export const pathShape = z.string().check(z.refine(isOwnPath, { message: 'a plain path inside the project' }));
const pathWith = (slot: string) =>
  pathShape.check(z.refine((given) => given.includes(slot), { message: `a path with "${slot}" in it` }));

/** `json` may hold comments, and `jsonc` trailing commas too. */
export const syntaxShape = z.enum(['json', 'jsonc', 'toml']);

const commands = z.object({
  /** Each command's file, with `{id}` in it. */
  path: pathWith('{id}'),
  /** What a person types, such as `/specrail:{id}`. */
  invoke: text,
  /** `markdown`, the default; `heading`, which is Markdown that starts with the name; or `toml`. */
  format: maybe(z.enum(['markdown', 'heading', 'toml'])),
  /** Text values may hold `{id}`, `{description}` and `{hint}`. */
  frontMatter: maybe(fields),
  /** The client's placeholder for all that the person typed after the command. */
  arguments: maybe(text),
  /** The longest file that the client takes. */
  maxCharacters: size,
});

const agents = z.object({
  /** Each subagent's file, with `{name}` in it. */
  path: pathWith('{name}'),
  /** `markdown`, the default, or `toml`. */
  format: maybe(z.enum(['markdown', 'toml'])),
  /** Text values may hold `{name}` and `{description}`. Default: those two under their own names. */
  frontMatter: maybe(fields),
  /** How a subagent's tools are listed. `grants` maps each of `read`, `write`, `shell` and `web` to the client's tool names, and `always` names the tools that every subagent gets. They are written as a list, or joined by `separator`. */
  tools: maybe(z.object({ grants: byCapability(texts), always: texts, separator: maybe(text) })),
  /** The fields that take each of `read`, `write`, `shell` and `web` away from a subagent. */
  without: maybe(byCapability(fields)),
  /** A placeholder to put after the subagent's prompt, for a client that inserts a hook's context only at such a placeholder. */
  context: maybe(text),
  /** The longest file that the client takes. */
  maxCharacters: size,
});

const rule = z.object({
  /** The file that the client reads in every session. */
  path: pathShape,
  /** When true, the file belongs to the user, and the rule is a marked block in it. */
  block: maybe(z.boolean()),
  /** Files of which the client reads only the first that exists. The block goes into that one. */
  firstOf: maybe(z.array(pathShape)),
  /** The fields that make the rule always apply. */
  frontMatter: maybe(fields),
  /** The longest file that the client takes. */
  maxCharacters: size,
  /** How many bytes of the file the client reads. */
  readsBytes: size,
});

const mcp = z.object({
  /** The settings file that lists MCP servers. */
  file: pathShape,
  /** `json`, the default, which may hold comments; `jsonc`, which may hold trailing commas too; or `toml`. */
  syntax: maybe(syntaxShape),
  /** The key that holds the servers. Default `mcpServers`. */
  key: maybe(text),
  /** The form of the server's entry. `named`, the default, has `command` and `args` under the server's name. `argv` has both in one list, and `listed` makes the entry an item of a list. */
  layout: maybe(z.enum(['named', 'argv', 'listed'])),
  /** More fields for the server's entry. */
  fields: maybe(fields),
  /** The variable that the client replaces with the project's folder. Without it, the command looks for the server in the working folder and those above it. */
  root: maybe(text),
  /** Files that the client reads in place of this one. Where one lists servers, ours is added there too. */
  hiddenBy: maybe(z.array(pathShape)),
});

const hooks = z.object({
  /** The id of the built-in client whose hook protocol this one speaks: the same events, payloads and answers. */
  codec: z.enum(CODEC_IDS),
  /** The settings file that lists hooks, or the plugin's file. */
  file: pathShape,
  /** `nested` has handlers in groups under each event, and `flat` directly under it. `listed` is one list whose items name their event. `plugin` is a module. */
  layout: z.enum(['nested', 'flat', 'listed', 'plugin']),
  /** When true, the events are the file's top-level keys, with no `hooks` around them. */
  bare: maybe(z.boolean()),
  /** What a new file starts with. */
  base: maybe(fields),
  /** More fields for each handler. */
  fields: maybe(fields),
  /** More fields for the handler that guards writes. */
  guardFields: maybe(fields),
  /** How a handler's timeout is written: its `key`, and in `perSecond` how many of its units make a second. */
  timeout: maybe(z.object({ key: text, perSecond: z.int() })),
  /** The handler's field for a command that PowerShell runs in the project's root. */
  powershell: maybe(text),
  /** Files whose top-level events the client uses in place of the same events in `file`. Where one has such an event, the hook is added there too. */
  hiddenBy: maybe(z.array(pathShape)),
  /** When true, the client runs hooks in the project's root. Otherwise the command looks for the hook in the working folder and those above it. */
  startsInRoot: maybe(z.boolean()),
  /** An environment variable that names the folder from which to look for the hook, when it is set. */
  rootVariable: maybe(z.string().check(z.regex(/^[A-Z_][A-Z0-9_]*$/, 'the name of an environment variable'))),
});

export const platformShape = z.object({
  /** Lower-case letters, digits and hyphens. */
  id: z.string().check(z.regex(/^[a-z0-9][a-z0-9-]*$/, 'lower-case letters, digits and hyphens')),
  /** The name that people know it by. */
  name: text,
  /** Other ids that `install` takes for it. */
  aliases: maybe(texts),
  /** What the record is based on: `run` for a run of the real client, `vendor` for its docs, or `peer` for what other tools write for it. */
  source: maybe(z.enum(['run', 'vendor', 'peer'])),
  /** Paths that show that a project uses this platform. One of them is enough. */
  detect: maybe(z.array(pathShape)),
  /** The folders that it reads skills from. The first is written, unless another platform needs one of the others. */
  skills: z.array(pathShape).check(z.minLength(1)),
  /** How a person starts a skill. Default `/{name}`. */
  invokeSkill: maybe(text),
  commands: maybe(commands),
  agents: maybe(agents),
  rule: maybe(rule),
  mcp: maybe(z.array(mcp)),
  hooks: maybe(z.array(hooks)),
  /** Other files in which the hooks could be switched off. The write policy protects them too. */
  overrides: maybe(z.array(pathShape)),
  /** What the person must do before the client uses the files. */
  todo: maybe(texts),
});

/** Where one coding agent reads its files, as plain data. Pass a record of your own to `install` to add one. */
export type Platform = z.infer<typeof platformShape>;
export type CommandFormat = z.infer<typeof commands>;
export type AgentFormat = z.infer<typeof agents>;
export type McpFormat = z.infer<typeof mcp>;
export type HookFormat = z.infer<typeof hooks>;
export type Syntax = z.infer<typeof syntaxShape>;
