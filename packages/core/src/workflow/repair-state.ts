// Reads what is left of a change's state, and drafts its repair.

import { basename, DATA_FOLDER } from '../base/paths.ts';
import { attempt, refuse } from '../base/result.ts';
import { setYamlKeys } from '../base/yaml-edit.ts';
import { logEvent } from '../changes/change-log.ts';
import { type Change, changeFolder, defaultSchema, loadChange, readMetadata } from '../changes/load-change.ts';
import { loadWithState, readRecord, readStateFile, startingState } from '../changes/load-state.ts';
import { METADATA_FILE, recordFile } from '../changes/rules/change-files.ts';
import { branchIn, type State } from '../changes/rules/state.ts';
import { draftStateFiles, markSourceOnEntry, recordOf } from '../changes/save-state.ts';
import { type LoadedSchema, loadSchema, schemasKeeping } from '../schema/catalog.ts';
import type { Session } from '../store/session.ts';
import { phaseOf } from './rules/machine.ts';
import { repairedState } from './rules/repair.ts';

/** The schema of a change whose record and state file may both be beyond reading. */
async function survivingSchema(session: Session, id: string, folder: string): Promise<LoadedSchema> {
  const change = await attempt(() => loadChange(session, id));
  if (change.ok) return change.value.loaded;
  const metadata = await readMetadata(session, folder);
  const named = metadata.ok && metadata.value.schema ? await loadSchema(session, metadata.value.schema) : undefined;
  if (named?.schema.state?.file) return named;
  for (const { name } of await session.files.list(folder)) {
    const [keeper] = name.endsWith('.yaml') && name !== METADATA_FILE ? await schemasKeeping(session, name) : [];
    if (keeper) return keeper;
  }
  return named ?? defaultSchema(session);
}

export async function repairState(session: Session, id: string, adopt: boolean): Promise<State> {
  const sound = await attempt(() => loadWithState(session, id));
  if (sound.ok) return sound.value.state;
  if (sound.diagnostics.some(({ code }) => code === 'data-newer')) refuse(sound.diagnostics);
  const folder = await changeFolder(session, id);
  const stored = await attempt(() => readRecord(session, folder));
  const record = stored.ok ? stored.value : null;
  const loaded =
    record && !adopt ? await loadSchema(session, record.schema) : await survivingSchema(session, id, folder);
  const { schema } = loaded;
  const file = await readStateFile(session, { folder, schema });
  const initial = await startingState(session, schema, null);
  const { state, found, isFileBroken } = repairedState({ folder, schema, record, file, initial }, adopt);

  if (file && isFileBroken) await setAside(session, folder, file.path);
  if (!stored.ok) await setAside(session, folder, recordFile(folder));
  const change = { id: basename(folder), folder, metadata: {}, loaded, schema, state, record, stateFile: file?.path };
  const mended = { ...(await recordOf(session, change)), schema: loaded.name };
  // What was adopted may be in another phase, or on another branch.
  if (record && record.state.phase !== state.phase)
    mended.entered = await markSourceOnEntry(session, change, phaseOf(schema, state));
  await draftStateFiles(session, { ...change, state: found }, state, {
    ...mended,
    branch: branchIn(schema, state) ?? mended.branch,
  });
  await restoreSchemaName(session, change);
  const detail = sound.diagnostics.map(({ message }) => message).join(' ');
  await logEvent(session, change, { event: 'repair', detail, data: { adopt } });
  return state;
}

/** Removes a file that does not parse, and keeps a copy of what it held. */
async function setAside({ files, env }: Session, folder: string, file: string): Promise<void> {
  const broken = await files.text(file);
  if (broken?.trim())
    await files.write(`${folder}/${DATA_FOLDER}/broken-${env.sha256(broken).slice(0, 8)}.txt`, broken);
  await files.write(file, null);
}

async function restoreSchemaName(session: Session, { id, folder, loaded }: Change): Promise<void> {
  const file = `${folder}/${METADATA_FILE}`;
  const metadata = await readMetadata(session, folder);
  if (!metadata.ok) await setAside(session, folder, file);
  const reloaded = await attempt(() => loadChange(session, id));
  if (metadata.ok && reloaded.ok && reloaded.value.loaded.name === loaded.name) return;
  await session.files.write(file, setYamlKeys((await session.files.text(file)) ?? '', { schema: loaded.name }));
}
