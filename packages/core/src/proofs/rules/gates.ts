// Lists what a schema holds a change to, so that two versions of it can be compared.

import { isRecord } from '../../base/json.ts';
import { byCodeUnit } from '../../base/paths.ts';
import { applies, fieldsOf, type State } from '../../changes/rules/state.ts';
import type { GuardUse, Schema } from '../../schema/rules/definition.ts';
import { trackedTasks } from '../../schema/rules/graph.ts';
import { asCall, guardCalls } from '../../schema/rules/guard-uses.ts';
import { EXCEPTIONS } from './people.ts';

/** By a key that says what it is, each rule of a schema. A new one that `mayOpen` can be a way round the others. */
export type Gates = Map<string, { label: string; text: string; mayOpen: boolean }>;

const WORDING = 'description instruction template skill advice document question code message fix stamp'.split(' ');
/** Below these keys, the names are the author's own. */
const VERBATIM = ['with', 'when', 'unless', 'set', 'schema', 'frontMatter', 'data'];

function essence(value: unknown, isVerbatim = false): unknown {
  if (Array.isArray(value)) return value.map((item) => essence(item, isVerbatim));
  if (!isRecord(value)) return value;
  return Object.entries(value)
    .filter(([key, inner]) => inner !== undefined && (isVerbatim || !WORDING.includes(key)))
    .sort(([a], [b]) => byCodeUnit(a, b))
    .map(([key, inner]) => [key, essence(inner, isVerbatim || VERBATIM.includes(key))]);
}

/** `builtIn` are the names of the guards that a schema's own would hide. */
export function gatesOf(schema: Schema, builtIn: readonly string[]): Gates {
  const gates: Gates = new Map();
  const add = (label: string, value: unknown, mayOpen = false): void => {
    gates.set(label, { label, text: JSON.stringify(essence(value)), mayOpen });
  };
  const addGuards = (owner: string, uses: readonly GuardUse[] = []): void => {
    for (const call of uses.map(asCall)) {
      const label = `${call.use ? `the guard "${call.use}"` : 'a guard'} of ${owner}`;
      const text = JSON.stringify(essence(call));
      gates.set(`${label} ${text}`, { label, text, mayOpen: false });
    }
  };
  for (const { guards, ...event } of schema.events) {
    add(`the event "${event.id}"`, event, true);
    addGuards(`"${event.id}"`, guards);
  }
  for (const [name, uses] of Object.entries(schema.guards ?? {})) {
    add(`the guard "${name}"`, null, builtIn.includes(name));
    addGuards(`"${name}"`, uses);
  }
  const { guards, ...archive } = schema.archive ?? {};
  add('the archive', archive);
  addGuards('the archive', guards);
  for (const phase of schema.phases) add(`the phase "${phase.id}"`, phase, true);
  for (const artifact of schema.artifacts) add(`the artifact "${artifact.id}"`, artifact);
  for (const { reads: _, ...role } of schema.roles) add(`the role "${role.id}"`, role);
  for (const [id, approval] of Object.entries(schema.approvals ?? {}))
    add(`the approval "${id}"`, approval, id === EXCEPTIONS);
  for (const [name, field] of Object.entries(fieldsOf(schema)))
    add(`the field "${name}"`, field, field.command !== undefined || field.type === 'path');
  add(
    'the order of the phases',
    schema.phases.map(({ id }) => id),
  );
  add('the list of tasks', trackedTasks(schema));
  add('"write"', schema.write ?? {});
  add('"scale"', schema.scale ?? {});
  add('"state.workflows"', schema.state?.workflows ?? {});
  return gates;
}

/** The keys of the rules that are gone or differ, and of the new ones that `mayOpen`. A schema that only gains a guard has none. */
export const loosened = (before: Gates, now: Gates): string[] => [
  ...[...before].flatMap(([key, { text }]) => (now.get(key)?.text === text ? [] : key)),
  ...[...now].flatMap(([key, { mayOpen }]) => (mayOpen && !before.has(key) ? key : [])),
];

/** A field that had a value under which a guard applied, and has one under which it does not. */
export interface LiftedChoice {
  field: string;
  was: State[string];
}

/** `held` are the values that fields have had. Only those that an agent may set count. */
export function liftedChoices(schema: Schema, state: State, held: readonly LiftedChoice[]): LiftedChoice[] {
  const fields = fieldsOf(schema);
  const idle = guardCalls(schema).flatMap(([call]) => (applies(call, state) ? [] : call));
  const lifted = held.filter(({ field, was }) => {
    const isChoice = was !== null && Object.hasOwn(fields, field) && (fields[field]?.owner ?? 'agent') === 'agent';
    return isChoice && idle.some((call) => applies(call, { ...state, [field]: was }));
  });
  return [...new Map(lifted.map((one) => [one.field, one])).values()];
}
