// The page's logic, with no browser. `npm run test:browser` drives the page itself.
import { readFileSync } from 'node:fs';
import { builtInSchemas } from 'specrail/schemas';
import { buildDelta, buildSpec } from 'specrail/testing';
import { expect, it } from 'vitest';
import { inspect, pathsOf } from './inspect.mjs';

const schema = readFileSync(new URL('schema.yaml', import.meta.url), 'utf8');
const texts = {
  schema,
  proposal: '## Why\nLoans are short.\n',
  spec: buildSpec(['Borrow']),
  delta: buildDelta({ added: ['Renew'] }),
};

it.each([{ name: 'starter', yaml: schema }, ...builtInSchemas])(
  'gives every view under $name',
  async ({ name, yaml }) => {
    expect(await inspect(name, { ...texts, schema: yaml })).toEqual({
      ok: true,
      diagnostics: [],
      artifacts: expect.stringMatching(/^flowchart TB\n.*\(ready\)/s),
      phases: expect.stringMatching(/^stateDiagram-v2\n/),
      merged: buildSpec(['Borrow', 'Renew']),
      mindMap: expect.stringContaining('Requirement: Renew'),
    });
  },
);

it.each([
  ['phase-dead-end', 'schema', schema.replace('to: verify', 'to: plan'), []],
  ['guard-unknown', 'schema', schema.replace('tasks-done', 'tasks-dome'), []],
  ['yaml-invalid', 'schema', 'artifacts: [', ['artifacts', 'phases', 'merged']],
  ['spec-emptied', 'delta', buildDelta({ removed: ['Borrow'] }), ['merged']],
])('reports %s at a line of the %s, and keeps the views that it can', async (code, name, text, lost) => {
  const found = await inspect('starter', { ...texts, [name]: text });
  const place = { file: pathsOf('starter')[name], line: expect.any(Number) };
  expect(found.diagnostics).toContainEqual(expect.objectContaining({ code, ...place }));
  expect(Object.keys(found).filter((view) => found[view] === undefined)).toEqual(lost);
});

it("merges with the schema's own headings", async () => {
  const delta = texts.delta.replace('ADDED Requirements', 'New rules');
  expect((await inspect('starter', { ...texts, delta })).ok).toBe(false);
  const own = `${schema}spec: { headings: { added: New rules } }\n`;
  expect(await inspect('starter', { ...texts, delta, schema: own })).toMatchObject({
    diagnostics: [],
    merged: buildSpec(['Borrow', 'Renew']),
  });
});
