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

function change(script?) {
  const files = {
    'openspec/schemas/reviewed/schema.yaml': SCHEMA,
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
