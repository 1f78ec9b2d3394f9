import { basename, DATA_FOLDER } from '../base/paths.ts';
import { attempt, type Result, refuse } from '../base/result.ts';
import { setYamlKeys } from '../base/yaml-edit.ts';
import { changeFolder, defaultSchema, loadChange, METADATA_FILE, readMetadata } from '../changes/load-change.ts';
import {
  loadTracked,
  RECORD_FILE,
  readRecord,
  recordedFields,
  saveState,
  startingState,
  stateFileOf,
  type Tracked,
} from '../changes/load-state.ts';
import { branchIn, fieldsOf, isGuardedField, parseStateFile, readFields, type State } from '../changes/rules/state.ts';
import { entryMark, logEvent, recordOf } from '../changes/save-state.ts';
import { readSelection, type Selection, writeSelection } from '../changes/selection.ts';
import { judgeWrites, type WriteOptions } from '../policy/rules/judge-writes.ts';
import { type LoadedSchema, loadSchema, schemasKeeping } from '../schema/catalog.ts';
import type { Environment } from '../store/environment.ts';
import { read, type Session, write } from '../store/session.ts';
import { phaseOf } from './rules/machine.ts';

export interface ControlMethods {
  /** Whether an agent may write a path now. `ok` means yes. A denial names the way forward. */
  canWrite(path: string, options?: WriteOptions): Promise<Result<{ paths: string[] }>>;
  /** Makes a change the one that governs writes, and unparks it. Null clears the selection. */
  select(id: string | null): Promise<Result<Selection>>;
  /** Sets a change aside, so that it governs no writes outside its own folder until it is selected. */
  park(id: string): Promise<Result<Selection>>;
  /**
   * Mends unreadable or hand-edited state from what the library last wrote. With `adopt`, which is for hosts
   * alone, the state file's values are taken as they stand, as after another tool has moved the change on.
   */
  repairState(id: string, options?: { adopt?: boolean }): Promise<Result<State>>;
}

export const controlMethods = (env: Environment): ControlMethods => ({
  canWrite: (path, options) => read(env, (session) => judgeWrites(session, [path], options)),
  select: (id) => write(env, (session) => choose(session, id, 'select')),
  park: (id) => write(env, (session) => choose(session, id, 'park')),
  repairState: (id, { adopt = false } = {}) => write(env, (session) => repairState(session, id, adopt)),
});

/** It must work on a change whose state is broken, since that is when a way out is needed. */
async function choose(session: Session, given: string | null, action: 'select' | 'park'): Promise<Selection> {
  const id = given === null ? null : basename(await changeFolder(session, given));
  const before = await readSelection(session);
  const others = before.parked.filter((other) => other !== id);
  const selection =
    action === 'select' || id === null
      ? { selected: id, parked: others }
      : { selected: before.selected === id ? null : before.selected, parked: [...others, id] };
  await writeSelection(session, selection);
  const change = id === null ? null : await attempt(() => loadTracked(session, id));
  if (change?.ok) await logEvent(session, change.value, { event: action, detail: `${action} ${id}` });
  return selection;
}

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

async function repairState(session: Session, id: string, adopt: boolean): Promise<State> {
  const sound = await attempt(() => loadTracked(session, id));
  if (sound.ok) return sound.value.state;
  if (sound.diagnostics.some(({ code }) => code === 'data-newer')) refuse(sound.diagnostics);
  const folder = await changeFolder(session, id);
  const stored = await attempt(() => readRecord(session, folder));
  const record = stored.ok ? stored.value : null;
  const loaded =
    record && !adopt ? await loadSchema(session, record.schema) : await survivingSchema(session, id, folder);
  const { schema } = loaded;
  const stateFile = await stateFileOf(session, { folder, schema });
  const text = stateFile === undefined ? null : await session.files.text(stateFile);
  const yaml = text === null ? undefined : parseStateFile(text, stateFile ?? '', schema);
  const found = yaml?.ok ? readFields(yaml.value, schema, stateFile ?? '').state : {};
  const fallback = {
    ...(await startingState(session, schema, null)),
    ...(record && recordedFields(record, schema, folder).state),
  };
  const state: State = {};
  for (const [name, field] of Object.entries(fieldsOf(schema))) {
    const trustsFile = name in found && (adopt || !record || !isGuardedField(field));
    if (trustsFile || name in fallback || (yaml?.ok && name in yaml.value.data))
      state[name] = (trustsFile ? found[name] : fallback[name]) ?? null;
  }
  const keepCopy = async (file: string): Promise<void> => {
    const broken = await session.files.text(file);
    if (broken?.trim())
      await session.files.write(
        `${folder}/${DATA_FOLDER}/broken-${session.env.sha256(broken).slice(0, 8)}.txt`,
        broken,
      );
    await session.files.write(file, null);
  };
  if (stateFile !== undefined && yaml && !yaml.ok) await keepCopy(stateFile);
  if (!stored.ok) await keepCopy(`${folder}/${RECORD_FILE}`);
  const change: Tracked = {
    id: basename(folder),
    folder,
    metadata: {},
    loaded,
    schema,
    state: found,
    record,
    stateFile,
  };
  const mended = { ...(await recordOf(session, { ...change, state })), schema: loaded.name };
  // What was adopted may be in another phase, or on another branch.
  if (record && record.state.phase !== state.phase)
    mended.entered = await entryMark(session, change, phaseOf(schema, state));
  await saveState(session, change, state, { ...mended, branch: branchIn(schema, state) ?? mended.branch });
  const metadataFile = `${folder}/${METADATA_FILE}`;
  const metadata = await readMetadata(session, folder);
  if (!metadata.ok) await keepCopy(metadataFile);
  const reloaded = await attempt(() => loadChange(session, id));
  if (!metadata.ok || !reloaded.ok || reloaded.value.loaded.name !== loaded.name) {
    const kept = (await session.files.text(metadataFile)) ?? '';
    await session.files.write(metadataFile, setYamlKeys(kept, { schema: loaded.name }));
  }
  await logEvent(
    session,
    { ...change, state },
    { event: 'repair', detail: sound.diagnostics.map(({ message }) => message).join(' '), data: { adopt } },
  );
  return state;
}
