import fc from 'fast-check';
import { unwrap } from 'specrail';
import { describe, expect, test } from 'vitest';
import { rounds } from '../rounds.ts';
import { logFilesIn } from '../support.ts';
import { models, PLAN, planOf, review, world } from './world.ts';

/** A run that passes through every kind of step. Its answers depend on the step alone, so a repeat agrees. */
function eventful(step, w) {
  if (step.role === 'implementer' && step.task === '2' && !step.inputs.notes)
    return 'Status: NEEDS_CONTEXT\nWhich port?';
  if (step.role === 'final-review') return review('- Important: no changelog');
  if (step.role === 'task-review' && step.task === '1')
    return review('- Critical: leak\n- Minor: name', '✅\n- ⚠️ index');
  if (step.role === 'task-review') return review('- Copied block (plan-mandated)');
  return step.role === 're-review' && step.task === '1' ? w.judge(step, 'NOT ADDRESSED') : undefined;
}
const CHOICES = { 'cannot-verify': 'dismiss', 'plan-mandated': 'fix', 'round-cap': 'park', 'needs-context': 'retry' };
const decide = ({ about }) => ({ choice: CHOICES[about], reason: 'because' });
const outcomeOf = async (w) => ({ built: w.built, ledger: await w.ledger(), findings: (await w.status()).findings });

describe('an interrupted run ends as an unbroken one does', async () => {
  const unbroken = world(undefined, eventful);
  unwrap(await unbroken.run({ decide }));
  const expected = await outcomeOf(unbroken);

  test('the unbroken run', () => {
    expect(expected.built).toEqual(['1', '2']);
    expect(expected.findings.map(({ status }) => status)).toEqual([
      'dismissed',
      'parked',
      'deferred',
      'addressed',
      'addressed',
    ]);
  });

  test('with an abort after every step', async () => {
    const w = world(undefined, eventful);
    for (let outcome = { ok: false }; !outcome.ok; ) {
      const controller = new AbortController();
      const thenAbort = (call) => (step) => [call(step), controller.abort()][0];
      outcome = await w.run({ signal: controller.signal, agent: thenAbort(w.agent), decide: thenAbort(decide) });
      if (!outcome.ok) expect(outcome.diagnostics.at(-1).code).toBe('loop-aborted');
    }
    expect(await outcomeOf(w)).toEqual(expected);
    expect(w.trail()).toEqual(unbroken.trail());
  });

  test('with every first reply lost, and the hand-off files with it', async () => {
    const w = world(undefined, eventful);
    for (let step = unwrap(await w.open().startReview(PLAN, { models })); step.kind !== 'done'; ) {
      if (step.kind === 'dispatch') w.agent(step);
      w.fs.put({ '.specrail/work': null });
      const again = unwrap(await w.open().nextReviewStep(PLAN));
      expect(again.id).toBe(step.id);
      if (again.role === 'fixer') w.fs.put({ [again.inputs.report]: `Round ${again.round} of ${again.task}\n` });
      const answer = step.kind === 'dispatch' ? ['recordReply', w.agent(again)] : ['recordDecision', decide(again)];
      step = unwrap(await w.open()[answer[0]](PLAN, step.id, answer[1]));
    }
    expect(await outcomeOf(w)).toEqual(expected);
  });

  test('with a write that fails, at each write in turn', async () => {
    for (let at = 1, hasFailed = true; hasFailed; at++) {
      const w = world(undefined, eventful);
      let writes = 0;
      const rename = (from, to) => (++writes === at ? Promise.reject(new Error('EIO')) : w.fs.rename(from, to));
      const options = { models, agent: w.agent, decide };
      await w
        .open({ fs: { ...w.fs, rename } })
        .runPlan(PLAN, options)
        .catch((error) => expect(error.kind).toBe('io'));
      hasFailed = writes >= at;
      expect(unwrap(await w.run({ decide })).kind).toBe('done');
      expect(await outcomeOf(w)).toEqual(expected);
    }
  });

  test('an abort stops an agent that ignores it, and costs no attempt', async () => {
    const w = world();
    const controller = new AbortController();
    const signals = [];
    const agent = (_, { signal }) => {
      signals.push(signal);
      return new Promise(() => controller.abort());
    };
    expect((await w.run({ agent, signal: controller.signal })).ok).toBe(false);
    expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
    expect(unwrap(await w.open().nextReviewStep(PLAN)).prompt).not.toContain('The last attempt');
  });
});

