import { expect, test } from 'vitest';
import { sha256 } from '../../base/text.ts';
import { entryLine, headsOf, inOrder, parseLog } from './log-entries.ts';

/** `c:ab` is the entry c with the parents a and b. */
const graph = (text) => text.split(' ').map(([id, , ...parents]) => ({ id, parents }));

test.each([
  ['a chain, whatever its ids', 'a:b b:c c', 'cba', 'a'],
  ['two branches, by id', 'r y:r x:r', 'rxy', 'xy'],
  ['a join, after both branches', 'a:xy r y:r x:r', 'rxya', 'a'],
  ['an entry whose parent is absent', 'b:z a:b', 'ba', 'a'],
  ['an entry that is there twice', 'a b:a b:a', 'ab', 'b'],
  ['a cycle', 'a:b b:a c', 'cab', 'c'],
])('orders %s', (_, text, order, heads) => {
  expect(inOrder(graph(text)).map(({ id }) => id)).toEqual([...order]);
  expect(headsOf(graph(text))).toEqual([...heads]);
});

test('a line reads back, also with the line ends of another system', () => {
  const { id, text } = entryLine({ kind: 'note', said: 'hello' }, ['a'], sha256);
  expect(parseLog(`${text}\r\n`, 'log').entries).toMatchObject([
    { id, parents: ['a'], kind: 'note', data: { said: 'hello' } },
  ]);
});

test.each([
  ['{"version":1,"id":"a"', 'data-unreadable'],
  ['{"version":1,"id":"a","kind":"note"}', 'data-unreadable'],
  ['{"version":2}', 'data-newer'],
])('refuses %s', (text, code) => {
  expect(parseLog(`\n${text}`, 'log').faults).toMatchObject([{ code, file: 'log', line: 2 }]);
});
