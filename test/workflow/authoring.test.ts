import { checkSchema, mergeSpec, parseSchema, unwrap } from 'specrail';
import { callTool } from 'specrail/adapters';
import { buildRequirement, memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { CONFIG, FOLDER } from './support.ts';

// The slips that a schema's author makes, none of which may leave a rule that cannot fail.

const fields = {
  risk: { values: ['low', 'high'] },
  tries: { type: 'integer' },
  urgent: { type: 'boolean' },
  doc: { type: 'path' },
};
const schemaWith = (event = {}, more = {}) => ({
  name: 'own',
  artifacts: [{ id: 'tasks', generates: 'tasks.md' }],
  state: { fields },
  phases: [{ id: 'plan' }, { id: 'build' }],
  events: [{ id: 'start', from: 'plan', to: 'build', ...event }],
  ...more,
});

async function started(schema, files = {}) {
  const project = memoryProject({ ...CONFIG, ...files }, { schemas: [schema] });
  unwrap(await project.createChange('demo', { schema: schema.name }));
  return project;
}

describe('a schema does not load with', () => {
  test.each([
    [{ use: 'field', with: { field: 'risk', equals: 'low' } }, 'The key "equals" is unknown'],
    [{ use: 'field', with: { field: 'risk', is: 'lwo' } }, 'Did you mean "low"?'],
    [{ use: 'field', with: { field: 'urgent', is: 'true' } }, 'never holds "true"'],
    ['field', '"field" is missing'],
    ['approved', '"approval" is missing'],
    [{ use: 'file-tasks-done', with: { file: 'todo.md' } }, 'either "field" or "path"'],
    [{ use: 'file', with: { path: '$chnage/doc.md' } }, 'Did you mean "$change"?'],
    [{ use: 'reworks-below', with: { cuont: 2 } }, 'Did you mean "count"?'],
    [{ any: [{ not: 'scale-within' }] }, '"changedFiles"'],
    [{ use: 'scale-within', with: { changed_files: 2 } }, 'Did you mean "changedFiles"?'],
    [{ use: 'scale-within', with: { tasks: 'few' } }, 'must be a number'],
  ])('the guard %j', (guard, words) => {
    const { ok, diagnostics } = parseSchema(schemaWith({ guards: [guard] }));
    expect(ok).toBe(false);
    expect(diagnostics.map(({ message, fix }) => `${message} ${fix}`).join('\n')).toContain(words);
  });

  test.each([{ tries: '$incremnt' }, { tries: '$today' }, { tries: 'many' }, { urgent: 'yes' }, { doc: '../out.md' }])(
    'the assignment %j',
    (set) => expect(parseSchema(schemaWith({ set }))).toBeRefused('schema-reference'),
  );

  test.each(['$chnage/doc.md', '$dok'])('an approval that covers %s', (path) => {
    expect(parseSchema(schemaWith({}, { approvals: { ok: { question: 'Ok?', covers: [path] } } }))).toBeRefused(
      'schema-reference',
    );
  });
});

test('a guard of the schema may take the name of a built-in one, and other arguments', () => {
  expect(parseSchema(schemaWith({ guards: ['approved'] }, { guards: { approved: ['tasks-done'] } }))).toBeOk();
});

test('checkSchema tells a misspelt guard from one of your own', () => {
  const check = (guard, options) => checkSchema(schemaWith({ guards: [guard] }), options);
  expect(check('evidnce')).toReport('guard-unknown');
  expect(check('evidence', { mustPass: 'evidnce' })).toBeRefused('guard-unknown');
  expect(check('signed-off', { mustPass: 'signed-off' }).diagnostics).toEqual([]);
  expect(check('signed-off', { guards: { other: () => true } })).toBeRefused('guard-unknown');
});

test('a misspelt key is reported by the calls that it would have guarded', async () => {
  const project = memoryProject({}, { schemas: [schemaWith({ guard: ['tasks-exist'] })] });
  expect(await project.createChange('demo', { schema: 'own' })).toReport('unknown-key');
  expect(await project.transition('demo', 'start')).toReport('unknown-key');
});

test('evidence needs each check that it names, unless all may stand in', async () => {
  for (const orAll of [false, true]) {
    const project = await started(
      schemaWith({ guards: [{ use: 'evidence', with: { checks: ['test', 'e2e'], orAll } }] }),
    );
    unwrap(await project.runChecks('demo'));
    expect((await project.transition('demo', 'start')).diagnostics.map(({ code }) => code)).toEqual(
      orAll ? [] : ['checks-missing'],
    );
  }
});

test('nobody is asked to approve files that are not there', async () => {
  const project = await started(schemaWith({}, { approvals: { ok: { question: 'Ok?', covers: ['$change/doc.md'] } } }));
  const asked = [];
  const approve = () =>
    callTool(project, 'approve', { change: 'demo', approval: 'ok' }, { approve: (request) => asked.push(request) > 0 });
  expect(await project.approve('demo', 'ok')).toBeRefused('approval-empty');
  expect(await approve()).toBeRefused('approval-empty');
  project.fs.put({ [`${FOLDER}/doc.md`]: 'Text.\n' });
  expect(await approve()).toBeOk();
  expect(asked).toHaveLength(1);
});

test('next follows the branch that a field has chosen, and does not choose for it', async () => {
  const when = (is) => ({ use: 'field', with: { field: 'risk', is } });
  const project = await started(
    schemaWith(
      {},
      {
        phases: [{ id: 'plan', instruction: 'Weigh the risk.' }, { id: 'audit' }, { id: 'build' }],
        events: [
          { id: 'direct', from: 'plan', to: 'build', guards: [when('low'), 'artifacts-done'] },
          { id: 'careful', from: 'plan', to: 'audit', guards: [when('high'), 'artifacts-done'] },
          { id: 'audited', from: 'audit', to: 'build' },
        ],
      },
    ),
  );
  expect(unwrap(await project.next('demo'))).toMatchObject({
    kind: 'set',
    values: ['low', 'high'],
    instruction: 'Weigh the risk.',
  });
  const { steps } = unwrap(await runAgent(project, 'demo', { fields: { risk: 'high' } }));
  expect(steps.flatMap(({ event }) => event ?? [])).toEqual(['careful', 'audited']);
});

test('an artifact that fails its content checks, or is absent, stops the archive', async () => {
  const project = await started({
    name: 'own',
    artifacts: [
      {
        id: 'threats',
        generates: 't.md',
        checks: { frontMatter: { properties: { level: { enum: ['low', 'high'] } } } },
      },
    ],
  });
  expect(await project.archive('demo')).toBeRefused('artifact-missing');
  project.fs.put({ [`${FOLDER}/t.md`]: '---\nlevel: none\n---\nText.\n' });
  expect((await project.archive('demo')).diagnostics).toContainEqual(
    expect.objectContaining({ code: 'artifact-content', message: expect.stringContaining('"low", "high"') }),
  );
  project.fs.put({ [`${FOLDER}/t.md`]: '---\nlevel: low\n---\nText.\n' });
  expect(await project.archive('demo')).toBeOk();
});

test('a verdict on the work does not outlast a rework', async () => {
  const schema = schemaWith();
  schema.artifacts.push({
    id: 'review',
    generates: 'review.md',
    after: 'apply',
    checks: { verdict: { pass: ['PASS'] } },
  });
  schema.events.push({ id: 'back', from: 'build', to: 'plan', rework: true });
  const project = await started(schema, {});
  project.fs.put({ [`${FOLDER}/tasks.md`]: '- [x] 1.1 Do it\n', [`${FOLDER}/review.md`]: 'Verdict: PASS\n' });
  for (const event of ['start', 'back', 'start']) unwrap(await project.transition('demo', event));
  expect(await project.archive('demo')).toBeRefused('file-stale');
  expect(await runAgent(project, 'demo')).toBeOk();
});

test('a shell write to a denied path is caught in a phase that allows other source', async () => {
  const project = await started(
    schemaWith(
      { guards: ['source-unchanged'] },
      { phases: [{ id: 'plan', write: { source: true, deny: ['test/**'] } }, { id: 'build' }] },
    ),
  );
  project.fs.put({ 'src/a.js': 'a', 'test/a.js': 'a' });
  expect((await project.transition('demo', 'start')).diagnostics.map(({ message }) => message)).toEqual([
    expect.stringMatching(/: test\/a\.js\.$/),
  ]);
  project.fs.put({ 'test/a.js': null });
  expect(await project.transition('demo', 'start')).toBeOk();
});

test('repairState drops a stored value that the schema no longer allows', async () => {
  const project = await started(schemaWith());
  unwrap(await project.set('demo', { risk: 'high', tries: 2 }));
  const narrowed = schemaWith({}, { state: { fields: { ...fields, risk: { values: ['low'] } } } });
  const later = memoryProject({}, { fs: project.fs, schemas: [narrowed] });
  expect(await later.status('demo')).toBeRefused('state-unreadable');
  unwrap(await later.repairState('demo'));
  expect(unwrap(await later.status('demo')).state).toEqual({ phase: 'plan', tries: 2 });
});

test('the words for WHEN and THEN can be those of another language', () => {
  const block = buildRequirement('Leihen').replace('**WHEN**', '**WENN**').replace('**THEN**', '**DANN**');
  const merge = (words) =>
    mergeSpec(`## Requirements\n${block}`, `## MODIFIED Requirements\n${block.replace('DANN', 'UND')}`, { words });
  expect(merge({})).toBeOk();
  expect(merge({ steps: ['WENN', 'DANN'] })).toBeRefused('text-dropped');
});

test('outside a repository, nested and negated ignore rules count as git reads them', async () => {
  const project = await started(schemaWith({ guards: ['evidence'] }), {
    '.gitignore': '*.log\n!keep.log\n',
    'lib/.gitignore': 'out/\n',
  });
  project.git.repository = false;
  unwrap(await project.runChecks('demo'));
  project.fs.put({ 'a.log': '', 'keep.log': '', 'lib/out/a.js': '', 'out/a.js': '', 'node_modules/a.js': '' });
  expect((await project.transition('demo', 'start')).diagnostics[0].message).toMatch(/: keep\.log, out\/a\.js\.$/);
});
