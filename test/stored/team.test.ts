import fc from 'fast-check';
import { unwrap } from 'specrail';
import { describe, expect, test } from 'vitest';
import { scratchAt, scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { models, planOf, review } from '../review/world.ts';
import { rounds } from '../rounds.ts';
import { codesOf } from '../support.ts';
import { bringIn, cloneOf, committed, member, SECRET } from './team.ts';

const schema = (name, file = '') => `
name: ${name}
artifacts: [{ id: proposal, generates: proposal.md }]
state: { ${file && `file: ${file}, `}fields: { note: {}, ticket: { owner: host } } }
approvals: { plan: { question: Good?, covers: [$change/proposal.md] } }
phases: [{ id: open, write: { source: false } }, { id: build, write: { source: true } }, { id: verify, write: { source: false } }, { id: ready }]
events:
  - { id: begin, from: open, to: build }
  - { id: built, from: build, to: verify }
  - { id: pass, from: verify, to: ready }
  - { id: fail, from: verify, to: build, rework: true }
  - { id: checked, from: build, to: ready, guards: [evidence, { use: approved, with: { approval: plan } }] }
`;
const service = (name) => `{ name: ${name}, type: autonomous, command: ${name}, output: .specrail/work/${name}.json }`;
const PLAN = 'docs/plan.md';
const FILES = {
  'openspec/config.yaml': `checks: { test: test }\nqa: { services: [${service('api')}, ${service('e2e')}] }\n`,
  'openspec/schemas/logged/schema.yaml': schema('logged'),
  'openspec/schemas/filed/schema.yaml': schema('filed', 'state.yaml'),
  [PLAN]: planOf(2),
};
const SCHEMAS = { a: 'logged', b: 'logged', c: 'filed' };

/** Two clones, after `events` have fired on each change. */
async function team(...events) {
  const one = await member(scratchRepository(FILES));
  for (const [id, name] of Object.entries(SCHEMAS)) {
    unwrap(await one.project.createChange(id, { schema: name }));
    one.put({ [`openspec/changes/${id}/proposal.md`]: `Why ${id}.\n` });
    for (const event of events) unwrap(await one.project.transition(id, event));
  }
  one.commit();
  return [one, await cloneOf(one)];
}

function join(one, two, how) {
  one.commit();
  two.commit();
  return bringIn(one, two, how);
}

const phaseOf = async ({ project }, id) => unwrap(await project.status(id)).phase;

let edits = 0;

async function loopStep(who, reply = review()) {
  const step = (await who.project.startReview(PLAN, { models })).value;
  if (step?.kind !== 'dispatch') return;
  if (!step.readOnly) {
    who.put({ [`src/${++edits}.js`]: 'export {};\n', [step.inputs.report]: 'Tests: a\nCommand: b\nOutput: c\n' });
    who.commit();
  }
  await who.project.recordReply(PLAN, step.id, step.readOnly ? reply : 'Status: DONE');
}

describe('any calls in two clones', () => {
  const NEXT = { open: 'begin', build: 'built', verify: 'pass' };
  const advance = async ({ project }, id) =>
    project.transition(id, NEXT[(await project.status(id)).value?.phase] ?? 'pass');
  const CALLS = {
    advance,
    async finish(who, id) {
      for (const _ of Object.keys(NEXT)) await advance(who, id);
      // A change that is archived twice may conflict, so each has one owner.
      if ((id === 'b') === who.isSecond) await who.project.archive(id);
    },
    rework: ({ project }, id) => project.transition(id, 'fail'),
    approve: ({ project }, id, n) => project.approve(id, 'plan', { by: `person ${n}` }),
    set: ({ project }, id, n) => project.set(id, n % 2 ? { note: `n${n}` } : { ticket: `t${n}` }),
    check: ({ project }, id) => project.runChecks(id),
    qa(who, id, n) {
      who.issues = [{ id: `qa-${n % 3}`, severity: 'major', message: `Fault ${n % 2}` }];
      return who.project.runQa(id);
    },
    handoff: ({ project }, id) => project.handoff(id),
    stop: ({ project }, id) => project.stopCheck({ change: id }),
    select: ({ project }, id, n) => (n % 2 ? project.select(id) : project.park(id)),
    create: ({ project }) => project.createChange('d', { schema: 'logged' }),
    loop: (who) => loopStep(who),
    commit: (who) => who.commit(),
  };
  const call = fc.tuple(
    fc.boolean(),
    fc.constantFrom(...Object.keys(CALLS)),
    fc.constantFrom('a', 'b', 'c'),
    fc.nat(9),
  );
  const round = fc.array(call, { minLength: 14, maxLength: 14 });
  const trials = ['merge', 'rebase', 'squash'].flatMap((how, i) =>
    fc.sample(fc.tuple(round, round), { seed: 12 + i, numRuns: rounds(1) }).map((played, run) => [how, run, played]),
  );

  const sharedEvents = async ({ project }, id) =>
    unwrap(await project.trace(id)).flatMap((event) =>
      /^(?:select|park)$/.test(event.event) ? [] : JSON.stringify(event),
    );
  const active = async ({ project }) => unwrap(await project.overview()).changes.map(({ id }) => id);

  async function known(who) {
    const ids = await active(who);
    const changes = {};
    for (const id of Object.keys(SCHEMAS)) {
      const events = await sharedEvents(who, id);
      changes[id] = { events, isArchived: !ids.includes(id), phase: ids.includes(id) && (await phaseOf(who, id)) };
    }
    return changes;
  }

  test.each(trials)('join by %s with nothing lost (%i)', async (how, _, played) => {
    const [one, two] = await team('begin');
    Object.assign(one, { isSecond: false });
    Object.assign(two, { isSecond: true });
    for (const calls of played) {
      for (const [isSecond, name, id, n] of calls) await CALLS[name](isSecond ? two : one, id, n);
      const sides = [await known(one), await known(two)];
      expect(join(one, two, how).filter((file) => !file.endsWith('/state.yaml'))).toEqual([]);
      expect([...committed(one, SECRET), ...committed(one, 'park')]).toEqual([]);
      for (const id of Object.keys(SCHEMAS)) {
        const both = sides.map((side) => side[id]);
        const events = await sharedEvents(one, id);
        expect(events).toEqual(expect.arrayContaining(both.flatMap((side) => side.events)));
        if (both.some(({ isArchived }) => isArchived)) {
          expect(await one.project.status(id)).toBeRefused('change-unknown');
          continue;
        }
        const faults = codesOf(await one.project.status(id));
        if (id !== 'c') expect(['state-diverged']).toEqual(expect.arrayContaining(faults));
        const { phase } = unwrap(await one.project.repairState(id));
        expect(both.map((side) => side.phase)).toContain(phase);
        const moves = both.map((side) => side.events.filter((event) => event.includes('"transition"')).length);
        // Where nothing was reported, the phase is that of the clone that went further.
        if (faults.length === 0 && moves[0] !== moves[1]) expect(phase).toBe(both[Number(moves[1] > moves[0])].phase);
        const lacks = (await one.project.diagnose(id)).ok && codesOf(await one.project.transition(id, 'checked'));
        if (events.some((event) => event.includes('"approval"'))) expect(lacks).not.toContain('approval-missing');
        expect(await one.project.qaStatus(id)).toBeOk();
      }
      expect(codesOf(await one.project.reviewStatus(PLAN)).filter((code) => code !== 'loop-unknown')).toEqual([]);
      one.commit();
      two.git('fetch', '--quiet', one.folder, 'main');
      two.git('reset', '--quiet', '--hard', 'FETCH_HEAD');
    }
  });
});

describe('branches that disagree', () => {
  test.each([
    ['a', undefined, 'build'],
    ['a', { phase: 'ready' }, 'ready'],
    ['c', undefined, 'build'],
    ['c', { phase: 'ready' }, 'ready'],
  ])('on the phase of %s are reported, and settled with keep %o', async (id, keep, phase) => {
    const [one, two] = await team('begin', 'built');
    unwrap(await one.project.transition(id, 'pass'));
    unwrap(await two.project.transition(id, 'fail'));
    expect(join(one, two)).toHaveLength(id === 'c' ? 1 : 0);
    expect(await one.project.status(id)).toBeRefused('state-diverged');
    expect(await one.project.canWrite('src/app.js', { change: id })).toBeRefused('state-unreadable');
    expect(await one.project.repairState(id, { keep: { phase: 'open' } })).toBeRefused('field-value');
    expect(codesOf(await one.project.repairState(id, { keep }), 'warning')).toEqual(['state-settled']);
    expect(join(two, one)).toEqual([]);
    expect(await phaseOf(two, id)).toBe(phase);
  });

  test.each([
    ['a', 'repairState'],
    ['a', 'unarchive'],
    ['c', 'repairState'],
  ])('on whether %s is archived are told by %s that a step was overtaken', async (id, call) => {
    const [one, two] = await team('begin', 'built');
    unwrap(await one.project.transition(id, 'pass'));
    const { path } = unwrap(await one.project.archive(id));
    unwrap(await two.project.transition(id, 'fail'));
    join(two, one);
    if (id === 'c') two.put({ [`${path}/state.yaml`]: '<<<<<<< a\nphase: build\n=======\nphase: ready\n>>>>>>> b\n' });
    expect((await two.project[call](id)).diagnostics).toMatchObject([
      { code: 'state-settled', message: expect.stringMatching(/^The archive overtook.*"build".*now "ready"/) },
    ]);
    if (call === 'repairState') expect((await two.project.unarchive(id)).diagnostics).toEqual([]);
    expect(await phaseOf(two, id)).toBe('ready');
  });

  test('on whether a check passes do not pass', async () => {
    const [one, two] = await team('begin');
    two.exitCode = 1;
    for (const { project } of [one, two]) await project.runChecks('a');
    join(one, two);
    expect(await one.project.transition('a', 'checked')).toBeRefused('evidence-failed', 'approval-missing');
  });

  test('on what was approved keep the approval that still holds', async () => {
    const [one, two] = await team('begin');
    two.put({ 'openspec/changes/a/proposal.md': 'Better.\n' });
    for (const { project } of [one, two]) unwrap(await project.approve('a', 'plan'));
    join(one, two);
    for (const text of ['Better.\n', 'Why a.\n']) {
      one.put({ 'openspec/changes/a/proposal.md': text });
      expect(await one.project.transition('a', 'checked')).toBeRefused('evidence-missing');
    }
  });

  test("in a task loop go on from the furthest, with the other's findings", async () => {
    const [one, two] = await team();
    await loopStep(one);
    join(two, one);
    await loopStep(one);
    await loopStep(two, review('- Important: src/1.js:1 leaks'));
    expect(join(one, two)).toEqual([]);
    expect(codesOf(await one.project.nextReviewStep(PLAN), 'warning')).toEqual(['loop-joined']);
    expect(await one.project.reviewStatus(PLAN)).toMatchObject({
      diagnostics: [],
      value: { done: [{ id: '1' }], findings: [{ task: '1', status: 'deferred' }] },
    });
  });
});

describe('what is personal', () => {
  test('selecting and parking leave nothing to commit', async () => {
    const [one] = await team();
    unwrap(await one.project.select('a'));
    unwrap(await one.project.park('b'));
    expect(one.git('status', '--short')).toBe('');
    expect(unwrap(await one.project.trace('b')).at(-1).event).toBe('park');
  });

  test('no waiver names an untracked file', async () => {
    const [one] = await team('begin');
    unwrap(await one.project.approve('a', 'plan'));
    unwrap(await one.project.runChecks('a'));
    one.put({ 'diary.js': 'mine\n' });
    const waived = await one.project.transition('a', 'checked', { accept: ['evidence-stale'] });
    expect(waived.diagnostics[0].message).toContain('diary.js');
    one.put({ 'diary.js': null });
    one.commit();
    expect(committed(one, 'checked: evidence-stale')).toHaveLength(1);
    expect(committed(one, 'diary')).toEqual([]);
  });

  test('no record names an untracked file, or quotes a failure', async () => {
    const [one] = await team('begin');
    one.put({ 'diary.js': 'mine\n' });
    unwrap(await one.project.runChecks('a'));
    unwrap(await one.project.transition('a', 'built'));
    let step = unwrap(await one.project.startReview(PLAN, { models }));
    one.put({ 'diary.js': 'more\n' });
    for (const reply of ['Status: DONE', { failure: SECRET }, 'Status: DONE'])
      step = unwrap(await one.project.recordReply(PLAN, step.id, reply));
    expect(JSON.stringify(unwrap(await one.project.nextReviewStep(PLAN)))).toContain('diary.js');
    one.put({ 'diary.js': null });
    one.commit();
    expect([...committed(one, 'diary'), ...committed(one, SECRET)]).toEqual([]);
  });

  test('a clone judges evidence by its digest, and names what changed where a commit shows it', async () => {
    const [one, two] = await team('begin');
    one.put({ 'src/app.js': 'one\n' });
    unwrap(await one.project.runChecks('a'));
    join(two, one);
    expect(await two.project.transition('a', 'checked')).toBeRefused('approval-missing');
    two.put({ 'src/app.js': 'two\n' });
    const { diagnostics } = await two.project.transition('a', 'checked');
    expect(diagnostics[0]).toMatchObject({ code: 'evidence-stale', message: expect.stringContaining('src/app.js') });
  });

  test('a clone does not pass evidence for a source that it never had', async () => {
    const [one, two] = await team('begin');
    one.put({ 'src/app.js': 'one\n' });
    unwrap(await one.project.runChecks('a'));
    one.put({ 'src/app.js': null });
    join(two, one);
    expect(await two.project.transition('a', 'checked')).toBeRefused('evidence-stale', 'approval-missing');
  });

  test('the ledger of another branch does not skip its tasks on this one', async () => {
    const [one] = await team();
    one.git('switch', '--quiet', '--create', 'try');
    await loopStep(one);
    await loopStep(one);
    one.commit();
    one.git('switch', '--quiet', 'main');
    expect(unwrap(await one.project.startReview(PLAN, { models })).task).toBe('1');
  });
});

test('two branches that each archive a change bring neither back', async () => {
  const [one, two] = await team('begin', 'built', 'pass');
  unwrap(await one.project.archive('a'));
  unwrap(await two.project.archive('b'));
  for (const [{ project }, id] of [
    [one, 'b'],
    [two, 'a'],
  ]) {
    unwrap(await project.handoff(id));
    await project.runQa(id);
  }
  expect([...join(one, two), ...join(two, one)]).toEqual([]);
  for (const { project } of [one, two]) expect(unwrap(await project.listChanges()).map(({ id }) => id)).toEqual(['c']);
});

describe('a state file that git parts from its log', () => {
  const refusal = async ({ project }) => {
    const status = await project.status('c');
    expect(status).toBeRefused('state-edited');
    return `${status.diagnostics[0].message} ${status.diagnostics[0].fix}`;
  };

  async function stashed() {
    const [one, two] = await team('begin');
    unwrap(await one.project.set('c', { note: 'mine' }));
    unwrap(await one.project.transition('c', 'built'));
    one.git('stash');
    return [one, two];
  }

  test('by a stash goes on from the log, also where that is then committed', async () => {
    const [one, two] = await stashed();
    expect(codesOf(await one.project.status('c'), 'warning')).toEqual(['state-behind']);
    expect(await one.project.canWrite('src/a.js', { change: 'c' })).toMatchObject({
      ok: false,
      diagnostics: [{ code: 'state-behind' }, { code: 'write-denied' }],
    });
    one.commit();
    bringIn(two, one);
    expect(await phaseOf(two, 'c')).toBe('verify');
    one.git('stash', 'pop');
    expect(await one.project.status('c')).toMatchObject({ value: { phase: 'verify' }, diagnostics: [] });
  });

  test.each([
    ['a transition', ({ project }) => project.transition('c', 'pass'), 'ready'],
    ['a repair', ({ project }) => project.repairState('c'), 'verify'],
    ['adopting the file', ({ project }) => project.repairState('c', { adopt: true }), 'build'],
  ])('by a stash is in step again after %s', async (_, call, phase) => {
    const [one] = await stashed();
    unwrap(await call(one));
    const repaired = await one.project.repairState('c');
    expect([repaired.value.phase, repaired.value.note, repaired.diagnostics]).toEqual([phase, 'mine', []]);
  });

  test('is told from one that was moved back on purpose', async () => {
    const [one] = await team('begin', 'built');
    one.put({ 'openspec/changes/c/state.yaml': 'phase: build\n' });
    one.commit();
    expect(await refusal(one)).toContain('earlier values');
  });

  test('by a commit names the files to add, and is not taken back in silence', async () => {
    const [one, two] = await team('begin');
    unwrap(await one.project.transition('c', 'built'));
    one.git('commit', '--all', '--message', 'Built');
    bringIn(two, one);
    expect(await refusal(two)).toContain('git add openspec/.specrail');
    expect((await two.project.repairState('c')).diagnostics).toMatchObject([
      { code: 'state-settled', message: expect.stringMatching(/"phase" was "verify".*now "build"/) },
    ]);
  });

  test('is told from one that was edited, which no commit lets pass', async () => {
    const [one] = await team('begin');
    one.put({ 'openspec/changes/c/state.yaml': 'phase: ready\n' });
    expect(await refusal(one)).toContain('changed outside the library');
    one.commit();
    await refusal(one);
  });
});

test.each([1, 3])('a revert of %i commits in the middle takes only their entries', async (count) => {
  const [one] = await team('begin');
  unwrap(await one.project.transition('a', 'built'));
  one.commit();
  for (let n = 0; n < count; n++) {
    unwrap(await one.project.set('a', { ticket: `t${n}` }));
    one.commit();
  }
  unwrap(await one.project.transition('a', 'fail'));
  unwrap(await one.project.set('a', { note: 'kept' }));
  one.commit();
  const before = unwrap(await one.project.trace('a'));
  one.git('revert', '--no-edit', `HEAD~${count + 1}..HEAD~1`);
  const state = unwrap(await one.project.repairState('a'));
  expect([state.phase, state.note, state.ticket ?? null]).toEqual(['build', 'kept', null]);
  expect(unwrap(await one.project.trace('a'))).toEqual(before.filter(({ detail }) => detail !== 'ticket'));
});

test('a branch can be squashed twice', async () => {
  const [one, two] = await team('begin');
  for (const note of ['first', 'second']) {
    unwrap(await two.project.set('a', { note }));
    expect(join(one, two, 'squash')).toEqual([]);
  }
  expect(unwrap(await one.project.repairState('a')).note).toBe('second');
});

test.each(['a clone', 'a linked worktree'])('a soft reset in %s changes no log that git has', async (where) => {
  const [first, clone] = await team('begin');
  const linked = `${first.folder}-linked`;
  first.git('worktree', 'add', '--quiet', '-b', 'side', linked);
  const one = where === 'a clone' ? clone : await member(scratchAt(linked));
  const changedSince = (commit) => one.git('diff', '--name-status', commit, 'HEAD').split('\n');
  const start = one.git('rev-parse', 'HEAD');
  for (const note of ['first', 'second']) unwrap(await one.project.set('a', { note }));
  const pushed = one.commit();
  // One file for the state and one for the trace, since HEAD stayed between the calls.
  expect(changedSince(start)).toHaveLength(2);
  first.git('fetch', '--quiet', one.folder, 'HEAD');
  first.git('merge', '--quiet', 'FETCH_HEAD');
  one.git('reset', '--soft', 'HEAD~');
  unwrap(await one.project.set('a', { note: 'third' }));
  one.commit();
  expect(changedSince(pushed).map((line) => line[0])).toEqual(['A', 'A']);
  expect(bringIn(one, first)).toEqual([]);
  expect(unwrap(await one.project.repairState('a')).note).toBe('third');
});

test('a plan that is applied after a commit changes no committed log', async () => {
  const [one] = await team('begin', 'built');
  unwrap(await one.project.transition('a', 'pass'));
  const plan = unwrap(await one.project.planArchive('a'));
  one.commit();
  unwrap(await one.project.apply(plan));
  expect(one.git('status', '--short', 'openspec/.specrail')).not.toMatch(/^ M/m);
});
