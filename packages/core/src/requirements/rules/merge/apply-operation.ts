// Applies one edit, rename or removal to a requirement, and keeps what the spec has gained since its base.

import { limits, pastLimit } from '../../../base/limits.ts';
import { error, info } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { clip } from '../../../base/text.ts';
import type { DeltaFile, Operation } from '../grammar/delta.ts';
import type { Block } from '../grammar/document.ts';
import { joinParts, partsOf, sameBlock, sameName, sameText, withUnmentioned } from '../grammar/parts.ts';
import { unitsOf } from '../grammar/units.ts';
import { type BaseRecord, byWhom, operationHash } from './bases.ts';
import { closestBody, type History, revivedLines } from './history.ts';
import { declaresLine, declaresScenario, dropsFor } from './loss-report.ts';
import { withoutUnits } from './pieces.ts';
import { type Merging, mergeBlocks } from './three-way.ts';

/** One operation on a requirement that the spec has, or once had. */
export interface OperationContext extends Merging {
  delta: DeltaFile;
  operation: Operation & { from: string };
  record?: BaseRecord;
  history?: History;
  keepUnmentioned: boolean;
  /** A rebase shows its result to the author, so it need not refuse an unclear base. */
  isRebase: boolean;
  found: Diagnostic[];
}

export const REBASE_FIX =
  'Call rebase, with "resolve" to choose a side for a conflict. Or edit the block to hold the text that you want, and call recordBase.';

const isTooLong = ({ body }: Block): boolean =>
  body.length > limits.requirementLines && body.split('\n').length > limits.requirementLines;

/** What the operation makes of the requirement's `current` text, and the base that it was merged from. */
export function applyOperation(
  context: OperationContext,
  current: Block | null,
  lastKnown?: Block,
): { wanted: Block | null; base: Block | null } {
  const { delta, operation, record, found, dialect } = context;
  const { from, to, block, line } = operation;
  const newest = record?.base ?? lastKnown ?? current;
  if (!newest) return { wanted: null, base: null };
  if (to === null) {
    const base = record?.settled ? newest : (context.history?.whenCommitted(operation) ?? newest);
    return { wanted: mergeBlocks({ base, current, incoming: null }, context), base };
  }
  // An edit alone leaves the name to the spec, unless it uses the name that this change's own sync gave.
  const isEditAlone = operation.places.length === 1 && (!record?.synced || sameName(from, newest.name));
  const name = isEditAlone ? newest.name : to;
  if (!block)
    return {
      wanted: mergeBlocks({ base: newest, current, incoming: { name, body: newest.body } }, context),
      base: newest,
    };
  if (isTooLong(block) || isTooLong(newest) || (current && isTooLong(current))) {
    found.push(pastLimit('requirementLines', `The number of lines in "${clip(from)}"`, delta.file, line));
    return { wanted: current, base: newest };
  }

  const isBaseKnown = record?.settled || sameText(block.body, current?.body ?? '');
  const { older, seen }: Versions = isBaseKnown ? { older: [] } : olderBodies(context, newest, current);
  const completed = (body: string): string =>
    context.keepUnmentioned ? withUnmentioned(body, block.body, dialect) : block.body;
  const base =
    older.length > 0
      ? { name: newest.name, body: closestBody(completed(newest.body), [newest.body, ...older], seen, dialect) }
      : newest;
  const incoming = { name, body: completed(base.body) };
  const isParallel = base !== current && !sameBlock(base, current);
  const wanted = isParallel
    ? withoutDeclaredDrops(context, mergeBlocks({ base, current, incoming }, context))
    : incoming;
  if (!wanted || !current || context.conflicts.length > 0) return { wanted, base };

  const place = { file: delta.file, line };
  const mayBeRecopied = record && !record.synced && !context.isRebase && record.hash !== operationHash(operation);
  if (isParallel && mayBeRecopied && !sameText(wanted.body, completed(current.body))) {
    const message = `"${clip(from)}" was edited after the spec changed under it. Merging from the recorded base keeps the spec's newer text, and merging from the current text does not.`;
    found.push(
      error('base-unclear', message, {
        ...place,
        fix: 'Call rebase to keep the newer text, or recordBase if the block is meant as it stands.',
      }),
    );
  } else if (isParallel && !context.take && !sameText(wanted.body, incoming.body)) {
    const message = `"${clip(from)}" was copied before the spec was changed${byWhom(record)}. Both sets of edits are kept.`;
    found.push(
      info('merged', message, { ...place, fix: 'If the block is meant to undo those edits, call recordBase first.' }),
    );
  }
  const revived = older.length > 0 ? revivedLines(wanted.body, current.body, older, dialect) : [];
  if (revived.length > 0) {
    const message = `"${clip(from)}" would bring back text that the spec has since replaced:\n${revived.join('\n')}`;
    found.push(
      error('stale-text', message, {
        ...place,
        fix: 'Copy the current lines from the spec into the block. If the old text is meant, call recordBase.',
      }),
    );
  }
  return { wanted, base };
}

/** The other texts that a block may have been copied from, and the one that it was committed beside. */
type Versions = { older: string[]; seen?: string };

function olderBodies({ history, operation }: OperationContext, newest: Block, current: Block | null): Versions {
  const bodies = history?.bodies([operation.from, newest.name]) ?? [];
  // Versions that came after a recorded base cannot be what the block was copied from.
  const since = newest === current ? -1 : bodies.findIndex((body) => sameText(body, newest.body));
  const older = bodies
    .slice(since + 1)
    .filter((body) => !sameText(body, newest.body) && !sameText(body, current?.body ?? ''));
  // A recorded base that was never committed has no place in the order, so no commit can rule it out.
  const isOrdered = older.length > 0 && (newest === current || since !== -1);
  return { older, seen: isOrdered ? history?.whenCommitted(operation)?.body : undefined };
}

/** A merge keeps the scenarios and lines that the base lacks, but one that the author names as dropped goes. */
function withoutDeclaredDrops({ delta, operation, dialect }: OperationContext, merged: Block | null): Block | null {
  const drops = dropsFor(delta, operation);
  if (!merged || drops.length === 0) return merged;
  const written = new Set(partsOf(operation.block?.body ?? '', dialect).map(({ key }) => key));
  const kept = partsOf(merged.body, dialect).filter(
    ({ key, name }) => written.has(key) || !declaresScenario(drops, name),
  );
  const writtenUnits = new Set(unitsOf(operation.block?.body ?? ''));
  const goes = (unit: string): boolean => !writtenUnits.has(unit) && declaresLine(drops, unit);
  const trimmed = kept.map((part) => ({ ...part, body: withoutUnits(part.body, goes) }));
  return { ...merged, body: joinParts(trimmed) };
}
