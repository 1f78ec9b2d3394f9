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
  /** The last QA run, with the digest of its `source`, its `services` and the `issues`. Null before the first. */
  lastQaRun: QaOutcome | null;
}

export const unconfigured = (): Diagnostic =>
  error('qa-unconfigured', 'No QA service is configured.', {
    fix: 'Ask the user to list one under "qa.services" in config.yaml.',
  });

const qaClean = builtInGuard({
  args: object({
    /** The severities that count. By default, all but `suggestion`. */
    blocking: z.optional(z.array(severityShape)),
    /** Passes a project with no service, unless a service that it once had left an issue open. */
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
  /** QA is clean for the source and the services as they are now. */
  'qa-clean': qaClean,
};
