// Decides the state that a repair restores, field by field.

import { fieldsOf, isGuardedField, type State } from '../../changes/rules/state.ts';
import { parseStateFile, readFields, recordedFields } from '../../changes/rules/state-file.ts';
import type { StoredState } from '../../changes/rules/stored-state.ts';

/** What is left of a change's state. */
export interface Remains extends Pick<StoredState, 'folder' | 'schema' | 'record' | 'file'> {
  /** The state that a new change would have. */
  initial: State;
}

export interface Repair {
  state: State;
  /** What the state file says now, as far as it can be read. */
  found: State;
  /** The state file does not parse, and must be written anew. */
  isFileBroken: boolean;
}

/**
 * The agent's own fields keep what the file says. A guarded field comes from the record, unless there is none or the
 * host adopts the file. A field that neither has gets its initial value.
 */
export function repairedState({ folder, schema, record, file, initial }: Remains, adopt: boolean): Repair {
  const yaml = file && file.text !== null ? parseStateFile(file.text, file.path, schema) : undefined;
  const found = file && yaml?.ok ? readFields(yaml.value, schema, file.path).state : {};
  const fallback = { ...initial, ...(record && recordedFields(record, schema, folder).state) };
  const state: State = {};
  for (const [name, field] of Object.entries(fieldsOf(schema))) {
    const trustsFile = name in found && (adopt || !record || !isGuardedField(field));
    if (trustsFile || name in fallback || (yaml?.ok && name in yaml.value.data))
      state[name] = (trustsFile ? found[name] : fallback[name]) ?? null;
  }
  return { state, found, isFileBroken: yaml?.ok === false };
}
