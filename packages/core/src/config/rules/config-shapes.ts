import * as z from 'zod/mini';
import { qaShape } from '../../qa/rules/qa-settings.ts';

const maybe = z.optional;
const guidance = maybe(z.object({ guidance: maybe(z.array(z.string())) }));
const command = z.string().check(z.regex(/\S/, 'a command'));

export const configShape = z.object({
  schema: maybe(z.string().check(z.minLength(1))),
  context: maybe(z.string()),
  rules: maybe(z.record(z.string(), z.array(z.string()))),
  operations: maybe(z.object({ apply: guidance, archive: guidance })),
  checks: maybe(z.union([z.literal('none'), z.array(command), z.record(z.string(), command)])),
  checkTimeoutMs: maybe(z.int().check(z.gte(1))),
  write: maybe(z.object({ allow: maybe(z.array(z.string())) })),
  qa: maybe(qaShape),
  store: maybe(z.string()),
  references: maybe(z.unknown()),
  githubCopilot: maybe(z.unknown()),
});

/** The content of `config.yaml`. */
export type Config = z.infer<typeof configShape>;

export const metadataShape = z.looseObject({
  schema: maybe(z.string().check(z.minLength(1))),
  created: maybe(z.string().check(z.regex(/^\d{4}-\d\d-\d\d$/, 'a date as YYYY-MM-DD'))),
  goal: maybe(z.string()),
  affected_areas: maybe(z.array(z.string())),
  initiative: maybe(z.object({ store: z.string(), id: z.string() })),
  skip_specs: maybe(z.boolean()),
  retire_capabilities: maybe(z.boolean()),
});

/** The content of a change's `.openspec.yaml`. */
export type Metadata = z.infer<typeof metadataShape>;
