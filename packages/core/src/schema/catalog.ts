// Finds schemas by name, in the project and among those supplied.

import { expectString } from '../base/error.ts';
import { onDemand } from '../base/memo.ts';
import { error } from '../base/report.ts';
import {
  asList,
  attempt,
  catchRefusal,
  type Diagnostic,
  fail,
  orRefuse,
  type Result,
  refuse,
  result,
} from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { stripBom } from '../base/text.ts';
import { type KeyPath, parseYaml } from '../base/yaml/parse.ts';
import { guardsFor } from '../store/feature.ts';
import type { Session } from '../store/session.ts';
import { buildSchema, isProven } from './rules/build.ts';
import { isCopy } from './rules/copy-mark.ts';
import type { Artifact, Schema, SchemaDefinition } from './rules/definition.ts';
import { extendsCycle, inSchema, type ReadDefinition, readPrepared, type SchemaSource } from './rules/source.ts';
import { forLanguage, type Layer, type Translation } from './rules/translation.ts';

/** The one schema that the OpenSpec CLI ships, and the default of the folder format. */
export const DEFAULT_SCHEMA = 'spec-driven';

export interface LoadedSchema {
  /** The name that it is found by, which for a project's schema is its folder's. */
  name: string;
  schema: Schema;
  /** Absent for a schema that the caller supplied. */
  file?: string;
  /** The project's own files behind it and the schemas that it extends. */
  ownFiles: string[];
  /** The line of a key in that file. Lists with ids are addressed by id. */
  lineOf(path: KeyPath): number | undefined;
  /** The project's own file wins in every language. */
  template(name: string, language?: string): Promise<string | null>;
  /** This schema and those that it extends, each with its translation. */
  layers(language: string): Promise<Layer[]>;
}

export const schemasFolder = (session: Session): string => `${session.env.dir}/schemas`;

/** One that cannot be reached is named too, so that it is refused where it is used and hides no other. */
export async function projectSchemaNames(session: Session): Promise<string[]> {
  const names: string[] = [];
  for (const { name } of await session.files.list(schemasFolder(session))) {
    if (name[0] === '.') continue;
    const kind = await attempt(() => session.files.kind(`${schemasFolder(session)}/${name}/schema.yaml`));
    if (!kind.ok || kind.value) names.push(name);
  }
  return names;
}

export async function schemaNames(session: Session): Promise<string[]> {
  return [...new Set([...(await projectSchemaNames(session)), ...session.env.schemas.map(({ name }) => name)])].sort();
}

/** Finds a schema in the project, else among those supplied. `place` is where the name came from. */
export function findSchema(
  session: Session,
  name: string,
  place: Pick<Diagnostic, 'file' | 'line'> = {},
): Promise<Result<LoadedSchema>> {
  expectString(name, 'The schema name');
  const found = session.once(`schema ${name}`, () => resolve(session, name.replace(/\.ya?ml$/, ''), []));
  return found.then((outcome) => outcome ?? unknown(session, name, place));
}

export const loadSchema = async (
  session: Session,
  name: string,
  place?: Pick<Diagnostic, 'file' | 'line'>,
): Promise<LoadedSchema> => orRefuse(await findSchema(session, name, place));

/** A misspelt key may have been meant as a guard, so the calls that rely on a schema's rules say so too. */
export async function noteUnknownKeys(session: Session, { name }: LoadedSchema): Promise<void> {
  session.note((await findSchema(session, name)).diagnostics.filter(({ code }) => code === 'unknown-key'));
}

/** The line of a key in a YAML file, for a diagnostic. */
export async function lineIn(session: Session, file: string | undefined, key: KeyPath): Promise<number | undefined> {
  const yaml = parseYaml((file && (await session.files.text(file))) || '');
  return yaml.ok ? yaml.value.lineOf(key) : undefined;
}

async function unknown(
  session: Session,
  name: string,
  { file, line }: Pick<Diagnostic, 'file' | 'line'>,
): Promise<Result<never>> {
  const names = await schemaNames(session);
  const fix =
    names.length > 0
      ? `${suggest(name, names)} A schema of your own must be the file ${schemasFolder(session)}/${name.replace(/\.ya?ml$/, '')}/schema.yaml.`
      : 'Give createProject "schemas", such as specrail/schemas\' builtInSchemas.';
  const place = { file, line: line ?? (await lineIn(session, file, ['schema'])), fix };
  return fail([error('schema-unknown', `There is no schema "${name}".`, place)]);
}

interface Found {
  source: SchemaSource;
  file?: string;
}

/** Reads the project's files as they were at some time. */
export type TextSource = (path: string) => Promise<string | null>;

/** A schema as other versions of the project's files made it. Undefined where they make none. */
export async function schemaAsIn(session: Session, name: string, textOf: TextSource): Promise<Schema | undefined> {
  const found = await resolve(session, name, [], 0, textOf);
  return found?.ok ? found.value.schema : undefined;
}

/** Every schema of this name, the one that governs first. */
async function sourcesOf(
  session: Session,
  name: string,
  textOf: TextSource = (path) => session.files.text(path),
): Promise<Found[]> {
  const supplied = session.env.schemas.filter((source) => source.name === name).map((source) => ({ source }));
  const file = `${schemasFolder(session)}/${name}/schema.yaml`;
  const yaml = /^\.|[\\/\0]|^$/.test(name) ? null : await textOf(file);
  // An untouched export is only the CLI's copy, so the schema that it was made from still governs.
  const isOwn = yaml !== null && !(supplied.length > 0 && isCopy(yaml, yaml));
  return isOwn ? [{ source: { name, yaml }, file }, ...supplied] : supplied;
}

