// The tool that takes every step which needs no judgement.

import type { Diagnostic, NextStep, Result } from '@specrail/core';
import { asWarnings, fail, orRefuse, pushAll, result } from '@specrail/core/internal';
import { always, type Call, changeId, define } from './definition.ts';
import { guidedStep } from './guide/guide.ts';
import type { Position } from './guide/step.ts';

/** No workflow has this many such steps in a row, so more would mean that events lead round in a circle. */
const MOST_STEPS = 30;

/** These say that the work is at fault. The call has still done its part, and the next step is to mend the work. */
const OUTCOMES = ['evidence-failed'];

function take({ project, signal }: Call, id: string, step: NextStep): [string, Promise<Result<unknown>>] | undefined {
  switch (step.kind) {
    case 'check':
      return [`checks: ${step.checks.join(', ')}`, project.runChecks(id, { checks: step.checks, signal })];
    case 'handoff':
      return ['handoff', project.handoff(id)];
    case 'qa':
      return ['qa', project.runQa(id, { signal })];
    case 'transition':
      return [step.event, project.transition(id, step.event, { by: 'agent' })];
    case 'task':
    case 'review':
      return step.plan ? ['task loop', project.nextReviewStep(step.plan)] : undefined;
    default:
      return undefined;
  }
}

export const advance = define({
  description:
    'Takes every step that needs no judgement: checks, QA runs, handoff packs and events. It never approves or archives.',
  input: { change: changeId() },
  writes: always,
  async run({ change }, call): Promise<Result<{ did: string[] }>> {
    const { project } = call;
    const did: string[] = [];
    const notes: Diagnostic[] = [];
    // Any write notes what the agent has just written, which binds a report to the work that it saw.
    await project.set(change, {}, { by: 'agent' });
    for (let last = ''; did.length < MOST_STEPS; ) {
      const { guide, at } = orRefuse(await guidedStep(call, change));
      if (!at || guide.call?.tool !== 'advance' || guide.kind === 'fix') break;
      const { step } = at;
      if (step.summary === last || (did.length > 0 && waitsForWork(at))) break;
      const [name, taking] = take(call, change, step) ?? [];
      if (!name || !taking) break;
      const { ok, diagnostics } = await taking;
      pushAll(notes, diagnostics);
      if (!ok && !diagnostics.some(({ code }) => OUTCOMES.includes(code))) return fail(notes);
      did.push(ok ? name : `${name} (failed)`);
      last = step.summary;
      if (!ok || (step.kind === 'transition' && step.auto === false)) break;
    }
    return { ...result({ did }), diagnostics: asWarnings(notes) };
  },
});

/** Nothing shows that the work of a phase is done when no guard stands at its end, so only the agent can say so. */
const waitsForWork = ({ schema, step }: Position): boolean =>
  step.kind === 'transition' && !schema.events.find(({ id }) => id === step.event)?.guards?.length;
