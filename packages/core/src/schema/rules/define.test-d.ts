import { expectTypeOf } from 'vitest';
import { defineSchema, type IdOf } from './define.ts';
import type { SchemaSource } from './parse.ts';

// `tsc` is this file's test runner.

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

// A parent's ids are unknown to the compiler.
defineSchema({ name: 'child', extends: 'two-step', events: [{ id: 'back', from: 'build', to: 'plan' }] });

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
