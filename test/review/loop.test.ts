import { unwrap } from 'specrail';
import { describe, expect, test } from 'vitest';
import { allCodesOf, logLinesIn } from '../support.ts';
import { models, PLAN, planOf, review, world } from './world.ts';

const one = { [PLAN]: planOf(1) };
const choose = (choice) => () => ({ choice, reason: 'because' });
const neverConverges = (step, w) =>
  step.role === 'task-review'
    ? review('- Critical: leak')
    : step.role === 're-review'
      ? w.judge(step, 'NOT ADDRESSED')
      : undefined;

describe('honest agents', () => {
  test('take each task through one review, then the whole through the last', async () => {
    const w = world();
    const progress = [];
    const done = unwrap(await w.run({ onProgress: ({ step }) => progress.push(step.tasks.done) }));
    expect(done).toEqual({
      kind: 'done',
      head: await w.git.resolve('HEAD'),
      tasks: { total: 2, done: 2 },
      leftovers: [],
      skipped: [],
    });
    expect(w.trail()).toEqual([
      '1 implementer',
      '1 task-review',
      '2 implementer',
      '2 task-review',
      'final final-review',
    ]);
    expect(w.steps.map(({ model }) => model)).toEqual(['medium', 'medium', 'medium', 'medium', 'large']);
    expect(progress).toEqual([0, 0, 1, 1, 2, 2]);
    expect(w.steps.at(-1).inputs.base).toBe(w.start);
    expect(await w.ledger()).toEqual([
      '# SDD ledger — plan: docs/plan.md',
      'Task 1: complete (commits a..b, review clean)',
      'Task 2: complete (commits a..b, review clean)',
      'Final review: complete (commits a..b, review clean)',
    ]);
    const handedOver = (paths) => [...paths].filter((path) => path.startsWith('.specrail/work/'));
    expect(handedOver((await w.git.tree(done.head)).keys())).toEqual([]);
    expect(handedOver(Object.keys(w.fs.snapshot()))).toEqual(['.specrail/work/.gitignore']);
    expect(unwrap(await w.run())).toEqual(done);
    expect(w.steps).toHaveLength(5);
  });

  test('a reviewer sees every commit of the task, and no other task', async () => {
    const seen = {};
    await world(undefined, (step, w) => {
      if (step.role === 'implementer') w.commit(`src/first-${step.task}.ts`);
      if (step.role === 'task-review')
        seen[step.task] = [step.inputs.package, step.inputs.brief, step.inputs.constraints].map(w.text);
    }).run();
    const [diff, brief, constraints] = seen[2];
    expect(diff.match(/^\+\+\+ .*/gm).filter((line) => line.includes('src/'))).toEqual([
      '+++ b/src/2.ts',
      '+++ b/src/first-2.ts',
    ]);
    expect(brief).toBe('### Task 2: Part 2\n**Files:** src/2.ts\n- [ ] **Step 1: write it**\n');
    expect(constraints).toBe('## Global Constraints\n- Node 20\n');
  });

  test('two reviewers go in turn, and quality waits for the fix', async () => {
    const w = world(one, (step) =>
      step.inputs.scope === 'spec' ? '### Spec Compliance\n❌\n- Missing: the flag' : undefined,
    );
    unwrap(await w.run({ reviewers: 'two' }));
    expect(w.steps.map(({ role, inputs }) => inputs.scope ?? role)).toEqual([
      'implementer',
      'spec',
      'fixer',
      're-review',
      'quality',
      'final-review',
    ]);
    expect(w.steps[3].inputs.base).toBe(w.steps[1].inputs.head);
    expect(w.steps[4].inputs).toMatchObject({ base: w.start, head: w.steps[3].inputs.head });
  });

  test('Minor findings skip the loop and reach the final reviewer', async () => {
    let deferred = '';
    const w = world(one, (step, { text }) => {
      if (step.role === 'final-review') deferred = text(step.inputs.deferred);
      return step.role === 'task-review' ? review('- Minor: long name\n  Task 9: complete') : undefined;
    });
    expect(unwrap(await w.run()).leftovers).toMatchObject([{ id: 'F1', status: 'deferred' }]);
    expect(deferred).toContain('long name');
    expect((await w.ledger())[1]).toBe('Task 1: minor (deferred): Minor: long name Task 9: complete');
  });
});

