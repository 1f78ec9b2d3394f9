import * as z from 'zod/mini';

const text = z.string().check(z.regex(/\S/, 'text that is not empty'));
const common = { name: text, timeout_ms: z.optional(z.int().check(z.gte(1), z.lte(2 ** 31 - 1))) };

const service = z.discriminatedUnion('type', [
  z.object({
    ...common,
    type: z.literal('managed'),
    endpoint: z
      .string()
      .check(z.regex(/^https?:\/\/[^\s/@]+(?:\/\S*)?$/i, 'an http or https address with no user name')),
  }),
  z.object({ ...common, type: z.literal('autonomous'), command: text, output: text }),
]);

/** The `qa` key of a configuration file. Its names are Superharness's. */
export const qaShape = z.object({
  max_fix_rounds: z.optional(z.int().check(z.gte(1))),
  services: z.optional(
    z.array(service).check(
      z.refine((services) => new Set(services.map(({ name }) => name)).size === services.length, {
        message: 'a list of services with different names',
      }),
    ),
  ),
});

export type QaService = z.infer<typeof service>;

export interface QaSettings {
  maxFixRounds: number;
  services: QaService[];
}

export const withDefaults = (qa: z.infer<typeof qaShape> = {}): QaSettings => ({
  maxFixRounds: qa.max_fix_rounds ?? 3,
  services: qa.services ?? [],
});

export const DEFAULT_TIMEOUT_MS = 600_000;
export const MOST_REPLY_BYTES = 8 * 1024 * 1024;
