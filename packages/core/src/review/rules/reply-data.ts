// The form of an agent's reply as data, and how a reply in text carries it.

import * as z from 'zod/mini';
import { isRecord, parseJson } from '../../base/json.ts';
import { error } from '../../base/report.ts';
import { asErrors, fail, type Result } from '../../base/result.ts';
import { checkShape, count, filledText } from '../../base/shape.ts';
import { plainText } from '../../base/text.ts';
import { scan } from '../../markdown/scan.ts';

export const STATUSES = ['DONE', 'DONE_WITH_CONCERNS', 'NEEDS_CONTEXT', 'BLOCKED'] as const;

export type ReplyStatus = (typeof STATUSES)[number];
export type VerdictName = 'spec' | 'quality' | 'overall';

/** An agent's reply as data. An implementer gives the first two keys, and a reviewer the others. */
export interface ReplyData {
  status?: ReplyStatus;
  /** An implementer's concerns, question or obstacle. */
  detail?: string;
  /** A task review gives `spec`, `quality` or both, as its scope says. Any other review gives `overall`. */
  verdicts?: { [Name in VerdictName]?: 'pass' | 'fail' };
  findings?: readonly {
    /** `critical`, `important`, `minor` or `suggestion`. A word that is not known counts as `important`. */
    severity: string;
    message: string;
    file?: string;
    line?: number;
    label?: 'plan-mandated' | 'cannot-verify' | 'out-of-scope';
  }[];
  /** What a re-review found, by the id of each open finding. */
  outcomes?: Record<string, 'addressed' | 'open'>;
}

const maybe = z.optional;
const verdict = maybe(z.pipe(z.string().check(z.toLowerCase()), z.enum(['pass', 'fail'])));
const findingShape = z.object({
  severity: filledText,
  message: filledText,
  file: maybe(z.string()),
  line: maybe(count),
  label: maybe(z.enum(['plan-mandated', 'cannot-verify', 'out-of-scope'])),
});
const dataShape = z.object({
  status: maybe(z.enum(STATUSES)),
  detail: maybe(z.string()),
  verdicts: maybe(z.object({ spec: verdict, quality: verdict, overall: verdict })),
  findings: maybe(z.array(findingShape)),
  outcomes: maybe(z.record(z.string(), z.enum(['addressed', 'open']))),
});

/** An unknown key is an error, since a misspelt `findings` would otherwise pass for none. */
export function checkReplyData(given: unknown): Result<ReplyData> {
  const checked = checkShape<ReplyData>(dataShape, given);
  return checked.diagnostics.length > 0 ? fail(asErrors(checked.diagnostics)) : checked;
}

/** The findings that can be saved from data which is not in form. */
const soundFindings = (given: unknown): ReplyData['findings'] =>
  (isRecord(given) && Array.isArray(given.findings) ? given.findings : []).flatMap((one) => {
    const checked = checkShape(findingShape, one);
    return checked.ok ? checked.value : [];
  });

/** A reply's text, split into its data and its prose. */
export interface ReplyParts {
  data?: ReplyData;
  prose: string;
  /** What is wrong with its data. */
  problem?: string;
}

const THINKING = /^<think(?:ing)?>(?:.*?<\/think(?:ing)?>|.*)/s;
// Our prompts once showed the form of a reply in a fence, which some models copy.
const WRAPPED = /^(?:[^\n]{0,200}:\n+(?=`{3,9}(?:markdown|md|text)\n))?(`{3,9})(?:markdown|md|text)?\n(.*)\n\1$/s;

/** `key` tells the reply's own JSON from any that it quotes. */
export function splitReply(reply: string, key: RegExp): ReplyParts {
  const text = plainText(reply).trim().replace(THINKING, '').trim();
  const isBare = text.startsWith('{') && text.endsWith('}');
  const fenced = scan(text).verbatim.flatMap(({ kind, start, end }) =>
    kind === 'fence' ? text.slice(start, end).split('\n').slice(1, -1).join('\n').trim() : [],
  );
  const blocks = (isBare ? [text] : fenced).filter((block) => block.startsWith('{') && key.test(block));
  if (blocks.length === 0) return { prose: WRAPPED.exec(text)?.[2] ?? text };
  const given = blocks.map((block) => parseJson(block));
  const fault = blocks.length > 1 ? 'There is more than one block.' : given[0] === undefined && 'It does not parse.';
  const checked = fault ? fail([error('reply-unusable', fault)]) : checkReplyData(given[0]);
  const prose = isBare ? '' : text;
  if (checked.ok) return { prose, data: checked.value };
  const faults = checked.diagnostics.slice(0, 5).map(({ message }) => message);
  return {
    prose,
    data: { findings: given.flatMap((one) => soundFindings(one) ?? []) },
    problem: `The reply's JSON cannot be used. ${faults.join(' ')}`,
  };
}
