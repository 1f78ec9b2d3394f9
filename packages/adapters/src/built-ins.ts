// Gives a project the built-in schemas and review prompts.

import type { ProjectOptions } from '@specrail/core';
import { builtInSchemas, reviewPrompts } from '@specrail/schemas';

/** Adds the built-in schemas after the caller's, so that the caller's win, and the built-in prompts. */
export function withBuiltIns<T extends Partial<ProjectOptions>>(options: T): T {
  return { prompts: reviewPrompts, ...options, schemas: [...(options.schemas ?? []), ...builtInSchemas] };
}
