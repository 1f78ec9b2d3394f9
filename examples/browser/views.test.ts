// The page's logic, with no browser. `npm run test:browser` drives the page itself.
import { readFileSync } from 'node:fs';
import { buildDelta, buildSpec } from 'specrail/testing';
import { expect, it } from 'vitest';
import { viewsOf } from './views.mjs';

const schema = readFileSync(new URL('schema.yaml', import.meta.url), 'utf8');
const files = {
  schema,
  proposal: '## Why\nLoans are short.\n',
  spec: buildSpec(['Borrow', 'Return', 'Fee', 'Hold']),
  delta: buildDelta({
    added: ['<i>Renew</i>'],
    modified: [{ name: 'Borrow', statement: 'The system SHALL provide Borrow for 21 days.' }],
    removed: ['Fee'],
    renamed: { Hold: 'Reserve' },
  }),
};
const boxes = (svg) =>
  Array.from(svg.matchAll(/class="box (\w+)"><title>([^<]*)/g), ([, kind, label]) => `${kind} ${label}`);

it('draws the graph, the phases, the merge and the mind map', async () => {
  const { graph, phases, merge, map, problems } = await viewsOf(files);
  expect(problems).toBe('');
  expect(boxes(graph)).toEqual(['done proposal', 'done specs', 'ready design', 'blocked tasks']);
  expect(boxes(phases)).toEqual(['ready plan', 'plain build', 'plain verify']);
  expect(boxes(merge).filter((box) => !box.startsWith('plain'))).toEqual([
    'modified Borrow',
    'kept Return',
    'removed —',
    'renamed Reserve',
    'added &#60;i&#62;Renew&#60;/i&#62;',
  ]);
  expect(boxes(map)).toEqual(expect.arrayContaining(['root longer-loans', 'file proposal.md', 'plain Why']));
});

it('says what is wrong with one file, and still draws the other', async () => {
  const badSchema = await viewsOf({ ...files, schema: schema.replace('[specs, design]', '[spex]') });
  expect(badSchema).toMatchObject({
    graph: '',
    merge: expect.stringContaining('<svg'),
    problems: expect.stringContaining('spex'),
  });
  const badDelta = await viewsOf({ ...files, delta: buildDelta({ modified: ['Borow'] }) });
  expect(badDelta).toMatchObject({
    merge: '',
    graph: expect.stringContaining('<svg'),
    problems: expect.stringContaining('Borow'),
  });
});
