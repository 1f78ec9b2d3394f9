// Decides what becomes of each requirement that a delta touches.

import { limits, pastLimit } from '../../../base/limits.ts';
import { error, info, warning } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { clip } from '../../../base/text.ts';
import type { DeltaFile, Operation } from '../grammar/delta.ts';
import { unappliedError } from '../grammar/delta-entries.ts';
import { type Block, blockOf, type Entry, keyOf } from '../grammar/document.ts';
import { partsOf, sameBlock, sameName, sameText } from '../grammar/parts.ts';
import type { SpecFile } from '../grammar/spec.ts';
import { unitsOf } from '../grammar/units.ts';
import { applyOperation, type OperationContext, REBASE_FIX } from './apply-operation.ts';
import { type BaseRecord, byWhom, matchRecords, operationHash } from './bases.ts';
import { History, type SpecPast } from './history.ts';
import { Locator } from './locate.ts';
import { findLosses, type Losses } from './loss.ts';
import { reportLosses } from './loss-report.ts';
import { checkNames, checkTargets } from './names.ts';
import { type Conflict, type Merging, mergeBlocks, type Side } from './three-way.ts';

/** Gives the side that wins the conflicts of the requirement that goes by one of these names. */
export type Resolver = (names: string[]) => Side | undefined;

export interface MergeContext {
  records?: readonly BaseRecord[];
  past?: SpecPast;
  keepUnmentioned?: boolean;
  /** Set for a rebase. */
  resolve?: Resolver;
}

/** What becomes of one requirement. `before` is its text in the spec. */
export interface Outcome {
  before: Block | null;
  after: Block | null;
  /** Absent for an entry that was synced and has since left the delta. */
  operation?: Operation;
  entry?: Entry;
  record?: BaseRecord;
  base: Block | null;
  /** The text before any sync of this change, and what the delta makes of it. */
  unsynced: Block | null;
  wanted: Block | null;
}

/** Every name by which an author may know the requirement. */
export const namesOf = ({ operation, record, entry }: Outcome): string[] =>
  [operation?.from, operation?.to, record?.name, entry?.name].filter((name) => typeof name === 'string');

/** What the decisions about one delta share. */
export interface Decider extends Pick<MergeContext, 'keepUnmentioned' | 'resolve'> {
  spec: SpecFile;
  delta: DeltaFile;
  locator: Locator;
  history?: History;
  found: Diagnostic[];
}

/** Decides each requirement that the delta touches, and reports all that stands in the way. */
export function decideOutcomes(
  spec: SpecFile,
  delta: DeltaFile,
  context: MergeContext,
  found: Diagnostic[],
): Outcome[] {
  const { records = [], past, keepUnmentioned, resolve } = context;
  const history = past && new History(spec, past);
  const locator = new Locator(spec, delta.operations);
  const decider: Decider = { spec, delta, locator, history, found, keepUnmentioned, resolve };
  const matched = matchRecords(delta.operations, records);
  const absent = delta.operations.filter(
    (operation) => operation.from !== null && !matched.has(operation) && !decider.locator.get(operation.from),
  );
  // Each is compared with every name in the spec.
  if (absent.length > limits.absentNames) {
    found.push(
      pastLimit('absentNames', 'The number of names that the spec does not have', delta.file, absent[0]?.line),
    );
    return [];
  }
  const inUse = new Set(matched.values());
  const withdrawn = records
    .filter((record) => record.synced && !inUse.has(record))
    .map((record) => decide(decider, undefined, record));
  const outcomes = [
    ...withdrawn,
    ...delta.operations.map((operation) => decide(decider, operation, matched.get(operation))),
  ];
  checkNames(decider, outcomes);
  const touched = checkTargets(decider, outcomes);
  for (const { name, line } of delta.mentions) {
    const entry = decider.locator.getIgnoringCase(name);
    if (entry && !touched.has(entry)) {
      found.push(
        unappliedError(
          delta,
          line,
          `"${clip(name)}" is a plain bullet`,
          `Write it as "### ${delta.dialect.titles.requirement}: ${name}".`,
        ),
      );
    }
  }
  return outcomes;
}

/** What this change's earlier sync replaced, and with what. */
type Sync = NonNullable<BaseRecord['synced']>;

