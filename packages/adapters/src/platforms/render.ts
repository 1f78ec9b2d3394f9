// Turns skills, commands, subagents and the rule into each platform's files and settings.

import {
  checkShape,
  type Diagnostic,
  defined,
  entryOf,
  expectOptions,
  fail,
  laterWins,
  quoteAll,
  type Result,
  result,
} from '@specrail/core/internal';
import type { Content, Skill } from '@specrail/schemas';
import { BIN } from '../hooks/installed.ts';
import { info, warning } from './codes.ts';
import { contentShape } from './content.ts';
import { agentFile, commandFile, invocation, markdown, NEUTRAL, skillFiles, spell, unenforced } from './documents.ts';
import { AGENTS_MD } from './formats.ts';
import type { RenderedFile, RenderedSettings, Rendering, Setting } from './output.ts';
import type { Platform } from './platform.ts';
import { type PlatformChoice, resolvePlatforms } from './platforms.ts';
import { hookSettings, mcpSettings, pluginFile } from './registration.ts';

/** What to leave out of a rendering. */
export interface RenderOptions {
  /** Whether hooks are registered. Default true. */
  hooks?: boolean;
  /** Whether the MCP server is registered. Without it, agents call the tools through their shell. Default true. */
  mcp?: boolean;
}

const SHELL_NOTE =
  `If specrail's tools are not among yours, run \`node ${BIN}/server.mjs call\` in the project root, with one call as ` +
  `JSON on standard input: \`{"tool":"status","input":{}}\`. \`node ${BIN}/server.mjs list\` describes each tool.`;

const noteFor = (readers: Platform[]): string | undefined =>
  readers.every(({ mcp }) => mcp?.length) ? undefined : SHELL_NOTE;

/**
 * The files and settings that give these platforms the content. It is pure. Platforms are rendered together, so
 * that what they share comes out once. What a platform cannot do is among the diagnostics.
 */
export function render<Name extends string>(
  choices: readonly PlatformChoice<Name>[],
  content: Content,
  options: RenderOptions = {},
): Result<Rendering> {
  expectOptions(options, { hooks: 'flag', mcp: 'flag' });
  const resolved = resolvePlatforms(choices);
  const checked = checkShape(contentShape, content);
  const notes = [...resolved.diagnostics, ...checked.diagnostics];
  if (!resolved.ok || !checked.ok) return fail(notes);
  for (const platform of resolved.value) notes.push(...gaps(platform, content));
  const targets = resolved.value.map((platform) => ({
    ...platform,
    ...(options.hooks === false && { hooks: [] }),
    ...(options.mcp === false && { mcp: [] }),
  }));
  const files = [
    ...skills(targets, content, notes),
    ...targets.flatMap((platform) => ownFiles(platform, content, notes)),
  ];
  const blocks = targets.flatMap(({ rule = AGENTS_MD }) => {
    if (!rule.block || !content.rule.trim()) return [];
    const text = spell(content.rule, { invoke: NEUTRAL, note: noteFor(targets) });
    return defined({ path: rule.path, text, firstOf: rule.firstOf, readsBytes: rule.readsBytes });
  });
  return result(
    {
      files: laterWins(files, ({ path }) => path),
      blocks: laterWins(blocks, (block) => JSON.stringify(block)),
      settings: settings(targets),
      todo: targets.flatMap(({ name, todo = [] }) => todo.map((step) => `${name}: ${step}`)),
    },
    notes,
  );
}

/** A client that finds a skill in two folders lists it twice or warns, so each gets as few as will do. */
function skills(targets: Platform[], content: Content, notes: Diagnostic[]): RenderedFile[] {
  const readers = new Map<string, Platform[]>();
  for (const platform of targets.toSorted((a, b) => a.skills.length - b.skills.length)) {
    const folder = platform.skills.find((one) => readers.has(one)) ?? (platform.skills[0] as string);
    entryOf(readers, folder, () => []).push(platform);
  }
  const commandSkills = content.commands
    .map(({ id, description, body }): Skill => ({ name: `specrail-${id}`, description, body }))
    .filter(({ name }) => !content.skills.some((skill) => skill.name === name));
  return [...readers].flatMap(([folder, sharing]) =>
    [...content.skills, ...(sharing.every(({ commands }) => commands) ? [] : commandSkills)].flatMap((skill) =>
      skillFiles(skill, folder, noteFor(sharing), notes),
    ),
  );
}

function ownFiles(platform: Platform, content: Content, notes: Diagnostic[]): RenderedFile[] {
  const { commands, agents, rule, hooks = [] } = platform;
  const spelling = { invoke: invocation(platform), note: noteFor([platform]) };
  const files = hooks.filter(({ layout }) => layout === 'plugin').map(pluginFile);
  const add = (file: RenderedFile, { maxCharacters = Infinity }: { maxCharacters?: number }): void => {
    files.push(file);
    if (file.text.length <= maxCharacters) return;
    const message = `This has ${file.text.length} characters, and ${platform.name} takes ${maxCharacters}.`;
    notes.push(warning('platform-size', message, { file: file.path, fix: 'Move part of the text to a skill.' }));
  };
  if (commands)
    for (const command of content.commands) add(commandFile(command, commands, spelling.note, notes), commands);
  if (agents) for (const agent of content.agents) add(agentFile(agent, agents, spelling, notes), agents);
  if (rule && !rule.block && content.rule.trim()) {
    add({ path: rule.path, text: markdown(rule.frontMatter ?? {}, spell(content.rule, spelling)) }, rule);
  }
  return files;
}

function settings(targets: Platform[]): RenderedSettings[] {
  const byPath = new Map<string, RenderedSettings>();
  for (const { mcp = [], hooks = [] } of targets) {
    for (const one of [
      ...mcp.flatMap(mcpSettings),
      ...hooks.filter(({ layout }) => layout !== 'plugin').flatMap(hookSettings),
    ]) {
      const known = byPath.get(one.path);
      byPath.set(one.path, known ? mergeSettings(known, one) : one);
    }
  }
  return [...byPath.values()];
}

/** An entry that two platforms read has the fields of both, such as the time limit that one of them needs. */
function mergeSettings(first: RenderedSettings, second: RenderedSettings): RenderedSettings {
  const byPlace = new Map<string, Setting>();
  for (const entry of [...first.entries, ...second.entries]) {
    const place = JSON.stringify([entry.keys, entry.marker]);
    byPlace.set(place, { ...entry, value: Object.assign({}, byPlace.get(place)?.value, entry.value) });
  }
  return defined({
    ...first,
    ...second,
    entries: [...byPlace.values()],
    joinsOnly: first.joinsOnly && second.joinsOnly,
  });
}

function gaps({ name, hooks, mcp, commands, agents, rule }: Platform, content: Content): Diagnostic[] {
  const loose = new Set(agents && content.agents.flatMap((agent) => unenforced(agent, agents)));
  const found = [
    !hooks?.length && 'gets no hooks, so nothing stops a write in the wrong phase before the next transition',
    !mcp?.length && 'has no known project file for MCP servers, so agents call the tools through their shell',
    !commands && content.commands.length > 0 && 'has no command files, so it gets the commands as skills',
    !agents && content.agents.length > 0 && 'gets no subagents',
    loose.size > 0 &&
      `cannot take ${quoteAll(loose)} away from a subagent, so those subagents can use more than they need`,
    !rule && content.rule.trim() && 'has no known rule file, so the rule is in AGENTS.md, which it may not read',
  ];
  return found.flatMap((gap) => (gap ? info('platform-unsupported', `${name} ${gap}.`) : []));
}
