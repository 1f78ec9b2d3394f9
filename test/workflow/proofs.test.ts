import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { callTool } from 'specrail/adapters';
import { buildDelta, memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { codesOf } from '../support.ts';
import { cloneOf, lines, onMain, opened } from './disk.ts';
import { before, CONFIG, driven, edit, FOLDER, textOf } from './support.ts';

const [TASKS, DESIGN, REPORT] = ['tasks', 'design_doc', 'verification_report'].map((name) => `${FOLDER}/${name}.md`);
const asAgent = { by: 'agent' };
const errorsOf = (outcome) => codesOf(outcome, 'error');

describe('an approval, at a later gate', () => {
  test.each([
    ['a task is added', TASKS, (text) => text.replace('- [x] 1.1', '- [x] 1.1 First this\n- [x] 1.2'), false],
    ['a formatter runs', TASKS, (text) => text.replaceAll('- ', '* ').replaceAll('\n', '\r\n'), false],
    ['a document is rewrapped', DESIGN, (text) => text.replace('Written at', 'Written\nat'), false],
    ['our stamp is added', DESIGN, (text) => text.replace('---\n', '---\nstatus: final\n'), false],
    ['a task is reworded', TASKS, (text) => text.replace('Build it', 'Build half of it'), true],
    ['a task loses its check', TASKS, (text) => text.replace(/ +- Verify.*\n/, ''), true],
    ['a document gains a sentence', DESIGN, (text) => `${text}Use a flat file.\n`, true],
    ['a document is deleted', `${FOLDER}/design.md`, () => null, true],
    ['a delta is added', `${FOLDER}/specs/new/spec.md`, () => buildDelta({ added: ['New'] }), true],
  ])('where %s', async (_, path, rewrite, lapses) => {
    const project = await driven('comet-full', before('build-complete'));
    project.fs.put({ [path]: rewrite(textOf(project, path)) });
    expect(errorsOf(await project.transition('demo', 'build-complete'))).toEqual(lapses ? ['approval-stale'] : []);
  });

  test('is asked for again with all others that lapsed, and with the diff', async () => {
    const project = await driven('comet-full', before('build-complete'));
    edit(project, TASKS, 'Build it', 'Build half');
    edit(project, DESIGN, '# Notes', '# Another approach');
    const step = unwrap(await project.next('demo'));
    expect(step).toMatchObject({ kind: 'approval', approval: 'artifacts', also: ['design'] });
    expect(step.question).toMatch(/-- \[ \] 1.1 Build it\n\+- \[ \] 1.1 Build half.*-# Notes\n\+# Another/s);
    unwrap(await project.approve('demo', step.approval));
    expect(await project.transition('demo', 'build-complete')).toBeOk();
  });

  test("joins the gate's own question", async () => {
    const project = await driven('comet-full', ({ approval }) => approval === 'design');
    edit(project, `${FOLDER}/proposal.md`, 'Written', 'Rewritten');
    unwrap(await project.handoff('demo'));
    const asked = [];
    unwrap(
      await callTool(
        project,
        'approve',
        { change: 'demo', approval: 'design' },
        { approve: (one) => asked.push(one) > 0 },
      ),
    );
    expect(asked).toMatchObject([{ question: expect.stringMatching(/\+Rewritten.*approach to build/s) }]);
    expect(await project.transition('demo', 'design-complete', asAgent)).toBeOk();
  });

  test('never stops a step back, and shows its added tasks in the last question', async () => {
    const project = await driven('comet-full', 'verify');
    edit(project, DESIGN, '# Notes', '# Other');
    project.fs.put({ [TASKS]: `${textOf(project, TASKS)}- [ ] 1.2 Mend the export\n` });
    unwrap(await project.transition('demo', 'verify-fail'));
    const { steps } = unwrap(await runAgent(project, 'demo'));
    expect(steps.findLast(({ kind }) => kind === 'approval').question).toContain('Mend the export');
  });
});

describe('a report', () => {
  const reported = () => driven('comet-hotfix', before('verify-pass'));

  test.each([
    ['nothing has seen it', async (project) => edit(project, REPORT, 'Notes', 'Findings')],
    ['it was seen, and is then touched', () => undefined],
  ])('is outdated by a later edit of the source, where %s', async (name, first) => {
    const project = await reported();
    await first(project);
    project.fs.put({ 'src/app.js': 'two\n' });
    if (name.includes('touched')) project.fs.put({ [REPORT]: `${textOf(project, REPORT)}\n` });
    unwrap(await project.runChecks('demo'));
    expect(errorsOf(await project.transition('demo', 'verify-pass'))).toEqual(['report-outdated']);
    edit(project, REPORT, 'Written', 'The edit of app.js is fine. Written');
    expect(await project.transition('demo', 'verify-pass')).toBeOk();
  });

  test('is outdated by a change of the plan that it judged', async () => {
    const project = await reported();
    edit(project, `${FOLDER}/proposal.md`, 'Written', 'Rewritten');
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('report-outdated');
  });

  test('that failed the work does not pass it later without the user', async () => {
    const project = await reported();
    edit(project, REPORT, 'PASS', 'FAIL');
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('artifact-blocks');
    edit(project, REPORT, 'FAIL', 'PASS\n\nOn second thought.');
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('verdict-overturned');
    unwrap(await project.approve('demo', 'exceptions'));
    expect(await project.transition('demo', 'verify-pass')).toBeOk();
  });

  test('that failed the work is not replaced by another file', async () => {
    const project = await reported();
    const [failing, passing] = ['first', 'second'].map((name) => `${FOLDER}/${name}.md`);
    project.fs.put({ [failing]: 'It leaks.\n\nVerdict: FAIL\n', [passing]: 'It works.\n\nVerdict: PASS\n' });
    for (const file of [failing, passing]) unwrap(await project.set('demo', { verification_report: file }));
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('verdict-overturned');
  });

  test('does not speak for a task that was open when it was written', async () => {
    const project = await reported();
    project.fs.put({ [TASKS]: `${textOf(project, TASKS)}- [ ] 1.2 Check the limits\n` });
    edit(project, REPORT, 'Notes', 'Findings');
    unwrap(await project.runChecks('demo'));
    unwrap(await project.tick('demo', '1.2'));
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('report-outdated');
  });

  test('that nothing has seen is outdated by a later edit of the plan', async () => {
    const project = await reported();
    edit(project, REPORT, 'Notes', 'Findings');
    edit(project, `${FOLDER}/proposal.md`, 'Written', 'Rewritten');
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('report-outdated');
  });

  test('is renewed in a phase that may write it', async () => {
    const project = await driven('comet-hotfix', before('archive'));
    edit(project, `${FOLDER}/proposal.md`, 'Written', 'Rewritten');
    expect(unwrap(await project.next('demo'))).toMatchObject({ kind: 'transition', event: 'archive-reopen' });
    expect(await runAgent(project, 'demo')).toBeOk();
  });
});

describe('the checks of a project', () => {
  async function finished(files, schema) {
    const project = memoryProject(
      { ...CONFIG, 'src/app.js': 'one\n', 'package.json': '{"scripts":{"test":"jest"}}' },
      { schemas: schema ? [schema] : [] },
    );
    project.git.commit();
    unwrap(await project.createChange('demo', { schema: schema?.name }));
    project.fs.put({
      [TASKS]: '- [x] 1.1 Do it\n',
      [`${FOLDER}/specs/a/spec.md`]: buildDelta({ added: ['A'] }),
      ...files,
    });
    return project;
  }

  test('are needed by any archive of source, and the tool runs them', async () => {
    const project = await finished({ 'src/app.js': 'two\n' });
    expect(await project.archive('demo')).toBeRefused('evidence-missing');
    project.run.outcomes = () => ({ exitCode: 1 });
    expect(await callTool(project, 'archive', { change: 'demo' })).toBeRefused('evidence-failed');
    project.run.outcomes = () => undefined;
    project.fs.put({ 'src/app.js': 'three\n' });
    expect(await callTool(project, 'archive', { change: 'demo' })).toBeOk();
  });

  test('are not needed where no source was touched, or the schema says so', async () => {
    expect(await (await finished({})).archive('demo')).toBeOk();
    const schema = { name: 'unchecked', extends: 'spec-driven', archive: { checks: false } };
    expect(await (await finished({ 'src/app.js': 'two\n' }, schema)).archive('demo')).toBeOk();
  });

  test("need the user's yes once the change has altered them", async () => {
    const scripts = (command) => ({ 'package.json': JSON.stringify({ scripts: { test: command } }) });
    const project = await finished({ 'openspec/config.yaml': 'checks: { test: npm test }\n', ...scripts('exit 0') });
    unwrap(await project.runChecks('demo'));
    project.fs.put({ [`${FOLDER}/proposal.md`]: 'Why.\n', [`${FOLDER}/design.md`]: 'How.\n' });
    expect(unwrap(await project.next('demo'))).toMatchObject({ kind: 'approval', approval: 'exceptions' });
    unwrap(await project.approve('demo', 'exceptions'));
    expect(await project.planArchive('demo')).toBeOk();
    project.fs.put(scripts('true'));
    unwrap(await project.runChecks('demo'));
    expect(await project.archive('demo')).toBeRefused('check-altered');
  });
});

test("what a shell wrote stops the agent's gate until the user agrees, and only warns the host", async () => {
  const stray = async () => {
    const project = await driven('comet-hotfix', before('open-complete'));
    project.fs.put({ 'src/app.js': 'early\n' });
    return project;
  };
  expect(await (await stray()).transition('demo', 'open-complete')).toMatchObject({
    ok: true,
    diagnostics: [{ code: 'source-changed' }],
  });
  const project = await stray();
  expect(await project.transition('demo', 'open-complete', asAgent)).toBeRefused('source-changed');
  expect(unwrap(await callTool(project, 'next', { change: 'demo' }))).toMatchObject({ approval: 'exceptions' });
  unwrap(await callTool(project, 'approve', { change: 'demo', approval: 'exceptions' }));
  project.fs.put({ 'src/app.js': 'more\n' });
  expect(await project.transition('demo', 'open-complete', asAgent)).toBeRefused('source-changed');
  project.fs.put({ 'src/app.js': 'early\n' });
  expect(await project.transition('demo', 'open-complete', asAgent)).toMatchObject({ ok: true, diagnostics: [] });
});

describe('finished work on a branch, in real git', () => {
  const run = async () => ({ exitCode: 0, output: '', timedOut: false });

  async function approved() {
    const repo = scratchRepository({ ...CONFIG, 'src/a.js': lines('a'), 'src/b.js': lines('b') });
    repo.git('checkout', '-q', '-b', 'work');
    const here = await opened(repo, { run });
    const { project } = here;
    unwrap(await project.createChange('demo', { schema: 'comet-hotfix' }));
    here.put({ [`${FOLDER}/proposal.md`]: 'Mend it.\n', [TASKS]: '- [x] 1.1 Mend it\n' });
    unwrap(await project.transition('demo', 'open-complete'));
    here.put({ 'src/a.js': lines('mended'), 'src/new.js': 'new\n' });
    here.commit();
    unwrap(await project.runChecks('demo'));
    unwrap(await project.transition('demo', 'build-complete'));
    here.put({ [REPORT]: 'It works.\n\nVerdict: PASS\n' });
    unwrap(await project.set('demo', { verification_report: REPORT, branch_status: 'handled' }));
    unwrap(await project.transition('demo', 'verify-pass'));
    unwrap(await project.approve('demo', 'archive'));
    here.commit();
    onMain(here, { 'src/a.js': lines('a', 'theirs'), 'src/b.js': lines('theirs') });
    return here;
  }

  test.each(['merge', 'rebase'])(
    'keeps its report and approval through a %s of main, and not through an edit',
    async (how) => {
      const here = await approved();
      here.git(how, ...(how === 'merge' ? ['--no-edit'] : []), 'main');
      expect(new Set(errorsOf(await here.project.planArchive('demo')))).toEqual(new Set(['evidence-stale']));
      unwrap(await here.project.runChecks('demo'));
      expect(await here.project.planArchive('demo', asAgent)).toBeOk();
      here.put({ 'src/new.js': 'edited\n' });
      unwrap(await here.project.runChecks('demo'));
      const { diagnostics } = await here.project.planArchive('demo');
      expect(diagnostics.filter(({ severity }) => severity === 'error')).toMatchObject(
        ['report-outdated', 'approval-stale'].map((code) => ({
          code,
          message: expect.stringMatching(/changed: src\/new.js\.$/),
        })),
      );
    },
  );

  test.each([
    ['--squash', 'what was approved', []],
    ['--no-ff', 'what was approved', []],
    ['--squash', 'more', ['report-outdated', 'approval-stale']],
    ['--no-ff', 'more', ['report-outdated', 'approval-stale']],
  ])('a bot that archives on main after a merge %s of %s meets %j', async (how, what, codes) => {
    const here = await approved();
    if (what === 'more') here.put({ 'src/new.js': 'edited\n' });
    here.commit();
    here.git('checkout', '-q', 'main');
    here.git('merge', '--no-edit', how, 'work');
    here.commit();
    const later = readFileSync(join(here.folder, 'src/a.js'), 'utf8').replace('3', 'later');
    here.put({ 'src/a.js': later, ...(what !== 'more' && { Makefile: 'test: theirs\n' }) });
    here.commit();
    here.git('branch', '-D', 'work');
    const { project } = await opened(cloneOf(here, 'main'), { run });
    expect(codesOf(await project.runChecks('demo'))).toEqual([]);
    expect(await project.planArchive('demo', asAgent)).toBeRefused('branch-drift');
    expect(errorsOf(await project.archive('demo'))).toEqual(codes);
  });

  test('is no trunk in a clone of the checkout that holds it', async () => {
    const here = await approved();
    here.put({ 'src/new.js': 'edited\n' });
    here.commit();
    const clone = cloneOf(here, 'work');
    clone.git('remote', 'set-head', 'origin', 'work');
    const { project } = await opened(clone, { run });
    unwrap(await project.runChecks('demo'));
    expect(errorsOf(await project.archive('demo'))).toEqual(['report-outdated', 'approval-stale']);
  });
});

test('work on the trunk keeps its approval through a pull, and not through an edit that is pushed', async () => {
  const origin = scratchRepository({ 'src/a.js': lines('a') });
  origin.git('config', 'receive.denyCurrentBranch', 'updateInstead');
  const schema = {
    name: 'signed',
    extends: 'spec-driven',
    approvals: { ok: { question: 'Good?', source: true } },
    archive: { guards: [{ use: 'approved', with: { approval: 'ok' } }] },
  };
  const here = await opened(cloneOf(origin, 'main'), { schemas: [schema] });
  unwrap(await here.project.createChange('demo', { schema: 'signed' }));
  here.put({
    [TASKS]: '- [x] 1.1 Do it\n',
    [`${FOLDER}/specs/a/spec.md`]: buildDelta({ added: ['A'] }),
    'src/a.js': lines('mine'),
  });
  unwrap(await here.project.approve('demo', 'ok'));
  here.commit();
  here.git('push', '-q');
  onMain(origin, { 'src/b.js': 'theirs\n' });
  here.git('pull', '-q', '--no-rebase');
  expect(await here.project.planArchive('demo')).toBeOk();
  here.put({ 'src/c.js': 'unseen\n' });
  here.commit();
  here.git('push', '-q');
  expect(await here.project.planArchive('demo')).toBeRefused('approval-stale');
});

test.each([
  ['in an early phase', 'build', 'archived-early'],
  ['before its last approval', ({ approval }) => approval === 'archive', 'archived-early'],
  ['with all of its gates passed', before('archive'), undefined],
  ['with a report that fails it', before('archive'), 'archived-early', [REPORT, 'PASS', 'FAIL']],
])('a change that is moved to the archive %s', async (_, until, code, [path, from, to] = [TASKS, '[ ]', '[x]']) => {
  const project = await driven('comet-hotfix', until);
  edit(project, path, from, to);
  await project.fs.makeFolder('openspec/changes/archive');
  await project.fs.rename(FOLDER, 'openspec/changes/archive/2026-01-15-demo');
  expect(errorsOf(await project.validate({ archived: true }))).toEqual(code ? [code] : []);
});

test.each([
  ['- `row-export`: exporting a list.', true],
  ['* **row-export**: exporting a list.', true],
  ['- row-export：导出', true],
  ['- `<name>`: what it covers', false],
  ['- None', false],
  ['- No well-known behaviour changes.', false],
  ['<!--\n- `row-export`: an example\n-->', false],
])('a proposal with the capability %j needs a delta: %s', async (bullet, isNeeded) => {
  const project = await driven('comet-hotfix', before('open-complete'));
  project.fs.put({
    [`${FOLDER}/proposal.md`]: `## Why\nRows.\n\n## Capabilities\n\n### New\n${bullet}\n\n## Impact\n- \`src/a\`: edited\n`,
  });
  expect(unwrap(await project.next('demo')).artifact).toBe(isNeeded ? 'specs' : undefined);
  expect(await runAgent(project, 'demo')).toBeOk();
});
