// Finds the block structure of Markdown: headings, list items, dividers, fences and comments.

import { afterMarker, Cursor, DASH, isBlank, isDigit, restIsBlank, runEnd, STAR } from './cursor.ts';
import { fenceEnd, type Nest, nestingReader } from './fences.ts';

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

const HASH = 35;
const LESS = 60;
const EQUALS = 61;
const GREATER = 62;
const UNDERSCORE = 95;
const BACKTICK = 96;
const TILDE = 126;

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

function fenceAt(text: string, first: number, end: number, outline: Outline, at: Cursor): 'fence' | undefined {
  const marksEnd = runEnd(text, first);
  if (marksEnd - first < 3) return undefined;
  if (text.charCodeAt(first) === TILDE || !text.slice(marksEnd, end).includes('`')) return 'fence';
  outline.lookalikes.push({ start: at.start, end, line: at.line });
  return undefined;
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