/** One requirement while it is being decided. */
interface Pending {
  /** Starts as "nothing changes". */
  outcome: Outcome;
  synced?: Sync;
  /** Its last text in git, when the spec no longer has the name that the delta uses. */
  lastKnown?: Block;
  merging: Merging;
}

/**
 * Decides one requirement. Say a change synced "10 days" to "14 days", another change then added a scenario, and the
 * delta now says "21 days":
 *
 *   before    14 days, with the scenario    the spec today
 *   unsynced  10 days                       the spec before this change's sync
 *   wanted    21 days                       what the delta makes of `unsynced`
 *   after     21 days, with the scenario    the step from the synced text to `wanted`, merged into `before`
 *
 * With no sync, `unsynced` is `before` and `after` is `wanted`.
 */
function decide(decider: Decider, operation: Operation | undefined, record: BaseRecord | undefined): Outcome {
  const pending = locate(decider, operation, record);
  const { outcome, synced, merging } = pending;
  // With no operation the entry has left the delta, so `wanted` stays the text before its sync.
  if (operation) {
    if (operation.from === null && !synced) return decideAddition(decider, outcome, operation);
    if (isAbsent(decider, pending, operation)) {
      reportAbsent(decider, operation);
      return outcome;
    }
    findWanted(decider, pending, operation);
  }
  const after = synced
    ? mergeBlocks({ base: synced.after, current: outcome.before, incoming: outcome.wanted }, merging)
    : outcome.wanted;
  for (const conflict of merging.conflicts) decider.found.push(conflictError(decider.delta, outcome, conflict));
  if (merging.conflicts.length > 0) return outcome;
  outcome.after = after;
  checkUnambiguous(decider, outcome);
  checkLosses(decider, pending);
  return outcome;
}

/** Finds the requirement in the spec: by its record, else by its name, else by what git says became of that name. */
function locate(decider: Decider, operation: Operation | undefined, record: BaseRecord | undefined): Pending {
  const { spec, locator, history } = decider;
  const named = record ? locator.recorded(record) : operation && locator.find(operation);
  const vanished = !record && !named && operation?.from ? history?.whatBecameOf(operation.from) : undefined;
  const entry = named ?? vanished?.successor;
  const before = entry ? blockOf(spec, entry) : null;
  const synced = syncInForce(record, before);
  const unsynced = synced ? synced.before : before;
  const base = record?.base ?? null;
  const outcome: Outcome = { operation, entry, record, before, after: before, unsynced, wanted: unsynced, base };
  const merging: Merging = { dialect: spec.dialect, conflicts: [], take: decider.resolve?.(namesOf(outcome)) };
  return { outcome, synced, lastKnown: vanished?.last, merging };
}

/** A spec that is back at its text before the sync, with no other change involved, was reverted. */
const syncInForce = (record: BaseRecord | undefined, current: Block | null): Sync | undefined =>
  record?.synced && (record.by || !sameBlock(current, record.synced.before)) ? record.synced : undefined;

/** Whether neither the spec, a record nor git knows the requirement that an operation names. */
const isAbsent = (decider: Decider, { outcome, lastKnown }: Pending, { from }: Operation): boolean =>
  from !== null && !outcome.record && !lastKnown && (!outcome.unsynced || isMistyped(decider, from));

/** Sets the outcome's `wanted`, and the `base` that it was merged from. */
function findWanted(decider: Decider, { outcome, synced, lastKnown, merging }: Pending, operation: Operation): void {
  const { record } = outcome;
  if (synced && record?.hash === operationHash(operation)) outcome.wanted = synced.after;
  else if (synced && (operation.from === null || !synced.before)) outcome.wanted = revisedAddition(operation, synced);
  else {
    const context: OperationContext = {
      dialect: merging.dialect,
      conflicts: merging.conflicts,
      take: merging.take,
      delta: decider.delta,
      // Both kinds of addition, synced or not, are decided by now.
      operation: operation as OperationContext['operation'],
      record,
      history: decider.history,
      keepUnmentioned: Boolean(decider.keepUnmentioned || synced?.partial),
      isRebase: Boolean(decider.resolve),
      found: decider.found,
    };
    Object.assign(outcome, applyOperation(context, outcome.unsynced, lastKnown));
  }
}

