// Reads all that the merge of a change needs, and plans it.

import { attempt, type Diagnostic, isError, pushAll } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Session } from '../store/session.ts';
import { type Bases, capabilityMissing, type Deltas, readBases, readDeltas, type Target } from './read-deltas.ts';
import { readSpecHistories, type SpecHistories } from './read-history.ts';
import { loadSpec } from './read-specs.ts';
import { readDelta } from './rules/grammar/delta.ts';
import { dialectOf } from './rules/grammar/dialect.ts';
import { countsOf, type Merge, planMerge } from './rules/merge/merge.ts';
import type { Resolver } from './rules/merge/outcomes.ts';
import { checkRetirement } from './rules/merge/retirement.ts';
import { checkSpecFiles } from './spec-files.ts';

export interface PlannedMerge extends Target, Merge {
  /** The merge removes the last requirement, and the spec goes with it. */
  retires: boolean;
}

export interface ChangeMerge {
  merges: PlannedMerge[];
  bases: Bases;
  diagnostics: Diagnostic[];
}

export interface ChangeMergeOptions {
  keepUnmentioned?: boolean;
  resolve?: (capability: string) => Resolver;
  /** Given when many changes are merged in one call, so that git is asked once. */
  read?: { deltas: Deltas; histories: SpecHistories };
}

/** Plans the merge of every delta of a change. Validating the change's content is exactly this. */
export async function planChangeMerge(
  session: Session,
  change: ChangeWithState,
  options: ChangeMergeOptions = {},
): Promise<ChangeMerge> {
  const bases = await readBases(session, change.folder);
  const deltas =
    options.read?.deltas ?? (await readDeltas(session, change, options.keepUnmentioned || wasSyncedPartially(bases)));
  const histories = options.read?.histories ?? (await readSpecHistories(session, deltas.targets));
  const planned: ChangeMerge = { merges: [], bases, diagnostics: [...deltas.diagnostics] };
  const found = planned.diagnostics;
  const mergeOne = async (target: Target): Promise<void> => {
    const { capability, delta } = target;
    const records = bases.get(capability);
    const file = await loadSpec(session, capability, delta.dialect);
    const spec = file?.text.trim() ? file : null;
    const needsSpec = delta.operations.find(
      ({ from, to }) => from !== null && !(to === null && change.metadata.retire_capabilities),
    );
    if (!spec && needsSpec && !records) {
      return pushAll(found, [...delta.diagnostics, await capabilityMissing(session, target, needsSpec.line)]);
    }
    const context = {
      records,
      past: histories.of.get(target),
      keepUnmentioned: options.keepUnmentioned,
      resolve: options.resolve?.(capability),
    };
    const merge = planMerge(spec, delta, { capability, change: change.id }, context);
    const { added, removed } = countsOf(merge);
    const retires = removed > 0 && merge.spec.requirements.length + added === removed;
    pushAll(found, [...merge.diagnostics, ...histories.caveats(target)]);
    if (retires && !merge.diagnostics.some(isError)) pushAll(found, checkRetirement(change.metadata, target, merge));
    planned.merges.push(Object.assign(merge, { capability, delta, retires }));
  };
  const targets = [...deltas.targets, ...withdrawnTargets(change, deltas, bases)];
  for (const target of targets) pushAll(found, (await attempt(() => mergeOne(target))).diagnostics);
  pushAll(found, await checkSpecFiles(session, targets, planned.merges));
  return planned;
}

/** An empty delta for each capability that was synced and whose file has since gone, so that the sync is taken back. */
export function withdrawnTargets(
  { folder, schema }: ChangeWithState,
  { targets, diagnostics }: Deltas,
  bases: Bases,
): Target[] {
  // A file that could not be read is not a file that has gone.
  if (bases.size === 0 || diagnostics.some((found) => isError(found) && found.code !== 'no-deltas')) return [];
  const present = new Set(targets.map(({ capability }) => capability));
  return [...bases].flatMap(([capability, records]) => {
    if (present.has(capability) || !records.some(({ synced }) => synced)) return [];
    const empty = readDelta('', dialectOf(schema.spec), `${folder}/specs/${capability}/spec.md`);
    return { capability, delta: { ...empty, diagnostics: [] } };
  });
}

export const wasSyncedPartially = (bases: Bases): boolean =>
  [...bases.values()].some((records) => records.some(({ synced }) => synced?.partial));
