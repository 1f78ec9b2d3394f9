import { unwrap } from 'specrail';
import { builtInSchemas } from 'specrail/schemas';
import { expect, test } from 'vitest';
import { models, PLAN, planOf, world } from './world.ts';

const CHANGE = { 'openspec/changes/pay/proposal.md': 'Why' };
const eventsOf = async (project, id) => unwrap(await project.trace(id)).map(({ event }) => event);

test('a plan outside any change has a trace, with a phase for each task', async () => {
  const { open, run } = world();
  unwrap(await run());
  expect(unwrap(await open().traceSummary(PLAN))).toMatchObject({
    events: 9,
    path: ['task 1', 'task 2', 'task final'],
    anomalies: [],
  });
  expect(unwrap(await open().resume()).ids).toEqual([]);
});

test('an unfinished loop is resumed, wherever its plan lies', async () => {
  const { open, agent } = world({ ...CHANGE, [PLAN]: planOf(2) });
  const project = open({ schemas: builtInSchemas });
  const step = unwrap(await project.startReview(PLAN, { models }));
  const progress = (stage) => `task loop at task 1 (${stage}), 0 of 2 tasks ended`;
  expect(unwrap(await project.resume()).text).toContain(`- "${PLAN}": ${progress('implement')}`);
  expect(unwrap(await project.resume(PLAN)).text).toContain(progress('implement'));

  unwrap(await project.startReview(PLAN, { models, change: 'pay' }));
  unwrap(await project.recordReply(PLAN, step.id, agent(step)));
  expect(unwrap(await project.resume()).ids).toEqual(['pay']);
  expect(unwrap(await project.resume('pay')).text).toContain(`- Plan: ${PLAN}: ${progress('review')}`);
  expect(await eventsOf(project, PLAN)).toEqual(['review-start', 'review-reply']);
  expect(await eventsOf(project, 'pay')).toEqual(['review-reply']);
});

test('a commit to a program in .specrail is work, and reopens a finished loop', async () => {
  const { open, run, commit } = world();
  unwrap(await run());
  commit('.specrail/guards.mjs');
  expect(unwrap(await open().nextReviewStep(PLAN)).role).toBe('final-review');
});

test('a reply is kept when git fails on the way to the next step', async () => {
  const { open, git, agent, status } = world();
  const step = unwrap(await open().startReview(PLAN, { models }));
  const broken = { ...git, diff: () => Promise.reject(new Error('The disk is full')) };
  await expect(open({ git: broken }).recordReply(PLAN, step.id, agent(step))).rejects.toThrow('The disk is full');
  expect((await status()).current.stage).toBe('review');
  git.failure = 'The index is corrupt';
  expect((await open().nextReviewStep(PLAN)).diagnostics[0].code).toBe('git-failed');
});