/** A requirement that this change's own sync added has no base, so the entry stands as it is now written. */
const revisedAddition = ({ to, block }: Operation, synced: Sync): Block | null =>
  to === null ? null : { name: to, body: (block ?? synced.after)?.body ?? '' };

function checkUnambiguous({ spec, found }: Decider, { entry }: Outcome): void {
  if (!entry || !spec.repeated.has(keyOf(entry.name))) return;
  const place = { file: spec.file, line: entry.line, fix: 'Join the two, or rename one.' };
  found.push(error('requirement-duplicate', `The delta cannot tell which "${clip(entry.name)}" it is about.`, place));
}

function checkLosses({ spec, delta, resolve, found }: Decider, { outcome, synced }: Pending): void {
  const { operation, before, after } = outcome;
  // A rebase writes only the delta, whose losses are checked when it is merged.
  if (!operation?.block || !before || !after || resolve) return;
  const losses = findLosses(before.body, after.body, spec.dialect);
  reportLosses(delta, operation, synced ? withoutOwnAdditions(losses, synced, spec) : losses, found);
}

/** A rename whose new name exists counts as applied, but not when its old name looks like a typo. */
const isMistyped = ({ locator, history }: Decider, from: string): boolean =>
  !locator.get(from) && locator.nearMiss(from) !== undefined && !history?.whatBecameOf(from);

/** An author may take back what their own sync added. */
function withoutOwnAdditions(losses: Losses, { before, after }: Sync, { dialect }: SpecFile): Losses {
  const namesIn = (block: Block | null): string[] => partsOf(block?.body ?? '', dialect).map(({ name }) => name);
  const linesIn = (block: Block | null): string[] => unitsOf(block?.body ?? '');
  const own = (listOf: typeof namesIn): Set<string> => {
    const old = new Set(listOf(before));
    return new Set(listOf(after).filter((item) => !old.has(item)));
  };
  const [names, lines] = [own(namesIn), own(linesIn)];
  return {
    ...losses,
    scenarios: losses.scenarios.filter((name) => !names.has(name)),
    lines: losses.lines.filter(({ text }) => !lines.has(text)),
  };
}

function decideAddition({ delta, found }: Decider, outcome: Outcome, operation: Operation): Outcome {
  const block = operation.block as Block;
  if (outcome.before && sameText(outcome.before.body, block.body)) {
    found.push(
      info('already-applied', `The spec already has "${clip(block.name)}".`, {
        file: delta.file,
        line: operation.line,
      }),
    );
    return outcome;
  }
  // Whether the name is free is known only when all renames are.
  return { ...outcome, entry: undefined, before: null, unsynced: null, after: block, wanted: block };
}

function reportAbsent({ delta, locator, found }: Decider, { from, to, line, block }: Operation): void {
  const name = clip(from ?? '');
  const likely = locator.nearMiss(from ?? '');
  const place = { file: delta.file, line };
  if (to === null && !likely) {
    found.push(
      warning('already-applied', `The spec has no "${name}", so it counts as removed.`, {
        ...place,
        fix: 'Check the name and the capability.',
      }),
    );
    return;
  }
  const fix = likely
    ? `Did you mean "${likely.name}"?`
    : block
      ? 'Use its name from the spec. If it is new, list it under ADDED.'
      : 'Use its name from the spec.';
  found.push(error('requirement-missing', `The spec has no requirement "${name}".`, { ...place, fix }));
}

function conflictError(delta: DeltaFile, { operation, record, entry }: Outcome, conflict: Conflict): Diagnostic {
  const name = operation?.from ?? operation?.to ?? record?.name ?? '';
  const what = !entry ? 'removed' : sameName(entry.name, name) ? 'changed' : `renamed to "${entry.name}"`;
  const sides = (['base', 'current', 'incoming'] as const).map(
    (side) => `--- ${side}\n${conflict[side]?.trim() ?? '(absent)'}`,
  );
  const message = `"${clip(name)}" was ${what}${byWhom(record)} after this delta was written, and the two disagree on ${conflict.where}.`;
  return error('conflict', [message, ...sides].join('\n'), {
    file: delta.file,
    line: operation?.line,
    fix: REBASE_FIX,
  });
}
