// The guards on what a person has approved, or has to agree to.

import { error } from '../../base/report.ts';
import { type Diagnostic, isError } from '../../base/result.ts';
import { object } from '../../base/shape.ts';
import { clip, quoteAll, someOf } from '../../base/text.ts';
import type { Approval } from '../../changes/rules/record.ts';
import { historyGone, strayChanges } from '../../policy/rules/guards.ts';
import { name } from '../../schema/rules/definition.ts';
import { noArguments } from '../../schema/rules/guard-arguments.ts';
import type { FactsWith } from '../../workflow/rules/facts.ts';
import { builtInGuard, needing } from '../../workflow/rules/guard.ts';
import type { AlteredCheck } from '../altered-checks.ts';
import type { AlteredGates } from '../altered-gates.ts';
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
  /** The tasks, notes and headings that its lists of tasks have gained. */
  addedTasks?: string[];
}

const factOf = ({ approvals }: FactsWith<'approvals'>, id: string): ApprovalFact | undefined =>
  Object.hasOwn(approvals, id) ? approvals[id] : undefined;

const holdersOf = (fact?: ApprovalFact): Giver[] => fact?.holders ?? (fact?.changed.length === 0 ? [fact] : []);

const MOST_ADDED = 20;

/** The question of an approval that covers the source also lists what no other approval has covered. */
function questionOf(facts: FactsWith<'approvals' | 'liftedChoices' | 'testNotes'>, id: string): string {
  const { question = id, source } = ruleOf(facts.schema, id) ?? {};
  if (!source) return question;
  const others = Object.keys(facts.approvals).filter((other) => other !== id);
  const added = [...new Set(others.flatMap((other) => factOf(facts, other)?.addedTasks ?? []))];
  const notes = facts.liftedChoices.map(
    ({ field, was }) =>
      `"${field}" was changed from "${was}" to "${facts.state[field]}", so a guard no longer applies.`,
  );
  const shown = added.map((text) => `"${clip(text, 200)}"`);
  if (shown.length > 0)
    notes.unshift(`The task list has gained this since it was approved: ${someOf(shown, MOST_ADDED)}.`);
  const tests = facts.testNotes.map(({ message }) => message);
  notes.push(...tests.slice(0, MOST_ADDED));
  if (tests.length > MOST_ADDED) notes.push(`The change's coverage has ${tests.length - MOST_ADDED} more such notes.`);
  return notes.length > 0 ? [question.trim(), ...notes].join(' ') : question;
}

export const approved = builtInGuard({
  args: object({
    /** The id of one of the schema's approvals. */
    approval: name,
  }),
  reads: ['approvals', 'liftedChoices', 'testNotes'],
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
      // An entry in brackets is a remark, not a path.
      const file = given.changed.find((path) => !path.startsWith('('));
      const question = [`${asked.trim()} ${message}`, given.diff].filter(Boolean).join('\n');
      return [needing({ kind: 'approval', approval: id, question }, error('approval-stale', message, { file, fix }))];
    }
    const among = named ? ` of ${quoteAll(named)}` : '';
    const left = named?.filter((by) => !people.some((one) => isSamePerson(one, by)) && !objection({ by, via: 'host' }));
    const needed = `It still needs ${count - people.length} ${left?.length ? `of ${quoteAll(left)}` : 'more'}.`;
    const has = people.length > 0 ? `${quoteAll(people)}. ${needed}` : 'none.';
    const short = count > 1 ? `"${id}" needs ${count} people${among}, and has ${has}` : undefined;
    const question = short && people.length > 0 ? `${asked.trim()} ${short}` : asked;
    const message = holders.map(objection).find(Boolean) ?? short ?? `The user has not approved "${id}".`;
    return [needing({ kind: 'approval', approval: id, question }, error('approval-missing', message, { fix }))];
  },
});

export const writesAgreed = builtInGuard({
  args: noArguments,
  reads: ['source', 'agreed'],
  judge(facts) {
    const { source } = facts;
    // What the library cannot find out, a person can still answer for.
    const all = Object.hasOwn(source, 'isUncompared') && source.isUncompared ? [historyGone()] : strayChanges(facts);
    return all.flatMap((found) => (isError(found) ? unlessAgreed(facts, source.strayKey, found) : found));
  },
});

export const checkAltered = ({ check, file, what, diff }: AlteredCheck): Diagnostic =>
  what === undefined
    ? error('check-altered', `This clone is too shallow to show whether the change alters what "${check}" runs.`, {
        file,
        fix: 'Run "git fetch --unshallow".',
      })
    : error(
        'check-altered',
        `This change alters what the check "${check}" runs. ${what}.${diff ? `\n${diff}\n` : ''}`,
        {
          file,
          fix: 'Put it back, unless the change needs it. Then the user must agree before the archive, and next will ask. If it came from the branch that this one started from, ask the user to name that as "trunk" in config.yaml.',
        },
      );

export const checksAgreed = builtInGuard({
  args: noArguments,
  reads: ['alteredChecks', 'agreed'],
  judge: (facts) => facts.alteredChecks.flatMap((one) => unlessAgreed(facts, one.key, checkAltered(one))),
});

export const gatesAltered = ({ file, rules }: AlteredGates): Diagnostic =>
  error('gates-altered', `This change alters the gates of its own schema, in ${file}: ${someOf(rules, 10)}.`, {
    file,
    fix: 'Put the file back if you edited it. Otherwise ask the user to agree, and record the approval "exceptions".',
  });

export const gatesAgreed = builtInGuard({
  args: noArguments,
  reads: ['alteredGates', 'agreed'],
  judge: (facts) => facts.alteredGates.flatMap((one) => unlessAgreed(facts, one.key, gatesAltered(one))),
});
