// The task loop's transition: a state and an event go in, and the next state comes out.

import { error, warning } from '../../base/report.ts';
import { type Diagnostic, defined, fail, type Result, result } from '../../base/result.ts';
import { decided } from './decide.ts';
import type { ReviewFinding } from './finding.ts';
import { entries } from './ledger.ts';
import {
  FINAL,
  findingsOf,
  isBeingBuilt,
  type LoopState,
  reviewsFor,
  roundsFor,
  type TaskInHand,
} from './loop-state.ts';
import { type Decision, questionOf } from './questions.ts';
import type { ImplementerReply, ReviewReply } from './replies.ts';
import { Turn } from './turn.ts';

const MOST_UNUSABLE_REPLIES = 3;
const FIRST_ESCALATED_ROUND = 4;

/** What can happen to the task in hand. `moved` says that the source differs from what was last reviewed. */
export type LoopEvent =
  | { type: 'implemented'; reply: ImplementerReply; agent?: string; report?: TaskInHand['report'] }
  | { type: 'reviewed'; reply: ReviewReply }
  | { type: 'unusable'; problem: string; findings?: ReviewFinding[] }
  | { type: 'decided'; decision: Decision; moved: boolean }
  /** A review is about to be dispatched for this head. `wording` is given when it will judge the task's text. */
  | { type: 'pinned'; head: string; wording?: string }
  /** The task's commits are gone from the branch. */
  | { type: 'lost' }
  /** The plan no longer has the task. */
  | { type: 'removed' }
  /** Nothing is left to do but check that the review was of the current head. */
  | { type: 'closing'; moved: boolean };

export interface LoopAdvance {
  state: LoopState;
  /** For the ledger. */
  lines: string[];
}

/** The loop's one transition function. It is pure, and the only way in which a task ends. */
export function advanceLoop(before: LoopState, event: LoopEvent): Result<LoopAdvance> {
  if (!before.work || !expects(before, before.work, event)) {
    const fix = questionOf(before) ? 'Record a decision on its question.' : "Record the agent's reply to its dispatch.";
    return fail([error('step-stale', 'This step waits for another kind of answer.', { fix })]);
  }
  const turn = new Turn(before, before.work);
  const { work } = turn;
  if (event.type === 'implemented') implemented(turn, event);
  else if (event.type === 'reviewed') reviewed(turn, event.reply);
  else if (event.type === 'decided') decided(turn, event.decision, event.moved);
  else if (event.type === 'pinned') Object.assign(work, defined({ head: event.head, wording: event.wording }));
  else if (event.type === 'closing') close(turn, event.moved);
  else if (event.type === 'removed') removed(turn);
  else if (event.type === 'lost') {
    Object.assign(work, { reviews: reviewsFor(before.settings, work.task), reviewed: undefined, fixed: undefined });
    turn.enter('implement');
  } else {
    turn.add(event.findings ?? []);
    work.problems = [...work.problems, event.problem];
    turn.diagnostics.push(warning('reply-unusable', event.problem, { fix: 'Go on with the step that is returned.' }));
    if (work.problems.length >= MOST_UNUSABLE_REPLIES) turn.halt('stalled', [...new Set(work.problems)].join('\n'));
  }
  if (turn.state.work) route(turn);
  return result({ state: turn.state, lines: turn.lines }, turn.diagnostics);
}

function expects(state: LoopState, { stage, head }: TaskInHand, { type }: LoopEvent): boolean {
  if (type === 'removed') return true;
  if (questionOf(state)) return type === 'decided';
  if (stage === 'settle') return type === 'closing';
  if (isBeingBuilt({ stage })) return type === 'implemented' || type === 'unusable';
  return type === 'pinned' || type === 'lost' || (head !== undefined && (type === 'reviewed' || type === 'unusable'));
}

function implemented(turn: Turn, { reply, agent, report }: LoopEvent & { type: 'implemented' }): void {
  const { work } = turn;
  work.agent = agent ?? work.agent;
  if (reply.status === 'BLOCKED' || reply.status === 'NEEDS_CONTEXT') {
    turn.halt(reply.status === 'BLOCKED' ? 'blocked' : 'needs-context', reply.detail);
    return;
  }
  const label = reply.status === 'DONE_WITH_CONCERNS' ? 'concern' : undefined;
  if (reply.detail) turn.add([defined({ severity: label ? 'important' : 'minor', message: reply.detail, label })]);
  work.report = report;
  work.fixed = work.stage === 'fix';
  turn.enter(work.fixed ? 're-review' : 'review');
}

function reviewed(turn: Turn, reply: ReviewReply): void {
  const { work, state } = turn;
  const gone = new Set(reply.addressed);
  const addressed = findingsOf(state, 'open').filter(({ id }) => gone.has(id));
  for (const finding of addressed) finding.status = 'addressed';
  turn.add(reply.findings);
  if (work.stage === 'review') work.reviews = work.reviews.slice(1);
  else {
    const tally = entries.tally(
      addressed.length,
      findingsOf(state, 'open'),
      work.reviewed ?? work.base,
      work.head ?? '',
    );
    turn.log(`${work.fixed ? entries.round(work.task, work.round) : 'recheck'} ${tally}`);
  }
  Object.assign(work, { reviewed: work.head, fixed: undefined });
  turn.enter('settle');
}

/** Once every question is answered, starts the next fix round or the next review. */
function route(turn: Turn): void {
  const { work, state } = turn;
  if (work.stage !== 'settle' || questionOf(state)) return;
  if (findingsOf(state, 'open').length > 0 && work.round < roundsFor(work.task)) {
    turn.diagnostics.push(...openRound(state, work));
    turn.enter('fix');
  } else if (work.reviews.length > 0) turn.enter('review');
}

/** Counts a fix round. From the fourth, each has a new implementer, one tier up while there is one. */
export function openRound({ settings: { models } }: LoopState, work: TaskInHand): Diagnostic[] {
  if (++work.round < FIRST_ESCALATED_ROUND) return [];
  const stronger = models[models.indexOf(work.model) + 1];
  Object.assign(work, { agent: undefined, model: stronger ?? work.model });
  if (stronger || work.round > FIRST_ESCALATED_ROUND) return [];
  const fix = 'List a stronger model last in "models".';
  return [
    warning('model-ceiling', `No model is stronger than "${work.model}", so a new implementer uses it.`, { fix }),
  ];
}

function removed(turn: Turn): void {
  const message = `Task ${turn.work.task} is no longer in the plan.`;
  for (const status of ['undecided', 'open', 'escalated'] as const) {
    for (const finding of findingsOf(turn.state, status)) turn.rule(finding, 'parked', message);
  }
  turn.diagnostics.push(warning('plan-task-removed', message, { file: turn.state.plan }));
  turn.end('skipped', message);
}

function close(turn: Turn, moved: boolean): void {
  const { work, state } = turn;
  if (moved || !work.reviewed) {
    turn.enter('re-review');
    return;
  }
  turn.log(entries.complete(work.base, work.reviewed, findingsOf(state, 'parked').length));
  if (work.task === FINAL) state.finished = { head: work.reviewed };
  turn.end('reviewed');
}
