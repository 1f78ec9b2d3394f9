// What `defineSchema` and `definePlugin` accept and refuse. `tsc` is this file's test runner.

import {
  type DefinedSchema,
  definePlugin,
  defineSchema,
  type Guard,
  type GuardUse,
  type IdOf,
  type SchemaDefinition,
  type SchemaSource,
} from 'specrail';
import { expectTypeOf } from 'vitest';

const base = {
  name: 'two-step',
  artifacts: [{ id: 'brief', generates: 'brief.md' }],
  phases: [{ id: 'plan', write: {} }, { id: 'build' }],
  events: [{ id: 'start', from: ['plan'], to: 'build', guards: [{ any: ['evidence', { not: 'tasks-done' }] }] }],
} as const;

const schema = defineSchema({
  ...base,
  apply: { requires: ['brief'] },
  archive: { from: 'build', guards: [{ use: 'file', with: { path: '$change/notes.md' } }] },
  detect: [{ id: 'planning', phase: 'plan' }],
});
expectTypeOf<IdOf<typeof schema, 'artifacts'>>().toEqualTypeOf<'brief'>();
expectTypeOf<IdOf<typeof schema, 'phases'>>().toEqualTypeOf<'plan' | 'build'>();
expectTypeOf<IdOf<typeof schema, 'events'>>().toEqualTypeOf<'start'>();
expectTypeOf(schema).toExtend<SchemaSource>();

// @ts-expect-error: no such phase
defineSchema({ ...base, events: [{ id: 'start', from: 'plan', to: 'biuld' }] });
// @ts-expect-error: no such phase
defineSchema({ ...base, events: [{ id: 'start', from: ['plna'], to: 'build' }] });
// @ts-expect-error: no such phase
defineSchema({ ...base, archive: { from: 'biuld' } });
// @ts-expect-error: no such phase
defineSchema({ ...base, detect: [{ id: 'planning', phase: 'plna' }] });
// @ts-expect-error: no such event
defineSchema({ ...base, archive: { event: 'close' } });
// @ts-expect-error: no such artifact
defineSchema({ ...base, artifacts: [{ id: 'brief', generates: 'brief.md', requires: ['breif'] }] });
// @ts-expect-error: no such artifact
defineSchema({ ...base, apply: { requires: ['breif'] } });
// @ts-expect-error: no such key
defineSchema({ ...base, phases: [{ id: 'plan', wirte: {} }, { id: 'build' }] });

// Inherited ids.
const lean = defineSchema({
  name: 'lean',
  extends: 'comet-full',
  omit: ['phases.design', 'events.design-complete'],
  state: { fields: { tdd_mode: { initial: 'tdd' }, tries: { type: 'integer' } } },
  events: [
    { id: 'open-complete', to: 'build', guards: ['work-done'], set: { tdd_mode: 'direct', tries: '$increment' } },
  ],
  approvals: { budget: { question: 'Is it worth it?' } },
  roles: [{ id: 'author' }],
});
expectTypeOf<IdOf<typeof lean, 'phases'>>().toEqualTypeOf<'open' | 'build' | 'verify' | 'archive'>();
expectTypeOf<IdOf<typeof lean, 'approvals'>>().toEqualTypeOf<IdOf<'comet-full', 'approvals'> | 'budget'>();
expectTypeOf<IdOf<typeof lean, 'fields'>>().toEqualTypeOf<IdOf<'comet-full', 'fields'> | 'tries'>();
expectTypeOf<IdOf<typeof lean, 'roles'>>().toEqualTypeOf<'author'>();
const leaner = defineSchema({ name: 'leaner', extends: lean, omit: ['phases.verify'], apply: { role: 'author' } });
expectTypeOf<IdOf<typeof leaner, 'phases'>>().toEqualTypeOf<'open' | 'build' | 'archive'>();
// An event that picks another schema may enter a phase of that one.
defineSchema({
  name: 'a',
  extends: lean,
  events: [{ id: 'up', from: 'build', to: 'design', set: { workflow: 'full' } }],
});
// @ts-expect-error: omitted
defineSchema({ name: 'a', extends: lean, events: [{ id: 'up', from: 'build', to: 'design', set: { tries: 0 } }] });
// @ts-expect-error: nothing of that name to omit
defineSchema({ name: 'a', extends: 'comet-full', omit: ['phases.desing'] });
// @ts-expect-error: the field keeps its parent's values
defineSchema({ name: 'a', extends: lean, events: [{ id: 'open-complete', set: { tdd_mode: 'ttd' } }] });

// The ids of a parent on disk cannot be seen, so any may be inherited.
const child = defineSchema({
  name: 'child',
  extends: 'on-disk',
  omit: ['phases.old'],
  events: [
    {
      id: 'back',
      from: 'build',
      to: 'plan',
      set: { any: 1 },
      guards: [{ use: 'field', with: { field: 'any', is: 2 } }],
    },
  ],
});
expectTypeOf<IdOf<typeof child, 'events'>>().toEqualTypeOf<'back'>();
defineSchema({ name: 'a', extends: child, archive: { from: 'any' } });
defineSchema({ name: 'a', extends: 'spec-driven' as string, apply: { requires: ['local'] } });
expectTypeOf<IdOf<DefinedSchema<'a', 'p', 'e'>, 'phases'>>().toEqualTypeOf<'p'>();

