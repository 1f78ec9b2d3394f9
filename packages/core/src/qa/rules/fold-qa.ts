// Folds a change's QA record from the values in its log.

import type { NewEntry } from '../../store/rules/log-entries.ts';
import { entryFor, keysOf, namesUnder, type Values, valuesAt } from '../../store/rules/values.ts';
import { isSameReport, type QaIssue, type QaRecord, qaIssueShape, qaRunShape } from './qa-record.ts';

/** A failure less what the service printed or sent, which can hold secrets. */
const withoutOutput = (failure: string): string =>
  failure
    .replace(/(?<=It holds an error):.*/s, '.')
    .split('\n', 1)
    .join('');

/** The entry that turns what a log holds into this record. Null when it is that already. */
export function qaEntry({ round, at, source, modes, services, issues }: QaRecord, now?: Values): NewEntry | null {
  const shared = services.map((one) => ({ ...one, failure: one.failure && withoutOutput(one.failure) }));
  const wanted = new Map<string, unknown>([
    ['run', { round, at, source, ...(modes && { modes }), services: shared }],
    ...issues.map((issue) => [`issue:${JSON.stringify([issue.service, issue.key])}`, issue] as const),
  ]);
  return entryFor(wanted, now, keysOf('issue'));
}

const MOST_OPEN_FIRST: readonly QaIssue['status'][] = ['escalated', 'pending', 'claimed', 'accepted', 'fixed'];

/** One issue as several branches left it. It stays open unless all closed it, or a person accepted it as they all see it. */
function joined(versions: QaIssue[]): QaIssue {
  const [issue, ...others] = versions.toSorted(
    (a, b) => MOST_OPEN_FIRST.indexOf(a.status) - MOST_OPEN_FIRST.indexOf(b.status) || b.fixRound - a.fixRound,
  ) as [QaIssue, ...QaIssue[]];
  const accepted = others.find(({ status }) => status === 'accepted');
  if (!accepted || issue.status === 'accepted') return issue;
  const isSame = versions.every((one) => isSameReport(one, accepted) && !one.note?.startsWith('Handed back'));
  return isSame
    ? accepted
    : { ...issue, status: 'escalated', note: 'It was accepted on one branch, and not on another.' };
}

/** Null before the first run. */
export function foldQa(values: Values): QaRecord | null {
  const runs = valuesAt(values, 'run', qaRunShape);
  const [last] = runs.toSorted((a, b) => b.round - a.round);
  if (!last) return null;
  const agree = runs.every(
    ({ source, services }) => source === last.source && services.every(({ failure }) => failure === undefined),
  );
  const ids = new Set<string>();
  const issues = namesUnder(values, 'issue').map((name) => {
    const issue = joined(valuesAt(values, `issue:${name}`, qaIssueShape));
    while (ids.has(issue.id)) issue.id = `${issue.service}/${issue.id}`;
    ids.add(issue.id);
    return issue;
  });
  // Issues from runs on different sources describe no one source, so QA must run again.
  return { version: 1, ...last, source: runs.length === 1 || agree ? last.source : '', issues };
}
