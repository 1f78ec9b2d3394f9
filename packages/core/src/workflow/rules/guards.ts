// The guards on a change's state and size.

import * as z from 'zod/mini';
import { error } from '../../base/report.ts';
import { asList, type Diagnostic, refuse } from '../../base/result.ts';
import { count, object } from '../../base/shape.ts';
import { quoteAll } from '../../base/text.ts';
import { fieldsOf } from '../../changes/rules/state.ts';
import { name, oneOrMore, value } from '../../schema/rules/definition.ts';
import { expected } from '../../schema/rules/field.ts';
import { forbids } from '../../schema/rules/path-tests.ts';
import { builtInGuard, needing } from './guard.ts';
import { COUNTS, type ScaleCounts, scoreScale, uncounted } from './score-scale.ts';

/** The facts that the workflow gives to guards. */
export interface WorkflowFacts {
  /** The numbers of `tasks`, `deltaSpecs` and `changedFiles`. A number that could not be counted is unknown. */
  counts: ScaleCounts;
  /** An error for each state field whose value does not fit the field's JSON Schema. */
  fieldErrors: Diagnostic[];
}

const field = builtInGuard({
  args: object({
    /** The state field. */
    field: name,
    /** The value that it must have, or a list of them. Without it, any value will do. */
    is: z.optional(z.union([value, z.array(value)])),
  }),
  reads: [],
  judge({ state, schema }, { field: name, is }) {
    const declared = fieldsOf(schema)[name] ?? {};
    const allowed = is === undefined ? undefined : asList(is);
    const value = state[name] ?? null;
    if (allowed ? allowed.includes(value) : value !== null) return [];
    const wanted = allowed
      ? `${allowed.length > 1 ? 'one of ' : ''}${quoteAll(allowed.map(String))}`
      : expected(declared);
    const fix =
      declared.owner === 'machine'
        ? 'Fire the event that sets it.'
        : `${declared.owner === 'host' ? 'Ask the user to set' : 'Set'} "${name}" to ${wanted}.`;
    const unmet = error(
      'field-required',
      `"${name}" is ${value === null ? 'not set' : `"${value}"`}, and must be ${wanted}.`,
      { fix },
    );
    const values = allowed ?? declared.values ?? (declared.type === 'boolean' ? [true, false] : undefined);
    return [declared.owner === 'machine' ? unmet : needing({ kind: 'set', field: name, values }, unmet)];
  },
});

const scaleWithin = builtInGuard({
  args: object({
    /** The highest number of tasks that passes. */
    tasks: z.optional(count),
    /** The highest number of deltas that passes. */
    deltaSpecs: z.optional(count),
    /** The highest number of changed source files that passes. */
    changedFiles: z.optional(count),
  }).check(
    z.refine((most) => Object.keys(most).length > 0, {
      message: 'a mapping with "tasks", "deltaSpecs" or "changedFiles"',
    }),
  ),
  reads: ['counts'],
  judge({ counts }, most) {
    const named = COUNTS.map((key) => [key, key in most ? (counts[key] ?? refuse(countUnknown(key))) : 0]);
    return scoreScale(Object.fromEntries(named), most).reasons.map(scaleExceeded);
  },
});

const scaleExceeded = (reason: string): Diagnostic =>
  error('scale-exceeded', reason, { fix: 'Make the change smaller, or move it to a fuller workflow.' });

export const countUnknown = (key: keyof ScaleCounts): Diagnostic =>
  error('scale-exceeded', uncounted(key), {
    fix: 'Files are counted from the commit at which the change began. Mend what "git status" reports, or move the change to a fuller workflow.',
  });

const reworksBelow = builtInGuard({
  args: object({
    /** The number of `rework` events from which the guard fails. */
    count,
  }),
  reads: [],
  judge: ({ reworks }, args) =>
    reworks < args.count
      ? []
      : [error('guard-failed', `The work has been sent back ${reworks} times.`, { fix: 'Ask the user how to go on.' })],
});

const touches = builtInGuard({
  args: object({
    /** Globs of source files, from the project root. A folder's name stands for all that is in it. */
    paths: oneOrMore,
  }),
  reads: ['changedPaths'],
  judge(facts, { paths }) {
    if (facts.changedPaths.some((path) => forbids(asList(paths), path, facts))) return [];
    return [
      error('guard-failed', `The change touches none of ${quoteAll(asList(paths))}.`, { fix: 'Take another way.' }),
    ];
  },
});

export const workflowGuards = {
  /** Passes when the change has touched a source file that matches one of the globs. */
  touches,
  /** Passes when a state field is set or, with `is`, has one of the given values. */
  field,
  /** Passes when the change is within each of the limits that you give. */
  'scale-within': scaleWithin,
  /** Passes when the work has been sent back fewer than `count` times. */
  'reworks-below': reworksBelow,
};
