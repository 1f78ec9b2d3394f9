// The shape of schema.yaml. `npm run generate` copies each key's comment into the JSON Schema and the manual.

import * as z from 'zod/mini';
import { isAbsolute } from '../../base/paths.ts';
import { count, object } from '../../base/shape.ts';

const maybe = z.optional;
export const name = z.string().check(z.minLength(1));
const text = z.string();
const flag = maybe(z.boolean());
const names = z.array(name);
export const oneOrMore = z.union([name, names]);
const jsonSchema = z.record(z.string(), z.unknown());
export const value = z.union([z.string(), z.number(), z.boolean(), z.null()]);

const path = name.check(
  z.refine((given) => !isAbsolute(given) && !given.includes('\0') && !/(?:^|[\\/{,])\.\.(?:[\\/},]|$)/.test(given), {
    message: 'a relative path with no ".." segment',
  }),
);
const paths = z.array(path);

/** Holds when every field has the given value, or one of a list of values. Null stands for unset. */
const condition = z.record(z.string(), z.union([value, z.array(value)]));

/** The value of a state field. Null is unset. */
export type FieldValue = z.infer<typeof value>;
export type Condition = z.infer<typeof condition>;

/** A guard by its name, or one with arguments, conditions, its own wording, or guards inside it. */
export type GuardUse =
  | string
  | {
      /**
       * The name of the guard to run: a list under the schema's `guards`, a built-in guard, or one that the host
       * supplies. Give exactly one of `use`, `all`, `any` and `not`.
       */
      use?: string;
      /**
       * The arguments of the guard that `use` names. For a built-in guard, an unknown or empty argument stops the
       * schema from loading.
       */
      with?: Record<string, unknown>;
      /** Passes when every one of these guards passes. */
      all?: GuardUse[];
      /** Passes when at least one of these guards passes. */
      any?: GuardUse[];
      /**
       * Passes when this guard fails. If that guard cannot be judged, as when it throws, `not` does not pass either.
       */
      not?: GuardUse;
      /** The guard runs only while the state fields match this condition. Otherwise it counts as passed. */
      when?: Condition;
      /** The guard counts as passed, and does not run, while the state fields match this condition. */
      unless?: Condition;
      /** The guard runs only if the change has touched a source file that matches one of these globs. */
      ifTouches?: string[];
      /** The diagnostic code to report when the guard fails, in place of its own. */
      code?: string;
      /** The message to report when the guard fails, in place of its own. */
      message?: string;
      /** The advice to give when the guard fails, in place of its own. */
      fix?: string;
    };

// The keys are described on the type above, since a recursive shape cannot infer its own.
const guardUse: z.ZodMiniType<GuardUse, GuardUse> = z.lazy(() => guardForms);
const guardForms = z.union([
  name,
  object({
    use: maybe(name),
    with: maybe(z.record(z.string(), z.unknown())),
    all: maybe(z.array(guardUse)),
    any: maybe(z.array(guardUse).check(z.minLength(1))),
    not: maybe(guardUse),
    when: maybe(condition),
    unless: maybe(condition),
    ifTouches: maybe(paths.check(z.minLength(1))),
    code: maybe(name),
    message: maybe(text),
    fix: maybe(text),
  }).check(
    z.refine((guard) => [guard.use, guard.all, guard.any, guard.not].filter(Boolean).length === 1, {
      message: 'a guard with exactly one of "use", "all", "any" and "not"',
    }),
  ),
]);
const guards = maybe(z.array(guardUse));

/** Most severe first. */
export const SEVERITIES = ['critical', 'important', 'minor', 'suggestion'] as const;
export const severityShape = z.enum(SEVERITIES);

export const verdictShape = object({
  /** The words that mean a pass, such as `APPROVED`. */
  pass: names,
  /** The words that mean a failure, such as `REJECTED`. */
  fail: maybe(names),
});

