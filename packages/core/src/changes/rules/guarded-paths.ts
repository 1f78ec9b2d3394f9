// Which files the guards on one file are about.

import { normalizePath } from '../../base/paths.ts';
import type { Schema } from '../../schema/rules/definition.ts';
import { guardCalls } from '../../schema/rules/guard-uses.ts';
import { expandPath, type PathScope } from '../../schema/rules/path-patterns.ts';

/** The file that a guard is about: the one that `field` names, or `path`. */
export function fileOf(
  { state, folder, change }: PathScope,
  args: { field?: string; path?: string },
): string | undefined {
  const path = expandPath(args.field === undefined ? (args.path ?? '') : `$${args.field}`, { folder, change, state });
  return path && (normalizePath(path) ?? path);
}

/** The files that a guard is asked about anywhere in the schema. */
export const filesGuardedBy = (guard: string, scope: PathScope & { schema: Schema }): string[] => [
  ...new Set(
    guardCalls(scope.schema).flatMap(([call]) => (call.use === guard && fileOf(scope, call.with ?? {})) || []),
  ),
];
