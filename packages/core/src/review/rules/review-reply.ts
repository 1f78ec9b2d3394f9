// Finds the verdicts and findings in a reviewer's reply.

import { defined } from '../../base/result.ts';
import { SEVERITIES } from '../../schema/rules/definition.ts';
import { type Finding, labelledFindings, type Severity, severityOf } from './finding.ts';
import { labelled, type ReplyLine, saysNothing, verdictOf } from './reply-lines.ts';

/** A finding of a review. One with a `label` needs a recorded decision. */
export type ReviewFinding = Finding & { label?: 'plan-mandated' | 'cannot-verify' | 'concern' };

export type Section =
  Severity | 'spec' | 'quality' | 'ready' | 'overall' | 'issues' | 'unverified' | 'outside' | 'judgements' | 'other';

const UNVERIFIED = '(?:cannot|can.?t|could not|unable to)[ -]verify(?: from (?:the )?diff)?|无法验证';
const OF_ISSUES = '(?: (?:issues?|findings?))?';
const LABELS = Object.entries({
  spec: 'spec(?:ification)?(?: compliance)?(?: verdict| review)?|规[格范]符合[性度]',
  quality: '(?:task |code )?quality(?: verdict| review| assessment)?|(?:任务|代码)质量',
  ready: 'ready (?:to|for) merge|可以合并',
  overall: '(?:overall |final )?(?:assessment|verdict|status|result)|fix round|结论|评估',
  issues: 'issues(?: found)?|findings|problems|new (?:breakage|issues|findings)(?: in the fix diff)?|问题',
  critical: `(?:critical|blockers?|blocking|high)${OF_ISSUES}|严重(?:问题)?`,
  important: `(?:important|major|medium)${OF_ISSUES}|重要(?:问题)?`,
  minor: `(?:minor|low)${OF_ISSUES}|次要(?:问题)?`,
  suggestion: '(?:advisory )?recommendations|suggestions?|nits?|nitpicks?|建议',
  unverified: UNVERIFIED,
  outside: 'out[ -]of[ -]scope(?: observations)?',
  judgements: 'findings? verdicts',
  other: 'strengths|summary|checks(?: run| made)?|优点',
}).map(([section, labels]) => ({ section: section as Section, after: labelled(labels) }));

const LISTS: readonly Section[] = [...SEVERITIES, 'issues', 'unverified', 'outside'];
const CANNOT_VERIFY = new RegExp(`^[^\\p{L}]{0,4}(?:${UNVERIFIED})`, 'iu');
const gap = labelled('missing|extra|misunderstood');
const detail = labelled(
  '(?:suggested |how to )?fix|files?|location|where|why(?: it matters)?|impact|problem|issue|severity|evidence',
);
/** Something extra, in a review that passes the spec all the same. */
const TOLERATED = /^extra\b[^❌]*$/iu;
const TROUBLE = /\b(?:issues|concerns|bugs|problems|defects|findings|risks|must fix|should fix)\b/i;
const BARE_VERDICT = /^\W*(?:issues found|(?:not |non.?)(?:spec )?compliant|fail(?:ed)?|or)?\W*$/i;
const MANDATED = /(?<!\bnot )(?:plan[ _-]mandated|mandated by the plan)|计划要求/i;
const TAGGED = /(?:[([]|severity:? |\| )(\w+)(?=[)\],.]| \||$)/gi;
const PLACE = /(?<![\w./@-])([\w./@-]*[./][\w@-]*[a-z][\w-]*):L?(\d{1,9})/i;

/** A review, sorted by what each line is part of. */
export interface SortedReview {
  /** A section that states both verdicts counts as a refusal. */
  verdicts: Partial<Record<Section, boolean>>;
  findings: ReviewFinding[];
  /** The lines that are part of no finding. */
  rest: { section: Section; line: ReplyLine }[];
}

interface Entry {
  section: Section;
  opener: ReplyLine;
  lines: string[];
  severities: Severity[];
}

