import { quoteAll } from '../base/text.ts';
import type { BuiltIn } from './built-in.ts';
import { listOf, needing, reading } from './built-in.ts';
import { error } from './codes.ts';
import type { GuardTable, Need } from './facts.ts';
import { fileGuards } from './file-guards.ts';
import { proofGuards } from './proof-guards.ts';
import { type ScaleThresholds, scoreScale } from './scale.ts';
import { expected, fieldsOf } from './state.ts';
import { isSettled } from './status.ts';
import { taskGuards } from './task-guards.ts';

/** With no `artifacts`, those that come before the implementation. */
const artifactsDone: BuiltIn<'artifacts'> = ({ artifacts }, args) => {
  const ids = listOf(args.artifacts);
  const wanted = artifacts.filter(({ id, after }) => (ids ? ids.includes(id) : !after));
  // What can be written now comes first.
  return wanted
    .toSorted((a, b) => Number(a.status === 'blocked') - Number(b.status === 'blocked'))
    .flatMap((artifact) => {
      const { id, generates, problems = [], missing } = artifact;
      const faults = problems.filter(({ severity }) => severity === 'error');
      if (isSettled(artifact) && artifact.status !== 'ready') return faults;
      const need: Need = { kind: 'artifact', artifact: id };
      if (faults.length > 0 || isSettled(artifact)) return faults.map((fault) => needing(need, fault));
      const fix = missing.includes('apply')
        ? `Finish the tasks, then write "${id}".`
        : `Write "${id}"; its instructions say how.`;
      return needing(
        need,
        error('artifact-missing', `The artifact "${id}" is not written yet.`, { file: generates, fix }),
      );
    });
};

/** With no `is`, any value will do. */
const field: BuiltIn = ({ state, schema }, args) => {
  const name = String(args.field);
  const declared = fieldsOf(schema)[name] ?? {};
  const allowed = listOf(args.is);
  const value = state[name] ?? null;
  if (allowed ? allowed.includes(value) : value !== null) return [];
  const wanted = allowed
    ? `${allowed.length > 1 ? 'one of ' : ''}${quoteAll(allowed.map(String))}`
    : expected(declared);
  const fix =
    declared.owner === 'machine'
      ? 'Fire the event that sets it.'
      : `${declared.owner === 'host' ? 'Ask the user to set' : 'Set'} "${name}" to ${wanted}.`;
  const unmet = error(
    'field-required',
    `"${name}" is ${value === null ? 'not set' : `"${value}"`}, and must be ${wanted}.`,
    { fix },
  );
  const values = allowed ?? declared.values ?? (declared.type === 'boolean' ? [true, false] : undefined);
  return [declared.owner === 'machine' ? unmet : needing({ kind: 'set', field: name, values }, unmet)];
};

/** Only the counts that it names matter. A misspelt one would make a guard that cannot fail. */
const scaleWithin: BuiltIn<'counts'> = ({ counts }, args) => {
  const names = Object.keys(args);
  if (names.length === 0 || names.some((name) => !Object.hasOwn(counts, name) || typeof args[name] !== 'number'))
    throw new TypeError(`"with" must give numbers for some of ${quoteAll(Object.keys(counts))}`);
  const named = Object.entries(counts).map(([name, count]) => [name, name in args ? count : 0]);
  return scoreScale(Object.fromEntries(named), args as ScaleThresholds).reasons.map((reason) =>
    error('scale-exceeded', reason, { fix: 'Make the change smaller, or move it to a fuller workflow.' }),
  );
};

const reworksBelow: BuiltIn = ({ reworks }, args) =>
  reworks < Number(args.count)
    ? []
    : [error('guard-failed', `The work has been sent back ${reworks} times.`, { fix: 'Ask the user how to go on.' })];

/** The guards that every schema can name. `docs/workflows.md` lists their arguments. */
export const builtInGuards: GuardTable = {
  'artifacts-done': reading(['artifacts'], artifactsDone),
  'deltas-merge': reading(['deltaErrors'], ({ deltaErrors }) => deltaErrors),
  ...taskGuards,
  field: reading([], field),
  ...fileGuards,
  ...proofGuards,
  'scale-within': reading(['counts'], scaleWithin),
  'reworks-below': reading([], reworksBelow),
};
