// A command runner that gives scripted outcomes.

import type { CommandOptions, CommandOutcome, CommandRunner } from '@specrail/core';

/** An exit code, or the parts of an outcome that differ from a silent success. Undefined is a success. */
export type FakeOutcome = number | Partial<CommandOutcome> | undefined;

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
export function fakeRunner(outcomes: FakeOutcomes = {}): FakeRunner {
  const run: CommandRunner = async (command, options) => {
    runner.calls.push({ command, ...options });
    if (options.signal?.aborted) return { exitCode: null, output: '', timedOut: false };
    const { outcomes: script } = runner;
    const told =
      typeof script === 'function' ? await script(command, options) : new Map(Object.entries(script)).get(command);
    const given: Partial<CommandOutcome> = typeof told === 'number' ? { exitCode: told } : (told ?? {});
    return { exitCode: given.timedOut ? null : 0, output: '', timedOut: false, ...given };
  };
  const runner: FakeRunner = Object.assign(run, { outcomes, calls: [] });
  return runner;
}
