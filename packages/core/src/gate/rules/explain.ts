// Works out which texts a spec's requirements can have after some merges, and so which edits nothing explains.

import type { Sha256 } from '../../base/hash.ts';
import { entryOf } from '../../base/memo.ts';
import { mergedBy } from '../../requirements/rules/bases/archived-delta.ts';
import { type MergeRecord, namesIn } from '../../requirements/rules/bases/stored.ts';
import type { DeltaFile, Operation } from '../../requirements/rules/grammar/delta.ts';
import type { Dialect } from '../../requirements/rules/grammar/dialect.ts';
import { type Block, keyOf } from '../../requirements/rules/grammar/document.ts';
import { sameBlock, sameText, withUnmentioned } from '../../requirements/rules/grammar/parts.ts';
import { plainForm } from '../../requirements/rules/grammar/units.ts';
import { mergeBlocks } from '../../requirements/rules/merge/three-way.ts';

/** A requirement's text. Null is one that is absent. */
type Text = Block | null;

/** What a merge does to one requirement, which has the name `from` before it and `to` afterwards. */
interface Edit {
  from: string | null;
  to: string | null;
  /** What it can make of a text. */
  results(current: Text): Text[];
}

/** One archive or sync of one spec, or the revert of one. */
export interface MergeStep {
  change: string;
  edits: Edit[];
  /**
   * A `recorded` step was taken, at its place in the list. A `possible` one may have been. Another tool's has no known
   * place: its `archive` was taken wholly or not at all, and of a `loose` step any part can have been.
   */
  kind: 'recorded' | 'possible' | 'archive' | 'loose';
}

/** A formatter may escape a character of a name. */
export const nameKey = (name: string): string => plainForm(keyOf(name));

const same = (a: Text, b: Text): boolean => (a && b ? sameText(a.body, b.body) : a === b);

/** Git may have joined the edit with one of the base's, and whoever settled a conflict may have taken either side. */
const replayed = (base: Text, current: Text, incoming: Text, dialect: Dialect): Text[] =>
  same(base, current)
    ? [incoming]
    : (['current', 'incoming'] as const).map((take) =>
        mergeBlocks({ base, current, incoming }, { dialect, conflicts: [], take }),
      );

const editOf = (before: Text, after: Text, dialect: Dialect): Edit => ({
  from: before?.name ?? null,
  to: after?.name ?? null,
  results: (current) => replayed(before, current, after, dialect),
});

const asWritten = ({ from, to, block }: Operation): Edit => ({
  from,
  to,
  results: (current) => [to === null ? null : (block ?? current)],
});

/** A delta that went into the spec word for word explains the whole text, whatever it replaced. */
export function recordedSteps(record: MergeRecord, dialect: Dialect, sha256: Sha256, delta?: DeltaFile): MergeStep[] {
  const { change, requirements } = record;
  const made = new Map(requirements.flatMap((one) => namesIn(one).map((name) => [keyOf(name), one.after] as const)));
  const whole = (record.dropped ? [] : (delta?.operations ?? [])).filter(mergedBy(record, sha256)).filter((one) => {
    const after = made.get(keyOf(one.to ?? one.from ?? ''));
    return after === undefined || sameBlock(one.block ?? null, after);
  });
  return [
    { change, kind: 'recorded', edits: requirements.map(({ before, after }) => editOf(before, after, dialect)) },
    { change, kind: 'possible', edits: whole.map(asWritten) },
  ];
}

export const revertedStep = ({ change, requirements }: MergeRecord, dialect: Dialect): MergeStep => ({
  change,
  kind: 'possible',
  edits: requirements.map(({ before, after }) => editOf(after, before, dialect)),
});

/** The texts that a requirement had in the base's history. */
export type Past = (name: string) => Block[];

/** For a merge with no record. An agent that merges by hand keeps what a block does not mention. */
export function deltaStep(change: string, delta: DeltaFile, kind: 'archive' | 'loose', past: Past): MergeStep {
  const { dialect } = delta;
  const edits = delta.operations.map((operation): Edit => {
    const { from, to, block } = operation;
    if (from === null || !block) return asWritten(operation);
    const joined = (current: Block): Text[] => [
      { ...block, body: withUnmentioned(current.body, block.body, dialect) },
      ...past(from).flatMap((base) => (same(base, block) ? [] : replayed(base, current, block, dialect))),
    ];
    return { from, to, results: (current) => [block, ...(current ? joined(current) : [])] };
  });
  return { change, kind, edits };
}

/** For an archive with no record whose folder is gone. Only the history has the texts that it replaced. */
export const revertedDelta = (change: string, { operations }: DeltaFile, past: Past): MergeStep => ({
  change,
  kind: 'loose',
  edits: operations.map(({ from, to, block }) => ({
    from: to,
    to: from,
    results: (current) => (from === null ? [null] : block || to === null ? past(from) : [current]),
  })),
});

const keysOf = ({ from, to }: Edit): string[] => [...new Set([from ?? [], to ?? []].flat().map(nameKey))];

/** By the key of a name. Only a faulty spec has more than one block under a key. */
export function byName<T extends Block>(blocks: readonly T[]): Map<string, T[]> {
  const found = new Map<string, T[]>();
  for (const block of blocks) entryOf(found, nameKey(block.name), () => []).push(block);
  return found;
}

