// The tool for the task loop.

import { buildDispatch } from '@specrail/core';
import { defined, environmentOf, orRefuse } from '@specrail/core/internal';
import { reviewPrompts } from '@specrail/schemas';
import * as z from 'zod/mini';
import { confirm } from './consent.ts';
import { define, described, maybeList, maybeText, need, trimmed } from './definition.ts';

export const review = define({
  description:
    "Runs a plan's tasks through subagents, with a review after each. start: begins or resumes, and gives a step. For " +
    'a "dispatch" step, give its prompt unchanged to a subagent, then call reply. For a "decision" step, call decide. ' +
    'Each gives the next step, until "done". next: the waiting step. status: progress and findings. lint: checks the plan. ' +
    'Outside the loop, package: the commits and diff since "base". document: a prompt for reviewing a spec or its plan.',
  input: {
    action: z.enum(['lint', 'start', 'next', 'reply', 'decide', 'status', 'package', 'document']),
    plan: maybeText("The plan's path, or that of a change's task list"),
    spec: maybeText("document: the spec's or design's path"),
    models: maybeList('start: the models that your subagents can use, weakest first'),
    change: maybeText('start: the change that the plan is for, if it lies outside its folder'),
    base: maybeText('start: the branch that the work will merge into. package: the commit before the work'),
    head: maybeText('package: default HEAD'),
    context: maybeText('start: a few lines on where the work fits. No chat history'),
    reviewers: z.optional(described(z.enum(['one', 'two']), 'start: two reviews spec and quality in turn')),
    step: z.optional(described(z.int(), "reply, decide: the step's id")),
    reply: maybeText("reply: the subagent's last message, word for word, or its JSON"),
    agent: maybeText("reply: the subagent's id, if it can be resumed"),
    failure: maybeText('reply: why the subagent gave no message'),
    choice: z.optional(
      described(
        z.enum(['fix', 'defer', 'dismiss', 'park', 'escalate', 'recheck', 'retry', 'skip']),
        "decide: one of the step's choices",
      ),
    ),
    reason: maybeText('decide: why. For retry, what the implementer is told'),
    model: maybeText("decide: for retry, the implementer's model from here on. document: the reviewer's"),
  },
  async run(input, call) {
    const { project } = call;
    const { change, base, context, reviewers, agent, failure, model } = input;
    if (input.action === 'package')
      return trimmed(project.reviewPackage(need(input, 'base'), input.head || undefined), (found) => found.text);
    if (input.action === 'document') {
      const job = { model: need(input, 'model'), spec: need(input, 'spec') };
      return buildDispatch(
        input.plan ? { role: 'plan-review', plan: input.plan, ...job } : { role: 'spec-review', ...job },
        environmentOf(project).prompts ?? reviewPrompts,
      );
    }
    const plan = need(input, 'plan');
    switch (input.action) {
      case 'lint':
        return project.lintPlan(plan);
      case 'start':
        return project.startReview(plan, defined({ models: need(input, 'models'), change, base, context, reviewers }));
      case 'next':
        return project.nextReviewStep(plan);
      case 'reply':
        return project.recordReply(
          plan,
          need(input, 'step'),
          failure ? { failure } : defined({ text: need(input, 'reply'), agent }),
        );
      case 'decide': {
        const id = need(input, 'step');
        const decision = defined({ choice: need(input, 'choice'), reason: need(input, 'reason'), model });
        const step = orRefuse(await project.nextReviewStep(plan));
        if (step.kind === 'decision' && step.id === id && step.by === 'user') {
          const question = `Task ${step.task}: ${step.text}\nIs your decision "${decision.choice}"? ${decision.reason}`;
          await confirm(call, 'review', question);
        }
        return project.recordDecision(plan, id, decision);
      }
      case 'status':
        return trimmed(project.reviewStatus(plan), ({ done, ...rest }) => ({
          ...rest,
          done: done.map(({ id, outcome }) => `${id}: ${outcome}`),
        }));
    }
  },
});
