// The methods, facts and contributions of coverage. In a project with no `reports`, the last two do nothing.

import { SpecrailError } from '../base/error.ts';
import type { Result } from '../base/result.ts';
import { writeChange } from '../changes/change-log.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import type { Environment } from '../store/environment.ts';
import type { Contributions, FactReaders } from '../store/feature.ts';
import { read, type Session } from '../store/session.ts';
import { type ReportingCheck, reportingChecks, requireReports } from './reporting.ts';
import type { CoverageFacts } from './rules/guards.ts';
import { noCoverage } from './rules/guards.ts';
import type { Coverage, CoverageOptions, ExemptOptions, LinkOptions, ScenarioCoverage, ScenarioName } from './types.ts';

// Every archive asks for the facts, so the rest loads only in a project with reports.
const coverageCode = () => import('./code.ts');

export interface CoverageMethods {
  /** Each scenario of a change, or of all specs, with its tests in the last run of the checks. */
  coverage(options?: CoverageOptions): Promise<Result<Coverage>>;
  /** Binds a scenario to a test of the last run, by the test's name. The link lands with the change's archive. */
  linkTest(id: string, link: LinkOptions): Promise<Result<ScenarioCoverage>>;
  /** Records a person's decision that a scenario needs no test. It lapses when the scenario's steps change. */
  exemptScenario(id: string, exemption: ExemptOptions): Promise<Result<ScenarioCoverage>>;
}

type Named = Record<keyof ScenarioName, string>;

export interface CoverageEvents {
  /** A scenario was linked to a test. */
  'test-linked': Named & { test: string; reason?: string };
  /** A link was ended. */
  'test-unlinked': Named & { test: string; reason?: string };
  /** A person exempted a scenario from tests. */
  'scenario-exempted': Named & { reason: string; by: string };
}

export const methods = (env: Environment): CoverageMethods => ({
  async coverage({ change: id, readReports } = {}) {
    if (id !== undefined && readReports)
      throw new SpecrailError('misuse', 'Only runChecks can prove a change. Give "change" or "readReports", not both.');
    const { coverageOfChange, projectCoverage, coverageTable } = await coverageCode();
    return read(env, async (session) => {
      const change = id === undefined ? undefined : await loadWithState(session, id, { orArchived: true });
      if (change) requireReports(await reportingChecks(session, change));
      const scenarios = await (change ? coverageOfChange(session, change) : projectCoverage(session, readReports));
      return { scenarios, table: coverageTable(scenarios) };
    });
  },
  linkTest: (id, link) =>
    writeChange(env, { id }, async (session, change) => (await coverageCode()).linkTest(session, change, link)),
  exemptScenario: (id, exemption) =>
    writeChange(env, { id }, async (session, change) =>
      (await coverageCode()).exemptScenario(session, change, exemption),
    ),
});

async function withReports<T>(
  session: Session,
  change: ChangeWithState,
  work: (code: Awaited<ReturnType<typeof coverageCode>>, checks: ReportingCheck[]) => T,
): Promise<Awaited<T> | undefined> {
  const checks = await reportingChecks(session, change);
  return checks.length > 0 ? await work(await coverageCode(), checks) : undefined;
}

export const facts: FactReaders<CoverageFacts> = {
  coverage: async (session, change) =>
    (await withReports(session, change, (code) => code.coverageFact(session, change))) ?? noCoverage(),
  testNotes: async (session, change) =>
    (await withReports(session, change, async (code) =>
      code.testNotes(await code.readChangeTests(session, change.folder)),
    )) ?? [],
};

export const contributions: Partial<Contributions> = {
  watchChecks: (session, change) =>
    withReports(session, change, (code, checks) => code.watchReports(session.env, checks)),
  archiving: (session, change) =>
    withReports(session, change, (code, checks) => code.landLinks(session, change, checks)),
  briefing: (session, change, job) => withReports(session, change, (code) => code.brief(session, change, job)),
};
