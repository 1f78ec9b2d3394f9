// Reads all that the merge of a change needs, and plans it.

import { attempt, type Diagnostic, isError, pushAll } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Session } from '../store/session.ts';
import { phaseOf } from '../workflow/rules/machine.ts';
import { type NotedChange, readNotedChange, withoutDeltas } from './bases/notes.ts';
import { type Findings, readProvenance } from './bases/read-provenance.ts';
import { readRestored } from './bases/read-restored.ts';
import { capabilityGone, capabilityMissing, capabilityMoved, holderOf, type Target } from './read-deltas.ts';
import { loadSpec } from './read-specs.ts';
import { withRelocations } from './relocated.ts';
import type { Provenance } from './rules/bases/inquiry.ts';
import { startOf, syncedIn } from './rules/bases/notes.ts';
import { knownBases } from './rules/bases/possible-bases.ts';
import { type Restored, restoredNote } from './rules/bases/restored.ts';
import { readSpec } from './rules/grammar/spec.ts';
import { countsOf, type Merge, planMerge } from './rules/merge/merge.ts';
import type { Outcome, Resolver } from './rules/merge/outcomes.ts';
import { checkRetirement } from './rules/merge/retirement.ts';
import { checkSpecFiles } from './spec-files.ts';

export interface PlannedMerge extends Target, Merge {
  /** The merge removes the last requirement, and the spec goes with it. */
  retires: boolean;
  provenance?: Provenance;
  /** The entries that undo edits from before the change began. */
  restored?: Map<Outcome, Restored>;
}

export interface ChangeMerge {
  merges: PlannedMerge[];
  diagnostics: Diagnostic[];
}

export interface ChangeMergeOptions {
  keepUnmentioned?: boolean;
  resolve?: (capability: string) => Resolver;
  /** Given when many changes are merged in one call, so that git is asked once. */
  read?: { noted: NotedChange; findings: Findings };
  /** The result goes into the specs. */
  writes?: boolean;
  /** Nothing is merged, and what was synced is taken back. */
  isAbandon?: boolean;
}

/** The merge that this call works with: the one that it has `planned`, where it gives that first, or else the usual one. */
export const mergeOfCall = (session: Session, change: ChangeWithState, planned?: ChangeMerge): Promise<ChangeMerge> =>
  session.once(`merge of ${change.folder}`, async () => planned ?? planChangeMerge(session, change));

/** Plans the merge of every delta of a change. Validating the change's content is exactly this. */
export async function planChangeMerge(
  session: Session,
  change: ChangeWithState,
  options: ChangeMergeOptions = {},
): Promise<ChangeMerge> {
  const own = options.read?.noted ?? (await readNotedChange(session, change, options.keepUnmentioned));
  const noted = options.isAbandon || phaseOf(change.schema, change.state)?.final ? withoutDeltas(own) : own;
  const writes = options.writes || Boolean(options.resolve);
  const findings = (noted === own && options.read?.findings) || (await readProvenance(session, [noted], writes));
  const planned: ChangeMerge = { merges: [], diagnostics: [...noted.diagnostics] };
  const found = planned.diagnostics;
  const mergeOne = async (target: Target): Promise<void> => {
    const { capability, delta } = target;
    const gathered = findings.of(target);
    const provenance = gathered && noted !== own ? { ...gathered, isDropped: true } : gathered;
    const file = await loadSpec(session, capability, delta.dialect);
    const spec = file?.text.trim() ? file : null;
    const known = provenance && knownBases(spec ?? readSpec('', delta.dialect), delta, provenance);
    // A spec that is gone with no record of that may have been moved, and a conflict would offer to make it anew.
    const isRetired = provenance?.past.records[0]?.spec.after === null;
    const needsSpec = delta.operations.find(
      (operation) =>
        operation.from !== null &&
        !(isRetired && known?.of.has(operation)) &&
        !(known?.of.get(operation)?.sync && !known.of.get(operation)?.sync?.before) &&
        !(operation.to === null && change.metadata.retire_capabilities),
    );
    if (!spec && needsSpec) {
      return pushAll(found, [...delta.diagnostics, await capabilityMissing(session, target, needsSpec.line)]);
    }
    const synced = (spec ? [] : syncedIn(provenance?.entries)).flatMap(
      (entry) => entry.synced?.sync?.after?.name ?? [],
    );
    const holder = !isRetired && synced.length > 0 && (await holderOf(session, synced, delta.dialect));
    if (holder) return void found.push(capabilityMoved(target, holder));
    const context = {
      known,
      writes: options.writes,
      isAbandon: options.isAbandon,
      keepUnmentioned: options.keepUnmentioned,
      resolve: options.resolve?.(capability),
    };
    const merge = { ...target, ...planMerge(spec, delta, { capability, change: change.id }, context) };
    const { added, removed } = countsOf(merge);
    const retires = removed > 0 && merge.spec.requirements.length + added === removed;
    pushAll(found, await withRelocations(session, merge, noted.targets));
    const restored = await readRestored(session, noted.notes, merge, provenance, writes);
    for (const [outcome, undone] of restored) found.push(restoredNote(delta, outcome, undone));
    if (!spec && added > 0 && !known?.frame && startOf(noted.notes, capability)?.spec)
      found.push(capabilityGone(target));
    // Git's failure matters only where it could have shown an older base.
    if (merge.outcomes.some(({ basis }) => basis?.doubt?.hidden === 'failed')) pushAll(found, findings.failures);
    if (retires && !merge.diagnostics.some(isError)) pushAll(found, checkRetirement(change.metadata, target, merge));
    planned.merges.push({ ...merge, retires, provenance, restored });
  };
  const targets = [...noted.targets, ...noted.withdrawn];
  for (const target of targets) pushAll(found, (await attempt(() => mergeOne(target))).diagnostics);
  pushAll(found, await checkSpecFiles(session, targets, planned.merges));
  return planned;
}
