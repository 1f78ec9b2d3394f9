// Applies one edit, rename or removal to a requirement on one base, and keeps what the spec has gained since.

import type { Basis } from '../bases/inquiry.ts';
import type { DeltaFile, Operation } from '../grammar/delta.ts';
import type { Block } from '../grammar/document.ts';
import { joinParts, partsOf, sameName, withUnmentioned } from '../grammar/parts.ts';
import { unitsOf } from '../grammar/units.ts';
import { declaresLine, declaresScenario, dropsFor, withoutThoseNaming } from './loss-report.ts';
import type { Conflict, Merging, Side } from './sides.ts';
import { withoutUnits } from './text/pieces.ts';
import { mergeBlocks } from './three-way.ts';

/** One entry, and the requirement as the spec has it. */
export interface OperationContext {
  delta: DeltaFile;
  /** Absent for an entry that was synced and has since left the delta. */
  operation?: Operation;
  basis?: Basis;
  current: Block | null;
  keepUnmentioned: boolean;
  isAbandon?: boolean;
}

/**
 * The merge on one base. Say a change synced "10 days" to "14 days", another change then added a scenario, and the
 * delta now says "21 days":
 *
 *   current   14 days, with the scenario    the spec today
 *   wanted    21 days                       what the delta makes of the spec before this change's sync
 *   after     21 days, with the scenario    the step from the synced text to `wanted`, merged into `current`
 *
 * With no sync, `after` is `wanted`.
 */
export interface Applied {
  base: Block | null;
  wanted: Block | null;
  after: Block | null;
  conflicts: Conflict[];
}

/** The entry's text, with what a partial block leaves to its base. */
export const writtenBody = ({ operation, delta, keepUnmentioned }: OperationContext, base: Block): string => {
  const { body } = operation?.block ?? base;
  return keepUnmentioned ? withUnmentioned(base.body, body, delta.dialect) : body;
};

/** A base that is not `isBeforeSync` holds this change's own sync, so nothing is taken back from it. */
export function applyOn(context: OperationContext, base: Block | null, isBeforeSync: boolean, take?: Side): Applied {
  const { delta, operation, basis, current } = context;
  const merging: Merging = { dialect: delta.dialect, conflicts: [], take };
  const sync = isBeforeSync ? basis?.sync : undefined;
  const unsynced = sync ? sync.before : current;
  let wanted = unsynced;
  if (sync?.isCurrent) wanted = sync.after;
  // A requirement that this change's own sync added has no base, so the entry stands as it is now written.
  else if (operation && sync && (operation.from === null || !sync.before))
    wanted = operation.to === null ? null : { name: operation.to, body: (operation.block ?? sync.after)?.body ?? '' };
  else if (operation && base) wanted = edited(context, operation, { base, current: unsynced }, merging);
  const after = sync ? mergeBlocks({ base: sync.after, current, incoming: wanted }, merging) : wanted;
  return { base, wanted, after, conflicts: merging.conflicts };
}

function edited(
  context: OperationContext,
  operation: Operation,
  { base, current }: { base: Block; current: Block | null },
  merging: Merging,
): Block | null {
  const { from, to, block, places } = operation;
  if (to === null) return mergeBlocks({ base, current, incoming: null }, merging);
  // An edit alone leaves the name to the spec, unless it uses the name that this change's own sync gave.
  const isEditAlone = places.length === 1 && (!context.basis?.sync || sameName(from, base.name));
  const incoming = { name: isEditAlone ? base.name : to, body: writtenBody(context, base) };
  if (block && current && base.body === current.body && sameName(base.name, current.name)) return incoming;
  const isDropped = (title: string): boolean => declaresScenario(dropsFor(context.delta, operation), title);
  const merged = mergeBlocks({ base, current, incoming }, { ...merging, isDropped });
  return block && merged ? withoutDeclaredDrops(context.delta, operation, merged, base) : merged;
}

/**
 * A merge keeps the scenarios and lines that the base lacks, but one that the author names as dropped goes.
 * A name that fits text of the base means that text, which the merge has settled, and no later text that begins alike.
 */
function withoutDeclaredDrops(delta: DeltaFile, operation: Operation, merged: Block, base: Block): Block {
  const { dialect } = delta;
  const drops = dropsFor(delta, operation);
  if (drops.length === 0) return merged;
  const body = operation.block?.body ?? '';
  const known = new Set([body, base.body].flatMap((text) => partsOf(text, dialect)).map(({ key }) => key));
  const kept = partsOf(merged.body, dialect).filter(
    ({ key, name }) => known.has(key) || !declaresScenario(drops, name),
  );
  const written = new Set(unitsOf(body));
  const leftOut = unitsOf(base.body).filter((unit) => !written.has(unit));
  const open = withoutThoseNaming(drops, leftOut);
  const goes = (unit: string): boolean => !written.has(unit) && declaresLine(open, unit);
  const trimmed = kept.map((part) => ({ ...part, body: withoutUnits(part.body, goes) }));
  return { ...merged, body: joinParts(trimmed) };
}
