// Judges how a change came to be in the archive.

import { basename } from '../base/paths.ts';
import { error, warning } from '../base/report.ts';
import { asWarnings, attempt, type Diagnostic, isError } from '../base/result.ts';
import { quoteAll } from '../base/text.ts';
import { loadChange } from '../changes/load-change.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { untestedScenarios } from '../coverage/read-coverage.ts';
import { noCoverage } from '../coverage/rules/guards.ts';
import { checkMovedGates } from '../proofs/archived.ts';
import { unproved } from '../proofs/rules/guards.ts';
import { archiveGate } from '../requirements/rules/archive-verdict.ts';
import { DEFAULT_SCHEMA } from '../schema/catalog.ts';
import { checkOpenTasks } from '../validation/check-archive.ts';
import { passingOf } from '../workflow/fire-event.ts';
import { judgeOf } from '../workflow/gather-facts.ts';
import { evaluateGuards } from '../workflow/rules/evaluate.ts';
import { asDiagnostics } from '../workflow/rules/guard.ts';
import { endingFrom } from '../workflow/rules/machine.ts';
import { isMarkedArchived } from '../workflow/rules/skipped-gates.ts';
import type { Comparison } from './comparison.ts';
import type { Subject } from './read-changes.ts';
import { checksDueFor } from './read-proofs.ts';
import { waivedIn, withArchiveWaivers } from './rules/proofs.ts';

/** The gate judges these for every archive, and by the change's own tip. */
const JUDGED_APART = [
  ...['open-tasks', 'evidence-failed', 'check-altered', 'gates-altered'],
  ...['evidence-stale', 'approval-stale', 'report-outdated', 'qa-stale'],
];

/** These facts need the specs as they were before the merge. */
const KNOWN = { deltaErrors: [], coverage: noCoverage() };

/** What the library would have refused, had it been asked to archive a change of its own. */
async function unmetGuards({ session, asOneEdit }: Comparison, change: ChangeWithState): Promise<Diagnostic[]> {
  const { id, folder, schema, state } = change;
  if (isMarkedArchived(schema, state)) return [];
  const { guards = [] } = archiveGate(change, passingOf(change));
  const judge = await judgeOf(asOneEdit, change, guards, { known: KNOWN });
  const found = [...asDiagnostics(evaluateGuards(guards, judge)), ...(await untestedScenarios(session, change))];
  const unmet = found.filter((one) => isError(one) && !JUDGED_APART.includes(one.code));
  const isInPhase = schema.phases.length === 0 || endingFrom(schema, state).from.includes(String(state.phase));
  if (unmet.length === 0 && isInPhase) return [];
  const fix = 'Revert that archive with git, and finish the change through its gates.';
  return [
    error('archived-early', `"${id}" reached the archive without passing its gates.`, { file: folder, fix }),
    ...unmet.map((one) => ({ file: folder, ...one })),
  ];
}

export async function failedChecks({ session }: Comparison, subject: Subject, { record }: ChangeWithState) {
  const names = record ? await checksDueFor(session, subject) : [];
  return names.flatMap((name) => {
    const runs = record?.evidence.filter((run) => run.name === name) ?? [];
    const [run] = runs.some(({ exitCode }) => exitCode === 0) ? [] : runs;
    return run ? { ...unproved({ ...run, status: 'failed', changed: [] }), file: subject.folder } : [];
  });
}

/** Its tasks can be read without its schema or its state. */
async function checkUnreadable({ session }: Comparison, { folder, faults, isOurs }: Subject): Promise<Diagnostic[]> {
  const options = { orArchived: true, schema: DEFAULT_SCHEMA };
  const open = await attempt(async () => checkOpenTasks(session, await loadChange(session, basename(folder), options)));
  return [...(isOurs ? faults : asWarnings(faults)), ...(open.ok ? open.value : [])];
}

export async function checkHowArchived(comparison: Comparison, subject: Subject): Promise<Diagnostic[]> {
  const { session } = comparison;
  const { id, folder, status, change, events, isOurs, isDropped } = subject;
  if (status !== 'archived' || isDropped) return [];
  if (!change) return checkUnreadable(comparison, subject);
  const open = await checkOpenTasks(session, change);
  const failed = await failedChecks(comparison, subject, change);
  if (subject.isArchivedByLibrary) {
    const waived = waivedIn(events);
    const fix = 'Check that the waivers were meant.';
    return [
      ...withArchiveWaivers(subject, [...failed, ...open]),
      ...(waived.length > 0
        ? [warning('archive-waived', `"${id}" was archived with waivers: ${quoteAll(waived)}.`, { file: folder, fix })]
        : []),
    ];
  }
  const skipped = await checkMovedGates(session, basename(folder));
  if (skipped.length > 0 || !isOurs) return [...skipped, ...open];
  return [...(await unmetGuards(comparison, change)), ...failed, ...open];
}
