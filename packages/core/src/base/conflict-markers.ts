// Finds the marker lines that git leaves in a file that it could not merge.

import { error } from './report.ts';
import type { Diagnostic } from './result.ts';
import { splitLines, stripBom } from './text.ts';

// A line of "=" alone may underline a heading, so only the outer markers count. A Markdown formatter
// makes a heading or a list's text of the first, and a quote of the last. A setting can make them longer.
const MARKER = /^(?:# | {2,4})?<{7}(?: |$)|^(?:>{7}|\|{7})(?: |$)|^(?:> ){7}\S/;
const [LONG_OPENER, LONG_CLOSER] = [/^<{8,} \S/, /^>{8,} \S/m];

export const mayHaveMarkers = (text: string): boolean =>
  // A search for one character is several times as fast, and rules most texts out.
  (text.includes('<') && text.includes('<<<<<<<')) ||
  (text.includes('>') && (text.includes('>>>>>>>') || text.includes('> > > > > > > ')));

/** An error with this code for the first marker on a line that is not exempt, or nothing. */
export function conflictMarkers(
  text: string,
  code: Parameters<typeof error>[0],
  { file, fix, isExempt }: { file?: string; fix?: string; isExempt?: (line: number, content: string) => boolean } = {},
): Diagnostic[] {
  if (!mayHaveMarkers(text)) return [];
  const hasLong = LONG_CLOSER.test(text);
  const isMarker = (content: string): boolean => MARKER.test(content) || (hasLong && LONG_OPENER.test(content));
  const line =
    splitLines(stripBom(text)).findIndex((content, i) => isMarker(content) && !isExempt?.(i + 1, content)) + 1;
  if (line === 0) return [];
  const usual = 'Finish the merge: keep the text that you want, and delete the marker lines.';
  return [error(code, 'This file holds git conflict markers.', { file, line, fix: fix ?? usual })];
}
