// Lets a schema's files carry the outcome of reading them, which a fresh process is slow to work out.

import type { SchemaFiles, SchemaSource } from './source.ts';

const PREPARED = Symbol('prepared');

export interface Prepared {
  yaml: string;
  /** The definition that `yaml` gives. Laid over the prepared schema that it extends, it has no diagnostics. */
  json: string;
}

/** The property is not enumerable, so a copy that someone goes on to alter does not have it. */
export const withPrepared = (files: SchemaFiles, json: string | undefined): SchemaFiles =>
  json === undefined ? files : Object.defineProperty(files, PREPARED, { value: { yaml: files.yaml, json } });

/** Undefined once the text is no longer the one that was prepared. */
export function preparedOf(source: SchemaSource): Prepared | undefined {
  const { yaml, [PREPARED]: prepared } = source as { yaml?: string; [PREPARED]?: Prepared };
  return prepared?.yaml === yaml ? prepared : undefined;
}
