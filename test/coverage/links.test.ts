import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { buildDelta, buildReport, buildSpec } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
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
  statusesIn,
  TESTS,
  WRONG,
} from './world.ts';

const OLD = { [IDLE]: 'passed', 'times out': 'passed' };
const SHORTER = { modified: [session('it ends after 5 minutes')] };

/** A project in which an archived change has linked WRONG to the test "times out". */
async function linked() {
  const first = await begin(projectWith(), lockout(), 'first');
  await first.run({ ...OLD, [LOCKED]: 'passed' });
  unwrap(await first.link(WRONG, 'times out'));
  unwrap(await first.archive());
  first.project.git.commit();
  return first.project;
}

const ALL = { ...OLD, [LOCKED]: 'passed' };

describe('linkTest', () => {
  test('refuses a test that the last run lacks, and suggests likely ones', async () => {
    const change = await begin(projectWith(), lockout());
    expect(errorsOf(await change.link(LOCKED, 'anything'))).toEqual(['test-unknown']);
    await change.run({ 'adds numbers': 'passed', 'is locked after five failures': 'passed' });
    expect((await change.link(LOCKED, 'lockout')).diagnostics).toMatchObject([
      { code: 'test-unknown', fix: expect.stringMatching(/^The likeliest are "is locked after five failures"\./) },
    ]);
    expect(errorsOf(await change.link('No such title', 'adds numbers'))).toEqual(['scenario-unknown']);
  });

  test('asks which of two tests is meant, and takes all cases of one', async () => {
    const change = await begin(projectWith(), lockout());
    const cases = ['test_n[1]', 'test_n[2]'].map((name) => ({ name, suite: 'a' }));
    await change.run([{ name: 'test_ok', suite: 'a' }, { name: 'test_ok', suite: 'b' }, ...cases]);
    expect((await change.link(LOCKED, 'test_ok')).diagnostics[0].fix).toContain('"a > test_ok", "b > test_ok"');
    expect(unwrap(await change.link(LOCKED, 'b > test_ok'))).toMatchObject({
      status: 'passed',
      tests: [{ suite: 'b' }],
    });
    expect(unwrap(await change.link(LOCKED, 'test_n')).tests).toHaveLength(3);
  });

  test('commits no parameter that looks like an address or a path', async () => {
    const change = await begin(projectWith(), lockout());
    await change.run(
      { 'test_conn[db://bob:secret@host]': 'passed', 'test_conn[/home/bob]': 'failed' },
      { exitCode: 0 },
    );
    expect(unwrap(await change.link(LOCKED, 'test_conn'))).toMatchObject({
      status: 'failed',
      tests: [{ name: 'test_conn[…]' }],
    });
    const shared = Object.entries(change.project.fs.snapshot()).filter(([path]) => path.startsWith('openspec/'));
    expect(JSON.stringify(shared)).not.toContain('bob');
  });

  test('adds as much to the log for its last link as for its first', async () => {
    const titles = Array.from({ length: 9 }, (_, i) => `Case ${i}`);
    const change = await begin(projectWith(), lockout(titles));
    await change.run(titles.map((_, i) => ({ name: `t${i}` })));
    const size = () =>
      Object.entries(change.project.fs.snapshot()).reduce(
        (sum, [path, text]) => sum + (path.includes('/tests/0') ? text.length : 0),
        0,
      );
    const growth = [];
    for (const [i, title] of titles.entries()) {
      const before = size();
      unwrap(await change.link(title, `t${i}`));
      growth.push(size() - before);
    }
    expect(growth[8]).toBeLessThan(growth[0] * 1.1);
  });

  test('ends a link, with a reason', async () => {
    const change = await begin(await linked(), { removed: ['Lockout'] });
    await change.run(ALL);
    expect(errorsOf(await change.link(WRONG, 'times out', { unlink: true }))).toEqual(['reason-missing']);
    unwrap(await change.link(WRONG, 'times out', { unlink: true, reason: 'It is about sessions.' }));
    expect(said(await change.archive(), 'test-reason')[0]).toContain('It is about sessions.');
    expect(await allStatuses(change.project)).toEqual({ [WRONG]: 'untested', [IDLE]: 'passed' });
  });
});