const artifact = object({
  /** The name by which other keys and calls refer to this artifact. */
  id: name,
  /**
   * The artifact's file, as a path or a glob inside the change's folder. It is required, unless the artifact is
   * inherited.
   */
  generates: maybe(path),
  /** Says what the document is, for the agent that writes it. */
  description: maybe(text),
  /**
   * The name of the template that the agent starts from: a file in the schema's `templates/` folder, or a key of
   * `templates`.
   */
  template: maybe(path),
  /** Tells the agent how to write the document. */
  instruction: maybe(text),
  /**
   * The ids of the artifacts that this one builds on. It is `blocked` until they are finished, and then `ready`. The
   * order is not enforced: a finished file is `done` whenever it was written.
   */
  requires: maybe(names),
  /** When true, nothing waits for this artifact to be written. If it is written, it must still pass its `checks`. */
  optional: flag,
  /**
   * The artifact is needed only while the state fields match this condition. Otherwise it is `skipped`, unless it is
   * already done.
   */
  when: maybe(condition),
  /** The artifact is `skipped` while the state fields match this condition, unless it is already done. */
  unless: maybe(condition),
  /**
   * Set it to `apply` for a document that follows the implementation, such as a review. The artifact is `blocked` until
   * every task is done, and the archive waits for it. After a `rework` event it must be rewritten.
   */
  after: maybe(z.literal('apply')),
  /** The id of the role that writes this artifact. */
  role: maybe(name),
  /** The skill that `next` tells the agent to load before it writes this artifact. */
  skill: maybe(name),
  /** Rules for the file's content. The archive waits for an artifact that has any of them other than `verifyLines`. */
  checks: maybe(
    object({
      /** The headings that the document must have. Their level, numbering and letter case do not matter. */
      headings: maybe(names),
      /**
       * The document must have a line `Verdict: …` with one of these words, and so must each section that `headings`
       * names. Anything but a clear pass stops the archive.
       */
      verdict: maybe(verdictShape),
      /**
       * The severities of findings that stop the archive: any of `critical`, `important`, `minor` and `suggestion`. The
       * document lists a finding as `- [P1] …`, where P1 is `critical`, P2 is `important` and P3 is `minor`.
       * A word that is not known always stops it.
       */
      blockingFindings: maybe(z.array(severityShape)),
      /** The headings of sections that must be absent or empty, or say "None", such as `Open Questions`. */
      settled: maybe(names),
      /** When true, each top-level task in this file that has no `- Verify:` bullet gets a warning. */
      verifyLines: flag,
      /**
       * A JSON Schema that the document's front matter must fit. It is read as draft 2020-12, unless its `$schema`
       * names draft 7. `format` is not checked.
       */
      frontMatter: maybe(jsonSchema),
      /**
       * A JSON Schema that the whole file must fit, for an artifact that is JSON or YAML. It is read in the same way as
       * `frontMatter`.
       */
      data: maybe(jsonSchema),
    }),
  ),
});

const field = object({
  /**
   * The kind of value that the field holds. A `path` is a path inside the project, from its root. The default is
   * `string`.
   */
  type: maybe(z.enum(['string', 'boolean', 'integer', 'path'])),
  /** The only values that the field may hold. This list takes the place of `type`. */
  values: maybe(z.array(z.union([z.string(), z.number()]))),
  /** A JSON Schema that the field's value must also fit. */
  schema: maybe(jsonSchema),
  /** The field's value in a new change. `$today` stands for the date, and `$head` for the current commit. */
  initial: maybe(value),
  /**
   * Who may change the field with `set`. With `agent`, the default, both agents and the host may. With `host`, only the
   * host may. With `machine`, nobody may, and events set it.
   */
  owner: maybe(z.enum(['agent', 'host', 'machine'])),
  /** Says what the field means. `next` gives it when the field is to be set. */
  description: maybe(text),
  /** For a `path` field: what `next` says when its file is to be written. */
  document: maybe(
    object({
      /** The place to suggest for the file. It may hold `$change/`, `$id` and `$today`. The default is in the change's folder. */
      path: maybe(text),
      /** Tells the agent what belongs in the file. */
      instruction: maybe(text),
      /** The text to start the file from. */
      template: maybe(text),
      /** The skill to load for writing it. */
      skill: maybe(name),
    }),
  ),
  /** When true, the file that `state.settings` names can give the field's initial value. */
  setting: flag,
  /** When true, an event updates this field only in a change whose state already has it. */
  optional: flag,
  /**
   * The name of a check. The field's value is then the command of that check, which replaces the project's check of
   * that name or adds one. An agent may never set such a field.
   */
  command: maybe(name),
});

