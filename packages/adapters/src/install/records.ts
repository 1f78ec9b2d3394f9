// The format of the record of what `install` wrote.

import type { ReviewPrompts, SchemaSource } from '@specrail/core';
import { DATA_FOLDER, isRecord } from '@specrail/core/internal';
import * as z from 'zod/mini';
import { contentShape } from '../platforms/content.ts';
import { pathShape, platformShape, syntaxShape } from '../platforms/platform.ts';
import type { Hash } from './fingerprint.ts';

export const INSTALL_RECORD = `${DATA_FOLDER}/install.json`;

const maybe = z.optional;
const keys = z.array(z.string());
const lineEnds = z.int().check(z.gte(0), z.lte(2));

const block = z.object({
  hash: z.string(),
  /** The line ends that were added on each side. */
  before: lineEnds,
  after: lineEnds,
  madeFile: z.boolean(),
});

const settings = z.object({
  syntax: syntaxShape,
  madeFile: z.boolean(),
  base: maybe(z.record(z.string(), z.unknown())),
  entries: z.array(z.object({ keys, value: z.unknown(), marker: maybe(z.string()) })),
  /** The mappings and lists that were made, and those that were found empty, with the white space in them. */
  containers: z.array(z.object({ keys, padding: maybe(z.string()) })),
});

export const choicesShape = z.object({
  platforms: z.array(z.union([z.string(), platformShape])),
  hooks: maybe(z.boolean()),
  mcp: maybe(z.boolean()),
  language: maybe(z.enum(['en', 'zh'])),
  superpowers: maybe(z.boolean()),
  prettierIgnore: maybe(z.boolean()),
  content: maybe(z.partial(contentShape)),
});

const carried = z.object({
  module: maybe(z.string()),
  export: maybe(z.string()),
  schemas: z.array(z.custom<SchemaSource>((schema) => isRecord(schema) && typeof schema.name === 'string')),
  protect: keys,
  guards: keys,
});

/** It holds nothing of the user's settings, which may be secret, and so can be committed. */
export const installShape = z.object({
  version: z.literal(1),
  choices: choicesShape,
  rules: maybe(z.array(carried)),
  prompts: maybe(z.custom<ReviewPrompts>(isRecord)),
  /** Fingerprints. Their hashes are of the text with LF line ends, so a checkout with CRLF is no edit. */
  files: z.record(pathShape, z.string()),
  blocks: z.record(pathShape, block),
  settings: z.record(pathShape, settings),
});

export type InstallRecord = z.infer<typeof installShape>;
export type Choices = z.infer<typeof choicesShape>;
export type BlockRecord = z.infer<typeof block>;
export type SettingsRecord = z.infer<typeof settings>;

/** The outcome for one file. No record means that nothing in it is ours. */
export interface Reconciled<Written> {
  text: string | null;
  record?: Written;
  /** What was left as the user had it, each as the subject of a sentence. */
  kept: string[];
}

export interface ReconcileOptions {
  overwrite: boolean;
  hash: Hash;
}
