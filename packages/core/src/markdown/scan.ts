// Finds the block structure of Markdown: headings, list items, dividers, fences and comments.

/** Whole lines of the source. `end` is before the last line's line end. */
export interface Span {
  start: number;
  end: number;
  /** The first line, counted from 1. */
  line: number;
}

export interface Heading extends Span {
  level: number;
  title: string;
  /** `plain` is `#` style at column 0, the only form that every tool reads. */
  form: 'plain' | 'indented' | 'underlined';
}

/** A run of lines in which nothing is structure. */
export interface Verbatim extends Span {
  kind: 'fence' | 'comment' | 'front-matter';
}

export interface ListItem extends Span {
  /** In columns. */
  indent: number;
  /** The offset of the text after the marker. */
  textStart: number;
}

/** A fence that holds, or may hold, fences of its own length. */
export interface Nest extends Span {
  /** False when the span can be read as inside the fence or outside it. It may then go on to the next fence. */
  isSure: boolean;
}

/** The block structure of a document. Each list is in source order. */
export interface Outline {
  headings: Heading[];
  verbatim: Verbatim[];
  dividers: Span[];
  /** The first line of each list item. Filled only on request. */
  items: ListItem[];
  /** Lines that start with `#` or a fence's characters, which Markdown reads as plain text. */
  lookalikes: Span[];
  /** A fence or comment that never closes. Its opener is read as text, so that nothing after it is hidden. */
  unclosed: Verbatim[];
  /** Filled only on request. */
  nests: Nest[];
}

const TAB = 9;
const LF = 10;
const SPACE = 32;
const HASH = 35;
const STAR = 42;
const PLUS = 43;
const DASH = 45;
const LESS = 60;
const EQUALS = 61;
const GREATER = 62;
const UNDERSCORE = 95;
const BACKTICK = 96;
const TILDE = 126;

const isBlank = (code: number): boolean => code === SPACE || code === TAB;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** A position on one line. It moves forward only, and finds each line end once. */
class Cursor {
  line = 0;
  start = 0;
  end = 0;
  /** The first character that is not a space or tab, and its column. */
  first = 0;
  indent = 0;
  private next: number;
  private nextLf = -1;
  private nextCr = -1;

  constructor(private readonly text: string) {
    this.next = text.charCodeAt(0) === 0xfeff ? 1 : 0;
  }

  advance(): boolean {
    const { text, next: start } = this;
    if (start >= text.length) return false;
    if (text.charCodeAt(start) === LF) this.nextLf = start;
    else if (this.nextLf < start) this.nextLf = (text.indexOf('\n', start) + 1 || text.length + 1) - 1;
    if (this.nextCr < start) this.nextCr = (text.indexOf('\r', start) + 1 || text.length + 1) - 1;
    const end = Math.min(this.nextLf, this.nextCr);
    this.next = end === this.nextCr && this.nextLf === end + 1 ? end + 2 : end + 1;
    let first = start;
    let indent = 0;
    for (; first < end; first++) {
      const code = text.charCodeAt(first);
      if (code === SPACE) indent++;
      else if (code === TAB) indent += 4 - (indent % 4);
      else break;
    }
    this.line++;
    this.start = start;
    this.end = end;
    this.first = first;
    this.indent = indent;
    return true;
  }

  copy(): Cursor {
    return Object.assign(new Cursor(this.text), this);
  }
}

/**
 * The one Markdown scanner: a single pass over the lines that follows CommonMark's block rules. With `nests`, a fence
 * can hold others of its own length, as models write them when a plan quotes a file.
 */
