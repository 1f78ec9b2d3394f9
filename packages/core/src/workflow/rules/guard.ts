// What a guard is, what it may answer, and the table in which a schema's names are looked up.

import type * as z from 'zod/mini';
import { SpecrailError } from '../../base/error.ts';
import { isRecord } from '../../base/json.ts';
import { type Diagnostic, defined, isError, type Result } from '../../base/result.ts';
import type { Task } from '../../markdown/tasks.ts';
import type { FieldValue } from '../../schema/rules/definition.ts';
import type { SchemaIds } from '../../schema/rules/ids.ts';
import type { FactName, FactsWith, GuardFacts } from './facts.ts';

/** What would satisfy a guard, for a program to act on. */
export type Need<Ids extends SchemaIds = SchemaIds> =
  | { kind: 'artifact'; artifact: Ids['artifacts'] }
  /** With `plan`, the task is for that plan's task loop to build. */
  | { kind: 'task'; task: Task; plan?: string }
  /** `also` holds the other fields that the same gate waits for, so that one question can settle them all. */
  | ({ kind: 'set'; also?: FieldToSet<Ids>[] } & FieldToSet<Ids>)
  /** Write a file. If `path` is absent, choose one and set `field` to it. */
  | { kind: 'write'; path?: string; field?: Ids['fields']; frontMatter?: Record<string, string> }
  | { kind: 'check'; checks: string[] }
  /** With `also`, the question is about those approvals too. Pass them on to `approve`. */
  | { kind: 'approval'; approval: Ids['approvals'] | 'exceptions'; question: string; also?: string[] }
  | { kind: 'handoff' }
  /** Mend the work: what the `report` found, a failed `check`, or a QA `issue`. */
  | { kind: 'mend'; report?: string; check?: string; issue?: string }
  /** Run the task loop of `plan`. It has `tasks` to build, or its `final` review to pass, or has finished and the source was `edited` since. */
  | { kind: 'review'; plan: string; stage: 'tasks' | 'final' | 'edited' }
  | { kind: 'qa' }
  /** Give a scenario a passing test. With `test`, that one passes, and `linkTest` with a reason would let it count. */
  | { kind: 'test'; capability: string; requirement: string; scenario: string; test?: string }
  /** Go to a branch or worktree of the change's own, and record that in `field`. */
  | { kind: 'workspace'; field: Ids['fields']; isolation?: 'branch' | 'worktree' };

/** A field that a guard waits for, and the values that would do. */
export interface FieldToSet<Ids extends SchemaIds = SchemaIds> {
  field: Ids['fields'];
  values?: FieldValue[];
  description?: string;
}

/** Something that a guard found. */
export interface Unmet extends Diagnostic {
  need?: Need;
  /** It is the reason why the guard could not be judged. */
  isUnknown?: true;
  /** More source may have to be written for it, so it comes before an approval of the source. */
  mayAddSource?: true;
}

/** True or an empty list passes. False, a reason, an error or a failed result does not. */
export type GuardAnswer = boolean | string | Diagnostic | readonly (string | Diagnostic)[] | Result<unknown>;

/** A pure test of a change. `args` is the schema's `with`, which the library does not check for you. */
export type Guard<Args = Record<string, unknown>> = (facts: GuardFacts, args: Args) => GuardAnswer;

/** One of the library's own guards. It refuses where it cannot tell, which makes its verdict unknown. */
export interface BuiltInGuard<Args extends z.ZodMiniType = z.ZodMiniType> {
  /** What it takes in `with`. This is checked when a schema loads. */
  args: Args;
  /** The facts to gather for it. */
  reads: readonly FactName[];
  judge(facts: GuardFacts, args: never): Unmet[];
}

/** The compiler keeps `judge` to the facts that `reads` names. */
export const builtInGuard = <Args extends z.ZodMiniType, Read extends FactName = never>(guard: {
  args: Args;
  reads: Read[];
  judge(facts: FactsWith<NoInfer<Read>>, args: z.infer<NoInfer<Args>>): Unmet[];
}): BuiltInGuard<Args> => guard;

/** A caller's guard has no `reads`, and gets every fact. */
export type GuardTable = Readonly<Record<string, Partial<Omit<BuiltInGuard, 'judge'>> & { judge: Guard<never> }>>;

export function guardTable(builtIn: GuardTable, own: Record<string, Guard<never>> = {}): GuardTable {
  if (Object.keys(own).length === 0) return builtIn;
  expectOwnNames(Object.keys(builtIn), own);
  return { ...Object.fromEntries(Object.entries(own).map(([name, judge]) => [name, { judge }])), ...builtIn };
}

/** An own guard with a built-in one's name would either weaken that one or never run, so it throws. */
export function expectOwnNames(builtIn: readonly string[], own: Record<string, Guard<never>> = {}): void {
  const taken = Object.keys(own).find((name) => builtIn.includes(name));
  if (taken !== undefined)
    throw new SpecrailError('misuse', `The guard "${taken}" is built in, and cannot be replaced. Rename yours.`);
}

export const needing = (need: Need, diagnostic: Diagnostic): Unmet => ({ need: defined(need), ...diagnostic });

export const asDiagnostics = (unmet: readonly Unmet[]): Diagnostic[] =>
  unmet.map(({ need: _, isUnknown: __, mayAddSource: ___, ...diagnostic }) => diagnostic);

/**
 * What a guard's or a listener's answer says. `refusal` words a no that gives no reason. An answer, or an item of
 * one, in no known form counts as `otherwise` says.
 */
export function readAnswer(answer: unknown, refusal: Diagnostic, otherwise: () => Unmet[]): Unmet[] {
  const read = (part: unknown): Unmet[] => readAnswer(part, refusal, otherwise);
  if (typeof answer === 'boolean') return answer ? [] : [refusal];
  // A reason says what to do better than the advice for a bare no.
  if (typeof answer === 'string') return [answer ? defined({ ...refusal, message: answer, fix: undefined }) : refusal];
  if (Array.isArray(answer)) return answer.flatMap(read);
  if (!isRecord(answer)) return otherwise();
  if (typeof answer.ok === 'boolean') {
    const found = read(answer.diagnostics ?? []);
    if (answer.ok || found.some(isError)) return found;
    return [...found, ...read(typeof answer.message === 'string' && answer.message)];
  }
  const { message, severity } = answer;
  if (typeof message !== 'string') return otherwise();
  // Only the two known mild words let the call go on, so that "critical" or "Error" does not.
  const isMild = severity === 'warning' || severity === 'info';
  return [{ code: refusal.code, ...defined(answer), message, severity: isMild ? severity : 'error' }];
}
