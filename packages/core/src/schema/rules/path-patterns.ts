// The `$` words in a schema's paths and globs.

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

export const IN_CHANGE = '$change/';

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

/** Only such a file stops counting as source when a path field names it. */
export const isProse = (path: string): boolean => /\.(?:md|markdown|txt)$/i.test(path);
