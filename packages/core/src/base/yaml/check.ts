// Reads a YAML file of settings against its shape.

import type * as z from 'zod/mini';
import type { Result } from '../result.ts';
import { checkShape } from '../shape.ts';
import { parseYaml } from './parse.ts';

/** Parses a YAML file of settings and checks it. An empty one has no keys. */
export function checkYaml<T>(shape: z.ZodMiniType<T>, text: string, file: string): Result<T> {
  const yaml = parseYaml(text, file);
  return yaml.ok ? checkShape(shape, yaml.value.data ?? {}, { file, lineOf: yaml.value.lineOf }) : yaml;
}
