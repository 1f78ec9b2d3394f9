import { scoreScale, unwrap } from 'specrail';
import { buildDelta, memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { codesOf } from '../support.ts';
import { before, CONFIG, cometChange, driven, edit, FOLDER, STATE, textOf, traceOf } from './support.ts';

const ARCHIVED = 'openspec/changes/archive/2026-01-15-demo';

describe('the state file', () => {
  test('a new change has the 0.3 fields and no others', async () => {
    const project = memoryProject({
      '.comet/config.yaml': 'classic:\n  context_compression: beta\nauto_transition: false\n',
    });
    const head = project.git.commit();
    await project.createChange('demo', { schema: 'comet-hotfix' });
    expect(parse(textOf(project, STATE))).toEqual({
      workflow: 'hotfix',
      phase: 'open',
      context_compression: 'beta',
      build_mode: 'direct',
      build_pause: null,
      subagent_dispatch: null,
      tdd_mode: 'direct',
      isolation: 'current',
      verify_mode: 'light',
      auto_transition: false,
      base_ref: head,
      design_doc: null,
      plan: null,
      verify_result: 'pending',
      verification_report: null,
      branch_status: 'pending',
      created_at: expect.stringMatching(/^2026-01-1/),
      verified_at: null,
      archived: false,
    });
    expect(unwrap(await project.next('demo')).auto).toBe(false);
  });

  test('an invalid project setting is refused with its line', async () => {
    const project = memoryProject({ '.comet/config.yaml': '\ncontext_compression: gamma\n' });
    expect(await project.createChange('demo', { schema: 'comet-full' })).toMatchObject({
      ok: false,
      diagnostics: [{ file: '.comet/config.yaml', line: 2 }],
    });
  });

  test('the file picks the workflow, whatever .openspec.yaml says', async () => {
    for (const [text, schema] of [
      ['workflow: tweak', 'comet-tweak'],
      ['workflow: Full', 'comet-full'],
      ['workflow: full\nclassic_profile: hotfix', 'comet-hotfix'],
    ]) {
      expect(unwrap(await cometChange(`${text}\nphase: open\n`).status('demo'))).toMatchObject({
        schema,
        phase: 'open',
      });
    }
  });

  test('writing keeps comments, order, unknown keys, line ends and the byte-order mark', async () => {
    const text =
      '\ufeff# mine\r\nphase: build\r\nfuture: [1, 2]\r\nphase: open   # last wins\r\nworkflow: "hotfix"\r\nbase_ref: 1234e56\r\nplan:\r\n';
    const project = cometChange(text);
    expect(unwrap(await project.transition('demo', 'open-complete')).state.base_ref).toBe('1234e56');
    await project.set('demo', { plan: 'docs\\a plan.md', tdd_mode: 'tdd' });
    expect(textOf(project, STATE)).toBe(
      `${text.replace('phase: open', 'phase: build').replace('plan:', 'plan: docs/a plan.md')}tdd_mode: tdd\r\n`,
    );
  });

  test('an unquoted command with a colon is read', async () => {
    const project = cometChange('workflow: hotfix\nphase: build\nbuild_command: echo a: b\n');
    await project.runChecks('demo');
    expect(project.run.calls.map(({ command }) => command)).toEqual(['echo a: b', 'make test']);
  });

  test('the later file name works, both at once do not, and a runtime-owned file is read-only', async () => {
    const project = cometChange('workflow: hotfix\nphase: open\n');
    project.fs.put({ [`${FOLDER}/comet-state.yaml`]: 'workflow: hotfix\nphase: open\nrun_checkpoint: abc\n' });
    expect(await project.status('demo')).toBeRefused('state-unreadable');
    project.fs.put({ [STATE]: null });
    expect(unwrap(await project.status('demo')).phase).toBe('open');
    expect(await project.transition('demo', 'open-complete')).toBeRefused('state-foreign');
    expect(unwrap(await project.next('demo')).summary).toContain('Go on in that program');
  });
});

describe('events', () => {
  test('a full run fires each event once, and archive rewrites inner paths and stamps the design doc', async () => {
    const project = await driven('comet-full');
    const fired = traceOf(project).filter(({ event }) => event === 'transition' || event === 'archive');
    expect(fired.map(({ data }) => data.event ?? 'archive')).toEqual([
      'open-complete',
      'design-complete',
      'build-complete',
      'verify-pass',
      'archive',
    ]);
    const state = parse(textOf(project, `${ARCHIVED}/.comet.yaml`));
    expect(state).toMatchObject({
      archived: true,
      verify_result: 'pass',
      design_doc: `${ARCHIVED}/design_doc.md`,
      handoff_context: `${ARCHIVED}/.comet/handoff/design-context.json`,
    });
    expect(state).not.toHaveProperty('archive_confirmation');
    expect(textOf(project, state.design_doc)).toContain('archived-with: 2026-01-15-demo\nstatus: final\n---');
  });

  test('a refusal lists every failed guard with its fix, changes only the trace, and is traced', async () => {
    const project = await driven('comet-full', 'build');
    const files = Object.fromEntries(
      Object.entries(project.fs.snapshot()).filter(([path]) => !path.includes('/trace/')),
    );
    const outcome = await project.transition('demo', 'build-complete');
    expect(codesOf(outcome)).toEqual([
      'file-missing',
      'field-required',
      'field-required',
      'field-required',
      'not-isolated',
      'open-tasks',
      'evidence-missing',
    ]);
    expect(outcome.diagnostics.every(({ fix }) => fix)).toBe(true);
    expect(project.fs.snapshot()).toMatchObject(files);
    expect(traceOf(project).at(-1)).toMatchObject({
      event: 'refusal',
      phase: 'build',
      data: { action: 'build-complete' },
    });
  });

  test('the diff of the specs can be seen in any phase, and writes nothing', async () => {
    const project = await driven('comet-full', 'design');
    project.fs.put({ [`${FOLDER}/specs/demo/spec.md`]: buildDelta({ added: ['Export'] }) });
    const files = project.fs.snapshot();
    expect(unwrap(await project.diff('demo'))).toMatchObject({
      specs: [{ action: 'created', added: 1 }],
      diff: expect.stringContaining('+### Requirement: Export\n'),
    });
    expect(project.fs.snapshot()).toEqual(files);
  });

  test('a waiver covers its own code alone, and is traced', async () => {
    const project = await driven('comet-hotfix', 'build');
    expect(codesOf(await project.transition('demo', 'build-complete', { accept: ['open-tasks'] }))).toEqual([
      'evidence-missing',
    ]);
    await project.runChecks('demo');
    expect(await project.transition('demo', 'build-complete', { accept: ['open-tasks'] })).toBeOk();
    expect(traceOf(project).filter(({ event }) => event === 'waiver')).toMatchObject([
      { data: { code: 'open-tasks' } },
    ]);
    expect(await project.transition('demo', 'open-complete', { accept: ['wrong-phase'] })).toBeRefused('wrong-phase');
  });

  test('full needs the user to leave open, and the approval lapses with an edit but not with a tick', async () => {
    const project = await driven('comet-full', (step) => step.kind === 'approval');
    expect(await project.transition('demo', 'open-complete')).toBeRefused('approval-missing');
    await project.approve('demo', 'artifacts', { by: 'the owner', via: 'user' });
    await project.tick('demo', '1.1');
    expect(unwrap(await project.next('demo')).event).toBe('open-complete');
    edit(project, `${FOLDER}/proposal.md`, 'Written', 'Changed');
    expect((await project.transition('demo', 'open-complete')).diagnostics).toMatchObject([
      { code: 'approval-stale', message: expect.stringContaining('proposal.md') },
    ]);
    expect(traceOf(project).find(({ event }) => event === 'approval').data).toEqual({
      approval: 'artifacts',
      by: 'the owner',
      via: 'user',
    });
  });

  test('a preset upgrades to full with the user, and then runs as full', async () => {
    const project = await driven('comet-tweak', 'build');
    expect(await project.transition('demo', 'preset-escalate', { by: 'agent' })).toBeRefused('approval-missing');
    const { state } = unwrap(await project.transition('demo', 'preset-escalate'));
    expect(state).toMatchObject({
      workflow: 'full',
      phase: 'design',
      build_mode: null,
      isolation: null,
      verify_mode: null,
    });
    expect(unwrap(await project.status('demo')).schema).toBe('comet-full');
    expect(textOf(project, 'openspec/schemas/comet-full/schema.yaml')).toContain('design-complete');
    expect(await project.canWrite('src/app.js')).toBeRefused('write-denied');
    expect(await runAgent(project, 'demo')).toBeOk();
  });

  test("archive-confirm, archive-reopen and the later versions' counters", async () => {
    const project = cometChange(
      'workflow: hotfix\nphase: verify\nverification_report: report.md\nbranch_status: handled\nverify_failures: 2\narchive_confirmation: null\n',
      { 'report.md': 'All good.\n\nVerdict: PASS\n' },
    );
    await project.runChecks('demo');
    expect(unwrap(await project.transition('demo', 'verify-pass')).state).toMatchObject({
      verify_failures: 0,
      archive_confirmation: 'pending',
    });
    expect(await project.transition('demo', 'archive-confirm', { by: 'agent' })).toBeRefused('approval-missing');
    expect(unwrap(await project.transition('demo', 'archive-confirm')).state.archive_confirmation).toBe('confirmed');
    expect(await project.planArchive('demo')).toBeOk();
    expect(unwrap(await project.transition('demo', 'archive-reopen')).state).toMatchObject({
      phase: 'verify',
      verify_result: 'pending',
      verified_at: null,
    });
    expect(unwrap(await project.transition('demo', 'verify-fail')).state).toMatchObject({
      phase: 'build',
      verify_result: 'fail',
      verify_failures: 1,
    });
  });

  test('listeners run around events and archives, and one can refuse', async () => {
    const heard = [];
    let objection = null;
    const project = await driven('comet-hotfix', before('archive'), {
      before: [() => objection],
      after: [({ event }) => heard.push(event)],
    });
    objection = 'Not on a Friday.';
    expect(await project.archive('demo')).toMatchObject({
      ok: false,
      diagnostics: [{ code: 'listener-refused', message: objection }],
    });
    expect(await project.apply(unwrap(await project.planArchive('demo')))).toBeRefused('listener-refused');
    objection = null;
    expect(await project.archive('demo')).toBeOk();
    expect(heard).toEqual(['open-complete', 'build-complete', 'verify-pass', 'archive']);
  });
});

describe('recovery', () => {
  test.each([
    ['phase: build\nverify_result: fail', 'verification-failed', false],
    ['phase: verify\nverify_result: pass', 'verification-passed', true],
    ['phase: build', 'tasks-done', true],
    ['phase: verify', 'in-verify', false],
  ])('%j matches the rule %s', async (state, rule, conflict) => {
    expect(unwrap(await cometChange(`workflow: full\n${state}\n`).diagnose('demo')).detected).toMatchObject({
      rule,
      conflict,
    });
  });

  test.each([
    ['build_pause: plan-ready\nplan: gone.md', 'now missing', false],
    ['build_pause: plan-ready\nplan: plan.md', 'plan is ready', true],
    [
      'build_pause: plan-ready\nplan: plan.md\nisolation: branch\nbuild_mode: executing-plans\ntdd_mode: tdd',
      'pause is over',
      false,
    ],
    ['isolation: branch', 'which build mode', true],
    ['isolation: branch\nbuild_mode: subagent-driven-development\ntdd_mode: tdd', 'cannot start subagents', false],
  ])('build with %j advises on "%s"', async (state, text, ask) => {
    const { next, fields } = unwrap(
      await cometChange(`workflow: full\nphase: build\n${state}\n`, { 'plan.md': 'A plan.\n' }).diagnose('demo'),
    );
    expect(next.advice).toEqual({ text: expect.stringContaining(text), ask });
    expect(fields.plan).toBe(state.includes('gone') ? 'broken' : state.includes('plan.md') ? 'done' : 'pending');
  });
});

describe('scale', () => {
  test('the thresholds are the most that is still light, and unknown is full', () => {
    const light = { tasks: 3, deltaSpecs: 1, changedFiles: 4 };
    expect(scoreScale(light)).toMatchObject({ mode: 'light', reasons: [] });
    for (const key of Object.keys(light)) {
      for (const count of [light[key] + 1, null, undefined, Number.NaN])
        expect(scoreScale({ ...light, [key]: count })).toMatchObject({ mode: 'full', reasons: [expect.any(String)] });
    }
    expect(scoreScale({ ...light, changedFiles: 8 }, { changedFiles: 8 }).mode).toBe('light');
  });

  test('files count from the merge base, committed or not, and the score is recorded on leaving build', async () => {
    const project = await driven('comet-full', 'build');
    project.fs.put({ 'a.js': 'a', 'b.js': 'b' });
    project.git.commit();
    project.fs.put({ 'c.js': 'c', 'src/app.js': null });
    expect(unwrap(await project.scale('demo'))).toMatchObject({ mode: 'light', counts: { changedFiles: 4 } });
    unwrap(await runAgent(project, 'demo', { until: 'verify' }));
    expect(unwrap(await project.status('demo')).state.verify_mode).toBe('full');
  });

  test("the plan's base-ref outranks base_ref, and one that git lacks is unknown", async () => {
    const project = await driven('comet-full', 'build');
    project.fs.put({ 'a.js': 'a' });
    project.fs.put({ 'docs/superpowers/plans/p.md': `---\nbase-ref: ${project.git.commit()}\n---\nPlan\n` });
    await project.set('demo', { plan: 'docs/superpowers/plans/p.md' });
    expect(unwrap(await project.scale('demo')).counts.changedFiles).toBe(0);
    project.fs.put({ 'docs/superpowers/plans/p.md': '---\nbase-ref: 1234e56\n---\nPlan\n' });
    expect(unwrap(await project.scale('demo'))).toMatchObject({ mode: 'full', counts: { changedFiles: null } });
  });
});

describe('handoff', () => {
  const withSpec = (state = 'workflow: full\nphase: design\n') =>
    cometChange(state, { [`${FOLDER}/specs/a/spec.md`]: 's\n' });

  test("the pack has Comet's hash and files, and is the same every time", async () => {
    const project = withSpec();
    const pack = unwrap(await project.handoff('demo'));
    expect(pack.hash).toBe('e169118ae5e0080aeb19af8683125488ebf8ceb692b9abce921acf8fe77f1f18');
    expect(pack.sources.map(({ path, lines }) => [path.slice(FOLDER.length), lines])).toEqual([
      ['/proposal.md', 1],
      ['/design.md', 1],
      ['/tasks.md', 1],
      ['/specs/a/spec.md', 1],
    ]);
    expect(parse(textOf(project, STATE))).toMatchObject({
      handoff_hash: pack.hash,
      handoff_context: `${FOLDER}/.comet/handoff/design-context.json`,
    });
    expect(JSON.parse(textOf(project, pack.files.json))).toMatchObject({
      change: 'demo',
      phase: 'design',
      context_hash: pack.hash,
    });
    project.clock.advance(1e9);
    expect(unwrap(await project.handoff('demo'))).toEqual(pack);
  });

  test('beta embeds the specs alone, in a fence that they cannot close', async () => {
    const project = withSpec('workflow: full\nphase: design\ncontext_compression: beta\n');
    project.fs.put({
      [`${FOLDER}/specs/a/spec.md`]: 'one\n```\n# two\n```\n',
      [`${FOLDER}/design.md`]: 'A long design.\n',
    });
    const { text, files } = unwrap(await project.handoff('demo'));
    expect(text).toContain('````md\none\n```\n# two\n```\n````');
    expect(text).not.toContain('A long design');
    expect(files.markdown).toBe(`${FOLDER}/.comet/handoff/spec-context.md`);
  });

  test('a task has its own pack, with what providers add, and nothing is written', async () => {
    const project = await driven('comet-full', 'build', {
      providers: [{ name: 'index', provide: ({ task }) => (task ? `Symbols for ${task.id}` : '') }],
    });
    const files = project.fs.snapshot();
    expect(unwrap(await project.handoff('demo', { task: '1.1' })).text).toMatch(
      /1\.1 Build it\nVerify: run the tests[\s\S]*Context from index[\s\S]*Symbols for 1\.1/,
    );
    expect(project.fs.snapshot()).toEqual(files);
  });

  test('an edit makes it stale, and it can always be made again', async () => {
    const project = await driven('comet-full', before('design-complete'));
    edit(project, `${FOLDER}/design.md`, 'Written', 'Changed');
    const refused = await project.transition('demo', 'design-complete');
    expect(refused).toBeRefused('handoff-stale');
    const { files } = unwrap(await project.handoff('demo'));
    expect(refused.diagnostics).toContainEqual(
      expect.objectContaining({ code: 'handoff-stale', file: files.markdown }),
    );
    await project.approve('demo', 'artifacts');
    expect(await project.transition('demo', 'design-complete')).toBeOk();
    expect(await project.handoff('demo')).toBeOk();
  });
});

test('the exported copy yields to the supplied schema until it is edited', async () => {
  const first = memoryProject(CONFIG, { schemas: [{ name: 'mine', artifacts: [{ id: 'old', generates: 'old.md' }] }] });
  await first.createChange('demo', { schema: 'mine' });
  const second = memoryProject(
    {},
    { fs: first.fs, schemas: [{ name: 'mine', artifacts: [{ id: 'new', generates: 'new.md' }] }] },
  );
  expect(unwrap(await second.status('demo')).ready).toEqual(['new']);
  edit(second, 'openspec/schemas/mine/schema.yaml', 'id: old', 'id: edited');
  edit(second, 'openspec/schemas/mine/schema.yaml', '- old', '- edited');
  expect(unwrap(await second.status('demo')).ready).toEqual(['edited']);
});
