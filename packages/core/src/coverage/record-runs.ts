// Reads the reports that a run of the checks writes, and records what they show of a change's scenarios.

import { info } from '../base/report.ts';
import {
  asWarnings,
  attempt,
  type Diagnostic,
  defined,
  isError,
  orRefuse,
  pushAll,
  type Result,
} from '../base/result.ts';
import { quoteSome } from '../base/text.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { requireSource } from '../changes/work/source.ts';
import type { CheckWatcher } from '../proofs/run-checks.ts';
import type { Environment } from '../store/environment.ts';
import { read, type Session } from '../store/session.ts';
import { bindForChange } from './read-coverage.ts';
import { readReports, reportTimes, withProjectPaths } from './read-reports.ts';
import type { ReportingCheck } from './reporting.ts';
import { addReds, type Edits, editsOfRun, goneAfter, lostLinks } from './rules/edits.ts';
import { concernsChange } from './rules/judge.ts';
import { lostNotes } from './rules/notes.ts';
import { testId } from './rules/test-id.ts';
import { mayHoldTests } from './rules/test-names.ts';
import { draftChangeTests, type RecordedRun, readChangeTests } from './stored/logs.ts';
import { draftReds, draftRun, readReds, readRun, type TestRun } from './stored/runs.ts';
import { editedAmong, findTestFiles, readTexts } from './test-files.ts';
import type { TestResult } from './types.ts';

type Ran = Map<string, { passed: boolean; reported: Result<TestResult[]> }>;

export function watchReports(env: Environment, checks: readonly ReportingCheck[]): CheckWatcher {
  const ran: Ran = new Map();
  return {
    async around(name, run) {
      const check = checks.find((one) => one.name === name);
      if (!check) return run();
      const before = await read(env, (session) => reportTimes(session, check));
      const outcome = await run();
      const passed = outcome.exitCode === 0 && !outcome.timedOut;
      const isNew = (path: string, time: number): boolean => orRefuse(before).get(path) !== time;
      const reported = await read(env, (session) =>
        readReports(session, check, { isNew, old: 'from before this run', passed }),
      );
      ran.set(name, { passed, reported });
      return outcome;
    },
    record: async (session, change, digest) =>
      ran.size > 0 ? recordTests(session, change, { checks, ran, digest }) : [],
  };
}

async function draftNewRun(
  session: Session,
  change: ChangeWithState,
  { name, command }: ReportingCheck,
  { passed, reported, digest }: { passed: boolean; reported: Result<TestResult[]>; digest: string },
): Promise<TestRun> {
  const [last, { tree, isSource }] = [await readRun(session, name), await requireSource(session, change)];
  const tests = reported.ok ? withProjectPaths(reported.value, tree) : [];
  const paths = passed
    ? []
    : await editedAmong(session, change, [...tree.keys()].filter(mayHoldTests).filter(isSource));
  const run: TestRun = defined({
    change: change.id,
    command,
    digest,
    tests,
    unread: reported.diagnostics.filter(isError),
    gone: goneAfter([...(last?.tests ?? []), ...(last?.gone ?? [])], tests),
    written: passed ? undefined : Object.fromEntries(await readTexts(session, paths)),
  });
  const stored = await attempt(() => draftRun(session, name, run));
  if (stored.ok) return run;
  const tooLarge: TestRun = { change: change.id, command, digest, tests: [], gone: [], unread: stored.diagnostics };
  await draftRun(session, name, tooLarge);
  return tooLarge;
}

async function recordTests(
  session: Session,
  change: ChangeWithState,
  { checks, ran, digest }: { checks: readonly ReportingCheck[]; ran: Ran; digest: string },
): Promise<Diagnostic[]> {
  const runs: { name: string; run?: TestRun; last?: TestRun; isNew: boolean }[] = [];
  for (const check of checks) {
    const [last, outcome] = [await readRun(session, check.name), ran.get(check.name)];
    const run = outcome && (await draftNewRun(session, change, check, { ...outcome, digest }));
    runs.push({
      name: check.name,
      run: run ?? (last?.digest === digest ? last : undefined),
      last,
      isNew: Boolean(run),
    });
  }
  // A run that broke off lacks tests that are still there.
  const isComplete = runs.every(({ run }) => run && !run.written && run.unread.length === 0);
  const tests = runs.flatMap(({ run }) => run?.tests ?? []);
  const gone = isComplete
    ? goneAfter(
        runs.flatMap(({ run }) => run?.gone ?? []),
        tests,
      )
    : [];
  const own = await readChangeTests(session, change.folder);
  const bound = await bindForChange(session, change, { own, tests, isWhole: isComplete });
  const mine = bound.filter(concernsChange);
  const pairs = mine.flatMap((one) => one.pairs);
  const files = await findTestFiles(session, pairs, change);

  const reds = await readReds(session, change.folder);
  const boundIds = new Set(pairs.map(testId));
  const recorded: Edits = new Map();
  for (const { name, run, last, isNew } of runs) {
    if (!run || !isNew) continue;
    const failed = last?.written && last.change === change.id ? { ...last, written: last.written } : undefined;
    addReds(reds, { tests: run.tests, pairs }, failed);
    const kept = run.tests.filter((test) => boundIds.has(testId(test)));
    recorded.set(`run:${name}`, defined<RecordedRun>({ digest, tests: kept, unread: run.unread[0] && true }));
  }
  await draftReds(session, change.folder, reds);

  const isGone = new Set(gone);
  const withGone =
    gone.length > 0 && (await bindForChange(session, change, { own, tests: [...tests, ...gone], isWhole: true }));
  const lost = isComplete ? lostLinks(withGone || bound, files, (test) => isGone.has(test)) : undefined;
  if (lost) recorded.set('lost', lost.length > 0 ? lost : undefined);
  await draftChangeTests(session, change.folder, new Map([...editsOfRun(mine, files, reds, isComplete), ...recorded]));

  const found = runs.flatMap(({ name, run }) => (ran.get(name)?.passed ? asWarnings(run?.unread ?? []) : []));
  pushAll(found, lostNotes(lost ?? []));
  const red = pairs.filter(({ result, scenario }) => result?.outcome === 'failed' && scenario.edit === 'added');
  if (red.length > 0) {
    const titles = quoteSome([...new Set(red.map(({ scenario }) => scenario.scenario))], 5);
    found.push(info('test-red', `A failing test is now on record for ${titles}.`));
  }
  return found;
}
