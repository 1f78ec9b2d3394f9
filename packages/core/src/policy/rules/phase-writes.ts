// What one change's phase, roles and branch allow to be written.

import { isWithin } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import type { Diagnostic } from '../../base/result.ts';
import { quoteAll } from '../../base/text.ts';
import type { Artifact, Schema } from '../../schema/rules/definition.ts';
import { isProse, type PathScope } from '../../schema/rules/path-patterns.ts';
import { forbids, matchesAny } from '../../schema/rules/path-tests.ts';
import { allowsSource, eventsFrom, phaseOf } from '../../workflow/rules/machine.ts';
import { lenientPath } from './path-spellings.ts';

export interface Governor extends PathScope {
  schema: Schema;
  /** The project's own allow globs. */
  allow: readonly string[];
  /** The path fields that the phase requires, and whose files are absent or blank. */
  unwritten?: readonly string[];
}

export const holdsVerdict = ({ role, checks }: Artifact): boolean =>
  role !== undefined && (checks?.verdict !== undefined || checks?.blockingFindings !== undefined);

/** The role whose verdict a file holds, unless that is the writer's own. */
function otherJudge(path: string, { schema, change, folder }: Governor, writer: string): string | undefined {
  const scope = { change: change.toLowerCase(), folder: lenientPath(folder), state: {} };
  const judged = schema.artifacts.filter(
    (one) => holdsVerdict(one) && matchesAny([`$change/${one.generates.toLowerCase()}`], lenientPath(path), scope),
  );
  return judged.some(({ role }) => role === writer) ? undefined : judged[0]?.role;
}

/** A document that source waits for must itself be writable, wherever it lies. */
const isRequiredDocument = (path: string, { schema, state }: Governor): boolean =>
  isProse(path) &&
  (phaseOf(schema, state)?.write?.requires ?? []).some(
    (name) => state[name] === path && schema.state?.fields?.[name]?.type === 'path',
  );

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
  return forbids(phase?.write?.deny, path, governor) || (!allowsSource(phase) && isSourceWrite(path, governor));
}

/** Why the governing change's phase or the role forbids a write. Undefined when both allow it. */
export function denyWrite(path: string, governor: Governor, roleId?: string): Diagnostic | undefined {
  const { schema, state, change, folder } = governor;
  const deny = (message: string, fix: string): Diagnostic => error('write-denied', message, { file: path, fix });
  const judge = roleId === undefined ? undefined : otherJudge(path, governor, roleId);
  if (judge !== undefined)
    return deny(
      `This file holds the verdict of the role "${judge}", which no other role may write.`,
      `Mend what it reports, and have "${judge}" look again.`,
    );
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
  if (forbids(phase.write?.deny, path, governor))
    return deny(`The change "${change}" is in the phase "${phase.id}", where this file may not be written.`, onward);
  if (!isSourceWrite(path, governor)) return undefined;
  if (!allowsSource(phase))
    return deny(`The change "${change}" is in the phase "${phase.id}", which allows no source writes.`, onward);
  if (isRequiredDocument(path, governor)) return undefined;
  const until = `The change "${change}" allows no source writes until`;
  const unset = phase.write?.requires?.filter((name) => (state[name] ?? null) === null) ?? [];
  if (unset.length > 0) return deny(`${until} ${quoteAll(unset)} is set.`, `Set ${quoteAll(unset)}.`);
  const [field] = governor.unwritten ?? [];
  if (field === undefined) return undefined;
  const file = String(state[field]);
  const fix = isProse(file) ? `Write ${file}.` : `Set "${field}" to a Markdown file, and write that.`;
  return deny(`${until} the file that "${field}" names is written.`, fix);
}

/** The branch that is checked out. Null is a detached HEAD. */
export interface CheckedOutBranch {
  name: string | null;
}

/** Outside a repository, where `checkout` is null, no branch can be wrong. */
export function branchDrift(change: string, bound: string, checkout: CheckedOutBranch | null): Diagnostic[] {
  if (!checkout || checkout.name === bound) return [];
  const branch = checkout.name;
  const message = `The change "${change}" is bound to the branch "${bound}", and the checkout is ${branch ? `on "${branch}"` : 'on no branch'}.`;
  const midway = branch ? '' : ' During a rebase, park the change until the rebase is over.';
  const fix = `Check out "${bound}". If the work has moved here on purpose, call rebindBranch.${midway}`;
  return [error('branch-drift', message, { fix })];
}
