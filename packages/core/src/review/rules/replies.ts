// Judges the replies of implementers and reviewers, whether they come as data or as text.

import { expectList, expectString, SpecrailError } from '../../base/error.ts';
import { error } from '../../base/report.ts';
import { defined, fail, type Result, result } from '../../base/result.ts';
import { clip, quoteAll } from '../../base/text.ts';
import { linesOf, plainOf, saysNothing } from '../../markdown/statements.ts';
import { blocks, type ReviewFinding, ratingOf } from './finding.ts';
import { concernsIn, reviewIn, statusesIn } from './prose-reply.ts';
import {
  type ReplyData,
  type ReplyParts,
  type ReplyStatus,
  STATUSES,
  splitReply,
  type VerdictName,
} from './reply-data.ts';

/** What an implementer or fixer said. */
export interface ImplementerReply {
  status: ReplyStatus;
  /** Its concerns, question or obstacle. Empty when it has none. */
  detail: string;
}

/** What a reviewer said. */
export interface ReviewReply {
  /** True when every verdict passes and no finding is Critical, Important or in need of a decision. */
  approved: boolean;
  findings: ReviewFinding[];
  /** The ids that a re-review found to be gone. */
  addressed: string[];
}

/** The review that a reply answers. A re-review must judge each id in `open`. */
export type ReviewKind =
  | { role: 'spec-review' | 'plan-review' | 'final-review' }
  | { role: 'task-review'; scope?: 'both' | 'spec' | 'quality' }
  | { role: 're-review'; open: readonly string[] };

const REVIEWS = ['spec-review', 'plan-review', 'task-review', 're-review', 'final-review'];
const WORK_KEY = new RegExp(`"status"\\s*:\\s*"(?:${STATUSES.join('|')})"`, 'i');
const REVIEW_KEY = /"(?:verdicts?|outcomes|findings)"\s*:/;

const unusable = (problem: string): Result<never> =>
  fail([error('reply-unusable', problem, { fix: 'Dispatch the job again, and ask for the reply format.' })]);

const partsOf = (reply: string | ReplyData, key: RegExp): ReplyParts =>
  typeof reply === 'string' ? splitReply(reply, key) : { data: reply, prose: '' };

export function readWork(reply: string | ReplyData): Result<ImplementerReply> {
  const { data, prose, problem } = partsOf(reply, WORK_KEY);
  if (problem) return unusable(problem);
  const lines = linesOf(prose);
  const [status, second] = new Set([...(data?.status ? [data.status] : []), ...statusesIn(lines)]);
  if (!status || second) return unusable(`The reply must state exactly one status: ${STATUSES.join(', ')}.`);
  const doubts = data?.detail && !saysNothing(plainOf(data.detail)) ? data.detail : concernsIn(lines);
  if (status === 'DONE' || (doubts && (data || status === 'DONE_WITH_CONCERNS')))
    return result({ status, detail: doubts });
  if (lines.every(({ kind }) => kind === 'code')) return unusable(`The status ${status} needs a "detail".`);
  return result({ status, detail: lines.map(({ text }) => text).join('\n') });
}

/** Reads an implementer's or fixer's reply. One with no status, or with two, is refused. */
export function parseImplementerReply(reply: string): Result<ImplementerReply> {
  expectString(reply, 'A reply');
  return readWork(reply);
}

function findingOf({
  severity: word,
  message,
  file,
  line,
  label,
}: NonNullable<ReplyData['findings']>[number]): ReviewFinding {
  const stated = ratingOf(word) ?? 'important';
  // The message is all that a fixer and the ledger are shown.
  const text = !file || message.includes(file) ? message : `${file}${line ? `:${line}` : ''} - ${message}`;
  const finding = defined({ message: text, file: file || undefined, line });
  if (label === 'out-of-scope') return { severity: 'minor', ...finding };
  return defined({ severity: label && stated !== 'critical' ? 'important' : stated, ...finding, label });
}

function verdictsNeeded(kind: ReviewKind): VerdictName[] {
  if (kind.role === 're-review') return kind.open.length > 0 ? [] : ['overall'];
  if (kind.role !== 'task-review') return ['overall'];
  return kind.scope === 'spec' || kind.scope === 'quality' ? [kind.scope] : ['spec', 'quality'];
}

/** Reads a review. An unusable one has a `problem`, and still gives its findings. Prose beside data can only object. */
export function readReview(reply: string | ReplyData, kind: ReviewKind): ReviewReply & { problem?: string } {
  const { data, prose, problem: malformed } = partsOf(reply, REVIEW_KEY);
  const said = reviewIn(linesOf(prose), kind.role === 're-review');
  const { verdicts = {}, outcomes = {} } = data ?? said;
  const findings = [...(data?.findings ?? []), ...(said.findings ?? [])]
    .filter(({ message, file }) => file || !saysNothing(plainOf(message)))
    .map(findingOf);
  const open = kind.role === 're-review' ? kind.open : [];
  const addressed = open.filter((id) => outcomes[id] === 'addressed' && said.outcomes?.[id] !== 'open');
  const isAllAddressed = addressed.length === open.length;

  const [refused] = [verdicts, said.verdicts ?? {}].flatMap(Object.entries).find(([, one]) => one === 'fail') ?? [];
  if (refused && isAllAddressed && !findings.some((one) => blocks(one) && one.label !== 'cannot-verify')) {
    const message = `The "${refused}" verdict is negative${said.objection ? `: ${said.objection}` : '.'}`;
    findings.push({ severity: 'important', message });
  }
  // A general verdict stands in for the last one, and never for two.
  const missing = verdictsNeeded(kind).find(
    (name, index, all) => !(name in verdicts || index < all.length - 1 ? verdicts[name] : verdicts.overall),
  );
  const unjudged = open.filter((id) => !outcomes[id]);
  const problem =
    malformed ??
    (missing && `The reply has no clear "${missing}" verdict. Give "pass" or "fail".`) ??
    (unjudged.length > 0 && `The reply does not say "addressed" or "open" for ${clip(unjudged.join(', '))}.`);
  if (problem) return { approved: false, findings, addressed: [], problem };
  return { approved: isAllAddressed && !findings.some(blocks), findings, addressed };
}

/** Reads a reviewer's reply, and refuses one that lacks a verdict. A failing verdict with no finding is given as a finding itself. */
export function parseReviewReply(reply: string, kind: ReviewKind): Result<ReviewReply> {
  expectString(reply, 'A reply');
  if (!REVIEWS.includes(kind?.role)) throw new SpecrailError('misuse', `The role must be one of ${quoteAll(REVIEWS)}.`);
  if (kind.role === 're-review') expectList(kind.open, '"open", the ids of the open findings,');
  const { problem, ...review } = readReview(reply, kind);
  return problem ? unusable(problem) : result(review);
}
