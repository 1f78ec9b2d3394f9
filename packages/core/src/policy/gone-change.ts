// Judges a change that only an earlier commit still has.

import { asList } from '../base/result.ts';
import { archivedAs, folderWithUid } from '../changes/identity.ts';
import { METADATA_FILE } from '../changes/rules/change-files.ts';
import { configOf } from '../config/read-config.ts';
import { parseMetadata } from '../config/rules/config-file.ts';
import { DEFAULT_SCHEMA, schemaAsIn, schemaNames, type TextSource } from '../schema/catalog.ts';
import type { Session } from '../store/session.ts';
import { hasGates } from './rules/has-gates.ts';

/** Whether it had gates, and was neither archived nor renamed. `textOf` reads that commit's files. */
export async function goneWithGates(session: Session, id: string, textOf: TextSource): Promise<boolean> {
  const folder = `${session.changesFolder}/${id}`;
  const metadata = parseMetadata((await textOf(`${folder}/${METADATA_FILE}`)) ?? '', METADATA_FILE);
  if (!metadata.ok) return true;
  const { uid, schema: name = (await configOf(session)).schema ?? DEFAULT_SCHEMA } = metadata.value;
  if (uid ? await folderWithUid(session, uid, id) : (await archivedAs(session, id)).length > 0) return false;
  const schema = await schemaAsIn(session, name, textOf);
  if (!schema || hasGates(schema)) return true;
  // Another tool's state file picks the workflow, and leaves the schema at its default.
  for (const other of await schemaNames(session)) {
    const { state } = (await schemaAsIn(session, other, textOf)) ?? {};
    for (const file of state?.workflows ? asList(state.file) : [])
      if ((await textOf(`${folder}/${file}`)) !== null) return true;
  }
  return false;
}