// Guards and conditions.
const ours = { name: 'ours', extends: 'comet-full' } as const;
defineSchema({
  ...ours,
  guards: { 'task-done': ['tasks-done', 'files', 'small-steps'] },
  archive: {
    guards: [
      'task-done',
      'evidences' as string,
      { use: 'small-steps', with: { most: 3, field: 'plan' } },
      { use: 'field', with: { field: 'isolation', is: ['branch', null] }, when: { phase: 'build', archived: false } },
      { not: { any: [{ use: 'artifacts-done', with: { artifacts: 'design' } }, { use: 'tasks-exist' }] } },
    ],
  },
});
// @ts-expect-error: a slip, however deep
defineSchema({ ...ours, guards: { mine: [{ not: { any: ['evidence', { use: 'task-done' }] } }] } });
// @ts-expect-error: no such key
defineSchema({ ...ours, archive: { guards: [{ use: 'evidence', mesage: 'Run them.' }] } });
// @ts-expect-error: not a number
defineSchema({ ...ours, archive: { guards: [{ use: 'reworks-below', with: { count: '3' } }] } });
// @ts-expect-error: it takes no arguments
defineSchema({ ...ours, archive: { guards: [{ use: 'tasks-done', with: { all: true } }] } });
// @ts-expect-error: no such approval
defineSchema({ ...ours, archive: { guards: [{ use: 'approved', with: { approval: 'desing' } }] } });
// @ts-expect-error: no such artifact
defineSchema({ ...ours, archive: { guards: [{ use: 'artifacts-done', with: { artifacts: ['desing'] } }] } });
// @ts-expect-error: no such field
defineSchema({ ...ours, archive: { guards: [{ use: 'small-steps', with: { field: 'plna' } }] } });
// @ts-expect-error: no such value
defineSchema({ ...ours, archive: { guards: [{ use: 'field', with: { field: 'isolation', is: 'brnach' } }] } });
// @ts-expect-error: no such field
defineSchema({ ...ours, artifacts: [{ id: 'design', when: { workflow: 'full', isolaton: 'branch' } }] });
// @ts-expect-error: no such phase
defineSchema({ ...ours, phases: [{ id: 'open', advice: [{ unless: { phase: ['biuld'] }, say: 'Wait.' }] }] });
// @ts-expect-error: no such approval
defineSchema({ ...ours, events: [{ id: 'archived', approves: 'archvie' }] });
// @ts-expect-error: no such role
defineSchema({ ...ours, apply: { role: 'author' } });

// What is not a literal is left to the checks at run time.
declare const text: string;
declare const uses: GuardUse[];
declare const definition: SchemaDefinition;
declare const args: Record<string, unknown>;
const widened = { use: 'qa-clean', with: { blocking: ['critical'] }, when: { isolation: 'branch' } };
const events = [
  { id: 'a', from: 'open', to: 'build', set: { tdd_mode: 'tdd' } },
  { id: 'b', guards: [widened] },
];
defineSchema(definition);
defineSchema({ ...definition, name: 'a', apply: { requires: ['any'] } });
defineSchema({ ...schema, name: 'copy', archive: { from: 'build' } });
defineSchema({ ...ours, events, omit: [text], apply: { requires: [text] }, archive: { from: text, guards: uses } });
defineSchema({
  ...ours,
  archive: { guards: [...uses, text, widened, { use: 'approved', with: args, when: { [text]: 1 } }] },
});
defineSchema({
  ...ours,
  archive: { guards: [{ use: 'qa-clean', with: { blocking: [text] }, when: { isolation: text } }] },
});
defineSchema({ ...ours, archive: text ? { guards: text ? ['evidence'] : [] } : undefined });
defineSchema({ ...ours, phases: [text].map((id) => ({ id })), archive: { from: 'any' } });
export const named = <Name extends string>(name: Name) => defineSchema({ ...base, name });

// A plugin's guards are known, so there names and arguments are checked exactly.
const smallSteps: Guard<{ most: number; in?: string[] }> = ({ tasks }, { most }) => tasks.length <= most;
const small = defineSchema({
  ...ours,
  archive: { guards: [{ not: { use: 'small-steps', with: { most: 3, in: ['a'] } } }] },
});
const wordy = defineSchema({ ...ours, guards: { mine: [{ use: 'small-steps', with: { most: 'three' } }] } });
definePlugin({ schemas: [small, lean, definition, { name: 'a', yaml: '' }], guards: { 'small-steps': smallSteps } });
definePlugin({
  schemas: [small],
  guards: { 'small-steps': ({ tasks }) => tasks.length < 3, more: ({ state }) => !state },
});
definePlugin({ schemas: [small] });
// @ts-expect-error: the schema's guard is missing
definePlugin({ schemas: [small], guards: { 'small-stpes': smallSteps } });
// @ts-expect-error: the guard takes a number
definePlugin({ schemas: [wordy], guards: { 'small-steps': smallSteps } });
// @ts-expect-error: no such argument
export const misread: Guard<{ most: number }> = (_, { least }) => least > 0;
