// The `$` words in a schema's paths and globs.

import { globTest } from '../../base/glob.ts';
import { basename, isWithin, withFolders } from '../../base/paths.ts';
import type { State } from '../../changes/rules/state.ts';

/** What the `$` words in a schema's paths stand for. */
export interface PathScope {
  change: string;
  folder: string;
  state: State;
}

export const scopeOf = ({ id, folder, state }: { id: string; folder: string; state: State }): PathScope => ({
  change: id,
  folder,
  state,
});

const IN_CHANGE = '$change/';

/** Whether a pattern is `$name` alone, and so stands for the path in that state field. */
export const namesField = (pattern: string): boolean => /^\$\w+$/.test(pattern);

/** `$change/` is the change's folder, `$id` its id, and `$name` alone the path in a state field. */
export function expandPath(path: string, { change, folder, state }: PathScope): string | undefined {
  if (namesField(path)) {
    const value = state[path.slice(1)];
    return typeof value === 'string' ? value : undefined;
  }
  return (
    (path.startsWith(IN_CHANGE) ? `${folder}/${path.slice(IN_CHANGE.length)}` : path).replaceAll('$id', change) ||
    undefined
  );
}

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

/** Only such a file stops counting as source when a path field names it. */
export const isProse = (path: string): boolean => /\.(?:md|markdown|txt)$/i.test(path);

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
