// Matches paths against globs, within limits.

import { braceExpand, Minimatch } from 'minimatch';
import { isGlob, plainGlobTest } from './glob-forms.ts';
import { limits, pastLimit } from './limits.ts';
import { memoByText } from './memo.ts';
import { type Diagnostic, refuse } from './result.ts';
import { clip } from './text.ts';

/** A pattern past the limits is refused here too, since one from `config.yaml` has met no other check. */
const compiled = memoByText((pattern) => {
  const faults = checkGlob(pattern);
  if (faults.length > 0) refuse(faults);
  return new Minimatch(pattern.normalize('NFC'), { dot: true, nonegate: true, nocomment: true, platform: 'linux' });
});

/** A test of paths. Wildcards match dot files too; a caller that skips those leaves them out of the paths. */
export const globTest = memoByText((pattern): ((path: string) => boolean) => {
  const plain = plainGlobTest(pattern);
  return (path) => plain(path) ?? compiled(pattern).match(path.normalize('NFC'));
});

export const matchesGlob = (pattern: string, path: string): boolean => globTest(pattern)(path);

/** Refuses a pattern whose expansion or backtracking could take unbounded time. */
export function checkGlob(pattern: string, file?: string, line?: number): Diagnostic[] {
  if (!isGlob(pattern)) return [];
  const expanded = pattern.length > 4096 ? null : braceExpand(pattern, { braceExpandMax: limits.globExpansion + 1 });
  if (!expanded || expanded.length > limits.globExpansion) {
    return [pastLimit('globExpansion', `The expansion of "${clip(pattern)}"`, file, line)];
  }
  // A repeated group backtracks exponentially, so it counts as the whole allowance and more.
  const weight = (segment: string): number =>
    /[*+]\([^)]*[*+?|]/.test(segment) ? Infinity : (segment.match(/\*+|[+!]\(/g)?.length ?? 0);
  const tooWild = expanded.some((one) => one.split('/').some((segment) => weight(segment) > limits.globWildcards));
  return tooWild
    ? [pastLimit('globWildcards', `The number of wildcards in one segment of "${clip(pattern)}"`, file, line)]
    : [];
}

/** A pattern once for each choice in its braces. One past the limits has none. */
export const alternativesOf = (pattern: string): string[] =>
  checkGlob(pattern).length > 0 ? [] : pattern.includes('{') ? braceExpand(pattern) : [pattern];
