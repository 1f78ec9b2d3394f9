// Merges an entry on each of its possible bases, and goes on only where they agree or someone has chosen.

import { diffLines } from '../../../base/diff.ts';
import { error, info, warning } from '../../../base/report.ts';
import { type Diagnostic, isError } from '../../../base/result.ts';
import { clip } from '../../../base/text.ts';
import type { Block } from '../grammar/document.ts';
import { sameBlock, sameText } from '../grammar/parts.ts';
import { unitsOf } from '../grammar/units.ts';
import { type Applied, applyOn, type OperationContext, writtenBody } from '../merge/apply-operation.ts';
import { dropsFor } from '../merge/loss-report.ts';
import type { Side } from '../merge/sides.ts';
import { staleCitations } from '../merge/text/citations.ts';
import { takenBack } from '../syncs/shared-edits.ts';
import { byWhom, conflictErrors, nameOf, placeOf, settlingCall, showChoices, unclearError } from './choices.ts';
import { findStaleness, findUndone, type Staleness } from './stale.ts';

/** What a rebase was told about one requirement. With neither, it merges on the oldest possible base. */
export interface Choice {
  take?: Side;
  /** The number of a choice that a refusal showed, or `current` for the block as it is written. */
  base?: number | 'current';
}

export interface Settling extends OperationContext {
  /** Set for a rebase, which shows its result to the author. */
  choice?: Choice;
  /** The result goes into the spec. */
  writes?: boolean;
  found: Diagnostic[];
}

/** One base to merge on. */
export type Option = (take?: Side) => Applied;

/** What a block of unknown age would undo, where it is stale whichever of its possible bases it has. */
export function stalenessOf(context: OperationContext): Staleness | undefined {
  const { basis, operation, delta, current } = context;
  const versions = basis?.doubt?.versions ?? [];
  const [newest] = versions;
  if (!operation || !newest || !current || (versions.length === 1 && !basis?.doubt?.hidden)) return undefined;
  const recent = basis?.doubt?.recent ?? 0;
  if (!operation.block) {
    // A removal has no text to show its age, so only the dates can speak against it.
    const older =
      operation.to === null ? versions.slice(1, (basis?.doubt?.sameDay ?? 0) + 1).map(({ body }) => body) : [];
    const lines = findUndone('', newest.body, older, delta.dialect);
    return { lines, from: older.length, hasSeenEdit: false, alters: operation.to === null };
  }
  if (sameText(operation.block.body, current.body)) return undefined;
  const on = (at: number): Staleness => {
    const bodies = versions.slice(at).map(({ body }) => body);
    const body = writtenBody(context, versions[at] as Block);
    return findStaleness(body, bodies, { drops: dropsFor(delta, operation), recent: recent - at }, delta.dialect);
  };
  const staleness = on(0);
  const oldest = versions.findIndex((version) => sameBlock(version, basis?.bases[0] ?? null));
  return oldest > 0 && on(oldest).lines.length === 0 ? { ...staleness, lines: [] } : staleness;
}

function optionsOf(context: OperationContext): Option[] {
  const { basis, current, operation } = context;
  const on =
    (base: Block | null, isBeforeSync: boolean): Option =>
    (take) =>
      applyOn(context, base, isBeforeSync, take);
  if (!basis) return [on(current, true)];
  const { bases, later, sync, ifMoved, heir } = basis;
  const own = bases.length > 0 ? bases.map((base) => on(base, true)) : [on(sync?.before ?? null, true)];
  if (operation && sync?.isInDoubt) {
    const before = takenBack(current, sync, context.delta.dialect);
    const anew = { ...context, basis: { ...basis, sync: { ...sync, before, after: current, isCurrent: false } } };
    return [(take) => applyOn(anew, bases[0] ?? sync.before, true, take), own[0] as Option];
  }
  const isOpen = operation && !sync?.isCurrent && (operation.block || operation.to === null);
  const carrying = heir && !sync?.isCurrent ? (bases[0] ?? sync?.before) : ifMoved;
  const moved = carrying ? [on(carrying, false)] : [];
  if (!isOpen) return [...own.slice(0, 1), ...(operation ? [] : moved)];
  return [...(sync ? [...own, ...later.map((base) => on(base, false))] : safestFirst(context, own)), ...moved];
}

