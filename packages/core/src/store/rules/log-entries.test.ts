import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sha256 } from '../../base/hash.ts';
import { entryLine, headsOf, historyOf, inOrder, parseLog } from './log-entries.ts';
import { foldValues } from './values.ts';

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

test('a file that has gained lines reads as it does afresh, and keeps its entries', () => {
  const line = (id) => JSON.stringify({ version: 1, id, parents: [], kind: 'note' });
  const piece = fc.constantFrom(line('a'), line('b'), '\n', '\n', '\r\n', '\r', '{', '<<<<<<< a\n=======\n>>>>>>> b\n');
  const text = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text, text, fc.boolean(), (first, rest, grows) => {
      const next = grows ? first + rest : rest;
      expect(parseLog(next, 'log', parseLog(first, 'log'))).toEqual(parseLog(next, 'log'));
    }),
    { numRuns: 2000 },
  );
  const before = parseLog(`${line('a')}\n`, 'log');
  expect(parseLog(`${before.text}${line('b')}\n`, 'log', before).entries[0]).toBe(before.entries[0]);
});

test('of two entries with one id, only the parents of the one that counts are followed', () => {
  const entries = graph('d:d d a');
  historyOf([{ entries: entries.slice(0, 2) }]);
  expect(historyOf([{ entries }])).toMatchObject({ entries: [{ id: 'a' }, { id: 'd' }], heads: ['a', 'd'] });
});

test('a log that grows and shrinks is ordered and folded as it is afresh', () => {
  const id = fc.constantFrom(...'abcdefg');
  const set = fc.dictionary(fc.constantFrom('x', 'y'), fc.nat(2));
  const entry = fc.record({ id, parents: fc.subarray([...'abcdefg'], { maxLength: 3 }), set });
  const view = (entries) => {
    const history = historyOf([{ entries }]);
    return { entries: history.entries, heads: history.heads, values: foldValues(history.entries).byKey };
  };
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 7 }), fc.array(fc.nat(7)), (made, lengths) => {
      const all = made.map(({ set, ...rest }) => ({ ...rest, kind: 'values', data: { set } }));
      for (const length of [...all.keys(), ...lengths]) {
        const entries = all.slice(0, length);
        const ordered = inOrder(structuredClone(entries));
        expect(view(entries)).toEqual({ entries: ordered, heads: headsOf(ordered), values: foldValues(ordered).byKey });
      }
    }),
    { numRuns: 1000 },
  );
});
