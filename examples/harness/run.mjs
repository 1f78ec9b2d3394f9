// An agent loop on the Vercel AI SDK. `next` picks each step, an agent with our tools takes it,
// and `runPlan` has every task built and reviewed.
import { generateText, stepCountIs } from 'ai';
import { defineSchema, unwrap } from 'specrail';
import { agentTools } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { inScratchRepository } from '../scratch.mjs';
import { codingTools } from './coding-tools.mjs';
import { mockModel } from './mock-model.mjs';

const CHANGE = 'add-due-date';
const GOAL = 'Export dueDate(start) from src/due.mjs. A book is due 21 days after its loan starts.';
const MOST_STEPS = 20;

/** An id such as `vendor/model`, which the SDK sends to its gateway. */
const { SPECRAIL_MODEL } = process.env;

// With this guard, an agent that ticks its own tasks still cannot archive.
const reviewed = defineSchema({
  name: 'reviewed',
  extends: 'spec-driven',
  archive: { guards: [{ use: 'review-complete', with: { path: '$change/tasks.md' } }] },
});

/** Runs one agent in a fresh context, and gives its last message. */
async function ask(step, prompt, tools, abortSignal) {
  const model = SPECRAIL_MODEL ? (step.model ?? SPECRAIL_MODEL) : mockModel(step);
  const { text, steps } = await generateText({ model, prompt, tools, abortSignal, stopWhen: stepCountIs(30) });
  const called = steps.flatMap(({ toolCalls }) => toolCalls.map(({ toolName }) => toolName));
  console.log(`${step.role ?? step.artifact ?? step.kind}: ${called.join(', ')}`);
  return text;
}

await inScratchRepository({ 'openspec/config.yaml': 'schema: reviewed\n' }, async (repository) => {
  const project = await openProject(repository.folder, { schemas: [reviewed] });
  const { read, write, test, commit } = codingTools(project, repository);
  const { path } = unwrap(await project.createChange(CHANGE));

  async function build() {
    const end = await project.runPlan(`${path}/tasks.md`, {
      models: [SPECRAIL_MODEL || 'mock'],
      agent: (job, { signal }) => ask(job, job.prompt, job.readOnly ? { read } : { read, write, test, commit }, signal),
    });
    // A harness with a person at hand would pass `decide`.
    if (unwrap(end).kind === 'decision') throw new Error(`The review needs a decision:\n${JSON.stringify(end.value)}`);
  }

  for (let turn = 0; unwrap(await project.listChanges()).length > 0; turn++) {
    const step = unwrap(await project.next(CHANGE));
    if (turn === MOST_STEPS) throw new Error(`Gave up at: ${step.summary}`);
    const prompt = `You work on the change "${CHANGE}". Its goal: ${GOAL}\nTake this one step, then stop:\n${JSON.stringify(step)}`;
    if (step.kind === 'task') await build();
    else await ask(step, prompt, { ...agentTools(project), read, write });
  }

  console.log(`\n${repository.git('log', '--reverse', '--format=%s')}`);
  for (const spec of unwrap(await project.listSpecs())) console.log(repository.read(spec.path));
});
