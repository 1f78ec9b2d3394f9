// Shows coverage as a Markdown table.

import { memoByText } from '../../base/memo.ts';
import { firstFew } from '../../base/text.ts';
import { literal } from '../../markdown/literal.ts';
import type { BoundTest, ScenarioCoverage } from '../types.ts';
import { testId } from './test-id.ts';

const MOST_TESTS = 3;
const RED = { failed: 'It failed first.', unreported: 'Weaker: the check failed before it could report this test.' };

function testsCell(tests: readonly BoundTest[]): string {
  const shown = firstFew(tests, MOST_TESTS, (test) => {
    const marks = [test.outcome !== 'passed' && test.outcome, test.flaky && 'flaky', test.by === 'link' && 'linked'];
    // Agents copy these names from the text, and in a cell that mark starts nothing.
    return (
      literal(testId(test)).replaceAll(' \\> ', ' > ') +
      (marks.some(Boolean) ? ` (${marks.filter(Boolean).join(', ')})` : '')
    );
  });
  return shown.join('; ');
}

function noteOf({ why, red, reason, by }: ScenarioCoverage): string {
  const said = reason && (by ? `Exempted by ${by}: ${reason}` : `The author's reason: ${reason}`);
  return [why, red && RED[red], said].filter(Boolean).join(' ');
}

export function coverageTable(scenarios: readonly ScenarioCoverage[]): string {
  const repeated = memoByText(literal);
  const rows = scenarios.map((row) => {
    const title = literal(row.scenario) + (row.edit ? ` (${row.edit})` : '');
    return `| ${repeated(row.capability)} | ${repeated(row.requirement)} | ${title} | ${row.status} | ${testsCell(row.tests)} | ${repeated(noteOf(row))} |\n`;
  });
  return `| Capability | Requirement | Scenario | Status | Tests | Note |\n|${' --- |'.repeat(6)}\n${rows.join('')}`;
}
