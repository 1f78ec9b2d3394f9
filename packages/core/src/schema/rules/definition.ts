import * as z from 'zod/mini';
import { isAbsolute } from '../../base/paths.ts';
import { count } from '../../base/shape.ts';

// The shape of schema.yaml. `docs/schemas.md` describes each key.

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
const conditional = { when: maybe(condition), unless: maybe(condition) };

/** The value of a state field. Null is unset. */
export type FieldValue = z.infer<typeof value>;
export type Condition = z.infer<typeof condition>;

/** A guard by its name, or one with arguments, conditions, its own wording, or guards inside it. */
export type GuardUse =
  | string
  | {
      use?: string;
      with?: Record<string, unknown>;
      all?: GuardUse[];
      any?: GuardUse[];
      not?: GuardUse;
      when?: Condition;
      unless?: Condition;
      code?: string;
      message?: string;
      fix?: string;
    };

const guardUse: z.ZodMiniType<GuardUse, GuardUse> = z.lazy(() => guardForms);
const guardForms = z.union([
  name,
  z
    .object({
      use: maybe(name),
      with: maybe(z.record(z.string(), z.unknown())),
      all: maybe(z.array(guardUse)),
      any: maybe(z.array(guardUse).check(z.minLength(1))),
      not: maybe(guardUse),
      ...conditional,
      code: maybe(name),
      message: maybe(text),
      fix: maybe(text),
    })
    .check(
      z.refine((guard) => [guard.use, guard.all, guard.any, guard.not].filter(Boolean).length === 1, {
        message: 'a guard with exactly one of "use", "all", "any" and "not"',
      }),
    ),
]);
const guards = maybe(z.array(guardUse));

/** Most severe first. */
export const SEVERITIES = ['critical', 'important', 'minor', 'suggestion'] as const;
export const severityShape = z.enum(SEVERITIES);

const artifact = z.object({
  id: name,
  generates: maybe(path),
  description: maybe(text),
  template: maybe(path),
  instruction: maybe(text),
  requires: maybe(names),
  optional: flag,
  ...conditional,
  after: maybe(z.literal('apply')),
  role: maybe(name),
  skill: maybe(name),
  checks: maybe(
    z.object({
      headings: maybe(names),
      verdict: maybe(z.object({ pass: names, fail: maybe(names) })),
      blockingFindings: maybe(z.array(severityShape)),
      verifyLines: flag,
      frontMatter: maybe(jsonSchema),
      data: maybe(jsonSchema),
    }),
  ),
});

const field = z.object({
  type: maybe(z.enum(['string', 'boolean', 'integer', 'path'])),
  values: maybe(z.array(z.union([z.string(), z.number()]))),
  schema: maybe(jsonSchema),
  initial: maybe(value),
  owner: maybe(z.enum(['agent', 'host', 'machine'])),
  description: maybe(text),
  setting: flag,
  optional: flag,
  command: maybe(name),
});

const state = z.object({
  file: maybe(
    oneOrMore.check(
      z.refine((files) => [files].flat().every((file) => /^[^\\/]+\.ya?ml$/.test(file)), {
        message: 'the name of a YAML file',
      }),
    ),
  ),
  workflows: maybe(z.object({ field: oneOrMore, schemas: z.record(z.string(), name) })),
  settings: maybe(z.object({ file: path, section: maybe(name) })),
  branch: maybe(z.object({ field: maybe(name), rebindOn: maybe(name) })),
  foreignField: maybe(name),
  autoField: maybe(name),
  languageField: maybe(name),
  fields: maybe(z.record(z.string(), field)),
});

const advice = z.object({
  id: maybe(name),
  ...conditional,
  failing: maybe(guardUse),
  passing: maybe(guardUse),
  say: text,
  ask: flag,
});

const phase = z.object({
  id: name,
  description: maybe(text),
  skill: maybe(name),
  instruction: maybe(text),
  write: maybe(z.object({ source: flag, allow: maybe(paths), deny: maybe(paths), requires: maybe(names) })),
  advice: maybe(z.array(advice)),
});

const event = z.object({
  id: name,
  description: maybe(text),
  from: maybe(oneOrMore),
  to: maybe(name),
  guards,
  set: maybe(z.record(z.string(), value)),
  approves: maybe(name),
  rework: flag,
  manual: flag,
});

const role = z.object({
  id: name,
  description: maybe(text),
  instruction: maybe(text),
  reads: maybe(paths),
  writes: maybe(paths),
  source: flag,
});

const headings = maybe(oneOrMore);

export const definitionShape = z.object({
  name,
  version: maybe(z.int().check(z.gte(1))),
  description: maybe(text),
  extends: maybe(name),
  omit: maybe(names),
  language: maybe(name),
  spec: maybe(
    z.object({
      headings: maybe(
        z.object({
          purpose: headings,
          requirements: headings,
          requirement: headings,
          scenario: headings,
          added: headings,
          modified: headings,
          removed: headings,
          renamed: headings,
        }),
      ),
      keywords: maybe(names),
      steps: maybe(names),
    }),
  ),
  artifacts: maybe(z.array(artifact)),
  apply: maybe(
    z.object({
      requires: maybe(names),
      tracks: maybe(z.nullable(path)),
      instruction: maybe(text),
      role: maybe(name),
      skill: maybe(name),
    }),
  ),
  archive: maybe(
    z.object({
      from: maybe(name),
      event: maybe(name),
      instruction: maybe(text),
      guards,
      stamp: maybe(z.record(z.string(), z.record(z.string(), text))),
    }),
  ),
  state: maybe(state),
  phases: maybe(z.array(phase)),
  events: maybe(z.array(event)),
  detect: maybe(z.array(z.object({ id: name, ...conditional, passing: maybe(guardUse), phase: name }))),
  guards: maybe(z.record(z.string(), z.array(guardUse))),
  approvals: maybe(
    z.record(z.string(), z.object({ question: text, covers: maybe(paths), source: flag, agentReport: flag })),
  ),
  roles: maybe(z.array(role)),
  write: maybe(z.object({ allow: maybe(paths), protect: maybe(paths), documents: maybe(paths) })),
  scale: maybe(
    z.object({
      tasks: maybe(count),
      deltaSpecs: maybe(count),
      changedFiles: maybe(count),
      base: maybe(names),
    }),
  ),
  handoff: maybe(
    z.object({
      folder: maybe(path),
      sources: maybe(paths),
      modeField: maybe(name),
      pathField: maybe(name),
      hashField: maybe(name),
      title: maybe(text),
      compressedTitle: maybe(text),
      generator: maybe(text),
      phase: maybe(name),
    }),
  ),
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
