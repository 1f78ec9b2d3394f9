// Records an agent's reply or a decision, once the repository bears it out.

import * as z from 'zod/mini';
import { expectOptions } from '../base/arguments.ts';
import { isRecord } from '../base/json.ts';
import { error } from '../base/report.ts';
import { orRefuse, refuse } from '../base/result.ts';
import { checkShape } from '../base/shape.ts';
import { clip, quoteAll } from '../base/text.ts';
import { ReviewRepository } from './commits.ts';
import type { Loop } from './loop-files.ts';
import type { LoopEvent } from './rules/loop.ts';
import { FINAL, findingsOf, isBeingBuilt, type TaskInHand } from './rules/loop-state.ts';
import { reportFile } from './rules/materials.ts';
import { looseEdits, noReply, shareable } from './rules/problems.ts';
import { missingEvidence } from './rules/prose-reply.ts';
import { type Decision, questionOf } from './rules/questions.ts';
import { type ReviewKind, readReview, readWork } from './rules/replies.ts';
import { checkReplyData, type ReplyData } from './rules/reply-data.ts';

/** An agent's last message or its reply as data, with the host's id for resuming it, or why there was none. */
export type AgentReply =
  string | { text: string; agent?: string } | { data: ReplyData; agent?: string } | { failure: string };

const agentShape = z.object({ agent: z.optional(z.string()) });
const replyShape = z.union([z.extend(agentShape, { text: z.string() }), z.object({ failure: z.string() })]);
const decisionShape = z.object({ choice: z.string(), reason: z.string(), model: z.optional(z.string()) });

function workAt({ state }: Loop, step: number): TaskInHand {
  if (state.work && state.step === step) return state.work;
  const fix = 'Ask for the next step, and answer that one. Do not do the work again.';
  return refuse(error('step-stale', `Step ${JSON.stringify(step)} is not the one that the loop waits on.`, { fix }));
}

const unusable = (problem: string): LoopEvent & { type: 'unusable' } => ({ type: 'unusable', problem });

interface Said {
  said: string | ReplyData;
  agent?: string;
}

/** Data that is out of form is the caller's mistake, so it is refused and costs the agent no attempt. */
function checkReply(given: AgentReply): Said | { failure: string } {
  if (typeof given === 'string') return { said: given };
  const { data, text, agent, failure }: Record<string, unknown> = isRecord(given) ? given : {};
  if (data === undefined) {
    const reply = orRefuse(checkShape(replyShape, given));
    return 'failure' in reply ? reply : { said: reply.text, agent: reply.agent };
  }
  if (text !== undefined || failure !== undefined)
    refuse(
      error('field-invalid', 'A reply with "data" has no "text" or "failure".', { fix: 'Give one of the three.' }),
    );
  return { said: orRefuse(checkReplyData(data)), ...orRefuse(checkShape(agentShape, { agent })) };
}

export async function recordReply(loop: Loop, step: number, given: AgentReply): Promise<void> {
  const work = workAt(loop, step);
  if (isRecord(given))
    expectOptions<AgentReply & object>(given, { text: 'any', data: 'any', agent: 'any', failure: 'any' });
  const reply = checkReply(given);
  const repository = await ReviewRepository.open(loop.session, loop.home.plan);
  const event =
    'failure' in reply
      ? unusable(noReply(reply.failure))
      : isBeingBuilt(work)
        ? await checkWork(loop, repository, work, reply)
        : await checkReview(loop, repository, work, reply.said);
  await loop.apply(event);
  const outcome =
    event.type === 'unusable'
      ? 'unusable'
      : 'status' in event.reply
        ? event.reply.status
        : event.reply.approved
          ? 'approved'
          : 'findings';
  const passed = outcome === 'approved' || outcome.startsWith('DONE');
  const { task, stage, round } = work;
  const detail = `Task ${task}, ${stage}: ${event.type === 'unusable' ? shareable(event.problem) : outcome}`;
  await loop.trace('review-reply', detail, { task, stage, round, outcome, passed });
}

type ReplyEvent = LoopEvent & { type: 'implemented' | 'reviewed' | 'unusable' };

/** A claim to be done counts only when the repository and the report bear it out. */
async function checkWork(
  { session, home }: Loop,
  repository: ReviewRepository,
  work: TaskInHand,
  { said, agent }: Said,
): Promise<ReplyEvent> {
  const parsed = readWork(said);
  if (!parsed.ok) return unusable(parsed.diagnostics[0]?.message ?? '');
  const event = { type: 'implemented', reply: parsed.value, agent } as const;
  if (!parsed.value.status.startsWith('DONE')) return event;

  const before = new Map(work.dirty.map(({ path, id }) => [path, id]));
  const loose = (await repository.uncommitted()).flatMap(({ path, id }) => (before.get(path) === id ? [] : path));
  if (loose.length > 0) return unusable(looseEdits(loose));
  if (!(await repository.movedSince(work.reviewed ?? work.base))) {
    return unusable('The reply says done, but no work was committed. If none is needed, reply BLOCKED and say why.');
  }
  const file = reportFile(home.materialsFolder, work.task);
  const report = (await session.files.text(file)) ?? '';
  if (!report.trim()) return unusable(`The report ${file} is missing or empty.`);
  const { sha256 } = session.env;
  const known =
    work.report && sha256(report.slice(0, work.report.length)) === work.report.hash ? work.report.length : 0;
  const missing = work.stage === 'fix' ? missingEvidence(report.slice(known)) : [];
  if (missing.length > 0) return unusable(`Add this round's ${quoteAll(missing)} to the end of ${file}.`);
  return { ...event, report: { length: report.length, hash: sha256(report) } };
}

async function checkReview(
  { state }: Loop,
  repository: ReviewRepository,
  work: TaskInHand,
  said: Said['said'],
): Promise<ReplyEvent> {
  const kind: ReviewKind =
    work.stage === 're-review'
      ? { role: 're-review', open: findingsOf(state, 'open').map(({ id }) => id) }
      : work.task === FINAL
        ? { role: 'final-review' }
        : { role: 'task-review', scope: work.reviews[0] };
  const { problem, ...reply } = readReview(said, kind);
  const fault = (await repository.movedSince(work.head)) ? 'New work was committed during the review.' : problem;
  return fault ? { ...unusable(fault), findings: reply.findings } : { type: 'reviewed', reply };
}

export async function recordDecision(loop: Loop, step: number, given: Decision): Promise<void> {
  const { task, reviewed } = workAt(loop, step);
  const decision = orRefuse(checkShape(decisionShape, given), loop.session.notes) as Decision;
  const question = questionOf(loop.state);
  const repository = await ReviewRepository.open(loop.session, loop.home.plan);
  await loop.apply({ type: 'decided', decision, moved: await repository.movedSince(reviewed) });
  const data = { task, about: question?.about, finding: question?.finding?.id, choice: decision.choice };
  await loop.trace('review-decision', `Task ${task}, ${decision.choice}: ${clip(decision.reason, 300)}`, data);
}
