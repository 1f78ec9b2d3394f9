// Finds a change's folder, and the schema that governs it.

import { expectString } from '../base/error.ts';
import { basename } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { orRefuse, type Result, refuse } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { quoteAll } from '../base/text.ts';
import { configFile, configOf } from '../config/read-config.ts';
import { parseMetadata } from '../config/rules/config-file.ts';
import type { Metadata } from '../config/rules/config-shapes.ts';
import type { FolderEntry } from '../ports/fs.ts';
import { DEFAULT_SCHEMA, type LoadedSchema, loadSchema, schemasKeeping } from '../schema/catalog.ts';
import type { Schema } from '../schema/rules/definition.ts';
import { workflowFields } from '../schema/rules/graph.ts';
import { isHollow } from '../store/folder-contents.ts';
import type { Session } from '../store/session.ts';
import { workflowOf } from '../workflow/rules/machine.ts';
import { DATE_PREFIX, METADATA_FILE } from './rules/change-files.ts';
import { parseStateFile, REPAIR_FIX } from './rules/state-file.ts';
import { undated } from './rules/uid.ts';

/** A change's folder and the schema that governs it. */
export interface Change {
  id: string;
  folder: string;
  metadata: Metadata;
  loaded: LoadedSchema;
  schema: Schema;
}

export async function activeChangeIds(session: Session): Promise<string[]> {
  const ids: string[] = [];
  for (const name of await session.files.folders(session.changesFolder))
    if (name !== 'archive' && !(await isLeftBehind(session, name))) ids.push(name);
  return ids;
}

/** Windows keeps a folder that a shell is in, so an archive can leave it behind with no file in it. That is no change. */
export async function isLeftBehind(session: Session, id: string): Promise<boolean> {
  const folder = `${session.changesFolder}/${id}`;
  if ((await session.files.list(folder)).some(({ kind }) => kind !== 'directory')) return false;
  if (!(await isHollow(session.env.fs, folder))) return false;
  return (await session.files.folders(session.archiveFolder)).some((name) => undated(name) === undated(id));
}

const isFolderName = (id: string): boolean => !/^\.|[\\/\0]|^$|^archive$/i.test(id);

/** The folder of an active change. With `orArchived`, also of an archived one, by its dated name or its id. */
export async function changeFolder(session: Session, id: string, orArchived = false): Promise<string> {
  expectString(id, 'The change id');
  const folder = `${session.changesFolder}/${id}`;
  if (isFolderName(id) && (await session.files.kind(folder)) === 'directory' && !(await isLeftBehind(session, id)))
    return folder;
  await configOf(session);
  const active = await activeChangeIds(session);
  const same = active.find((name) => name.normalize() === id.normalize());
  if (same) return `${session.changesFolder}/${same}`;
  const archived = (await session.files.folders(session.archiveFolder)).findLast(
    (name) => name === id || name.replace(DATE_PREFIX, '') === id,
  );
  if (archived && orArchived) return `${session.archiveFolder}/${archived}`;
  const { dir } = session.env;
  const otherwise = (await session.files.kind(dir))
    ? suggest(id, active)
    : `There is no folder "${dir}". Open the project root, or call init.`;
  const fix = archived ? `It is archived as "${archived}".` : otherwise;
  return refuse(error('change-unknown', `There is no active change "${id}".`, { file: session.changesFolder, fix }));
}

export async function readMetadata(session: Session, folder: string): Promise<Result<Metadata>> {
  const file = `${folder}/${METADATA_FILE}`;
  return parseMetadata((await session.files.text(file)) ?? '', file);
}

export interface LoadOptions {
  /** Overrides the change's own schema. Only calls that write nothing take it. */
  schema?: string;
  orArchived?: boolean;
}

