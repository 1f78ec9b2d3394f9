// For the examples' tests.

import { join } from 'node:path';
import { vi } from 'vitest';
import { scratch } from '../test/support.ts';

let runs = 0;

/** Runs a script as `node` would, but in this process, where `specrail` names the source. */
export async function runExample(script, ...args) {
  const { argv } = process;
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  process.argv = ['node', script, ...args];
  try {
    // A new query runs the script again, and keeps the library that is loaded.
    const exported = await import(`${join(import.meta.dirname, script)}?run=${++runs}`);
    return {
      ...exported,
      output: log.mock.calls.map((call) => call.join(' ')).join('\n'),
      exitCode: process.exitCode ?? 0,
    };
  } finally {
    log.mockRestore();
    process.argv = argv;
    process.exitCode = undefined;
  }
}

/** A copy of the sample project that lasts for one test. */
export const copySample = () => scratch(join(import.meta.dirname, 'sample'));
