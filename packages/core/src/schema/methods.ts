// The methods that list and show schemas.

import { defined, orRefuse, type Result } from '../base/result.ts';
import type { Environment } from '../store/environment.ts';
import { read, readEach, type Session } from '../store/session.ts';
import { findSchema, loadSchema, schemaNames } from './catalog.ts';
import { graphOf } from './rules/graph.ts';
import type { SchemaIds, TypedSchema } from './rules/ids.ts';
import { exportedFiles } from './write-copy.ts';

/** One row of `listSchemas`. */
export interface SchemaSummary {
  name: string;
  description?: string;
  /** Absent for a schema that the caller supplied. */
  path?: string;
  /** In build order. */
  artifacts: string[];
  phases: string[];
}

export interface SchemaMethods<Ids extends SchemaIds = SchemaIds> {
  /** The project's schemas and the supplied ones. One that does not load is a warning. */
  listSchemas(): Promise<Result<SchemaSummary[]>>;
  /** A schema with `extends` resolved. */
  showSchema(name: Ids['name']): Promise<Result<TypedSchema<Ids>>>;
  /** The files of a schema's folder in the form that the OpenSpec CLI loads, templates included. */
  exportSchema(name: Ids['name']): Promise<Result<Record<string, string>>>;
}

async function summaryOf(session: Session, name: string): Promise<SchemaSummary> {
  const { schema, file } = await loadSchema(session, name);
  const ids = (list: { id: string }[]): string[] => list.map(({ id }) => id);
  const { description, phases } = schema;
  return defined({ name, description, path: file, artifacts: ids(graphOf(schema).order), phases: ids(phases) });
}

export const methods = (env: Environment): SchemaMethods => ({
  listSchemas: () =>
    read(env, async (session) => readEach(session, await schemaNames(session), (name) => summaryOf(session, name))),
  showSchema: (name) => read(env, async (session) => orRefuse(await findSchema(session, name), session.notes).schema),
  exportSchema: (name) => read(env, async (session) => exportedFiles(await loadSchema(session, name))),
});
