// A command runner that gives scripted outcomes.

import { type CommandOptions, type CommandOutcome, type CommandRunner, SpecrailError } from '@specrail/core';
import { buildReport, type FakeTests, testsIn } from './fake-report.ts';

/**
 * An exit code, or the parts of an outcome that differ from a silent success. Undefined is a success. With `tests`, a
 * memory project's runner writes their report where `reports` says, and exits with 1 if one of them has failed.
 */
export type FakeOutcome = number | (Partial<CommandOutcome> & { tests?: FakeTests }) | undefined;

/** Outcomes by exact command line, or a function that decides. */
export type FakeOutcomes =
  Record<string, FakeOutcome> | ((command: string, options: CommandOptions) => FakeOutcome | Promise<FakeOutcome>);

/** A command runner that runs nothing. */
export interface FakeRunner extends CommandRunner {
  /** Assign to it to change how later commands end. */
  outcomes: FakeOutcomes;
  /** Every call so far, oldest first. */
  readonly calls: ({ command: string } & CommandOptions)[];
}

/**
 * Makes a runner whose commands succeed unless `outcomes` says otherwise.
 * @example fakeRunner({ 'npm test': { exitCode: 1, output: '2 failed' } })
 */
export const fakeRunner = (outcomes: FakeOutcomes = {}): FakeRunner =>
  reportingRunner(outcomes, () => {
    throw new SpecrailError('misuse', 'Only the runner of a memory project can write "tests". Use buildReport.');
  });

export const outcomeOf = (script: FakeOutcomes, command: string, options: CommandOptions) =>
  typeof script === 'function' ? script(command, options) : new Map(Object.entries(script)).get(command);

export function reportingRunner(
  outcomes: FakeOutcomes,
  write: (command: string, report: string) => unknown,
): FakeRunner {
  const run: CommandRunner = async (command, options) => {
    runner.calls.push({ command, ...options });
    if (options.signal?.aborted) return { exitCode: null, output: '', timedOut: false };
    const told = await outcomeOf(runner.outcomes, command, options);
    const { tests, ...given } =
      typeof told === 'number' ? { exitCode: told, tests: undefined, timedOut: false } : (told ?? {});
    if (tests) await write(command, buildReport(tests));
    const hasFailed = testsIn(tests ?? []).some(({ outcome }) => outcome === 'failed');
    return { exitCode: given.timedOut ? null : Number(hasFailed), output: '', timedOut: false, ...given };
  };
  const runner: FakeRunner = Object.assign(run, { outcomes, calls: [] });
  return runner;
}
