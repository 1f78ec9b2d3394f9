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

test('an unknown key is reported by the calls that it might have guarded', async () => {
  const project = memoryProject({}, { schemas: [schemaWith({ needs: ['tasks-exist'] })] });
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
  expect(await approve()).toMatchObject({
    ok: false,
    diagnostics: [{ code: 'approval-empty', file: `${FOLDER}/doc.md` }],
  });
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
  unwrap(await project.runChecks('demo'));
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

test.each([
  ['Icon\r\r\n', false],
  ['Icon\r\n', true],
])('outside a repository, the rule %j hides a folder named Icon: %s', async (rule, isHidden) => {
  const project = await started(schemaWith({ guards: ['evidence'] }), { '.gitignore': rule, 'src/Icon/a.js': '1' });
  project.git.repository = false;
  unwrap(await project.runChecks('demo'));
  project.fs.put({ 'src/Icon/a.js': '2' });
  expect((await project.transition('demo', 'start')).ok).toBe(isHidden);
});

describe('next, where events branch', () => {
  const approval = { approvals: { waive: { question: 'Go on without it?' } } };
  const is = (field, value) => ({ use: 'field', with: { field, is: value } });
  const branches = (more, first, second) => ({
    ...schemaWith({}, { ...approval, ...more }),
    archive: { guards: ['artifacts-done'] },
    events: [first, second].map((guards, i) => ({ id: `way-${i}`, from: 'plan', to: 'build', guards })),
  });
  const waived = { use: 'approved', with: { approval: 'waive' } };

  test('does not steer round a field that only has its initial value', async () => {
    const state = { fields: { tested: { type: 'boolean', initial: false } } };
    const project = await started(branches({ state }, [is('tested', true)], [waived]));
    expect(unwrap(await project.next('demo'))).toMatchObject({ kind: 'set', field: 'tested' });
  });

  test.each([
    ['its value', is('size', 'light')],
    ['the lack of another', { not: is('size', 'full') }],
    ['a nested guard', { all: [is('size', 'light')] }],
  ])('follows a field that events own, by %s', async (_, light) => {
    const state = { fields: { size: { values: ['light', 'full'], owner: 'machine', initial: 'light' } } };
    const project = await started(branches({ state }, [is('size', 'full'), waived], [light, 'evidence']));
    expect(unwrap(await project.next('demo')).kind).toBe('check');
  });
});

test.each([
  [{ use: 'artifacts-done', with: { artifacts: [] } }, '"artifacts" is empty'],
  [{ use: 'evidence', with: { checks: null } }, '"checks" is empty'],
])('an empty argument does not load: %j', (guard, words) => {
  expect(parseSchema(schemaWith({ guards: [guard] })).diagnostics[0].message).toContain(words);
});

test('a value that its field would not hold is refused with what to write', () => {
  const faultOf = (set) => parseSchema(schemaWith({ set })).diagnostics[0];
  expect(faultOf({ doc: './docs/a.md' }).fix).toBe('Write "docs/a.md".');
  const counted = schemaWith({ set: { n: '$increment' } }, { state: { fields: { n: { values: [0, 1, 2] } } } });
  expect(parseSchema(counted).diagnostics[0].message).toContain('$increment may not be that');
});

test('"not" does not turn a misspelt check into a pass', async () => {
  const project = await started(schemaWith({ guards: [{ not: { use: 'evidence', with: { checks: 'tset' } } }] }));
  expect(await project.transition('demo', 'start')).toBeRefused('checks-missing');
});

describe('an artifact that follows the work', () => {
  const reviewed = (generates, set = {}) => ({
    ...schemaWith(),
    artifacts: [
      { id: 'tasks', generates: 'tasks.md' },
      { id: 'review', generates, after: 'apply' },
    ],
    phases: [{ id: 'plan' }, { id: 'build' }, { id: 'close' }],
    events: [
      { id: 'start', from: 'plan', to: 'build', set },
      { id: 'finish', from: 'build', to: 'close' },
      { id: 'back', from: 'close', to: 'build', rework: true, set },
    ],
  });
  async function finished(schema, names) {
    const project = await started(schema);
    unwrap(await project.transition('demo', 'start'));
    const written = names.map((name) => [`${FOLDER}/${name}`, name.endsWith('png') ? Uint8Array.of(255) : 'Fine.\n']);
    project.fs.put({ [`${FOLDER}/tasks.md`]: '- [x] 1.1 Do it\n', ...Object.fromEntries(written) });
    unwrap(await project.transition('demo', 'finish'));
    unwrap(await project.runChecks('demo'));
    return project;
  }

  test.each([
    ['review.html', ['review.html']],
    ['reviews/*', ['reviews/a.md', 'reviews/shot.png']],
  ])('lapses with a rework, as %s', async (generates, names) => {
    const project = await finished(reviewed(generates), names);
    unwrap(await project.transition('demo', 'back'));
    unwrap(await project.transition('demo', 'finish'));
    expect(await project.archive('demo')).toBeRefused('file-stale');
    project.fs.put({ [`${FOLDER}/${names[0]}`]: 'Fine again.\n' });
    unwrap(await project.runChecks('demo'));
    expect((await project.archive('demo')).ok).toBe(true);
  });

  test('does not lapse when a forward event sets what a rework sets', async () => {
    const project = await finished(reviewed('review.md', { risk: 'high' }), ['review.md']);
    expect((await project.archive('demo')).ok).toBe(true);
  });
});

test('an approval may cover only an artifact that the change does without', async () => {
  const artifacts = [{ id: 'notes', generates: 'notes/*.md', optional: true }];
  const approvals = { notes: { question: 'Fine?', covers: ['$change/notes/**'] } };
  const project = await started(
    schemaWith({ guards: [{ use: 'approved', with: { approval: 'notes' } }] }, { artifacts, approvals }),
  );
  unwrap(await project.approve('demo', 'notes'));
  project.fs.put({ [`${FOLDER}/notes/a.md`]: 'Added since.\n' });
  expect(await project.transition('demo', 'start')).toBeRefused('approval-stale');
});

test('denied paths count as changed when git has lost the commit to compare with', async () => {
  const phases = [{ id: 'plan', write: { source: true, deny: ['migrations/**'] } }, { id: 'build' }];
  const schema = schemaWith({ guards: ['source-unchanged'] }, { phases });
  const first = memoryProject({ ...CONFIG, 'migrations/1.sql': 'a' }, { schemas: [schema] });
  first.git.commit();
  first.git.commit();
  unwrap(await first.createChange('demo', { schema: 'own' }));
  const clone = memoryProject({ ...first.fs.snapshot(), 'migrations/1.sql': 'b' }, { schemas: [schema] });
  clone.git.commit();
  expect(await clone.transition('demo', 'start')).toBeRefused('source-changed');
});

test('runAgent names the checks that a schema asks for, and does its tasks where it is told', async () => {
  const phases = [{ id: 'plan', write: { allow: ['docs/**'] } }, { id: 'build' }];
  const guards = ['artifacts-done', 'tasks-done', { use: 'evidence', with: { checks: 'lint' } }];
  const project = memoryProject({}, { schemas: [schemaWith({ guards }, { phases })] });
  const { archived } = unwrap(await runAgent(project, 'demo', { schema: 'own', taskFile: 'docs/page.md' }));
  expect(archived.change).toBe('demo');
});
