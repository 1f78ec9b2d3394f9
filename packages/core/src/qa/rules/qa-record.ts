// The format of a change's QA record.

import * as z from 'zod/mini';
import { count } from '../../base/shape.ts';
import type { Finding, Severity } from '../../review/rules/finding.ts';
import { SEVERITIES, severityShape } from '../../schema/rules/definition.ts';

/** A finding of a QA service, followed from run to run. */
export interface QaIssue extends Finding {
  /** Unique in the change: the service's own id, with the service's name in front where two clash. */
  id: string;
  service: string;
  /** The service's own id. */
  key: string;
  category?: string;
  fixHint?: string;
  /** `claimed` is marked as fixed and waits for a run. Only a run gives `fixed`, and only a person `accepted`. */
  status: 'pending' | 'claimed' | 'fixed' | 'escalated' | 'accepted';
  /** Attempts to fix it. */
  fixRound: number;
  /** Times that it came back. Each raised its severity by one level. */
  regressions: number;
  /** Those since a run last showed it gone. */
  regressionsInARow: number;
  /** Why it was escalated, or who decided about it and why. */
  note?: string;
}

/** How one service fared in a run. */
export interface QaServiceRun {
  name: string;
  /** Why it gave no result. */
  failure?: string;
  checks?: { passed: number; failed: number };
}

/** The one truth about a change's QA. `qa-issues.json` and the report are written from it and never read back. */
export interface QaRecord {
  version: 1;
  /** Runs so far. */
  round: number;
  at: string;
  /** The digest of the source that the last run saw. */
  source: string;
  /** The digest covers which files are executable. An older one is compared by content alone. */
  modes?: boolean;
  services: QaServiceRun[];
  issues: QaIssue[];
}

const maybe = z.optional;
export const qaRunShape = z.object({
  round: count,
  at: z.string(),
  source: z.string(),
  modes: maybe(z.boolean()),
  services: z.array(
    z.object({
      name: z.string(),
      failure: maybe(z.string()),
      checks: maybe(z.object({ passed: count, failed: count })),
    }),
  ),
});

export const qaIssueShape: z.ZodMiniType<QaIssue> = z.object({
  id: z.string(),
  service: z.string(),
  key: z.string(),
  severity: severityShape,
  message: z.string(),
  category: maybe(z.string()),
  file: maybe(z.string()),
  line: maybe(count),
  fixHint: maybe(z.string()),
  status: z.enum(['pending', 'claimed', 'fixed', 'escalated', 'accepted']),
  fixRound: count,
  regressions: count,
  regressionsInARow: count,
  note: maybe(z.string()),
});

export const BLOCKING: readonly Severity[] = ['critical', 'important', 'minor'];

export const isOpen = ({ status }: QaIssue): boolean => status !== 'fixed' && status !== 'accepted';

/** Most severe first, and in the order of reporting within a severity. */
export const bySeverity = <T extends Finding>(issues: readonly T[]): T[] =>
  SEVERITIES.flatMap((severity) => issues.filter((issue) => issue.severity === severity));

/** What to fix, in order. Suggestions are left alone. */
export const fixQueue = (issues: readonly QaIssue[]): QaIssue[] =>
  bySeverity(issues.filter(({ status, severity }) => status === 'pending' && BLOCKING.includes(severity)));

/** A person's acceptance holds while an issue is reported in the same way. */
export const isSameReport = (a: QaIssue, b: QaIssue): boolean =>
  a.message === b.message && a.file === b.file && a.severity === b.severity;
