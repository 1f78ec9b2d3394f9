// The slips that someone makes in a first project, and what they are told.

import { formatDiagnostics, unwrap } from 'specrail';
import { callTool, checkInstall, install, uninstall, update } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { fakeRunner, memoryProject, runAgent } from 'specrail/testing';
import { expect, test } from 'vitest';
import { scratchAt, scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { allCodesOf } from '../support.ts';

const FILE = 'openspec/schemas/own/schema.yaml';
const CONFIG = 'openspec/config.yaml';
const schema = 'own';
const projectWith = (yaml, files = {}, options = {}) =>
  memoryProject({ [FILE]: `name: own\nextends: spec-driven\n${yaml}\n`, ...files }, options);
const faultsOf = async (yaml) => (await projectWith(yaml).validate({ schema })).diagnostics;
const covering = (path) => `approvals: { plan: { question: Ready?, covers: ['${path}'] } }`;

test.each([
  [covering('$change/desing.md'), '$change/design.md'],
  [covering('$change/Design.md'), '$change/design.md'],
  [covering('$change/design'), '$change/design.md'],
  [covering('$change/{proposal,desing}.md'), '$change/design.md'],
  [covering('$change/spec/**'), '$change/specs/**'],
  [covering('design.md'), '$change/design.md'],
  [covering('specs/**'), '$change/specs/**'],
  ['roles: [{ id: a, reads: [$change/task.md] }]', '$change/tasks.md'],
  ['roles: [{ id: a, writes: [tasks.md] }]', '$change/tasks.md'],
  ['phases: [{ id: a, write: { deny: [$change/propsal.md] } }]', '$change/proposal.md'],
  ['write: { protect: [proposal.md] }', '$change/proposal.md'],
  ['archive: { guards: [{ use: file-tasks-done, with: { path: $change/taks.md } }] }', '$change/tasks.md'],
  ['handoff: { sources: [desing.md] }', 'design.md'],
])('%s is an error that suggests %s', async (yaml, meant) => {
  expect(await faultsOf(yaml)).toMatchObject([
    { code: 'schema-reference', severity: 'error', line: 3, fix: expect.stringContaining(`mean "${meant}"?`) },
  ]);
});

test.each([
  ...['$change/tests.md', '$change/design-2.md', '$change/*.md', '$change/specs/a/spec.md'].map(covering),
  ...['./design.md', 'DESIGN.md', 'docs/design.md'].map(covering),
  'roles: [{ id: a, writes: [spec/**, specs/**] }]',
])('%s is no slip', async (yaml) => expect(await faultsOf(yaml)).toEqual([]));

const PHASES = `phases:
  - { id: plan, write: { source: false } }
  - { id: build, write: { source: true } }
  - { id: review, write: { source: false } }
events:
  - { id: start, from: plan, to: build }
`;
const REVIEWED = `artifacts:
  - { id: review, generates: review.md, after: apply, checks: { verdict: { pass: [APPROVED], fail: [REJECTED] } } }
${PHASES}  - { id: built, from: build, to: review, guards: [tasks-done] }
`;

async function reviewed(more, verdict = 'REJECTED') {
  const project = projectWith(REVIEWED + more);
  unwrap(await runAgent(project, 'demo', { schema, until: 'review' }));
  project.fs.put({ 'openspec/changes/demo/review.md': `Verdict: ${verdict}\n` });
  return project;
}

test.each([
  ['', 'has no event that sends the work back'],
  ['archive: { guards: [{ use: report-fresh, with: { path: $change/review.md } }] }', 'has no event that sends'],
  ['  - { id: back, from: review, to: build, rework: true, hostOnly: true }', 'with the event "back"'],
])('a rejection that the agent cannot act on ends in a question: %s', async (more, told) => {
  const step = unwrap(await callTool(await reviewed(more), 'next', { change: 'demo' }));
  expect(step).toMatchObject({ kind: 'fix', summary: expect.stringContaining(told), advice: { ask: true } });
  expect(step).not.toHaveProperty('call');
  expect(JSON.stringify(step)).not.toContain('Mend ');
});

test('so does one that a file guard reads', async () => {
  const project = projectWith(`${PHASES}  - { id: built, from: build, to: review, guards: [tasks-done] }
archive: { guards: [{ use: file, with: { path: $change/qa.md, verdict: { pass: [OK], fail: [REJECTED] } } }] }`);
  unwrap(await runAgent(project, 'demo', { schema, until: 'review' }));
  project.fs.put({ 'openspec/changes/demo/qa.md': 'Verdict: REJECTED\n' });
  expect(unwrap(await project.next('demo')).unmet[0]?.code).toBe('no-way-back');
});

test('a rejection leads back where it can, and then to a new review', async () => {
  const back = '  - { id: back, from: review, to: build, rework: true }';
  expect([await faultsOf(REVIEWED), await faultsOf(REVIEWED + back)]).toMatchObject([
    [{ code: 'no-way-back', severity: 'warning' }],
    [],
  ]);
  const project = await reviewed(back);
  expect(unwrap(await project.next('demo'))).toMatchObject({ kind: 'transition', event: 'back' });
  unwrap(await project.transition('demo', 'back'));
  unwrap(await project.transition('demo', 'built'));
  const step = unwrap(await project.next('demo'));
  expect([step.kind, step.summary.includes('Mend')]).toEqual(['artifact', false]);
  expect(unwrap(await (await reviewed(back, 'perhaps')).next('demo')).summary).toContain('write the verdict plainly');
});

test('a config that does not parse stops whatever would write from it, and is reported by the check', async () => {
  const project = memoryProject();
  unwrap(await install(project, { platforms: ['claude', 'codex'] }));
  project.fs.put({ [CONFIG]: 'write: [\n' });
  const before = project.fs.snapshot();
  const diagnostics = [{ code: 'yaml-invalid', file: CONFIG }];
  for (const call of [update, install, (one) => uninstall(one, { platforms: ['codex'] })])
    expect(await call(project)).toMatchObject({ ok: false, diagnostics });
  expect(project.fs.snapshot()).toEqual(before);
  const broken = { hooks: 'broken', problems: diagnostics };
  expect(await checkInstall(project)).toMatchObject({ diagnostics, value: { platforms: [broken, broken] } });
  unwrap(await uninstall(project));
});

test.each([CONFIG, FILE])('a write that is denied for a broken %s names it', async (file) => {
  const project = await reviewed('');
  project.fs.put({ [file]: 'name: own\nname: twice\n' });
  expect((await project.canWrite('src/a.js')).diagnostics[0]?.message).toContain(`${file}:2`);
});

test('a forgotten await is misuse', async () => {
  const pending = memoryProject().next('demo');
  const misuse = (text) => expect.objectContaining({ kind: 'misuse', message: expect.stringContaining(text) });
  for (const call of [unwrap, formatDiagnostics]) {
    expect(() => call(pending as never)).toThrow(misuse('await it'));
    for (const wrong of [undefined, {}, [null]]) expect(() => call(wrong as never)).toThrow(misuse('takes'));
  }
  await pending;
});

test("a clone of a checkout that was on the change's branch is never told to make that branch", async () => {
  const repo = scratchRepository({
    [FILE]: `name: own
artifacts: [{ id: note, generates: note.md, optional: true }]
state: { fields: { where: {} } }
phases: [{ id: a }, { id: b }]
events: [{ id: go, from: a, to: b, guards: [{ use: isolated, with: { field: where, kinds: true } }] }]
`,
  });
  const first = await openProject(repo.folder);
  unwrap(await first.createChange('demo', { schema }));
  unwrap(await first.set('demo', { where: 'branch' }));
  repo.commit();
  repo.git('branch', 'specrail/demo');
  const stepIn = async ({ folder }) => unwrap(await callTool(await openProject(folder), 'next', { change: 'demo' }));
  expect(await stepIn(repo)).toMatchObject({ summary: expect.stringContaining('git switch specrail/demo') });
  repo.git('switch', '-q', 'specrail/demo');
  const clone = scratchAt(`${repo.folder}-clone`);
  clone.git('clone', '-q', repo.folder, '.');
  expect(await stepIn(clone)).toMatchObject({ kind: 'transition', event: 'go' });
  unwrap(await (await openProject(clone.folder)).set('demo', { where: 'worktree' }));
  expect(await stepIn(clone)).toMatchObject({ summary: expect.stringContaining('git worktree add') });
}, 60_000);

test("a command's output is shown without terminal escapes", async () => {
  const output = '\x1b[2K\x1b[1;31m2 failed\x1b(B\x1b[m in \x1b]8;;file:///a\x07a.js\x1b]8;;\x1b\\';
  const run = fakeRunner({ t: { exitCode: 1, output } });
  const project = memoryProject({ [CONFIG]: 'checks: { test: t }\n' }, { run });
  unwrap(await project.createChange('demo'));
  expect((await project.runChecks('demo')).diagnostics[0]?.message).toMatch(/\n2 failed in a\.js$/);
  expect(JSON.stringify(await callTool(project, 'checks', { change: 'demo' }))).not.toContain('u001b');
  expect(JSON.stringify(await project.stopCheck({ change: 'demo' }))).toContain('2 failed in a.js');
});

test.each([
  [PHASES, 'phase-dead-end', '"from: build"'],
  [`${PHASES}  - { id: back, from: build, to: plan }`, 'phase-dead-end', '"from: build"'],
  ['archive: { guards: [approved] }', 'field-invalid', '{ use: approved, with: { approval: <approval> } }'],
  ['phases: [{ id: a, write: false }]', 'field-invalid', '"source", "allow", "deny"'],
  ['approvals: { plan: {} }', 'field-invalid', 'Add the key "question"'],
  ['archive: { guards: [names-ticket] }', 'guard-unknown', '"plugins" option of openProject'],
])('the fix says what to write: %s', async (yaml, code, told) => {
  const found = (await faultsOf(yaml)).filter((one) => one.code === code);
  expect(found).toMatchObject([{ fix: expect.stringContaining(told) }]);
});

test('a missing schema or project says what is expected', async () => {
  const project = memoryProject();
  expect((await project.validate({ schema })).diagnostics[0]?.fix).toContain(FILE);
  expect((await project.next('demo')).diagnostics[0]?.fix).toContain('call init');
});

test("a guard's own reason stands alone", async () => {
  const project = projectWith('archive: { guards: [ticket] }', {}, { guards: { ticket: () => 'Name the ticket.' } });
  unwrap(await project.createChange('demo', { schema }));
  const found = (await project.archive('demo')).diagnostics.find(({ code }) => code === 'guard-failed');
  expect(found).toEqual({ code: 'guard-failed', severity: 'error', message: 'Name the ticket.' });
});

test.each([
  ['junit.xml\n', false],
  ['dist\n', true],
])('with %j in .gitignore, init asks to ignore the report: %s', async (ignored, asks) => {
  const manifest = JSON.stringify({ scripts: { test: 'node --test' } });
  const outcome = await memoryProject({ 'package.json': manifest, '.gitignore': ignored }).init();
  expect(allCodesOf(outcome)).toEqual(['checks-proposed']);
  expect(outcome.diagnostics[0]?.fix?.includes('Have git ignore')).toBe(asks);
});
