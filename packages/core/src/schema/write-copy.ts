// Copies supplied schemas into the project, for the OpenSpec CLI.

import { warning } from '../base/report.ts';
import type { Diagnostic } from '../base/result.ts';
import { plainText } from '../base/text.ts';
import type { Session } from '../store/session.ts';
import {
  DEFAULT_SCHEMA,
  findSchema,
  type LoadedSchema,
  ownFile,
  projectSchemaNames,
  schemasFolder,
} from './catalog.ts';
import { checksum, isCopy } from './rules/copy-mark.ts';
import { exportSchema } from './rules/export.ts';
import { readDefinition } from './rules/parse.ts';

export async function exportedFiles(loaded: LoadedSchema): Promise<Record<string, string>> {
  const templates: Record<string, string> = {};
  for (const { template } of loaded.schema.artifacts)
    if (template) templates[template] = (await loaded.template(template)) ?? '';
  return exportSchema(loaded.schema, templates);
}

/** Copies a supplied schema into the project, so that the OpenSpec CLI can read the changes that use it. True when the copy is new. */
export async function draftSchemaCopy(session: Session, loaded: LoadedSchema): Promise<boolean> {
  if (loaded.file !== undefined || loaded.name === DEFAULT_SCHEMA) return false;
  const isNew = !(await session.files.has(`${schemasFolder(session)}/${loaded.name}/schema.yaml`));
  const copies: [string, string][] = [];
  for (const copy of Object.entries(await exportedFiles(loaded)))
    if ((await ownFile(session, loaded.name, copy[0])) === null) copies.push(copy);
  const sums = copies.map(([, text]) => checksum(text)).join(' ');
  const mark = `# Copy for the OpenSpec CLI (${sums}). specrail refreshes each file until you edit it, and uses it from then on.\n`;
  for (const [name, text] of copies) {
    const path = `${schemasFolder(session)}/${loaded.name}/${name}`;
    const wanted = name === 'schema.yaml' ? mark + text : text;
    if (plainText((await session.files.text(path)) ?? '\0') !== plainText(wanted))
      await session.files.write(path, wanted);
  }
  return isNew;
}

/** Brings each copy that the project has up to the schema that it was made from. */
export async function refreshCopies(session: Session): Promise<void> {
  for (const name of await projectSchemaNames(session)) {
    const found = await findSchema(session, name);
    if (found.ok) await draftSchemaCopy(session, found.value);
  }
}

/** Warns when the project's own file for a supplied schema stands in its place, and so hides its later versions. */
export async function shadowing(session: Session, name: string): Promise<Diagnostic[]> {
  const found = await findSchema(session, name);
  const file = found.ok ? found.value.file : undefined;
  const yaml = (file && (await session.files.text(file))) ?? '';
  const own = file === undefined || isCopy(yaml, yaml) ? undefined : readDefinition({ name, yaml }, file);
  if (!own?.ok || own.value.definition.extends === name) return [];
  const fix = `Delete the file to follow the supplied schema. To add to it, write only "name", "extends: ${name}" and your additions.`;
  return [
    warning('schema-shadowed', `This file was edited, so it governs in place of the supplied schema "${name}".`, {
      file,
      fix,
    }),
  ];
}
