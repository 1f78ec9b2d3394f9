// Collects the skills, commands and subagents to install.

import type { Schema } from '@specrail/core';
import {
  asWarnings,
  DEFAULT_SCHEMA,
  findSchema,
  laterWins,
  readConfig,
  type Session,
  schemaNames,
} from '@specrail/core/internal';
import { builtInContent, type Content } from '@specrail/schemas';
import type { Choices } from './records.ts';

/** The built-in content with the user's own laid over it. `newDefault` is the schema of a set-up made in this call. */
export async function contentFor(session: Session, choices: Choices, newDefault?: string): Promise<Content> {
  const { content: own = {}, language, superpowers } = choices;
  const builtIn = builtInContent(await usableSchemas(session, newDefault), { language, superpowers });
  return {
    skills: laterWins([...builtIn.skills, ...(own.skills ?? [])], ({ name }) => name),
    commands: laterWins([...builtIn.commands, ...(own.commands ?? [])], ({ id }) => id),
    agents: laterWins([...builtIn.agents, ...(own.agents ?? [])], ({ name }) => name),
    rule: own.rule ?? builtIn.rule,
    bootstrap: own.bootstrap ?? builtIn.bootstrap,
  };
}

/** The default comes first, so that its roles win over others of the same name. A broken schema is left out. */
async function usableSchemas(session: Session, newDefault = DEFAULT_SCHEMA): Promise<Schema[]> {
  const { parsed } = await readConfig(session);
  const first = (parsed.ok && parsed.value.schema) || newDefault;
  const schemas: Schema[] = [];
  for (const name of new Set([first, ...(await schemaNames(session))])) {
    const found = await findSchema(session, name);
    if (found.ok) schemas.push({ ...found.value.schema, name: found.value.name });
    else session.note(asWarnings(found.diagnostics));
  }
  return schemas;
}