describe('a link follows', () => {
  const retitled = { name: 'Login', scenarios: { 'A bad password fails': 'access is denied' } };

  test.each([
    ['a renamed requirement', { renamed: { Login: 'Sign in' } }, WRONG],
    ['a retitled scenario', { modified: [retitled] }, 'A bad password fails'],
    [
      'both at once',
      {
        renamed: { Login: 'Sign in' },
        modified: [{ ...retitled, name: 'Sign in', statement: 'The system SHALL provide Login.' }],
      },
      'A bad password fails',
    ],
  ])('%s, before and after the archive', async (_, delta, title) => {
    const change = await begin(await linked(), delta);
    await change.run(ALL);
    expect(await change.statuses()).toEqual({ [title]: 'passed' });
    const archived = await change.archive();
    expect([archived.ok, said(archived, 'test-lost')]).toEqual([true, []]);
    expect(await allStatuses(change.project)).toMatchObject({ [title]: 'passed' });
  });

  test('a retitled scenario whose test has the old title', async () => {
    const modified = [{ name: 'Session', scenarios: { 'No activity ends it': 'it ends after 30 minutes' } }];
    const change = await begin(projectWith(), { modified });
    await change.run(OLD);
    unwrap(await change.archive());
    expect(await allStatuses(change.project)).toMatchObject({ 'No activity ends it': 'passed' });
  });

  test('a title that changes in the delta, and a spec that is moved by hand', async () => {
    const change = await begin(projectWith(), lockout({ [LOCKED]: 'it is locked' }));
    await change.run(OLD);
    unwrap(await change.link(LOCKED, 'times out'));
    change.write({
      added: [
        { name: 'Locking', statement: 'The system SHALL provide Lockout.', scenarios: { Locked: 'it is locked' } },
      ],
    });
    unwrap(await change.archive());
    const { fs } = change.project;
    fs.put({ 'openspec/specs/access/spec.md': fs.snapshot()[SPEC], [SPEC]: null });
    expect(await allStatuses(change.project)).toMatchObject({ Locked: 'passed' });
  });

  test('nothing into a new scenario with the name of a removed one', async () => {
    const removal = await begin(await linked(), { removed: ['Login'] }, 'removal');
    await removal.run(ALL);
    unwrap(await removal.archive());
    const change = await begin(removal.project, { added: [login({ [WRONG]: 'an alarm sounds' })] });
    await change.run(ALL);
    expect(await change.statuses()).toEqual({ [WRONG]: 'untested' });
  });
});

