// The shape that content must have before it is rendered.

import { filledText, isSlug } from '@specrail/core/internal';
import * as z from 'zod/mini';
import { isOwnPath } from './platform.ts';

const nameUpTo = (length: number) =>
  z.string().check(
    z.refine((name) => isSlug(name, length), {
      message: `up to ${length} lower-case letters, digits and single hyphens`,
    }),
  );
const description = filledText.check(z.maxLength(1024));
const files = z.record(z.string(), z.string()).check(
  z.refine((given) => Object.keys(given).every((path) => isOwnPath(path) && path.toLowerCase() !== 'skill.md'), {
    message: "files inside the skill's folder, other than SKILL.md",
  }),
);

/** The Agent Skills rules, which are also the strictest that any client has for commands and subagents. */
export const contentShape = z.object({
  skills: z.array(z.object({ name: nameUpTo(64), description, body: z.string(), files: z.optional(files) })),
  commands: z.array(
    z.object({
      id: nameUpTo(64 - 'specrail-'.length),
      description,
      argumentHint: z.optional(z.string()),
      body: z.string(),
    }),
  ),
  agents: z.array(
    z.object({
      name: nameUpTo(64),
      description,
      body: z.string(),
      capabilities: z.optional(z.array(z.enum(['read', 'write', 'shell', 'web']))),
    }),
  ),
  rule: z.string(),
  bootstrap: z.string(),
});
