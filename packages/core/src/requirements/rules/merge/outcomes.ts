import { limits, pastLimit } from '../../../base/limits.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { clip } from '../../../base/text.ts';
import { error, info, warning } from '../../codes.ts';
import type { DeltaFile, Operation } from '../grammar/delta.ts';
import { unapplied } from '../grammar/delta-entries.ts';
import { type Block, blockOf, type Entry, keyOf } from '../grammar/document.ts';
import { meaningOf, partsOf, sameBlock, sameName, sameText } from '../grammar/parts.ts';
import type { SpecFile } from '../grammar/spec.ts';
import { type BaseRecord, blame, matchRecords, operationHash } from './bases.ts';
import { History, type SpecPast } from './history.ts';
import { type Attempt, intend, REBASE_FIX } from './intent.ts';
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
    const entry = decider.locator.twinOf(name);
    if (entry && !touched.has(entry)) {
      found.push(
        unapplied(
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

function decide(decider: Decider, operation: Operation | undefined, record: BaseRecord | undefined): Outcome {
  const { spec, delta, locator, found } = decider;
  const fate =
    !record && operation?.from && !locator.find(operation) ? decider.history?.fateOf(operation.from) : undefined;
  const entry = record ? locator.recorded(record) : operation && (locator.find(operation) ?? fate?.successor);
  const before = entry ? blockOf(spec, entry) : null;
  // A spec that is back at its text before the sync, with no other change involved, was reverted.
  const synced = record?.synced && (record.by || !sameBlock(before, record.synced.before)) ? record.synced : undefined;
  const unsynced = synced ? synced.before : before;
  const outcome: Outcome = {
    operation,
    entry,
    record,
    before,
    after: before,
    unsynced,
    wanted: unsynced,
    base: record?.base ?? null,
  };
  const take = decider.resolve?.(namesOf(outcome));
  const merging: Merging = { dialect: spec.dialect, conflicts: [], take };

  if (!operation) outcome.wanted = unsynced;
  else if (synced && record?.hash === operationHash(operation)) outcome.wanted = synced.after;
  else if (operation.from === null || (synced && !synced.before)) {
    if (!synced) return decideAddition(decider, outcome, operation);
    outcome.wanted =
      operation.to === null ? null : { name: operation.to, body: (operation.block ?? synced.after)?.body ?? '' };
  } else if (!record && !fate && (!unsynced || isMistyped(decider, operation.from))) {
    reportAbsent(decider, operation);
    return outcome;
  } else {
    const keepUnmentioned = Boolean(decider.keepUnmentioned || synced?.partial);
    const attempt = {
      dialect: spec.dialect,
      conflicts: merging.conflicts,
      take,
      delta,
      operation,
      record,
      history: decider.history,
      keepUnmentioned,
      isRebase: Boolean(decider.resolve),
      found,
    };
    Object.assign(outcome, intend(attempt as Attempt, unsynced, fate?.last));
  }

  const after = synced
    ? mergeBlocks({ base: synced.after, current: before, incoming: outcome.wanted }, merging)
    : outcome.wanted;
  const name = operation?.from ?? operation?.to ?? record?.name ?? '';
  for (const conflict of merging.conflicts)
    found.push(conflictIn(delta, name, operation?.line, record, entry, conflict));
  if (merging.conflicts.length > 0) return outcome;
  outcome.after = after;
  if (entry && spec.repeated.has(keyOf(entry.name))) {
    const place = { file: spec.file, line: entry.line, fix: 'Join the two, or rename one.' };
    found.push(error('requirement-duplicate', `The delta cannot tell which "${clip(entry.name)}" it is about.`, place));
  }
  if (operation?.block && before && after && !decider.resolve) {
    const losses = findLosses(before.body, after.body, spec.dialect);
    reportLosses(delta, operation, synced ? beyondOwn(losses, synced, spec) : losses, found);
  }
  return outcome;
}

/** A rename whose new name exists counts as applied, but not when its old name looks like a typo. */
const isMistyped = ({ locator, history }: Decider, from: string): boolean =>
  !locator.get(from) && locator.nearMiss(from) !== undefined && !history?.fateOf(from);

/** An author may take back what their own sync added. */
function beyondOwn(
  losses: Losses,
  { before, after }: Pick<Outcome, 'before' | 'after'>,
  { dialect }: SpecFile,
): Losses {
  const namesIn = (block: Block | null): string[] => partsOf(block?.body ?? '', dialect).map(({ name }) => name);
  const linesIn = (block: Block | null): string[] => meaningOf(block?.body ?? '');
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

function conflictIn(
  delta: DeltaFile,
  name: string,
  line: number | undefined,
  record: BaseRecord | undefined,
  entry: Entry | undefined,
  conflict: Conflict,
): Diagnostic {
  const what = !entry ? 'removed' : sameName(entry.name, name) ? 'changed' : `renamed to "${entry.name}"`;
  const sides = (['base', 'current', 'incoming'] as const).map(
    (side) => `--- ${side}\n${conflict[side]?.trim() ?? '(absent)'}`,
  );
  const message = `"${clip(name)}" was ${what}${blame(record)} after this delta was written, and the two disagree on ${conflict.where}.`;
  return error('conflict', [message, ...sides].join('\n'), { file: delta.file, line, fix: REBASE_FIX });
}