/**
 * The oldest base keeps the most, unless the spec has gone back to an older text, as after a revert. Of those that
 * keep all, one with no conflict comes first.
 */
function safestFirst({ basis, current, delta }: OperationContext, options: Option[]): Option[] {
  if (options.length < 2) return options;
  const bodies = basis?.bases.map(({ body }) => body) ?? [];
  const isSafe = (option: Option): boolean =>
    findUndone(option().after?.body ?? '', current?.body ?? '', bodies, delta.dialect).length === 0;
  const safe = options.filter(isSafe);
  const safest = safe.find((option) => option().conflicts.length === 0) ?? safe[0];
  return safest ? [safest, ...options.filter((one) => one !== safest)] : options;
}

/** For a stale block, the text before the edits that it would undo, unless that conflicts where a known base keeps them. */
function withOlderFirst(context: OperationContext, options: Option[], { from }: Staleness): Option[] {
  const { basis, current, delta } = context;
  const versions = basis?.doubt?.versions.slice(0, from + 1) ?? [];
  const older: Option = (take) => applyOn(context, versions[from] ?? null, true, take);
  if (options.length < 2 || older().conflicts.length === 0) return [older, ...options];
  const { after, conflicts } = (options[0] as Option)();
  const bodies = versions.map(({ body }) => body);
  const undone = findUndone(after?.body ?? '', current?.body ?? '', bodies, delta.dialect);
  return conflicts.length + undone.length === 0 ? options : [older, ...options];
}

/** The merge to go on with. Undefined after a refusal that leaves none. */
export function settleBase(context: Settling): Applied | undefined {
  const { basis, current, choice, found } = context;
  const options = optionsOf(context);
  const staleness = stalenessOf(context);
  const isStale = Boolean(staleness?.lines.length);
  const shown = staleness && isStale ? withOlderFirst(context, options, staleness) : options;
  const { hidden, unrecorded } = basis?.doubt ?? {};
  const mayUndo = Boolean(staleness?.alters || (unrecorded && context.operation?.block));
  const isUnproved =
    hidden === 'elsewhere'
      ? Boolean(staleness && context.operation?.block)
      : Boolean(staleness && !staleness.hasSeenEdit) && (hidden === 'shallow' || (hidden === 'untracked' && mayUndo));
  const name = clip(nameOf(context));

  let option = options[0] as Option;
  if (choice?.base === 'current') option = (take) => applyOn(context, current, false, take);
  else if (choice?.base !== undefined) {
    const chosen = shown[choice.base - 1];
    const fix = `Give a number from 1 to ${shown.length}, as the refusal shows them.`;
    if (!chosen) found.push(error('base-unclear', `"${name}" has no choice ${choice.base}.`, placeOf(context, fix)));
    option = chosen ?? option;
  }
  const applied = option(choice?.take);
  // No choice is the safe one for text that may have moved, so a plain rebase does not make it.
  const mayHaveMoved = Boolean(basis?.ifMoved || basis?.heir) && !(context.operation && basis?.sync?.isInDoubt);
  // Nor is there one for synced text that someone may have meant to take out.
  const lostSync = context.operation && basis?.sync?.isInDoubt ? basis.sync : undefined;
  const isChosen = mayHaveMoved || (lostSync && !lostSync.isOverrun) ? choice?.base !== undefined : choice;
  const others = isChosen ? [] : options.slice(1).map((other) => other(choice?.take));
  const isConflict = applied.conflicts.length > 0;
  const agrees = ({ conflicts, after }: Applied): boolean =>
    conflicts.length > 0 ? isConflict : !isConflict && sameBlock(after, applied.after);
  if (!others.every(agrees)) {
    found.push(unclearError(context, shown));
    return undefined;
  }
  if (isConflict) {
    found.push(...conflictErrors(context, applied.conflicts, option, choice?.base));
    return undefined;
  }
  // Choice 1 keeps every edit that shows. It is in doubt only where an archive's folder tells of one that does not.
  const isFirstSafe = isStale && (!isUnproved || (hidden === 'shallow' && !unrecorded));
  const isSafeChoice = isFirstSafe && choice?.base === 1;
  const doubts = isStale
    ? [staleError(context, staleness as Staleness, shown, isFirstSafe)]
    : isUnproved
      ? [hiddenPast(context, mayUndo)]
      : [];
  const open = choice?.base === undefined ? doubts : [];
  found.push(...open);
  if (choice && !open.some(isError))
    noteUndone(
      context,
      applied,
      staleness,
      isUnproved && !isSafeChoice,
      choice.take === 'incoming' ? option('current') : applied,
    );
  if (lostSync && choice) noteGivenUp(context, applied, (options[0] as Option)('incoming'));
  if (isUnproved && isSafeChoice) found.push(hiddenPast(context, false));
  if (!choice?.take && !(mayHaveMoved && isChosen)) noteMerged(context, applied);
  noteCitations(context, applied);
  // Where all agree, the newest base keeps the most of how the block is laid out.
  return basis?.sync || mayHaveMoved ? applied : (others.at(-1) ?? applied);
}

