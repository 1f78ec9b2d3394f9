// Reads how all scenarios of the specs stand with their tests.

import { asWarnings, attempt, type Diagnostic, orRefuse, pushAll } from '../base/result.ts';
import { loadWithState } from '../changes/load-state.ts';
import { readSource, sourceTest, workingTree } from '../changes/work/source.ts';
import type { FileTree } from '../ports/git.ts';
import type { Session } from '../store/session.ts';
import { readReports, withProjectPaths } from './read-reports.ts';
import { allScenarios } from './read-scenarios.ts';
import { type ReportingCheck, reportingChecks, requireReports } from './reporting.ts';
import { bindTests } from './rules/bind.ts';
import { dependsOnFile, judgeScenario } from './rules/judge.ts';
import { readLanded } from './stored/logs.ts';
import { readRun } from './stored/runs.ts';
import { findTestFiles } from './test-files.ts';
import type { ScenarioCoverage, TestResult } from './types.ts';

interface Found {
  tests: TestResult[];
  /** Why they prove nothing. */
  unknown?: string;
  diagnostics?: Diagnostic[];
}

const unread = (diagnostics: Diagnostic[]): Found => ({ tests: [], unknown: diagnostics[0]?.message, diagnostics });

async function fromLastRun(session: Session, { name, command }: ReportingCheck): Promise<Found> {
  const run = await readRun(session, name);
  if (run?.command !== command) return { tests: [], unknown: `The check "${name}" has not been run in this checkout.` };
  if (run.unread.length > 0) return unread(run.unread);
  // What counts as source depends on the change that it ran for.
  const change = await attempt(() => loadWithState(session, run.change, { orArchived: true }));
  const isFresh = change.ok && (await readSource(session, change.value))?.digest === run.digest;
  return { tests: run.tests, unknown: isFresh ? undefined : `The source changed after the check "${name}" ran.` };
}

async function fromFiles(session: Session, check: ReportingCheck, tree: FileTree): Promise<Found> {
  const edited = await session.once('last edit', async () => {
    let last = 0;
    for (const path of [...tree.keys()].filter(await sourceTest(session)))
      last = Math.max(last, (await session.env.fs.stat(path))?.modified ?? 0);
    return last;
  });
  const isNew = (_: string, time: number): boolean => time >= edited;
  const read = await attempt(() => readReports(session, check, { isNew, old: 'older than the source', passed: false }));
  return read.ok ? { tests: withProjectPaths(read.value, tree) } : unread(read.diagnostics);
}

/** With `readsReports` the caller has run the tests, and the reports count where no source file is newer. */
export async function projectCoverage(session: Session, readsReports = false): Promise<ScenarioCoverage[]> {
  const [checks, scenarios] = [await reportingChecks(session), await allScenarios(session)];
  requireReports(checks);
  const landed = await readLanded(session);
  const tree = orRefuse(await workingTree(session));
  const found: Found[] = [];
  for (const check of checks)
    found.push(await (readsReports ? fromFiles(session, check, tree) : fromLastRun(session, check)));
  const tests: TestResult[] = [];
  for (const one of found) {
    pushAll(tests, one.tests);
    session.note(asWarnings(one.diagnostics ?? []));
  }
  const bound = bindTests(scenarios, tests, { own: { tests: [], exemptions: [] }, landed });
  const files = await findTestFiles(
    session,
    bound.flatMap(({ pairs }) => pairs.filter(dependsOnFile)),
  );
  const { unknown } = found.find((one) => one.unknown) ?? {};
  return bound.map((one) => judgeScenario(one, files, unknown));
}