const state = object({
  /**
   * The name of a YAML file in the change's folder that keeps the fields. With a list of names, the one that exists is
   * used, and a new change gets the first. By default the fields are kept only in the change's log.
   */
  file: maybe(
    oneOrMore.check(
      z.refine((files) => [files].flat().every((file) => /^[^\\/]+\.ya?ml$/.test(file)), {
        message: 'the name of a YAML file',
      }),
    ),
  ),
  /**
   * Lets a field of the state file pick the change's schema, so that a change can move from one workflow to another.
   */
  workflows: maybe(
    object({
      /**
       * The field whose value picks the schema. With a list of fields, the first that is set decides. An agent may not
       * set these fields.
       */
      field: oneOrMore,
      /** Maps each value of that field to the name of a schema. */
      schemas: z.record(z.string(), name),
    }),
  ),
  /** A file of project settings, whose values replace the initial values of the fields that have `setting: true`. */
  settings: maybe(
    object({
      /** The path of that YAML file, from the project root. */
      file: path,
      /** A key of that file under which settings are also read. They win over those at its top level. */
      section: maybe(name),
    }),
  ),
  /**
   * Connects fields to the git branch that the change is bound to. On any other branch, its events and source writes
   * are refused.
   */
  branch: maybe(
    object({
      /** The field in which the library keeps the name of the bound branch. */
      field: maybe(name),
      /** The name of a field. Giving that field a value with `set` binds the change to the current branch. */
      rebindOn: maybe(name),
    }),
  ),
  /**
   * A key that shows that another program owns the state file. While the file gives this key a value other than false,
   * 0 or empty, the state is read-only.
   */
  foreignField: maybe(name),
  /**
   * The boolean field that `next` reports as `auto`. It is false when the user wants to start each phase themselves.
   */
  autoField: maybe(name),
  /**
   * The field that holds the language in which agents write body text. When it is set, it wins over the schema's
   * `language`.
   */
  languageField: maybe(name),
  /** The values that each change keeps, by name. A schema with phases always has the field `phase` too. */
  fields: maybe(z.record(z.string(), field)),
});

const advice = object({
  /** A name for this advice, for people who read the schema. */
  id: maybe(name),
  /** The advice applies only while the state fields match this condition. */
  when: maybe(condition),
  /** The advice does not apply while the state fields match this condition. */
  unless: maybe(condition),
  /** The advice applies only while this guard does not pass. */
  failing: maybe(guardUse),
  /** The advice applies only while this guard passes. */
  passing: maybe(guardUse),
  /** The text that `next` gives as its advice. */
  say: text,
  /** When true, the agent is told that the user must decide before it goes on. */
  ask: flag,
  /** The skill to load while the advice applies, in place of the phase's. */
  skill: maybe(name),
});

const phase = object({
  /** The name by which events and other keys refer to this phase. */
  id: name,
  /** Says what the phase is for, in the skill that `install` writes for this schema. */
  description: maybe(text),
  /** The skill that `next` tells the agent to load in this phase, unless the artifact or task in hand has its own. */
  skill: maybe(name),
  /** Tells the agent what to do in this phase. `next` gives it with each step. */
  instruction: maybe(text),
  /**
   * Limits what agents may write in this phase. With no `write`, the phase restricts nothing. With `write: {}`, they
   * may write only in the change's folder and where an `allow` glob of the schema or the project lets them.
   */
  write: maybe(
    object({
      /** When true, agents may write source files in this phase. */
      source: flag,
      /** Globs of the files that agents may write in this phase, even when it allows no source. */
      allow: maybe(paths),
      /**
       * Globs of the files that agents may not write in this phase. They win over every `allow`, and hold in the
       * change's folder too.
       */
      deny: maybe(paths),
      /** The state fields that must be set before agents may write source in this phase. */
      requires: maybe(names),
    }),
  ),
  /** Hints that `next` adds to its step in this phase. It gives the first one that applies. */
  advice: maybe(z.array(advice)),
  /**
   * When true, a change ends in this phase with nothing merged, as when it is rejected. `archive` then moves its folder
   * with no guard, and takes back any sync.
   */
  final: flag,
});