function staleError(context: Settling, { lines }: Staleness, shown: Option[], isFirstSafe: boolean): Diagnostic {
  const message = `"${clip(nameOf(context))}" may be a copy of an older text. It would undo these edits of the spec:`;
  const side = shown[0]?.().conflicts.length ? ', "take": "current"' : '';
  const [rebase, modify] = [
    settlingCall(nameOf(context), `"base": 1${side}`, context.isAbandon),
    'modify and make the edit again',
  ];
  const fix = isFirstSafe
    ? `To keep them, call ${rebase}, or call ${modify}. To undo them is the user's decision.`
    : `To keep them, call ${modify}. Git does not show every edit, so it is the user's decision to call ${rebase}, or to undo them.`;
  return error(
    'stale-text',
    [message, ...lines, showChoices(context, shown.slice(0, 1))].join('\n'),
    placeOf(context, fix),
  );
}

/** `mayUndo` says that the block alters present text, or may bring back what an archive took out. */
function hiddenPast(context: Settling, mayUndo: boolean): Diagnostic {
  const { hidden, unrecorded } = context.basis?.doubt ?? {};
  const isShallow = hidden === 'shallow';
  const isElsewhere = hidden === 'elsewhere';
  const cause = isShallow
    ? 'The clone is shallow'
    : isElsewhere
      ? 'The change began on a spec that this branch never had'
      : 'Git has no earlier text of the spec';
  const risk = isElsewhere
    ? "bring that spec's edits along"
    : `undo ${unrecorded ? `the edit of "${unrecorded}"` : "another change's edit"}`;
  const message = `${cause}, and nothing shows which text "${clip(nameOf(context))}" was written against.`;
  const fetching = isShallow
    ? 'Run "git fetch --unshallow".'
    : 'Fetch the branch that it began on, if this clone lacks it.';
  const fix = `${isShallow || isElsewhere ? `${fetching} Or call` : 'Call'} modify and make the edit again.`;
  // A shallow clone is mostly CI's, which only validates.
  if (isShallow && !(mayUndo && (context.writes || context.choice)))
    return warning('history-shallow', message, placeOf(context, fix));
  const choices = showChoices(context, optionsOf(context));
  return error(
    'base-unclear',
    `${message} It may ${risk}.\n${choices}`,
    placeOf(context, `${fix} If the user says that this result is meant, call recordBase.`),
  );
}