test('whatever agents do, no task ends unreviewed and no finding is lost', async () => {
  const moves = fc.array(fc.nat(7), { minLength: 10, maxLength: 60 });
  const property = fc.asyncProperty(moves, fc.constantFrom('one', 'two'), async (script, reviewers) => {
    const queue = [...script];
    const reported = [];
    const report = (severity) => {
      reported.push(`${severity}: fault ${reported.length}`);
      return `- ${reported.at(-1)}`;
    };
    const w = world(undefined, (step, self) => {
      const move = queue.shift();
      if (move === 0) return 'junk';
      if (move === 1) return { failure: 'timeout' };
      if (!step.readOnly) return [undefined, undefined, 'Status: DONE', 'Status: BLOCKED'][move];
      if (move === 2) return report('Critical');
      if (move === 3) return void self.commit();
      if (!(move < 7)) return undefined;
      const found = report(move === 4 ? 'Minor' : 'Important');
      return step.role === 're-review'
        ? `${self.judge(step, 'NOT ADDRESSED')}\n### New Breakage\n${found}`
        : review(found);
    });
    const settle = ({ choices, id }) => ({ choice: choices[0], reason: `reason ${id}` });
    const done = unwrap(await w.run({ reviewers, decide: settle }));
    const { findings, done: tasks } = await w.status();
    expect(done).toMatchObject({ kind: 'done', head: await w.git.resolve('HEAD') });
    expect(tasks.map(({ id, outcome }) => `${id} ${outcome}`)).toEqual(['1 reviewed', '2 reviewed']);
    expect(w.built).toEqual(['1', '2']);
    expect(findings.map(({ message }) => message)).toEqual(reported);
    for (const { severity, status } of findings)
      expect(severity === 'minor' ? ['deferred'] : ['addressed', 'parked']).toContain(status);
    for (const [index, step] of w.steps.entries()) {
      const next = w.steps[index + 1];
      expect(step.round).toBeLessThanOrEqual(step.task === 'final' ? 1 : 5);
      if (next?.role === 'implementer' && next.task !== step.task) expect(step.readOnly).toBe(true);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: rounds(25) });
});

describe('a ledger', () => {
  const PEER = '.superpowers/sdd/plan/progress.md';
  function begun(lines, plan = PLAN) {
    const w = world({ [PLAN]: planOf(3) });
    const heads = [w.start, w.commit('src/1.ts'), w.commit('src/2.ts'), w.commit('src/2.ts')];
    const range = (from, to) => `commits ${heads[from].slice(0, 7)}..${heads[to].slice(0, 7)}`;
    const text = [
      `# SDD ledger — plan: ${plan}`,
      `Task 1: complete (${range(0, 1)}, review clean)`,
      ...lines(range),
    ].join('\n');
    w.fs.put({ [PEER]: text });
    return { w, heads, peerText: text };
  }

  test('of Superpowers resumes at the next round, with all that it recorded', async () => {
    const { w, heads, peerText } = begun((range) => [
      'Task 1: minor (deferred): name',
      'A note by hand',
      `Task 2: fix round 3/5 (1 addressed, 2 open — leak; race; ${range(2, 3)})`,
    ]);
    expect(unwrap(await w.run()).leftovers).toMatchObject([{ task: '1', message: 'name' }]);
    expect(w.steps[0]).toMatchObject({ task: '2', role: 'fixer', round: 4, model: 'large' });
    expect(w.steps[1].inputs.base).toBe(heads[3]);
    expect(w.steps.at(-1).inputs.base).toBe(w.start);
    expect(w.built).toEqual(['3']);
    expect(await w.ledger()).toEqual(
      expect.arrayContaining(['A note by hand', 'Task 2: fix round 4/5 (2 addressed, 0 open; commits a..b)']),
    );
    expect(w.text(PEER)).toBe(peerText);
  });

  test('has work that it does not mention reviewed, not built again', async () => {
    const { w, heads } = begun(() => []);
    unwrap(await w.run());
    expect(w.built).toEqual(['3']);
    expect(w.steps[1]).toMatchObject({ task: '2', inputs: { base: heads[1], head: heads[3] } });
  });

  test('that ends in BLOCKED asks the user', async () => {
    expect(unwrap(await begun(() => ['Task 2: BLOCKED — no key']).w.run())).toMatchObject({
      about: 'blocked',
      text: 'no key',
    });
  });

  test('of another plan is left alone', async () => {
    const { w } = begun(() => [], 'other/plan.md');
    unwrap(await w.run());
    expect(w.built).toEqual(['1', '2', '3']);
  });

  test('rebuilds state that is damaged', async () => {
    const w = world(undefined, eventful);
    unwrap(await w.run({ decide: (step) => (step.task === '1' ? decide(step) : undefined) }));
    const log = logFilesIn(w.fs, 'plans/[\\w-]+/loop');
    const [state] = log;
    w.fs.put({ [state]: '<<<<<<<' });
    expect((await w.run()).diagnostics).toMatchObject([{ code: 'data-unreadable', file: state }]);
    w.fs.put(Object.fromEntries(log.map((file) => [file, null])));
    expect(unwrap(await w.run({ decide })).leftovers.map(({ status }) => status)).toEqual(['deferred', 'parked']);
    expect(w.built).toEqual(['1', '2']);
  });
});
