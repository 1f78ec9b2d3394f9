import { expect, test } from 'vitest';
import { rounds } from '../../../../../../test/rounds.ts';
import { dialectOf } from '../grammar/dialect.ts';
import { mergeBlocks } from './three-way.ts';

// Each item has parts and children that bear its name, so a merge that puts one under another item shows.
const NAMES = ['alpha', 'bravo', 'carol', 'delta', 'eagle', 'flint'];
const sentence = (name, word) => `Then ${name} does ${word}.`;
const FORMS = {
  steps: ({ name, parts, children }, i) =>
    [
      `${i + 1}. ${parts.map((word) => sentence(name, word)).join(' ')}`,
      ...children.map((word) => `   - ${sentence(name, word)}`),
    ].join('\n'),
  paragraphs: ({ name, parts, children }) =>
    `${[parts.map((word) => sentence(name, word)).join(' '), ...children.map((word) => `- ${sentence(name, word)}`)].join('\n')}\n`,
  yaml: ({ name, parts, children }) =>
    [`${name}:`, ...[...parts, ...children].map((word) => `  ${name}-${word}: 1`)].join('\n'),
};

test.each(Object.keys(FORMS))('in %s, nothing lands under another item, stands twice or is lost', (form) => {
  let seed = 7;
  const below = (count) => {
    seed = (Math.imul(seed, 1_103_515_245) + 12_345) >>> 0;
    return (seed >>> 8) % count;
  };
  const EDITS = [
    (items, at) => items.splice(below(items.length), 0, ...items.splice(at, 1)),
    (items, at) => items.splice(at, 1),
    (items, at, word, name) =>
      items.some((one) => one.name === name) || items.splice(at + below(2), 0, { name, parts: [word], children: [] }),
    (items, at, word) => items[at].parts.splice(below(3), 0, word),
    (items, at, word) => items[at].parts.splice(0, 1, word),
    (items, at, word) => items[at].children.push(word),
  ];
  const write = (items) => {
    const text = items.map(FORMS[form]).join('\n').trimEnd();
    return { name: 'R', body: `\n${form === 'yaml' ? `\`\`\`yaml\n${text}\n\`\`\`` : text}` };
  };
  const partsIn = ({ body }) => body.match(/[a-z]{5}(?: does |-)\w+/g) ?? [];
  let clean = 0;
  for (let trial = 0; trial < rounds(400); trial++) {
    const items = NAMES.slice(0, 4).map((name) => ({
      name,
      parts: ['one', 'two'].slice(0, 1 + below(2)),
      children: below(3) ? [] : ['sub'],
    }));
    const [current, incoming] = ['x', 'y'].map((side, i) => {
      const own = structuredClone(items);
      // A new item in the place of a removed one cannot be told from a rewording, so no side does both.
      const edits = EDITS.toSpliced(1 + below(2), 1);
      for (let n = below(2); n >= 0; n--) edits[below(edits.length)](own, below(own.length), side + n, NAMES[4 + i]);
      return write(own);
    });
    const versions = { base: write(items), current, incoming };
    const conflicts = [];
    const merged = mergeBlocks(versions, { dialect: dialectOf(), conflicts });
    const results =
      conflicts.length > 0
        ? ['current', 'incoming'].map((take) => mergeBlocks(versions, { dialect: dialectOf(), conflicts: [], take }))
        : [merged];
    const story = [...Object.values(versions), ...results].map(({ body }) => body).join('\n=====');
    for (const result of results) {
      expect(partsIn(result), story).toEqual([...new Set(partsIn(result))]);
      for (const item of result.body.split(/\n(?![ -])/))
        expect(new Set(item.match(new RegExp(NAMES.join('|'), 'g'))).size, story).toBeLessThan(2);
    }
    if (conflicts.length > 0) continue;
    clean++;
    const [old, ours, theirs] = Object.values(versions).map(partsIn);
    const wanted = [...ours, ...theirs].filter(
      (part) => !old.includes(part) || (ours.includes(part) && theirs.includes(part)),
    );
    expect(new Set(partsIn(merged)), story).toEqual(new Set(wanted));
  }
  expect(clean).toBeGreaterThan(240);
});
