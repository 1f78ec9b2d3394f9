// Picks parts out of Markdown text, such as its prose and its front matter, and wraps text in a fence.

import { toLf } from '../base/text.ts';
import { type Outline, type Span, scan } from './scan.ts';

/** The index of the first span that starts at or after an offset. */
export function indexFrom(spans: readonly Span[], offset: number): number {
  let low = 0;
  let high = spans.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((spans[middle] as Span).start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const spansWithin = <T extends Span>(spans: readonly T[], start: number, end: number): T[] =>
  spans.slice(indexFrom(spans, start), indexFrom(spans, end));

export function withoutComments(text: string): string {
  let kept = '';
  let position = 0;
  for (let open = text.indexOf('<!--'); open !== -1; open = text.indexOf('<!--', position)) {
    const close = text.indexOf('-->', open + 2);
    if (close === -1) break;
    kept += text.slice(position, open);
    position = close + 3;
  }
  return position === 0 ? text : kept + text.slice(position);
}

/** The running text between two offsets, without fenced code and comments. */
export function proseOf(text: string, { verbatim }: Outline, start: number, end: number): string {
  let prose = '';
  let position = start;
  for (let i = indexFrom(verbatim, start); i < verbatim.length; i++) {
    const span = verbatim[i] as Outline['verbatim'][number];
    if (span.start >= end) break;
    if (span.kind === 'comment') continue;
    prose += text.slice(position, span.start);
    position = span.end;
  }
  return withoutComments(prose + text.slice(position, end)).trim();
}

/** The YAML between a document's opening `---` lines, and where it stands. */
export function frontMatterOf(text: string): { yaml: string; start: number; end: number } | undefined {
  if (!/^\ufeff?---/.test(text)) return undefined;
  const [span] = scan(text).verbatim;
  if (span?.kind !== 'front-matter') return undefined;
  const block = text.slice(span.start, span.end);
  const start = span.start + (/^.*(?:\r\n?|\n)/.exec(block)?.[0].length ?? 0);
  const end = span.start + Math.max(block.lastIndexOf('\n'), block.lastIndexOf('\r')) + 1;
  return { yaml: toLf(text.slice(start, end)), start, end };
}

/** Wraps text in a code fence that nothing inside it can close. */
export function fenced(text: string, language = ''): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}${text.endsWith('\n') ? '' : '\n'}${fence}`;
}
