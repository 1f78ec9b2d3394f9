// Decides what becomes of each requirement that a delta touches.

import { limits, pastLimit } from '../../../base/limits.ts';
import { error, info, warning } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { clip } from '../../../base/text.ts';
import { byWhom } from '../bases/choices.ts';
import type { Basis } from '../bases/inquiry.ts';
import type { KnownBases } from '../bases/possible-bases.ts';
import { type Choice, settleBase } from '../bases/settle-base.ts';
import type { Sync } from '../bases/stored.ts';
import type { DeltaFile, Operation } from '../grammar/delta.ts';
import { unappliedError } from '../grammar/delta-entries.ts';
import { type Block, blockOf, type Entry, keyOf } from '../grammar/document.ts';
import { partsOf, sameText } from '../grammar/parts.ts';
import type { SpecFile } from '../grammar/spec.ts';
import { unitsOf } from '../grammar/units.ts';
import { Locator } from './locate.ts';
import { findLosses, type Losses } from './loss.ts';
import { dropsFor, reportLosses, undeclared } from './loss-report.ts';
import { checkNames, checkTargets } from './names.ts';

/** Gives what was chosen for the requirement that goes by one of these names. */
export type Resolver = (names: string[]) => Choice;

export interface MergeContext {
  /** Absent where the only possible base is the current text. */
  known?: KnownBases;
  keepUnmentioned?: boolean;
  /** Set for a rebase. */
  resolve?: Resolver;
  /** The result goes into the spec. */
  writes?: boolean;
  /** The change is being given up, so a refusal is settled by that call. */
  isAbandon?: boolean;
}

/** What becomes of one requirement. `before` is its text in the spec. */
export interface Outcome {
  before: Block | null;
  after: Block | null;
  /** Absent for an entry that was synced and has since left the delta. */
  operation?: Operation;
  entry?: Entry;
  basis?: Basis;
  base: Block | null;
  /** The text before any sync of this change, and what the delta makes of it. */
  unsynced: Block | null;
  wanted: Block | null;
  /** The entries for `## DROPPED` that say what a choice of the incoming side has overruled. */
  overruled?: string[];
}

/** Every name by which an author may know the requirement. */
export const namesOf = ({ operation, basis, entry }: Partial<Outcome>): string[] =>
  [operation?.from, operation?.to, basis?.name, entry?.name].filter((name) => typeof name === 'string');

/** What the decisions about one delta share. */
export interface Decider extends MergeContext {
  spec: SpecFile;
  delta: DeltaFile;
  locator: Locator;
  found: Diagnostic[];
}

