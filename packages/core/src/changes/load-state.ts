import { isRecord } from '../base/json.ts';
import { entryOf, memoByText } from '../base/memo.ts';
import { DATA_FOLDER } from '../base/paths.ts';
import { asList, attempt, type Diagnostic, orRefuse, type Result, refuse } from '../base/result.ts';
import { parseStored } from '../base/shape.ts';
import { quoteAll } from '../base/text.ts';
import { parseYaml } from '../base/yaml.ts';
import { setYamlKeys } from '../base/yaml-edit.ts';
import { loadJsonSchemaCheck } from '../schema/json-schema.ts';
import type { Schema } from '../schema/rules/definition.ts';
import { coerce, expected } from '../schema/rules/field.ts';
import { addEvent, traceFile } from '../store/event-log.ts';
import type { Session } from '../store/session.ts';
import { refusalEvent } from '../trace/rules/events.ts';
import { error } from '../workflow/codes.ts';
import { type Change, changeFolder, type LoadOptions, loadChange } from './load-change.ts';
import { recordShape, type WorkflowRecord } from './rules/record.ts';
import {
  fieldsOf,
  initialState,
  isGuardedField,
  isStateful,
  parseStateFile,
  REPAIR_FIX,
  readFields,
  type State,
  withCommandsQuoted,
} from './rules/state.ts';

/** A change with its workflow state. */
export interface Tracked extends Change {
  state: State;
  /** Null until the library first writes the change's state. */
  record: WorkflowRecord | null;
  /** Absent when the record alone holds the state. */
  stateFile?: string;
  isForeign?: boolean;
}

export const RECORD_FILE = `${DATA_FOLDER}/workflow.json`;
const recordFile = (folder: string): string => `${folder}/${RECORD_FILE}`;
const STATE_FAULTS = ['state-edited', 'state-unreadable', 'data-unreadable', 'data-newer'];

/** A call that broken state stops is traced too, where what is left shows that the change has phases. */
async function traceBrokenState(session: Session, id: string, diagnostics: Diagnostic[]): Promise<void> {
  if (!diagnostics.some(({ code }) => STATE_FAULTS.includes(code))) return;
  await attempt(async () => {
    const folder = await changeFolder(session, id);
    const record = await attempt(() => readRecord(session, folder));
    const phase = record.ok ? record.value?.state.phase : undefined;
    if (phase || (await loadChange(session, id)).schema.phases.length > 0)
      await addEvent(session, traceFile(folder), {
        phase: String(phase ?? 'unknown'),
        ...refusalEvent('read-state', diagnostics),
      });
  });
}

// Every call on a change reads its record, and most find it as the last one did.
const recordsIn = memoByText(() => new Map<string, Result<WorkflowRecord>>());

/** Equal texts share one record, so treat it as read-only. */
export async function readRecord(session: Session, folder: string): Promise<WorkflowRecord | null> {
  const file = recordFile(folder);
  const text = await session.files.text(file);
  return text === null
    ? null
    : orRefuse(entryOf(recordsIn(text), file, () => parseStored(recordShape, text, file, REPAIR_FIX)));
}

/** The record's state as the schema reads it today. */
export const recordedFields = (
  { state }: WorkflowRecord,
  schema: Schema,
  folder: string,
): ReturnType<typeof readFields> =>
  readFields({ data: state, lineOf: () => undefined, sourceOf: () => undefined }, schema, recordFile(folder));

/** The one of the schema's state file names that exists, else the first. */
export async function stateFileOf(
  session: Session,
  { folder, schema }: Pick<Change, 'folder' | 'schema'>,
): Promise<string | undefined> {
  const paths = asList(schema.state?.file).map((name) => `${folder}/${name}`);
  const present: string[] = [];
  for (const path of paths) if (await session.files.kind(path)) present.push(path);
  if (present.length > 1)
    refuse(
      error('state-unreadable', `There are two state files: ${quoteAll(present)}.`, {
        file: present[1],
        fix: 'Ask the user to delete the older one.',
      }),
    );
  return present[0] ?? paths[0];
}

