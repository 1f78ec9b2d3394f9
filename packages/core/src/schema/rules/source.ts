// The forms in which a schema is given, and the definition that is read from one.

import { entryOf } from '../../base/memo.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, orRefuse, type Result, result } from '../../base/result.ts';
import type { DataSource } from '../../base/shape.ts';
import { type KeyPath, parseYaml } from '../../base/yaml/parse.ts';
import type { Schema, SchemaDefinition } from './definition.ts';
import { preparedOf } from './prepared.ts';
import type { Translation } from './translation.ts';

/** A `schema.yaml` that is parsed only when a change uses it, with the files of its `templates/` folder. */
export interface SchemaFiles {
  name: string;
  yaml: string;
  templates?: Record<string, string>;
  /** By language tag, such as `zh`. Each is called only when the schema's words are wanted in its language. */
  translations?: Record<string, () => Promise<Translation>>;
}

/** A schema in any form that the library accepts. */
export type SchemaSource = SchemaFiles | SchemaDefinition;

/** A definition whose shape is sound, before `extends` is resolved and its names are checked. */
export interface ReadDefinition {
  definition: SchemaDefinition;
  /** Takes ids in place of list positions, since inheritance shifts those. */
  origin: DataSource;
  /** The outcome for each parent that it has been laid over. */
  built: WeakMap<object, Result<Schema>>;
  /** The package's build has checked it, over the prepared schema that it extends. */
  isPrepared?: true;
}

const readCache = new WeakMap<object, Map<string | undefined, Result<ReadDefinition>>>();

export const readOnce = (
  key: object,
  file: string | undefined,
  read: () => Result<ReadDefinition>,
): Result<ReadDefinition> =>
  entryOf(
    entryOf(readCache, key, () => new Map()),
    file,
    read,
  );

export const LISTS_WITH_IDS = ['artifacts', 'phases', 'events', 'roles', 'detect'] as const;

export function definitionAt(definition: SchemaDefinition, { file, lineOf }: DataSource): ReadDefinition {
  const positions = new Map<string, number>();
  for (const kind of LISTS_WITH_IDS)
    for (const [i, { id }] of (definition[kind] ?? []).entries()) positions.set(`${kind}.${id}`, i);
  const byId = ([kind = '', id = '', ...rest]: KeyPath): number | undefined =>
    lineOf?.([kind, positions.get(`${String(kind)}.${String(id)}`) ?? id, ...rest]);
  return { definition, origin: { file, lineOf: byId }, built: new WeakMap() };
}

/** Undefined for a source that the package's build has not prepared. The YAML is parsed only if a diagnostic needs a line of it. */
export function readPrepared(source: SchemaSource, file: string | undefined): Result<ReadDefinition> | undefined {
  const prepared = preparedOf(source);
  if (!prepared) return undefined;
  const lineOf = (path: KeyPath): number | undefined => orRefuse(parseYaml(prepared.yaml, file)).lineOf(path);
  return readOnce(prepared, file, () =>
    result({ ...definitionAt(JSON.parse(prepared.json), { file, lineOf }), isPrepared: true }),
  );
}

export function extendsCycle(chain: readonly string[], { origin }: ReadDefinition): Diagnostic {
  const place = { file: origin.file, line: origin.lineOf?.(['extends']), fix: 'Remove one "extends".' };
  return error('schema-cycle', `Schemas extend each other: ${chain.join(' → ')}.`, place);
}

/** Names the schema in each diagnostic that has no file to tell it by. */
export function inSchema<T>(name: string, outcome: Result<T>): Result<T> {
  const named = (found: Diagnostic): Diagnostic =>
    found.file ? found : { ...found, message: `In the schema "${name}": ${found.message}` };
  return { ...outcome, diagnostics: outcome.diagnostics.map(named) };
}
