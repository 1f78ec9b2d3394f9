// Links a scenario to a test, ends such a link, or exempts the scenario.

import { expectString } from '../base/error.ts';
import { error } from '../base/report.ts';
import { defined, refuse } from '../base/result.ts';
import { fold, suggest } from '../base/suggest.ts';
import { clip, oneLine, quoteSome } from '../base/text.ts';
import { logAlways } from '../changes/change-log.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Session } from '../store/session.ts';
import { bindForChange, coverageOfChange, lastRuns } from './read-coverage.ts';
import { allScenarios } from './read-scenarios.ts';
import { reportingChecks, requireReports } from './reporting.ts';
import type { Bound, Pair } from './rules/bind.ts';
import { type Edits, putLink, withRed } from './rules/edits.ts';
import { linkNow, outdatedMeaning } from './rules/judge.ts';
import { type Exemption, exemptionKey, type Link } from './rules/links.ts';
import { keyParts, namesOf, type SpecScenario, scenarioKey } from './rules/scenarios.ts';
import { testId } from './rules/test-id.ts';
import { suggester, testsNamed } from './rules/test-names.ts';
import { draftChangeTests, readChangeTests } from './stored/logs.ts';
import { readReds, readRun } from './stored/runs.ts';
import { findTestFiles } from './test-files.ts';
import type { ExemptOptions, LinkOptions, ScenarioCoverage, ScenarioTarget, TestResult } from './types.ts';

/** The capability and the requirement may be left out where the title is enough. The change's own scenarios come first. */
export async function findScenario(session: Session, change: ChangeWithState, target: ScenarioTarget) {
  expectString(target?.scenario, '"scenario"');
  requireReports(await reportingChecks(session, change));
  let found = await allScenarios(session, change);
  const wanted = keyParts({ ...target, capability: target.capability ?? '', requirement: target.requirement ?? '' });
  for (const [i, key] of (['capability', 'requirement', 'scenario'] as const).entries()) {
    if (!wanted[i] && key !== 'scenario') continue;
    const fitting = found.filter((one) => fold(keyParts(one)[i] ?? '') === fold(wanted[i] ?? ''));
    const fix = (): string => suggest(target[key] ?? '', new Set(found.map((one) => one[key])));
    if (fitting.length === 0)
      refuse(
        error('scenario-unknown', `No scenario has the ${i < 2 ? key : 'title'} "${clip(target[key] ?? '')}".`, {
          fix: fix(),
        }),
      );
    found = fitting;
  }
  const edited = found.filter(({ edit }) => edit);
  const [only, other] = (edited.length > 0 ? edited : found) as readonly [SpecScenario, ...SpecScenario[]];
  if (!other) return only;
  const isTwin = scenarioKey(only) === scenarioKey(other);
  const fix = isTwin ? 'Give each a title of its own.' : 'Give its "capability" and its "requirement" too.';
  const message = `More than one scenario has the title "${clip(only.scenario)}".`;
  return refuse(error('scenario-unknown', message, { file: other.file, line: other.line, fix }));
}

function testsMeant(given: string, tests: readonly TestResult[], scenario: SpecScenario, hint?: string): TestResult[] {
  const { found, isOne } = testsNamed(given, tests);
  if (isOne) return found;
  if (found.length > 0) {
    const fix = `Give the whole name: ${quoteSome(found.map(testId), 5)}.`;
    refuse(error('test-unknown', `More than one test is named "${clip(given, 200)}".`, { fix }));
  }
  const likely = suggester(tests)(`${given} ${scenario.scenario}`);
  const fix = [
    likely.length > 0 && `The likeliest are ${quoteSome(likely)}.`,
    hint ?? 'For a new test, run the checks first.',
  ];
  return refuse(
    error('test-unknown', `The last run has no test "${clip(given, 200)}".`, { fix: fix.filter(Boolean).join(' ') }),
  );
}

const rowOf = async (session: Session, change: ChangeWithState, scenario: SpecScenario): Promise<ScenarioCoverage> =>
  (await coverageOfChange(session, change)).find(
    (row) => scenarioKey(row) === scenarioKey(scenario),
  ) as ScenarioCoverage;

