// Renders one skill, command or subagent in a platform's format.

import { canonical, type Diagnostic, isRecord, plainText } from '@specrail/core/internal';
import type { Agent, Capability, Command, Skill } from '@specrail/schemas';
import { stringify } from 'yaml';
import { warning } from './codes.ts';
import { BRACED } from './formats.ts';
import type { RenderedFile } from './output.ts';
import type { AgentFormat, CommandFormat, Platform } from './platform.ts';

type Fields = Record<string, unknown>;

/** How the placeholders of a body are spelled in one place. */
export interface Spelling {
  /** Holds `{id}`. */
  invoke: string;
  arguments?: string;
  /** Follows the body. */
  note?: string;
}

/** Skills and rule blocks are shared between platforms, so they hold no platform's own syntax. */
export const NEUTRAL = 'specrail-{id}';

const fill = (template: string, values: Record<string, string>): string =>
  template.replace(/\{(\w+)\}/g, (slot, name: string) => (Object.hasOwn(values, name) ? (values[name] ?? '') : slot));

export const invocation = ({ commands, invokeSkill = '/{name}' }: Platform): string =>
  commands?.invoke ?? fill(invokeSkill, { name: NEUTRAL });

export function spell(body: string, spelling: Spelling): string {
  const spelled = plainText(body).replace(/\{\{(?:arguments|command:([a-z0-9-]+))\}\}/g, (_, id?: string) =>
    id ? fill(spelling.invoke, { id }) : (spelling.arguments ?? '(what the user wrote with this request)'),
  );
  return `${[spelled.trim(), spelling.note].filter(Boolean).join('\n\n')}\n`;
}

/** Fills the text values, and drops those that come out empty. */
function fillFields(fields: Fields, values: Record<string, string>): Fields {
  const filled = Object.entries(fields).map(([key, value]) => [
    key,
    typeof value === 'string' ? canonical(fill(value, values)) : value,
  ]);
  return Object.fromEntries(filled.filter(([, value]) => value !== ''));
}

/** Clients read YAML 1.1 or 1.2, so whatever either would take for another type is quoted. */
export const markdown = (fields: Fields, body: string): string =>
  Object.keys(fields).length === 0
    ? body
    : `---\n${stringify(fields, { lineWidth: 0, compat: 'yaml-1.1', singleQuote: false })}---\n\n${body}`;

function toml(fields: Fields, bodyKey: string, body: string): string {
  // JSON's escapes are TOML's too, but JSON leaves DEL as it is.
  const literal = (value: unknown): string => JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  const lines = body.split('\n').map((line) => literal(line).slice(1, -1));
  const head = Object.entries(fields).map(([key, value]) => `${key} = ${literal(value)}\n`);
  return `${head.join('')}${bodyKey} = """\n${lines.join('\n')}"""\n`;
}

// Clients run or inline what follows these marks before the model sees the text, and none has an escape for them.
const MARKDOWN_EXPANSIONS = /!(?=`)|^[ \t]*```(?=!)/gm;
const BRACE_EXPANSIONS = /[!@](?=\{)/g;
// Qwen Code does not start a subagent whose body names a variable that it lacks.
const VARIABLES = /\$(?=\{[a-z_]\w*\})/gi;

function spaceOut(body: string, marks: RegExp, file: string, notes: Diagnostic[]): string {
  const spaced = body.replace(marks, '$& ');
  if (spaced !== body) {
    const message = 'A space was put into text that the client would otherwise run as a command or expand.';
    notes.push(warning('content-escaped', message, { file, fix: 'Reword the text around "!`", "!{", "@{" or "${".' }));
  }
  return spaced;
}

export function skillFiles(
  skill: Skill,
  folder: string,
  note: string | undefined,
  notes: Diagnostic[],
): RenderedFile[] {
  const path = `${folder}/${skill.name}/SKILL.md`;
  const body = spaceOut(spell(skill.body, { invoke: NEUTRAL, note }), MARKDOWN_EXPANSIONS, path, notes);
  return [
    { path, text: markdown({ name: skill.name, description: canonical(skill.description) }, body) },
    ...Object.entries(skill.files ?? {}).map(([name, text]) => ({
      path: `${folder}/${skill.name}/${name}`,
      text: name.endsWith('.md') ? spell(text, { invoke: NEUTRAL }) : text,
    })),
  ];
}

export function commandFile(
  command: Command,
  format: CommandFormat,
  note: string | undefined,
  notes: Diagnostic[],
): RenderedFile {
  const { id, description, argumentHint: hint = '' } = command;
  const path = fill(format.path, { id });
  const fields = fillFields(format.frontMatter ?? {}, { id, description, hint });
  const spelled = spell(command.body, { ...format, note });
  if (format.format === 'toml')
    return { path, text: toml(fields, 'prompt', spaceOut(spelled, BRACE_EXPANSIONS, path, notes)) };
  const heading = format.format === 'heading' ? `# specrail-${id}\n\n${canonical(description)}\n\n` : '';
  // Gemini's forks keep its placeholder and its marks in Markdown.
  const marks = format.arguments === BRACED.arguments ? BRACE_EXPANSIONS : MARKDOWN_EXPANSIONS;
  return { path, text: markdown(fields, spaceOut(heading + spelled, marks, path, notes)) };
}

const CAPABILITIES: readonly Capability[] = ['read', 'write', 'shell', 'web'];

const withheld = ({ capabilities = CAPABILITIES }: Agent): Capability[] =>
  CAPABILITIES.filter((capability) => !capabilities.includes(capability));

/** The capabilities that an agent should lack, and that this format cannot take away. */
export const unenforced = (agent: Agent, format: AgentFormat): Capability[] =>
  format.tools ? [] : withheld(agent).filter((capability) => !format.without?.[capability]);

export function agentFile(agent: Agent, format: AgentFormat, spelling: Spelling, notes: Diagnostic[]): RenderedFile {
  const { name, description, capabilities } = agent;
  const path = fill(format.path, { name });
  const fields = fillFields(format.frontMatter ?? { name: '{name}', description: '{description}' }, {
    name,
    description,
  });
  if (format.tools && capabilities) {
    const { grants, always, separator } = format.tools;
    const tools = [...capabilities.flatMap((capability) => grants[capability] ?? []), ...always];
    fields.tools = separator ? tools.join(separator) : tools;
  }
  for (const [key, value] of withheld(agent).flatMap((capability) =>
    Object.entries(format.without?.[capability] ?? {}),
  )) {
    const known = fields[key];
    if (Array.isArray(known)) fields[key] = [...new Set(known.concat(value))];
    else fields[key] = isRecord(known) && isRecord(value) ? { ...known, ...value } : value;
  }
  const spelled = spell(agent.body, spelling);
  const body = format.context ? `${spaceOut(spelled, VARIABLES, path, notes)}\n${format.context}\n` : spelled;
  const text = format.format === 'toml' ? toml(fields, 'developer_instructions', body) : markdown(fields, body);
  return { path, text };
}
