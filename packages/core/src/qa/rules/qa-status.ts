// Decides whether QA is clean, and what is to be done if not.

import { error } from '../../base/report.ts';
import type { Diagnostic } from '../../base/result.ts';
import { clip } from '../../base/text.ts';
import type { Severity } from '../../review/rules/finding.ts';
import { needing, type Unmet } from '../../workflow/rules/guard.ts';
import { BLOCKING, bySeverity, fixQueue, isOpen, type QaIssue, type QaRecord, type QaServiceRun } from './qa-record.ts';

/** What a run of QA left. */
export type QaOutcome = Pick<QaRecord, 'source' | 'services' | 'issues'>;

/** What a record is judged against. */
export interface QaPresent {
  /** The digest of the source. Undefined when it cannot be known. */
  source: string | undefined;
  /** The names of the configured services. */
  services: readonly string[];
}

const RUN_AGAIN = 'Run QA again.';

const toRun = (found: Diagnostic): Unmet => needing({ kind: 'qa' }, found);

/** Everything that keeps QA from being clean. */
export function qaObstacles(
  record: QaOutcome | null,
  now: QaPresent,
  blocking: readonly Severity[] = BLOCKING,
): Unmet[] {
  if (!record) return [toRun(error('qa-missing', 'QA has not run for this change.', { fix: 'Run QA.' }))];
  const ran = new Set(record.services.map(({ name }) => name));
  const stale = [
    ...(record.source === now.source ? [] : ['The source is not the one that QA ran on.']),
    ...now.services
      .filter((name) => !ran.has(name))
      .map((name) => `The service "${name}" was not part of the last run.`),
  ];
  return [
    ...record.services.flatMap(({ failure }) =>
      failure === undefined
        ? []
        : toRun(error('qa-incomplete', `The last QA run is incomplete. ${failure}`, { fix: RUN_AGAIN })),
    ),
    ...stale.map((message) => toRun(error('qa-stale', message, { fix: RUN_AGAIN }))),
    ...openIssues(record, blocking),
  ];
}

export const openIssues = ({ issues }: QaOutcome, blocking: readonly Severity[] = BLOCKING): Unmet[] =>
  bySeverity(issues.filter((issue) => isOpen(issue) && blocking.includes(issue.severity))).map(openIssue);

function openIssue({ id, severity, message, file, line, status, note }: QaIssue): Unmet {
  const what = `QA issue "${id}" (${severity}): ${clip(message, 300)}`;
  if (status === 'escalated')
    return error('qa-escalated', `${what} ${note}`, { file, line, fix: 'Ask the user to accept it or hand it back.' });
  if (status === 'claimed')
    return toRun(error('qa-open', what, { file, line, fix: 'Run QA again to confirm the fix.' }));
  const fix = 'Fix it, mark it as fixed, and run QA again.';
  return needing({ kind: 'mend', issue: id }, error('qa-open', what, { file, line, fix }));
}

/** Where a change's QA stands. */
export interface QaStatus {
  /** The last run was complete, saw today's source, and left nothing open but suggestions. */
  clean: boolean;
  /** `fix` the queue, `run` QA, `decide` about escalated issues (a person's job), or `done`. */
  next: 'run' | 'fix' | 'decide' | 'done';
  /** Runs so far. */
  round: number;
  /** The ids to fix, in order. */
  queue: string[];
  issues: QaIssue[];
  services: QaServiceRun[];
}

export function qaStatusOf(record: QaRecord | null, now: QaPresent): QaStatus {
  const { round = 0, issues = [], services = [] } = record ?? {};
  const obstacles = qaObstacles(record, now);
  const queue = fixQueue(issues).map(({ id }) => id);
  const clean = obstacles.length === 0;
  const waiting = obstacles.every(({ code }) => code === 'qa-escalated') ? 'decide' : 'run';
  return { clean, next: clean ? 'done' : queue.length > 0 ? 'fix' : waiting, round, queue, issues, services };
}
