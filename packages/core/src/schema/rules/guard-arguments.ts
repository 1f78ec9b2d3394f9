import * as z from 'zod/mini';
import { error } from '../../base/codes.ts';
import { asErrors, type Diagnostic } from '../../base/result.ts';
import { checkShape, count, type Origin } from '../../base/shape.ts';
import type { KeyPath } from '../../base/yaml.ts';
import { name, oneOrMore, type Schema, severityShape, value } from './definition.ts';
import { type GuardCall, namedGuards } from './guard-uses.ts';

const maybe = z.optional;
const none = z.object({});
const place = { field: maybe(name), path: maybe(name) };
const inOnePlace = z.refine<{ field?: string; path?: string }>(
  ({ field, path }) => (field === undefined) !== (path === undefined),
  {
    message: 'a mapping with either "field" or "path"',
  },
);

/** What each built-in guard takes in `with`. */
const ARGUMENTS = {
  'artifacts-done': z.object({ artifacts: maybe(oneOrMore) }),
  'deltas-merge': none,
  'tasks-exist': none,
  'tasks-done': none,
  field: z.object({ field: name, is: maybe(z.union([value, z.array(value)])) }),
  file: z
    .object({ ...place, frontMatter: maybe(z.record(z.string(), value)), own: maybe(z.boolean()) })
    .check(inOnePlace),
  'file-rewritten': z.object(place).check(inOnePlace),
  'file-tasks-done': z.object(place).check(inOnePlace),
  evidence: z.object({ checks: maybe(oneOrMore), orAll: maybe(z.boolean()) }),
  approved: z.object({ approval: name }),
  'handoff-fresh': none,
  'source-unchanged': none,
  'scale-within': z.object({ tasks: maybe(count), deltaSpecs: maybe(count), changedFiles: maybe(count) }).check(
    z.refine((most) => Object.keys(most).length > 0, {
      message: 'a mapping with "tasks", "deltaSpecs" or "changedFiles"',
    }),
  ),
  'reworks-below': z.object({ count }),
  'review-complete': z.object(place),
  'qa-clean': z.object({ blocking: maybe(z.array(severityShape)), ifConfigured: maybe(z.boolean()) }),
};

export type BuiltInName = keyof typeof ARGUMENTS;
export type ArgumentsOf<Name extends BuiltInName> = z.infer<(typeof ARGUMENTS)[Name]>;

export const BUILT_IN_GUARDS = Object.keys(ARGUMENTS) as BuiltInName[];

/** A misspelt or empty argument would leave a guard that cannot fail, so here both are errors. */
export function checkArguments(schema: Schema, call: GuardCall, path: KeyPath, { file, lineOf }: Origin): Diagnostic[] {
  const { use = '' } = call;
  const isBuiltIn = Object.hasOwn(ARGUMENTS, use) && !namedGuards(schema, call);
  if (!isBuiltIn) return [];
  const { diagnostics } = checkShape<unknown>(ARGUMENTS[use as BuiltInName], call.with ?? {}, {
    file,
    lineOf: (inner) => lineOf?.([...path, 'with', ...inner]),
  });
  const empty = Object.entries(call.with ?? {}).flatMap(([key, given]) => {
    // `is: null` asks for a field that is not set.
    if (Array.isArray(given) ? given.length > 0 : given !== null || key === 'is') return [];
    const place = { file, line: lineOf?.([...path, 'with', key]), fix: 'Give it a value, or remove the key.' };
    return error('field-invalid', `"${key}" is empty.`, place);
  });
  return [...asErrors(diagnostics), ...empty].map((fault) => ({
    ...fault,
    message: `In "with" of the guard "${use}": ${fault.message}`,
  }));
}
