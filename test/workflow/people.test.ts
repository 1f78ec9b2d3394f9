import { checkSchema, unwrap } from 'specrail';
import { builtInSchemas } from 'specrail/schemas';
import { memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';
import { codesOf } from '../support.ts';
import { FOLDER } from './support.ts';

const approved = (approval, more) => ({ use: 'approved', with: { approval }, ...more });
const schemaWith = (rule, guard = approved('ok')) => ({
  name: 'signed',
  extends: 'spec-driven',
  approvals: { ok: { question: 'Good?', ...rule } },
  phases: ['plan', 'build', 'ship'].map((id) => ({ id, write: { source: true } })),
  events: [
    { id: 'start', from: 'plan', to: 'build', guards: [guard] },
    { id: 'built', from: 'build', to: 'ship' },
  ],
});

async function begun(schema, files = {}) {
  const project = memoryProject({ 'src/app.js': 'one\n' }, { schemas: [schema] });
  project.git.commit();
  unwrap(await project.createChange('demo', { schema: 'signed' }));
  project.fs.put(files);
  return project;
}

test.each(['src/auth/**', 'src/auth', './src/auth/'])(
  'a path under %s that is touched after its gate',
  async (glob) => {
    const project = await begun(schemaWith({}, approved('ok', { ifTouches: [glob] })));
    unwrap(await project.transition('demo', 'start'));
    project.fs.put({ 'src/auth/login.js': 'late\n' });
    expect(await project.transition('demo', 'built')).toBeRefused('approval-missing');
    unwrap(await project.approve('demo', 'ok'));
    expect(await project.transition('demo', 'built')).toBeOk();
  },
);

test('an approval of a folder covers what is in it, and warns of a path that holds nothing', async () => {
  const delta = `${FOLDER}/notes/a.md`;
  const project = await begun(schemaWith({ covers: ['$change/notes', 'NOTES.md'] }), { [delta]: 'One.\n' });
  expect(codesOf(await project.approve('demo', 'ok'), 'warning')).toEqual(['approval-empty']);
  project.fs.put({ [delta]: 'Two.\n' });
  expect(await project.transition('demo', 'start')).toBeRefused('approval-stale');
});

test.each([
  ['more people than it names', schemaWith({ people: ['lead', 'Lead'], count: 2 })],
  ['a path that can match nothing', schemaWith({}, approved('ok', { ifTouches: ['src\\auth\\**'] }))],
])('a schema may not ask for %s', (_, schema) => {
  expect(checkSchema(schema, { schemas: builtInSchemas })).toBeRefused('schema-reference');
});
