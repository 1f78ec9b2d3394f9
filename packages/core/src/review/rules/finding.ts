// Findings and their severities, and those that a report or a reply lists in prose.

import { type Line, saysNothing } from '../../markdown/statements.ts';
import { SEVERITIES } from '../../schema/rules/definition.ts';

/** How much a finding matters, most first. */
export type Severity = (typeof SEVERITIES)[number];

/** A fault that a reviewer or a QA service reported. */
export interface Finding {
  severity: Severity;
  message: string;
  file?: string;
  line?: number;
}

/** A finding of a review. One with a `label` needs a recorded decision. */
export type ReviewFinding = Finding & { label?: 'plan-mandated' | 'cannot-verify' | 'concern' };

export const blocks = ({ severity }: Finding): boolean => severity === 'critical' || severity === 'important';

const SYNONYMS: Record<Severity, readonly string[]> = {
  critical: ['critical', 'blocker', 'p0', 'p1'],
  important: ['important', 'major', 'p2'],
  minor: ['minor', 'warning', 'p3'],
  suggestion: ['suggestion', 'nit'],
};

/** Reads any of the words that review tools use for a severity. */
export const severityOf = (word: string): Severity | undefined =>
  SEVERITIES.find((severity) => SYNONYMS[severity].includes(word.normalize('NFKC').trim().toLowerCase()));

const LOOSE_WORDS: Record<Severity, RegExp> = {
  critical: /^(?:blockers|blocking|must.fix|high|[ck]r[ií]ti(?:c[oa]|que|sch)|严重|致命)$/i,
  important: /^(?:medium|should.fix|importante|重要)$/i,
  minor: /^(?:low|warnings|extra|次要|轻微)$/i,
  suggestion: /^(?:suggestions|recommendations|nits|nitpicks?|info|建议)$/i,
};

/** Reads more words than `severityOf`, since a model is not held to a wire format. */
export const ratingOf = (word: string): Severity | undefined =>
  severityOf(word) ?? SEVERITIES.find((severity) => LOOSE_WORDS[severity].test(word.trim()));

/** A finding in prose. Its severity is `unknown` when it has a finding's form and no word that we know. */
export interface ListedFinding extends Omit<Finding, 'severity'> {
  severity?: Severity | 'unknown';
  label?: 'cannot-verify' | 'out-of-scope';
  opener: Line;
}

type Rating = Pick<ListedFinding, 'severity' | 'label'>;

