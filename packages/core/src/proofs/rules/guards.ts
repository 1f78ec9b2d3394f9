// The guards on checks and approvals, and the facts that they read.

import * as z from 'zod/mini';
import { error, info } from '../../base/report.ts';
import { asList, type Diagnostic, refuse } from '../../base/result.ts';
import { object } from '../../base/shape.ts';
import { quoteAll, someOf } from '../../base/text.ts';
import type { Approval } from '../../changes/rules/record.ts';
import { name, oneOrMore } from '../../schema/rules/definition.ts';
import { builtInGuard, type Need, needing } from '../../workflow/rules/guard.ts';

/** One of the project's check commands, and what is known of its last run. */
export interface CheckFact {
  name: string;
  command: string;
  status: 'missing' | 'failed' | 'stale' | 'fresh';
  /** The source files that changed since the run, where they can be named. */
  changed: string[];
}

/** An approval that was given, and what has changed since. */
export type ApprovalFact = Pick<Approval, 'by' | 'via' | 'at'> & { changed: string[] };

/** The facts that checks and approvals give to guards. */
export interface ProofFacts {
  /** Each check with its `status`. It is `none` when the project has chosen to have no checks, and null when it has not said. */
  checks: CheckFact[] | 'none' | null;
  /** Each approval that was given, by its id, with the files that have `changed` since. */
  approvals: Record<string, ApprovalFact>;
}

export const checksMissing = (): Diagnostic =>
  error('checks-missing', 'The project names no check commands, so nothing can be verified.', {
    fix: 'Ask the user to add "checks" to config.yaml, such as "checks: { test: npm test }", or "checks: none".',
  });

function unproved({ name, command, status, changed }: CheckFact): Diagnostic {
  if (status === 'missing')
    return error('evidence-missing', `The check "${name}" (${command}) has not been run.`, { fix: 'Run the checks.' });
  if (status === 'failed')
    return error('evidence-failed', `The check "${name}" (${command}) failed.`, {
      fix: 'Mend the cause, and run the checks again.',
    });
  return error(
    'evidence-stale',
    `The source changed after the check "${name}" ran${changed.length > 0 ? `: ${someOf(changed)}` : ''}.`,
    { fix: 'Run the checks again.' },
  );
}

const evidence = builtInGuard({
  args: object({
    /** The checks to look at. By default, all. Naming one that the project lacks refuses. */
    checks: z.optional(oneOrMore),
    /** Where the project has none of the named checks, all of its checks count in their place. */
    orAll: z.optional(z.boolean()),
  }),
  reads: ['checks'],
  judge(facts, args) {
    const { checks } = facts;
    if (checks === 'none')
      return [info('checks-none', 'No check was run, since the project has chosen "checks: none".')];
    if (checks === null || checks.length === 0) refuse(checksMissing());
    const wanted = asList(args.checks);
    const named = checks.filter(({ name }) => wanted.includes(name));
    const absent = args.orAll ? [] : wanted.filter((one) => !named.some(({ name }) => name === one));
    if (absent.length > 0) {
      const fix = `Ask the user to add it under "checks" in config.yaml, which has ${quoteAll(checks.map(({ name }) => name))}.`;
      refuse(absent.map((name) => error('checks-missing', `There is no check "${name}".`, { fix })));
    }
    const lacking = (named.length > 0 ? named : checks).filter(({ status }) => status !== 'fresh');
    const need: Need = { kind: 'check', checks: lacking.map(({ name }) => name) };
    return lacking.map((check) => (check.status === 'failed' ? unproved(check) : needing(need, unproved(check))));
  },
});

const approved = builtInGuard({
  args: object({
    /** The id of one of the schema's approvals. */
    approval: name,
  }),
  reads: ['approvals'],
  judge({ schema, approvals }, { approval: id }) {
    const { question = id, agentReport = true } = schema.approvals?.[id] ?? {};
    const given = Object.hasOwn(approvals, id) ? approvals[id] : undefined;
    const need: Need = { kind: 'approval', approval: id, question };
    const fix = `Ask the user: ${question} Then record the approval "${id}".`;
    if (!given) return [needing(need, error('approval-missing', `The user has not approved "${id}".`, { fix }))];
    if (given.via === 'agent' && !agentReport) {
      return [
        needing(
          need,
          error('approval-missing', `"${id}" needs the user's own answer, not an agent's report of it.`, { fix }),
        ),
      ];
    }
    return given.changed.length === 0
      ? []
      : [
          needing(
            need,
            error('approval-stale', `Since "${id}" was approved, these changed: ${someOf(given.changed)}.`, { fix }),
          ),
        ];
  },
});

export const proofGuards = {
  /** The checks have passed on the source as it is. */
  evidence,
  /** The approval was given, and what it covers is unchanged. */
  approved,
};
