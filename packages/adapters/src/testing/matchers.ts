import { formatDiagnostics, type Result } from '@specrail/core';
import { environmentOf, isWithin } from '@specrail/core/internal';
import type { MemoryProject } from './memory-project.ts';

interface Verdict {
  pass: boolean;
  message(): string;
}

function verdict(pass: boolean, wanted: string, { ok, diagnostics }: Result<unknown>): Verdict {
  const got = `${ok ? 'a success' : 'a refusal'}${diagnostics.length > 0 ? `:\n${formatDiagnostics(diagnostics)}` : ' with no diagnostics.'}`;
  return { pass, message: () => `Expected the result ${pass ? 'not ' : ''}to ${wanted}. It is ${got}` };
}

/** For `expect.extend(matchers)` in vitest or Jest. A failure prints the diagnostics. */
export const matchers = {
  toBeOk: (outcome: Result<unknown>): Verdict => verdict(outcome.ok, 'be ok', outcome),
  toBeRefused(outcome: Result<unknown>, ...codes: string[]): Verdict {
    const hasAll = codes.every((code) =>
      outcome.diagnostics.some((found) => found.code === code && found.severity === 'error'),
    );
    return verdict(!outcome.ok && hasAll, `be refused${codes.length > 0 ? ` with ${codes.join(', ')}` : ''}`, outcome);
  },
  toReport: (outcome: Result<unknown>, code: string): Verdict =>
    verdict(
      outcome.diagnostics.some((found) => found.code === code),
      `report ${code}`,
      outcome,
    ),
};

/** The matchers' types: `declare module 'vitest' { interface Matchers<T> extends ResultMatchers<T> {} }`. */
export interface ResultMatchers<R = unknown> {
  toBeOk(): R;
  /** Refused, with an error of each given code. */
  toBeRefused(...codes: string[]): R;
  /** Has a diagnostic of this code, at any severity. */
  toReport(code: string): R;
}

/** The files below a folder as one stable text, for `toMatchSnapshot`. The default is the folder of specs and changes. */
export function snapshot(project: MemoryProject, folder: string = environmentOf(project).dir): string {
  const files = Object.entries(project.fs.snapshot()).filter(([path]) => isWithin(folder, path));
  return files.map(([path, text]) => `=== ${path}\n${text}`).join('\n');
}