const AT = String.raw`([\p{L}\d_./@-]{1,200}):L?(\d{1,9})`;
const PLACE = new RegExp(String.raw`(?<![\p{L}\d_./@-])(?=[\d_@-]{0,200}[\p{L}./])(?=[^\s:]{0,200}[./])${AT}`, 'u');
const OPENS_WITH_PLACE = new RegExp(String.raw`^[^\w✅]{0,3}(\p{L}{1,20}: )?${AT}\W{0,2} [-–—] `, 'u');
const TITLE = /^\P{L}{0,6}(p\d|[\p{L} -]{1,40}?)(?: ?(?:issues?|findings?|问题))?(?: ?\([^()]{0,40}\))?[ :]{0,2}$/iu;
const LIST = /\b(?:issues|findings|problems|concerns|bugs|defects|breakage)\b|问题/i;
const NO_LIST = /\b(?:strengths|summary|assessment|verdicts?|compliance|review)\b|优点|结论/i;
const TAG =
  /^[^\p{L}[(【]{0,8}(?:\[ ?\] )?(?:[[(【] ?(p\d|[\p{L}\p{M} -]{1,24}?) ?[\])】](?![([])|(p\d)\b|(\p{L}{2,20})(?: issues?)? ?(?:\([^()]{0,40}\) ?)?(?::|\||[–—]|- ))(.*)/iu;
const NO_TAG = /^(?:[a-z]|ok|pass(?:ed)?|done|fixed|resolved|addressed|verified|note|通过)$/i;
const INLINE = /(?:[([]|severity:? |\| )(p\d|\p{L}{2,20})(?=[)\],.]| \||$)/giu;
const RATED =
  /^severity: (\p{L}+)|\((critical|blocker|important|major)\)\W{0,2}$|\b(?:found|is|are) (?:an?|one|two|[1-9]) (critical|blocking|important|major) \w|^new (problem|issue|bug)s?: (?!none)/iu;
const UNVERIFIED = /^\P{L}{0,4}(?:(?:cannot|can.?t|could not|unable to) verify(?: from (?:the )?diff)?|无法验证)(.*)/iu;
const GAP =
  /^(?:❌ ?)?(?:missing|misunderstood|issues(?: found)?|findings):(.*)|^❌(?! ?(?:not |non.?)(?:spec )?compliant\W*$)(.*)/iu;

/** What a title says of the findings under it. Undefined when it announces none. */
function listOf({ plain, kind, text }: Line): Rating | undefined {
  const title = kind === 'row' || kind === 'quote' ? undefined : TITLE.exec(plain)?.[1];
  if (title === undefined || saysNothing(plain)) return undefined;
  if (UNVERIFIED.test(title)) return { label: 'cannot-verify' };
  if (/^out.of.scope(?: observations)?$/i.test(title)) return { label: 'out-of-scope' };
  const isTitle = kind === 'heading' || /[:*]$/.test(text);
  const severity = ratingOf(title);
  return severity ? { severity } : isTitle && LIST.test(plain) && !/verdict/i.test(plain) ? {} : undefined;
}

/** How a line marks itself as a finding, wherever it stands, and what it then says. */
function markOf({ plain, kind }: Line, isInList: boolean): (Rating & { rest: string }) | undefined {
  const [, bracketed, numbered, labelled, rest = ''] = TAG.exec(plain) ?? [];
  const severity = ratingOf(bracketed ?? numbered ?? labelled ?? '');
  if (severity) return { severity, rest };
  if (bracketed && !NO_TAG.test(bracketed) && !/^\P{L}*\(/u.test(plain)) return { severity: 'unknown', rest };
  const word = RATED.exec(plain)?.slice(1).find(Boolean);
  if (word && !isInList) return { severity: ratingOf(word) ?? 'unknown', rest: plain };
  const doubt = UNVERIFIED.exec(plain) ?? (isInList ? null : /^⚠(.*)/.exec(plain));
  if (doubt) return { label: 'cannot-verify', rest: doubt[1] ?? '' };
  const gap = kind === 'heading' ? null : GAP.exec(plain);
  return gap ? { rest: gap[1] ?? gap[2] ?? '' } : undefined;
}

/** Whether a line goes on with the finding that `opener` started. */
function continues(opener: Line, line: Line): boolean {
  if (line.kind === 'heading') return false;
  if (line.kind === 'code' || line.kind === 'quote' || opener.kind === 'heading' || line.depth > opener.depth)
    return true;
  const isBold = (one: Line): boolean => one.kind === 'text' && one.text.startsWith('**');
  if (isBold(opener)) return !isBold(line);
  return line.kind === 'text' && !(opener.kind === 'text' && PLACE.test(line.text));
}

function raise(finding: Rating, words: readonly Rating['severity'][]): void {
  finding.severity = [...SEVERITIES, 'unknown' as const].find((one) => one === finding.severity || words.includes(one));
}

/** The part of a text that a title opens. `list` is absent where it announces no findings. */
interface Section {
  title?: Line;
  list?: Rating;
  lines: Line[];
}

function sectionsOf(lines: readonly Line[], verdictLines: ReadonlySet<Line>): Section[] {
  let part: Section = { lines: [] };
  const parts = [part];
  for (const line of lines) {
    const named = listOf(line);
    const isInList = part.list && (line.kind === 'heading' ? titlesFinding(part, line) : line.kind === 'item');
    // Inside a list, "Two bugs in the parser" is a finding and no title.
    const list = isInList && !named?.severity && !named?.label ? undefined : named;
    const closesList = part.list && line.kind === 'text' && line.depth === 0 && verdictLines.has(line);
    const isEnd = line.kind === 'heading' ? !isInList : closesList;
    if (list || (isEnd && !markOf(line, true)?.severity)) {
      part = { title: line, list, lines: [] };
      parts.push(part);
    } else part.lines.push(line);
  }
  return parts;
}

/** Models also give each finding a heading, at times of its severity's own level. */
function titlesFinding({ title, list, lines: [first] }: Section, { depth, plain }: Line): boolean {
  if (!list || title?.kind !== 'heading' || title.depth === 1 || NO_LIST.test(plain)) return false;
  return (
    depth > title.depth ||
    (depth === title.depth && list.severity !== undefined && (!first || first.kind === 'heading'))
  );
}

/** Outside a list, a line needs a finding's form. Where a review praises, a place alone is not that form. */
function isListed(
  { title, list, lines: [first] }: Section,
  { kind, text }: Line,
  form: RegExpExecArray | null,
): boolean {
  if (!list)
    return (
      form !== null &&
      (form[1] !== undefined || !NO_LIST.test(title?.kind === 'heading' ? title.plain.slice(0, 400) : ''))
    );
  const isRemark = /[:|]$/.test(text) || (first?.kind !== 'code' && saysNothing(first?.plain.slice(0, 400) ?? ''));
  return kind === 'item' || kind === 'row' || !isRemark || PLACE.test(text);
}

function findingsOf(part: Section, verdictLines: ReadonlySet<Line>): ListedFinding[] {
  const { list } = part;
  const found: ListedFinding[] = [];
  let open: ListedFinding | undefined;
  for (const line of part.lines) {
    const { plain, kind, depth, text } = line;
    const mark = markOf(line, list !== undefined);
    const isNested = open && kind !== 'heading' && open.opener.kind !== 'heading' && depth > open.opener.depth;
    const isNothing = kind !== 'code' && kind !== 'heading' && saysNothing(mark?.rest ?? plain);
    if (!isNested && (isNothing || (verdictLines.has(line) && !mark))) {
      if (isNothing && !mark && open?.opener.kind === 'heading' && open.message === open.opener.text) found.pop();
      open = undefined;
    } else if (open && (isNested || (!mark && continues(open.opener, line) && (list || kind === 'code')))) {
      open.message += `\n${text}`;
      if (!isNothing && mark?.severity !== 'unknown') raise(open, [mark?.severity]);
    } else {
      const form = OPENS_WITH_PLACE.exec(text.replace(/[*`]/g, ''));
      open =
        mark || isListed(part, line, form)
          ? { message: text, opener: line, label: list?.label ?? mark?.label }
          : undefined;
      if (!open) continue;
      raise(open, [list?.severity, mark?.severity, list && form ? 'unknown' : undefined]);
      found.push(open);
    }
    if (open)
      raise(
        open,
        Array.from(plain.matchAll(INLINE), ([, word = '']) => severityOf(word)),
      );
  }
  return found;
}

/** Each line that marks itself as a finding, and all that stands under a title which announces findings. */
export const findingsIn = (lines: readonly Line[], verdictLines: ReadonlySet<Line>): ListedFinding[] =>
  sectionsOf(lines, verdictLines)
    .flatMap((part) => findingsOf(part, verdictLines))
    .map((finding) => {
      const [, file, line] = PLACE.exec(finding.message) ?? [];
      return file ? { ...finding, file, line: Number(line) } : finding;
    });
