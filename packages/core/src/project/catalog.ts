import { join } from '../base/paths.ts';
import { attempt, type Diagnostic, fail, orRefuse, type Result, refuse, result } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { stripBom, toLf } from '../base/text.ts';
import { error } from '../schema/codes.ts';
import { exportSchema } from '../schema/export.ts';
import { buildSchema, extendsCycle, readDefinition, type SchemaSource } from '../schema/parse.ts';
import type { Schema } from '../schema/shape.ts';
import type { Session } from './session.ts';

/** The one schema that the OpenSpec CLI ships, and the default of the folder format. */
export const DEFAULT_SCHEMA = 'spec-driven';

export interface LoadedSchema {
  /** The name that it is found by, which for a project's schema is its folder's. */
  name: string;
  schema: Schema;
  /** Absent for a schema that the caller supplied. */
  file?: string;
  template(name: string): Promise<string | null>;
}

const schemasFolder = (session: Session): string => `${session.env.dir}/schemas`;

export async function projectSchemaNames(session: Session): Promise<string[]> {
  const names: string[] = [];
  for (const { name } of await session.files.list(schemasFolder(session))) {
    if (name[0] !== '.' && (await session.files.kind(`${schemasFolder(session)}/${name}/schema.yaml`)))
      names.push(name);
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
  const found = session.once(`schema ${name}`, () => resolve(session, name.replace(/\.ya?ml$/, ''), []));
  return found.then((outcome) => outcome ?? unknown(session, name, place));
}

export const loadSchema = async (
  session: Session,
  name: string,
  place?: Pick<Diagnostic, 'file' | 'line'>,
): Promise<LoadedSchema> => orRefuse(await findSchema(session, name, place));

async function unknown(
  session: Session,
  name: string,
  place: Pick<Diagnostic, 'file' | 'line'>,
): Promise<Result<never>> {
  return fail([
    error('schema-unknown', `There is no schema "${name}".`, {
      ...place,
      fix: suggest(name, await schemaNames(session)),
    }),
  ]);
}

async function sourceOf(
  session: Session,
  name: string,
  suppliedOnly: boolean,
): Promise<{ source: SchemaSource; file?: string } | null> {
  const supplied = session.env.schemas.find((source) => source.name === name);
  const file = `${schemasFolder(session)}/${name}/schema.yaml`;
  const yaml = suppliedOnly || /^\.|[\\/\0]|^$/.test(name) ? null : await session.files.text(file);
  // An untouched export is only the CLI's copy, so the schema that it was made from still governs.
  if (yaml !== null && !(supplied && isUntouchedExport(yaml))) return { source: { name, yaml }, file };
  return supplied ? { source: supplied } : null;
}

async function resolve(
  session: Session,
  name: string,
  chain: string[],
  suppliedOnly = false,
): Promise<Result<LoadedSchema> | null> {
  const outcome = await attempt(async () => {
    const found = await sourceOf(session, name, suppliedOnly);
    if (!found) return null;
    const { source, file } = found;
    const notes: Diagnostic[] = [];
    const read = orRefuse(readDefinition(source, file), notes);
    const parentName = read.definition.extends;
    let parent: LoadedSchema | undefined;
    if (parentName !== undefined) {
      // A project's schema may extend the supplied one that it hides.
      const hides = parentName === name && file !== undefined;
      if (!hides && [...chain, name].includes(parentName)) refuse(extendsCycle([...chain, name, parentName], read));
      const place = { file, line: read.origin.lineOf?.(['extends']) };
      parent = orRefuse(
        (await resolve(session, parentName, hides ? chain : [...chain, name], hides)) ??
          (await unknown(session, parentName, place)),
      );
    }
    const built = buildSchema(read, parent?.schema);
    if (!built.ok) refuse([...notes, ...built.diagnostics]);
    const template = async (path: string): Promise<string | null> =>
      (suppliedOnly
        ? null
        : await session.files.text(`${schemasFolder(session)}/${name}/templates/${path.replaceAll('\\', '/')}`)) ??
      source.templates?.[path] ??
      read.definition.templates?.[path] ??
      (await parent?.template(path)) ??
      null;
    return result({ name, schema: built.value, file, template }, [...notes, ...built.diagnostics]);
  });
  return outcome.ok ? outcome.value : outcome;
}

/** The schemas that keep a change's state in a file of this name. Only those that mention it are parsed. */
export function schemasKeeping(session: Session, fileName: string): Promise<LoadedSchema[]> {
  return session.once(`keepers ${fileName}`, async () => {
    const keepers: LoadedSchema[] = [];
    for (const name of await schemaNames(session)) {
      const found = await attempt(() => sourceOf(session, name, false));
      const source = found.ok ? found.value?.source : undefined;
      if (
        !source ||
        !('yaml' in source ? source.yaml.includes(fileName) : [source.state?.file].flat().includes(fileName))
      )
        continue;
      const loaded = await findSchema(session, name);
      if (
        loaded.ok &&
        loaded.value.schema.state?.workflows &&
        [loaded.value.schema.state.file].flat().includes(fileName)
      )
        keepers.push(loaded.value);
    }
    return keepers;
  });
}

const EXPORT_MARK = /^# Copy for the OpenSpec CLI \((\w+)\)\..*\n/;

/** FNV-1a. It only has to notice an edit, and must not cost a hook the loading of a hash library. */
function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16);
}

function isUntouchedExport(yaml: string): boolean {
  const text = toLf(stripBom(yaml));
  const mark = EXPORT_MARK.exec(text);
  return mark !== null && mark[1] === checksum(text.slice(mark[0].length));
}

export async function exportedFiles(loaded: LoadedSchema): Promise<Record<string, string>> {
  const templates: Record<string, string> = {};
  for (const { template } of loaded.schema.artifacts)
    if (template) templates[template] = (await loaded.template(template)) ?? '';
  return exportSchema(loaded.schema, templates);
}

/** Copies a supplied schema into the project, so that the OpenSpec CLI can read the changes that use it. */
export async function draftExport(session: Session, loaded: LoadedSchema): Promise<void> {
  if (loaded.file !== undefined || loaded.name === DEFAULT_SCHEMA) return;
  for (const [name, text] of Object.entries(await exportedFiles(loaded))) {
    const path = join(`${schemasFolder(session)}/${loaded.name}`, name);
    const mark = `# Copy for the OpenSpec CLI (${checksum(text)}). specrail refreshes it until you edit it, and uses it from then on.\n`;
    const wanted = name === 'schema.yaml' ? mark + text : text;
    if (toLf(stripBom((await session.files.text(path)) ?? '\0')) !== toLf(stripBom(wanted)))
      await session.files.write(path, wanted);
  }
}

export async function templateOf(loaded: LoadedSchema, name: string | undefined): Promise<Result<string>> {
  const text = name === undefined ? '' : await loaded.template(name);
  const place = { file: loaded.file, fix: `Add templates/${name} beside the schema, or remove the "template" key.` };
  return text === null
    ? fail([error('template-missing', `The schema "${loaded.name}" has no template "${name}".`, place)])
    : result(stripBom(text));
}
