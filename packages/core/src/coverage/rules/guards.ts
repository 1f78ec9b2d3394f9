// The guards on a change's scenarios, and the facts that they read.

import { error, warning } from '../../base/report.ts';
import type { Diagnostic } from '../../base/result.ts';
import { clip } from '../../base/text.ts';
import { type CheckFact, unfresh } from '../../proofs/rules/guards.ts';
import { noArguments } from '../../schema/rules/guard-arguments.ts';
import { builtInGuard, type Need, needing, type Unmet } from '../../workflow/rules/guard.ts';
import type { CoverageStatus, ScenarioCoverage } from '../types.ts';
import { testId, withoutParameters } from './test-id.ts';

/** How a change's scenarios stand with their tests. */
export interface CoverageFact {
  /** Each with the `file` and `line` of its title. */
  scenarios: (ScenarioCoverage & { file?: string; line?: number })[];
  /** The checks with a report that have yet to pass on this source. */
  due: CheckFact[];
  /** Why a report of the last run could not be used. */
  unread: Diagnostic[];
}

export const noCoverage = (): CoverageFact => ({ scenarios: [], due: [], unread: [] });

/** The facts that test reports give to guards. */
export interface CoverageFacts {
  /** The `scenarios` that the change touches, each with its `status` and `tests`. There are none in a project with no `reports`. */
  coverage: CoverageFact;
  /** Notes for the person who approves the archive: the reasons given for links, the exemptions, and the bound tests that have gone or are skipped. */
  testNotes: Diagnostic[];
}

type Row = CoverageFact['scenarios'][number];

const FIXES: Partial<Record<CoverageStatus, (row: Row) => string>> = {
  untested: ({ requirement, scenario }) =>
    `Write a test named "${clip(requirement)}: ${clip(scenario)}", or link one that shows it (linkTest, or the tool "coverage"). Only the user can exempt a scenario.`,
  failed: () => 'Mend the cause, and run the checks again.',
  skipped: () => 'Have the report show it as passed, and run the checks again.',
  suspect: () => 'Bring the test up to the new text. If it fits as it is, link it again, with your reason.',
};

const about = ({ scenario, requirement }: Row): string => `The scenario "${clip(scenario)}" of "${clip(requirement)}"`;

function testOf({ capability, requirement, scenario, status, tests }: Row): Need {
  const passing = status === 'failed' ? undefined : tests.find(({ outcome }) => outcome === 'passed');
  return { kind: 'test', capability, requirement, scenario, test: passing && withoutParameters(testId(passing)) };
}

export const untested = (row: Row): Diagnostic =>
  error('scenario-untested', `${about(row)} is not proved. ${row.why}`, {
    file: row.file,
    line: row.line,
    fix: FIXES[row.status]?.(row),
  });

const needingTest = (row: Row): Unmet => ({ ...needing(testOf(row), untested(row)), mayAddSource: true });

export const isUnproved = ({ edit, status }: Row): boolean =>
  Boolean(edit) && status !== 'passed' && status !== 'exempt';

/** What must be done before a run can say anything. */
function beforeJudging({ scenarios, due, unread }: CoverageFact): Unmet[] {
  const waiting = scenarios.filter(({ edit, status }) => edit && status !== 'exempt');
  if (waiting.length === 0) return [];
  const checks = unfresh(due);
  const cause = checks[0] ?? unread[0];
  if (!cause) return [];
  const { file, line } = waiting[0] as Row;
  const message = `No passing run shows the ${waiting.length === 1 ? 'scenario' : `${waiting.length} scenarios`} that this change adds or alters.`;
  const summary: Unmet = {
    ...cause,
    ...error('scenario-untested', message, { file, line, fix: cause.fix }),
    mayAddSource: true,
  };
  return [...(checks.length > 0 ? checks : unread), summary];
}

const scenariosTested = builtInGuard({
  args: noArguments,
  reads: ['coverage', 'testNotes'],
  judge({ coverage, testNotes }) {
    const first = beforeJudging(coverage);
    const unproved = coverage.scenarios.filter((row) => isUnproved(row) && (!first[0] || row.status === 'failed'));
    const flaky = coverage.scenarios.flatMap((row) =>
      row.tests.flatMap(({ flaky, name }) =>
        flaky && row.edit
          ? warning('test-flaky', `${about(row)} has a test that passed only when tried again: "${clip(name)}".`, {
              file: row.file,
              line: row.line,
              fix: 'Find what makes it fail at times.',
            })
          : [],
      ),
    );
    return [...first, ...unproved.map(needingTest), ...flaky, ...testNotes];
  },
});

const testFirst = builtInGuard({
  args: noArguments,
  reads: ['coverage'],
  judge({ coverage }) {
    const added = coverage.scenarios.filter(({ edit }) => edit === 'added');
    const first = beforeJudging({ ...coverage, scenarios: added });
    if (first.length > 0) return first;
    return added.flatMap((row) => {
      if (isUnproved(row)) return needingTest(row);
      if (row.red || row.reason) return [];
      const { file, line } = row;
      const fix =
        'Do not break working code to see it fail. Link the test with your reason why it passed at once (linkTest, or the tool "coverage"), which the reviewer and the user will see.';
      const message = `${about(row)} has no test that was seen to fail in this change.`;
      return needing(testOf(row), error('test-never-failed', message, { file, line, fix }));
    });
  },
});

export const coverageGuards = {
  /** Passes when each scenario that the change adds or alters has a passing test and no failing one. It always passes in a project with no `reports`. */
  'scenarios-tested': scenariosTested,
  /** Passes when each added scenario has a test that failed before it passed, or a recorded reason why it did not. It always passes in a project with no `reports`. */
  'test-first': testFirst,
};
