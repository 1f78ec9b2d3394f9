// A change's state: its fields, the conditions on them, and what events assign.

import { asList } from '../../base/result.ts';
import type { Condition, Field, FieldValue, Schema } from '../../schema/rules/definition.ts';
import type { SchemaIds, StateValue } from '../../schema/rules/ids.ts';

/** A change's fields by name, `phase` among them. Null is unset. */
export type State<Ids extends SchemaIds = SchemaIds> = string extends Ids['fields']
  ? Record<string, FieldValue>
  : { [Name in Ids['fields'] | (Ids['phases'] extends never ? never : 'phase')]?: StateValue<Ids, Name> };

/** The schema's fields, and `phase` when it has phases. */
export function fieldsOf(schema: Schema): Record<string, Field> {
  const values = schema.phases.map(({ id }) => id);
  const phase: Field = { values, initial: values[0], owner: 'machine' };
  return { ...schema.state?.fields, ...(values.length > 0 && { phase }) };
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

/** What `$today`, `$head` and `$scale` stand for in a schema. */
export interface Variables {
  today: string | null;
  head: string | null;
  scale?: string;
}

function substitute(value: FieldValue, current: FieldValue, variables: Variables): FieldValue {
  if (value === '$today') return variables.today;
  if (value === '$head') return variables.head;
  // A mode that someone has chosen outranks the score.
  if (value === '$scale') return current ?? variables.scale ?? null;
  return value === '$increment' ? Number(current ?? 0) + 1 : value;
}

export function initialState(schema: Schema, variables: Variables): State {
  const declared = Object.entries(fieldsOf(schema)).filter(([, { initial }]) => initial !== undefined);
  return Object.fromEntries(declared.map(([name, { initial = null }]) => [name, substitute(initial, null, variables)]));
}

/** The state after an event's assignments. No key is added only to be unset, and none that is `optional`. */
export function assign(schema: Schema, state: State, values: State, variables: Variables): State {
  const fields = fieldsOf(schema);
  const next = { ...state };
  for (const [name, value] of Object.entries(values)) {
    if (name in state || (value !== null && !fields[name]?.optional))
      next[name] = substitute(value, state[name] ?? null, variables);
  }
  return next;
}

/** A field that picks a command is never the agent's, whatever its schema says. */
export const isGuardedField = ({ owner = 'agent', command }: Field): boolean =>
  owner !== 'agent' || command !== undefined;

/** The branch that a state itself names, where its schema has a field for that. */
export function branchIn(schema: Schema, state: State): string | null {
  const branch = state[schema.state?.branch?.field ?? ''];
  return typeof branch === 'string' ? branch : null;
}

/** The fields that have both a value and a JSON Schema for it. */
export const typedFields = (schema: Schema, state: State): [string, Field][] =>
  Object.entries(fieldsOf(schema)).filter(([name, field]) => field.schema && (state[name] ?? null) !== null);

/** Keeps a state file's own note of the branch true, where it has one. */
export function withBranchNoted(schema: Schema, state: State, branch: string | null): State {
  const field = schema.state?.branch?.field;
  return field !== undefined && field in state ? { ...state, [field]: branch } : state;
}
