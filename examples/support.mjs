// For the examples' tests.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

/** Runs a script as `node` would, but in this process, where `specrail` names the source. */
export async function runExample(script, ...args) {
  const { argv } = process;
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  process.argv = ['node', script, ...args];
  vi.resetModules();
  try {
    const exported = await import(join(import.meta.dirname, script));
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
export function copySample() {
  const folder = mkdtempSync(join(tmpdir(), 'specrail-sample-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(join(import.meta.dirname, 'sample'), folder, { recursive: true });
  return folder;
}