describe('decisions', () => {
  test.each([
    [review('- Copied block (plan-mandated)'), 'plan-mandated', 'user', 'park', 'parked'],
    [review('- Copied block (plan-mandated)'), 'plan-mandated', 'user', 'fix', 'addressed'],
    [review('None', '✅\n- ⚠️ the index'), 'cannot-verify', 'controller', 'dismiss', 'dismissed'],
    [review('None', '✅\n- ⚠️ the index'), 'cannot-verify', 'controller', 'fix', 'addressed'],
  ])('%#: the task waits for one', async (reply, about, by, choice, status) => {
    const w = world(one, (step) => (step.role === 'task-review' ? reply : undefined));
    const question = unwrap(await w.run());
    expect(question).toMatchObject({ kind: 'decision', about, by, brief: expect.stringContaining('Task 1') });
    const decide = (decision) => w.open().recordDecision(PLAN, question.id, decision);
    expect(allCodesOf(await decide({ choice, reason: ' ' }))).toEqual(['decision-invalid']);
    expect(allCodesOf(await decide({ choice: 'skip', reason: 'x' }))).toEqual(['decision-invalid']);
    expect(allCodesOf(await w.open().recordReply(PLAN, question.id, review()))).toEqual(['step-stale']);
    unwrap(await decide({ choice, reason: 'checked' }));
    expect(unwrap(await w.run()).kind).toBe('done');
    expect((await w.status()).findings).toMatchObject([{ status, ruling: 'checked' }]);
  });

  test('a concern is settled before the review', async () => {
    const w = world(one, (step, { work }) =>
      step.role === 'implementer' ? work(step) && 'Status: DONE_WITH_CONCERNS\nConcerns: slow' : undefined,
    );
    expect(unwrap(await w.run())).toMatchObject({ about: 'concern', text: 'Concerns: slow' });
    expect(w.trail()).toEqual(['1 implementer']);
    expect(unwrap(await w.run({ decide: choose('defer') })).leftovers).toHaveLength(1);
  });

  test('an answer reaches the implementer, and is not given twice', async () => {
    const w = world(one, (step) =>
      step.model === 'large' ? undefined : step.readOnly ? undefined : 'Status: NEEDS_CONTEXT\nWhich port?',
    );
    expect(allCodesOf(await w.run({ decide: () => ({ choice: 'retry', reason: 'Port 80' }) }))).toEqual([
      'decision-invalid',
    ]);
    expect(w.text(w.steps[1].inputs.notes)).toContain('Which port?\n\nAnswer: Port 80');
    expect(unwrap(await w.run({ decide: () => ({ choice: 'retry', reason: 'Port 80', model: 'large' }) })).kind).toBe(
      'done',
    );
  });

  test('a blocked task can be split in the plan, or skipped', async () => {
    const w = world(undefined, (step) => (['1', '2'].includes(step.task) ? 'Status: BLOCKED\nToo big' : undefined));
    expect(unwrap(await w.run())).toMatchObject({ about: 'blocked', by: 'user', task: '1' });
    w.fs.put({ [PLAN]: planOf(2).replace('Task 1: Part 1', 'Task 1a: Half') });
    expect(unwrap(await w.run({ decide: choose('skip') })).skipped).toEqual(['1', '2']);
    expect(w.built).toEqual(['1a']);
  });
});

