// Test matchers for results, and a snapshot of a project's files.

import { formatDiagnostics, type Result } from '@specrail/core';
import { closest, environmentOf, expectString, isError, isWithin, SpecrailError } from '@specrail/core/internal';
import { CODES, type DiagnosticCode } from '../codes.ts';
import type { MemoryProject } from './memory-project.ts';

interface Verdict {
  pass: boolean;
  message(): string;
}

/** It throws on anything but a result, since a failed match would pass under `not`. */
function verdict(outcome: Result<unknown>, wanted: string, holds: () => boolean, codes: string[] = []): Verdict {
  if (!Array.isArray(outcome?.diagnostics)) {
    const fix = outcome instanceof Promise ? 'This is a promise: await it.' : 'Pass it whole, not its value.';
    throw new SpecrailError('misuse', `This matcher needs a Result. ${fix}`);
  }
  const { ok, diagnostics } = outcome;
  for (const code of codes) if (!diagnostics.some((found) => found.code === code)) expectNoTypo(code);
  const pass = holds();
  const got = `${ok ? 'a success' : 'a refusal'}${diagnostics.length > 0 ? `:\n${formatDiagnostics(diagnostics)}` : ' with no diagnostics.'}`;
  return { pass, message: () => `Expected the result ${pass ? 'not ' : ''}to ${wanted}. It is ${got}` };
}

/** A misspelt code is never reported, so under `not` the test could not fail. */
function expectNoTypo(code: string): void {
  expectString(code, 'A code');
  const builtIn = Object.values(CODES).flatMap(Object.keys);
  const likely = closest(code, builtIn);
  if (likely !== undefined && likely !== code)
    throw new SpecrailError(
      'misuse',
      `There is no built-in code "${code}". Did you mean "${likely}"? A code of your own must differ more.`,
    );
}

/** A built-in code, which the editor completes, or one of your own. */
type Code = DiagnosticCode | (string & {});

/** For `expect.extend(matchers)` in vitest or Jest. A failure prints the diagnostics. */
export const matchers = {
  toBeOk: (outcome: Result<unknown>): Verdict => verdict(outcome, 'be ok', () => outcome.ok),
  toBeRefused: (outcome: Result<unknown>, ...codes: string[]): Verdict =>
    verdict(
      outcome,
      `be refused${codes.length > 0 ? ` with ${codes.join(', ')}` : ''}`,
      () =>
        !outcome.ok &&
        codes.every((code) => outcome.diagnostics.some((found) => found.code === code && isError(found))),
      codes,
    ),
  toReport: (outcome: Result<unknown>, code: string): Verdict =>
    verdict(outcome, `report ${code}`, () => outcome.diagnostics.some((found) => found.code === code), [code]),
};

/** The matchers' types: `declare module 'vitest' { interface Matchers<T> extends ResultMatchers<T> {} }`. */
export interface ResultMatchers<R = unknown> {
  toBeOk(): R;
  /** Refused, with an error of each given code. */
  toBeRefused(...codes: Code[]): R;
  /** Has a diagnostic of this code, at any severity. */
  toReport(code: Code): R;
}

/** The files below a folder as one stable text, for `toMatchSnapshot`. The default is the folder of specs and changes. */
export function snapshot(project: MemoryProject, folder: string = environmentOf(project).dir): string {
  const files = Object.entries(project.fs.snapshot()).filter(([path]) => isWithin(folder, path));
  return files.map(([path, text]) => `=== ${path}\n${text}`).join('\n');
}
