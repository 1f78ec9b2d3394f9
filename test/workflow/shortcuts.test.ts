import { SpecrailError, unwrap } from 'specrail';
import { memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { before, CONFIG, cometChange, driven, edit, FOLDER, STATE, textOf, traceOf } from './support.ts';

const AGENT = { by: 'agent' };
const TASKS = `${FOLDER}/tasks.md`;
const HOTFIX = 'workflow: hotfix\nisolation: branch\nbuild_mode: direct\n';

/** A schema of two phases, whose one event has the given guards. */
const twoStep = (guards, more = {}) => ({
  name: 'two-step',
  artifacts: [{ id: 'tasks', generates: 'tasks.md' }],
  phases: [{ id: 'plan', write: {} }, { id: 'build' }],
  events: [{ id: 'start', from: 'plan', to: 'build', guards }],
  ...more,
});

async function started(schema, options = {}) {
  const project = memoryProject(CONFIG, { schemas: [schema], ...options });
  unwrap(await project.createChange('demo', { schema: schema.name }));
  return project;
}

describe('an agent cannot', () => {
  test.each(['.comet.yaml', 'comet-state.yaml', '.specrail/workflow.json'])(
    'forge %s for another change',
    async (name) => {
      const project = await driven('comet-full', 'design');
      await project.createChange('plain');
      for (const id of ['plain', 'new'])
        expect(await project.canWrite(`openspec/changes/${id}/${name}`)).toBeRefused('write-protected');
      expect(await project.canWrite('openspec/changes/plain/.openspec.yaml')).toBeOk();
      expect(await project.canWrite('openspec/changes/new/.openspec.yaml')).toBeRefused('write-protected');
    },
  );

  test("reach a schema's protected files by parking, or by selecting a plain change", async () => {
    const project = await started(twoStep([], { write: { protect: ['ci/**'] } }));
    await project.park('demo');
    expect(await project.canWrite('ci/gate.sh')).toBeRefused('write-protected');
    await project.createChange('plain');
    await project.select('plain');
    expect(await project.canWrite('ci/gate.sh')).toBeRefused('write-protected');
  });

  test.each(['proposal.md', 'tasks.md', '.comet.yaml', 'design_doc.md', '../../../src/app.js'])(
    'pass %s off as the report',
    async (name) => {
      const project = await driven('comet-full', before('verify-pass'));
      unwrap(await project.set('demo', { verification_report: `${FOLDER}/${name}` }, AGENT));
      expect(await project.transition('demo', 'verify-pass')).toBeRefused('report-missing');
      expect(await runAgent(project, 'demo')).toBeOk();
    },
  );

  test("take a project's file out of the source by naming it in a field", async () => {
    const project = memoryProject({ ...CONFIG, 'requirements.txt': 'a==1\n' });
    project.git.commit();
    unwrap(await runAgent(project, 'demo', { schema: 'comet-hotfix', until: before('verify-pass') }));
    project.fs.put({ 'requirements.txt': 'a==2\n', 'notes/plan.md': 'A plan.\n' });
    project.git.commit();
    expect(await project.set('demo', { plan: 'requirements.txt' }, AGENT)).toBeRefused('field-protected');
    expect(await project.set('demo', { plan: 'notes/plan.md' }, AGENT)).toBeOk();
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('evidence-stale');
  });

  test.each([
    ['that Comet began', () => cometChange(`${HOTFIX}phase: build\n`)],
    ['that gained it during the build', () => driven('comet-hotfix', before('build-complete'))],
  ])('delete the task that a refusal named, in a change %s', async (_, make) => {
    const project = await make();
    const done = textOf(project, TASKS);
    project.fs.put({ [TASKS]: `${done}- [ ] 2.1 The hard part\n` });
    expect(await project.transition('demo', 'build-complete')).toBeRefused('open-tasks');
    project.fs.put({ [TASKS]: done });
    expect(await project.transition('demo', 'build-complete')).toBeRefused('tasks-deleted');
  });

  test('leave design with the approved tasks gone', async () => {
    const project = await driven('comet-full', before('design-complete'));
    project.fs.put({ [TASKS]: 'Nothing to do.\n' });
    expect(await project.transition('demo', 'design-complete')).toBeRefused('no-tasks');
  });

  test('pass for the host by a slip in "by" or a missing "via"', async () => {
    const project = await driven('comet-full', 'design');
    await expect(project.set('demo', { verify_command: 'true' }, { by: 'Agent' })).rejects.toThrow('"by" must be');
    await project.approve('demo', 'artifacts', AGENT);
    expect(traceOf(project).at(-1).data.via).toBe('agent');
  });
});

describe('a guard does not pass', () => {
  test('on a diagnostic with no severity', async () => {
    const project = await started(twoStep(['mine']), {
      guards: { mine: () => ({ message: 'No.', severity: undefined }) },
    });
    expect(await project.transition('demo', 'start')).toBeRefused('guard-failed');
  });

  test('on source that could not be read when the phase began', async () => {
    const project = memoryProject(CONFIG, { schemas: [twoStep(['source-unchanged'])] });
    project.git.failure = 'index is locked';
    await project.createChange('demo', { schema: 'two-step' });
    project.git.failure = null;
    project.fs.put({ 'src/app.js': 'early\n' });
    expect(await project.transition('demo', 'start')).toBeRefused('source-changed');
  });
});

test('a count that a guard does not name need not be known, and the scripted agent can set a number', async () => {
  const guards = [
    { use: 'scale-within', with: { tasks: 5 } },
    { use: 'field', with: { field: 'size' } },
    'artifacts-done',
  ];
  const project = await started(twoStep(guards, { state: { fields: { size: { type: 'integer' } } } }));
  expect(await runAgent(project, 'demo')).toBeOk();
});

test('the trace has refusals of broken state and of approvals, and each move to another branch', async () => {
  const project = await driven('comet-hotfix', 'build');
  const last = () => traceOf(project).at(-1);
  await project.approve('demo', 'nothing');
  expect(last().data).toEqual({ action: 'approve', codes: ['approval-unknown'] });
  project.git.checkout('other', { create: true });
  await project.set('demo', { isolation: null }, AGENT);
  expect(await project.canWrite('src/app.js')).toBeRefused('branch-drift');
  await project.set('demo', { isolation: 'branch' }, AGENT);
  expect(traceOf(project).at(-2)).toMatchObject({ event: 'rebind', data: { from: 'main', to: 'other' } });
  edit(project, STATE, 'phase: build', 'phase: archive');
  await project.archive('demo');
  expect(last()).toMatchObject({ event: 'refusal', phase: 'build', data: { codes: ['state-edited'] } });
  project.fs.put({ [STATE]: '"' });
  await project.sync('demo');
  expect(last().data.codes).toEqual(['state-unreadable']);
});

test("a host's wrong argument throws, and leaves the state readable", async () => {
  const providers = [{ name: 'index', provide: () => Promise.reject(new Error('down')) }];
  const project = await driven('comet-hotfix', 'build', { providers });
  await expect(project.handoff('demo', { mode: 'compact' })).rejects.toThrow('"mode"');
  await expect(project.approve('demo', 'archive', { by: 'me', via: 'chat' })).rejects.toThrow('"via"');
  await expect(project.handoff('demo')).rejects.toThrow(SpecrailError);
  expect(await project.status('demo')).toBeOk();
});

describe('a way out', () => {
  test('repair restores a variant of a workflow that .openspec.yaml no longer names', async () => {
    const project = await started({ name: 'ours', extends: 'comet-full' });
    project.fs.put({ [`${FOLDER}/.openspec.yaml`]: 'schema: spec-driven\n' });
    expect(await project.status('demo')).toBeRefused('state-edited');
    await project.repairState('demo');
    expect(unwrap(await project.status('demo')).schema).toBe('ours');
  });

  test('work after an adopted move to build is not reported as stray', async () => {
    const project = await driven('comet-hotfix', before('open-complete'));
    edit(project, STATE, 'phase: open', 'phase: build');
    await project.repairState('demo', { adopt: true });
    unwrap(await runAgent(project, 'demo', { until: before('build-complete') }));
    expect(await project.transition('demo', 'build-complete')).toMatchObject({ ok: true, diagnostics: [] });
  });

  test('an upgraded preset may plan its tasks anew', async () => {
    const project = await driven('comet-tweak', 'build');
    await project.transition('demo', 'preset-escalate');
    project.fs.put({ [TASKS]: '- [ ] 2.1 Something larger\n' });
    expect(await runAgent(project, 'demo')).toBeOk();
  });

  test('in archive, where nothing may be written, the advice is to reopen', async () => {
    const project = await driven('comet-hotfix', before('archive'));
    project.fs.put({ [`${FOLDER}/verification_report.md`]: null });
    expect(unwrap(await project.next('demo')).advice.text).toContain('archive-reopen');
  });
});

describe('a change that Comet left', () => {
  const LATER =
    'language: en\nreview_mode: standard\nverify_failures: 0\narchive_confirmation: null\nbound_branch: main\nrun_id: r1\ncheck_epoch: 2\n';
  const cases = ['full', 'hotfix', 'tweak'].flatMap((workflow) =>
    ['open', 'design', 'build', 'verify', 'archive']
      .filter((phase) => workflow === 'full' || phase !== 'design')
      .flatMap((phase) => [
        [workflow, phase, '0.3'],
        [workflow, phase, '0.4'],
      ]),
  );

  test.each(cases)(
    'as %s in %s by version %s can be finished, and gains no later key',
    async (workflow, phase, version) => {
      const result = phase === 'archive' ? 'pass' : 'pending';
      const project = cometChange(
        `workflow: ${workflow}\nphase: ${phase}\nverify_result: ${result}\n${version === '0.4' ? LATER : ''}`,
      );
      const { path } = unwrap(await runAgent(project, 'demo')).archived;
      const state = textOf(project, `${path}/.comet.yaml`);
      expect(state).toContain('archived: true');
      if (version === '0.4')
        expect(state).toContain('archive_confirmation: confirmed\nbound_branch: main\nrun_id: r1\ncheck_epoch: 2\n');
      else expect(state).not.toMatch(/verify_failures|archive_confirmation|bound_branch|classic_profile/);
    },
  );

  test('after a failed verification needs a new report', async () => {
    const project = cometChange(`${HOTFIX}phase: build\nverify_result: fail\nverification_report: r.md\n`, {
      'r.md': 'It fails.\n',
    });
    expect(unwrap(await project.next('demo')).advice.text).toContain('failed last time');
    unwrap(await runAgent(project, 'demo', { until: 'verify' }));
    expect(await project.transition('demo', 'verify-pass')).toBeRefused('report-stale');
  });

  test('as archived, but not moved, cannot be reopened and can be moved', async () => {
    const project = cometChange(
      `${HOTFIX}phase: archive\nverify_result: pass\narchived: true\nverification_report: r.md\n`,
      { 'r.md': 'It works.\n\nVerdict: PASS\n' },
    );
    expect(await project.transition('demo', 'archive-reopen')).toBeRefused('field-required');
    expect(await runAgent(project, 'demo')).toBeOk();
  });

  test('after three failures needs the user for a fourth', async () => {
    const project = cometChange(`${HOTFIX}phase: verify\nverify_failures: 3\n`);
    expect(await project.transition('demo', 'verify-fail', AGENT)).toBeRefused('approval-missing');
  });

  test("with no auto_transition follows the project's setting", async () => {
    const project = cometChange(`${HOTFIX}phase: open\n`, { '.comet/config.yaml': 'auto_transition: false\n' });
    expect(unwrap(await project.next('demo')).auto).toBe(false);
    await project.transition('demo', 'open-complete');
    expect(textOf(project, STATE)).not.toContain('auto_transition');
  });
});
