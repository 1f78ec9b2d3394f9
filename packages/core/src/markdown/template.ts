// Tells a document that someone wrote from a template that is still unfilled.

import { applyEdits, splitLines } from '../base/text.ts';
import { withoutComments } from './prose.ts';
import { scan } from './scan.ts';

// What is left of a template line without its placeholders: a heading, a marker, a box, a number, a bold label.
const SCAFFOLD = /^(?:#{1,6} .*|(?:[-*+]|\d+[.)])? ?(?:\[ ?\])? ?[\d.]* ?(?:\*\*[^*]*\*\*|Verify)?[ :`|-]*)$/;

/** Whether any line outside comments is more than a template's frame. */
export const hasProse = (text: string): boolean =>
  splitLines(withoutComments(text)).some(
    (line) =>
      line.length >= 400 ||
      !SCAFFOLD.test(
        line
          .replace(/<[^<>]*>/g, '')
          .replace(/\s+/g, ' ')
          .trim(),
      ),
  );

/** Whether a text is blank, or holds placeholder comments and nothing but the frame around them. */
export const isUnfilled = (text: string): boolean => (text.includes('<!--') ? !hasProse(text) : text.trim() === '');

/** Whether a file is unfilled, or is Markdown with nothing under its headings. */
export function isUnwritten(text: string, path: string): boolean {
  if (!/\.(?:md|markdown|mdx)$/i.test(path)) return isUnfilled(text);
  return isUnfilled(text) || !hasBody(text);
}

/** Front matter and dividers are part of the frame. */
function hasBody(text: string): boolean {
  // This spares a long task list a second scan.
  if (/^[-*+] \[[ x]\] /m.test(text.slice(0, 1024).split(/<!--|---/, 1)[0] as string)) return true;
  const { headings, verbatim } = scan(text);
  const frame = [...verbatim.filter(({ kind }) => kind === 'front-matter'), ...headings];
  const body = applyEdits(
    text,
    frame.map(({ start, end }) => ({ start, end, text: '' })),
  );
  return /[^\s#*_=|:>+-]/.test(withoutComments(body));
}

const squeezed = (text: string): string => withoutComments(text).replace(/\s+/g, '');
/** Whether a text says no more than its template, whatever its spacing and comments. */
export const isStillTemplate = (text: string, template: string): boolean =>
  text.length <= 2 * template.length + 16 && squeezed(text) === squeezed(template);
