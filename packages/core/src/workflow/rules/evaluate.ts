// Runs guards, and gives each a verdict: pass, fail or unknown.

import { messageOf } from '../../base/error.ts';
import { error } from '../../base/report.ts';
import { asErrors, asList, type Diagnostic, defined, distinct, isError, refusalIn, refuse } from '../../base/result.ts';
import { suggest } from '../../base/suggest.ts';
import { applies } from '../../changes/rules/state.ts';
import type { GuardUse, Schema } from '../../schema/rules/definition.ts';
import { asCall, type GuardCall, namedGuards } from '../../schema/rules/guard-uses.ts';
import {
  asSeenByGuards,
  asSeenByOwnGuard,
  type FactName,
  type FoundFacts,
  type GivenFacts,
  type GuardFacts,
} from './facts.ts';
import { type Guard, type GuardAnswer, type GuardTable, readAnswer, type Unmet } from './guard.ts';

/** Unknown never passes, and `not` does not turn it into anything else. */
export type Verdict = 'pass' | 'fail' | 'unknown';

/** The facts of one change, and the guards that can be run on them. */
export interface Judge {
  found: FoundFacts;
  facts: GuardFacts;
  guards: GuardTable;
}

export const judgeOn = (found: FoundFacts, guards: GuardTable): Judge => ({
  found,
  facts: asSeenByGuards(found),
  guards,
});

export const verdictOf = (unmet: readonly Unmet[]): Verdict =>
  unmet.some(({ isUnknown }) => isUnknown) ? 'unknown' : unmet.some(isError) ? 'fail' : 'pass';

/** Runs every guard, and gives all that they found, in order and each once. */
export const evaluateGuards = (uses: readonly GuardUse[], judge: Judge): Unmet[] =>
  distinct(uses.flatMap((use) => evaluate(use, judge)));

export const passes = (use: GuardUse, judge: Judge): boolean => verdictOf(evaluate(use, judge)) === 'pass';

function evaluate(use: GuardUse, judge: Judge): Unmet[] {
  const call = asCall(use);
  if (!applies(call, judge.facts.state)) return [];
  const { code, message, fix, ifTouches } = call;
  const touching = ifTouches ? outcomeOf({ use: 'touches', with: { paths: ifTouches } }, judge) : [];
  if (touching.length > 0) return touching.filter(({ isUnknown }) => isUnknown);
  // The schema's wording is for a failure, and would hide why there is no verdict.
  return outcomeOf(call, judge).map((unmet) =>
    isError(unmet) && !unmet.isUnknown ? { ...unmet, ...defined<Partial<Unmet>>({ code, message, fix }) } : unmet,
  );
}

function outcomeOf(call: GuardCall, judge: Judge): Unmet[] {
  const { facts, guards } = judge;
  if (call.any) {
    const outcomes = call.any.map((use) => evaluate(use, judge));
    return outcomes.find((outcome) => verdictOf(outcome) === 'pass') ?? outcomes.flat();
  }
  if (call.not !== undefined) {
    const inner = evaluate(call.not, judge);
    if (verdictOf(inner) !== 'pass') return inner.filter(({ isUnknown }) => isUnknown);
    const name = asCall(call.not).use ?? 'inside "not"';
    return [error('guard-failed', `The guard ${name} passes, and must not.`, { fix: 'Undo what makes it pass.' })];
  }
  const all = call.all ?? namedGuards(facts.schema, call);
  if (all) return evaluateGuards(all, judge);
  const name = call.use ?? '';
  const guard = Object.hasOwn(guards, name) ? guards[name] : undefined;
  if (!guard) return asUnknown([unknownGuard(name, guardNames(facts.schema, guards))]);
  const args = (call.with ?? {}) as never;
  return runGuard(name, () => (guard.reads ? guard.judge(facts, args) : ownAnswer(guard.judge, judge.found, args)));
}

function ownAnswer(guard: Guard<never>, found: FoundFacts, args: never): GuardAnswer {
  let unknown: Diagnostic[] | undefined;
  const answer = guard(
    asSeenByOwnGuard(found, (why) => {
      unknown ??= why;
      return refuse(why);
    }),
    args,
  );
  // A guard that caught the refusal has still answered without knowing.
  return unknown ? refuse(unknown) : answer;
}

/** The names that a schema's guards may use. */
export const guardNames = ({ guards: named = {} }: Schema, table: GuardTable): string[] => [
  ...Object.keys(named),
  ...Object.keys(table),
];

export const unknownGuard = (name: string, known: string[], file?: string): Diagnostic =>
  error('guard-unknown', `There is no guard "${name}".`, {
    file,
    fix: `${suggest(name, known)} A guard from a plugin needs that plugin in the "plugins" option of openProject, and one of your own goes in its "guards" option.`,
  });

const asUnknown = (why: readonly Diagnostic[]): Unmet[] =>
  asErrors(why).map((diagnostic) => ({ ...diagnostic, isUnknown: true }));

/** A guard that reads an unknown fact, throws, or gives no answer has no verdict. */
export function runGuard(name: string, guard: () => GuardAnswer): Unmet[] {
  const unjudged = (cause: string): Unmet[] =>
    asUnknown([error('guard-failed', `A guard could not be judged: "${name}": ${cause}.`, { fix: 'Mend the guard.' })]);
  const failed = error('guard-failed', `The guard "${name}" did not pass.`, {
    fix: `See what "${name}" asks for, in the schema or in the guard's code. If that is unclear, ask the user.`,
  });
  try {
    const answer = guard();
    // Nobody waits for it, so its failure would otherwise end the process.
    if (answer instanceof Promise) answer.catch(() => undefined);
    return readAnswer(answer, failed, () =>
      unjudged('it must return a boolean, a text or diagnostics, and must not be async'),
    );
  } catch (thrown) {
    const why = refusalIn(thrown);
    return why ? asUnknown(why) : unjudged(messageOf(thrown));
  }
}

/** The facts that these guards read in this state. Undefined when one of them may read any. */
export function factsRead(
  uses: readonly GuardUse[],
  { schema, state }: GivenFacts,
  table: GuardTable,
): Set<FactName> | undefined {
  const read = new Set<FactName>();
  const pending = new Set(uses);
  for (const use of pending) {
    const call = asCall(use);
    if (!applies(call, state)) continue;
    if (call.ifTouches) pending.add('touches');
    const name = call.use ?? '';
    const inner = call.all ?? call.any ?? call.not ?? namedGuards(schema, call);
    for (const one of asList(inner)) pending.add(one);
    if (inner || !Object.hasOwn(table, name)) continue;
    const reads = table[name]?.reads;
    if (!reads) return undefined;
    for (const fact of reads) read.add(fact);
  }
  return read;
}