/** The built-in schemas need none of this, since the build has read and checked them. */
const parsing = onDemand(() => import('./rules/parse.ts'));

const definitionIn = async (source: SchemaSource, file: string | undefined): Promise<Result<ReadDefinition>> =>
  readPrepared(source, file) ?? (await parsing()).readDefinition(source, file);

const checked = async ({ env }: Session, schema: Schema, read: ReadDefinition): Promise<Result<Schema>> =>
  isProven(schema) ? result(schema) : (await parsing()).checkBuilt(schema, read, await guardsFor(env, schema));

/** `hidden` is how many schemas of this name to pass over, since a schema may extend the one that it hides. */
function resolve(
  session: Session,
  name: string,
  chain: string[],
  hidden = 0,
  textOf?: TextSource,
): Promise<Result<LoadedSchema> | null> {
  return catchRefusal(async () => {
    const sources = await sourcesOf(session, name, textOf);
    if (!sources[hidden]) return null;
    const { source, file } = sources[hidden];
    const notes: Diagnostic[] = [];
    const read = orRefuse(inSchema(name, await definitionIn(source, file)), notes);
    const lineOf = (path: KeyPath): number | undefined => read.origin.lineOf?.(path);
    const parentName = read.definition.extends;
    let parent: LoadedSchema | undefined;
    if (parentName !== undefined) {
      const hides = parentName === name && hidden + 1 < sources.length;
      if (!hides && [...chain, name].includes(parentName)) refuse(extendsCycle([...chain, name, parentName], read));
      parent = orRefuse(
        (await resolve(session, parentName, hides ? chain : [...chain, name], hides ? hidden + 1 : 0, textOf)) ??
          inSchema(name, await unknown(session, parentName, { file, line: lineOf(['extends']) })),
      );
    }
    const whole = buildSchema(read, parent?.schema);
    const built = inSchema(name, whole.ok ? await checked(session, whole.value, read) : whole);
    if (!built.ok) refuse([...notes, ...built.diagnostics]);
    const template = async (path: string, language?: string): Promise<string | null> => {
      const own = hidden > 0 ? null : await ownFile(session, name, `templates/${path}`, file !== undefined);
      const supplied = [
        (await translationOf(source, language))?.templates,
        source.templates,
        read.definition.templates,
      ];
      const inline = supplied.find((given) => given && Object.hasOwn(given, path));
      return own ?? inline?.[path] ?? (await parent?.template(path, language)) ?? null;
    };
    const layers = async (language: string): Promise<Layer[]> => {
      const yaml = (await translationOf(source, language))?.yaml;
      const translated = yaml ? orRefuse(inSchema(name, (await parsing()).readDefinition(yaml))).definition : undefined;
      return [{ own: read.definition, translated }, ...((await parent?.layers(language)) ?? [])];
    };
    const ownFiles = [...asList(file), ...(parent?.ownFiles ?? [])];
    return result({ name, schema: built.value, file, ownFiles, lineOf, template, layers }, [
      ...notes,
      ...built.diagnostics,
    ]);
  });
}

const translationOf = (source: SchemaSource, language?: string): Promise<Translation> | undefined =>
  language && 'yaml' in source ? forLanguage(source.translations ?? {}, language)?.() : undefined;

/** The schemas that keep a change's state in a file of this name. Only those that mention it are parsed. */
export function schemasKeeping(session: Session, fileName: string): Promise<LoadedSchema[]> {
  const keeps = ({ state }: SchemaDefinition): boolean => asList(state?.file).includes(fileName);
  return session.once(`keepers ${fileName}`, async () => {
    const keepers: LoadedSchema[] = [];
    const own = await projectSchemaNames(session);
    const unreached: Diagnostic[] = [];
    const mentions = (source: SchemaSource): boolean =>
      'yaml' in source ? source.yaml.includes(fileName) : keeps(source);
    const supplied = session.env.schemas.filter(mentions).map(({ name }) => name);
    for (const name of [...new Set([...own, ...supplied])].sort()) {
      const found = await attempt(() => sourcesOf(session, name));
      const source = found.ok ? found.value[0]?.source : undefined;
      unreached.push(...found.diagnostics.filter(({ code }) => code === 'path-outside'));
      if (!source || !mentions(source)) continue;
      const loaded = await findSchema(session, name);
      // Passing over a broken keeper would let its changes run with no phases at all.
      if (!loaded.ok && (!('yaml' in source) || /\bworkflows:/.test(source.yaml))) refuse(loaded.diagnostics);
      if (loaded.ok && loaded.value.schema.state?.workflows && keeps(loaded.value.schema)) keepers.push(loaded.value);
    }
    // A schema that cannot be reached may be the keeper.
    return keepers.length === 0 && unreached.length > 0 ? refuse(unreached) : keepers;
  });
}

/** A file in the project's folder for a schema. An untouched export counts only with `orCopy`. */
export async function ownFile(session: Session, name: string, path: string, orCopy = false): Promise<string | null> {
  const folder = `${schemasFolder(session)}/${name}`;
  const text = await session.files.text(`${folder}/${path}`);
  return text === null || orCopy || !isCopy(text, (await session.files.text(`${folder}/schema.yaml`)) ?? '')
    ? text
    : null;
}

export async function templateOf(
  loaded: LoadedSchema,
  { id, template }: Artifact,
  language?: string,
): Promise<Result<string>> {
  const text = template === undefined ? '' : await loaded.template(template, language);
  if (text !== null) return result(stripBom(text));
  const fix = `Add templates/${template} beside the schema, or remove the "template" key.`;
  const place = { file: loaded.file, line: loaded.lineOf(['artifacts', id, 'template']), fix };
  return fail([error('template-missing', `The schema "${loaded.name}" has no template "${template}".`, place)]);
}
