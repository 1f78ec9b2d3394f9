// Cuts a report or a reply into plain lines, and reads the verdicts that they state.

import { escapeRegExp, plainText } from '../base/text.ts';
import { withoutComments } from './prose.ts';
import { scan } from './scan.ts';

export interface Line {
  /** Counted from 1. */
  number: number;
  /** As written, less its heading or list marker. */
  text: string;
  /** Without emphasis, for matching. Empty for code. */
  plain: string;
  /** A `quote` may be another's words, so it can object and cannot pass. A table's head and front matter are such. */
  kind: 'heading' | 'item' | 'row' | 'text' | 'quote' | 'code';
  /** A heading's level; otherwise the indent. */
  depth: number;
}

const MARKER = /^(>[> ]*)?(?:(#{1,6})\s+(?:\d{1,3}[.)]\s+)?|([-*+•]|\d{1,3}[.)])\s+|(\|) *(?:\d+ *\|)?)?/;
const RULE = /^[\s|:=*_-]*$/;
const DECORATION = /[*`\\]|\ufe0f|\p{Cf}|<\/?(?:details|summary|b|strong)>/giu;

export const plainOf = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(DECORATION, '')
    .replace(/[\s_]+/g, ' ')
    .replace(/ ?\|? ?$/, '')
    .trim();

export function linesOf(document: string): Line[] {
  const whole = plainText(document);
  const blocks = new Map<number, string>();
  for (const { kind, line, start, end } of scan(whole).verbatim)
    for (const index of whole.slice(start, end).split('\n').keys()) blocks.set(line + index, kind);
  const written = whole.split('\n');
  let isInComment = false;
  return written.flatMap((raw, index): Line | [] => {
    const [number, block, indent] = [index + 1, blocks.get(index + 1), raw.length - raw.trimStart().length];
    if (block === 'fence') return { number, text: raw, plain: '', kind: 'code', depth: indent };
    let shown = withoutComments(isInComment ? `<!--${raw}` : raw).trim();
    isInComment = block === 'comment' && shown.includes('<!--');
    if (isInComment) shown = shown.slice(0, shown.indexOf('<!--'));
    if (RULE.test(shown)) return [];
    const [marker = '', quote, hashes, bullet, bar] = MARKER.exec(shown) ?? [];
    const below = written[number] ?? '';
    const isQuote =
      quote || block === 'front-matter' || (bar ? below.includes('|') && RULE.test(below) : !marker && indent > 3);
    const kind = isQuote ? 'quote' : hashes ? 'heading' : bullet ? 'item' : bar ? 'row' : 'text';
    const text = shown.slice(marker.length).trim();
    return { number, text, plain: plainOf(text), kind, depth: hashes?.length ?? indent };
  });
}

const NOTHING =
  /^[^\p{L}\d]{0,4}(?:none(?: that I (?:can|could) (?:see|find))?|nothing(?: blocking)?|I (?:did not|didn.t) find any|(?:everything |all )?looks good|0(?:, \p{L}+: 0)*, (?:minor|nits?|suggestions?): \d+|0(?:, \p{L}+: 0)+|n\/a|无|暂无|没有|no(?: (?:new|other|open|critical|important|minor|blocking|or)){0,4} (?:issues?|findings?|concerns?|breakage|problems?|observations?|questions?)|(?:no|0)(?=\W{0,9}$))(?: (?:were |was )?(?:found|identified|noted|observed|remaining|introduced|to report))?(?: in th(?:e|is) (?:fix )?diff)?(?:[^\p{L}\d]{0,9}$| ?(?:[.。(–—]|- )(.*))/iu;
const RESERVATION =
  /\b(?:but|except|however|(?:al)?though|beyond|besides|apart|aside|other than|only|still|yet)\b|[但除?]|:L?\d/i;

/** Whether a text says that there is nothing to list. A remark may follow, if it names no place and makes no exception. */
export function saysNothing(plain: string): boolean {
  const said = NOTHING.exec(plain);
  return said ? !RESERVATION.test(said[1] ?? '') : !/[\p{L}\d]/u.test(plain);
}

/** The words that a verdict may open with. */
export interface VerdictWords {
  pass: readonly string[];
  fail?: readonly string[];
}

/** One verdict. `passes` is undefined where it is unclear. */
export interface Statement {
  /** In lower case. Empty for a failing word that stands alone. */
  label: string;
  said: string;
  passes: boolean | undefined;
  /** The label's line, and the next if the verdict stands there. */
  lines: [Line, ...Line[]];
}

/** Labels that always introduce a verdict. The `LOOSE` ones can also introduce something else. */
const SURE = 'verdict|结论|spec compliance|task quality|ready (?:to|for) merge';
const LOOSE =
  'spec|quality|status|result|assessment|review|fix round|规[格范]符合[性度]|(?:任务|代码)质量|可以合并|评估';
const LABEL = new RegExp(
  String.raw`(?<![a-z])((?:(?:overall|final|my|spec|compliance|code|quality|review|verification) ){0,3}(?:(${SURE})|${LOOSE}))(?: ?\([^()]{0,60}\))? ?(?:$|[:?|=–—]{1,2}|- |(?=[✅❌]))`,
  'giu',
);
const REFUSALS =
  'fail(?:ed|s)?|rejected|needs? (?:fix(?:es)?|changes|work)|changes requested|non.?compliant|不通过|未通过';
const FAILS = `${REFUSALS}|not (?:yet |spec )?(?:approved|compliant|ready|pass(?:ed)?)|issues found|with fixes|findings remain open|partial|no|不符合|否`;
const ENDS = String.raw`(?= ?(?:$|[^\p{L}\d ?]|(?:with|for|because|due|before|if|once|after|pending) ))`;
const CONDITION =
  /^\W{0,4}(?:if|once|after|pending|provided|assuming|as (?:soon|long) as|unless|subject to|conditional|with (?:\w+ )?(?:fixes|changes|conditions))|\bexcept\b|\bbut\b.*\bmust\b/i;
/** A pass that says more in its sentence may be qualified, and no list of words can tell. */
const MORE = /[\p{L}\d❌?]/u;
const ALL_CLEAR = /\bno (?:issues|findings)(?: found)?/i;
/** Objections that need no label, wherever they stand in a line. */
const OBJECTION =
  /\b(?:do not|don.t|(?:should|must) not be) merged?\b|(?<!\b(?:no|nothing|none)\b.{0,40})\b(?:must be fixed|changes requested)\b|(?:^|\. )fix .{1,60} first\b|^tests?:.*\b[1-9]\d* fail/i;

function verdictReader({ pass: given, fail = [] }: VerdictWords) {
  const pass = given.includes('PASS') ? [...given, 'PASSED', '通过'] : given;
  const anyOf = (words: readonly string[]): string =>
    words
      .map((word) => escapeRegExp(plainOf(word)))
      .sort((a, b) => b.length - a.length)
      .join('|') || '(?!)';
  const opening = (words: string): RegExp => new RegExp(String.raw`^[^\p{L}\d❌]{0,6}(?:${words})`, 'iu');
  const passing = opening(`(?:${anyOf(pass)})${ENDS}|(?<=✅)${pass.includes('✅') ? '' : '(?!)'}`);
  const ownFailing = opening(`(?:${anyOf(fail)})(?![a-z])`);
  const failing = opening(`(?:${FAILS})${ENDS}|[❌✗✘]`);
  const shouted = new RegExp(`(?<![A-Z])(?:FAIL|${anyOf(fail.map((word) => word.toUpperCase()))})(?![A-Z])`);
  const alone = new RegExp(
    String.raw`(?:^|\|)[^\p{L}\d|]{0,4}(?:${REFUSALS}|${anyOf(fail)})[ .!]{0,2}(?:$|\|(?! ?0\b))`,
    'iu',
  );
  function read(said: string): boolean | undefined {
    const opener = passing.exec(said)?.[0];
    const isOwnWord = opener !== undefined && /\p{L}/u.test(opener);
    const other = said.split(/[|/]| or /i, 2)[1]?.trim() ?? '';
    if (ownFailing.test(said) || (!isOwnWord && failing.test(said)))
      return /^❌ ?\p{L}/u.test(said) && saysNothing(said) ? undefined : false;
    if (
      opener === undefined ||
      failing.test(other) ||
      ownFailing.test(other) ||
      shouted.test(said) ||
      said.includes('~~')
    )
      return undefined;
    const [rest = ''] = said.slice(opener.length).split(/\. (?!but|however)|。/i, 1);
    if (CONDITION.test(rest)) return false;
    return MORE.test(rest.replace(passing, '').replace(ALL_CLEAR, '')) ? undefined : true;
  }
  return {
    read,
    isRefusal: (plain: string): boolean => (alone.test(plain) && !passing.test(plain)) || OBJECTION.test(plain),
  };
}

/** A failure counts wherever it stands outside code. A pass must open a line or a sentence. */
export function verdictsIn(lines: readonly Line[], words: VerdictWords): Statement[] {
  const { read, isRefusal } = verdictReader(words);
  return lines.flatMap((line, index) => {
    const { plain, kind } = line;
    const stated = Array.from(plain.matchAll(LABEL)).flatMap(
      ({ 0: whole, 1: label = '', 2: sure, index: at }): Statement | [] => {
        const before = plain.slice(Math.max(0, at - 12), at);
        const opens = kind !== 'quote' && (sure ? /^\P{L}*$|[.!;。|] ?$/u : /^\P{L}*$/u).test(before);
        const inline = plain.slice(at + whole.length, at + whole.length + 400).trim();
        const next = inline || !opens || lines[index + 1]?.kind === 'quote' ? undefined : lines[index + 1];
        const said = inline || next?.plain.slice(0, 400) || '';
        const passes = opens && before.includes('❌') ? false : read(said);
        const counts =
          passes === false
            ? opens || sure || kind === 'quote' || /^\S*FAIL/.test(said)
            : opens && (passes || (sure && inline));
        return counts
          ? { label: label.toLowerCase(), said, passes, lines: next && passes !== undefined ? [line, next] : [line] }
          : [];
      },
    );
    const isBare =
      kind !== 'heading' && kind !== 'quote' && !stated.some(({ passes }) => passes === false) && isRefusal(plain);
    return isBare ? [...stated, { label: '', said: plain, passes: false, lines: [line] as [Line] }] : stated;
  });
}
