import { asList, type Diagnostic } from '../../base/result.ts';
import { quoteAll, someOf } from '../../base/text.ts';
import { error, info } from '../../workflow/codes.ts';
import { type BuiltIn, needing, reading } from '../../workflow/rules/built-in.ts';
import type { CheckFact, GuardFacts, Need } from '../../workflow/rules/facts.ts';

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

export const sourceUnknown = (): Diagnostic =>
  error('source-unknown', 'The source tree could not be read, so nothing can be said about it.', {
    fix: 'Mend what "git status" reports.',
  });

/** `checks` narrows it to some of the project's checks. With `orAll`, all count where the project has none of those. */
const evidence: BuiltIn<'evidence', 'checks' | 'source'> = ({ checks, source }, args) => {
  if (checks === 'none') return [info('checks-none', 'No check was run, since the project has chosen "checks: none".')];
  if (checks === null) return [checksMissing()];
  if (source.digest === null) return [sourceUnknown()];
  const wanted = asList(args.checks);
  const named = checks.filter(({ name }) => wanted.includes(name));
  const absent = args.orAll ? [] : wanted.filter((one) => !named.some(({ name }) => name === one));
  if (absent.length > 0) {
    const fix = `Ask the user to add it under "checks" in config.yaml, which has ${quoteAll(checks.map(({ name }) => name))}.`;
    return absent.map((name) => error('checks-missing', `There is no check "${name}".`, { fix }));
  }
  const lacking = (named.length > 0 ? named : checks).filter(({ status }) => status !== 'fresh');
  const need: Need = { kind: 'check', checks: lacking.map(({ name }) => name) };
  return lacking.map((check) => (check.status === 'failed' ? unproved(check) : needing(need, unproved(check))));
};

const approved: BuiltIn<'approved', 'approvals'> = ({ schema, approvals }, { approval: id }) => {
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
};

export function strayChanges({ source }: Pick<GuardFacts, 'source'>, report = error): Diagnostic[] {
  const message = `Source changed that this phase may not write: ${someOf(source.strayChanges)}.`;
  return source.strayChanges.length > 0
    ? [
        report('source-changed', message, {
          fix: `Undo these changes. If they are the user's own, the user can accept "source-changed".`,
        }),
      ]
    : [];
}

const handoffFresh: BuiltIn<'handoff-fresh', 'isHandoffFresh'> = ({ isHandoffFresh }) => {
  if (isHandoffFresh) return [];
  const fix = 'Generate the handoff pack.';
  return [needing({ kind: 'handoff' }, error('handoff-stale', 'The handoff pack is missing or out of date.', { fix }))];
};

/** The guards on things that are bound to content, and lapse when it changes. */
export const proofGuards = {
  evidence: reading(['checks', 'source'], evidence),
  approved: reading(['approvals'], approved),
  'handoff-fresh': reading(['isHandoffFresh'], handoffFresh),
  'source-unchanged': reading(['source'], (facts) =>
    facts.source.digest === null ? [sourceUnknown()] : strayChanges(facts),
  ),
};
