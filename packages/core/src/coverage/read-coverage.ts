// Reads how a change's scenarios stand with their tests.

import { entryOf } from '../base/memo.ts';
import { isWithin } from '../base/paths.ts';
import { type Diagnostic, pushAll } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { requireSource } from '../changes/work/source.ts';
import { checkFacts } from '../proofs/checks.ts';
import type { CheckFact } from '../proofs/rules/guards.ts';
import type { Session } from '../store/session.ts';
import { addedScenarios, allScenarios, changeScenarios } from './read-scenarios.ts';
import { reportingChecks } from './reporting.ts';
import { type Bound, bindTests } from './rules/bind.ts';
import { type CoverageFact, isUnproved, noCoverage, untested } from './rules/guards.ts';
import { concernsChange, dependsOnFile, judgeScenario, type TestFiles } from './rules/judge.ts';
import { type ChangeTests, readChangeTests, readLanded } from './stored/logs.ts';
import { readRun } from './stored/runs.ts';
import { findTestFiles } from './test-files.ts';
import type { ScenarioCoverage, TestResult } from './types.ts';

/** The last runs of the checks that have reports. */
export interface LastRuns extends Pick<CoverageFact, 'due' | 'unread'> {
  tests: TestResult[];
  /** Why they prove nothing of the source as it is. */
  unknown?: string;
  /** Another checkout made one of them, so only the tests that were bound then are known. */
  isPartial?: true;
}

const unrun = ({ name, status }: CheckFact): string =>
  status === 'stale' ? `The source changed after the check "${name}" ran.` : `The check "${name}" has not been run.`;

export async function lastRuns(session: Session, change: ChangeWithState, own: ChangeTests): Promise<LastRuns> {
  const [reporting, facts] = [await reportingChecks(session, change), await checkFacts(session, change)];
  const { digest } = await requireSource(session, change);
  const runs: LastRuns = { tests: [], due: [], unread: [] };
  const reasons: string[] = [];
  for (const fact of Array.isArray(facts) ? facts : []) {
    if (!reporting.some(({ name }) => name === fact.name)) continue;
    const current = own.runsOf(fact.name).filter((run) => run.digest === digest);
    const recorded = current.length > 0 ? current : own.runsOf(fact.name).slice(0, 1);
    const local = await readRun(session, fact.name);
    const isLocal = local?.command === fact.command && (recorded[0] ? local.digest === recorded[0].digest : true);
    // A pass from before the project had reports shows no test, and neither does one elsewhere whose report was unread.
    const isShown = current.length > 0 && (isLocal || !recorded.some(({ unread }) => unread));
    const check: CheckFact = isShown || fact.status === 'stale' ? fact : { ...fact, status: 'missing' };
    if (check.status !== 'fresh') runs.due.push(check);
    if (check.status === 'stale' || check.status === 'missing') reasons.push(unrun(check));
    else if (isLocal) pushAll(runs.unread, local.unread);
    pushAll(runs.tests, isLocal ? local.tests : recorded.flatMap(({ tests }) => tests));
    if (!isLocal && recorded.length > 0) runs.isPartial = true;
  }
  return { ...runs, unknown: reasons[0] ?? runs.unread[0]?.message };
}

/** Binds tests to all scenarios as the change would leave them. Without `isWhole`, only its own are sure to have their links. */
export async function bindForChange(
  session: Session,
  change: ChangeWithState,
  { own, tests, isWhole }: { own: ChangeTests; tests: readonly TestResult[]; isWhole?: boolean },
): Promise<Bound[]> {
  const scenarios = await allScenarios(session, change);
  const others = new Set(scenarios.map(({ capability }) => capability.normalize()));
  const touched = [...(await changeScenarios(session, change)).keys()];
  for (const capability of [...touched, ...[...own.tests, ...own.exemptions].map((one) => one.capability)])
    others.delete(capability.normalize());
  const landed = await readLanded(session, (capability) => !isWhole && others.has(capability));
  return bindTests(scenarios, tests, { own, landed });
}

/** The change's own scenarios, with all that their statuses are judged on. */
export interface OwnScenarios {
  bound: Bound[];
  files: TestFiles;
  runs: LastRuns;
  own: ChangeTests;
}

async function readOwnScenarios(session: Session, change: ChangeWithState): Promise<OwnScenarios | undefined> {
  const own = await readChangeTests(session, change.folder);
  const isEdited = [...(await changeScenarios(session, change)).values()].flat().some(({ edit }) => edit);
  if (!isEdited && own.tests.length + own.exemptions.length + own.lost.length === 0) return undefined;
  const runs = await lastRuns(session, change, own);
  const bound = (await bindForChange(session, change, { own, tests: runs.tests })).filter(concernsChange);
  const files = await findTestFiles(session, bound.flatMap(({ pairs }) => pairs).filter(dependsOnFile), change);
  return { bound, files, runs, own };
}

/** As the guards saw them, which is what an archive leaves with the specs. */
export const guardedScenarios = (session: Session, change: ChangeWithState): Promise<OwnScenarios | undefined> =>
  entryOf(
    session.once('guarded scenarios', () => new Map()),
    change,
    () => readOwnScenarios(session, change),
  );

function judgeWithPlace(bound: Bound, files: TestFiles, unknown?: string): CoverageFact['scenarios'][number] {
  const { file, line } = bound.scenario;
  return { ...judgeScenario(bound, files, unknown), file, line };
}

function factOf(own?: OwnScenarios): CoverageFact {
  if (!own) return noCoverage();
  const { bound, files, runs } = own;
  return {
    scenarios: bound.map((one) => judgeWithPlace(one, files, runs.unknown)),
    due: runs.due,
    unread: runs.unread,
  };
}

export const coverageFact = async (session: Session, change: ChangeWithState): Promise<CoverageFact> =>
  factOf(await guardedScenarios(session, change));

/** Our archive keeps the table. For any other, the runs that the change recorded are all there is. */
async function archivedCoverage(session: Session, change: ChangeWithState): Promise<CoverageFact['scenarios']> {
  const own = await readChangeTests(session, change.folder);
  if (own.archived) return own.archived;
  const checks = await reportingChecks(session, change);
  const tests = checks.flatMap(({ name }) => own.runsOf(name).flatMap((run) => run.tests));
  const landed = { tests: [], exemptions: [] };
  const bound = bindTests(await addedScenarios(session, change), tests, { own, landed });
  return bound.map((one) => judgeWithPlace(one, new Map()));
}

const placedScenarios = async (session: Session, change: ChangeWithState): Promise<CoverageFact['scenarios']> =>
  isWithin(session.archiveFolder, change.folder)
    ? archivedCoverage(session, change)
    : factOf(await readOwnScenarios(session, change)).scenarios;

/** For an active or an archived change. Empty in a project with no `reports`. */
export async function coverageOfChange(session: Session, change: ChangeWithState): Promise<ScenarioCoverage[]> {
  if ((await reportingChecks(session, change)).length === 0) return [];
  return (await placedScenarios(session, change)).map(({ file: _, line: __, ...row }) => row);
}

/** The scenarios that would refuse its archive. Our own archive has judged them, and only a logged waiver lets one by. */
export async function untestedScenarios(session: Session, change: ChangeWithState): Promise<Diagnostic[]> {
  if ((await reportingChecks(session, change)).length === 0) return [];
  const isJudged =
    isWithin(session.archiveFolder, change.folder) && (await readChangeTests(session, change.folder)).archived;
  return isJudged ? [] : (await placedScenarios(session, change)).filter(isUnproved).map(untested);
}
