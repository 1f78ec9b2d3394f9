// The guards on checks and approvals, and the facts that they read.

import * as z from 'zod/mini';
import { dirname } from '../../base/paths.ts';
import { error, info } from '../../base/report.ts';
import { asList, type Diagnostic, refuse } from '../../base/result.ts';
import { object } from '../../base/shape.ts';
import { quoteAll, someOf } from '../../base/text.ts';
import { oneOrMore } from '../../schema/rules/definition.ts';
import { noArguments } from '../../schema/rules/guard-arguments.ts';
import { builtInGuard, type Need, needing, type Unmet } from '../../workflow/rules/guard.ts';
import type { AlteredCheck } from '../altered-checks.ts';
import type { AlteredGates } from '../altered-gates.ts';
import { type ApprovalFact, approved, checksAgreed, gatesAgreed, writesAgreed } from './approval-guards.ts';
import type { LiftedChoice } from './gates.ts';
import { findingsMended, type ReportFact, reportFresh } from './report-guard.ts';

/** One of the project's check commands, and what is known of its last run. */
export interface CheckFact {
  name: string;
  command: string;
  status: 'missing' | 'failed' | 'stale' | 'fresh';
  /** The source files that changed since the run, where they can be named. */
  changed: string[];
}

/** The facts that checks and approvals give to guards. */
export interface ProofFacts {
  /** Each check with its `status`: `fresh`, `stale`, `failed` or `missing`. The fact is `none` under `checks: none`, and null when `config.yaml` has no `checks`. */
  checks: CheckFact[] | 'none' | null;
  /** The checks that the archive needs: all that the project names, unless the change is known to have touched no source. */
  checksDue: CheckFact[];
  /** Each approval that was given, by its id, with the files that have `changed` since. */
  approvals: Record<string, ApprovalFact>;
  /** Each file under a `report-fresh` guard, by its path, with the files that have `changed` since it was written. */
  reports: Record<string, ReportFact>;
  /** The source files that the change has edited. Files that are known to have come from the trunk are left out. */
  changedPaths: string[];
  /** The scripts and files behind the checks that the change has altered. Each has its `check`, its `file`, a description in `what`, and a hash of the new content in `key`. */
  alteredChecks: AlteredCheck[];
  /** The `rules` that the change has removed or altered in its own schema, with the schema's `file`, and a hash of their new form in `key`. */
  alteredGates: AlteredGates[];
  /** The state fields whose new value has switched a guard off, among those that an agent may set. Each has the `field` and the value that it `was`. */
  liftedChoices: LiftedChoice[];
}

export const checksMissing = (dir: string): Diagnostic =>
  error('checks-missing', 'The project names no check commands, so nothing can be verified.', {
    file: `${dir}/config.yaml`,
    fix: 'Ask the user to add "checks" to config.yaml, making that file if need be, such as "checks: { test: npm test }", or "checks: none".',
  });

export const checksNone = (): Diagnostic =>
  info('checks-none', 'No check was run, since the project has chosen "checks: none".');

export const checkUnknown = (name: string, dir: string, fix: string): Diagnostic =>
  error('checks-missing', `There is no check "${name}".`, { file: `${dir}/config.yaml`, fix });

export function unproved({ name, command, status, changed }: CheckFact): Diagnostic {
  if (status === 'missing')
    return error('evidence-missing', `The check "${name}" (${command}) has not been run.`, { fix: 'Run the checks.' });
  if (status === 'failed')
    return error('evidence-failed', `The check "${name}" (${command}) failed.`, {
      fix: 'Mend the cause, and run the checks again.',
    });
  return error(
    'evidence-stale',
    `The source changed after the check "${name}" ran${changed.length > 0 ? `: ${someOf(changed)}` : ''}.`,
    { file: changed[0], fix: 'Run the checks again.' },
  );
}

export function unfresh(checks: readonly CheckFact[]): Unmet[] {
  const lacking = checks.filter(({ status }) => status !== 'fresh');
  const need: Need = { kind: 'check', checks: lacking.map(({ name }) => name) };
  return lacking.map((check) =>
    needing(check.status === 'failed' ? { kind: 'mend', check: check.name } : need, unproved(check)),
  );
}

const evidence = builtInGuard({
  args: object({
    /** The names of the checks that must have passed. The default is all of them. The guard refuses if the project has no check of such a name. */
    checks: z.optional(oneOrMore),
    /** When true, the guard ignores a name that the project has no check for. If that leaves no name, every check of the project must have passed. */
    orAll: z.optional(z.boolean()),
  }),
  reads: ['checks'],
  judge(facts, args) {
    const { checks } = facts;
    const dir = (): string => dirname(dirname(facts.folder));
    if (checks === 'none') return [checksNone()];
    if (checks === null || checks.length === 0) refuse(checksMissing(dir()));
    const wanted = asList(args.checks);
    const named = checks.filter(({ name }) => wanted.includes(name));
    const absent = args.orAll ? [] : wanted.filter((one) => !named.some(({ name }) => name === one));
    if (absent.length > 0) {
      const fix = `Ask the user to add it under "checks" in config.yaml, which has ${quoteAll(checks.map(({ name }) => name))}.`;
      refuse(absent.map((name) => checkUnknown(name, dir(), fix)));
    }
    return unfresh(named.length > 0 ? named : checks);
  },
});

export const proofGuards = {
  /** Passes when the project's checks have passed on the current source. It refuses in a project that names no checks, unless that says `checks: none`. */
  evidence,
  /** Passes when the project's checks have passed on the current source. Unlike `evidence`, it also passes if the project names no checks, or the change is known to have touched no source. */
  'checks-fresh': builtInGuard({
    args: noArguments,
    reads: ['checksDue'],
    judge: ({ checksDue }) => unfresh(checksDue),
  }),
  /** Passes unless the change has altered a script or file that a check runs, and the user has not agreed to that. */
  'checks-agreed': checksAgreed,
  /** Passes unless the change has altered the gates of its own schema, and the user has not agreed to that. */
  'gates-agreed': gatesAgreed,
  /** Passes unless there is a stray write that the user has not agreed to. */
  'writes-agreed': writesAgreed,
  /** Passes when the right people have given an approval, and what they approved has not changed since. */
  approved,
  /** Passes when a report was written after the last edit of the change's work and its planning documents, or does not exist. */
  'report-fresh': reportFresh,
  /** Passes unless an up-to-date report fails the work. It looks at the files that `report-fresh` guards name, and `next` runs it in every phase. */
  'findings-mended': findingsMended,
};
