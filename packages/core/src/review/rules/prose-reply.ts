// Reads an agent's prose as the data that it should have given. What is unclear is left out, and so asked for again.

import { defined } from '../../base/result.ts';
import { type Line, linesOf, saysNothing, type VerdictWords, verdictsIn } from '../../markdown/statements.ts';
import { findingsIn } from './finding.ts';
import type { ReplyData, ReplyStatus, VerdictName } from './reply-data.ts';

/** Matches a line that opens with one of the labels, and gives what follows it. */
function labelled(labels: string): (line?: Line) => string | undefined {
  const pattern = new RegExp(String.raw`^\P{L}{0,4}(?:${labels})(?: ?\([^)]{0,60}\))? ?(?:$|[:|=–—]|- )(.*)`, 'iu');
  return (line) => pattern.exec(line?.plain ?? '')?.[1]?.trim();
}

const status = labelled('(?:final |task )?status|verdict|状态');
const concerns = labelled('concerns?|疑虑|顾虑');
const otherField = labelled('status|commits?(?: created)?|tests?(?: summary)?|report(?: file| path)?|command|output');
const STATUS = /^\P{L}{0,4}(done.with.concerns|needs.context|blocked|done)(?= ?(?:$|[^\p{L}\d ?]))/iu;
const ANY_STATUS = /\b(?:DONE WITH CONCERNS|NEEDS CONTEXT|BLOCKED|DONE)\b/g;

/** Each status that the lines state. */
export function statusesIn(lines: readonly Line[]): ReplyStatus[] {
  return lines.flatMap((line, index) => {
    const value = status(line);
    const said = value === '' ? (lines[index + 1]?.plain ?? '') : (value ?? line.plain);
    const word = line.kind === 'quote' ? undefined : STATUS.exec(said)?.[1];
    // Without its label, only the exact word counts: "Done." is small talk.
    if (!word || (value === undefined && word !== word.toUpperCase())) return [];
    return [word, ...(said.match(ANY_STATUS) ?? [])].map((one) => one.toUpperCase().replace(/\W/g, '_') as ReplyStatus);
  });
}

/** The text under "Concerns", up to the next field. */
export function concernsIn(lines: readonly Line[]): string {
  const at = lines.findIndex((line) => concerns(line) !== undefined);
  if (at === -1) return '';
  const end = lines.findIndex(
    (line, index) => index > at && (line.kind === 'heading' || otherField(line) !== undefined),
  );
  const field = lines.slice(concerns(lines[at]) ? at : at + 1, end === -1 ? undefined : end);
  return saysNothing(concerns(lines[at]) || field[0]?.text || '') ? '' : field.map(({ text }) => text).join('\n');
}

const EVIDENCE = Object.entries({
  Tests: labelled('(?:covering )?tests?|测试'),
  Command: labelled('(?:test )?commands?(?: run)?|命令'),
  Output: labelled('(?:test )?(?:output|results?)|输出'),
});

/** The parts of a fix's evidence that the text lacks. */
export function missingEvidence(account: string): string[] {
  const lines = linesOf(account);
  const isText = (line?: Line): boolean =>
    line !== undefined && EVIDENCE.every(([, label]) => label(line) === undefined);
  return EVIDENCE.flatMap(([name, label]) =>
    lines.some((line, index) => (label(line) === '' ? isText(lines[index + 1]) : !saysNothing(label(line) ?? '')))
      ? []
      : name,
  );
}

const STILL_OPEN =
  /\b(?:(?:not|partial(?:ly)?|partly|mostly) (?:\w+ )?(?:addressed|fixed|resolved)|un(?:addressed|resolved)|(?:still|remains?) open|(?:addressed|fixed|resolved)\W{1,3}(?:in (?:part|one of|some|only)|partial(?:ly)?|partly|no$))\b|❌|未(?:解决|修复)/iu;
const GONE =
  /(?:^|[:|.)\]→✅–—-]|F\d+) ?(?:(?:addressed|fixed|resolved)(?= ?(?:$|[^\p{L} ?]|(?:in|at|by) ))(?!\W{1,4}(?:but|except|however|only)\b)|已(?:解决|修复))/iu;

/** A re-review's outcomes, and the lines that say something else. */
function outcomesIn(lines: readonly Line[]): { outcomes: ReplyData['outcomes']; others: Line[] } {
  const outcomes: ReplyData['outcomes'] = {};
  let waiting: string | undefined;
  const others = lines.filter((line) => {
    const named = /^\P{L}{0,8}(?:finding )?(F\d+)\b/iu.exec(line.plain)?.[1]?.toUpperCase();
    const [id, said] = named ? [named, line.plain] : [waiting, status(line) ?? ''];
    const outcome = STILL_OPEN.test(said) ? 'open' : GONE.test(said) && line.kind !== 'quote' ? 'addressed' : undefined;
    waiting = outcome ? undefined : id;
    if (id && outcome && outcomes[id] !== 'open') outcomes[id] = outcome;
    return !(id && outcome);
  });
  return { outcomes, others };
}

const WORDS: VerdictWords = {
  pass: '✅,✔,✓,approved,approve,pass,passed,yes,compliant,spec compliant,ready,ready to merge,all findings addressed,通过,批准,符合,是'.split(
    ',',
  ),
};
const MANDATED = /(?<!\bnot )(?:plan[ _-]mandated|mandated by the plan)|计划要求/i;
const nameOf = (label: string): VerdictName =>
  /spec(?! review)|符合/.test(label) ? 'spec' : /quality|质量/.test(label) ? 'quality' : 'overall';

/** A review, and the words around its first failing verdict. */
export function reviewIn(all: readonly Line[], isReReview: boolean): ReplyData & { objection?: string } {
  const { outcomes, others: lines } = isReReview ? outcomesIn(all) : { outcomes: {}, others: all };
  const stated = verdictsIn(lines, WORDS);
  const verdicts: ReplyData['verdicts'] = {};
  for (const { label, passes } of stated) if (passes) verdicts[nameOf(label)] = 'pass';
  for (const { label, passes } of stated) if (passes === undefined) verdicts[nameOf(label)] = undefined;
  for (const { label, passes } of stated) if (passes === false) verdicts[nameOf(label)] = 'fail';
  const listed = findingsIn(lines, new Set(stated.flatMap((one) => one.lines)));
  const findings = listed.map(({ opener: _, severity = 'important', label, ...finding }) =>
    defined({
      severity,
      ...finding,
      label: label ?? (MANDATED.test(finding.message) ? ('plan-mandated' as const) : undefined),
    }),
  );
  const refusal = stated.find(({ passes }) => passes === false)?.lines[0];
  const from = refusal && lines.slice(lines.indexOf(refusal)).slice(0, 20);
  const end = from?.findIndex(({ kind }, index) => index > 0 && kind === 'heading') ?? -1;
  if (end !== -1) from?.splice(end);
  return { verdicts, findings, outcomes, objection: from?.map(({ text }) => text).join('\n') };
}
