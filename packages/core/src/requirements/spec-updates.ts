// Has a change's merge judged, and drafts the specs that it gives.

import { diffOfEdits } from '../base/diff.ts';
import { type Diagnostic, orRefuse } from '../base/result.ts';
import { logAlways, logEvent } from '../changes/change-log.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Session } from '../store/session.ts';
import { branchToBeOn, passingOf, situationOf } from '../workflow/fire-event.ts';
import type { Actor } from '../workflow/rules/assignments.ts';
import type { Situation } from '../workflow/rules/transition.ts';
import { type ChangeMerge, mergeOfCall, planChangeMerge } from './plan-merge.ts';
import { specPath } from './read-specs.ts';
import { type ArchiveCase, archiveGate, archiveVerdict } from './rules/archive-verdict.ts';
import { countsOf, type MergeCounts, render } from './rules/merge/merge.ts';

/** Options of `diff`, `planArchive`, `archive` and `sync`. */
export interface ArchiveOptions {
  /** Codes of refusals to waive, each on its own, such as `open-tasks` or `scenario-dropped`. */
  accept?: readonly string[];
  /** Keep the statement and the scenarios that a MODIFIED block does not mention. */
  keepUnmentioned?: boolean;
  /** Who asks. An agent is also stopped by what a shell wrote against the policy. Default `host`. */
  by?: Actor;
}

/** What a merge does to one spec. */
export interface SpecUpdate extends MergeCounts {
  capability: string;
  path: string;
  action: 'created' | 'updated' | 'retired' | 'unchanged';
}

const OPENSPEC_LOCK = '.openspec-archive.lock';

/** Plans a change's merge and has it judged. It refuses, or traces the waivers that it went ahead with. */
export async function judgedMerge(
  session: Session,
  change: ChangeWithState,
  action: ArchiveCase['action'],
  { accept = [], keepUnmentioned, by }: ArchiveOptions,
  others?: Diagnostic[],
): Promise<ChangeMerge & { situation?: Situation }> {
  const planned = await planChangeMerge(session, change, { keepUnmentioned, writes: action !== 'diff' });
  // The guards on scenarios then judge this very merge.
  await mergeOfCall(session, change, planned);
  // With phases, the specs are what the guards protect, so a sync must not be a way round them.
  const isGuarded = action === 'archive' || (action === 'sync' && change.schema.phases.length > 0);
  const situation = isGuarded ? await archiveSituation(session, change, by) : undefined;
  const merge = { diagnostics: planned.diagnostics, isEmpty: planned.merges.length === 0 };
  const trace = orRefuse(
    archiveVerdict({ action, merge, situation, others, accept, passing: passingOf(change, by) }),
    session.notes,
  );
  // The gate for pull requests must find a waiver, also that of a change with no phases.
  for (const event of trace) await (event.event === 'waiver' ? logAlways : logEvent)(session, change, event);
  return { situation, ...planned };
}

/** The merge is judged apart, with waivers of its own. */
export async function archiveSituation(session: Session, change: ChangeWithState, by?: Actor): Promise<Situation> {
  const situation = await situationOf(session, change, archiveGate(change, passingOf(change, by)), { deltaErrors: [] });
  return { ...situation, boundBranch: await branchToBeOn(session, change, by) };
}

/** Drafts the merged specs, under the lock that the OpenSpec CLI takes too. */
export async function draftSpecs(
  session: Session,
  { merges }: Pick<ChangeMerge, 'merges'>,
  diffs?: string[],
): Promise<SpecUpdate[]> {
  session.files.claim = `${session.archiveFolder}/${OPENSPEC_LOCK}`;
  const updates: SpecUpdate[] = [];
  for (const merge of merges) {
    const { capability, isNew, retires, spec } = merge;
    const path = specPath(session, capability);
    const { text, edits } = render(merge);
    const action = retires ? 'retired' : edits.length === 0 ? 'unchanged' : isNew ? 'created' : 'updated';
    updates.push({ capability, path, action, ...countsOf(merge) });
    if (action === 'unchanged') continue;
    await session.files.write(path, retires ? null : text);
    const whole = [{ start: 0, end: isNew ? 0 : spec.text.length, text: retires ? '' : text }];
    diffs?.push(diffOfEdits(path, isNew ? null : spec.text, action === 'updated' ? edits : whole, retires));
  }
  return updates;
}
