// The guards on what a person has approved, or has to agree to.

import { error } from '../../base/report.ts';
import { type Diagnostic, isError } from '../../base/result.ts';
import { object } from '../../base/shape.ts';
import { quoteAll, someOf } from '../../base/text.ts';
import type { Approval } from '../../changes/rules/record.ts';
import { strayChanges } from '../../policy/rules/guards.ts';
import { name } from '../../schema/rules/definition.ts';
import { noArguments } from '../../schema/rules/guard-arguments.ts';
import type { FactsWith } from '../../workflow/rules/facts.ts';
import { builtInGuard, needing } from '../../workflow/rules/guard.ts';
import type { AlteredCheck } from '../altered-checks.ts';
import { unlessAgreed } from './agreed.ts';
import { isSamePerson, objectionTo, ruleOf } from './people.ts';

type Giver = Pick<Approval, 'by' | 'via'>;

/** An approval that was given, and what has changed since. */
export interface ApprovalFact extends Giver, Pick<Approval, 'at'> {
  changed: string[];
  /** The edits of the documents among them. */
  diff?: string;
  /** Where it matters who gives it: all whose yes still holds. */
  holders?: Giver[];
  addedTasks?: string[];
}

const factOf = ({ approvals }: FactsWith<'approvals'>, id: string): ApprovalFact | undefined =>
  Object.hasOwn(approvals, id) ? approvals[id] : undefined;

const holdersOf = (fact?: ApprovalFact): Giver[] => fact?.holders ?? (fact?.changed.length === 0 ? [fact] : []);

/** The last word on the work also shows the tasks that no approval has covered. */
function questionOf(facts: FactsWith<'approvals'>, id: string): string {
  const { question = id, source } = ruleOf(facts.schema, id) ?? {};
  const others = source ? Object.keys(facts.approvals).filter((other) => other !== id) : [];
  const added = new Set(others.flatMap((other) => factOf(facts, other)?.addedTasks ?? []));
  return added.size > 0 ? `${question.trim()} These tasks were added on the way: ${someOf([...added])}.` : question;
}

export const approved = builtInGuard({
  args: object({
    /** The id of one of the schema's approvals. */
    approval: name,
  }),
  reads: ['approvals'],
  judge(facts, { approval: id }) {
    const { agentReport = true, count = 1, people: named } = ruleOf(facts.schema, id) ?? {};
    const given = factOf(facts, id);
    const giversOf = (other: string): string[] => holdersOf(factOf(facts, other)).map(({ by }) => by);
    const objection = ({ by, via }: Giver): string | undefined =>
      via === 'agent' && !agentReport
        ? `"${id}" needs the user's own answer, not an agent's report of it.`
        : objectionTo(by, facts.schema, id, giversOf);
    const holders = holdersOf(given);
    const counted = holders.filter((one) => !objection(one)).map(({ by }) => by);
    const people = counted.filter((by, i) => !counted.slice(0, i).some((other) => isSamePerson(other, by)));
    if (people.length >= count) return [];

    const asked = questionOf(facts, id);
    const fix = `Ask the user: ${asked} Then record the approval "${id}".`;
    if (given && holders.length === 0) {
      const message = `Since "${id}" was approved, these changed: ${someOf(given.changed)}.`;
      const question = [`${asked.trim()} ${message}`, given.diff].filter(Boolean).join('\n');
      return [needing({ kind: 'approval', approval: id, question }, error('approval-stale', message, { fix }))];
    }
    const among = named ? ` of ${quoteAll(named)}` : '';
    const short =
      count > 1 ? `"${id}" needs ${count} people${among}, and has ${quoteAll(people) || 'none'}.` : undefined;
    const message = holders.map(objection).find(Boolean) ?? short ?? `The user has not approved "${id}".`;
    return [needing({ kind: 'approval', approval: id, question: asked }, error('approval-missing', message, { fix }))];
  },
});

export const writesAgreed = builtInGuard({
  args: noArguments,
  reads: ['source', 'agreed'],
  judge: (facts) =>
    strayChanges(facts).flatMap((found) =>
      isError(found) ? unlessAgreed(facts, facts.source.strayKey, found) : found,
    ),
});

export const checkAltered = ({ check, file, what }: AlteredCheck): Diagnostic =>
  what === undefined
    ? error('check-altered', `This clone is too shallow to show whether the change alters what "${check}" runs.`, {
        file,
        fix: 'Run "git fetch --unshallow".',
      })
    : error('check-altered', `This change alters what the check "${check}" runs. ${what}.`, {
        file,
        fix: 'Put it back, unless the change needs it. Then the user must agree before the archive, and next will ask.',
      });

export const checksAgreed = builtInGuard({
  args: noArguments,
  reads: ['alteredChecks', 'agreed'],
  judge: (facts) => facts.alteredChecks.flatMap((one) => unlessAgreed(facts, one.key, checkAltered(one))),
});
