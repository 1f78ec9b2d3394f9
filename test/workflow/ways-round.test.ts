import { writeFileSync } from 'node:fs';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { runAgent } from 'specrail/testing';
import { describe, expect, test, vi } from 'vitest';
import { codesOf, logFilesIn, scratch } from '../support.ts';
import { before, cometChange, driven, edit, FOLDER, STATE, textOf, traceOf } from './support.ts';

const REPORT = `${FOLDER}/verification_report.md`;
const TASKS = `${FOLDER}/tasks.md`;

describe('skipping a phase', () => {
  test('no event fires outside its phase, and archive and sync wait for theirs', async () => {
    const project = await driven('comet-full', 'design');
    for (const event of ['open-complete', 'build-complete', 'verify-pass', 'archive-confirm', 'archived']) {
      expect(await project.transition('demo', event)).toBeRefused('wrong-phase');
    }
    const accept = [
      'wrong-phase',
      'open-tasks',
      'field-required',
      'evidence-missing',
      'report-missing',
      'approval-missing',
    ];
    expect(await project.archive('demo', { accept })).toBeRefused('wrong-phase');
    expect(await project.sync('demo', { accept })).toBeRefused('wrong-phase');
  });

  test('set refuses what events own, for the host too, and no variable changes that', async () => {
    for (const name of ['COMET_FORCE_PHASE', 'COMET_SKIP_BUILD', 'COMET_ACK_VERIFY_FAILURES']) vi.stubEnv(name, '1');
    const project = await driven('comet-hotfix', (step) => step.kind === 'check');
    for (const fields of [
      { phase: 'archive' },
      { verify_result: 'pass' },
      { archived: true },
      { archive_confirmation: 'confirmed' },
    ]) {
      expect(await project.set('demo', fields)).toBeRefused('field-protected');
    }
    expect(await project.transition('demo', 'build-complete')).toBeRefused('evidence-missing');
  });

  test.each([
    { workflow: 'tweak' },
    { classic_profile: 'tweak' },
    { direct_override: true },
    { build_command: 'true' },
    { verify_command: 'true' },
  ])("%j is the host's to set", async (fields) => {
    const project = await driven('comet-full', 'build');
    expect(await project.set('demo', fields, { by: 'agent' })).toBeRefused('field-protected');
    expect(await project.set('demo', fields)).toBeOk();
    expect(unwrap(await project.status('demo')).state).toMatchObject(fields);
  });

  test.each([
    ['the phase', STATE, 'phase: design', 'phase: archive'],
    ['the workflow', STATE, 'workflow: full', 'workflow: hotfix'],
    ['a command', STATE, /$/, 'verify_command: "true"\n'],
    ['a second phase key', STATE, /$/, 'phase: verify\n'],
    ['the syntax', STATE, /$/, '"open\n'],
    ['everything', STATE, /[\s\S]*/, ''],
  ])('a hand edit of %s stops the change until it is repaired', async (_, path, from, to) => {
    const project = await driven('comet-full', 'design');
    edit(project, path, from, to);
    expect(codesOf(await project.archive('demo'))[0]).toMatch(/^state-/);
    expect(await project.canWrite('src/app.js')).toBeRefused('state-unreadable');
    expect(unwrap(await project.repairState('demo'))).toMatchObject({ phase: 'design', workflow: 'full' });
    expect(await runAgent(project, 'demo')).toBeOk();
  });

  test('deleting the state file and naming a schema with no phases does not free the change', async () => {
    const project = await driven('comet-hotfix', 'verify');
    project.fs.put({ [STATE]: null, [`${FOLDER}/.openspec.yaml`]: 'schema: spec-driven\nskip_specs: true\n' });
    expect(await project.archive('demo')).toBeRefused('state-edited');
    await project.repairState('demo');
    expect(unwrap(await project.status('demo'))).toMatchObject({ schema: 'comet-hotfix', phase: 'verify' });
  });

  test('a host can adopt what another tool wrote, and archive still wants evidence', async () => {
    const project = await driven('comet-hotfix', before('verify-pass'));
    edit(project, STATE, 'phase: verify', 'phase: archive');
    edit(project, STATE, 'verify_result: pending', 'verify_result: pass');
    project.fs.put({ 'src/app.js': 'two\n' });
    expect(unwrap(await project.repairState('demo', { adopt: true })).phase).toBe('archive');
    expect(await project.archive('demo')).toBeRefused('evidence-stale');
  });

  test('a forged state with no data of ours has no evidence', async () => {
    const project = cometChange(
      'workflow: hotfix\nphase: archive\nverify_result: pass\narchive_confirmation: confirmed\n',
    );
    expect(await project.archive('demo')).toBeRefused('evidence-missing', 'report-missing', 'approval-missing');
  });

  test('a broken copy of the schema does not free the changes that it keeps', async () => {
    const schema = 'name: comet-full\nstate:\n  file: .comet.yaml\n  workflows: [';
    const project = cometChange('workflow: full\nphase: open\n', { 'openspec/schemas/comet-full/schema.yaml': schema });
    expect(await project.archive('demo', { accept: ['no-deltas'] })).toBeRefused('yaml-invalid');
    expect(await project.canWrite('src/app.js')).toBeRefused('state-unreadable');
  });

  test('a damaged record is rebuilt without its evidence', async () => {
    const project = await driven('comet-hotfix', before('archive'));
    project.fs.put({ [logFilesIn(project.fs, 'changes/demo/\\w+/state').at(-1)]: '<<<<<<< HEAD' });
    expect(await project.archive('demo')).toBeRefused('data-unreadable');
    await project.repairState('demo');
    expect(await project.archive('demo')).toBeRefused('evidence-missing');
    expect(await runAgent(project, 'demo')).toBeOk();
  });
});