const event = object({
  /** The name that `transition` takes to fire this event. */
  id: name,
  /** Says what the event means, for people who read the schema. */
  description: maybe(text),
  /**
   * The phase, or the list of phases, in which the event can be fired. It is required, unless the event is inherited.
   */
  from: maybe(oneOrMore),
  /** The phase that the change enters. It is required, unless the event is inherited. */
  to: maybe(name),
  /** The guards that must all pass before the event can be fired. */
  guards,
  /**
   * The values that the event gives to state fields. Each must fit its field. Besides a literal, a value can be
   * `$today` (the date), `$head` (the current commit), `$increment` (the field's number plus one) or `$scale` (`light`
   * or `full` by the change's size, unless the field is already set).
   */
  set: maybe(z.record(z.string(), value)),
  /**
   * The id of an approval. When the host fires this event, that counts as giving the approval. When an agent fires it,
   * it does not.
   */
  approves: maybe(name),
  /**
   * When true, the event sends the work back. That voids the results of checks and the approvals that cover the source.
   * Artifacts with `after: apply`, and files under a `file-rewritten` guard, must be written again. `next` treats the
   * event as `manual`.
   */
  rework: flag,
  /**
   * When true, the event is someone's choice: `next` lists it among its `alternatives`, and picks it only when there is
   * no other way forward.
   */
  manual: flag,
  /** When true, only the host may fire the event. An agent is refused, and told to ask the user. */
  hostOnly: flag,
});

const role = object({
  /** The name by which artifacts, `apply` and calls refer to this role. */
  id: name,
  /** Says what the role is for. It stands in for a missing `instruction` in a step's instructions. */
  description: maybe(text),
  /** Tells an agent in this role how to work. */
  instruction: maybe(text),
  /**
   * Paths or globs of the files that the role should read. `roleContext` hands over their text, except for globs
   * outside the change's folder.
   */
  reads: maybe(paths),
  /** Globs of the files that the role may write. It may write no others, unless it has `source`. */
  writes: maybe(paths),
  /** When true, the role may also write any file outside the change's folder, as far as the phase allows. */
  source: flag,
});

const headings = maybe(oneOrMore);