/** One requirement that is not as the base had it, or not as the merges left it. */
export interface Difference<T extends Block = Block> {
  name: string;
  before: Block | null;
  after: T | null;
  /** The changes whose merges name it. */
  changes: string[];
  isExplained: boolean;
}

type Spec = ReadonlyMap<string, readonly Block[]>;

const textsIn = (spec: Spec, key: string): readonly Text[] => spec.get(key) ?? [null];

const isAmong = (texts: readonly Text[], others: readonly Text[]): boolean =>
  texts.every((one) => others.some((other) => same(one, other)));

/** Many merges of one requirement multiply its possible texts. Leaving some out can only refuse. */
const MOST_TEXTS = 64;

/** By key, the texts that the steps can have left. `certain` gives the keys that a step cannot have left alone. */
function replay(before: Spec, steps: readonly MergeStep[], certain: (step: MergeStep) => ReadonlySet<string>) {
  const possible = new Map<string, readonly Text[]>(before);
  const textsOf = (key = ''): readonly Text[] => possible.get(key) ?? [null];
  const taken = new Set<MergeStep>();
  const take = (step: MergeStep): void => {
    // All edits of a step read the texts from before it, since two requirements can swap their names.
    const next = new Map<string, Text[]>(step.edits.flatMap(keysOf).map((key) => [key, [null]]));
    for (const edit of step.edits)
      if (edit.to !== null) next.set(nameKey(edit.to), textsOf(keysOf(edit)[0]).flatMap(edit.results));
    const sure = certain(step);
    for (const [key, texts] of next) {
      if (sure.has(key) && taken.has(step)) continue;
      const all = sure.has(key) ? texts : [...textsOf(key), ...texts];
      possible.set(key, [...new Map(all.map((text) => [text?.body, text])).values()].slice(0, MOST_TEXTS));
    }
    taken.add(step);
  };
  const isUnplaced = ({ kind }: MergeStep): boolean => kind === 'archive' || kind === 'loose';
  const unplaced = steps.filter(isUnplaced);
  // Twice, since the names of folders do not order the archives of one day.
  for (const step of [...unplaced, ...unplaced]) take(step);
  for (const step of steps) for (const one of isUnplaced(step) ? [] : [step, ...unplaced]) take(one);
  return textsOf;
}

/** `unmerged` are the archives with no record that have left the spec as it was. */
export function explain<T extends Block>(
  oldBlocks: readonly Block[],
  newBlocks: readonly T[],
  steps: readonly MergeStep[],
): { differences: Difference<T>[]; unmerged: string[] } {
  const [before, now] = [byName(oldBlocks), byName(newBlocks)];
  const isUnchanged = (key: string): boolean =>
    isAmong(textsIn(now, key), textsIn(before, key)) && isAmong(textsIn(before, key), textsIn(now, key));
  const naming = new Map<string, MergeStep[]>();
  for (const step of steps)
    for (const key of new Set(step.edits.flatMap(keysOf))) entryOf(naming, key, () => []).push(step);
  const idle = steps.filter(({ kind, edits }) => kind === 'archive' && edits.flatMap(keysOf).every(isUnchanged));
  const textsOf = replay(before, steps, (step) => {
    const keys = step.edits.map(keysOf);
    if (step.kind === 'recorded') return new Set(keys.flat());
    // Where two steps name one requirement, nothing shows which came last.
    const shared = new Set(keys.filter((own) => own.some((key) => naming.get(key)?.length !== 1)).flat());
    return new Set(
      step.kind === 'archive' && !idle.includes(step) ? keys.flat().filter((key) => !shared.has(key)) : [],
    );
  });

  const differences = new Map<string, Difference<T>>();
  for (const key of new Set([...now.keys(), ...before.keys(), ...naming.keys()])) {
    const isExplained = isAmong(textsIn(now, key), textsOf(key));
    if (isExplained && isUnchanged(key)) continue;
    const changes = [...new Set(naming.get(key)?.map(({ change }) => change))];
    const [old = null, after = null] = [before.get(key)?.at(-1), now.get(key)?.at(-1)];
    differences.set(key, { name: (after ?? old)?.name ?? key, before: old, after, changes, isExplained });
  }
  joinRenames(differences, steps);
  const isApplied = ({ from, to, results }: Edit): boolean => {
    const [present = null] = textsIn(now, nameKey(to ?? from ?? ''));
    return (to === null || present !== null) && same(results(present)[0] ?? null, present);
  };
  const unmerged = idle.flatMap(({ change, edits }) => (edits.every(isApplied) ? [] : change));
  return { differences: [...differences.values()], unmerged };
}

function joinRenames<T extends Block>(differences: Map<string, Difference<T>>, steps: readonly MergeStep[]): void {
  for (const [from, to] of steps.flatMap(({ edits }) => edits.map(keysOf))) {
    const [old, renamed] = [differences.get(from as string), to === undefined ? undefined : differences.get(to)];
    if (!old?.before || old.after || !old.isExplained || !renamed?.after || renamed.before) continue;
    renamed.before = old.before;
    differences.delete(from as string);
  }
}