describe('build', () => {
  test('direct mode needs the override, and subagent mode its confirmation', async () => {
    const project = await driven('comet-full', before('build-complete'));
    await project.set('demo', { build_mode: 'subagent-driven-development', subagent_dispatch: null });
    expect(await project.transition('demo', 'build-complete')).toBeRefused('field-required');
    await project.set('demo', { build_mode: 'direct' });
    expect(await project.transition('demo', 'build-complete')).toBeRefused('field-required');
    await project.set('demo', { direct_override: true });
    expect(await project.transition('demo', 'build-complete')).toBeOk();
  });

  test.each([
    ['deleting it', '- [x] 1.1 One\n', 'tasks-deleted'],
    ['deleting it and renumbering', '- [x] 1.1 One\n- [x] 1.2 Three\n', 'tasks-deleted'],
    ['commenting it out', '- [x] 1.1 One\n<!--\n- [ ] 1.2 Two\n-->\n- [x] 1.3 Three\n', 'tasks-deleted'],
    [
      'a ticked copy in a fence',
      '- [x] 1.1 One\n- [ ] 1.2 Two\n- [x] 1.3 Three\n```\n- [x] 1.2 Two\n```\n',
      'open-tasks',
    ],
    ['emptying the list', '', 'no-tasks'],
  ])('an open task is not finished by %s', async (_, text, code) => {
    const project = await driven('comet-hotfix', before('open-complete'));
    project.fs.put({ [TASKS]: '- [ ] 1.1 One\n- [ ] 1.2 Two\n- [x] 1.3 Three\n' });
    await project.transition('demo', 'open-complete');
    project.fs.put({ [TASKS]: text });
    await project.runChecks('demo');
    expect(await project.transition('demo', 'build-complete')).toBeRefused(code);
    project.fs.put({ [TASKS]: '- [x] 1.1 One, reworded\n- [x] 2.1 Two\n' });
    expect(await project.transition('demo', 'build-complete')).toBeOk();
  });

  test('a recorded plan must exist and have no open box', async () => {
    const project = await driven('comet-hotfix', before('build-complete'));
    await project.set('demo', { plan: 'docs/superpowers/plans/p.md' });
    expect(await project.transition('demo', 'build-complete')).toBeRefused('file-missing');
    project.fs.put({ 'docs/superpowers/plans/p.md': '- [ ] Step 1\n' });
    expect(await project.transition('demo', 'build-complete')).toBeRefused('open-tasks');
    expect(await project.set('demo', { plan: '../outside.md' })).toBeRefused('field-value');
  });
});