/** Decides each requirement that the delta touches, and reports all that stands in the way. */
export function decideOutcomes(
  spec: SpecFile,
  delta: DeltaFile,
  context: MergeContext,
  found: Diagnostic[],
): Outcome[] {
  const { known } = context;
  const decider: Decider = { spec, delta, locator: new Locator(spec, delta.operations), found, ...context };
  const absent = delta.operations.filter(
    (operation) => operation.from !== null && !known?.of.has(operation) && !decider.locator.get(operation.from),
  );
  // Each is compared with every name in the spec.
  if (absent.length > limits.absentNames) {
    found.push(
      pastLimit('absentNames', 'The number of names that the spec does not have', delta.file, absent[0]?.line),
    );
    return [];
  }
  const outcomes = [
    ...(known?.withdrawn ?? []).map((basis) => decide(decider, undefined, basis)),
    ...delta.operations.map((operation) => decide(decider, operation, known?.of.get(operation))),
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

/** With no operation the entry has left the delta, and its sync is taken back. */
function decide(decider: Decider, operation: Operation | undefined, basis: Basis | undefined): Outcome {
  const { spec, delta, locator, found, writes, isAbandon } = decider;
  const sync = basis?.sync;
  const isAddition = operation?.from === null && !sync;
  const entry = basis && !isAddition ? locator.get(basis.now) : operation && locator.find(operation);
  const before = entry ? blockOf(spec, entry) : null;
  const unsynced = sync ? sync.before : before;
  const base = basis?.bases[0] ?? null;
  const outcome: Outcome = { operation, entry, basis, before, after: before, unsynced, wanted: unsynced, base };
  if (operation && isAddition) return decideAddition(decider, outcome, operation);
  if (operation?.from && !basis && (!before || isMistyped(decider, operation.from))) {
    reportAbsent(decider, operation);
    return outcome;
  }
  if (operation?.block && [operation.block, before, ...(basis?.bases ?? [])].some(isTooLong)) {
    const what = `The number of lines in "${clip(operation.from ?? operation.block.name)}"`;
    found.push(pastLimit('requirementLines', what, delta.file, operation.line));
    return outcome;
  }
  const keepUnmentioned = Boolean(decider.keepUnmentioned || sync?.partial);
  const choice = decider.resolve?.(namesOf(outcome));
  const settling = { delta, operation, basis, current: before, keepUnmentioned, choice, writes, isAbandon, found };
  const applied = settleBase(settling);
  if (!applied) return outcome;
  if (operation?.to === null && !before && !sync) found.push(alreadyRemoved(delta, operation));
  outcome.base = applied.base;
  outcome.wanted = applied.wanted;
  outcome.after = applied.after;
  if (choice?.take === 'incoming' && operation?.block && before && applied.after) {
    const kept = settleBase({ ...settling, choice: { ...choice, take: 'current' }, found: [] })?.after ?? before;
    const undeclaredIn = ({ body }: Block): string[] =>
      undeclared(dropsFor(delta, operation), findLosses(before.body, body, spec.dialect));
    const anyway = new Set(undeclaredIn(kept));
    outcome.overruled = undeclaredIn(applied.after).filter((entry) => !anyway.has(entry));
  }
  checkUnambiguous(decider, outcome);
  checkLosses(decider, outcome);
  return outcome;
}

const isTooLong = (block: Block | null): boolean =>
  !!block && block.body.length > limits.requirementLines && block.body.split('\n').length > limits.requirementLines;

function checkUnambiguous({ spec, found }: Decider, { entry }: Outcome): void {
  if (!entry || !spec.repeated.has(keyOf(entry.name))) return;
  const place = { file: spec.file, line: entry.line, fix: 'Join the two, or rename one.' };
  found.push(error('requirement-duplicate', `The delta cannot tell which "${clip(entry.name)}" it is about.`, place));
}

function checkLosses({ spec, delta, resolve, found }: Decider, outcome: Outcome): void {
  const { operation, before, after, basis } = outcome;
  // A rebase writes only the delta, whose losses are checked when it is merged.
  if (!operation?.block || !before || !after || resolve) return;
  const losses = findLosses(before.body, after.body, spec.dialect);
  reportLosses(delta, operation, basis?.sync ? withoutOwnAdditions(losses, basis.sync, spec) : losses, found);
}

/** A rename whose new name exists counts as applied, but not when its old name looks like a typo. */
const isMistyped = ({ locator }: Decider, from: string): boolean =>
  !locator.get(from) && locator.nearMiss(from) !== undefined;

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

function decideAddition({ delta, found, resolve }: Decider, outcome: Outcome, operation: Operation): Outcome {
  const block = operation.block as Block;
  if (outcome.basis?.wasTakenOut) {
    const message = `The spec had this very "${clip(block.name)}", and it was removed or renamed${byWhom(outcome.basis)}. This adds it again.`;
    const place = { file: delta.file, line: operation.line };
    const fix = "Delete the entry. To add it again is the user's decision.";
    const isChosen = resolve?.([block.name]).base !== undefined;
    found.push(isChosen ? warning('edit-undone', message, place) : error('stale-text', message, { ...place, fix }));
  }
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

const alreadyRemoved = ({ file }: DeltaFile, { from, line }: Operation): Diagnostic =>
  warning('already-applied', `The spec has no "${clip(from ?? '')}", so it counts as removed.`, {
    file,
    line,
    fix: 'Check the name and the capability. If it was renamed or moved, it is still there.',
  });

function reportAbsent({ delta, locator, found }: Decider, operation: Operation): void {
  const { from, to, line, block } = operation;
  const name = clip(from ?? '');
  const likely = locator.nearMiss(from ?? '');
  const place = { file: delta.file, line };
  if (to === null && !likely) return void found.push(alreadyRemoved(delta, operation));
  const fix = likely
    ? `Did you mean "${likely.name}"?`
    : block
      ? 'Use its name from the spec. If it is new, list it under ADDED.'
      : 'Use its name from the spec.';
  found.push(error('requirement-missing', `The spec has no requirement "${name}".`, { ...place, fix }));
}