const ownSeverities = (plain: string): Severity[] => [
  ...labelledFindings(plain.replace(/^[^\p{L}[(]{0,4}/u, '')).map(({ severity }) => severity),
  ...Array.from(plain.matchAll(TAGGED), ([, word = '']) => severityOf(word) ?? []).flat(),
];

/** Whether a line goes on with the finding that `opener` started. */
function continues(opener: ReplyLine, line: ReplyLine): boolean {
  if (line.kind === 'heading') return opener.kind === 'heading' && line.depth > opener.depth;
  const field = detail(line.plain);
  if (line.kind === 'quoted' || (field !== undefined && detail(opener.plain) === undefined)) return true;
  if (opener.kind === 'heading') return true;
  if (line.depth > opener.depth) return true;
  if (opener.kind === 'title') return line.kind !== 'title';
  const startsAnother = opener.text.startsWith('**') ? line.text.startsWith('**') : PLACE.test(line.plain);
  return line.kind === 'text' && (opener.kind !== 'text' || !startsAnother);
}

/** Text that might be a finding is one, and a finding without a severity is Important. */
export function sortReview(lines: readonly ReplyLine[]): SortedReview {
  const sorter = new Sorter();
  for (const line of lines) sorter.read(line);
  return { verdicts: sorter.verdicts, findings: sorter.entries.map(findingOf), rest: sorter.rest };
}

class Sorter {
  readonly verdicts: SortedReview['verdicts'] = {};
  readonly rest: SortedReview['rest'] = [];
  readonly entries: Entry[] = [];
  private section: Section = 'overall';
  /** The level of the section's heading, or 0 when a label opened it. */
  private level = 0;
  /** Whether the section has had no text yet. */
  private isFresh = true;
  /** Whether the section has said that it has nothing to list. */
  private isEmptied = false;
  private entry?: Entry;

  private get inList(): boolean {
    return LISTS.includes(this.section);
  }

  read(line: ReplyLine): void {
    if (line.kind === 'quoted') {
      if (this.entry) this.entry.lines.push(line.text);
      else if (this.inList && this.isFresh) this.open(this.section, line);
      return;
    }
    const { isFresh } = this;
    this.isFresh = false;
    const isInside = this.entry !== undefined && line.kind !== 'heading' && line.depth > this.entry.opener.depth;
    if (this.readLabel(line, isInside) || this.readMarked(line, isInside)) return;
    if (this.entry && (this.inList ? continues(this.entry.opener, line) : isInside)) {
      this.entry.lines.push(line.text);
      this.entry.severities.push(...ownSeverities(line.plain));
    } else if (this.endsSection(line, isFresh)) {
      this.enter(TROUBLE.test(line.plain) ? 'issues' : 'other', line);
    } else if (this.inList) this.readListed(line);
    else this.readProse(line, isFresh);
  }

  /** Under a severity, models also title each finding with a heading of the severity's own level. */
  private endsSection(line: ReplyLine, isFresh: boolean): boolean {
    if (line.kind !== 'heading' || line.depth > this.level || this.section === 'judgements') return false;
    const followsSuit = isFresh || (this.entry?.opener.kind === 'heading' && this.entry.opener.depth === line.depth);
    return !isFinding(line) && !(this.inList && line.depth === this.level && followsSuit);
  }

  /** A known label opens a section. A severity with text after it is one finding, and leaves the section as it was. */
  private readLabel(line: ReplyLine, isInside: boolean): boolean {
    const { plain, kind } = line;
    const label = LABELS.find(({ after }) => after(plain) !== undefined);
    if (!label) return false;
    const { section } = label;
    const value = label.after(plain) ?? '';
    const mark = /^[✅❌]/u.exec(plain)?.[0] ?? '';
    if (this.section === 'spec' && section === 'issues' && mark === '❌') return false;
    if (LISTS.includes(section) && value !== '') {
      if (saysNothing(value) || /^\d+\W*$/.test(value)) this.entry = undefined;
      else if (isInside && section === 'suggestion') this.entry?.lines.push(line.text);
      else this.open(this.section === 'outside' ? 'outside' : section, line);
      return true;
    }
    // Among findings, `- Quality: names are vague` is one of them, and `- Task quality: Approved` is not.
    const isListed =
      this.inList && (kind === 'item' || kind === 'row') && value !== '' && verdictOf(value) === undefined;
    if (isListed || (isInside && !LISTS.includes(section) && verdictOf(value) === undefined)) return false;
    this.enter(this.section === 'outside' && SEVERITIES.some((one) => one === section) ? 'outside' : section, line);
    this.vote(verdictOf(mark + value));
    if (value) {
      this.isFresh = false;
      this.rest.push({ section, line: { ...line, plain: value } });
    }
    return true;
  }

  /** A line that marks itself as a finding is one, in any section. */
  private readMarked(line: ReplyLine, isInside: boolean): boolean {
    const { plain } = line;
    if (CANNOT_VERIFY.test(plain) || (plain.startsWith('⚠') && !this.inList)) {
      if (!saysNothing(plain.replace(/^⚠(?:[^:]{0,30}:)?/u, '').trim())) this.open('unverified', line);
    } else if (!isInside && !this.inList && labelledFindings(plain).length > 0) this.open('issues', line);
    else if (this.section === 'spec' && this.verdicts.spec && TOLERATED.test(plain) && !saysNothing(gap(plain) ?? '')) {
      this.open('minor', line);
    } else if (this.section === 'spec' && isGap(line, this.verdicts.spec, isInside)) {
      this.vote(false);
      this.open('spec', line);
    } else return false;
    return true;
  }

  private readListed(line: ReplyLine): void {
    const isRemark = line.kind === 'text' && !isFinding(line) && (this.isEmptied || line.plain.endsWith(':'));
    this.entry = undefined;
    if (saysNothing(line.plain)) this.isEmptied = true;
    else if (!isRemark) this.open(this.section, line);
  }

  private readProse(line: ReplyLine, isFresh: boolean): void {
    // A tick beside one requirement is not the verdict, unless it opens the section.
    const verdict = verdictOf(line.plain);
    if (isFresh || verdict === false || /^\W*(?:spec )?[a-z]+\W*$/i.test(line.plain)) this.vote(verdict);
    this.entry = undefined;
    this.rest.push({ section: this.section, line });
  }

  private enter(section: Section, { kind, depth }: ReplyLine): void {
    this.section = section;
    this.level = kind === 'heading' ? depth : 0;
    this.isFresh = true;
    this.isEmptied = false;
    this.entry = undefined;
  }

  private open(section: Section, opener: ReplyLine): void {
    this.entry = { section, opener, lines: [opener.text], severities: ownSeverities(opener.plain) };
    this.entries.push(this.entry);
  }

  private vote(verdict: boolean | undefined): void {
    if (verdict !== undefined) this.verdicts[this.section] = verdict && this.verdicts[this.section] !== false;
  }
}

const isFinding = ({ plain }: ReplyLine): boolean => PLACE.test(plain) || ownSeverities(plain).length > 0;

function isGap({ plain, kind }: ReplyLine, verdict: boolean | undefined, isInside: boolean): boolean {
  const named = gap(plain);
  if (named !== undefined) return !saysNothing(named);
  if (plain.includes('❌')) return !BARE_VERDICT.test(plain);
  return verdict === false && kind === 'item' && !isInside && !plain.includes('✅') && !saysNothing(plain);
}

function findingOf({ section, lines, severities }: Entry): ReviewFinding {
  const message = lines.join('\n').trim();
  const stated = SEVERITIES.find((one) => one === section || severities.includes(one)) ?? 'important';
  const isMandated = MANDATED.test(message);
  const label = section === 'unverified' ? 'cannot-verify' : isMandated ? 'plan-mandated' : undefined;
  const [, file, line] = PLACE.exec(message.slice(0, 600)) ?? [];
  const place = file ? { file, line: Number(line) } : {};
  if (section === 'outside') return { severity: 'minor', message, ...place };
  const mustBlock = (label !== undefined || section === 'spec') && stated !== 'critical';
  return defined({ severity: mustBlock ? 'important' : stated, message, ...place, label });
}
