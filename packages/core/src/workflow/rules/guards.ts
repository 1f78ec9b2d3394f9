import { asList, isError } from '../../base/result.ts';
import { quoteAll } from '../../base/text.ts';
import { isSettled } from '../../changes/rules/artifact-status.ts';
import { fileGuards, fileStale } from '../../changes/rules/file-guards.ts';
import { fieldsOf } from '../../changes/rules/state.ts';
import { taskGuards } from '../../changes/rules/task-guards.ts';
import { proofGuards } from '../../proofs/rules/guards.ts';
import { expected } from '../../schema/rules/field.ts';
import { error } from '../codes.ts';
import { type BuiltIn, needing, reading } from './built-in.ts';
import type { Need } from './facts.ts';
import { scoreScale } from './score-scale.ts';

/** With no `artifacts`, those that come before the implementation. */
const artifactsDone: BuiltIn<'artifacts-done', 'artifacts' | 'spentFiles'> = ({ artifacts, spentFiles }, args) => {
  const ids = args.artifacts && asList(args.artifacts);
  const wanted = artifacts.filter(({ id, after }) => (ids ? ids.includes(id) : !after));
  // What can be written now comes first.
  return wanted
    .toSorted((a, b) => Number(a.status === 'blocked') - Number(b.status === 'blocked'))
    .flatMap((artifact) => {
      const { id, generates, files, after, problems = [], missing } = artifact;
      const faults = problems.filter(isError);
      const need: Need = { kind: 'artifact', artifact: id };
      // One that follows the work speaks of the work as it was before it was sent back.
      const isSpent = after && artifact.status === 'done' && files.every((file) => spentFiles.includes(file));
      if (isSpent) return [...faults, needing(need, fileStale(files[0]))];
      if (isSettled(artifact) && artifact.status !== 'ready') return faults;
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
const field: BuiltIn<'field'> = ({ state, schema }, { field: name, is }) => {
  const declared = fieldsOf(schema)[name] ?? {};
  const allowed = is === undefined ? undefined : asList(is);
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

/** Only the counts that it names matter. */
const scaleWithin: BuiltIn<'scale-within', 'counts'> = ({ counts }, most) => {
  const named = Object.entries(counts).map(([name, count]) => [name, name in most ? count : 0]);
  return scoreScale(Object.fromEntries(named), most).reasons.map((reason) =>
    error('scale-exceeded', reason, { fix: 'Make the change smaller, or move it to a fuller workflow.' }),
  );
};

const reworksBelow: BuiltIn<'reworks-below'> = ({ reworks }, args) =>
  reworks < args.count
    ? []
    : [error('guard-failed', `The work has been sent back ${reworks} times.`, { fix: 'Ask the user how to go on.' })];

/** The guards that every schema can name. `docs/workflows.md` lists their arguments. */
export const builtInGuards = {
  'artifacts-done': reading(['artifacts', 'spentFiles'], artifactsDone),
  'deltas-merge': reading(['deltaErrors'], ({ deltaErrors }) => deltaErrors),
  ...taskGuards,
  field: reading([], field),
  ...fileGuards,
  ...proofGuards,
  'scale-within': reading(['counts'], scaleWithin),
  'reworks-below': reading([], reworksBelow),
};