/** Refuses state that cannot be read, or that was changed behind the library's back. */
export async function loadTracked(session: Session, id: string, options: LoadOptions = {}): Promise<Tracked> {
  session.onRefusal ??= (fresh, diagnostics) => traceBrokenState(fresh, id, diagnostics);
  const change = await loadChange(session, id, options);
  const { schema, folder } = change;
  const hasData = (await session.files.kind(`${folder}/${DATA_FOLDER}`)) !== null;
  const record = hasData && !options.schema ? await readRecord(session, folder) : null;
  const edited = (what: string, file: string): never =>
    refuse(
      error('state-edited', `${what} outside the library.`, {
        file,
        fix: `${REPAIR_FIX} If the user or another tool meant the edit, the host can pass "adopt" to keep it.`,
      }),
    );
  if (record && record.schema !== change.loaded.name)
    edited(`The workflow was changed from "${record.schema}" to "${change.loaded.name}"`, folder);
  if (!isStateful(schema)) return { state: {}, record, ...change };
  const stateFile = await stateFileOf(session, change);
  const text = stateFile === undefined ? null : await session.files.text(stateFile);
  if (stateFile === undefined || text === null) {
    if (stateFile !== undefined && record)
      refuse(error('state-unreadable', 'The state file is gone.', { file: stateFile, fix: REPAIR_FIX }));
    if (!record) return { ...change, state: await startingState(session, schema, null), record, stateFile };
    const { state, problems } = recordedFields(record, schema, folder);
    return problems.length > 0 ? refuse(problems) : { ...change, state, record };
  }
  const yaml = orRefuse(parseStateFile(text, stateFile, schema));
  const { state, problems } = readFields(yaml, schema, stateFile);
  if (problems.length > 0) refuse(problems);
  const drifted = record ? guardedDifferences(schema, record.state, state) : [];
  if (drifted.length > 0) edited(`${quoteAll(drifted)} changed`, stateFile);
  const auto = schema.state?.autoField;
  if (auto && (state[auto] ?? null) === null) {
    const defaults = await attempt(() => startingState(session, schema, null));
    if (defaults.ok && defaults.value[auto] === false) state[auto] = false;
  }
  return { state, record, stateFile, isForeign: Boolean(yaml.data[schema.state?.foreignField ?? '']), ...change };
}

const guardedDifferences = (schema: Schema, known: State, found: State): string[] =>
  Object.keys(fieldsOf(schema)).filter(
    (name) => (known[name] ?? null) !== (found[name] ?? null) && isGuardedField(fieldsOf(schema)[name] ?? {}),
  );

export const utcDate = (session: Session): string => session.env.clock.now().toISOString().slice(0, 10);

/** The state of a new change, with the project's settings in place of the schema's initial values. */
export async function startingState(session: Session, schema: Schema, head: string | null): Promise<State> {
  const { file, section = '' } = schema.state?.settings ?? {};
  const text = file === undefined ? null : await session.files.text(file);
  const yaml = text === null ? undefined : orRefuse(parseYaml(text, file, { lastKeyWins: true }));
  const data = isRecord(yaml?.data) ? yaml.data : {};
  const given = { ...data, ...(isRecord(data[section]) ? data[section] : {}) };
  const settings: State = {};
  for (const [name, field] of Object.entries(fieldsOf(schema))) {
    const value = field.setting ? coerce(field, given[name]) : null;
    if (value === undefined)
      refuse(
        error('field-value', `"${name}" must be ${expected(field)}.`, {
          file,
          line: yaml?.lineOf([name]),
          fix: 'Correct the setting.',
        }),
      );
    if (value !== null) settings[name] = value;
  }
  return { ...initialState(schema, { today: utcDate(session), head }), ...settings };
}

/** Checks values against the JSON Schemas of their fields. */
export async function checkFieldSchemas(schema: Schema, state: State): Promise<Diagnostic[]> {
  const found: Diagnostic[] = [];
  for (const [name, field] of Object.entries(fieldsOf(schema))) {
    if (!field.schema || (state[name] ?? null) === null) continue;
    for (const fault of (await loadJsonSchemaCheck())(field.schema, state[name])) {
      found.push(error('field-value', `"${name}" ${fault}.`, { fix: 'Set a value that fits.' }));
    }
  }
  return found;
}

export const foreignState = ({ stateFile }: Tracked): Diagnostic =>
  error('state-foreign', "Another program's runtime owns this state, so it is read-only here.", {
    file: stateFile,
    fix: 'Go on in that program.',
  });

/** Drafts the state file and the record together. Only the keys that changed are touched. */
export async function saveState(
  session: Session,
  change: Tracked,
  state: State,
  record: WorkflowRecord,
): Promise<void> {
  const { stateFile, schema, folder } = change;
  if (change.isForeign) refuse(foreignState(change));
  if (stateFile !== undefined) {
    const text = await session.files.text(stateFile);
    const changed = Object.entries(state).filter(([name, value]) => text === null || change.state[name] !== value);
    if (changed.length > 0)
      await session.files.write(
        stateFile,
        setYamlKeys(withCommandsQuoted(text ?? '', schema), Object.fromEntries(changed)),
      );
  }
  await session.writeStored(recordFile(folder), { ...record, state });
}
