// Checks the arguments that a schema gives to built-in guards.

import * as z from 'zod/mini';
import { error } from '../../base/report.ts';
import { asErrors, type Diagnostic } from '../../base/result.ts';
import { checkShape, type DataSource, keysAt } from '../../base/shape.ts';
import type { KeyPath } from '../../base/yaml/parse.ts';
import { name, type Schema } from './definition.ts';
import { type GuardCall, namedGuards } from './guard-uses.ts';

/** By guard name, the shape of `with`. A guard with no `args` takes anything. */
export type ArgumentShapes = Readonly<Record<string, { args?: z.ZodMiniType }>>;

export const noArguments = z.object({});

/** The arguments of a guard on one file. */
export const fileArguments = {
  /** The state field that holds the file's path. */
  field: z.optional(name),
  /** The file's path, in place of `field`. */
  path: z.optional(name),
};

export const namesOneFile = z.refine<{ field?: string; path?: string }>(
  ({ field, path }) => (field === undefined) !== (path === undefined),
  { message: 'a mapping with either "field" or "path"' },
);

/** The arguments that a guard cannot do without, or else its first. */
function exampleOf(shape: z.ZodMiniType): string {
  const required = shape.safeParse({}).error?.issues.flatMap(({ path }) => path.slice(0, 1).map(String)) ?? [];
  return (required.length > 0 ? required : keysAt(shape, []).slice(0, 1)).map((key) => `${key}: <${key}>`).join(', ');
}

/** A misspelt or empty argument would leave a guard that cannot fail, so here both are errors. */
export function checkArguments(
  schema: Schema,
  call: GuardCall,
  path: KeyPath,
  { file, lineOf }: DataSource,
  shapes: ArgumentShapes,
): Diagnostic[] {
  const { use = '' } = call;
  const shape = Object.hasOwn(shapes, use) && !namedGuards(schema, call) && shapes[use]?.args;
  if (!shape) return [];
  const { diagnostics } = checkShape<unknown>(shape, call.with ?? {}, {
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
    ...(!call.with && { fix: `Write the guard as { use: ${use}, with: { ${exampleOf(shape)} } }.` }),
    message: `In "with" of the guard "${use}": ${fault.message}`,
  }));
}
