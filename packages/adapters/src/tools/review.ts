// The tool for the task loop, and for the reviews outside it.

import { buildDispatch, type Result, type ReviewStep } from '@specrail/core';
import {
  basename,
  defined,
  environmentOf,
  loadWithState,
  orRefuse,
  read,
  refuse,
  result,
  taskLoops,
} from '@specrail/core/internal';
import { reviewPrompts } from '@specrail/schemas';
import * as z from 'zod/mini';
import { consent } from './asking/load.ts';
import { notYours } from './binding.ts';
import { error } from './codes.ts';
import { asFile, type Call, define, described, maybeList, maybeText, need, trimmed } from './definition.ts';
import { ANY_MODEL, stepGuide } from './guide/loop.ts';

/** The plan that a change's next step is about, else that of its loop, else the file of its last task. */
async function planOf({ project }: Call, change: string, isForLint: boolean): Promise<string> {
  const step = await project.next(change, { by: 'agent' });
  if (step.ok && 'plan' in step.value && step.value.plan) return step.value.plan;
  if (step.ok && step.value.kind === 'write' && isForLint) return step.value.path ?? step.value.suggestedPath ?? '';
  const loops = await read(environmentOf(project), async (session) =>
    (await taskLoops()).loopsOf(session, (await loadWithState(session, change)).folder),
  );
  const loop = orRefuse(loops).find(({ finished }) => !finished) ?? orRefuse(loops).at(-1);
  const plan = loop?.plan ?? orRefuse(await project.tasks(change)).at(-1)?.file;
  return plan ?? refuse(error('tool-input', `"${change}" has no tasks.`, { fix: 'Call it again with "plan".' }));
}

/** The change that a plan's loop belongs to. */
export async function changeOfPlan({ project }: Call, plan: string): Promise<string | undefined> {
  const home = await read(environmentOf(project), async (session) => (await taskLoops()).homeOf(session, plan));
  return home.ok && home.value.owner ? basename(home.value.owner) : undefined;
}

async function reviewPackage(call: Call, change: string | undefined, range: () => [string, string | undefined]) {
  const { project } = call;
  const found = change ? await project.changePackage(change) : await project.reviewPackage(...range());
  if (!found.ok) return found;
  const { text, ...rest } = found.value;
  const name = `package-${environmentOf(project).sha256(text).slice(0, 12)}.diff`;
  return { ...found, value: { read: await asFile(call, name, text), ...rest } };
}

/** Within a change, `next` is the loop's step, and it is not given twice. */
const told = (call: Call, taken: Promise<Result<ReviewStep>>, plan: string, change?: string) =>
  trimmed(taken, (step) => {
    if (step.kind !== 'done') return change ? {} : { next: stepGuide(call, step, { plan }) };
    const leftovers = step.leftovers.map(
      ({ id, severity, status, message }) => `${id} (${severity}, ${status}): ${message}`,
    );
    return { finished: step.head, leftovers, skipped: step.skipped };
  });

export const review = define({
  description:
    "The task loop, which has subagents build and review a plan's tasks: start, then reply or decide as each step says. " +
    'next: the waiting step. status: its findings. lint: checks the plan. package: the diff of a change, or "base" to "head", as a file. ' +
    'document: a prompt for reviewing a spec or its plan.',
  forRoles: ['lint', 'status', 'package'],
  input: {
    action: z.enum(['start', 'next', 'reply', 'decide', 'status', 'lint', 'package', 'document']),
    change: z.optional(z.string()),
    plan: maybeText('A path. Needed only outside a change'),
    models: maybeList('start: weakest first'),
    context: maybeText('start: a few lines on where the work fits'),
    reviewers: z.optional(described(z.enum(['one', 'two']), 'start: two reviews spec and quality in turn')),
    base: maybeText('start: the branch to merge into. package: the commit before the work'),
    head: z.optional(z.string()),
    step: z.optional(described(z.int(), 'reply, decide')),
    reply: maybeText("reply: the subagent's last message, word for word"),
    agent: maybeText("reply: the subagent's id, if it can be resumed"),
    failure: maybeText('reply: why the subagent gave no message'),
    choice: z.optional(z.enum(['fix', 'defer', 'dismiss', 'park', 'escalate', 'recheck', 'retry', 'skip'])),
    reason: maybeText('decide'),
    model: maybeText("decide: for retry, the implementer's model. document: the reviewer's"),
    spec: maybeText("document: the spec's or design's path"),
  },
  writes: ({ action }) => ['start', 'next', 'reply', 'decide'].includes(action),
  async run(input, call) {
    const { project } = call;
    const { action, change, base, context, reviewers, agent, failure, model } = input;
    if (action === 'package')
      return reviewPackage(call, base ? undefined : change, () => [need(input, 'base'), input.head || undefined]);
    if (action === 'document') {
      const job = { model: model || ANY_MODEL, spec: need(input, 'spec') };
      const inputs = input.plan
        ? { role: 'plan-review' as const, plan: input.plan, ...job }
        : { role: 'spec-review' as const, ...job };
      const { role, prompt } = orRefuse(buildDispatch(inputs, environmentOf(project).prompts ?? reviewPrompts));
      return result(
        defined({ job: role, model, prompt: `Read ${await asFile(call, `${role}.md`, prompt)}, and do what it says.` }),
      );
    }
    const plan = input.plan || (change ? await planOf(call, change, action === 'lint') : need(input, 'plan'));
    if (action === 'lint') return trimmed(project.lintPlan(plan), (found) => ({ plan, ...found }));
    const owner = call.change && (await changeOfPlan(call, plan));
    // A plan that no loop has claimed can become this change's.
    if (call.change && owner !== call.change && (owner || action !== 'start'))
      notYours(`The loop of ${plan} is no part of your change.`);
    switch (action) {
      case 'start': {
        const isBegun = !input.models?.length && (await project.reviewStatus(plan)).ok;
        if (isBegun && !base && !context && !reviewers && (await changeOfPlan(call, plan)) === change)
          return told(call, project.nextReviewStep(plan), plan, change);
        const models = input.models?.length || isBegun ? need(input, 'models') : [ANY_MODEL];
        return told(
          call,
          project.startReview(plan, defined({ models, change, base, context, reviewers })),
          plan,
          change,
        );
      }
      case 'next':
        return told(call, project.nextReviewStep(plan), plan, change);
      case 'reply': {
        const reply = failure ? { failure } : defined({ text: need(input, 'reply'), agent });
        return told(call, project.recordReply(plan, need(input, 'step'), reply), plan, change);
      }
      case 'decide': {
        const id = need(input, 'step');
        const decision = defined({ choice: need(input, 'choice'), reason: need(input, 'reason'), model });
        const step = orRefuse(await project.nextReviewStep(plan));
        if (step.kind === 'decision' && step.id === id && step.by === 'user') {
          const question = `Task ${step.task}: ${step.text}\nIs your decision "${decision.choice}"? ${decision.reason}`;
          await (await consent()).confirm(call, 'review', question);
        }
        return told(call, project.recordDecision(plan, id, decision), plan, change);
      }
      case 'status':
        return trimmed(project.reviewStatus(plan), ({ done, ...rest }) => ({
          ...rest,
          done: done.map(({ id, outcome }) => `${id}: ${outcome}`),
        }));
    }
  },
});