describe('a link is suspect', () => {
  test.each([
    ['in the report', [{ name: IDLE, file: TESTS }], true],
    ['found by its name', { [`sessions ${IDLE}`]: 'passed' }, true],
    ['in a project with no commit', OLD, false],
  ])("until its test's file changes: %s", async (_, tests, commit) => {
    const change = await begin(projectWith({}, { commit }), SHORTER);
    append(change.project, 'test/other.test.js');
    await change.run(tests);
    expect(await change.statuses()).toEqual({ [IDLE]: 'suspect' });
    expect(errorsOf(await change.archive())).toEqual(['scenario-untested']);
    append(change.project, TESTS);
    await change.run(tests);
    expect(errorsOf(await change.archive())).toEqual([]);
  });

  test.each([true, false])('never where the file was edited before the first run (commit: %s)', async (commit) => {
    const change = await begin(projectWith({}, { commit }), SHORTER);
    append(change.project, TESTS);
    await change.run(OLD);
    expect(await change.statuses()).toEqual({ [IDLE]: 'passed' });
  });

  test.each([
    ['a blank line', (text) => ({ [TESTS]: `${text}\n` })],
    ['other line ends', (text) => ({ [TESTS]: text.replaceAll('\n', '\r\n') })],
    ['a move', (text) => ({ [TESTS]: null, 'test/moved.test.js': text })],
  ])('still after %s', async (_, edited) => {
    const change = await begin(projectWith(), SHORTER);
    await change.run(OLD);
    change.project.fs.put(edited(change.project.fs.snapshot()[TESTS]));
    await change.run(OLD);
    expect(await change.statuses()).toEqual({ [IDLE]: 'suspect' });
  });

  test('again once the edit of its file is taken back', async () => {
    const change = await begin(projectWith(), SHORTER);
    const text = change.project.fs.snapshot()[TESTS];
    append(change.project, TESTS);
    await change.run(OLD);
    change.project.fs.put({ [TESTS]: text });
    await change.run(OLD);
    expect(await change.statuses()).toEqual({ [IDLE]: 'suspect' });
    append(change.project, TESTS);
    await change.run(OLD);
    expect(await change.statuses()).toEqual({ [IDLE]: 'passed' });
  });

  test("still after a teammate's edit of the file", async () => {
    const project = projectWith();
    project.git.checkout('work', { create: true });
    const change = await begin(project, SHORTER);
    await change.run(OLD);
    project.git.commit();
    project.git.checkout('main');
    append(project, TESTS);
    project.git.commit();
    project.git.checkout('work');
    project.git.merge('main');
    await change.run(OLD);
    expect(await change.statuses()).toEqual({ [IDLE]: 'suspect' });
  });

  test('whichever old test is linked, and after it is unlinked', async () => {
    const change = await begin(projectWith(), SHORTER);
    await change.run(OLD);
    expect(errorsOf(await change.link(IDLE, 'times out'))).toEqual(['reason-missing']);
    unwrap(await change.link(IDLE, IDLE, { unlink: true, reason: 'No.' }));
    expect(errorsOf(await change.link(IDLE, IDLE))).toEqual(['reason-missing']);
  });

  test('when its scenario is removed and added again with other steps', async () => {
    const change = await begin(projectWith(), {
      removed: ['Session'],
      added: [session('it goes on', { name: 'Visit' })],
    });
    await change.run(OLD);
    expect(await change.statuses()).toEqual({ [IDLE]: 'suspect' });
  });

  test('until it is confirmed with a reason, which holds for that text alone', async () => {
    const change = await begin(projectWith(), SHORTER);
    await change.run(OLD);
    expect(errorsOf(await change.link(IDLE, IDLE))).toEqual(['reason-missing']);
    expect(unwrap(await change.link(IDLE, IDLE, { reason: 'It reads the setting.' })).status).toBe('passed');
    await change.run(OLD);
    expect(await change.rows()).toMatchObject([{ status: 'passed', reason: 'It reads the setting.' }]);
    change.write({ modified: [session('it ends after 6 minutes')] });
    await change.run(OLD);
    expect(await change.statuses()).toEqual({ [IDLE]: 'suspect' });
  });

  test('when an added scenario is edited after its run, and not when it is rewrapped', async () => {
    const change = await begin(projectWith(), lockout({ [LOCKED]: 'it is locked' }));
    append(change.project, TESTS, `test('${LOCKED}')`);
    await change.run(ALL);
    change.write(lockout({ [LOCKED]: 'it is\n  locked' }));
    expect(await change.statuses()).toEqual({ [LOCKED]: 'passed' });
    change.write(lockout({ [LOCKED]: 'it is deleted' }));
    await change.run(ALL);
    expect(await change.statuses()).toEqual({ [LOCKED]: 'suspect' });
  });

  test("when its requirement's statement changes", async () => {
    const statement = 'A session SHALL end early.';
    const change = await begin(projectWith(), { modified: [session(undefined, { statement })] });
    await change.run(OLD);
    expect(errorsOf(await change.archive())).toEqual(['scenario-untested']);
  });

  test('when the main spec is edited by hand', async () => {
    const project = await linked();
    project.fs.put({ [SPEC]: project.fs.snapshot()[SPEC].replace('access is denied', 'access is given') });
    expect(await allStatuses(project)).toMatchObject({ [WRONG]: 'suspect' });
  });
});

