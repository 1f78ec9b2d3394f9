// Turns a schema's source into a checked schema.

import { expectString } from '../../base/error.ts';
import { isRecord } from '../../base/json.ts';
import { limits, pastLimit } from '../../base/limits.ts';
import { entryOf } from '../../base/memo.ts';
import { error } from '../../base/report.ts';
import { fail, type Result, result } from '../../base/result.ts';
import { checkShape, type DataSource } from '../../base/shape.ts';
import { suggest } from '../../base/suggest.ts';
import { type KeyPath, parseYaml } from '../../base/yaml/parse.ts';
import { buildSchema, isProven } from './build.ts';
import { definitionShape, type Schema } from './definition.ts';
import type { ArgumentShapes } from './guard-arguments.ts';
import { checkReferences } from './references.ts';
import {
  definitionAt,
  extendsCycle,
  inSchema,
  LISTS_WITH_IDS,
  type ReadDefinition,
  readOnce,
  readPrepared,
  type SchemaSource,
} from './source.ts';

export function readDefinition(source: string | SchemaSource, file?: string): Result<ReadDefinition> {
  const yaml = typeof source === 'string' ? source : 'yaml' in source ? source.yaml : undefined;
  if (yaml === undefined) return checkDefinition(source, { file });
  const prepared = typeof source === 'string' ? undefined : readPrepared(source, file);
  if (prepared) return prepared;
  const parsed = parseYaml(yaml, file);
  if (!parsed.ok) return parsed;
  const { data, lineOf } = parsed.value;
  // Equal texts share one parse, so they share the check too.
  return readOnce(parsed.value, file, () => checkDefinition(data, { file, lineOf }));
}

/** Without one of these keys a schema allows more, so it must not load with one misspelt. */
const RESTRICTING = `extends phases events approvals archive guards with hostOnly rework final write writes deny protect
  after role checks verdict blockingFindings headings settled frontMatter data owner values covers source
  agentReport people count notBy fixedTasks`.split(/\s+/);

// An artifact's `requires` only orders the writing, and a schema that the OpenSpec CLI loads should load here.
const isRestricting = (path: KeyPath): boolean =>
  RESTRICTING.includes(String(path.at(-1))) || (path.at(-2) === 'write' && path.at(-1) === 'requires');

function checkDefinition(data: unknown, origin: DataSource): Result<ReadDefinition> {
  const { file, lineOf } = origin;
  if (isRecord(data) && Array.isArray(data.artifacts) && data.artifacts.length > limits.artifacts) {
    return fail([pastLimit('artifacts', 'The number of artifacts', file, lineOf?.(['artifacts']))]);
  }
  const checked = checkShape(definitionShape, data, origin, isRestricting);
  if (!checked.ok) return checked;
  const definition = checked.value;
  const diagnostics = [...checked.diagnostics];
  const seen = new Set<string>();
  for (const kind of LISTS_WITH_IDS) {
    for (const [i, { id }] of (definition[kind] ?? []).entries()) {
      if (seen.has(`${kind}.${id}`)) {
        const place = { file, line: lineOf?.([kind, i]), fix: 'Give each its own id.' };
        diagnostics.push(error('schema-duplicate', `"${id}" stands twice in ${kind}.`, place));
      }
      seen.add(`${kind}.${id}`);
    }
  }
  return result(definitionAt(definition, origin), diagnostics);
}

const checks = new WeakMap<Schema, Result<Schema>>();

/** Checks the names in a built schema, and what it gives to its guards. */
export const checkBuilt = (schema: Schema, { origin }: ReadDefinition, shapes: ArgumentShapes): Result<Schema> =>
  entryOf(checks, schema, () => result(schema, isProven(schema) ? [] : checkReferences(schema, origin, shapes)));

/** Options of `parseSchema`. */
export interface ParseSchemaOptions {
  /** The name to give in diagnostics. */
  file?: string;
  /** The schemas that `extends` may name, such as `builtInSchemas`. */
  schemas?: readonly SchemaSource[];
}

/** Reads a schema outside any project, with the schemas that it extends. */
export function resolveSchema(
  yaml: string | SchemaSource,
  { file, schemas = [] }: ParseSchemaOptions,
  shapes: ArgumentShapes,
): Result<Schema> {
  if (!isRecord(yaml)) expectString(yaml, 'The schema');
  const resolve = (source: string | SchemaSource, chain: string[]): Result<Schema> => {
    const read = readDefinition(source, chain.length === 0 ? file : undefined);
    if (!read.ok) return read;
    const parentName = read.value.definition.extends;
    let parent: Schema | undefined;
    if (parentName !== undefined) {
      if (chain.includes(parentName)) return fail([extendsCycle([...chain, parentName], read.value)]);
      const found = schemas.find(({ name }) => name === parentName);
      const fix =
        schemas.length > 0
          ? suggest(
              parentName,
              schemas.map(({ name }) => name),
            )
          : 'Pass it in the "schemas" option.';
      const place = { file: read.value.origin.file, line: read.value.origin.lineOf?.(['extends']), fix };
      const resolved = found
        ? inSchema(parentName, resolve(found, [...chain, parentName]))
        : fail([error('schema-unknown', `There is no schema "${parentName}" to extend.`, place)]);
      if (!resolved.ok) return resolved;
      parent = resolved.value;
    }
    const built = buildSchema(read.value, parent);
    const checked = built.ok ? checkBuilt(built.value, read.value, shapes) : built;
    return { ...checked, diagnostics: [...read.diagnostics, ...checked.diagnostics] };
  };
  return resolve(yaml, []);
}
