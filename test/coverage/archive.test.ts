import MarkdownIt from 'markdown-it';
import { unwrap } from 'specrail';
import { buildDelta, buildReport, buildSpec, memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import {
  allStatuses,
  append,
  begin,
  CONFIG,
  errorsOf,
  IDLE,
  LOCKED,
  lockout,
  login,
  projectWith,
  SPEC,
  said,
  session,
  TESTS,
  WRONG,
} from './world.ts';

describe('the archive', () => {
  test.each([
    ['passed', { [LOCKED]: 'passed' }, []],
    ['untested', { other: 'passed' }, ['scenario-untested']],
    ['skipped', { [LOCKED]: 'skipped' }, ['scenario-untested']],
    ['failed', { [LOCKED]: 'passed', [`${LOCKED} again`]: 'failed' }, ['scenario-untested']],
  ])('needs a passing test and no failing one: %s', async (status, tests, errors) => {
    const change = await begin(projectWith(), lockout());
    await change.run(tests, { exitCode: 0 });
    expect(await change.statuses()).toEqual({ [LOCKED]: status });
    expect(errorsOf(await change.archive())).toEqual(errors);
  });

  test('says what tells apart two capabilities with the same requirement and title', async () => {
    const change = await begin(projectWith({ 'openspec/specs/admin/spec.md': buildSpec(lockout().added) }), lockout());
    await change.run({ [`Lockout: ${LOCKED}`]: 'passed' });
    expect(said(await change.archive(), 'scenario-untested')).toEqual([
      expect.stringMatching(/"admin" has.*hold "auth"/),
    ]);
    await change.run({ [`auth Lockout: ${LOCKED}`]: 'passed' });
    expect(errorsOf(await change.archive())).toEqual([]);
  });

  test('names the place of each scenario that lacks a test, and next leads there', async () => {
    const change = await begin(projectWith(), lockout());
    expect(unwrap(await change.project.next('demo'))).toMatchObject({ kind: 'check', checks: ['test'] });
    await change.run({});
    expect((await change.archive()).diagnostics).toMatchObject([
      { code: 'scenario-untested', file: 'openspec/changes/demo/specs/auth/spec.md', line: 6 },
    ]);
    expect(unwrap(await change.project.next('demo'))).toMatchObject({ kind: 'test', scenario: LOCKED });
  });

  test('asks nothing of old scenarios, nor of a new statement over them', async () => {
    const modified = [login({ [LOCKED]: 'it is locked' }, { statement: 'Members SHALL log in, and be counted.' })];
    const change = await begin(projectWith(), { modified, renamed: { Session: 'Sessions' } });
    await change.run({ [LOCKED]: 'passed' });
    expect(await change.statuses()).toEqual({ [WRONG]: 'untested', [LOCKED]: 'passed', [IDLE]: 'untested' });
    expect(errorsOf(await change.archive())).toEqual([]);
  });

  test('takes no run from before an edit of the source', async () => {
    const change = await begin(projectWith(), lockout());
    await change.run({ [LOCKED]: 'passed' });
    append(change.project, 'src/a.js');
    expect(await change.rows()).toMatchObject([{ status: 'untested', why: expect.stringContaining('source changed') }]);
    expect(errorsOf(await change.archive())).toEqual(['evidence-stale', 'scenario-untested']);
  });

  test('takes no run from before the project had reports', async () => {
    const change = await begin(projectWith({ 'openspec/config.yaml': 'checks:\n  test: run tests\n' }), lockout());
    unwrap(await change.project.runChecks('demo'));
    change.project.fs.put({ 'openspec/config.yaml': CONFIG });
    expect(unwrap(await change.project.next('demo'))).toMatchObject({ kind: 'check' });
    expect(errorsOf(await change.archive())).toContain('scenario-untested');
  });

  test('still asks after a sync, or one by hand', async () => {
    const change = await begin(projectWith(), { ...lockout(), modified: [session('it ends after 5 minutes')] });
    unwrap(await change.project.set('demo', {}));
    await change.run({});
    const before = change.project.fs.snapshot()[SPEC];
    change.project.fs.put({ [SPEC]: buildSpec([login(), session('it ends after 5 minutes'), ...lockout().added]) });
    expect(said(await change.archive(), 'scenario-untested')).toHaveLength(2);
    change.project.fs.put({ [SPEC]: before });
    unwrap(await change.project.sync('demo'));
    expect(said(await change.archive(), 'scenario-untested')).toHaveLength(2);
  });

  test('is not got round by taking the reports away, or misnaming their check', async () => {
    const change = await begin(projectWith(), lockout());
    await change.run({});
    change.project.fs.put({ 'openspec/config.yaml': 'checks:\n  test: run tests\n' });
    expect(errorsOf(await change.archive())).toContain('check-altered');
    change.project.fs.put({ 'openspec/config.yaml': CONFIG.replace('test: out', 'tests: out') });
    expect(errorsOf(await change.archive())).toContain('checks-missing');
  });

  test('is not got round by dropping reports that no commit has, or by a slip in the key', async () => {
    const project = projectWith({ 'openspec/config.yaml': 'checks:\n  test: run tests\n' });
    project.fs.put({ 'openspec/config.yaml': CONFIG });
    const change = await begin(project, lockout());
    project.fs.put({ 'openspec/config.yaml': 'checks:\n  test: run tests\n' });
    expect(errorsOf(await change.archive())).toEqual(['check-altered']);
    project.fs.put({ 'openspec/config.yaml': CONFIG.replace('reports', 'report') });
    expect(errorsOf(await change.archive())).toEqual(['reports-missing']);
  });

  test('warns of a test that passed only when tried again', async () => {
    const change = await begin(projectWith(), lockout());
    await change.run([{ name: LOCKED, flaky: true }]);
    expect(await change.archive()).toMatchObject({ ok: true, diagnostics: [{ code: 'test-flaky' }] });
  });

  test('keeps the table, and a plan lands the links too', async () => {
    const change = await begin(projectWith(), lockout());
    await change.run({ 'times out': 'passed' });
    unwrap(await change.link(LOCKED, 'times out'));
    unwrap(await change.project.apply(unwrap(await change.project.planArchive('demo'))));
    expect(await allStatuses(change.project)).toMatchObject({ [LOCKED]: 'passed' });
    append(change.project, TESTS);
    expect(await allStatuses(change.project)).toMatchObject({ [LOCKED]: 'untested' });
    expect(await change.statuses()).toEqual({ [LOCKED]: 'passed' });
  });

  test('in another clone, goes by the tests that the run recorded', async () => {
    const change = await begin(projectWith(), lockout([LOCKED, 'Reset']));
    await change.run({ [LOCKED]: 'passed', 'times out': 'passed', 'a private name': 'passed' });
    unwrap(await change.link('Reset', 'times out'));
    const shared = Object.entries(change.project.fs.snapshot()).filter(([path]) => !/^(?:\.specrail|out)\//.test(path));
    expect(JSON.stringify(shared)).not.toContain('a private name');
    expect(errorsOf(await memoryProject(Object.fromEntries(shared)).archive('demo'))).toEqual([]);
  });

  test.each(['spec-driven', 'comet-full', 'comet-hotfix', 'superharness', 'agent-openspec', 'research-first'])(
    'is reached by the scripted agent under %s',
    async (schema) => {
      const project = projectWith();
      unwrap(await project.createChange('demo', { schema }));
      unwrap(await project.set('demo', { skip_specs: false }));
      project.fs.put({ 'openspec/changes/demo/specs/auth/spec.md': buildDelta(lockout()) });
      const fields = schema === 'comet-full' ? { tdd_mode: 'tdd' } : {};
      unwrap(await runAgent(project, 'demo', { fields }));
      const rows = unwrap(await project.coverage({ change: 'demo' })).scenarios;
      expect(rows.map(({ status }) => status)).toEqual(['passed']);
    },
  );
});

describe('a report', () => {
  const passing = buildReport({ [LOCKED]: 'passed' });

  test.each([
    ['missing', {}, {}, 'test-report-missing'],
    ['old', { 'out/junit.xml': passing }, {}, 'test-report-old'],
    ['cut short', {}, { 'out/junit.xml': passing.slice(0, -20) }, 'test-report-invalid'],
    ['empty', {}, { 'out/junit.xml': '' }, 'test-report-invalid'],
  ])('that is %s is unknown, and says why', async (_, before, written, code) => {
    const { project, archive, rows } = await begin(projectWith(before), lockout());
    project.run.outcomes = () => project.fs.put(written);
    const ran = await project.runChecks('demo');
    expect(ran).toMatchObject({ ok: true, diagnostics: [{ code, severity: 'warning' }] });
    expect(await rows()).toMatchObject([{ status: 'untested', why: ran.diagnostics[0].message }]);
    expect(errorsOf(await archive())).toEqual([code, 'scenario-untested']);
    expect(unwrap(await project.next('demo')).kind).toBe('fix');
  });

  test('is found by a glob in hidden folders, where only the new ones count and none is source', async () => {
    const files = {
      'openspec/config.yaml': CONFIG.replace('out/junit.xml', '["./**/results/*"]'),
      'a/.build/results/old.xml': buildReport({ [LOCKED]: 'failed' }),
    };
    const { project, statuses } = await begin(projectWith(files), lockout());
    project.run.outcomes = () => project.fs.put({ 'b/.build/results/new.xml': passing });
    unwrap(await project.runChecks('demo'));
    expect(await statuses()).toEqual({ [LOCKED]: 'passed' });
    append(project, 'b/.build/results/code.js');
    expect(await statuses()).toEqual({ [LOCKED]: 'untested' });
  });

  test('of each check must be known', async () => {
    const config = 'checks:\n  unit: a\n  e2e: b\nreports:\n  unit: a.xml\n  e2e: b.xml\n';
    const { project, archive } = await begin(projectWith({ 'openspec/config.yaml': config }), lockout());
    project.run.outcomes = { a: { tests: { [LOCKED]: 'passed' } }, b: { tests: { [LOCKED]: 'skipped' } } };
    unwrap(await project.runChecks('demo', { checks: ['unit'] }));
    expect(errorsOf(await archive())).toContain('scenario-untested');
    unwrap(await project.runChecks('demo', { checks: ['e2e'] }));
    expect(errorsOf(await archive())).toEqual([]);
  });

  test('that the host has just had written is read, unless the source is newer', async () => {
    const project = projectWith();
    const statusOf = async () => unwrap(await project.coverage({ readReports: true })).scenarios[0];
    project.fs.put({ 'out/junit.xml': buildReport({ [WRONG]: 'passed' }) });
    expect(await allStatuses(project)).toMatchObject({ [WRONG]: 'untested' });
    expect(await statusOf()).toMatchObject({ status: 'passed' });
    append(project, TESTS);
    expect(await statusOf()).toMatchObject({
      status: 'untested',
      why: expect.stringContaining('older than the source'),
    });
  });
});

test('a spec that hides its scenarios refuses the whole table, and no change', async () => {
  const change = await begin(projectWith({ 'openspec/specs/b/spec.md': `${buildSpec(['B'])}\n\`\`\`\n` }), lockout());
  await change.run({ [LOCKED]: 'passed' });
  expect(errorsOf(await change.project.coverage())).toEqual(['unclosed-block']);
  expect(await change.statuses()).toEqual({ [LOCKED]: 'passed' });
});

test("users' text stays text in the table", async () => {
  const [title, name] = ['Pipes | and <b>tags</b> stay', 'a `b` | [c](d)\n# e'];
  const change = await begin(projectWith(), lockout([title]));
  await change.run({ [name]: 'passed' });
  unwrap(await change.link(title, name, { reason: '**so** | it is' }));
  const html = new MarkdownIt({ html: true }).render(unwrap(await change.project.coverage({ change: 'demo' })).table);
  expect(html.match(/(?<=<td>).*(?=<\/td>)/g)).toEqual([
    'auth',
    'Lockout',
    'Pipes | and &lt;b&gt;tags&lt;/b&gt; stay (added)',
    'passed',
    'a `b` | [c](d) # e (linked)',
    "The author's reason: **so** | it is",
  ]);
});
