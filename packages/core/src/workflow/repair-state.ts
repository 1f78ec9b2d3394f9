// Reads what is left of a change's state, and drafts its repair.

import { basename, isWithin } from '../base/paths.ts';
import { warning } from '../base/report.ts';
import { attempt, orRefuse, refuse } from '../base/result.ts';
import { setYamlKeys } from '../base/yaml/edit.ts';
import { logEvent } from '../changes/change-log.ts';
import { identityOf } from '../changes/identity.ts';
import { type Change, changeFolder, defaultSchema, loadChange, readMetadata } from '../changes/load-change.ts';
import { loadWithState, readStateFile, startingState } from '../changes/load-state.ts';
import { METADATA_FILE } from '../changes/rules/change-files.ts';
import { foldRecord } from '../changes/rules/fold-record.ts';
import { branchIn, type State } from '../changes/rules/state.ts';
import { openDisputes } from '../changes/rules/stored-state.ts';
import { localFolderOf } from '../changes/rules/uid.ts';
import { draftStateFiles, markSourceOnEntry, recordOf, saveState } from '../changes/save-state.ts';
import { logToWrite } from '../changes/stored/logs.ts';
import { readRecord, type StoredRecord } from '../changes/stored/record.ts';
import { oldRecordFile } from '../changes/stored/release-0-1/workflow.ts';
import { type LoadedSchema, loadSchema, schemasKeeping } from '../schema/catalog.ts';
import type { Session } from '../store/session.ts';
import { logFiles } from '../store/shared-log.ts';
import { phaseOf } from './rules/machine.ts';
import { overtakenNote, repairedState, replacedNotes, settledNote, settlement, soundLines } from './rules/repair.ts';

const ANY = { orArchived: true };

/** The schema of a change whose record and state file may both be beyond reading. */
async function survivingSchema(session: Session, id: string, folder: string): Promise<LoadedSchema> {
  const change = await attempt(() => loadChange(session, id, ANY));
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

/** Options of `repairState`. Both are for hosts alone. */
export interface RepairOptions {
  /** Takes the state file's values as they stand, as after another tool has moved the change on. */
  adopt?: boolean;
  /** For each field on which merged branches disagree, the value to take. By default, those of the branch with the earlier phase. */
  keep?: State;
}

/** The record, from what can still be read. `isWhole` is false when lines were lost. */
async function salvage(session: Session, folder: string): Promise<{ stored: StoredRecord | null; isWhole: boolean }> {
  const log = await logToWrite(session, folder, 'state');
  const files = [oldRecordFile(folder), ...(await logFiles(session, log))];
  const tried = new Set<string>();
  let isWhole = true;
  for (;;) {
    const stored = await attempt(() => readRecord(session, folder));
    if (stored.ok) return { stored: stored.value, isWhole };
    const { code, file = '' } = stored.diagnostics[0] ?? {};
    const isThere = files.includes(file) && (await session.files.has(file));
    if (code === 'data-newer' || !isThere) refuse(stored.diagnostics);
    const left = soundLines(await setAside(session, folder, file), file);
    // A second fault in one file is in what a line says, and then none of the file is trusted.
    if (!tried.has(file)) await session.files.write(file, left.text || null);
    isWhole &&= left.isWhole && !tried.has(file);
    tried.add(file);
  }
}

export async function repairState(
  session: Session,
  id: string,
  { adopt = false, keep }: RepairOptions,
): Promise<State> {
  const sound = await attempt(() => loadWithState(session, id, ANY));
  if (sound.ok && !sound.value.overtaken?.length && !(adopt && sound.value.filed)) {
    const { state, filed } = sound.value;
    return filed ? (await saveState(session, sound.value, state)).state : state;
  }
  if (sound.diagnostics.some(({ code }) => code === 'data-newer' || code === 'change-archived'))
    refuse(sound.diagnostics);
  const folder = await changeFolder(session, id, true);
  const isArchived = isWithin(session.archiveFolder, folder);
  const { stored, isWhole } = await salvage(session, folder);
  // A lost line may have moved the phase, so then the state file knows better.
  const trustsFile = adopt || !isWhole;
  const schemaOf = (name?: string): Promise<LoadedSchema> =>
    name !== undefined && !trustsFile ? loadSchema(session, name) : survivingSchema(session, id, folder);
  const disputes = stored?.disputes ?? [];
  const taken = orRefuse(settlement(disputes, (await schemaOf(stored?.record.schema)).schema, keep, isArchived));
  const folded = (stored && foldRecord(stored.values, taken)?.record) ?? null;
  // It may also have been the one in which they lapsed.
  const record = folded && !isWhole ? { ...folded, evidence: [], approvals: {} } : folded;
  const loaded = await schemaOf(record?.schema);
  const { schema } = loaded;
  const file = await readStateFile(session, { folder, schema });
  const initial = await startingState(session, schema, null);
  const { state, found, isFileBroken } = repairedState({ folder, schema, record, file, initial }, trustsFile);
  const settled = openDisputes({ schema, file: isFileBroken ? undefined : file, disputes });
  session.note(settled.map((dispute) => (isArchived ? overtakenNote : settledNote)(dispute, state)));
  session.note(replacedNotes(found, state, settled));
  if (!isWhole) {
    const message = `Lines of the log were lost, with all evidence and approvals. The phase is now "${state.phase}".`;
    session.note([warning('state-settled', message, { fix: 'If git has the log whole, restore it from there.' })]);
  }

  if (file && isFileBroken) await setAside(session, folder, file.path);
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
  const detail =
    [...new Set(sound.diagnostics.map(({ code }) => code))].join(', ') ||
    (sound.ok && sound.value.filed ? 'state-behind' : 'state-diverged');
  await logEvent(session, change, { event: 'repair', detail, data: { adopt } });
  return state;
}

/** Removes a file that does not parse, keeps a copy of what it held, and gives that. */
async function setAside({ files, env }: Session, folder: string, file: string): Promise<string> {
  const broken = (await files.text(file)) ?? '';
  if (broken.trim()) await files.write(`${localFolderOf(folder)}/broken-${env.sha256(broken).slice(0, 8)}.txt`, broken);
  await files.write(file, null);
  return broken;
}

async function restoreSchemaName(session: Session, { id, folder, loaded }: Change): Promise<void> {
  const file = `${folder}/${METADATA_FILE}`;
  const metadata = await readMetadata(session, folder);
  // The file may be all that leads to the change's logs.
  const { uid } = await identityOf(session, folder);
  if (!metadata.ok) await setAside(session, folder, file);
  const reloaded = await attempt(() => loadChange(session, id, ANY));
  if (metadata.ok && reloaded.ok && reloaded.value.loaded.name === loaded.name) return;
  await session.files.write(file, setYamlKeys((await session.files.text(file)) ?? '', { schema: loaded.name, uid }));
}
