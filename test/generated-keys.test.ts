// Each key of schema.yaml, config.yaml and .openspec.yaml is described once, in its doc comment.
// `npm run generate` rewrites the JSON Schemas and the manual's tables from those comments.

import { Ajv2020 } from 'ajv/dist/2020.js';
import { unwrap } from 'specrail';
import { builtInSchemas } from 'specrail/schemas';
import { memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import * as z from 'zod/mini';
import { configShape, metadataShape } from '../packages/core/src/config/rules/config-shapes.ts';
import { definitionShape } from '../packages/core/src/schema/rules/definition.ts';
import { hoverTexts, keysIn, pathsOf } from './doc-comments.ts';
import { expectSections, table } from './manual.ts';

const DEFINITION = 'core/src/schema/rules/definition.ts';
const FILES = {
  schema: { shape: definitionShape, keys: keysIn(DEFINITION, 'definitionShape') },
  config: { shape: configShape, keys: keysIn('core/src/config/rules/config-shapes.ts', 'configShape') },
  change: { shape: metadataShape, keys: keysIn('core/src/config/rules/config-shapes.ts', 'metadataShape') },
};

/** It walks the shape and not its type, so a key that a hand-written type leaves out is `undescribed` too. */
function editorSchema({ shape, keys }) {
  const json = z.toJSONSchema(shape, {
    io: 'input',
    // The library only warns of an unknown key, but an editor should underline it.
    override: ({ jsonSchema }) => {
      if (jsonSchema.properties) jsonSchema.additionalProperties ??= false;
    },
  });
  const undescribed = [];
  const seen = new Set();
  const describe = (node, known, prefix) => {
    if (!node || seen.has(node)) return;
    seen.add(node);
    const target = node.$ref && json.$defs[node.$ref.split('/').at(-1)];
    for (const inner of [target, node.items, node.additionalProperties, node.anyOf, node.oneOf].flat())
      describe(inner, known, prefix);
    for (const [name, property] of Object.entries(node.properties ?? {})) {
      const key = known.find((one) => one.name === name);
      if (!key?.description.endsWith('.')) undescribed.push(prefix + name);
      node.properties[name] = { description: key?.description, ...property };
      describe(property, key?.keys ?? [], `${prefix}${name}.`);
    }
  };
  describe(json, keys, '');
  return { json, undescribed };
}

test.each(Object.keys(FILES))('json-schemas/%s.json is current, and describes every key', async (name) => {
  const { json, undescribed } = editorSchema(FILES[name]);
  expect(undescribed).toEqual([]);
  await expect(`${JSON.stringify(json, null, 2)}\n`).toMatchFileSnapshot(`../json-schemas/${name}.json`);
});

test('a key with no description is found, however deep', () => {
  const shape = z.object({ events: z.array(z.object({ id: z.string(), guards: z.object({ mood: z.string() }) })) });
  expect(editorSchema({ shape, keys: FILES.schema.keys }).undescribed).toEqual(['events.guards.mood']);
});

test('the editor schema accepts every built-in schema, and not a misspelt key', () => {
  const isValid = new Ajv2020({ strict: false }).compile(editorSchema(FILES.schema).json);
  for (const { yaml } of builtInSchemas) expect(isValid(parse(yaml)), JSON.stringify(isValid.errors)).toBe(true);
  expect(isValid({ name: 'a', artifacts: [{ id: 'a', generates: 'a.md', require: [] }] })).toBe(false);
});

const schemaKey = (path) =>
  path.split('.').reduce(({ keys }, name) => keys.find((key) => key.name === name), FILES.schema);

const keyTable = (keys, opens = () => true) =>
  table(
    ['Key', 'Holds', 'Meaning'],
    pathsOf(keys, opens).map(({ path, type, optional, description }) => [
      `\`${path}\``,
      optional ? type : `${type}, required`,
      description,
    ]),
  );

async function builtInTable() {
  const project = memoryProject();
  const rows = [];
  for (const { name, description, artifacts, phases } of unwrap(await project.listSchemas())) {
    const optional = unwrap(await project.showSchema(name)).artifacts.filter((artifact) => artifact.optional);
    const listed = artifacts.map((id) => (optional.some((artifact) => artifact.id === id) ? `[${id}]` : id));
    rows.push([`\`${name}\``, description, listed.join(', '), phases.join(', ')]);
  }
  return table(['Schema', 'For', 'Artifacts [optional]', 'Phases'], rows);
}

/** The top-level keys of each section of the reference. The rest are under "Top level". */
const SECTIONS = {
  spec: ['spec'],
  artifacts: ['artifacts'],
  apply: ['apply', 'archive'],
  state: ['state'],
  phases: ['phases', 'events'],
  approvals: ['approvals'],
  roles: ['roles', 'write'],
  detect: ['detect'],
  scale: ['scale'],
  handoff: ['handoff'],
};

test("the manual's tables of keys and of built-in schemas are current", async () => {
  const ownTables = { field: schemaKey('state.fields').keys, guard: schemaKey('guards').keys };
  const placed = Object.values(SECTIONS).flat();
  const sections = {
    top: FILES.schema.keys.filter(({ name }) => !placed.includes(name)),
    ...Object.fromEntries(Object.entries(SECTIONS).map(([section, names]) => [section, names.map(schemaKey)])),
    ...ownTables,
  };
  const opens = ({ keys }) => !Object.values(ownTables).includes(keys);
  await expectSections('docs/reference/schemas.md', {
    schemas: await builtInTable(),
    ...Object.fromEntries(Object.entries(sections).map(([section, keys]) => [section, keyTable(keys, opens)])),
  });
  await expectSections('docs/reference/concepts.md', {
    config: keyTable(FILES.config.keys),
    change: keyTable(FILES.change.keys),
  });
});

test('an editor shows the description of every schema key', () => {
  const guard = schemaKey('guards').keys;
  const wanted = [];
  const literal = (keys) => {
    const entries = keys.map((key) => {
      wanted.push(key.description);
      if (key.keys.length === 0 || keys === guard) return `^${key.name}: any`;
      const steps = key.step.match(/\[\]|<name>/g) ?? [];
      const value = steps.reduceRight(
        (inner, step) => (step === '[]' ? `[${inner}]` : `{ a: ${inner} }`),
        literal(key.keys),
      );
      return `^${key.name}: ${value}`;
    });
    return `{ ${entries.join(', ')} }`;
  };
  const code = `
    import { defineSchema, type Schema, type SchemaDefinition } from 'specrail';
    declare const any: any;
    defineSchema(${literal(FILES.schema.keys)});
    const definition: SchemaDefinition = ${literal(FILES.schema.keys)};
    const schema: Schema = ${literal(FILES.schema.keys.filter(({ name }) => name !== 'extends' && name !== 'omit'))};`;
  expect(hoverTexts(code, DEFINITION)).toEqual(wanted);
});
