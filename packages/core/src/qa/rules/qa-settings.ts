import * as z from 'zod/mini';
import { filledText } from '../../base/shape.ts';
import { LONGEST_TIMER_MS } from '../../ports/clock.ts';

const maybe = z.optional;
const common = { name: filledText, timeout_ms: maybe(z.int().check(z.gte(1), z.lte(LONGEST_TIMER_MS))) };
const managed = {
  endpoint: z.string().check(z.regex(/^https?:\/\/[^\s/@]+(?:\/\S*)?$/i, 'an http or https address with no user name')),
};
const autonomous = { command: filledText, output: filledText };

// A union alone would name neither the types on offer nor a misspelt key.
const service = z.pipe(
  z.object({
    ...z.partial(z.object({ ...managed, ...autonomous })).shape,
    ...common,
    type: z.enum(['managed', 'autonomous']),
  }),
  z.discriminatedUnion('type', [
    z.object({ ...common, type: z.literal('managed'), ...managed }),
    z.object({ ...common, type: z.literal('autonomous'), ...autonomous }),
  ]),
);

/** The `qa` key of a configuration file. Its names are Superharness's. */
export const qaShape = z.object({
  max_fix_rounds: maybe(z.int().check(z.gte(1))),
  services: maybe(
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
