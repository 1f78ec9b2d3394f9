import { isRecord } from '../../base/json.ts';
import { entryOf } from '../../base/memo.ts';
import { asList, type Diagnostic, fail, type Result, result } from '../../base/result.ts';
import { suggest } from '../../base/suggest.ts';
import { escapeRegExp } from '../../base/text.ts';
import { parseYaml, type YamlFile } from '../../base/yaml.ts';
import type { Condition, Field, FieldValue, Schema } from '../../schema/rules/definition.ts';
import { coerce, expected } from '../../schema/rules/field.ts';
import { workflowFields } from '../../schema/rules/graph.ts';
import { error } from '../../workflow/codes.ts';

/** A change's fields by name, `phase` among them. Null is unset. */
export type State = Record<string, FieldValue>;

export const REPAIR_FIX = 'Call repairState, which restores the last state that the library wrote.';

const fieldTables = new WeakMap<Schema, Record<string, Field>>();

/** The schema's fields, and `phase` when it has phases. */
export function fieldsOf(schema: Schema): Record<string, Field> {
  return entryOf(fieldTables, schema, () => {
    const values = schema.phases.map(({ id }) => id);
    const phase: Field = { values, initial: values[0], owner: 'machine' };
    return { ...schema.state?.fields, ...(values.length > 0 && { phase }) };
  });
}

/** Each path field that is set, with its path. */
export const fieldPaths = (schema: Schema, state: State): [string, string][] =>
  Object.keys(state)
    .filter((name) => state[name] && schema.state?.fields?.[name]?.type === 'path')
    .map((name) => [name, String(state[name])]);

export const isStateful = (schema: Schema): boolean => schema.phases.length > 0 || schema.state?.fields !== undefined;

const matches = (condition: Condition, state: State): boolean =>
  Object.entries(condition).every(([name, wanted]) => asList(wanted).includes(state[name] ?? null));

export const applies = ({ when, unless }: { when?: Condition; unless?: Condition }, state: State): boolean =>
  (!when || matches(when, state)) && !(unless && matches(unless, state));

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

/** Reads the declared fields. A value that does not fit is reported and left out. */
export function readFields(
  { data, lineOf, sourceOf }: Pick<YamlFile, 'lineOf' | 'sourceOf'> & { data: Record<string, unknown> },
  schema: Schema,
  file: string,
): { state: State; problems: Diagnostic[] } {
  const state: State = {};
  const problems: Diagnostic[] = [];
  for (const [name, field] of Object.entries(fieldsOf(schema))) {
    const value = coerce(field, data[name], typeof data[name] === 'number' ? sourceOf([name]) : undefined);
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

/** What `$today`, `$head` and `$scale` stand for in a schema. */
export interface Variables {
  today: string;
  head: string | null;
  scale?: string;
}

function evaluate(value: FieldValue, current: FieldValue, variables: Variables): FieldValue {
  if (value === '$today') return variables.today;
  if (value === '$head') return variables.head;
  // A mode that someone has chosen outranks the score.
  if (value === '$scale') return current ?? variables.scale ?? null;
  return value === '$increment' ? Number(current ?? 0) + 1 : value;
}

export function initialState(schema: Schema, variables: Variables, settings: State = {}): State {
  const declared = Object.entries(fieldsOf(schema)).filter(([, { initial }]) => initial !== undefined);
  return Object.fromEntries(
    declared.map(([name, { initial = null }]) => [name, settings[name] ?? evaluate(initial, null, variables)]),
  );
}

/** The state after an event's assignments. No key is added only to be unset, and none that is `optional`. */
export function assign(schema: Schema, state: State, values: State, variables: Variables): State {
  const fields = fieldsOf(schema);
  const next = { ...state };
  for (const [name, value] of Object.entries(values)) {
    if (name in state || (value !== null && !fields[name]?.optional))
      next[name] = evaluate(value, state[name] ?? null, variables);
  }
  return next;
}

/** Who makes a call. The tools that agents use pass `agent`. */
export type Actor = 'host' | 'agent';

/** Checks the values given to `set`. */
export function checkAssignments(schema: Schema, values: Record<string, unknown>, by: Actor): Result<State> {
  const fields = fieldsOf(schema);
  const checked: State = {};
  const found: Diagnostic[] = [];
  const selectors = workflowFields(schema);
  for (const [name, given] of Object.entries(values)) {
    const field = Object.hasOwn(fields, name) ? fields[name] : undefined;
    const value = field && coerce(field, given);
    if (!field)
      found.push(error('field-unknown', `There is no field "${name}".`, { fix: suggest(name, Object.keys(fields)) }));
    else if (field.owner === 'machine') {
      found.push(
        error('field-protected', `"${name}" is set by events, not by hand.`, {
          fix: 'Call next, and fire the event that it names.',
        }),
      );
    } else if (by !== 'host' && (isGuardedField(field) || selectors.includes(name))) {
      found.push(
        error('field-protected', `"${name}" is not an agent's to set.`, {
          fix: 'Ask the user to set it through the host.',
        }),
      );
    } else if (value === undefined)
      found.push(
        error('field-value', `"${name}" must be ${expected(field)}.`, { fix: `Give ${expected(field)}, or null.` }),
      );
    else checked[name] = value;
  }
  return result(checked, found);
}

/** A field that picks a command is never the agent's, whatever its schema says. */
export const isGuardedField = ({ owner = 'agent', command }: Field): boolean =>
  owner !== 'agent' || command !== undefined;

/** The branch that a state itself names, where its schema has a field for that. */
export function branchIn(schema: Schema, state: State): string | null {
  const branch = state[schema.state?.branch?.field ?? ''];
  return typeof branch === 'string' ? branch : null;
}