describe('a bound test that is lost', () => {
  test.each([
    ['a linked one that is gone', { [IDLE]: 'passed', [LOCKED]: 'passed' }, /"times out" .* is gone/],
    ['a named one that is gone', { 'times out': 'passed', [LOCKED]: 'passed' }, /"Idle session has ended" .* is gone/],
    ['one that is skipped', { ...ALL, [IDLE]: 'skipped' }, /"Idle session has ended" .* is skipped/],
  ])('is named before one archive, and blocks none: %s', async (_, tests, message) => {
    const change = await begin(await linked(), { added: [{ name: 'Reset', scenarios: ['A link is sent'] }] });
    const run = { ...tests, 'A link is sent': 'passed' };
    expect(said(await change.run(run), 'test-lost')).toEqual([expect.stringMatching(message)]);
    const archived = await change.archive();
    expect([archived.ok, said(archived, 'test-lost')]).toEqual([true, [expect.stringMatching(message)]]);
    const later = await begin(change.project, { removed: ['Reset'] }, 'later');
    expect(said(await later.run(run), 'test-lost')).toEqual([]);
  });

  test('is named again once it has been back', async () => {
    const project = await linked();
    const named = [];
    for (const [id, outcome] of Object.entries({ a: 'skipped', b: 'passed', c: 'skipped' })) {
      const change = await begin(project, { added: [{ name: id, scenarios: [`It does ${id} well`] }] }, id);
      await change.run({ ...ALL, [IDLE]: outcome, [`It does ${id} well`]: 'passed' });
      named.push(said(await change.archive(), 'test-lost').filter((message) => message.includes(IDLE)).length);
    }
    expect(named).toEqual([1, 0, 1]);
  });

  test('is not named when its run broke off, or its file was renamed', async () => {
    const change = await begin(await linked(), { renamed: { Login: 'Sign in' } });
    expect(said(await change.run({}, { exitCode: 1 }), 'test-lost')).toEqual([]);
    const moved = [{ name: 'times out' }, { name: IDLE, suite: 'b.js' }, { name: LOCKED, suite: 'b.js' }];
    expect(said(await change.run(moved), 'test-lost')).toEqual([]);
  });
});

describe('an exemption', () => {
  const exemption = { scenario: LOCKED, reason: 'It needs the hardware key.', by: 'ops' };

  test('is for a person to give, lands with the archive, and lapses with the steps', async () => {
    const change = await begin(projectWith(), lockout({ [LOCKED]: 'it is locked' }));
    const { project } = change;
    expect(errorsOf(await project.exemptScenario('demo', { ...exemption, by: 'agent' }))).toEqual([
      'approver-not-allowed',
    ]);
    expect(errorsOf(await project.exemptScenario('demo', { ...exemption, reason: ' ' }))).toEqual(['reason-missing']);
    unwrap(await project.exemptScenario('demo', exemption));
    expect(said(await change.archive(), 'scenario-exempt')).toHaveLength(1);
    expect(await allStatuses(project)).toMatchObject({ [LOCKED]: 'exempt' });
    const later = await begin(project, { modified: lockout({ [LOCKED]: 'it is deleted' }).added }, 'later');
    await later.run({});
    expect(await later.statuses()).toEqual({ [LOCKED]: 'untested' });
  });
});

test('the links of two branches merge in git, one of which renames what the other links', async () => {
  const repo = scratchRepository({
    'openspec/config.yaml': CONFIG,
    '.gitignore': 'out\n',
    [SPEC]: buildSpec([login(), 'Between', session()]),
  });
  const run = async () => {
    repo.put({ 'out/junit.xml': buildReport({ one: 'passed', two: 'passed' }) });
    return { exitCode: 0, output: '', timedOut: false };
  };
  const project = await openProject(repo.folder, { run });
  for (const [id, renamed, scenario] of [
    ['one', { Session: 'Sessions' }, WRONG],
    ['two', { Login: 'Sign in' }, IDLE],
  ]) {
    repo.git('checkout', '-q', '-b', id, 'main');
    unwrap(await project.createChange(id));
    repo.put({ [`openspec/changes/${id}/specs/auth/spec.md`]: buildDelta({ renamed }) });
    unwrap(await project.runChecks(id));
    unwrap(await project.linkTest(id, { scenario, test: id }));
    unwrap(await project.archive(id));
    repo.commit();
  }
  repo.git('merge', '-q', '--no-edit', 'one');
  await run();
  const { scenarios } = unwrap(await project.coverage({ readReports: true }));
  expect(statusesIn(scenarios)).toMatchObject({ [WRONG]: 'passed', [IDLE]: 'passed' });
});