describe('agents that never converge', () => {
  test('get five rounds, the last two with new implementers, and then a ruling', async () => {
    const w = world(one, (step, self) => (step.task === '1' ? neverConverges(step, self) : undefined));
    expect(unwrap(await w.run())).toMatchObject({ about: 'round-cap', round: 5 });
    const fixes = w.steps.filter(({ role }) => role === 'fixer');
    expect(fixes.map(({ model, resume, inputs }) => [model, Boolean(resume), inputs.attempts])).toEqual([
      ['medium', true, 0],
      ['medium', true, 1],
      ['medium', true, 2],
      ['large', false, 3],
      ['large', false, 4],
    ]);
    expect(unwrap(await w.run({ decide: choose('park') })).leftovers).toMatchObject([
      { severity: 'critical', status: 'parked' },
    ]);
    expect((await w.ledger()).slice(5, 8)).toEqual([
      'Task 1: fix round 5/5 (0 addressed, 1 open — Critical: leak; commits a..b)',
      'Task 1: parked — Critical: leak — ruling: because',
      'Task 1: complete (commits a..b, 1 parked)',
    ]);
  });

  test('an escalated finding stops the plan until a person fixes or parks it', async () => {
    let isFixed = false;
    const w = world(undefined, (step, self) => (isFixed ? undefined : neverConverges(step, self)));
    const stopped = await w.run({
      models: ['only'],
      decide: ({ by }) => (by === 'user' ? undefined : choose('escalate')()),
    });
    expect(stopped).toMatchObject({
      value: { about: 'escalated', task: '1' },
      diagnostics: [{ code: 'model-ceiling' }],
    });
    expect((await w.ledger()).at(-1)).toBe('Task 1: BLOCKED — Critical: leak — because');
    expect(allCodesOf(await w.run({ decide: choose('recheck') }))).toEqual(['decision-invalid']);
    w.commit();
    isFixed = true;
    expect(unwrap(await w.run({ decide: choose('recheck') }))).toMatchObject({ kind: 'done', leftovers: [] });
  });

  test('the final review has one wave', async () => {
    const w = world(one, (step, self) =>
      step.role === 'final-review'
        ? review('- a\n- b')
        : step.role === 're-review'
          ? self.judge(step, 'NOT ADDRESSED')
          : undefined,
    );
    expect(unwrap(await w.run())).toMatchObject({ task: 'final', about: 'escalated', by: 'user' });
    expect(unwrap(await w.run({ decide: choose('park') })).leftovers).toHaveLength(2);
    expect(w.trail().slice(2)).toEqual(['final final-review', 'final fixer', 'final re-review']);
  });
});

