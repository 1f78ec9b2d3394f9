// Cuts a reply into plain lines.

import { splitLines, stripBom } from '../../base/text.ts';
import { scan } from '../../markdown/scan.ts';

/** One line of a reply, with the decoration that models vary taken off. */
export interface ReplyLine {
  /** As written, less its heading or list marker. */
  text: string;
  /** The start of the line without emphasis, for matching. A table row's cells are joined by ` | `. */
  plain: string;
  /** `title` is a line that is bold from end to end. `quoted` is code, a comment or a quotation. */
  kind: 'heading' | 'title' | 'item' | 'row' | 'text' | 'quoted';
  /** A heading's level; otherwise the indent. */
  depth: number;
}

// Every pattern runs on `plain`, so this bound keeps them all linear in the reply.
const MATCHED_LENGTH = 600;
const MARKER = /^(?:(#{1,6})\s+(?:\d{1,3}[.)]\s+)?|([-*+•]|\d{1,3}[.)])\s+(?:\[[ x]\]\s+)?)/;
const RULE = /^[\s|:=*_-]*$/;

function withoutThinking(reply: string): string {
  const close = /^\s*<think(?:ing)?>/.test(reply) ? /<\/think(?:ing)?>/.exec(reply) : { index: 0, 0: '' };
  return close ? reply.slice(close.index + close[0].length) : '';
}

/** Takes the reply out of a Markdown fence that holds it all, or all but a line of introduction. */
function unwrapped(lines: string[]): string[] {
  const opener = lines.findIndex((line) => /^(?:`{3,}|~{3,})/.test(line));
  const before = lines.slice(0, Math.max(0, opener)).filter((line) => line.trim());
  const [, marks, language] = /^(`{3,}|~{3,}) ?(markdown|md|text)? ?$/.exec(lines[opener] ?? '') ?? [];
  const introduced = before.length === 1 && language !== undefined && /[:：] ?$/.test(before[0] ?? '');
  const wraps = marks && lines.at(-1)?.trim() === marks && (before.length === 0 || introduced);
  return wraps ? [...before, ...lines.slice(opener + 1, -1)] : lines;
}

/** A folded section's `<summary>` is its title. */
const withoutTags = (line: string): string =>
  /^\s{0,9}<\/?(?:details|summary)\b/i.test(line)
    ? line.replace(/<\/?(?:details(?: open)?|b|strong)>/gi, '').replace(/<\/?summary>/gi, '**')
    : line;

export function replyLines(reply: string): ReplyLine[] {
  const written = unwrapped(splitLines(withoutThinking(stripBom(reply)).trim()));
  const whole = written.join('\n');
  const quoted = new Set<number>();
  for (const { kind, line, start, end } of scan(whole).verbatim) {
    if (kind === 'front-matter') continue;
    for (const index of whole.slice(start, end).split('\n').keys()) quoted.add(line - 1 + index);
  }
  return written.flatMap((raw, index): ReplyLine[] => {
    const trimmed = withoutTags(raw).trim();
    const indent = raw.length - raw.trimStart().length;
    if (quoted.has(index) || trimmed.startsWith('>')) return [{ text: raw, plain: '', kind: 'quoted', depth: indent }];
    const isRow = trimmed.startsWith('|');
    const below = written[index + 1] ?? '';
    if (RULE.test(trimmed) || (isRow && below.includes('|') && RULE.test(below))) return [];
    const [marker = '', hashes, bullet] = MARKER.exec(trimmed) ?? [];
    const cells = isRow ? trimmed.split('|').map((cell) => cell.trim()) : [trimmed.slice(marker.length)];
    const text = cells.filter((cell) => cell && !(isRow && /^\d+$/.test(cell))).join(' | ');
    const plain = text
      .slice(0, MATCHED_LENGTH)
      .normalize('NFKC')
      .replaceAll('\\_', '_')
      .replace(/[*`]|\ufe0f|(?<![a-z\d])_|_(?![a-z\d])/gi, '')
      .replace(/\s+/g, ' ')
      .trim();
    const isTitle = /^\*\*[^*]+\*\*:?$/.test(text);
    const kind = hashes ? 'heading' : bullet ? 'item' : isRow ? 'row' : isTitle ? 'title' : 'text';
    return [{ text, plain, kind, depth: hashes?.length ?? indent }];
  });
}

/** Matches a line that opens with one of the labels, and gives what follows it. */
export function labelled(labels: string): (plain: string) => string | undefined {
  const pattern = new RegExp(
    String.raw`^[^\p{L}\d]{0,4}(?:\d\. )?(?:${labels})"?(?: ?\([^)]{0,60}\))? ?(?:$|[:?|=–—]+|- |(?=[✅❌]))(.*)`,
    'iu',
  );
  return (plain) => pattern.exec(plain)?.[1]?.trim();
}

const NOTHING =
  /^[^\p{L}\d]{0,4}(?:none(?: (?:found|identified|noted|observed|remaining|beyond|that)\b.*)?|nothing(?: to report| new| blocking)?|n\/a|0|no (?:(?:new|other|critical|important|minor|blocking|or|out-of-scope) ){0,4}(?:issues?|findings?|concerns?|breakage|problems?|observations?|items?)|无|没有)(?: (?:were |was )?(?:found|identified|noted|observed|introduced|detected))?(?: in the (?:fix )?diff)? ?(?:$|[.。,;!()\]✅–—]|- )/iu;

/** Whether the text only says that there is nothing to list. */
export const saysNothing = (plain: string): boolean =>
  plain === '' || (NOTHING.test(plain) && !/\b(?:but|except|however|apart from|other than)\b|但/i.test(plain));

const PASS =
  /^(?:✅|✔|✓|(?:(?:fully |spec[ -])?compliant|approved?|pass(?:ed|es)?|yes|ready(?: to merge)?|lgtm)(?= ?(?:$|[^\p{L} ?]|(?:with|for|if|once|after|pending) ))|(?:通过|批准|符合|是)(?!\p{L}))/iu;
const FAIL =
  /^(?:❌|✗|✘|(?:not (?:yet )?(?:spec[ -])?(?:approved|compliant|ready)|non[ _-]?compliant|needs?[ _](?:fix(?:es)?|changes|work)|changes[ _]requested|request changes|issues found|with fixes|rejected|fail(?:ed|s)?|partial(?:ly)?)\b|no(?= ?(?:$|[^\p{L} ]))|不通过|未通过|不符合|需要?修[改复]|否)/iu;
const CONDITION =
  /^[^.。;]{0,30}?(?:\b(?:if|once|after|pending|provided|assuming|unless|except|but [^;]{0,200}?(?:must|needs? to|ha(?:s|ve) to)|subject to|with (?:\w+ )?(?:fixes|changes)|needs fixes|not (?:approved|compliant|ready))\b|❌)/i;

/** Reads the verdict that opens a text. A copy of the template, with both answers in it, gives none. */
export function verdictOf(text: string): boolean | undefined {
  const [first = '', ...others] = text.split(/[|/]| or /i).map((part) => part.replace(/^[\s["'(<]+/, '').trim());
  const read = (part: string): boolean | undefined => {
    const words = part.replace(/^[✅✔✓] ?(?=.)/u, '');
    return FAIL.test(words) ? false : PASS.test(part) ? !CONDITION.test(part) : undefined;
  };
  const verdict = read(first);
  return others.some((other) => read(other) === !verdict) ? undefined : verdict;
}
