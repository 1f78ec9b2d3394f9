import { isWithin } from '../../base/paths.ts';
import type { Diagnostic } from '../../base/result.ts';
import { quoteAll } from '../../base/text.ts';
import type { Schema } from '../../schema/rules/definition.ts';
import { matchesAny, type PathScope } from '../../schema/rules/path-patterns.ts';
import { error } from '../../workflow/codes.ts';
import { allowsSource, eventsFrom, phaseOf } from '../../workflow/rules/machine.ts';

export interface Governor extends PathScope {
  schema: Schema;
  /** The project's own allow globs. */
  allow: readonly string[];
}

export const isAlwaysAllowed = (path: string, governor: Governor): boolean =>
  matchesAny(governor.allow, path, governor) || matchesAny(governor.schema.write?.allow, path, governor);

/** Whether the path is left to the rule on source, since nothing more specific speaks of it. */
export function isSourceWrite(path: string, governor: Governor): boolean {
  const { write } = phaseOf(governor.schema, governor.state) ?? {};
  return (
    !isWithin(governor.folder, path) && !isAlwaysAllowed(path, governor) && !matchesAny(write?.allow, path, governor)
  );
}

/** Whether the phase forbids a write to this path, whoever makes it and whatever the fields hold. */
export function isRuledOut(path: string, governor: Governor): boolean {
  const phase = phaseOf(governor.schema, governor.state);
  return matchesAny(phase?.write?.deny, path, governor) || (!allowsSource(phase) && isSourceWrite(path, governor));
}

/** Why the governing change's phase or the role forbids a write. Undefined when both allow it. */
export function denyWrite(path: string, governor: Governor, roleId?: string): Diagnostic | undefined {
  const { schema, state, change, folder } = governor;
  const deny = (message: string, fix: string): Diagnostic => error('write-denied', message, { file: path, fix });
  const role = schema.roles.find(({ id }) => id === roleId);
  if (role && !matchesAny(role.writes, path, governor) && !(role.source && !isWithin(folder, path))) {
    const may = [
      ...(role.source ? ['source files'] : []),
      ...(role.writes ?? []).map((glob) => glob.replace('$change', folder)),
    ];
    return deny(
      `The role "${role.id}" may write ${may.join(', ') || 'nothing'}.`,
      'Report what should change, and leave the edit to the role that owns the file.',
    );
  }
  const phase = phaseOf(schema, state);
  if (!phase) return undefined;
  const onward = `Call next for the way forward (events: ${quoteAll(eventsFrom(schema, phase.id).map(({ id }) => id)) || 'none'}). For unrelated work, park "${change}" or select another change.`;
  if (matchesAny(phase.write?.deny, path, governor))
    return deny(`The change "${change}" is in the phase "${phase.id}", where this file may not be written.`, onward);
  if (!isSourceWrite(path, governor)) return undefined;
  if (!allowsSource(phase))
    return deny(`The change "${change}" is in the phase "${phase.id}", which allows no source writes.`, onward);
  const unset = phase.write?.requires?.filter((name) => (state[name] ?? null) === null) ?? [];
  return unset.length > 0
    ? deny(`The change "${change}" allows no source writes until ${quoteAll(unset)} is set.`, `Set ${quoteAll(unset)}.`)
    : undefined;
}

export function branchDrift(change: string, bound: string | null | undefined, branch: string | null): Diagnostic[] {
  if (!bound || bound === branch) return [];
  const message = `The change "${change}" is bound to the branch "${bound}", and the checkout is ${branch ? `on "${branch}"` : 'on no branch'}.`;
  const midway = branch ? '' : ' During a rebase, park the change until the rebase is over.';
  const fix = `Check out "${bound}". If the work has moved here on purpose, call rebindBranch.${midway}`;
  return [error('branch-drift', message, { fix })];
}

/** The form in which protected paths are compared. Windows and macOS open one file under all these spellings. */
export const lenientPath = (path: string): string =>
  path
    .toLowerCase()
    .split('/')
    .map((segment) => /^.*[^. ]/s.exec(segment.split(':')[0] as string)?.[0] ?? segment)
    .join('/');

/** Makes an agent's path relative to the root. Null when it is outside the project. */
export function relativeToRoot(given: string, root: string | undefined): string | null {
  const segmentsOf = (path: string): string[] => {
    const segments: string[] = [];
    for (const segment of path.split(/[\\/]/)) {
      if (segment === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop();
      else if (segment !== '' && segment !== '.') segments.push(segment);
    }
    return segments;
  };
  const path = given.replace(/^(?:\\\\[?.]\\|\/(?=[a-z]:[\\/]))/i, '');
  const isAbsolute = /^(?:[\\/]|[a-z]:[\\/])/i.test(path);
  // With no root to compare with, an absolute path could be anywhere, so it is judged as source.
  if (root === undefined) return segmentsOf(path)[0] === '..' ? null : segmentsOf(path).join('/');
  const base = segmentsOf(root);
  const full = segmentsOf(isAbsolute ? path : `${root}/${path}`);
  const caseOf = (segment = ''): string => (/^(?:[a-z]:|\\\\)/i.test(root) ? segment.toLowerCase() : segment);
  return base.every((segment, i) => caseOf(segment) === caseOf(full[i])) ? full.slice(base.length).join('/') : null;
}