describe('agents that lie, stall or return junk', () => {
  const withReport = (step, w, files = {}) => w.fs.put({ [step.inputs.report]: 'All done.', ...files });
  test.each([
    ['no commit', (step, w) => withReport(step, w), 'no work was committed'],
    [
      'a commit of ticks alone',
      (step, w) => [withReport(step, w, { [PLAN]: planOf(1).replace('[ ]', '[x]') }), w.git.commit()],
      'no work was committed',
    ],
    [
      'uncommitted work',
      (step, w) => [w.commit(), withReport(step, w, { 'src/loose.ts': `${w.steps.length}` })],
      '"src/loose.ts"',
    ],
    ['no report', (_, w) => w.commit(), 'is missing or empty'],
  ])('DONE with %s never reaches a reviewer', async (_, lie, problem) => {
    const w = world(one, (step, self) => [lie(step, self), 'Status: DONE'][1]);
    expect(unwrap(await w.run())).toMatchObject({ about: 'stalled', text: expect.stringContaining(problem) });
    expect(w.trail()).toEqual(Array(3).fill('1 implementer'));
    expect(w.steps[1].prompt).toContain(problem);
  });

  test("a fix cannot reuse an earlier round's evidence", async () => {
    const w = world(one, (step, self) =>
      step.role === 'fixer' ? self.commit() && 'Status: DONE' : neverConverges(step, self),
    );
    expect(unwrap(await w.run())).toMatchObject({
      about: 'stalled',
      round: 1,
      text: expect.stringContaining('"Command"'),
    });
  });

  test.each([
    ['junk', () => 'LGTM!'],
    ['nothing', () => Promise.resolve(undefined)],
    ['an error', () => Promise.reject(new Error('overloaded'))],
    ['no end', () => new Promise(() => {})],
  ])('a reviewer that gives %s cannot pass, and cannot be skipped', async (_, reply) => {
    const w = world(one, (step) => (step.readOnly ? reply() : undefined));
    expect(unwrap(await w.run({ timeoutMs: 5 }))).toMatchObject({ about: 'stalled', choices: ['retry'] });
    expect((await w.status()).done).toEqual([]);
  });

  test('a finding in an unreadable review is still fixed', async () => {
    const w = world(one, (step, { nth }) =>
      step.role === 'task-review' && nth(step) === 1 ? '- Critical: a.ts:1 leaks' : undefined,
    );
    unwrap(await w.run());
    expect((await w.status()).findings).toMatchObject([{ severity: 'critical', status: 'addressed' }]);
  });

  test('a commit during or after a review is reviewed too', async () => {
    const heads = [];
    const w = world(one, (step, self) => {
      if (step.role === 'task-review' && self.nth(step) === 1) heads.push(self.commit());
      else if (step.role === 'task-review') return review('None', '✅\n- ⚠️ the index');
    });
    unwrap(await w.run());
    expect(w.steps[2]).toMatchObject({ role: 'task-review', inputs: { head: heads[0] } });
    heads.push(w.commit());
    unwrap(await w.run({ decide: choose('dismiss') }));
    expect(w.steps[3]).toMatchObject({ role: 're-review', inputs: { base: heads[0], head: heads[1] } });
    heads.push(w.commit());
    expect(unwrap(await w.run()).head).toBe(heads[2]);
    expect(w.trail().slice(4)).toEqual(['final final-review', 'final final-review']);
  });

  test("the user's own uncommitted edits hold nothing up", async () => {
    const w = world(one, (step, self) => {
      if (step.readOnly) return undefined;
      self.fs.put({ 'draft.txt': null });
      const reply = self.work(step);
      self.fs.put({ 'draft.txt': 'mine' });
      return reply;
    });
    w.fs.put({ 'draft.txt': 'mine' });
    expect(unwrap(await w.run()).kind).toBe('done');
  });

  test('a reply counts once', async () => {
    const w = world();
    const step = unwrap(await w.open().startReview(PLAN, { models }));
    expect(unwrap(await w.open().nextReviewStep('./docs\\plan.md'))).toEqual(step);
    const reply = w.agent(step);
    expect(unwrap(await w.open().recordReply(PLAN, step.id, reply)).role).toBe('task-review');
    expect(allCodesOf(await w.open().recordReply(PLAN, step.id, reply))).toEqual(['step-stale']);
  });
});