/** A choice is allowed to undo what others did, but not in silence. `kept` is the merge in which the spec wins each conflict. */
function noteUndone(
  context: Settling,
  { after }: Applied,
  staleness: Staleness | undefined,
  isUnproved: boolean,
  kept: Applied,
): void {
  const { basis, current, delta, found } = context;
  if (!basis || sameBlock(after, current)) return;
  const older = staleness?.lines.length ? basis.doubt?.versions.slice(0, staleness.from + 1) : [];
  const { sync, bases, later } = basis;
  const own = !sync ? bases : sync.isOverrun && context.operation ? [sync.before] : [sync.after, ...later];
  // With the past hidden, any present text may be another's edit, and any new text one that an archive took out.
  const unknown = isUnproved ? [null, basis.doubt?.unrecorded ? after : null] : [];
  const undoneSince = (texts: (Block | null)[]): string[] =>
    findUndone(
      after?.body ?? '',
      current?.body ?? '',
      texts.map((base) => base?.body ?? ''),
      delta.dialect,
    );
  const known = [...own, ...(older ?? [])];
  const lines = undoneSince([...known, ...unknown]);
  if (!current && after && !sync) lines.push(`+ Requirement: ${after.name}`);
  // What was moved or added twice can be overruled with all its words still there.
  if (lines.length === 0 && !sync)
    for (const { removed, added } of diffLines(unitsOf(kept.after?.body ?? ''), unitsOf(after?.body ?? '')))
      lines.push(...removed.map((unit) => `- ${unit}`), ...added.map((unit) => `+ ${unit}`));
  if (lines.length === 0) return;
  const deed =
    isUnproved && undoneSince(known).length === 0
      ? 'alters text whose past git does not show, and so may undo an edit'
      : `now undoes what was done to the spec${byWhom(basis)}`;
  const message = `"${clip(nameOf(context))}" ${deed}:`;
  found.push(warning('edit-undone', [message, ...lines].join('\n'), placeOf(context)));
}

/** A change's own synced edit does not go in silence either. `again` is the merge that has all of it. */
function noteGivenUp(context: Settling, { after }: Applied, again: Applied): void {
  if (sameBlock(after, again.after)) return;
  const lines = findUndone(after?.body ?? '', again.after?.body ?? '', [after?.body ?? ''], context.delta.dialect);
  const message = `"${clip(nameOf(context))}" now gives up what this change had synced:`;
  context.found.push(warning('edit-undone', [message, ...lines].join('\n'), placeOf(context)));
}

function noteMerged(context: Settling, { base, wanted }: Applied): void {
  const { operation, basis, found } = context;
  if (!basis || basis.sync?.isCurrent || !operation?.block || !base || !wanted) return;
  if (sameText(wanted.body, writtenBody(context, base))) return;
  const message = `"${clip(nameOf(context))}" was copied before the spec was changed${byWhom(basis)}. Both sets of edits are kept.`;
  found.push(info('merged', message, placeOf(context)));
}

/** Only the author can say which item was meant. A rebase shows the merged list, so there it is a warning. */
function noteCitations(context: Settling, { base, after }: Applied): void {
  const { operation, current, choice, found } = context;
  if (!operation?.block || !base || !current || !after || base.body === current.body) return;
  const lines = staleCitations(after.body, {
    base: base.body,
    current: current.body,
    incoming: writtenBody(context, base),
  });
  if (lines.length === 0) return;
  const message = `"${clip(nameOf(context))}" was also changed${byWhom(context.basis)}. With both sets of edits, this cites a number that now belongs to another item:`;
  const fix = `${choice ? 'Correct' : 'Call rebase, and then correct'} the number in the block.`;
  found.push((choice ? warning : error)('step-renumbered', [message, ...lines].join('\n'), placeOf(context, fix)));
}
