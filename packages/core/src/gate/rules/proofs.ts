// Lists a change's proofs, and says what it means that one no longer holds.

import { error } from '../../base/report.ts';
import { type Diagnostic, waive } from '../../base/result.ts';
import { someOf } from '../../base/text.ts';
import { givings, type WorkflowRecord } from '../../changes/rules/record.ts';
import type { WorkMark } from '../../changes/work/own-work.ts';
import type { TraceEvent } from '../../trace/rules/events.ts';
import type { Subject } from '../read-changes.ts';

const KINDS = {
  approval: ['approval-stale', 'approval', 'Ask the user to approve it again.'],
  check: ['evidence-stale', 'check', 'Run the checks again.'],
  report: ['report-outdated', 'report', 'Look at those edits, and update the report with what you find.'],
  review: ['review-incomplete', 'final review of', 'Ask for the next review step of that plan.'],
  qa: ['qa-stale', 'QA run', 'Run QA again.'],
} as const;

export interface ProofName {
  kind: keyof typeof KINDS;
  name: string;
}

/** A proof of the source. Merged branches can each have given it, and one mark that holds is enough. */
export interface SourceProof extends ProofName {
  marks: WorkMark[];
}

/** A mark of the whole source has no diff, but another that was made of the same source may. */
export function withWork(mark: WorkMark, record: WorkflowRecord): WorkMark {
  if (mark.work) return mark;
  const last = record.evidence.filter((run) => record.evidence.every(({ at }) => at <= run.at));
  const isLastRun = last.length > 0 && last.every(({ source }) => source.digest === mark.digest);
  const bound = [...Object.values(record.approvals).flatMap(givings), ...Object.values(record.reports ?? {})];
  const twin = bound.find(({ source }) => source?.work && source.digest === mark.digest);
  return { ...mark, work: twin?.source?.work ?? (isLastRun ? record.work : undefined) };
}

/** `paths` is empty where the edited source files cannot be named. */
export function staleProof(
  { kind, name }: ProofName,
  { id, folder, status }: Pick<Subject, 'id' | 'folder' | 'status'>,
  paths: readonly string[],
): Diagnostic {
  const [code, noun, renew] = KINDS[kind];
  const what = paths.length > 0 ? `these changed: ${someOf(paths)}` : 'its source changed';
  return error(code, `Since the ${noun} "${name}" of "${id}", ${what}.`, {
    file: paths[0] ?? folder,
    fix: status === 'active' ? renew : 'Take those edits back, or call unarchive and take them through its gates.',
  });
}

/** Without them it is judged as another tool's change, which asks far less of it. */
export function missingLogs({ id, folder, lostLogs, isDropped }: Subject): Diagnostic[] {
  if (!lostLogs || isDropped) return [];
  const { home, hadLogs } = lostLogs;
  const message = `The logs of "${id}" ${hadLogs ? 'were deleted' : 'are not here'}, so its proofs cannot be judged.`;
  const fix = hadLogs ? `Restore ${home} from git.` : `Commit ${home}, and see that git does not ignore it.`;
  return [error('logs-missing', message, { file: folder, fix })];
}

/** The codes of the refusals that were waived. */
export const waivedIn = (events: readonly TraceEvent[]): string[] => [
  ...new Set(
    events.flatMap(({ event, data }) => (event === 'waiver' && typeof data?.code === 'string' ? data.code : [])),
  ),
];

/** What was waived at its archive stays, as a warning. */
export function withArchiveWaivers(
  { status, events }: Pick<Subject, 'status' | 'events'>,
  found: Diagnostic[],
): Diagnostic[] {
  const codes = status === 'active' ? [] : waivedIn(events.filter(({ data }) => data?.action === 'archive'));
  return waive(found, codes.includes('open-tasks') ? [...codes, 'archived-open-tasks'] : codes);
}
