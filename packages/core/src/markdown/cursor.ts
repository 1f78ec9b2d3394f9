// Moves over the lines of Markdown, and over the marks on one line.

const TAB = 9;
const LF = 10;
const SPACE = 32;
const PLUS = 43;
export const STAR = 42;
export const DASH = 45;

export const isBlank = (code: number): boolean => code === SPACE || code === TAB;
export const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** A position on one line. It moves forward only, and finds each line end once. */
export class Cursor {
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

export function runEnd(text: string, from: number): number {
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

export const restIsBlank = (text: string, from: number, end: number): boolean => skipBlanks(text, from, end) === end;

/** The offset of the text after a list marker, or -1. A box may follow with no space, as people type `-[ ]`. */
export function afterMarker(text: string, first: number, end: number): number {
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
