// `npm run generate` rewrites the built-in schemas' ids, which the compiler cannot read from their YAML.

import { parseSchema, unwrap } from 'specrail';
import { builtInSchemas } from 'specrail/schemas';
import { expect, test } from 'vitest';
import { workflowFields } from '../packages/core/src/schema/rules/graph.ts';

const union = (values) =>
  values.map((value) => (typeof value === 'string' ? `'${value}'` : value)).join(' | ') || 'never';

const holds = ({ values, type }) =>
  values ? union(values) : ({ boolean: 'boolean', integer: 'number' }[type] ?? 'string');

function idsOf(source) {
  const schema = unwrap(parseSchema(source, { schemas: builtInSchemas }));
  const fields = schema.state?.fields ?? {};
  const listed = (kind) => union(schema[kind].map(({ id }) => id));
  const values = Object.entries(fields).map(([name, field]) => `      ${name}: ${holds(field)};\n`);
  const ids = {
    name: union([source.name]),
    artifacts: listed('artifacts'),
    phases: listed('phases'),
    events: listed('events'),
    approvals: union(Object.keys(schema.approvals ?? {})),
    roles: listed('roles'),
    fields: union(Object.keys(fields)),
    values: values.length > 0 ? `{\n${values.join('')}    }` : 'Record<never, never>',
    guards: union(Object.keys(schema.guards ?? {})),
    selectors: union(workflowFields(schema)),
  };
  const lines = Object.entries(ids).map(([kind, type]) => `    ${kind}: ${type};\n`);
  return `  '${source.name}': {\n${lines.join('')}  };\n`;
}

test("the built-in schemas' ids are current", async () => {
  await expect(`// The ids in the built-in schemas, as types. \`npm run generate\` writes this file from their YAML.

/** By name, the ids in each built-in schema. */
// biome-ignore format: It is generated.
export type BuiltInIds = {
${builtInSchemas.map(idsOf).join('')}};
`).toMatchFileSnapshot('../packages/schemas/src/ids.ts');
});
