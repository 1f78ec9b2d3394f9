// Reads state from a state file, a record or the project's settings.

import { isRecord } from '../../base/json.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, fail, type Result, result } from '../../base/result.ts';
import { escapeRegExp } from '../../base/text.ts';
import { parseYaml, type YamlFile } from '../../base/yaml/parse.ts';
import type { Schema } from '../../schema/rules/definition.ts';
import { coerce, expected } from '../../schema/rules/field.ts';
import type { WorkflowRecord } from './record.ts';
import { fieldsOf, initialState, type State, type Variables } from './state.ts';

export const REPAIR_FIX = 'Call repairState, which restores the last state that the library wrote.';

/** Shell scripts write commands unquoted, so `echo a: b` needs its quotes before YAML can read it. */
export function withCommandsQuoted(text: string, schema: Schema): string {
  if (!/: .*: /.test(text)) return text;
  const names = Object.entries(fieldsOf(schema)).flatMap(([name, { command }]) => (command ? escapeRegExp(name) : []));
  if (names.length === 0) return text;
  return text.replace(
    new RegExp(`^(${names.join('|')}): +([^\\s"'|>#].*)$`, 'gm'),
    (line, name: string, value: string) =>
      value.split(' #')[0]?.includes(': ') ? `${name}: ${JSON.stringify(value.trim())}` : line,
  );
}

/** A state file's keys. Of a key that stands twice, the last counts. */
export function parseStateFile(
  text: string,
  file: string,
  schema: Schema,
): Result<YamlFile & { data: Record<string, unknown> }> {
  const parsed = parseYaml(withCommandsQuoted(text, schema), file, { lastKeyWins: true });
  if (parsed.ok && isRecord(parsed.value.data)) return result({ ...parsed.value, data: parsed.value.data });
  const [cause] = parsed.diagnostics;
  return fail([
    error('state-unreadable', cause?.message ?? 'The state file holds no fields.', {
      file,
      line: cause?.line,
      fix: REPAIR_FIX,
    }),
  ]);
}

/** Reads the declared fields. A value that does not fit is reported and left out. `known` outranks the file. */
export function readFields(
  { data, lineOf, sourceOf }: Pick<YamlFile, 'lineOf' | 'sourceOf'> & { data: Record<string, unknown> },
  schema: Schema,
  file: string,
  known: State = {},
): { state: State; problems: Diagnostic[] } {
  const state: State = {};
  const problems: Diagnostic[] = [];
  for (const [name, field] of Object.entries(fieldsOf(schema))) {
    const value =
      known[name] ?? coerce(field, data[name], typeof data[name] === 'number' ? sourceOf([name]) : undefined);
    if (value === undefined || (value === null && name === 'phase')) {
      problems.push(
        error('state-unreadable', `"${name}" must be ${expected(field)}.`, {
          file,
          line: lineOf([name]),
          fix: REPAIR_FIX,
        }),
      );
    } else if (name in data) state[name] = value;
  }
  return { state, problems };
}

/** The record's state as the schema reads it today. */
export const recordedFields = (
  { state }: WorkflowRecord,
  schema: Schema,
  folder: string,
): ReturnType<typeof readFields> =>
  readFields({ data: state, lineOf: () => undefined, sourceOf: () => undefined }, schema, folder);

/** The state of a new change, with the project's settings in place of the schema's initial values. */
export function stateWithSettings(schema: Schema, variables: Variables, text: string | null): Result<State> {
  const { file, section = '' } = schema.state?.settings ?? {};
  const state = initialState(schema, variables);
  if (text === null) return result(state);
  const yaml = parseYaml(text, file, { lastKeyWins: true });
  if (!yaml.ok) return yaml;
  const data = isRecord(yaml.value.data) ? yaml.value.data : {};
  const given = { ...data, ...(isRecord(data[section]) ? data[section] : {}) };
  for (const [name, field] of Object.entries(fieldsOf(schema))) {
    const value = field.setting ? coerce(field, given[name]) : null;
    if (value === undefined) {
      const place = { file, line: yaml.value.lineOf([name]), fix: 'Correct the setting.' };
      return fail([error('field-value', `"${name}" must be ${expected(field)}.`, place)]);
    }
    if (value !== null) state[name] = value;
  }
  return result(state);
}
