// Reads which capabilities a proposal says that it changes.

import { splitLines } from '../../base/text.ts';
import { scan } from '../../markdown/scan.ts';

const BULLET =
  /^\s{0,1}(?:[-*+]|\d+[.)])\s+[*_]*(?:`([^`\s<>]+)`|([\p{L}\p{N}]+(?:[-/][\p{L}\p{N}]+)+)[*_]*\s*(?:[:：]|$))/u;

/** The names that start the bullets under a heading about capabilities, each with its line. */
export function namedCapabilities(text: string): { capability: string; line: number }[] {
  const { headings, verbatim } = scan(text);
  const hidden = new Set(
    verbatim.flatMap(({ start, end, line }) =>
      splitLines(text.slice(start, end))
        .map((_, i) => line + i)
        .slice(start === 0 || /[\r\n]/.test(text[start - 1] ?? '') ? 0 : 1),
    ),
  );
  const byLine = new Map(headings.map((heading) => [heading.line, heading]));
  let level = 0;
  let isListing = false;
  return splitLines(text).flatMap((content, i) => {
    const heading = byLine.get(i + 1);
    if (heading && heading.level <= level) level = 0;
    if (heading && !level && /capabilit|能力/i.test(heading.title)) level = heading.level;
    if (heading) isListing = level > 0 && !/unchanged|unaffected|\bnot\b/i.test(heading.title);
    const [, quoted, plain] = (isListing && !hidden.has(i + 1) && BULLET.exec(content)) || [];
    const capability = quoted ?? plain;
    return capability && !/^(?:none|n\/a)$/i.test(capability) ? { capability, line: i + 1 } : [];
  });
}
