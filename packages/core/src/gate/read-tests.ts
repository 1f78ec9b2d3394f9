// Reads what a checkout does to the scenarios' tests.

import { entryOf } from '../base/memo.ts';
import { asWarnings, attempt, type Diagnostic, laterWins, pushAll } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { treeAt } from '../changes/work/work-diff.ts';
import { deletedTests } from '../coverage/deleted-tests.ts';
import { coverageOfChange } from '../coverage/read-coverage.ts';
import { reportingChecks } from '../coverage/reporting.ts';
import { isUnproved, untested } from '../coverage/rules/guards.ts';
import type { BoundTest, ScenarioCoverage } from '../coverage/types.ts';
import type { FileTree } from '../ports/git.ts';
import { specPath } from '../requirements/read-specs.ts';
import type { Session } from '../store/session.ts';
import { type Comparison, fromGit, sessionWith } from './comparison.ts';
import { tipOf } from './own-work.ts';
import type { Subject } from './read-changes.ts';
import type { Proofs } from './read-proofs.ts';
import { nameKey } from './rules/explain.ts';
import type { GateRequirement } from './types.ts';

/** On a merge commit no run is of the very source, so the tests are read as they stood on the change's own tip. */
async function sessionFor(comparison: Comparison, change: ChangeWithState, proofs: Proofs): Promise<Session> {
  const { session, asOneEdit, git } = comparison;
  const names = (await reportingChecks(session, change)).map(({ name }) => name);
  const run = change.record?.evidence.find(({ name }) => names.includes(name));
  if (!run || proofs.source.some(({ kind }) => kind === 'check')) return session;
  const tip = await fromGit(() => tipOf(comparison, change, run.source));
  return tip ? sessionWith(comparison, await fromGit(() => treeAt({ session: asOneEdit, git }, tip))) : session;
}

const keyOf = ({ capability, requirement }: Pick<ScenarioCoverage, 'capability' | 'requirement'>, id: string): string =>
  JSON.stringify([capability.normalize(), nameKey(requirement), id]);

/** An archived change keeps its table, and the source has moved on since. */
function asOfNow(row: ScenarioCoverage, now: FileTree): ScenarioCoverage {
  if (row.status !== 'passed') return row;
  const tests = row.tests.map(
    (test): BoundTest => (test.file && !now.has(test.file) ? { ...test, outcome: 'missing' } : test),
  );
  return tests.some(({ outcome }) => outcome === 'passed')
    ? { ...row, tests, why: 'That was at its archive, and the source has changed since.' }
    : { ...row, tests, status: 'untested', why: "Its test's file was deleted after the archive." };
}

/** Tests that cannot be read leave a gap in the summary. */
export async function withTests(
  comparison: Comparison,
  requirements: readonly GateRequirement[],
  proofs: ReadonlyMap<Subject, Proofs>,
  found: Diagnostic[],
): Promise<GateRequirement[]> {
  const rows = new Map<string, ScenarioCoverage[]>();
  const merged = new Set(
    requirements.flatMap((one) => (one.status === 'merged' ? one.changes.map((id) => keyOf(one, id)) : [])),
  );
  for (const [{ id, folder, status, change, isOurs, isDropped }, own] of proofs) {
    if (!change || !isOurs || isDropped) continue;
    const read = await attempt(async () =>
      coverageOfChange(status === 'active' ? await sessionFor(comparison, change, own) : comparison.session, change),
    );
    pushAll(found, asWarnings(read.diagnostics));
    const isOutdated = status !== 'active' && own.source.some(({ kind }) => kind === 'check');
    for (const row of read.ok ? read.value : []) {
      entryOf(rows, keyOf(row, id), () => []).push(isOutdated ? asOfNow(row, comparison.now) : row);
      const isSynced = status === 'active' && merged.has(keyOf(row, id));
      if (!isUnproved(row) || !(isSynced || row.status === 'suspect')) continue;
      const fault = { ...untested(row), file: isSynced ? specPath(comparison.session, row.capability) : folder };
      // With phases a sync passes the archive's guards, so the spec must not outlast the test.
      pushAll(
        found,
        isSynced && change.schema.phases.length > 0 ? [fault] : status === 'active' ? asWarnings([fault]) : [],
      );
    }
  }
  return requirements.map((one) => {
    const scenarios = one.action === 'removed' ? [] : one.changes.flatMap((id) => rows.get(keyOf(one, id)) ?? []);
    return { ...one, scenarios: laterWins(scenarios, ({ scenario }) => scenario) };
  });
}

/** `paths` are the edited source files. Links or specs that cannot be read give a warning. */
export async function checkDeletedTests(
  { session, git, fork }: Comparison,
  subjects: readonly Subject[],
  paths: readonly string[],
): Promise<Diagnostic[]> {
  if (paths.length === 0) return [];
  const changes = subjects.flatMap(({ status, change, isDropped }) =>
    change && status === 'active' && !isDropped ? change : [],
  );
  const textsBefore = (files: readonly string[]) =>
    fromGit(() => git.readAt(files.map((path) => ({ commit: fork, path }))));
  const found = await attempt(() => deletedTests(session, { paths, textsBefore, changes }));
  return found.ok ? found.value : asWarnings(found.diagnostics);
}
