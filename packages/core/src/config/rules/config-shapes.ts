// The shapes of config.yaml and .openspec.yaml. `npm run generate` copies each key's comment into the manual.

import * as z from 'zod/mini';
import { UID } from '../../changes/rules/uid.ts';
import { qaShape } from '../../qa/rules/qa-settings.ts';

const maybe = z.optional;
const guidance = maybe(
  z.object({
    /** Lines that are added to the instructions for this step. */
    guidance: maybe(z.array(z.string())),
  }),
);
const command = z.string().check(z.regex(/\S/, 'a command'));
const glob = z.string().check(z.regex(/\S/, 'a glob'));

export const configShape = z.object({
  /** The schema of new changes, and of any change that names none. The default is `spec-driven`. */
  schema: maybe(z.string().check(z.minLength(1))),
  /** Text about the project that is added to all instructions. */
  context: maybe(z.string()),
  /**
   * The language in which agents write documents, as a tag such as `zh` or `pt-BR`. With `zh`, the built-in schemas'
   * instructions and templates are in Chinese, and so is what `install` writes.
   */
  language: maybe(z.string().check(z.regex(/^[a-z]{2,3}(?:[-_][a-z\d]{2,8})*$/i, 'a language tag, such as "zh"'))),
  /** Lines that are added to the instructions for an artifact, listed under that artifact's id. */
  rules: maybe(z.record(z.string(), z.array(z.string()))),
  /** Additions to the instructions for the two steps that are not artifacts. */
  operations: maybe(
    z.object({
      /** Additions for the step in which the tasks are implemented. */
      apply: guidance,
      /** Additions for the step in which the change is archived. */
      archive: guidance,
    }),
  ),
  /**
   * The shell commands that count as evidence that the work is sound, such as the tests. Give a mapping of names to
   * commands, or a list in which each command is its own name. Write `none` if the project has no checks on purpose.
   */
  checks: maybe(z.union([z.literal('none'), z.array(command), z.record(z.string(), command)])),
  /**
   * Maps the name of a check to the JUnit XML files that it writes, as one glob or a list. When this is set, each scenario that a change adds
   * or alters needs a passing test before the archive. These files do not count as source.
   */
  reports: maybe(z.record(z.string(), z.union([glob, z.array(glob).check(z.minLength(1))]))),
  /**
   * Further folders or files that the checks depend on, from the project's root, such as `../shared` or a nested
   * repository that git ignores. An edit there makes the checks stale.
   */
  source: maybe(
    z.array(
      z.string().check(z.regex(/^(?![\\/~]|[a-z]:)[^*?]+$/i, "a path from the project's root, with no wildcard")),
    ),
  ),
  /**
   * How long one check or workspace command may run, in milliseconds. The default is 600,000, and 120,000 for the
   * checks that `stopCheck` runs.
   */
  checkTimeoutMs: maybe(z.int().check(z.gte(1))),
  /**
   * The branch that changes are merged into. Merging it into a change's branch leaves reviews and approvals fresh. The default is the default branch of `origin`, or else `main` or `master`.
   */
  trunk: maybe(z.string().check(z.minLength(1))),
  /** The project's own additions to the schema's rules on what agents may write. */
  write: maybe(
    z.object({
      /**
       * Globs of the files that agents may write in every phase, unless the phase's `deny` or the agent's role forbids
       * it.
       */
      allow: maybe(z.array(z.string())),
    }),
  ),
  /**
   * The QA services that `runQa` calls. When this lists no `services`, the keys that it lacks are read from
   * `.superharness/config.yaml`.
   */
  qa: maybe(qaShape),
  /**
   * The OpenSpec store that holds the project's specs and changes. specrail does not follow it: a project that sets
   * this and has no specs or changes folder of its own is refused.
   */
  store: maybe(z.string()),
  /** A setting of the OpenSpec CLI, which specrail ignores. */
  references: maybe(z.unknown()),
  /** A setting of the OpenSpec CLI, which specrail ignores. */
  githubCopilot: maybe(z.unknown()),
});

/** The content of `config.yaml`. */
export type Config = z.infer<typeof configShape>;

export const metadataShape = z.looseObject({
  /** The schema that this change follows. `createChange` writes it. The default is the `schema` in `config.yaml`. */
  schema: maybe(z.string().check(z.minLength(1))),
  /** The day on which the change was created, as YYYY-MM-DD. `createChange` writes it. */
  created: maybe(z.string().check(z.regex(/^\d{4}-\d\d-\d\d$/, 'a date as YYYY-MM-DD'))),
  /** Names the change's logs in `openspec/.specrail/changes/`, so that they survive a rename. `createChange` writes it. */
  uid: maybe(z.string().check(z.regex(UID, 'the uid that createChange wrote'))),
  /** Says what the change is for. It is an OpenSpec key, which specrail does not act on. */
  goal: maybe(z.string()),
  /** The parts of the project that the change touches. It is an OpenSpec key, which specrail does not act on. */
  affected_areas: maybe(z.array(z.string())),
  /** The larger effort that the change belongs to. It is an OpenSpec key, which specrail does not act on. */
  initiative: maybe(
    z.object({
      /** The OpenSpec store that holds the initiative. */
      store: z.string(),
      /** The initiative's id in that store. */
      id: z.string(),
    }),
  ),
  /**
   * When true, the change alters no requirement. It needs no deltas and may have none, and the artifacts under `specs/`
   * are `skipped`.
   */
  skip_specs: maybe(z.boolean()),
  /** When true, the change may remove the last requirement of a spec, which deletes that spec. */
  retire_capabilities: maybe(z.boolean()),
});

/** The content of a change's `.openspec.yaml`. */
export type Metadata = z.infer<typeof metadataShape>;
