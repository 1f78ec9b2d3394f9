// Finds the checks that write reports.

import { error } from '../base/report.ts';
import { refuse } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { configFile, configOf } from '../config/read-config.ts';
import { reportGlobs } from '../config/rules/reports.ts';
import { checksToRun } from '../proofs/checks.ts';
import type { Session } from '../store/session.ts';

/** A check that has `reports`. */
export interface ReportingCheck {
  name: string;
  command: string;
  globs: readonly string[];
}

/** Refuses a report of no check, since a slip in its name would otherwise switch coverage off. */
export async function reportingChecks(session: Session, change?: ChangeWithState): Promise<ReportingCheck[]> {
  const globs = reportGlobs(await configOf(session));
  if (globs.size === 0) return [];
  const checks = await checksToRun(session, change);
  const names = checks.map(({ name }) => name);
  for (const name of globs.keys())
    if (!names.includes(name))
      refuse(
        error('checks-missing', `"reports" names "${name}", and there is no such check.`, {
          file: await configFile(session),
          fix: `Ask the user to mend config.yaml. ${suggest(name, names)}`,
        }),
      );
  return checks.flatMap((check) => (globs.has(check.name) ? { ...check, globs: globs.get(check.name) ?? [] } : []));
}

export function requireReports(checks: readonly ReportingCheck[]): void {
  if (checks.length > 0) return;
  const fix = 'Ask the user to add "reports" to config.yaml, such as "reports: { test: junit.xml }".';
  refuse(error('reports-missing', 'The project names no test reports, so no test is known.', { fix }));
}
