// Checks who may set which field, and to what.

import type { OptionKinds } from '../../base/arguments.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, type Result, result } from '../../base/result.ts';
import { suggest } from '../../base/suggest.ts';
import { fieldsOf, isGuardedField, type State } from '../../changes/rules/state.ts';
import type { Schema } from '../../schema/rules/definition.ts';
import { coerce, expected } from '../../schema/rules/field.ts';
import { workflowFields } from '../../schema/rules/graph.ts';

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

/** The values with the fields that pick the workflow kept in step, since the first of those outranks the others. */
export function withSelectorsInStep(schema: Schema, state: State, values: State): State {
  const selectors = workflowFields(schema);
  const picked = selectors.find((name) => name in values);
  if (picked === undefined) return values;
  const others = selectors.filter((name) => name in state).map((name) => [name, values[picked] ?? null]);
  return { ...values, ...Object.fromEntries(others) };
}

export const TRANSITION_OPTIONS: OptionKinds<TransitionOptions> = { accept: 'texts', by: ['host', 'agent'] };

/** Options of `transition`. */
export interface TransitionOptions {
  /** Codes of failed guards to waive. Each waiver is traced. */
  accept?: readonly string[];
  /** Default `host`. */
  by?: Actor;
}
