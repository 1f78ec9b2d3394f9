// Finds where a code fence ends: as CommonMark has it, or where the fences inside it pair up.

import { afterMarker, type Cursor, restIsBlank, runEnd } from './cursor.ts';
import type { Span } from './scan.ts';

/** A fence that holds, or may hold, fences of its own length. */
export interface Nest extends Span {
  /** False when the span can be read as inside the fence or outside it. It may then go on to the next fence. */
  isSure: boolean;
}

export function fenceEnd(text: string, opener: Cursor, first: number, listIndent: number): Cursor | undefined {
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
export function nestingReader(nests: Nest[]): typeof fenceEnd {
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
