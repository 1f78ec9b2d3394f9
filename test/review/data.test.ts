import { unwrap } from 'specrail';
import { agentTools } from 'specrail/adapters';
import { fakeAgent, memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';

const PLAN = 'plan.md';
const verdicts = { spec: 'pass', quality: 'pass' } as const;

async function atReview() {
  const project = memoryProject({ [PLAN]: '- [ ] 1.1 Add the form\n' });
  project.git.commit();
  const first = unwrap(await project.startReview(PLAN, { models: ['m'] }));
  const reply = await fakeAgent(project, { form: 'data' })(first, {});
  expect(reply).toEqual({ data: { status: 'DONE' } });
  return { project, step: unwrap(await project.recordReply(PLAN, first.id, reply)) };
}

test('a finding given as data goes round the fix loop', async () => {
  const { project, step } = await atReview();
  const findings = [{ severity: 'critical', file: 'a.ts', line: 3, message: 'Leak' }];
  expect(unwrap(await project.recordReply(PLAN, step.id, { data: { verdicts, findings } })).role).toBe('fixer');
  unwrap(await project.runPlan(PLAN, { models: ['m'], agent: fakeAgent(project, { form: 'data' }) }));
  expect(unwrap(await project.reviewStatus(PLAN)).findings).toMatchObject([
    { file: 'a.ts', line: 3, status: 'addressed' },
  ]);
});

test.each([
  { data: { verdicts: { spec: 'yes' } } },
  { data: { verdicts, finding: [] } },
  { data: 'pass' },
  { data: { verdicts }, text: 'FAIL' },
])('%j is refused, and the step still waits', async (reply) => {
  const { project, step } = await atReview();
  expect((await project.recordReply(PLAN, step.id, reply)).ok).toBe(false);
  expect(unwrap(await project.nextReviewStep(PLAN)).id).toBe(step.id);
});

test('a missing verdict is asked for again, and costs no fix round', async () => {
  const { project, step } = await atReview();
  const again = unwrap(await project.recordReply(PLAN, step.id, { data: { verdicts: { spec: 'pass' } } }));
  expect(again).toMatchObject({ role: 'task-review', round: 0, prompt: expect.stringContaining('no clear "quality"') });
});

test('the tool takes the same JSON', async () => {
  const { project, step } = await atReview();
  await agentTools(project).review.execute({
    action: 'reply',
    plan: PLAN,
    step: step.id,
    reply: JSON.stringify({ verdicts }),
  });
  expect(unwrap(await project.nextReviewStep(PLAN)).role).toBe('final-review');
});
