// Words QA's report, and its list of issues for other programs.

import { literal } from '../../markdown/literal.ts';
import type { Severity } from '../../review/rules/finding.ts';
import { bySeverity, isOpen, type QaIssue, type QaRecord } from './qa-record.ts';
import { qaStatusOf } from './qa-status.ts';

export const QA_ISSUES_FILE = 'qa-issues.json';
export const QA_REPORT_FILE = 'qa-report.md';

const fileSeverity = (severity: Severity): string => (severity === 'important' ? 'major' : severity);

// Superharness has three statuses. The two others are told apart by a field of their own.
const FILE_STATUS = {
  pending: { status: 'pending' },
  claimed: { status: 'fixed', confirmed: false },
  fixed: { status: 'fixed', confirmed: true },
  escalated: { status: 'escalated' },
  accepted: { status: 'escalated', accepted: true },
};

/** An issue in Superharness's format, for `qa-issues.json` and for requests. */
export const wireIssue = (issue: QaIssue): Record<string, unknown> => ({
  id: issue.id,
  severity: fileSeverity(issue.severity),
  category: issue.category,
  file: issue.file,
  line: issue.line,
  message: issue.message,
  fix_hint: issue.fixHint,
  ...FILE_STATUS[issue.status],
  fix_round: issue.fixRound,
  regressions: issue.regressions,
  service: issue.service,
  note: issue.note,
});

export const issuesText = ({ issues }: QaRecord): string => `${JSON.stringify(issues.map(wireIssue), null, 2)}\n`;

const NEXT = {
  fix: 'Fix the pending issues in the order below, mark each as fixed, then run QA again.',
  run: 'Run QA again.',
  decide: 'A person must accept each escalated issue or hand it back.',
  done: 'Nothing, while the source stays as it is.',
};

function issueItem(issue: QaIssue): string {
  const { id, severity, status, service, category, file, line, message, fixHint, fixRound, note } = issue;
  const about = [fileSeverity(severity), status, service, category, fixRound > 0 && `fix round ${fixRound}`];
  const details = [file && `At: ${file}${line ? `:${line}` : ''}`, fixHint && `Hint: ${fixHint}`, note];
  return [
    `- **${literal(id)}** (${literal(about.filter(Boolean).join(', '))}): ${literal(message)}`,
    ...details.flatMap((detail) => (detail ? `  - ${literal(detail)}` : [])),
  ].join('\n');
}

export function reportText(record: QaRecord): string {
  const { clean, next } = qaStatusOf(record, { source: record.source, services: [] });
  const services = record.services.map(({ name, failure, checks }) => {
    const counts = checks
      ? `: ${checks.passed + checks.failed} checks, ${checks.passed} passed, ${checks.failed} failed`
      : '';
    return `- ${literal(name)} ${failure === undefined ? `ran${counts}` : `gave no result. ${literal(failure)}`}`;
  });
  const section = (title: string, issues: QaIssue[]): string[] =>
    issues.length > 0 ? [`## ${title} (${issues.length})`, bySeverity(issues).map(issueItem).join('\n')] : [];
  return `${[
    '# QA report',
    '<!-- Written from the QA record. Editing this file has no effect. -->',
    `Run ${record.round}, at ${record.at}: **${clean ? 'clean' : 'not clean'}**. Next: ${NEXT[next]}`,
    '## Services',
    services.join('\n'),
    ...section('Open issues', record.issues.filter(isOpen)),
    ...section(
      'Closed issues',
      record.issues.filter((issue) => !isOpen(issue)),
    ),
  ].join('\n\n')}\n`;
}
