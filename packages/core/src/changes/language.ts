// Finds the language of a change's documents, and its schema's words in that language.

import { readConfig } from '../config/read-config.ts';
import type { Schema } from '../schema/rules/definition.ts';
import { translate } from '../schema/rules/translation.ts';
import type { Session } from '../store/session.ts';
import type { ChangeWithState } from './load-state.ts';

/** Its `language` is the change's own, else the schema's, else the project's. */
export async function schemaInLanguage(session: Session, { loaded, schema, state }: ChangeWithState): Promise<Schema> {
  const chosen = state[schema.state?.languageField ?? ''];
  const language = typeof chosen === 'string' ? chosen : (schema.language ?? (await configuredLanguage(session)));
  return language ? { ...translate(schema, await loaded.layers(language)), language } : schema;
}

/** A broken config is for the calls that need it to refuse. */
async function configuredLanguage(session: Session): Promise<string | undefined> {
  const { parsed } = await readConfig(session);
  return parsed.ok ? parsed.value.language : undefined;
}
