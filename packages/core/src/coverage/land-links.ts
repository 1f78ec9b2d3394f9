// Leaves a change's links with the specs as it is archived.

import type { ChangeWithState } from '../changes/load-state.ts';
import type { Session } from '../store/session.ts';
import { guardedScenarios } from './read-coverage.ts';
import type { ReportingCheck } from './reporting.ts';
import { editsOfArchive } from './rules/edits.ts';
import { judgeScenario } from './rules/judge.ts';
import { draftChangeTests, draftLanded } from './stored/logs.ts';
import { draftRun, readRun } from './stored/runs.ts';

export async function landLinks(
  session: Session,
  change: ChangeWithState,
  checks: readonly ReportingCheck[],
): Promise<void> {
  const standing = await guardedScenarios(session, change);
  if (!standing) return;
  const { bound, files, runs, own } = standing;
  await draftLanded(session, editsOfArchive(bound, files, own.lost));
  const table = bound.map((one) => judgeScenario(one, files, runs.unknown));
  await draftChangeTests(session, change.folder, new Map([['archived', table]]));
  for (const { name } of checks) {
    const run = await readRun(session, name);
    if (run?.gone.length) await draftRun(session, name, { ...run, gone: [] });
  }
}
