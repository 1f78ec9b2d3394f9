// Parses the replies of implementers and reviewers.

import { expectList, expectString, SpecrailError } from '../../base/error.ts';
import { error } from '../../base/report.ts';
import { fail, type Result, result } from '../../base/result.ts';
import { clip, quoteAll } from '../../base/text.ts';
import type { Finding } from './finding.ts';
import { labelled, type ReplyLine, replyLines, saysNothing } from './reply-lines.ts';
import { type ReviewFinding, type Section, type SortedReview, sortReview } from './review-reply.ts';

/** What an implementer or fixer said. */
export interface ImplementerReply {
  status: 'DONE' | 'DONE_WITH_CONCERNS' | 'NEEDS_CONTEXT' | 'BLOCKED';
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

export const blocks = ({ severity }: Finding): boolean => severity === 'critical' || severity === 'important';

const unusable = (problem: string): Result<never> =>
  fail([error('reply-unusable', problem, { fix: 'Dispatch the job again, and ask for the reply format.' })]);

const status = labelled('(?:final |task )?status|状态');
const concerns = labelled('concerns?|疑虑|顾虑');
const otherField = labelled('status|commits?(?: created)?|tests?(?: summary)?|report(?: file| path)?|command|output');
const STATUS = /^[^\p{L}]{0,4}(done[ _-]with[ _-]concerns|needs[ _-]context|blocked|done)(?= ?(?:$|[^\p{L}\d _?]))/iu;
const ANY_STATUS = /\b(?:DONE_WITH_CONCERNS|NEEDS_CONTEXT|BLOCKED|DONE)\b/g;

/** Reads an implementer's or fixer's reply. One with no status, or with two, is refused. */
export function parseImplementerReply(reply: string): Result<ImplementerReply> {
  expectString(reply, 'A reply');
  const lines = replyLines(reply);
  const stated = new Set<string>();
  lines.forEach(({ plain }, index) => {
    const value = status(plain);
    const text = value === '' ? (lines[index + 1]?.plain ?? '') : (value ?? plain);
    const word = STATUS.exec(text)?.[1];
    // Without its label, only the exact word counts: "Done." is small talk.
    if (!word || (value === undefined && word !== word.toUpperCase())) return;
    stated.add(word.toUpperCase().replace(/[ -]/g, '_'));
    for (const [other] of text.matchAll(ANY_STATUS)) if (!word.includes(other)) stated.add(other);
  });
  const [only, second] = stated as Set<ImplementerReply['status']>;
  if (!only || second) {
    return unusable('The reply must state exactly one status: DONE, DONE_WITH_CONCERNS, NEEDS_CONTEXT or BLOCKED.');
  }
  const doubts = fieldText(lines, concerns);
  const whole = lines.map(({ text }) => text).join('\n');
  return result({
    status: only,
    detail: only === 'DONE' ? doubts : (only === 'DONE_WITH_CONCERNS' && doubts) || whole,
  });
}

/** The text under a label, up to the next field. */
function fieldText(lines: ReplyLine[], label: (plain: string) => string | undefined): string {
  const at = lines.findIndex(({ plain }) => label(plain) !== undefined);
  const [first, ...below] = at === -1 ? [] : lines.slice(at);
  if (!first) return '';
  const end = below.findIndex(({ plain, kind }) => kind === 'heading' || otherField(plain) !== undefined);
  const rest = end === -1 ? below : below.slice(0, end);
  const inline = label(first.plain);
  const opening = inline || rest[0]?.plain || rest[0]?.text || '';
  return saysNothing(opening) ? '' : [...(inline ? [first] : []), ...rest].map(({ text }) => text).join('\n');
}

const EVIDENCE = Object.entries({
  Tests: '(?:covering )?tests?|测试',
  Command: '(?:test )?commands?(?: run)?|命令',
  Output: '(?:test )?(?:output|results?)|输出',
}).map(([name, labels]) => ({ name, label: labelled(labels) }));

/** The parts of a fix's evidence that the text lacks. */
export function missingEvidence(account: string): string[] {
  const lines = replyLines(account);
  const isLabel = (plain: string): boolean => EVIDENCE.some(({ label }) => label(plain) !== undefined);
  return EVIDENCE.filter(
    ({ label }) =>
      !lines.some(({ plain }, index) => {
        const value = label(plain);
        const below = lines[index + 1];
        return value ? !saysNothing(value) : value === '' && below !== undefined && !isLabel(below.plain);
      }),
  ).map(({ name }) => name);
}

/** Reads a review. An unreadable one has a `problem`, and still gives the findings that it holds. */
export function readReview(reply: string, kind: ReviewKind): ReviewReply & { problem?: string } {
  const sorted = sortReview(replyLines(reply));
  const { verdicts, findings } = sorted;
  if (kind.role === 're-review') return judge(sorted, kind.open);
  const scope = kind.role === 'task-review' ? (kind.scope ?? 'both') : undefined;
  const needed: Section[] =
    scope === 'both' ? ['spec', 'quality'] : [scope ?? (kind.role === 'final-review' ? 'ready' : 'overall')];
  // A general verdict stands in for the last one, and never for two.
  const missing = needed.find(
    (one) => (verdicts[one] ?? (one === needed.at(-1) ? verdicts.overall : undefined)) === undefined,
  );
  if (missing)
    return { approved: false, findings, addressed: [], problem: `The reply has no clear ${NAMES[missing]}.` };
  const refused = (['spec', 'quality', 'ready', 'overall'] as const).find((one) => verdicts[one] === false);
  if (refused && !findings.some((finding) => blocks(finding) && finding.label !== 'cannot-verify')) {
    const said = sorted.rest.filter(({ section }) => section === refused || section === 'overall');
    const message = `The ${NAMES[refused]} is negative: ${said.map(({ line }) => line.text).join('\n')}`;
    findings.push({ severity: 'important', message });
  }
  return { approved: !findings.some(blocks), findings, addressed: [] };
}

const NAMES: Partial<Record<Section, string>> = {
  spec: '"Spec Compliance" verdict',
  quality: '"Task quality" verdict',
  ready: '"Ready to merge" verdict',
  overall: '"Status" verdict',
};

const FINDING_ID = /^[^\p{L}]{0,8}(?:finding )?(F\d+)\b/iu;
const STILL_OPEN =
  /\b(?:(?:not|partial(?:ly)?|partly|mostly)[ _-](?:\w+ )?(?:addressed|fixed|resolved)|un(?:addressed|resolved)|(?:still|remains?) open|(?:addressed|fixed|resolved)(?:,? \(?(?:in part|partial(?:ly)?|partly)|[:?] no(?= ?(?:$|[^\p{L} ]))))\b|❌|未(?:解决|修复)/iu;
const GONE =
  /(?:^|[:|.)\]→✅–—-]|\bF\d+(?: is)?) ?[[(]?(?:(?:addressed|fixed|resolved)(?= ?(?:$|[^\p{L} ?]|(?:in|at|by) ))|已(?:解决|修复))/iu;

const HEDGED = /\b(?:addressed|fixed|resolved)[ ,;(–—-]{1,4}(?:but|except|however|only|apart from)\b/i;

function judge({ verdicts, findings, rest }: SortedReview, open: readonly string[]): ReturnType<typeof readReview> {
  const judged = new Map<string, boolean>();
  let id: string | undefined;
  let opener: ReplyLine | undefined;
  for (const { line, section } of rest) {
    const named = FINDING_ID.exec(line.plain)?.[1]?.toUpperCase();
    const isSibling = line.kind !== 'text' && line.kind === opener?.kind && line.depth <= opener.depth;
    if (named) [id, opener] = [named, line];
    else if (isSibling || (section !== 'judgements' && judged.has(id ?? ''))) id = undefined;
    // The verdict may end a line that is longer than `plain`.
    const words = `${line.plain} ${line.text.slice(Math.max(600, line.text.length - 200)).replaceAll('*', '')}`.trim();
    if (id && STILL_OPEN.test(words)) judged.set(id, false);
    else if (id && GONE.test(words) && !HEDGED.test(words) && !judged.has(id)) judged.set(id, true);
  }
  const addressed = open.filter((one) => judged.get(one));
  const approved = addressed.length === open.length && !findings.some(blocks);
  const unjudged = open.filter((one) => !judged.has(one));
  const closing = rest.filter(({ section }) => section === 'overall').map(({ line }) => line.plain);
  const objects = verdicts.overall === false || closing.some((text) => /^\W*findings remain open/i.test(text));
  const agrees = verdicts.overall || closing.some((text) => /^\W*all findings addressed/i.test(text));
  const problem =
    unjudged.length > 0
      ? `The reply does not say ADDRESSED or NOT ADDRESSED for ${clip(unjudged.join(', '))}.`
      : approved && (objects || (open.length === 0 && !agrees))
        ? 'The reply names nothing that is open, and its "Verdict" does not approve.'
        : undefined;
  return problem ? { approved: false, findings, addressed: [], problem } : { approved, findings, addressed };
}

/** Reads a reviewer's reply. One that lacks a verdict is refused; a refusal with no finding becomes one. */
export function parseReviewReply(reply: string, kind: ReviewKind): Result<ReviewReply> {
  expectString(reply, 'A reply');
  if (!REVIEWS.includes(kind?.role)) throw new SpecrailError('misuse', `The role must be one of ${quoteAll(REVIEWS)}.`);
  if (kind.role === 're-review') expectList(kind.open, '"open", the ids of the open findings,');
  const { problem, ...review } = readReview(reply, kind);
  return problem ? unusable(problem) : result(review);
}