export async function linkTest(
  session: Session,
  change: ChangeWithState,
  options: LinkOptions,
): Promise<ScenarioCoverage> {
  const scenario = await findScenario(session, change, options);
  expectString(options.test, '"test"');
  const reason = options.reason?.trim() || undefined;
  const own = await readChangeTests(session, change.folder);
  const runs = await lastRuns(session, change, own);
  const all = await bindForChange(session, change, { own, tests: runs.tests, isWhole: true });
  const bound = all.find((one) => scenarioKey(one.scenario) === scenarioKey(scenario)) as Bound;
  const hint =
    runs.unread[0]?.message ?? (runs.isPartial && 'That run was made elsewhere, so run the checks here first.');
  const known = options.unlink ? bound.pairs.map((pair) => ({ ...pair, outcome: 'passed' as const })) : runs.tests;
  const pairs = testsMeant(
    options.test,
    known,
    scenario,
    options.unlink ? 'It is not bound to this scenario.' : hint,
  ).map(
    (test): Pair =>
      bound.pairs.find((pair) => testId(pair) === testId(test)) ?? {
        scenario,
        name: test.name,
        suite: test.suite,
        result: test,
      },
  );
  const files = await findTestFiles(session, [...new Set([...pairs, ...bound.pairs])], change);
  const isOld = (pair: Pair): boolean => outdatedMeaning(pair, files) !== undefined;
  // Another old test is no way round a suspect one.
  const isSuspect = pairs.some(isOld) && bound.pairs.some((pair) => pair.result && isOld(pair));
  if (!reason && (isSuspect || options.unlink)) {
    const message = options.unlink
      ? 'Ending a link needs a reason.'
      : `The text of "${clip(scenario.scenario)}" has changed, and the file of this test has not.`;
    const fix = options.unlink
      ? 'Give a "reason".'
      : 'Bring the test up to the new text, or give a "reason" why it still fits.';
    refuse(error('reason-missing', message, { file: scenario.file, line: scenario.line, fix }));
  }

  const edits: Edits = new Map();
  const reds = await readReds(session, change.folder);
  for (const pair of pairs) {
    const link = withRed(linkNow(pair, files, !options.unlink), reds);
    const removed = options.unlink || undefined;
    putLink(edits, defined<Link>({ ...link, linked: true, reason: reason ?? link.reason, removed }), pair.own);
  }
  // Other clones learn of the run only through the tests that are bound.
  const ids = new Set(pairs.map(testId));
  for (const { name } of await reportingChecks(session, change)) {
    const local = await readRun(session, name);
    const recorded = own.runsOf(name).find(({ digest }) => digest === local?.digest);
    const tests = local?.tests.filter((test) => ids.has(testId(test))) ?? [];
    // Apart from the run, which would otherwise be written again for every link.
    if (recorded && tests.length > 0) edits.set(`linked:${name}\n${[...ids][0]}`, { digest: recorded.digest, tests });
  }
  await draftChangeTests(session, change.folder, edits);
  const test = testId(pairs[0] as Pair);
  await logAlways(session, change, {
    event: options.unlink ? 'test-unlinked' : 'test-linked',
    detail: oneLine(`"${scenario.scenario}" and "${test}"`),
    data: defined({ ...namesOf(scenario), test, reason }),
  });
  return rowOf(session, change, scenario);
}

export async function exemptScenario(session: Session, change: ChangeWithState, options: ExemptOptions) {
  const scenario = await findScenario(session, change, options);
  const [reason, by] = [options.reason?.trim(), options.by?.trim()];
  if (!reason) refuse(error('reason-missing', 'An exemption needs a reason.', { fix: 'Give a "reason".' }));
  if (!by || fold(by) === 'agent')
    refuse(error('approver-not-allowed', 'Only a person can exempt a scenario.', { fix: 'Give their name as "by".' }));
  const exemption: Exemption = { ...namesOf(scenario), ...scenario.meaning(), reason, by };
  await draftChangeTests(session, change.folder, new Map([[exemptionKey(exemption), exemption]]));
  await logAlways(session, change, {
    event: 'scenario-exempted',
    detail: oneLine(`"${scenario.scenario}" by ${by}`),
    data: { ...namesOf(scenario), reason, by },
  });
  return rowOf(session, change, scenario);
}
