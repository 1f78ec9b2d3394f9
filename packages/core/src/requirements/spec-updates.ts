import { diffOfEdits } from '../base/diff.ts';
import { expectList, expectOptions } from '../base/error.ts';
import { distinct, waive } from '../base/result.ts';
import type { Tracked } from '../changes/load-state.ts';
import { logLeniency } from '../changes/save-state.ts';
import type { Session } from '../store/session.ts';
import { WAIVABLE_MERGE_CODES } from './codes.ts';
import { type ChangeMerge, planChangeMerge } from './plan-merge.ts';
import { specPath } from './read-specs.ts';
import { countsOf, type MergeCounts, render } from './rules/merge/merge.ts';

/** Options of `diff`, `planArchive`, `archive` and `sync`. */
export interface ArchiveOptions {
  /** Codes of refusals to waive, each on its own, such as `open-tasks` or `scenario-dropped`. */
  accept?: readonly string[];
  /** Keep the statement and the scenarios that a MODIFIED block does not mention. */
  keepUnmentioned?: boolean;
}

/** What a merge does to one spec. */
export interface SpecUpdate extends MergeCounts {
  capability: string;
  path: string;
  action: 'created' | 'updated' | 'retired' | 'unchanged';
}

const OPENSPEC_LOCK = '.openspec-archive.lock';
const WAIVABLE = [...WAIVABLE_MERGE_CODES, 'no-deltas', 'git-failed'];

/** Plans a change's merge with the caller's waivers, and notes what it found. */
export async function judgeMerge(
  session: Session,
  change: Tracked,
  action: string,
  options: ArchiveOptions,
): Promise<ChangeMerge> {
  expectOptions(options, ['accept', 'keepUnmentioned']);
  const { accept = [], keepUnmentioned } = options;
  expectList(accept, '"accept"');
  const merge = await planChangeMerge(session, change, { keepUnmentioned });
  // A sync that takes back the last delta has work to do, and the change may still get another.
  if (action === 'sync' && merge.merges.length > 0)
    merge.diagnostics = merge.diagnostics.filter(({ code }) => code !== 'no-deltas');
  const waivers = accept.filter((code) => WAIVABLE.includes(code));
  const diagnostics = distinct(waive(merge.diagnostics, waivers));
  session.note(diagnostics);
  await logLeniency(session, change, action, merge.diagnostics, waivers);
  return { ...merge, diagnostics };
}

/** Drafts the merged specs, under the lock that the OpenSpec CLI takes too. */
export async function draftSpecs(session: Session, { merges }: ChangeMerge, diffs?: string[]): Promise<SpecUpdate[]> {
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
