import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { described, maybeFlag, maybeList, text } from './definition.ts';
import { inputSchemaOf } from './input-schema.ts';

test('the schema is the one that zod gives, less the keywords that some vendors refuse', () => {
  const shape = z.object({
    action: described(z.enum(['add', 'list']), 'What to do'),
    name: text('A name'),
    done: maybeFlag('A flag'),
    files: maybeList('Some files'),
    count: described(z.optional(z.int().check(z.gte(1))), 'How many'),
    share: z.number(),
    fields: z.array(z.object({ value: z.optional(z.string()) })),
  });
  const refused = ['$schema', 'additionalProperties', 'minimum', 'maximum'];
  const wanted = JSON.stringify(z.toJSONSchema(shape), (key, value) => (refused.includes(key) ? undefined : value));
  expect(inputSchemaOf(shape)).toEqual(JSON.parse(wanted));
});

test('an input that not every vendor accepts throws', () => {
  expect(() => inputSchemaOf(z.object({ either: z.union([z.string(), z.boolean()]) }))).toThrow('"union"');
});
