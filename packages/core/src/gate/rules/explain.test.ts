import { expect, test } from 'vitest';
import { sha256 } from '../../base/hash.ts';
import type { MergeRecord } from '../../requirements/rules/bases/stored.ts';
import type { DeltaFile } from '../../requirements/rules/grammar/delta.ts';
import { dialectOf } from '../../requirements/rules/grammar/dialect.ts';
import { deltaStep, explain, type MergeStep, recordedSteps, revertedStep } from './explain.ts';

const dialect = dialectOf();

/** `A:one two` is the requirement A, with a sentence for each word. */
function block(text: string | null) {
  const [name = '', words = ''] = text?.split(':') ?? [];
  return text === null ? null : { name, body: `\n${words.replace(/\S+ ?/g, (word) => `It is ${word.trim()}.\n`)}` };
}

type Pair = [before: string | null, after: string | null];

const recordOf = (pairs: Pair[]) =>
  ({ change: 'ours', requirements: pairs.map(([a, b]) => ({ before: block(a), after: block(b) })) }) as MergeRecord;
const ours = (...pairs: Pair[]): MergeStep[] => recordedSteps(recordOf(pairs), dialect, sha256);
const reverted = (...pairs: Pair[]): MergeStep[] => [revertedStep(recordOf(pairs), dialect)];

function theirs(kind: 'archive' | 'loose', pairs: Pair[], past: string[] = []): MergeStep[] {
  const operations = pairs.map(([from, to]) => ({
    from,
    to: block(to)?.name ?? null,
    block: to?.includes(':') ? block(to) : undefined,
  }));
  return [deltaStep('theirs', { dialect, operations } as DeltaFile, kind, () => past.map(block))];
}

test.each<[string, string[], MergeStep[], string[], string[]]>([
  ['nothing', ['A:a'], [], ['A:a'], []],
  ['an escape in a name', ['A_b_:a'], [], ['A_b\\_:a'], []],
  ['an edit by hand', ['A:a', 'B:a'], [], ['A:b', 'C:a'], ['A', 'B', 'C']],
  ['a second block of one name', ['A:a'], [], ['A:b', 'A:a'], ['A']],
  ['records in turn', ['A:a'], [...ours(['A:a', 'A:b']), ...ours(['A:b', 'A:c'])], ['A:c'], []],
  ['a text between two records', ['A:a'], [...ours(['A:a', 'A:b']), ...ours(['A:b', 'A:c'])], ['A:b'], ['A']],
  ['a record that the spec lacks', ['A:a'], ours(['A:a', 'A:b']), ['A:a'], ['A']],
  ['an addition that the spec lacks', [], ours([null, 'A:a']), [], ['A']],
  ['swapped names', ['A:a', 'B:b'], ours(['A:a', 'B:a'], ['B:b', 'A:b']), ['A:b', 'B:a'], []],
  ["a record joined with the base's edit", ['A:a m z'], ours(['A:a m y', 'A:b m y']), ['A:b m z'], []],
  ["a record that undoes the base's edit", ['A:a m z'], ours(['A:a m y', 'A:b m y']), ['A:b m y'], ['A']],
  ['either side of a conflict', ['A:c', 'B:c'], ours(['A:a', 'A:b'], ['B:a', 'B:b']), ['A:b', 'B:c'], []],
  ['a record that is gone', ['A:b'], reverted(['A:a', 'A:b']), ['A:a'], []],
  ['a record that was only pruned', ['A:b'], reverted(['A:a', 'A:b']), ['A:b'], []],
  [
    'a delta',
    ['A:a', 'B:a'],
    theirs('archive', [
      ['A', 'A:b'],
      ['B', 'C'],
    ]),
    ['A:b', 'C:a'],
    [],
  ],
  ['a rename with an edit', ['A:a'], theirs('archive', [['A', 'B']]), ['B:b'], ['B']],
  [
    'half of an archive',
    ['A:a', 'B:a'],
    theirs('archive', [
      ['A', 'A:b'],
      ['B', null],
    ]),
    ['A:b', 'B:a'],
    ['B'],
  ],
  [
    'half of a sync',
    ['A:a', 'B:a'],
    theirs('loose', [
      ['A', 'A:b'],
      ['B', null],
    ]),
    ['A:b', 'B:a'],
    [],
  ],
  ['a delta on an older text', ['A:a m z'], theirs('archive', [['A', 'A:b m y']], ['A:a m y']), ['A:b m z'], []],
  ['the same with no history', ['A:a m z'], theirs('archive', [['A', 'A:b m y']]), ['A:b m z'], ['A']],
  [
    'archives out of order',
    [],
    [...theirs('archive', [['A', 'B']]), ...theirs('archive', [[null, 'A:a']])],
    ['B:a'],
    [],
  ],
])('%s', (_, before, steps, now, unexplained) => {
  const { differences } = explain(before.map(block), now.map(block), steps);
  expect(differences.flatMap(({ name, isExplained }) => (isExplained ? [] : name)).sort()).toEqual(unexplained);
});
