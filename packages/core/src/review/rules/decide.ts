// Applies a decision to the task loop.

import { error } from '../../base/report.ts';
import type { Diagnostic } from '../../base/result.ts';
import { suggest } from '../../base/suggest.ts';
import { oneLine, quoteAll } from '../../base/text.ts';
import { checkFreeText } from './dispatch.ts';
import { findingsOf, isBeingBuilt, type LoopFinding } from './loop-state.ts';
import { type Decision, type Question, questionOf } from './questions.ts';
import type { Turn } from './turn.ts';

const RULINGS = {
  fix: 'open',
  defer: 'deferred',
  dismiss: 'dismissed',
  park: 'parked',
  escalate: 'escalated',
} as const;

export const checkModel = (models: readonly string[], model?: string): Diagnostic[] =>
  model === undefined || models.includes(model)
    ? []
    : [error('model-unknown', `"${model}" is not one of the loop's models.`, { fix: suggest(model, models) })];

function reject(turn: Turn, message: string, fix: string): void {
  turn.diagnostics.push(error('decision-invalid', message, { fix }));
}

/** Applies the answer to the question that the loop waits on. */
export function decided(turn: Turn, decision: Decision, moved: boolean): void {
  const { choice, reason } = decision;
  const question = questionOf(turn.state) as Question;
  const { choices, finding } = question;
  if (!choices.includes(choice)) reject(turn, `"${choice}" is not on offer here.`, `Choose from ${quoteAll(choices)}.`);
  else if (!reason.trim()) reject(turn, 'A decision needs a reason.', 'Say why, in a sentence.');
  else if (choice === 'skip' || (choice === 'dismiss' && !finding)) giveUp(turn, choice, reason);
  else if (choice === 'retry') retry(turn, question, decision);
  else if (choice === 'recheck') recheck(turn, reason, moved);
  else turn.rule(finding as LoopFinding, RULINGS[choice], reason);
}

/** Giving up a fix parks its findings, or dismisses them as wrong. Giving up the first attempt skips the task. */
function giveUp(turn: Turn, choice: 'skip' | 'dismiss', reason: string): void {
  for (const open of findingsOf(turn.state, 'open'))
    turn.rule(open, choice === 'skip' ? 'parked' : 'dismissed', reason);
  turn.work.halt = undefined;
  if (turn.work.stage === 'fix') turn.enter('settle');
  else turn.end('skipped', reason);
}

function retry(turn: Turn, { about, text }: Question, { reason, model = turn.work.model }: Decision): void {
  const { work, state } = turn;
  turn.diagnostics.push(...checkFreeText(reason, 'reason'), ...checkModel(state.settings.models, model));
  const answer = `\n\nAnswer: ${reason}`;
  if (about !== 'stalled') {
    if (model === work.model && work.notes.some((note) => note.endsWith(answer))) {
      const fix = 'Give new context or a stronger model, or split the task in the plan.';
      reject(turn, 'The implementer has already been told this.', fix);
    }
    work.notes = [...work.notes, text + answer];
  }
  const hasFailed = about === 'stalled' && isBeingBuilt(work);
  if (hasFailed || model !== work.model) work.agent = undefined;
  Object.assign(work, { model, halt: undefined });
  turn.log(`retry — ${oneLine(reason)}`);
}

/** A person has fixed what the rounds could not. */
function recheck(turn: Turn, reason: string, moved: boolean): void {
  if (!moved) reject(turn, 'Nothing has been committed since the last review.', 'Commit the fix, or park the finding.');
  for (const escalated of findingsOf(turn.state, 'escalated')) escalated.status = 'open';
  turn.log(`recheck — ${oneLine(reason)}`);
  turn.enter('re-review');
}