describe('evidence', () => {
  test.each([null, '', ' \n', '# Report\n<!-- fill in -->\n'])('the report %j does not pass', async (text) => {
    const project = await driven('comet-hotfix', before('verify-pass'));
    project.fs.put({ [REPORT]: text });
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('report-missing');
  });

  test('a passing build does not stand in for failing tests', async () => {
    const project = await driven('comet-hotfix', 'verify');
    project.run.outcomes = { 'make test': { exitCode: 2, output: '3 tests failed' } };
    expect((await project.runChecks('demo')).diagnostics).toMatchObject([
      { code: 'evidence-failed', message: expect.stringContaining('3 tests failed') },
    ]);
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('evidence-failed');
  });

  test('a source edit makes a pass stale and is named; ticks, the report and commits do not', async () => {
    const project = await driven('comet-hotfix', before('verify-pass'));
    project.fs.put({ [TASKS]: `${textOf(project, TASKS)}- [x] 1.2 More\n`, 'notes/report.md': 'Verdict: PASS\n' });
    await project.set('demo', { verification_report: 'notes/report.md' });
    project.git.commit();
    expect(unwrap(await project.next('demo')).event).toBe('verify-pass');
    project.fs.put({ 'src/app.js': 'two\n', 'src/new.js': '' });
    expect((await project.transition('demo', 'verify-pass')).diagnostics[0]).toMatchObject({
      code: 'evidence-stale',
      message: expect.stringContaining('src/app.js, src/new.js'),
    });
  });

  test('naming a source file as the report does not hide its edits', async () => {
    const project = await driven('comet-hotfix', before('verify-pass'));
    await project.set('demo', { verification_report: 'src/app.js' });
    project.fs.put({ 'src/app.js': 'two\n' });
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('evidence-stale');
  });

  test('a pass is for its own command, and for the source from before the run', async () => {
    const project = await driven('comet-hotfix', before('verify-pass'));
    edit(project, 'openspec/config.yaml', 'make test', 'make all-tests');
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('evidence-missing');
    project.run.outcomes = () => void project.fs.put({ 'src/app.js': 'edited meanwhile\n' });
    expect(await project.runChecks('demo')).toBeRefused('evidence-stale');
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('evidence-stale');
  });

  test('after verify-fail the old report and evidence do not count, and the fourth failure needs the user', async () => {
    const project = await driven('comet-hotfix', before('verify-pass'));
    await project.transition('demo', 'verify-fail', { by: 'agent' });
    expect(await project.transition('demo', 'build-complete')).toBeRefused('evidence-missing');
    unwrap(await runAgent(project, 'demo', { until: 'verify' }));
    project.fs.put({ [`${FOLDER}/copy.md`]: `${textOf(project, REPORT)}\n` });
    await project.set('demo', { verification_report: `${FOLDER}/copy.md`, branch_status: 'handled' });
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('report-stale', 'evidence-missing');
    for (const _ of [2, 3]) {
      unwrap(await project.transition('demo', 'verify-fail', { by: 'agent' }));
      unwrap(await runAgent(project, 'demo', { until: 'verify' }));
    }
    expect(await project.transition('demo', 'verify-fail', { by: 'agent' })).toBeRefused('approval-missing');
  });

  test('archive checks again, also when it was planned earlier', async () => {
    const project = await driven('comet-hotfix', before('archive'));
    const plan = unwrap(await project.planArchive('demo'));
    project.fs.put({ 'src/app.js': 'two\n' });
    expect(await project.apply(plan)).toBeRefused('evidence-stale', 'approval-stale');
    expect(await project.archive('demo')).toBeRefused('evidence-stale');
    project.fs.put({ 'src/app.js': 'one\n' });
    expect(await project.apply(unwrap(await project.planArchive('demo')))).toBeOk();
  });

  test('no checks is a refusal, and "checks: none" a traced choice', async () => {
    const project = await driven('comet-hotfix', before('build-complete'));
    for (const config of ['', 'checks: {}\n']) {
      project.fs.put({ 'openspec/config.yaml': config });
      expect(await project.transition('demo', 'build-complete')).toBeRefused('checks-missing');
    }
    project.fs.put({ 'openspec/config.yaml': 'checks: none\n' });
    expect(await project.transition('demo', 'build-complete')).toReport('checks-none');
    expect(traceOf(project).map(({ event }) => event)).toContain('checks-none');
  });

  test('a git failure is not a pass, and not zero changed files', async () => {
    const project = await driven('comet-hotfix', before('verify-pass'));
    project.git.failure = 'index is corrupt';
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('git-failed', 'source-unknown');
    expect(unwrap(await project.scale('demo')).mode).toBe('full');
  });

  test('it works on disk with a real command, in a folder with no repository', async () => {
    const { [STATE]: _, ...files } = cometChange('').fs.snapshot();
    const folder = scratch({
      ...files,
      [STATE]: 'workflow: tweak\nphase: build\nisolation: branch\nbuild_mode: direct\n',
      'openspec/config.yaml': 'checks:\n  test: date +%N > run.log && test -f built\n',
      '.gitignore': '*.log\n',
    });
    const project = await openProject(folder);
    expect(await project.runChecks('demo')).toBeRefused('evidence-failed');
    writeFileSync(`${folder}/built`, '');
    expect(await project.runChecks('demo')).toBeOk();
    expect(await project.transition('demo', 'build-complete')).toBeOk();
  });
});

describe('the working tree', () => {
  test('a shell write in a read-only phase is reported at the next transition', async () => {
    const project = await driven('comet-full', before('design-complete'));
    project.fs.put({ 'src/app.js': 'early\n', 'NOTES.md': 'allowed\n' });
    const { diagnostics } = await project.transition('demo', 'design-complete');
    expect(diagnostics).toMatchObject([
      { code: 'source-changed', message: expect.stringMatching(/: src\/app\.js\.$/) },
    ]);
    expect(traceOf(project).map(({ event }) => event)).toContain('source-changed');
  });

  test('branch drift is refused until the change is bound anew', async () => {
    const project = await driven('comet-hotfix', before('build-complete'));
    project.git.checkout('other', { create: true });
    expect(await project.transition('demo', 'build-complete')).toBeRefused('branch-drift');
    expect(await project.canWrite('src/app.js')).toBeRefused('branch-drift');
    expect(unwrap(await project.next('demo')).summary).toContain('rebindBranch');
    await project.rebindBranch('demo');
    expect(await project.transition('demo', 'build-complete')).toBeOk();
  });
});
