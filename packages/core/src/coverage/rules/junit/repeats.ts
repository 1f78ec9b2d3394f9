// Gives one result for the cases that share a suite and a name.

import { defined } from '../../../base/result.ts';
import type { TestResult } from '../../types.ts';
import type { ReadCase } from './dialects.ts';

export interface Repeat extends ReadCase {
  report: string;
}

const SKIPPED_TWIN = 'One test of this name passed, and another was skipped. Give each a name of its own.';

/** Whether each failure has a later attempt that passed. The order of two files says nothing. */
function wasRetried(repeats: readonly Repeat[]): boolean {
  const lastPass = new Map(repeats.flatMap(({ outcome, series }, i) => (outcome === 'passed' ? [[series, i]] : [])));
  return repeats.every(({ outcome, series, report }, i) => {
    if (outcome !== 'failed') return true;
    const at = series === undefined ? undefined : lastPass.get(series);
    return at !== undefined && (at > i || repeats[at]?.report !== report);
  });
}

function verdictOf(repeats: readonly Repeat[], checkPassed: boolean): Pick<TestResult, 'outcome' | 'flaky' | 'doubt'> {
  const has = (wanted: TestResult['outcome']): boolean => repeats.some(({ outcome }) => outcome === wanted);
  if (has('failed') && !(checkPassed && wasRetried(repeats))) return { outcome: 'failed' };
  if (!has('skipped'))
    return { outcome: 'passed', flaky: has('failed') || repeats.some(({ flaky }) => flaky) || undefined };
  const doubt = repeats.find((one) => one.doubt)?.doubt;
  return { outcome: 'skipped', doubt: doubt ?? (has('passed') ? SKIPPED_TWIN : undefined) };
}

export function resultOf(repeats: readonly [Repeat, ...Repeat[]], checkPassed: boolean): TestResult {
  const [{ name, suite, file }] = repeats;
  const shared = repeats.every((one) => one.file === file) ? file : undefined;
  return defined({ name, suite, file: shared, ...verdictOf(repeats, checkPassed) });
}
