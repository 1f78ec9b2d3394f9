// Resolves a schema's definition against its parent.

import { entryOf } from '../../base/memo.ts';
import { normalizePath } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, fail, isError, type Result, result } from '../../base/result.ts';
import { suggest } from '../../base/suggest.ts';
import type { Schema } from './definition.ts';
import { extend, omittable } from './extend.ts';
import type { ReadDefinition } from './source.ts';

/** The schemas that are made of prepared definitions alone, and so are just as the package's build checked them. */
const proven = new WeakSet<Schema>();

export const isProven = (schema: Schema): boolean => proven.has(schema);

/** Resolves a definition against its parent, and fills in the defaults. `checkBuilt` is the next step. */
export function buildSchema(read: ReadDefinition, parent: Schema | undefined): Result<Schema> {
  return entryOf(read.built, parent ?? read, () => {
    const { file, lineOf } = read.origin;
    const diagnostics: Diagnostic[] = [];
    const { omit = [], ...own } = read.definition;
    const inherited = parent ? omittable(parent) : [];
    for (const id of omit.filter((entry) => !inherited.includes(entry))) {
      diagnostics.push(
        error('schema-reference', `There is no inherited "${id}" to omit.`, {
          file,
          line: lineOf?.(['omit']),
          fix: suggest(id, inherited),
        }),
      );
    }
    const merged = parent ? extend(parent, read.definition) : own;
    const required = <T>(value: T | undefined, fix: string, ...path: string[]): T => {
      if (value === undefined)
        diagnostics.push(
          error('field-invalid', `"${path.join('.')}" is missing.`, { file, line: lineOf?.(path), fix }),
        );
      return value as T;
    };
    const { artifacts = [], events = [], apply } = merged;
    required(artifacts[0], 'List at least one artifact, with an "id" and what it "generates".', 'artifacts');
    const schema: Schema = {
      ...merged,
      version: merged.version ?? 1,
      artifacts: artifacts.map((artifact) => ({
        ...artifact,
        generates: tidyPath(
          required(artifact.generates, 'Name the file, such as "notes.md".', 'artifacts', artifact.id, 'generates') ??
            '',
        ),
        ...(artifact.template && { template: tidyPath(artifact.template) }),
        description: artifact.description ?? '',
        requires: [...new Set(artifact.requires)],
      })),
      ...(apply?.tracks && { apply: { ...apply, tracks: tidyPath(apply.tracks) } }),
      phases: merged.phases ?? [],
      events: events.map((event) => ({
        ...event,
        from: [required(event.from, 'Name the phase that it leaves.', 'events', event.id, 'from')].flat(),
        to: required(event.to, 'Name the phase that it enters.', 'events', event.id, 'to'),
      })),
      roles: merged.roles ?? [],
    };
    if (diagnostics.some(isError)) return fail(diagnostics);
    const whole = frozen(schema);
    if (read.isPrepared && (!parent || proven.has(parent))) proven.add(whole);
    return result(whole);
  });
}

const tidyPath = (path: string): string => normalizePath(path) ?? path;

/** Schemas are shared between calls and projects, so a caller must not be able to change one. */
function frozen<T>(value: T): T {
  const copy = structuredClone(value);
  const freeze = (part: unknown): void => {
    if (typeof part === 'object' && part !== null) Object.values(Object.freeze(part)).forEach(freeze);
  };
  freeze(copy);
  return copy;
}
