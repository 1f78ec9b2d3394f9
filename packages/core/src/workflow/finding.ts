import { splitLines } from '../base/text.ts';
import { proseOf } from '../markdown/prose.ts';
import { scan } from '../markdown/scan.ts';

/** How much a finding matters, most first. */
export type Severity = 'critical' | 'important' | 'minor' | 'suggestion';

export const SEVERITIES: readonly Severity[] = ['critical', 'important', 'minor', 'suggestion'];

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
  /^[\s>#|*_`+-]*(?:\d+[.)][\s*_`]*)?(?:\[ ?\][\s*_`]*)?([[(【]?) ?([a-z]+|p\d) ?([\])】]?)[*_`]*\s*([:|–—-]?)[\s*_`]*(\S.*)$/i;
const PLACE = /^([^\s:`]+):(\d+)`?[\s:–—-]*(.*)$/;
const NOTHING = /^(?:none(?: found)?|no (?:findings|issues)|n\/a|0|无)[\s.。|*_]*$/i;

/** The findings of a report that lists them as `- [P1] path:line - problem`. */
export function labelledFindings(report: string): Finding[] {
  return splitLines(proseOf(report, scan(report), 0, report.length)).flatMap((line) => {
    const [, , label = '', closer, separator, rest = ''] =
      LABELLED.exec(line.slice(0, 2000).normalize('NFKC').replace(/\s+/g, ' ')) ?? [];
    const severity = closer || separator || /\d/.test(label) ? severityOf(label) : undefined;
    if (!severity || NOTHING.test(rest)) return [];
    const [, file, lineNumber, message] = PLACE.exec(rest) ?? [];
    return [file ? { severity, message: message ?? '', file, line: Number(lineNumber) } : { severity, message: rest }];
  });
}