export async function loadChange(session: Session, given: string, options: LoadOptions = {}): Promise<Change> {
  const folder = await changeFolder(session, given, options.orArchived);
  const id = basename(folder);
  const entries = await session.files.list(folder);
  const metadata = orRefuse(await readMetadata(session, folder));
  const named = options.schema ?? metadata.schema;
  const stateFiles = options.schema
    ? []
    : entries.filter(({ name }) => name !== METADATA_FILE && name.endsWith('.yaml'));
  let loaded: LoadedSchema | undefined;
  for (const { name } of stateFiles) loaded ??= await schemaByState(session, folder, name, named);
  if (!loaded && named !== undefined)
    loaded = await loadSchema(session, named, options.schema ? {} : { file: `${folder}/${METADATA_FILE}` });
  loaded ??= await defaultSchema(session);
  const inner = isChange(entries, loaded.schema) ? undefined : await changeBelow(session, folder, loaded.schema);
  if (inner) {
    const fix = `Move each change straight into ${session.changesFolder}/.`;
    refuse(error('change-nested', `"${id}" only wraps other changes.`, { file: inner, fix }));
  }
  return { id, folder, metadata, loaded, schema: loaded.schema };
}

export async function defaultSchema(session: Session): Promise<LoadedSchema> {
  const { schema = DEFAULT_SCHEMA } = await configOf(session);
  return loadSchema(session, schema, { file: await configFile(session) });
}

/** A state file that names a workflow outranks `.openspec.yaml`, which its own tool leaves at the default. */
async function schemaByState(
  session: Session,
  folder: string,
  fileName: string,
  named: string | undefined,
): Promise<LoadedSchema | undefined> {
  const [keeper] = await schemasKeeping(session, fileName);
  if (!keeper) return undefined;
  const file = `${folder}/${fileName}`;
  const { data } = orRefuse(parseStateFile((await session.files.text(file)) ?? '', file, keeper.schema));
  const current =
    named === undefined ? keeper : await loadSchema(session, named, { file: `${folder}/${METADATA_FILE}` });
  return schemaForValues(session, current, keeper, data, file);
}

/** The schema for a state's workflow value. `current` stays if it is a variant of that workflow. */
export async function schemaForValues(
  session: Session,
  current: LoadedSchema,
  keeper: LoadedSchema,
  values: Record<string, unknown>,
  file?: string,
): Promise<LoadedSchema> {
  const { fields, workflows } = current.schema.state ?? {};
  const own = workflowFields(current.schema).map((name) => [name, fields?.[name]?.initial]);
  const picked = workflowOf((workflows ? current : keeper).schema, values);
  if (!picked || (picked.value !== '' && workflowOf(current.schema, Object.fromEntries(own))?.value === picked.value))
    return current;
  if (picked.schema !== undefined) return loadSchema(session, picked.schema, { file });
  const known = quoteAll(Object.keys(keeper.schema.state?.workflows?.schemas ?? {}));
  return refuse(
    error('state-unreadable', `The state names the workflow "${picked.value}", not one of ${known}.`, {
      file,
      fix: REPAIR_FIX,
    }),
  );
}

/** Whether a folder has something of a change's own. `isWork` says which other files count. */
function isChange(entries: FolderEntry[], { artifacts }: Schema, isWork = (name: string) => name[0] !== '.'): boolean {
  return entries.some(({ name, kind }) =>
    kind === 'directory'
      ? name === 'specs' || artifacts.some(({ generates }) => generates.startsWith(`${name}/`))
      : name === METADATA_FILE || isWork(name),
  );
}

/** The first change up to three levels below a folder. */
async function changeBelow(session: Session, folder: string, schema: Schema, levels = 3): Promise<string | undefined> {
  const isArtifact = (name: string): boolean => schema.artifacts.some(({ generates }) => generates === name);
  for (const name of levels > 0 ? await session.files.folders(folder) : []) {
    const inner = `${folder}/${name}`;
    const found = isChange(await session.files.list(inner), schema, isArtifact)
      ? inner
      : await changeBelow(session, inner, schema, levels - 1);
    if (found) return found;
  }
  return undefined;
}
