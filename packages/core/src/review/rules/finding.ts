// Findings and their severities, and those that a report lists by label.

import { splitLines } from '../../base/text.ts';
import { proseOf } from '../../markdown/prose.ts';
import { scan } from '../../markdown/scan.ts';
import { SEVERITIES } from '../../schema/rules/definition.ts';

/** How much a finding matters, most first. */
export type Severity = (typeof SEVERITIES)[number];

/** A fault that a reviewer or a QA service reported. */
export interface Finding {
  severity: Severity;
  message: string;
  file?: string;
  line?: number;
}

const SYNONYMS: Record<Severity, readonly string[]> = {
  critical: ['critical', 'blocker', 'p0', 'p1'],
  important: ['important', 'major', 'p2'],
  minor: ['minor', 'warning', 'p3'],
  suggestion: ['suggestion', 'nit'],
};

/** Reads any of the words that review tools use for a severity. */
export const severityOf = (word: string): Severity | undefined =>
  SEVERITIES.find((severity) => SYNONYMS[severity].includes(word.normalize('NFKC').trim().toLowerCase()));

// A bullet, a heading, a table row or a bare line that opens with a label, as in `- **[P1]** text` or `P1: text`.
const LABELLED =
  /^[ >#|*_`+-]*(?:\d+[.)][ *_`]*)?(?:\[ ?\][ *_`]*)?[[(【]? ?(p\d|[a-z]+)\b ?([\])】]?)[*_` ]*([:|–—-]?)[ *_`]*(.*)$/i;
const PLACE = /^`?([^\s:`]+):(\d+)`?[\s:–—-]*(.*)$/;
const NOTHING = /^(?:none(?: found)?|no (?:findings|issues)|n\/a|0|无|)[ .。|*_]*$/i;
const BULLET = /^(?:[-*+]|\d+[.)]) /;
const LABEL_LENGTH = 400;

/** The findings of a report that lists them as `- [P1] path:line - problem`, or as bullets under a severity's heading. */
export function labelledFindings(report: string): Finding[] {
  let section: Severity | undefined;
  return splitLines(proseOf(report, scan(report), 0, report.length)).flatMap((raw) => {
    const line = raw.normalize('NFKC').replace(/\s+/g, ' ').trimEnd().slice(0, LABEL_LENGTH);
    const [, label = '', closer, separator, rest = ''] = LABELLED.exec(line) ?? [];
    const own = closer || separator || /\d/.test(label) ? severityOf(label) : undefined;
    const isHeading = line.startsWith('#');
    const isGroupTitle = isHeading && /^(?:findings|issues|\(.*\))?$/i.test(rest);
    if (isHeading) section = isGroupTitle ? severityOf(label) : undefined;
    const severity = own ?? (BULLET.test(line) ? section : undefined);
    const text = own ? rest : line.replace(BULLET, '');
    if (!severity || isGroupTitle || NOTHING.test(text)) return [];
    const [, file, lineNumber, message = ''] = PLACE.exec(text) ?? [];
    return [file ? { severity, message, file, line: Number(lineNumber) } : { severity, message: text }];
  });
}
