// Follows QA issues through runs, fixes and decisions.

import { error, warning } from '../../base/report.ts';
import { type Diagnostic, defined, fail, type Result, result } from '../../base/result.ts';
import { suggest } from '../../base/suggest.ts';
import type { Severity } from '../../review/rules/finding.ts';
import { SEVERITIES } from '../../schema/rules/definition.ts';
import { fixQueue, isOpen, isSameReport, type QaIssue, type QaRecord } from './qa-record.ts';
import type { Reply, Reported } from './reply.ts';

export interface QaRun {
  at: string;
  source: string;
  maxFixRounds: number;
  /** One for each configured service. */
  replies: { service: string; reply: Result<Reply> }[];
}

const REGRESSIONS_TO_ESCALATE = 2;

const raised = (severity: Severity, levels: number): Severity =>
  SEVERITIES[Math.max(0, SEVERITIES.indexOf(severity) - levels)] as Severity;

/** The record after a run, and a warning for each issue that took a turn for the worse. No issue is ever dropped. */
export function applyRun(before: QaRecord | null, run: QaRun): { record: QaRecord; diagnostics: Diagnostic[] } {
  const known = before?.issues ?? [];
  const sameSource = before?.source === run.source;
  // An agent that edits and reruns without marking anything must still run out of rounds.
  const attempted = sameSource || known.some(({ status }) => status === 'claimed') ? undefined : fixQueue(known)[0];
  const unmatched = new Map(
    run.replies.map(({ service, reply }) => [
      service,
      reply.ok ? new Map(reply.value.issues.map((issue) => [issue.key, issue])) : null,
    ]),
  );
  const diagnostics: Diagnostic[] = [];

  const issues = known.map((old): QaIssue => {
    const reports = unmatched.get(old.service);
    if (reports === null) return old;
    if (!reports) return isOpen(old) ? escalate(old, 'Its service is no longer configured.') : old;
    const report = reports.get(old.key);
    reports.delete(old.key);
    const tried = old === attempted ? { ...old, fixRound: old.fixRound + 1 } : old;
    if (report) return reportedAgain(tried, report, run.maxFixRounds);
    if (sameSource && isOpen(old)) {
      const fix = 'Check that the service gives the same result for the same source.';
      diagnostics.push(warning('qa-unsteady', `"${old.id}" is gone, but the source has not changed.`, { fix }));
    }
    return defined({ ...tried, status: 'fixed', regressionsInARow: 0, note: undefined });
  });
  for (const [i, { id, file, line, severity, regressions, status, note }] of issues.entries()) {
    const old = known[i] as QaIssue;
    if (regressions > old.regressions)
      diagnostics.push(warning('qa-regression', `"${id}" came back, and is now ${severity}.`, { file, line }));
    if (status === 'escalated' && old.status !== status)
      diagnostics.push(warning('qa-escalated', `"${id}" needs a person. ${note}`, { file, line }));
  }

  const ids = new Set(known.map(({ id }) => id));
  for (const [service, reports] of unmatched) {
    for (const report of reports?.values() ?? []) {
      let id = report.key;
      while (ids.has(id)) id = `${service}/${id}`;
      ids.add(id);
      issues.push({ id, service, ...report, status: 'pending', fixRound: 0, regressions: 0, regressionsInARow: 0 });
    }
  }
  const services = run.replies.map(({ service: name, reply }) =>
    defined(reply.ok ? { name, checks: reply.value.checks } : { name, failure: reply.diagnostics[0]?.message ?? '' }),
  );
  const round = (before?.round ?? 0) + 1;
  return { record: { version: 1, round, at: run.at, source: run.source, services, issues }, diagnostics };
}

const escalate = (issue: QaIssue, note: string): QaIssue => ({ ...issue, status: 'escalated', note });

function reportedAgain(old: QaIssue, report: Reported, maxFixRounds: number): QaIssue {
  const { id, service, status, fixRound, note } = old;
  const cameBack = status === 'claimed' || status === 'fixed' ? 1 : 0;
  const regressions = old.regressions + cameBack;
  const regressionsInARow = old.regressionsInARow + cameBack;
  const severity = raised(report.severity, regressions);
  const issue: QaIssue = defined({
    id,
    service,
    ...report,
    severity,
    status,
    fixRound,
    regressions,
    regressionsInARow,
    note,
  });
  if (status === 'escalated') return issue;
  if (status === 'accepted')
    return isSameReport(old, issue) ? issue : escalate(issue, 'It has changed since it was accepted.');
  if (regressionsInARow >= REGRESSIONS_TO_ESCALATE)
    return escalate(issue, `It came back ${regressionsInARow} times in a row.`);
  if (fixRound >= maxFixRounds) return escalate(issue, `It still fails after fix round ${fixRound}.`);
  return { ...issue, status: 'pending' };
}

function changeIssue(record: QaRecord, id: string, change: (issue: QaIssue) => QaIssue | Diagnostic): Result<QaRecord> {
  const index = record.issues.findIndex((issue) => issue.id === id);
  const issue = record.issues[index];
  if (!issue) {
    const fix = suggest(
      id,
      record.issues.map((other) => other.id),
    );
    return fail([error('qa-issue-unknown', `There is no QA issue "${id}".`, { fix })]);
  }
  const changed = change(issue);
  return 'code' in changed ? fail([changed]) : result({ ...record, issues: record.issues.with(index, changed) });
}

/** Counts one attempt. The issue stays open until a run no longer reports it. */
export const claimFixed = (record: QaRecord, id: string, source: string): Result<QaRecord> =>
  changeIssue(record, id, (issue) => {
    if (issue.status === 'claimed') return issue;
    if (issue.status === 'escalated')
      return error('qa-escalated', `"${id}" waits for a person. ${issue.note}`, { fix: 'Ask the user to decide.' });
    if (issue.status !== 'pending')
      return error('qa-issue-state', `"${id}" is already ${issue.status}.`, { fix: 'Take the next pending issue.' });
    if (source === record.source) {
      const fix = 'Fix the issue first. If its cause was outside the source, run QA again.';
      return error('qa-issue-state', `The source has not changed since QA reported "${id}".`, { fix });
    }
    return { ...issue, status: 'claimed', fixRound: issue.fixRound + 1 };
  });

/** What a person decided about an open QA issue. */
export interface QaDecision {
  /** `accept` lets it stand as it is reported now. `retry` hands it back with fresh fix rounds. */
  decision: 'accept' | 'retry';
  by: string;
  reason: string;
}

export const decideIssue = (record: QaRecord, id: string, { decision, by, reason }: QaDecision): Result<QaRecord> =>
  changeIssue(record, id, (issue) => {
    if (issue.status === 'fixed')
      return error('qa-issue-state', `"${id}" is already fixed.`, { fix: 'Decide only about open issues.' });
    return decision === 'accept'
      ? { ...issue, status: 'accepted', note: `Accepted by ${by}: ${reason}` }
      : { ...issue, status: 'pending', fixRound: 0, regressionsInARow: 0, note: `Handed back by ${by}: ${reason}` };
  });
