// Tests paths against a schema's patterns.

import { globTest } from '../../base/glob.ts';
import { basename, isWithin, withFolders } from '../../base/paths.ts';
import { expandPath, IN_CHANGE, namesField, type PathScope } from './path-patterns.ts';

/** `./docs/` means what `docs/**` does. */
export const tidyGlob = (pattern: string): string => pattern.replace(/^(?:\.\/)+/, '').replace(/\/$/, '/**');

/** The folder's name and a field's path are compared as text, so no character in them acts as a wildcard. */
function testOf(typed: string, scope: PathScope): (path: string) => boolean {
  const pattern = tidyGlob(typed);
  if (pattern.startsWith(IN_CHANGE)) {
    const inChange = globTest(pattern.slice(IN_CHANGE.length).replaceAll('$id', scope.change));
    return (path) => isWithin(scope.folder, path) && inChange(path.slice(scope.folder.length + 1));
  }
  const expanded = expandPath(pattern, scope);
  return expanded === undefined || namesField(pattern) ? (path) => path === expanded : globTest(expanded);
}

/** One test for many paths. */
export function testOfAny(patterns: readonly string[] | undefined, scope: PathScope): (path: string) => boolean {
  const tests = (patterns ?? []).map((pattern) => testOf(pattern, scope));
  return (path) => tests.some((test) => test(path));
}

export const matchesAny = (patterns: readonly string[] | undefined, path: string, scope: PathScope): boolean =>
  testOfAny(patterns, scope)(path);

/**
 * For patterns that forbid, and so are read widely. One that ends in a plain name forbids all that is in a folder of
 * that name, and `[id]` also means a folder that is called just that.
 */
export function forbids(patterns: readonly string[] | undefined, path: string, scope: PathScope): boolean {
  return (patterns ?? []).some((typed) => {
    const test = testOfAny(typed.includes('[') ? [typed, typed.replaceAll('[', '[[]')] : [typed], scope);
    return /[*?]/.test(basename(typed)) ? test(path) : withFolders(path).some(test);
  });
}
