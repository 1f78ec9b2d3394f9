import { unwrap } from 'specrail';
import { expect, test } from 'vitest';
import { logFilesIn, logLinesIn } from '../support.ts';
import { models, world } from './world.ts';

const PLAN = 'openspec/changes/add/tasks.md';
const SCHEMA = `
name: reviewed
artifacts: [{ id: tasks, generates: tasks.md }]
phases: [{ id: build, write: { source: true } }, { id: built }]
events:
  - { id: finish, from: build, to: built, guards: [{ use: review-complete, with: { path: $change/tasks.md } }] }
`;

function change(script?, schema = SCHEMA) {
  const files = {
    'openspec/schemas/reviewed/schema.yaml': schema,
    'openspec/changes/add/.openspec.yaml': 'schema: reviewed\n',
    'openspec/changes/add/other.md': '- [ ] 9.1 Something easy\n',
    [PLAN]: '- [ ] 1.1 A\n- [ ] 1.2 B\n',
  };
  const w = world(files, script);
  const finish = async () =>
    (await w.open().transition('add', 'finish')).diagnostics.map(({ code, message }) => `${code}: ${message}`);
  return { w, finish };
}

test("the guard waits for the named plan's loop to finish", async () => {
  const { w, finish } = change();
  unwrap(await w.run({}, 'openspec/changes/add/other.md'));
  expect(await finish()).toEqual(['review-incomplete: No task loop has been started.']);
  unwrap(await w.open().startReview(PLAN, { models }));
  expect(await finish()).toEqual(['review-incomplete: The task loop is not finished (0 done).']);
  unwrap(await w.run({}, PLAN));
  expect(await finish()).toEqual([]);
  expect(logLinesIn(w.fs, 'changes/add/\\w+/trace')).toContainEqual(
    expect.objectContaining({ phase: 'build', event: 'review-complete' }),
  );
});

test('edits and tasks that come after the final review need another', async () => {
  const { w, finish } = change();
  const stale = ['review-incomplete: The source is not what the final review saw.'];
  unwrap(await w.run({}, PLAN));
  w.fs.put({ 'src/late.ts': 'late' });
  unwrap(await w.run({}, PLAN));
  expect(await finish()).toEqual(stale);
  w.git.commit();
  expect(await finish()).toEqual(stale);
  unwrap(await w.run({}, PLAN));
  w.fs.put({ [PLAN]: `${w.text(PLAN)}- [x] 1.3 C\n` });
  expect(await finish()).toEqual(['review-incomplete: The plan has new tasks: 1.3.']);
  unwrap(await w.run({}, PLAN));
  w.commit('openspec/changes/add/notes.md');
  unwrap(await w.run({}, PLAN));
  expect(w.trail().filter((step) => step.startsWith('final'))).toHaveLength(3);
  expect(await finish()).toEqual([]);
});

test('a skipped task is a warning, and damaged state is no pass', async () => {
  const { w, finish } = change(({ task }) => (task === '1.2' ? 'Status: BLOCKED' : undefined));
  unwrap(await w.run({ decide: () => ({ choice: 'skip', reason: 'Needs no code' }) }, PLAN));
  const [file] = logFilesIn(w.fs, 'changes/add/\\w+/review-[\\w-]+');
  const state = w.text(file);
  w.fs.put({ [file]: '{}' });
  expect(await finish()).toEqual([expect.stringContaining('data-unreadable')]);
  w.fs.put({ [file]: state });
  expect(await finish()).toEqual(['review-skipped: Tasks were skipped: 1.2.']);
});

test('agents may write their reports, and not the state', async () => {
  const { w } = change();
  const { inputs } = unwrap(await w.open().startReview(PLAN, { models }));
  expect((await w.open().canWrite(inputs.report)).ok).toBe(true);
  expect((await w.open().canWrite((await w.status(PLAN)).ledger)).ok).toBe(false);
});

test('ifBegun passes a change with no loop, and holds one that has begun', async () => {
  const schema = SCHEMA.replace('path: $change/tasks.md', 'ifBegun: true');
  expect(await change(undefined, schema).finish()).toEqual([]);
  const { w, finish } = change(undefined, schema);
  unwrap(await w.open().startReview(PLAN, { models }));
  expect(await finish()).toEqual([expect.stringContaining('not finished')]);
});

test('a rewritten task is open again, and one that is only reformatted or moved is not', async () => {
  const { w, finish } = change();
  unwrap(await w.run({}, PLAN));
  w.fs.put({ [PLAN]: '* [X] 1.2  **B**\r\n* [x] 1.1 Another thing\r\n' });
  expect(await finish()).toEqual(['review-incomplete: Finished tasks were rewritten: 1.1.']);
  const again = await w.run({}, PLAN);
  expect(again.diagnostics.map(({ code }) => code)).toContain('plan-task-rewritten');
  expect(unwrap(again).tasks).toEqual({ total: 2, done: 2 });
  expect(w.trail().slice(5)).toEqual(['1.1 implementer', '1.1 task-review', 'final final-review']);
  expect(w.built).toEqual(['1.1', '1.2']);
  expect(await finish()).toEqual([]);
});

test('a task that is rewritten while its review runs is reviewed again', async () => {
  const { w } = change((step, { fs, nth }) => {
    if (step.task === '1.1' && step.readOnly && nth(step) === 1) fs.put({ [PLAN]: '- [ ] 1.1 Other\n- [ ] 1.2 B\n' });
  });
  unwrap(await w.run({}, PLAN));
  expect(w.trail().filter((step) => step === '1.1 task-review')).toHaveLength(2);
});

async function finishedThenMerged() {
  const packages: string[] = [];
  const { w, finish } = change(({ role, inputs }, { text }) => {
    if (role === 'final-review')
      packages.push(
        text(inputs.package)
          .match(/(?<=^\+\+\+ b\/)src.*/gm)
          .join(),
      );
  });
  w.git.checkout('work', { create: true });
  unwrap(await w.run({}, PLAN));
  w.git.commit();
  w.git.checkout('main');
  w.commit('src/theirs.ts');
  w.git.checkout('work');
  w.git.merge('main');
  return { w, finish, packages };
}

test('merging the trunk leaves a finished loop finished', async () => {
  const { w, finish, packages } = await finishedThenMerged();
  expect(unwrap(await w.open().nextReviewStep(PLAN)).kind).toBe('done');
  expect(await finish()).toEqual([]);
  expect(packages).toHaveLength(1);
});

test.each(['src/1.1.ts', 'src/theirs.ts', 'src/new.ts'])('a later edit of %s is reviewed alone', async (path) => {
  const { w, finish, packages } = await finishedThenMerged();
  w.commit(path);
  expect(await finish()).toEqual([expect.stringContaining('not what the final review saw')]);
  unwrap(await w.run({}, PLAN));
  expect(packages).toEqual(['src/1.1.ts,src/1.2.ts', path]);
  expect(await finish()).toEqual([]);
});