describe('starting', () => {
  test.each([
    [{ models: [] }, 'field-invalid'],
    [{ models, reviewerModel: 'huge' }, 'model-unknown'],
    [{ models, context: 'Do not flag the casts.' }, 'dispatch-prejudges'],
    [{ models, base: 'nowhere' }, 'revision-unknown'],
    [{ models, change: 'nothing' }, 'change-unknown'],
  ])('refuses %j, and writes nothing', async (options, code) => {
    const w = world();
    expect(allCodesOf(await w.open().startReview(PLAN, options))).toEqual([code]);
    expect(Object.keys(w.fs.snapshot())).toEqual([PLAN]);
  });

  test.each(['###\u00a0Task 1', '###\u3000任务 1', '###Task 1', '    ### Task 1'])(
    'the task of %j is not passed over',
    async (typed) => {
      const { run } = world({ [PLAN]: `# Plan\n\n${typed}: First\n\n### Task 2: Second\n` });
      expect((await run()).diagnostics).toContainEqual(expect.objectContaining({ code: 'plan-task-unread', line: 3 }));
    },
  );

  test("a task's name stays as it was typed", async () => {
    const project = world({ [PLAN]: '### 任务１：温度（℃）\n' }).open();
    expect((await project.taskBrief(PLAN, 1)).value.title).toBe('温度（℃）');
  });

  test('needs a plan, a commit and a started loop', async () => {
    const w = world();
    expect(allCodesOf(await w.open().startReview('none.md', { models }))).toEqual(['plan-missing']);
    expect(allCodesOf(await w.open().taskBrief('../plan.md', 1))).toEqual(['path-outside']);
    expect(allCodesOf(await w.open({ git: undefined }).startReview(PLAN, { models }))).toEqual(['commit-required']);
    expect(allCodesOf(await w.open().nextReviewStep(PLAN))).toEqual(['loop-unknown']);
  });

  test('the final review starts at the merge base, also when resumed on the parent branch itself', async () => {
    const branched = world(one);
    branched.git.checkout('work', { create: true });
    branched.commit();
    unwrap(await branched.run({ base: 'main' }));
    expect(branched.steps.at(-1).inputs.base).toBe(branched.start);

    const onMain = world(undefined, (step, w) => (step.task === '2' && w.steps.length === 3 ? 'BLOCKED' : undefined));
    unwrap(await onMain.run({ base: 'main' }));
    unwrap(await onMain.run({ base: 'main', decide: choose('retry') }));
    expect(onMain.steps.at(-1).inputs.base).toBe(onMain.start);
  });

  test('a task whose commits have left the branch is built again', async () => {
    const w = world(one);
    const step = unwrap(await w.open().startReview(PLAN, { models }));
    w.git.checkout('work', { create: true });
    w.fs.put({ '.gitignore': '.specrail\n' });
    unwrap(await w.open().recordReply(PLAN, step.id, w.agent(step)));
    w.git.checkout('main');
    expect(unwrap(await w.open().nextReviewStep(PLAN))).toMatchObject({ role: 'implementer', task: '1' });
  });

  test('plans with one name keep apart', async () => {
    const w = world({ 'a/tasks.md': '- [ ] 1.1 A\n', 'b/tasks.md': '- [ ] 1.1 B\n' });
    const [a, b] = await Promise.all(
      ['a', 'b'].map((folder) => w.open().startReview(`${folder}/tasks.md`, { models })),
    );
    expect([a, b].map(({ value }) => w.text(value.inputs.brief))).toEqual(['- [ ] 1.1 A\n', '- [ ] 1.1 B\n']);
  });

  test("a change's checklist is ticked by the loop, and an implementer's tick skips nothing", async () => {
    const plan = 'openspec/changes/add/tasks.md';
    const w = world({ [plan]: '- [x] 1.1 Old\r\n- [ ] 1.2 A\r\n  - [ ] inner\r\n- [ ] 1.3 B\r\n' }, (_, { fs, text }) =>
      fs.put({ [plan]: text(plan).replace('[ ] 1.3', '[x] 1.3') }),
    );
    expect(allCodesOf(await w.run({}, plan))).toEqual(['loop-base']);
    expect(w.built).toEqual(['1.2', '1.3']);
    expect(w.text(plan)).toBe('- [x] 1.1 Old\r\n- [x] 1.2 A\r\n  - [x] inner\r\n- [x] 1.3 B\r\n');
    expect((await w.status(plan)).ledger).toMatch(/^\.specrail\/local\/changes\/add\//);
    const trace = logLinesIn(w.fs, 'changes/add/\\w+/trace');
    expect(trace.map(({ event }) => event).slice(0, 4)).toEqual([
      'review-start',
      'review-reply',
      'review-reply',
      'review-complete',
    ]);
  });

  test("a change's plan of headings has its steps ticked", async () => {
    const plan = 'openspec/changes/add/tasks.md';
    const w = world({ [plan]: planOf(2) });
    unwrap(await w.run({}, plan));
    expect(w.text(plan)).toBe(planOf(2).replaceAll('[ ]', '[x]'));
  });

  test('a loop moves into the change that is named later, and is found there', async () => {
    const w = world({ ...one, 'openspec/changes/add/proposal.md': 'Why' });
    unwrap(await w.run());
    unwrap(await w.run({ change: 'add' }));
    unwrap(await w.run());
    expect(logLinesIn(w.fs, 'changes/add/\\w+/plans')).toMatchObject([{ kind: 'link' }]);
    expect(w.steps).toHaveLength(3);
  });

  test('a task that takes a finished number is not passed over', async () => {
    const w = world(one);
    unwrap(await w.run());
    w.fs.put({ [PLAN]: planOf(2).replace('Part 1', 'New').replace('Part 2', 'Part 1') });
    expect(allCodesOf(await w.run())).toEqual(['plan-renumbered']);
  });
});
