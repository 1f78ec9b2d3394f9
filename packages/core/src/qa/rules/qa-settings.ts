// The shape of the `qa` settings, and their defaults.

import * as z from 'zod/mini';
import { filledText } from '../../base/shape.ts';
import { LONGEST_TIMER_MS } from '../../ports/clock.ts';

const maybe = z.optional;
const common = {
  /** The name by which issues and reports refer to this service. No two services may share one. */
  name: filledText,
  /** How long one call of the service may take, in milliseconds. The default is 600,000. */
  timeout_ms: maybe(z.int().check(z.gte(1), z.lte(LONGEST_TIMER_MS))),
};
const managed = {
  /** The http or https address that gets the request, with no user name in it. A `managed` service needs it. */
  endpoint: z.string().check(z.regex(/^https?:\/\/[^\s/@]+(?:\/\S*)?$/i, 'an http or https address with no user name')),
};
const autonomous = {
  /** The shell command to run, in which `{task}` stands for the change's id. An `autonomous` service needs it. */
  command: filledText,
  /**
   * The file to which the command writes its results on every run, from the project root. `{task}` stands for the
   * change's id. An `autonomous` service needs it.
   */
  output: filledText,
};

// A union alone would name neither the types on offer nor a misspelt key.
const service = z.pipe(
  z.object({
    ...z.partial(z.object({ ...managed, ...autonomous })).shape,
    ...common,
    /**
     * How the service is called. A `managed` service gets an HTTP POST, and an `autonomous` one is a command that
     * writes a file.
     */
    type: z.enum(['managed', 'autonomous']),
  }),
  z.discriminatedUnion('type', [
    z.object({ ...common, type: z.literal('managed'), ...managed }),
    z.object({ ...common, type: z.literal('autonomous'), ...autonomous }),
  ]),
);

/** The `qa` key of a configuration file. Its names are Superharness's. */
export const qaShape = z.object({
  /**
   * How many rounds of fixes an issue gets. If it still fails after that many, it is escalated to a person. The default
   * is 3.
   */
  max_fix_rounds: maybe(z.int().check(z.gte(1))),
  /** The services that each QA run calls. */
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

export type GivenQaSettings = z.infer<typeof qaShape>;

/** Each key comes from the first configuration that has it. */
export const qaSettingsOf = (own: GivenQaSettings = {}, inherited: GivenQaSettings = {}): QaSettings => ({
  maxFixRounds: own.max_fix_rounds ?? inherited.max_fix_rounds ?? 3,
  services: own.services ?? inherited.services ?? [],
});

export const MOST_REPLY_BYTES = 8 * 1024 * 1024;
