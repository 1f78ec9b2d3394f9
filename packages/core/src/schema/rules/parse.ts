// Turns a schema's source into a checked schema.

import { expectString } from '../../base/error.ts';
import { isRecord } from '../../base/json.ts';
import { limits, pastLimit } from '../../base/limits.ts';
import { entryOf } from '../../base/memo.ts';
import { normalizePath } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, fail, isError, orRefuse, type Result, result } from '../../base/result.ts';
import { checkShape, type DataSource } from '../../base/shape.ts';
import { suggest } from '../../base/suggest.ts';
import { type KeyPath, parseYaml } from '../../base/yaml.ts';
import { definitionShape, type Schema, type SchemaDefinition } from './definition.ts';
import { extend, omittable } from './extend.ts';
import type { ArgumentShapes } from './guard-arguments.ts';
import { type Prepared, preparedOf } from './prepared.ts';
import { checkReferences } from './references.ts';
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
  /** The build has checked it, over the prepared schema that it extends. */
  isPrepared?: true;
}

const readCache = new WeakMap<object, Map<string | undefined, Result<ReadDefinition>>>();

const readOnce = (key: object, file: string | undefined, read: () => Result<ReadDefinition>): Result<ReadDefinition> =>
  entryOf(
    entryOf(readCache, key, () => new Map()),
    file,
    read,
  );

export function readDefinition(source: string | SchemaSource, file?: string): Result<ReadDefinition> {
  const yaml = typeof source === 'string' ? source : 'yaml' in source ? source.yaml : undefined;
  if (yaml === undefined) return checkDefinition(source, { file });
  const prepared = typeof source === 'string' ? undefined : preparedOf(source);
  if (prepared) return readOnce(prepared, file, () => readPrepared(prepared, file));
  const parsed = parseYaml(yaml, file);
  if (!parsed.ok) return parsed;
  const { data, lineOf } = parsed.value;
  // Equal texts share one parse, so they share the check too.
  return readOnce(parsed.value, file, () => checkDefinition(data, { file, lineOf }));
}

/** The YAML is parsed only if a diagnostic needs a line of it. */
function readPrepared({ yaml, json }: Prepared, file: string | undefined): Result<ReadDefinition> {
  const lineOf = (path: KeyPath): number | undefined => orRefuse(readDefinition(yaml, file)).origin.lineOf?.(path);
  return result({ definition: JSON.parse(json), origin: { file, lineOf }, built: new WeakMap(), isPrepared: true });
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
  const positions = new Map<string, number>();
  for (const kind of ['artifacts', 'phases', 'events', 'roles', 'detect'] as const) {
    for (const [i, { id }] of (definition[kind] ?? []).entries()) {
      const place = positions.has(`${kind}.${id}`) && { file, line: lineOf?.([kind, i]), fix: 'Give each its own id.' };
      if (place) diagnostics.push(error('schema-duplicate', `"${id}" stands twice in ${kind}.`, place));
      positions.set(`${kind}.${id}`, i);
    }
  }
  const byId = ([kind = '', id = '', ...rest]: KeyPath): number | undefined =>
    lineOf?.([kind, positions.get(`${String(kind)}.${String(id)}`) ?? id, ...rest]);
  return result({ definition, origin: { file, lineOf: byId }, built: new WeakMap() }, diagnostics);
}

const checks = new WeakMap<Schema, Result<Schema>>();

/** The schemas that are made of prepared definitions alone, and so are just as the build checked them. */
const proven = new WeakSet<Schema>();

export const isProven = (schema: Schema): boolean => proven.has(schema);

/** Checks the names in a built schema, and what it gives to its guards. */
export const checkBuilt = (schema: Schema, { origin }: ReadDefinition, shapes: ArgumentShapes): Result<Schema> =>
  entryOf(checks, schema, () => result(schema, isProven(schema) ? [] : checkReferences(schema, origin, shapes)));

/** Resolves a definition against its parent, and fills in the defaults. `checkBuilt` is the next step. */
export function buildSchema(read: ReadDefinition, parent: Schema | undefined): Result<Schema> {
  return entryOf(read.built, parent ?? read, () => {
    const { file, lineOf } = read.origin;
    const diagnostics: Diagnostic[] = [];
    const { omit = [], ...own } = read.definition;
    const inherited = parent ? omittable(parent) : [];
    for (const id of omit.filter((entry) => !inherited.includes(entry))) {
      diagnostics.push(
        error('schema-reference', `There is no inherited "${id}" to omit.`, {
          file,
          line: lineOf?.(['omit']),
          fix: suggest(id, inherited),
        }),
      );
    }
    const merged = parent ? extend(parent, read.definition) : own;
    const required = <T>(value: T | undefined, fix: string, ...path: string[]): T => {
      if (value === undefined)
        diagnostics.push(
          error('field-invalid', `"${path.join('.')}" is missing.`, { file, line: lineOf?.(path), fix }),
        );
      return value as T;
    };
    const { artifacts = [], events = [], apply } = merged;
    required(artifacts[0], 'List at least one artifact, with an "id" and what it "generates".', 'artifacts');
    const schema: Schema = {
      ...merged,
      version: merged.version ?? 1,
      artifacts: artifacts.map((artifact) => ({
        ...artifact,
        generates: tidyPath(
          required(artifact.generates, 'Name the file, such as "notes.md".', 'artifacts', artifact.id, 'generates') ??
            '',
        ),
        ...(artifact.template && { template: tidyPath(artifact.template) }),
        description: artifact.description ?? '',
        requires: [...new Set(artifact.requires)],
      })),
      ...(apply?.tracks && { apply: { ...apply, tracks: tidyPath(apply.tracks) } }),
      phases: merged.phases ?? [],
      events: events.map((event) => ({
        ...event,
        from: [required(event.from, 'Name the phase that it leaves.', 'events', event.id, 'from')].flat(),
        to: required(event.to, 'Name the phase that it enters.', 'events', event.id, 'to'),
      })),
      roles: merged.roles ?? [],
    };
    if (diagnostics.some(isError)) return fail(diagnostics);
    const whole = frozen(schema);
    if (read.isPrepared && (!parent || proven.has(parent))) proven.add(whole);
    return result(whole);
  });
}

const tidyPath = (path: string): string => normalizePath(path) ?? path;

/** Schemas are shared between calls and projects, so a caller must not be able to change one. */
function frozen<T>(value: T): T {
  const copy = structuredClone(value);
  const freeze = (part: unknown): void => {
    if (typeof part === 'object' && part !== null) Object.values(Object.freeze(part)).forEach(freeze);
  };
  freeze(copy);
  return copy;
}

/** Options of `parseSchema`. */
export interface ParseSchemaOptions {
  /** The name to give in diagnostics. */
  file?: string;
  /** The schemas that `extends` may name, such as `builtInSchemas`. */
  schemas?: readonly SchemaSource[];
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
