// The guard on QA, and the facts that it reads.

import * as z from 'zod/mini';
import { error } from '../../base/report.ts';
import { type Diagnostic, orRefuse, type Result } from '../../base/result.ts';
import { object } from '../../base/shape.ts';
import { digestIn } from '../../policy/rules/guards.ts';
import { severityShape } from '../../schema/rules/definition.ts';
import { builtInGuard } from '../../workflow/rules/guard.ts';
import { openIssues, type QaOutcome, qaObstacles } from './qa-status.ts';

/** The facts that QA gives to guards. */
export interface QaFacts {
  /** The names of the configured QA services, as a result that fails when they cannot be read. */
  qaServices: Result<string[]>;
  /** The last QA run, with the digest of its `source`, its `services` and the `issues`. It is null before the first run. */
  lastQaRun: QaOutcome | null;
}

export const unconfigured = (): Diagnostic =>
  error('qa-unconfigured', 'No QA service is configured.', {
    fix: 'Ask the user to list one under "qa.services" in config.yaml.',
  });

const qaClean = builtInGuard({
  args: object({
    /** The severities of the issues that fail the guard. The default is `critical`, `important` and `minor`. */
    blocking: z.optional(z.array(severityShape)),
    /** When true, a project with no QA service passes, unless an issue from an earlier service is still open. */
    ifConfigured: z.optional(z.boolean()),
  }),
  reads: ['qaServices', 'lastQaRun', 'source'],
  judge(facts, { blocking, ifConfigured }) {
    const services = orRefuse(facts.qaServices);
    const run = facts.lastQaRun;
    if (services.length > 0) return qaObstacles(run, { source: run ? digestIn(facts) : undefined, services }, blocking);
    return [...(ifConfigured ? [] : [unconfigured()]), ...(run ? openIssues(run, blocking) : [])];
  },
});

export const qaGuards = {
  /** Passes when the last QA run called every service, saw the current source, and left no issue open. */
  'qa-clean': qaClean,
};