export const definitionShape = object({
  /**
   * The schema's name. A schema in the project's `schemas/` folder is found by the name of its own folder, whatever
   * this says.
   */
  name,
  /** The number of this revision of the schema, for its authors. The default is 1. */
  version: maybe(z.int().check(z.gte(1))),
  /** Says what the workflow is for. `listSchemas` shows it. */
  description: maybe(text),
  /**
   * The name of a schema to start from. Entries of `artifacts`, `phases`, `events` and `roles` merge with the parent's
   * by `id`, and new ids come last. Any other list replaces the parent's. Mappings merge key by key, except that a
   * condition, a JSON Schema or a `verdict` replaces the parent's whole.
   */
  extends: maybe(name),
  /** The inherited artifacts, phases, events and roles to leave out, such as `artifacts.design` or `phases.design`. */
  omit: maybe(names),
  /**
   * The language in which instructions tell agents to write body text. It wins over the `language` in `config.yaml`.
   * With `zh`, the instructions and templates that are inherited from a built-in schema are in Chinese.
   */
  language: maybe(name),
  /** More words for specs and deltas, as for another language. The standard English words still count. */
  spec: maybe(
    object({
      /**
       * More spellings of the standard headings, each as one text or a list. The first spelling of each is the one that
       * the library writes.
       */
      headings: maybe(
        object({
          /** Other titles for the section `## Purpose`. */
          purpose: headings,
          /** Other titles for the section `## Requirements`. */
          requirements: headings,
          /** Other labels for `Requirement` in `### Requirement: <name>`. */
          requirement: headings,
          /** Other labels for `Scenario` in `#### Scenario: <name>`. */
          scenario: headings,
          /** Other titles for a delta's section `## ADDED Requirements`. */
          added: headings,
          /** Other titles for a delta's section `## MODIFIED Requirements`. */
          modified: headings,
          /** Other titles for a delta's section `## REMOVED Requirements`. */
          removed: headings,
          /** Other titles for a delta's section `## RENAMED Requirements`. */
          renamed: headings,
        }),
      ),
      /** More words that count as SHALL or MUST in a requirement's statement. */
      keywords: maybe(names),
      /** More words that count as WHEN or THEN at the start of a scenario's step. */
      steps: maybe(names),
    }),
  ),
  /** The documents that a change produces. A schema needs at least one, of its own or inherited. */
  artifacts: maybe(z.array(artifact)),
  /** Describes the step in which the tasks are implemented. */
  apply: maybe(
    object({
      /**
       * The ids of the artifacts that must be finished first. Until they are, the instructions for this step say not to
       * start. The default is every artifact that is not `optional` and has no `after`.
       */
      requires: maybe(names),
      /**
       * The file that holds the tasks, as a path or a glob inside the change's folder. By default, and with null, it is
       * the file of the artifact `tasks`.
       */
      tracks: maybe(z.nullable(path)),
      /** Tells the agent how to implement the tasks. */
      instruction: maybe(text),
      /** The id of the role that implements the tasks. */
      role: maybe(name),
      /** The skill that `next` tells the agent to load before it does a task. */
      skill: maybe(name),
    }),
  ),
  /** Describes the last step, which merges the change's deltas into the specs and moves its folder away. */
  archive: maybe(
    object({
      /** The phase in which a change can be archived. The default is the last phase. */
      from: maybe(name),
      /**
       * The id of an event that archiving fires, and that `transition` cannot. Its guards and `set` apply, and its
       * `from` takes the place of `archive.from`.
       */
      event: maybe(name),
      /** Tells the agent how to close the change. */
      instruction: maybe(text),
      /** More guards that must pass before a change is archived, beside those that every archive runs. */
      guards,
      /** When false, the archive does not ask for the project's checks, unless one of its own guards does. */
      checks: flag,
      /**
       * Front matter that archiving adds to Markdown documents. Each key is a `path` field that names a document, and
       * holds the keys and values to add. In a value, `$archive` stands for the dated name of the archived change.
       */
      stamp: maybe(z.record(z.string(), z.record(z.string(), text))),
    }),
  ),
  /** Declares the values that each change keeps, and where they are stored. */
  state: maybe(state),
  /**
   * The stages that a change goes through. A new change starts in the first, and every phase must lead to the archive.
   */
  phases: maybe(z.array(phase)),
  /** The moves between phases. */
  events: maybe(z.array(event)),
  /**
   * Rules that work out from a change's files which phase it seems to be in. The first that matches wins. Only
   * `diagnose` uses them, and the recorded phase still governs.
   */
  detect: maybe(
    z.array(
      object({
        /** The name by which `diagnose` reports this rule. */
        id: name,
        /** The rule matches only while the state fields match this condition. */
        when: maybe(condition),
        /** The rule does not match while the state fields match this condition. */
        unless: maybe(condition),
        /** The rule matches only while this guard passes. */
        passing: maybe(guardUse),
        /** The phase that the change seems to be in when the rule matches. */
        phase: name,
      }),
    ),
  ),
  /**
   * Lists of guards, each under a name of your own. Use that name wherever a guard can stand. It passes when all the
   * guards in its list pass.
   */
  guards: maybe(z.record(z.string(), z.array(guardUse))),
  /** The decisions that a person must make, by id. The guard `approved` waits for one, and `approve` records it. */
  approvals: maybe(
    z.record(
      z.string(),
      object({
        /** The question to put to the person. */
        question: text,
        /**
         * The files that the person approves, as paths, or as globs that start with a named folder. The approval lapses
         * when one of them changes in meaning, and every later gate then asks for it again.
         */
        covers: maybe(paths),
        /**
         * When true, the approval covers the source too. It then lapses when the change's own work is edited, or is
         * sent back.
         */
        source: flag,
        /**
         * When false, an agent's report that the person said yes is not enough: the answer must come from the person or
         * the host. The default is true.
         */
        agentReport: flag,
        /** When true, only the guards that name the approval judge it. Later gates do not ask for it again. */
        once: flag,
        /** When true, adding to a list of tasks that it covers lapses it, as any other edit does. Ticks still do not. */
        fixedTasks: flag,
        /** The names of the people who may give it. By default, anyone may. */
        people: maybe(z.array(text).check(z.minLength(1))),
        /** How many different people must give it. The default is 1. */
        count: maybe(z.int().check(z.gte(1))),
        /** The ids of other approvals. Whoever gave one of those does not count for this one. */
        notBy: maybe(names),
      }),
    ),
  ),
  /** The jobs that agents take on, each with the files that it reads and writes. */
  roles: maybe(z.array(role)),
  /** Rules about files that hold in every phase. */
  write: maybe(
    object({
      /**
       * Globs of the files that agents may write in every phase, unless the phase's `deny` or the agent's role forbids
       * it.
       */
      allow: maybe(paths),
      /**
       * Globs of the files that agents may never write while a change with this schema is active. It has effect only in
       * a schema with phases.
       */
      protect: maybe(paths),
      /**
       * Globs of the process's own documents outside the change's folder, such as plans. Editing one is no change to
       * the source, so it voids no check. To write one in a phase that allows no source, an agent still needs an
       * `allow` glob.
       */
      documents: maybe(paths),
    }),
  ),
  /**
   * The limits up to which a change counts as `light`. Past any of them, or when a count is unknown, `scale` and
   * `$scale` give `full`.
   */
  scale: maybe(
    object({
      /** The most tasks that a light change has. The default is 3. */
      tasks: maybe(count),
      /** The most delta specs that a light change has. The default is 1. */
      deltaSpecs: maybe(count),
      /** The most source files that a light change alters. The default is 4. */
      changedFiles: maybe(count),
      /**
       * Where to find the commit from which changed files are counted. Each entry is a field that holds a commit, or
       * `field#key` for a key in the front matter of the file that a field names. The first that has a value is used.
       * The default is the commit at which the change's work began.
       */
      base: maybe(names),
    }),
  ),
  /** Shapes the handoff pack, the bundle of a change's documents that one phase leaves for the next. */
  handoff: maybe(
    object({
      /** The folder that the pack is written to. By default it goes to `.specrail/local/`, which git ignores. */
      folder: maybe(path),
      /**
       * The documents to pack, in order, as paths or globs inside the change's folder. The default is every artifact
       * that has no `after`, with the delta specs last.
       */
      sources: maybe(paths),
      /**
       * The field that holds the pack's mode. With `beta`, the pack is compressed: it embeds the delta specs, and gives
       * the other documents by path and hash. With any other value it embeds them all.
       */
      modeField: maybe(name),
      /** The field in which `handoff` records the path of the pack's JSON file. */
      pathField: maybe(name),
      /** The field in which `handoff` records the hash of the packed documents. */
      hashField: maybe(name),
      /** The pack's heading. The default is `Handoff`. */
      title: maybe(text),
      /** The heading of a compressed pack. The default is `title`. */
      compressedTitle: maybe(text),
      /** The name on the pack's `Generated-by` line. The default is `specrail`. */
      generator: maybe(text),
      /** The text on the pack's `Phase` line. By default there is no such line. */
      phase: maybe(name),
    }),
  ),
  /**
   * The texts of templates, by file name, so that the schema needs no `templates/` folder. A file of the same name in
   * that folder wins.
   */
  templates: maybe(z.record(z.string(), text)),
});

/** A schema as its author writes it, in `schema.yaml` or for `defineSchema`. */
export type SchemaDefinition = z.infer<typeof definitionShape>;

/** A document that a change produces. */
export type Artifact = z.infer<typeof artifact> & { generates: string; description: string; requires: string[] };
/** A stage of a workflow. */
export type Phase = z.infer<typeof phase>;
/** A move between phases. */
export type WorkflowEvent = z.infer<typeof event> & { from: string[]; to: string };
/** An agent's job, and the files that it reads and writes. */
export type Role = z.infer<typeof role>;
export type Field = z.infer<typeof field>;
export type Advice = z.infer<typeof advice>;

/** A checked schema, with `extends` resolved and the defaults filled in. */
export interface Schema extends Omit<SchemaDefinition, 'extends' | 'omit'> {
  version: number;
  artifacts: Artifact[];
  phases: Phase[];
  events: WorkflowEvent[];
  roles: Role[];
}
