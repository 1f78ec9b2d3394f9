// Makes released-bases.json by running release 0.1.0: node test/specs/make-released-bases.mjs <its dist folder>

import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const load = (name) => import(pathToFileURL(path.resolve(process.argv[2], `${name}.js`)));
const [{ unwrap }, { buildDelta, buildSpec, memoryProject }] = await Promise.all(['index', 'testing'].map(load));

const borrow = ({ name = 'Borrow', count = 'five', ...scenarios } = {}) => ({
  name,
  statement: `A member SHALL borrow up to ${count} books.`,
  scenarios: { Free: 'the loan starts', Taken: 'a hold is offered', ...scenarios },
});
const edit = (parts) => ({ modified: [borrow(parts)] });

async function after(deltas, ...calls) {
  const changes = Object.entries(deltas).flatMap(([id, delta]) => [
    [`openspec/changes/${id}/tasks.md`, '- [x] 1.1 Build it\n'],
    [`openspec/changes/${id}/specs/loans/spec.md`, buildDelta(delta)],
  ]);
  const project = memoryProject({
    'openspec/specs/loans/spec.md': buildSpec([borrow(), 'Return']),
    ...Object.fromEntries(changes),
  });
  let value;
  for (const [call, id] of calls.map((one) => one.split(' '))) value = unwrap(await project[call](id));
  return { files: project.fs.snapshot(), ...(value.steps && { plan: value }) };
}

const [six, mine] = [edit({ count: 'six' }), edit({ B: 'b' })];
const all = { ...mine, added: ['Renew'], removed: ['Return'] };
const states = {
  recorded: await after({ a: six, b: mine }, 'archive a'),
  renamed: await after(
    { a: { renamed: { Borrow: 'Lend' }, ...edit({ name: 'Lend', count: 'six' }) }, b: mine },
    'archive a',
  ),
  removed: await after({ a: { removed: ['Borrow'] }, b: mine }, 'archive a'),
  confirmed: await after({ a: six, b: mine }, 'archive a', 'recordBase b'),
  synced: await after({ b: all }, 'sync b'),
  'synced, then a sibling': await after({ a: six, b: all }, 'sync b', 'archive a'),
  planned: await after({ b: mine }, 'planArchive b'),
};
fs.writeFileSync(new URL('released-bases.json', import.meta.url), `${JSON.stringify(states, null, 2)}\n`);
