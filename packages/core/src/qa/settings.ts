import * as z from 'zod/mini';
import { filledText } from '../base/shape.ts';

const common = { name: filledText, timeout_ms: z.optional(z.int().check(z.gte(1), z.lte(2 ** 31 - 1))) };

const service = z.discriminatedUnion('type', [
  z.object({
    ...common,
    type: z.literal('managed'),
    endpoint: z
      .string()
      .check(z.regex(/^https?:\/\/[^\s/@]+(?:\/\S*)?$/i, 'an http or https address with no user name')),
  }),
  z.object({ ...common, type: z.literal('autonomous'), command: filledText, output: filledText }),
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

type Given = z.infer<typeof qaShape>;

/** Each key comes from the first configuration that has it. */
export const qaSettingsOf = (own: Given = {}, inherited: Given = {}): QaSettings => ({
  maxFixRounds: own.max_fix_rounds ?? inherited.max_fix_rounds ?? 3,
  services: own.services ?? inherited.services ?? [],
});

export const MOST_REPLY_BYTES = 8 * 1024 * 1024;
