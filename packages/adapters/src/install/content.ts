// Collects the skills, commands and subagents to install.

import type { Schema } from '@specrail/core';
import {
  asWarnings,
  DEFAULT_SCHEMA,
  findSchema,
  forLanguage,
  laterWins,
  readConfig,
  type Session,
  schemaNames,
  translate,
} from '@specrail/core/internal';
import { builtInContent, type Content } from '@specrail/schemas';
import type { Choices } from './records.ts';

/** The built-in content with the user's own laid over it. `newDefault` is the schema of a set-up made in this call. */
export async function contentFor(session: Session, choices: Choices, newDefault?: string): Promise<Content> {
  const { content: own = {}, language = await projectLanguage(session), superpowers } = choices;
  const builtIn = builtInContent(await usableSchemas(session, language, newDefault), { language, superpowers });
  return {
    skills: laterWins([...builtIn.skills, ...(own.skills ?? [])], ({ name }) => name),
    commands: laterWins([...builtIn.commands, ...(own.commands ?? [])], ({ id }) => id),
    agents: laterWins([...builtIn.agents, ...(own.agents ?? [])], ({ name }) => name),
    rule: own.rule ?? builtIn.rule,
    bootstrap: own.bootstrap ?? builtIn.bootstrap,
  };
}

/** Skills follow the language of the project's documents, unless one was chosen for them. */
async function projectLanguage(session: Session): Promise<Choices['language']> {
  const { parsed } = await readConfig(session);
  return forLanguage({ zh: 'zh' as const }, (parsed.ok && parsed.value.language) || 'en');
}

/** `config.yaml` is the user's, so an install that finds one only says what it lacks. */
export async function languageTodo(session: Session, { language }: Choices): Promise<string[]> {
  const { file, parsed } = await readConfig(session);
  return language === 'zh' && parsed.ok && parsed.value.language === undefined
    ? [
        `For instructions and templates in Chinese too, add "language: zh" to ${file ?? `${session.env.dir}/config.yaml`}.`,
      ]
    : [];
}

/** The default comes first, so that its roles win over others of the same name. A broken schema is left out. */
async function usableSchemas(session: Session, language?: string, newDefault = DEFAULT_SCHEMA): Promise<Schema[]> {
  const { parsed } = await readConfig(session);
  const first = (parsed.ok && parsed.value.schema) || newDefault;
  const schemas: Schema[] = [];
  for (const name of new Set([first, ...(await schemaNames(session))])) {
    const found = await findSchema(session, name);
    if (found.ok) {
      const layers = language ? await found.value.layers(language) : [];
      schemas.push({ ...translate(found.value.schema, layers), name: found.value.name });
    } else session.note(asWarnings(found.diagnostics));
  }
  return schemas;
}
