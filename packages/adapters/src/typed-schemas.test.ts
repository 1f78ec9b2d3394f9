import { defineSchema, unwrap } from 'specrail';
import { memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';

const definition = { name: 'parent', extends: 'spec-driven', omit: ['artifacts.design'] };
const parent = defineSchema(definition);
const child = defineSchema({ name: 'child', extends: parent });

test('defineSchema gives back the definition that it is given', () => {
  expect(parent).toBe(definition);
});

test('a defined schema in "extends" stands for its name', async () => {
  expect(child).toEqual({ name: 'child', extends: 'parent' });
  const { artifacts } = unwrap(await memoryProject({}, { schemas: [child, parent] }).showSchema('child'));
  expect(artifacts.map(({ id }) => id)).toEqual(['proposal', 'specs', 'tasks']);
  const orphan = await memoryProject({}, { schemas: [child] }).showSchema('child');
  expect(orphan.diagnostics).toMatchObject([{ code: 'schema-unknown' }]);
});