export function scan(text: string, options: { items?: boolean; nests?: boolean } = {}): Outline {
  const outline: Outline = {
    headings: [],
    verbatim: [],
    dividers: [],
    items: [],
    lookalikes: [],
    unclosed: [],
    nests: [],
  };
  const endOfFence = options.nests ? nestingReader(outline.nests) : fenceEnd;
  let at = new Cursor(text);
  /** The column at which the outermost open list item's content starts, or 0 outside a list. */
  let listIndent = 0;
  /** A top-level paragraph can be underlined into a heading. One in a list or quote cannot. */
  let paragraph: 'none' | 'top' | 'nested' = 'none';
  let paragraphStart = 0;
  let paragraphLine = 0;
  /** An outermost item with no text ends at a blank line. */
  let emptyItemLine = -1;

  while (at.advance()) {
    const { start, end, line, indent } = at;
    let { first } = at;
    if (first === end) {
      if (line === emptyItemLine + 1) listIndent = 0;
      paragraph = 'none';
      continue;
    }
    const inList = listIndent > 0 && indent >= listIndent;
    let code = text.charCodeAt(first);
    if (indent > 3 && !inList) {
      if (code === HASH) outline.lookalikes.push({ start, end, line });
      // Indented code is more often a checklist that was pasted with its indent.
      const textStart = options.items ? afterMarker(text, first, end) : -1;
      if (textStart !== -1) outline.items.push({ start, end, line, indent, textStart });
      continue;
    }

    if (code === HASH) {
      const heading = indent < listIndent + 4 ? atxHeading(text, at) : undefined;
      if (heading) {
        outline.headings.push(heading);
        paragraph = 'none';
        if (!inList) listIndent = 0;
        continue;
      }
      outline.lookalikes.push({ start, end, line });
    } else if (
      paragraph === 'top' &&
      (code === EQUALS || code === DASH) &&
      restIsBlank(text, runEnd(text, first), end)
    ) {
      const title = text.slice(paragraphStart, start).trim();
      outline.headings.push({
        start: paragraphStart,
        end,
        line: paragraphLine,
        level: code === EQUALS ? 1 : 2,
        title,
        form: 'underlined',
      });
      paragraph = 'none';
      continue;
    } else if ((code === DASH || code === STAR || code === UNDERSCORE) && isDivider(text, first, end)) {
      const closer = line === 1 && code === DASH ? frontMatterEnd(text, at) : undefined;
      if (closer) {
        outline.verbatim.push({ kind: 'front-matter', start, end: closer.end, line });
        at = closer;
      } else if (!inList) {
        outline.dividers.push({ start, end, line });
        listIndent = 0;
      }
      paragraph = 'none';
      continue;
    }

    const textStart = afterMarker(text, first, end);
    if (textStart !== -1 && options.items) outline.items.push({ start, end, line, indent, textStart });
    // Only a list that starts at 1 may break into a paragraph.
    const isItem: boolean =
      textStart !== -1 &&
      (textStart === end || isBlank(text.charCodeAt(textStart - 1))) &&
      (paragraph !== 'top' || (textStart < end && (!isDigit(code) || /^0*1\D/.test(text.slice(first, textStart)))));
    if (isItem) {
      if (!inList) listIndent = indent + Math.max(2, textStart - first);
      if (!inList && textStart === end) emptyItemLine = line;
      first = textStart;
      code = text.charCodeAt(first);
    }

    const nested: boolean = inList || isItem;
    const kind =
      code === BACKTICK || code === TILDE
        ? fenceAt(text, first, end, outline, at)
        : code === LESS && text.startsWith('<!--', first)
          ? 'comment'
          : undefined;
    if (kind && !outline.unclosed.some((open) => open.kind === kind)) {
      const closer =
        kind === 'comment' ? commentEnd(text, at, first) : endOfFence(text, at, first, nested ? listIndent : 0);
      if (closer) {
        outline.verbatim.push({ kind, start: isItem ? first : start, end: closer.end, line });
        at = closer;
        paragraph = 'none';
        if (!nested) listIndent = 0;
        continue;
      }
      outline.unclosed.push({ kind, start, end, line });
    }

    if (nested) paragraph = first === end ? 'none' : 'nested';
    else if (code === GREATER) {
      paragraph = /^[> \t]*(?:$|#{1,6}(?:\s|$))/.test(text.slice(first, end)) ? 'none' : 'nested';
      listIndent = 0;
    } else if (paragraph === 'none') {
      paragraph = 'top';
      paragraphStart = start;
      paragraphLine = line;
      listIndent = 0;
    }
  }
  return outline;
}

function runEnd(text: string, from: number): number {
  const code = text.charCodeAt(from);
  let end = from + 1;
  while (text.charCodeAt(end) === code) end++;
  return end;
}

function skipBlanks(text: string, from: number, end: number): number {
  let position = from;
  while (position < end && isBlank(text.charCodeAt(position))) position++;
  return position;
}

const restIsBlank = (text: string, from: number, end: number): boolean => skipBlanks(text, from, end) === end;

function atxHeading(text: string, { start, end, line, first }: Cursor): Heading | undefined {
  const hashesEnd = runEnd(text, first);
  const level = hashesEnd - first;
  if (level > 6 || (hashesEnd < end && !isBlank(text.charCodeAt(hashesEnd)))) return undefined;
  let titleEnd = end;
  while (titleEnd > hashesEnd && isBlank(text.charCodeAt(titleEnd - 1))) titleEnd--;
  let closing = titleEnd;
  while (closing > hashesEnd && text.charCodeAt(closing - 1) === HASH) closing--;
  if (isBlank(text.charCodeAt(closing - 1))) titleEnd = closing;
  const title = text.slice(hashesEnd + 1, titleEnd).trim();
  return { start, end, line, level, title, form: first === start ? 'plain' : 'indented' };
}

function isDivider(text: string, first: number, end: number): boolean {
  const mark = text.charCodeAt(first);
  let marks = 0;
  for (let i = first; i < end; i++) {
    const code = text.charCodeAt(i);
    if (code === mark) marks++;
    else if (!isBlank(code)) return false;
  }
  return marks >= 3;
}

/** The offset of the text after a list marker, or -1. A box may follow with no space, as people type `-[ ]`. */
function afterMarker(text: string, first: number, end: number): number {
  const code = text.charCodeAt(first);
  let markerEnd = first + 1;
  if (isDigit(code)) {
    while (markerEnd < first + 9 && isDigit(text.charCodeAt(markerEnd))) markerEnd++;
    if (text[markerEnd] !== '.' && text[markerEnd] !== ')') return -1;
    markerEnd++;
  } else if (code !== DASH && code !== STAR && code !== PLUS) return -1;
  const textStart = skipBlanks(text, markerEnd, end);
  if (textStart > markerEnd || textStart === end) return textStart;
  return /^\s?\[/.test(text.slice(textStart, textStart + 2)) ? text.indexOf('[', textStart) : -1;
}

function fenceAt(text: string, first: number, end: number, outline: Outline, at: Cursor): 'fence' | undefined {
  const marksEnd = runEnd(text, first);
  if (marksEnd - first < 3) return undefined;
  if (text.charCodeAt(first) === TILDE || !text.slice(marksEnd, end).includes('`')) return 'fence';
  outline.lookalikes.push({ start: at.start, end, line: at.line });
  return undefined;
}

function fenceEnd(text: string, opener: Cursor, first: number, listIndent: number): Cursor | undefined {
  const marks = text.slice(first, runEnd(text, first));
  const column = opener.indent + first - opener.first;
  const at = opener.copy();
  // In CommonMark a fence ends with its list item. But people paste unindented code into a list, so
  // a closer that lines up with the opener still counts.
  let itemEnd: Cursor | undefined;
  let previous = listIndent > 0 ? opener.copy() : undefined;
  while (at.advance()) {
    if (at.first === at.end) continue;
    const closes = text.startsWith(marks, at.first) && restIsBlank(text, runEnd(text, at.first), at.end);
    // The search stops at the next fence, so that no line is searched twice.
    if (itemEnd && text.slice(at.first, at.end).includes(marks.slice(0, 3)))
      return closes && at.indent === column ? at : itemEnd;
    if (closes && at.indent <= (listIndent > 0 ? column : 0) + 3) return at;
    if (previous && !itemEnd) {
      if (at.indent < listIndent) itemEnd = previous;
      else previous = at.copy();
    }
  }
  return undefined;
}

/** A search that finds no closer reads the rest of the text, so only this many may. */
const MOST_UNPAIRED = 16;
const FENCE_LINE = /^(?:`{3}|~{3})/;
const QUOTES_MARKDOWN = /^[`~]+\s*(?:markdown|mdx?)\b/i;

const contentOf = (text: string, { first, end }: Cursor): string => text.slice(first, end).trimEnd();

/** Whether text, and not a blank line or a fence, stands straight below this line. */
function hasTextBelow(text: string, line: Cursor): boolean {
  const below = line.copy();
  return below.advance() && below.first < below.end && !FENCE_LINE.test(contentOf(text, below));
}

/** Whether a fence under this line is set off from it, as an opener is and a closer is not. */
const introduces = (above: string): boolean => /^$|[:：]\*{0,3}$/.test(above);

interface Pairing {
  /** Absent when the fences do not pair up. */
  closer?: Cursor;
  /** The first line that opens an inner fence with a language. */
  labelled?: number;
  /** Whether a bare fence was taken for an opener, by the lines round it. */
  isGuessed?: boolean;
}

/** Pairs the fences inside a fence like brackets, down to the line `last`. */
function pairFences(text: string, opener: Cursor, first: number, listIndent: number, last: number): Pairing {
  const deepest = (listIndent > 0 ? opener.indent + first - opener.first : 0) + 3;
  const open = [text.slice(first, runEnd(text, first))];
  const pairing: Pairing = {};
  const at = opener.copy();
  for (let above = contentOf(text, at); at.line < last && at.advance(); above = contentOf(text, at)) {
    const start = Math.max(at.first, afterMarker(text, at.first, at.end));
    if (at.indent > deepest || !text.startsWith(open.at(-1) as string, start)) continue;
    if (at.indent < listIndent) break;
    const marks = text.slice(start, runEnd(text, start));
    const label = text.slice(start + marks.length, at.end).trim();
    if (label !== '') {
      if (!/^[\p{L}{][^`]*$/u.test(label)) continue;
      pairing.labelled ??= at.line;
      open.push(marks);
    } else if (start > at.first || (introduces(above) && hasTextBelow(text, at))) {
      pairing.isGuessed = true;
      open.push(marks);
    } else if (open.pop() && open.length === 0) return { ...pairing, closer: at };
  }
  return pairing;
}

/** The text from a closer to the next fence, and whether that fence could itself be a closer. */
function stretchAfter(text: string, closer: Cursor): { end: number; mayClose: boolean } {
  const at = closer.copy();
  for (let above = ''; at.advance(); above = contentOf(text, at)) {
    const content = contentOf(text, at);
    if (FENCE_LINE.test(content)) return { end: at.start, mayClose: /^[`~]+$/.test(content) && !introduces(above) };
  }
  return { end: text.length, mayClose: false };
}

/** Ends a fence where its inner fences pair up, or else where CommonMark does. It notes each such fence in `nests`. */
function nestingReader(nests: Nest[]): typeof fenceEnd {
  let unpaired = 0;
  return (text, opener, first, listIndent) => {
    const plain = fenceEnd(text, opener, first, listIndent);
    if (!plain) return undefined;
    const isSpent = unpaired >= MOST_UNPAIRED;
    const { closer, labelled, isGuessed } = pairFences(
      text,
      opener,
      first,
      listIndent,
      isSpent ? plain.line : Infinity,
    );
    const { start, line } = opener;
    // A fence that ends with its list item has no closer to pair.
    const isClosed = plain.line > line && FENCE_LINE.test(contentOf(text, plain));
    if (!closer || !isClosed) unpaired++;
    else if (closer.line > plain.line) {
      nests.push({ start, end: closer.end, line, isSure: !isGuessed });
      return closer;
    }
    if ((labelled ?? Infinity) < plain.line || (isSpent && isGuessed)) {
      nests.push({ start, end: stretchAfter(text, plain).end, line, isSure: false });
    } else if (QUOTES_MARKDOWN.test(text.slice(first, opener.end)) && hasTextBelow(text, plain)) {
      const { end, mayClose } = stretchAfter(text, plain);
      if (mayClose) nests.push({ start: plain.start, end, line: plain.line, isSure: false });
    }
    return plain;
  };
}

function commentEnd(text: string, opener: Cursor, first: number): Cursor | undefined {
  const close = text.indexOf('-->', first + 2);
  if (close === -1) return undefined;
  const at = opener.copy();
  while (at.end < close) at.advance();
  return at;
}

function frontMatterEnd(text: string, opener: Cursor): Cursor | undefined {
  const at = opener.copy();
  let hasKey = false;
  while (at.advance()) {
    const content = text.slice(at.start, at.end).trimEnd();
    if (content === '---' || content === '...') return hasKey || at.line === 2 ? at : undefined;
    if (hasKey || content === '' || content.startsWith('#')) continue;
    if (!/^["']?[\p{L}_$][^:]*:(?:\s|$)/u.test(content)) return undefined;
    hasKey = true;
  }
  return undefined;
}
