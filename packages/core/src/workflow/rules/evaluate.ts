import { messageOf } from '../../base/error.ts';
import { isRecord } from '../../base/json.ts';
import { asList, defined, distinct, isError } from '../../base/result.ts';
import { suggest } from '../../base/suggest.ts';
import { applies } from '../../changes/rules/state.ts';
import type { GuardUse } from '../../schema/rules/definition.ts';
import { asCall, type GuardCall, namedGuards } from '../../schema/rules/guard-uses.ts';
import { error } from '../codes.ts';
import type { FactName, FactsWith, Guard, GuardFacts, GuardTable, Unmet } from './facts.ts';

/** A guard that cannot be judged is neither a pass nor a failure that `not` could turn into one. */
const isUnknown = ({ code, message }: Unmet): boolean =>
  ['guard-unknown', 'source-unknown', 'checks-missing'].includes(code) || message.startsWith(THREW);
const THREW = 'A guard could not be judged';

/** Runs every guard, and gives all that they found, in order and each once. */
export const evaluateGuards = (uses: readonly GuardUse[], facts: GuardFacts, table: GuardTable): Unmet[] =>
  distinct(uses.flatMap((use) => evaluate(asCall(use), facts, table)));

export const passes = (use: GuardUse, facts: GuardFacts, table: GuardTable): boolean =>
  !evaluate(asCall(use), facts, table).some(isError);

function evaluate(call: GuardCall, facts: GuardFacts, table: GuardTable): Unmet[] {
  if (!applies(call, facts.state)) return [];
  const { code, message, fix } = call;
  return outcomeOf(call, facts, table).map((unmet) =>
    isError(unmet) && !isUnknown(unmet) ? { ...unmet, ...defined<Partial<Unmet>>({ code, message, fix }) } : unmet,
  );
}

function outcomeOf(call: GuardCall, facts: GuardFacts, table: GuardTable): Unmet[] {
  if (call.all) return evaluateGuards(call.all, facts, table);
  if (call.any) {
    const outcomes = call.any.map((use) => evaluate(asCall(use), facts, table));
    return outcomes.find((outcome) => !outcome.some(isError)) ?? outcomes.flat();
  }
  if (call.not !== undefined) {
    const inner = evaluate(asCall(call.not), facts, table).filter(isError);
    const name = asCall(call.not).use ?? 'inside "not"';
    return inner.length > 0
      ? inner.filter(isUnknown)
      : [error('guard-failed', `The guard ${name} passes, and must not.`, { fix: 'Undo what makes it pass.' })];
  }
  const named = namedGuards(facts.schema, call);
  if (named) return evaluateGuards(named, facts, table);
  const name = call.use ?? '';
  const guard = Object.hasOwn(table, name) ? table[name] : undefined;
  return guard
    ? run(name, guard.judge, facts, call.with ?? {})
    : [unknownGuard(name, [...Object.keys(facts.schema.guards ?? {}), ...Object.keys(table)])];
}

export const unknownGuard = (name: string, known: string[], file?: string): Unmet =>
  error('guard-unknown', `There is no guard "${name}".`, {
    file,
    fix: `${suggest(name, known)} Pass your own in the "guards" option.`,
  });

function run(name: string, guard: Guard, facts: GuardFacts, args: Record<string, unknown>): Unmet[] {
  const fix = `Meet the guard "${name}", then try again.`;
  try {
    const answer = guard(facts, args);
    if (answer === true) return [];
    if (answer === false || typeof answer === 'string')
      return [error('guard-failed', answer || `The guard "${name}" did not pass.`, { fix })];
    return asList(answer).map((entry) => {
      if (!isRecord(entry) || typeof entry.message !== 'string')
        throw new TypeError('it must return a boolean, a text or diagnostics, and must not be async');
      return { ...error('guard-failed', entry.message), ...defined(entry) };
    });
  } catch (thrown) {
    return [error('guard-failed', `${THREW}: "${name}": ${messageOf(thrown)}.`, { fix: 'Mend the guard.' })];
  }
}

/** The facts that these guards read in this state. Undefined when one of them may read any. */
export function factsRead(
  uses: readonly GuardUse[],
  { schema, state }: FactsWith<never>,
  table: GuardTable,
): Set<FactName> | undefined {
  const read = new Set<FactName>();
  const pending = new Set(uses);
  for (const use of pending) {
    const call = asCall(use);
    if (!applies(call, state)) continue;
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
