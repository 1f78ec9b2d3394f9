// Builds the skills, commands, subagents and rule for a set of schemas.

import { type Schema, SpecrailError, unwrap } from '@specrail/core';
import { bullets, expectOptions, frontMatterOf, isSlug, readFrontMatter, sha256 } from '@specrail/core/internal';
import { COMMANDS, GUIDES, LOAD_SENTENCES, METHOD_SKILLS, OWN_SKILLS, ROLES, TEMPLATES } from './content-files.ts';
import { capabilitiesOf, phaseRule, plain, roleSlots, workflowSlots } from './content-schema.ts';
import type { Agent, Command, Content } from './content-types.ts';
import { PHRASES } from './phrases.ts';
import { FILES as CHINESE } from './zh/content-files.ts';

/** Options of `builtInContent`. */
export interface ContentOptions {
  /** The language of the skills, guides, commands, subagents and rule: `en` or `zh`. The default is `en`, but `install` follows `language` in `config.yaml`. */
  language?: 'en' | 'zh';
  /** Leaves out the method skills, for a user who has Superpowers' own under the same names. */
  superpowers?: boolean;
}

type Slots = Record<string, string>;
type Document = Omit<Agent, 'name'> & Pick<Command, 'argumentHint'>;

const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;

/**
 * The skills, commands, subagents and rule for these schemas. It is pure. Each schema gets a skill, each preset
 * that it lists a command, and each role a subagent. Where two schemas share a name, the first has it.
 */
export function builtInContent(schemas: readonly Schema[], options: ContentOptions = {}): Content {
  expectOptions(options, { language: 'any', superpowers: 'flag' });
  const { language = 'en', superpowers = false } = options;
  if (!Object.hasOwn(LOAD_SENTENCES, language))
    throw new SpecrailError('misuse', `"language" must be "en" or "zh", not "${language}".`);

  const say = PHRASES[language];
  const asset = (path: string, english: string): string => (language === 'zh' && CHINESE[`${path}.md`]) || english;
  // One pass, so that what goes into a slot is never read as a slot. The renderer's placeholders stay.
  const fill = (text: string, slots: Slots): string =>
    text.replace(/\{\{(?:load:([^{}]+)|(\w+))\}\}/g, (whole, skill?: string, slot = '') =>
      skill ? fill(LOAD_SENTENCES[language].trim(), { skill }) : (slots[slot] ?? whole),
    );
  const document = (file: string, slots: Slots = {}): Document => {
    const fields = unwrap(readFrontMatter(file)) as Document;
    const afterFence = file.indexOf('\n', frontMatterOf(file)?.end);
    const description = fill(fields.description, slots)
      .trim()
      .slice(0, MAX_DESCRIPTION)
      .replace(/\p{Surrogate}$/u, '');
    return { ...fields, description, body: fill(file.slice(afterFence), slots).trim() };
  };

  const distinct = firstOfEach(schemas, ({ name }) => name);
  const workflows = bullets(distinct.map(({ name }) => `${plain(name)}: \`${workflowSkill(name)}\``));
  const guides = Object.entries(GUIDES).map(([name, text]) => [`references/${name}.md`, asset(`guides/${name}`, text)]);
  const skills = [
    ...Object.entries({ ...OWN_SKILLS, ...(!superpowers && METHOD_SKILLS) }).map(([name, file]) => ({
      name,
      ...document(asset(`skills/${name}`, file), { workflows }),
      ...(name === 'engineering-guides' && { files: Object.fromEntries(guides) }),
    })),
    ...distinct.map((schema) => ({
      name: workflowSkill(schema.name),
      ...document(asset('skills/workflow', TEMPLATES.workflow), workflowSlots(schema, say)),
    })),
  ];
  const commands = [
    ...Object.entries(COMMANDS).map(([id, file]) => ({ id, ...document(asset(`commands/${id}`, file)) })),
    ...presetsOf(distinct).map(([id, schema]) => ({
      id,
      ...document(asset('commands/preset', TEMPLATES.preset), { ...workflowSlots(schema, say), preset: id }),
    })),
  ];
  const generalists = Object.entries(ROLES).map(([name, file]) => ({
    name,
    ...document(asset(`roles/${name}`, file)),
  }));
  // Hooks know a role by the subagent's name, so a role whose id cannot be one gets no subagent.
  const roles = distinct.flatMap((schema) =>
    schema.roles
      .filter(({ id }) => isSlug(id, MAX_NAME))
      .map((role) => ({
        name: role.id,
        ...document(asset('roles/schema-role', TEMPLATES.role), roleSlots(role, schema, say)),
        capabilities: capabilitiesOf(role),
      })),
  );
  const agents = [...generalists.map((agent) => withRole(agent, roles)), ...roles];
  const phases = bullets(distinct.filter((schema) => schema.phases.length > 0).map((schema) => phaseRule(schema, say)));
  return {
    skills,
    commands: firstOfEach(commands, ({ id }) => id),
    agents: firstOfEach(agents, ({ name }) => name),
    rule: fill(asset('rules/rule', TEMPLATES.rule), { phases }).trim(),
    bootstrap: document(asset('skills/using-specrail', OWN_SKILLS['using-specrail'])).body,
  };
}

/** Skills rely on the built-in subagents, so a schema's role of the same name adds to one and does not replace it. */
function withRole(agent: Agent, roles: readonly Agent[]): Agent {
  const role = roles.find(({ name }) => name === agent.name);
  if (!role) return agent;
  const capabilities = [...new Set([agent, role].flatMap((one) => one.capabilities ?? []))];
  return { ...agent, body: `${agent.body}\n\n${role.body}`, capabilities };
}

function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

/** A schema's name that no skill could have is cut to what fits, with a hash to tell it from others. */
function workflowSkill(schema: string): string {
  const name = `workflow-${schema}`;
  if (isSlug(name, MAX_NAME)) return name;
  const words = name
    .toLowerCase()
    .slice(0, 48)
    .split(/[^a-z0-9]+/);
  return [...words.filter(Boolean), sha256(schema).slice(0, 8)].join('-');
}

/** The workflows that the schemas let a change pick, each under the value that picks it. */
function presetsOf(schemas: readonly Schema[]): [string, Schema][] {
  return schemas
    .flatMap(({ state }) => Object.entries(state?.workflows?.schemas ?? {}))
    .filter(([id]) => isSlug(id, MAX_NAME - 'specrail-'.length))
    .flatMap(([id, target]) =>
      schemas.filter(({ name }) => name === target).map((schema): [string, Schema] => [id, schema]),
    );
}
