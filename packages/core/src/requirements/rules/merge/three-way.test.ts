import { describe, expect, test } from 'vitest';
import { dialectOf } from '../grammar/dialect.ts';
import { unitsOf } from '../grammar/units.ts';
import { mergeBlocks } from './three-way.ts';

function merge(base, current, incoming, take, isDropped) {
  const block = (text) => ({ name: 'R', body: `\n${text}` });
  const merging = { dialect: dialectOf(), conflicts: [], take, isDropped };
  const { body } = mergeBlocks({ base: block(base), current: block(current), incoming: block(incoming) }, merging);
  return merging.conflicts.length > 0 ? merging.conflicts : body.slice(1);
}

const scenario = (title, when, then) => `\n\n#### Scenario: ${title}\n- **WHEN** ${when}\n- **THEN** ${then}`;
const LATE = scenario('Late', 'a book comes back late', 'the member pays a fee');
const OVERDUE = scenario('Overdue', 'a book comes back late', 'the member pays a small fee');
const STORM = scenario('Storm', 'snow closes roads', 'nothing falls due');
const HEAD = '|k|v|\n|-|-|\n';
const fence = (language, ...lines) => [`\`\`\`${language}`, ...lines, '```'].join('\n');
const json = (...lines) => fence('json', '{', ...lines.map((line) => `  ${line}`), '}');
const yaml = (...lines) => fence('yaml', ...lines);
const [A, B, C] = ['"a": 1,', '"b": 2,', '"c": 3'];
const FLOOD = scenario('Flood', 'water gets in', 'staff leave');

describe('both edits land', () => {
  test.each([
    ['sentences of one line', 'A one. B one.', 'A two. B one.', 'A one. B two.', 'A two. B two.'],
    ['Chinese', '甲借五本。乙借两本。', '甲借十本。乙借两本。', '甲借五本。乙借三本。', '甲借十本。乙借三本。'],
    [
      'Japanese',
      '本を貸す。鍵を返す。',
      '傘を貸す。鍵を返す。',
      '本を貸す。鍵を返す。扉を閉める。',
      '傘を貸す。鍵を返す。扉を閉める。',
    ],
    ['an edit and a new sentence', 'A one.', 'A two.', 'New. A one.', 'New. A two.'],
    ['the first sentences go', '- x\n- A. B. C.', '- x\n- B. C.', '- x\n- A. C.', '- x\n- C.'],
    ['a longer step and a new one', '- A.', '- A.\n- C.', '- A. B.', '- A. B.\n- C.'],
    [
      'a step between two edits',
      '- a one\n- b one',
      '- a one x\n- b one x',
      '- a one\n- c\n- b one',
      '- a one x\n- c\n- b one x',
    ],
    ['a removal beside an edit', '- a\n- b\n- c', '- a\n- c', '- a\n- b\n- d', '- a\n- d'],
    ['one same edit, and more', '- a', '- a\n- b', '- a\n- b\n- c', '- a\n- b\n- c'],
    [
      'rows',
      '|a|b|\n|-|-|\n|c|1|\n|d|1|',
      '| a | b |\n| - | - |\n| c | 2 |\n| d | 1 |',
      '|a|b|\n|-|-|\n|c|1|\n|d|3|',
      '| a | b |\n| - | - |\n| c | 2 |\n|d|3|',
    ],
    [
      'code',
      fence('', 'a', 'm', 'b. C'),
      fence('', 'z', 'm', 'b. C'),
      fence('', 'a', 'm', '  b. C'),
      fence('', 'z', 'm', '  b. C'),
    ],
    [
      'a renamed key and a new one under it',
      yaml('a:', '  b: 1'),
      yaml('z:', '  b: 1'),
      yaml('a:', '  b: 1', '  c: 2'),
      yaml('z:', '  b: 1', '  c: 2'),
    ],
    [
      'a retitled column and a new row',
      `${HEAD}|a|1|`,
      '|k|w|\n|-|-|\n|a|1|',
      `${HEAD}|a|1|\n|b|2|`,
      '|k|w|\n|-|-|\n|a|1|\n|b|2|',
    ],
    ['a rewrap and an edit', 'A b c. D e.', 'A b\nc. D e.', 'A b c. D f.', 'A b\nc. D f.'],
    ['an edit and a rewrap', 'A b c. D e.', 'A x c. D e.', 'A b\nc. D\ne.', 'A x c. D e.'],
    ['other bullet marks', '* a\n* b_c', '- a\n- b\\_c', '* a\n* b_c\n* d', '- a\n- b\\_c\n- d'],
    ['numbers', '1. a\n2. b', '1. a\n2. c', '1. new\n2. a\n3. b', '1. new\n2. a\n3. c'],
    ['a backslash in a pattern', 'Is a.b. B one.', 'Is a\\.b. B one.', 'Is a.b. B two.', 'Is a\\.b. B two.'],
    ['one step under two items', '- a\n- b', '- a\n  - x\n- b', '- a\n- b\n  - x', '- a\n  - x\n- b\n  - x'],
    ['one sentence in two items', '- A.\n- B.', '- A. Ok.\n- B.', '- A.\n- B. Ok.', '- A. Ok.\n- B. Ok.'],
    ['one line of code', '```\na\nb\n```', '```\nx\na\nb\n```', '```\na\nb\nx\n```', '```\nx\na\nb\nx\n```'],
    [
      'rows of a table that has no key',
      `${HEAD}|a|1|\n|a|2|`,
      `${HEAD}|b|1|\n|a|1|\n|a|2|`,
      `${HEAD}|a|1|\n|a|2|\n|b|2|`,
      `${HEAD}|b|1|\n|a|1|\n|a|2|\n|b|2|`,
    ],
    [
      'one key in two objects',
      json('"x": {', `  ${C}`, '},', '"y": {', `  ${C}`, '}'),
      json('"x": {', `  ${A}`, `  ${C}`, '},', '"y": {', `  ${C}`, '}'),
      json('"x": {', `  ${C}`, '},', '"y": {', `  ${A}`, `  ${C}`, '}'),
      json('"x": {', `  ${A}`, `  ${C}`, '},', '"y": {', `  ${A}`, `  ${C}`, '}'),
    ],
    [
      'one key in two items of a list',
      fence('json', '[', '  {', `    ${B}`, `    ${C}`, '  },', '  {', '    "c": 4', '  }', ']'),
      fence('json', '[', '  {', `    ${A}`, `    ${B}`, `    ${C}`, '  },', '  {', '    "c": 4', '  }', ']'),
      fence('json', '[', '  {', `    ${B}`, `    ${C}`, '  },', '  {', `    ${A}`, '    "c": 4', '  }', ']'),
      fence(
        'json',
        '[',
        '  {',
        `    ${A}`,
        `    ${B}`,
        `    ${C}`,
        '  },',
        '  {',
        `    ${A}`,
        '    "c": 4',
        '  }',
        ']',
      ),
    ],
    [
      'one key in two fences',
      `${fence('yaml', 'a: 1')}\n\n${fence('yaml', 'b: 1')}`,
      `${fence('yaml', 'a: 1', 'm: 1')}\n\n${fence('yaml', 'b: 1')}`,
      `${fence('yaml', 'a: 1')}\n\n${fence('yaml', 'b: 1', 'm: 1')}`,
      `${fence('yaml', 'a: 1', 'm: 1')}\n\n${fence('yaml', 'b: 1', 'm: 1')}`,
    ],
    [
      'two moves apart',
      '- a\n- b\n- m\n- c\n- d',
      '- b\n- a\n- m\n- c\n- d',
      '- a\n- b\n- m\n- d\n- c',
      '- b\n- a\n- m\n- d\n- c',
    ],
    [
      'a sentence about a reworded one',
      'A fee. A deposit.',
      'A fee. A big deposit.',
      'A fee. A deposit. It returns.',
      'A fee. A big deposit. It returns.',
    ],
    ['nesting', '- a\n- b', '- a\n- c', '- a\n  - b', '- a\n  - c'],
    ['a split paragraph', 'A a. B b. C c.', 'A a. B b. C d.', 'A a. B b.\n\nC c.', 'A a. B b.\n\nC d.'],
    ['a paragraph in front', 'A.', 'New.\n\nA.', 'B.', 'New.\n\nB.'],
    ['a quote', '> A.\n> B.', '> C.\n> B.', '> A.\n> D.', '> C.\n> D.'],
    ['lines with no full stop', 'Id: 1\nTeam: a', 'Id: 2\nTeam: a', 'Id: 1\nTeam: b', 'Id: 2\nTeam: b'],
    ['a rename and another edit', `A.${LATE}`, `B.${LATE}`, `A.${OVERDUE}`, `B.${OVERDUE}`],
    ['one same replacement', `A.${LATE}`, `B.${STORM}`, `A.${STORM}${FLOOD}`, `B.${STORM}${FLOOD}`],
  ])('%s', (_, base, current, incoming, merged) => {
    expect(merge(base, current, incoming)).toBe(merged);
    expect(unitsOf(merge(base, incoming, current))).toEqual(unitsOf(merged));
  });
});

test.each([
  ['two new items', '1. a\n2. b', '1. x\n2. a\n3. b', '1. a\n2. b\n3. y', '1. x\n2. a\n3. b\n4. y'],
  ['two items that go', '1. a\n2. b\n3. c\n4. d', '1. b\n2. c\n3. d', '1. a\n2. b\n3. d', '1. b\n2. d'],
  ['a repeated number', '1. a\n2. b', '1. x\n2. a\n2. b', '1. a\n2. b\n3. y', '1. x\n2. a\n3. b\n4. y'],
  ['a list of ones', '1. a\n1. b', '1. x\n1. a\n1. b', '1. a\n1. b\n1. y', '1. x\n1. a\n1. b\n1. y'],
  ['a gap that is meant', '1. a\n2. b\n3. c', '1. a\n3. c', '1. a\n2. b\n3. c\n4. d', '1. a\n3. c\n4. d'],
  [
    'an inner list',
    '1. a\n   1. i\n2. b',
    '1. a\n   1. h\n   2. i\n2. b',
    '1. a\n   1. i\n   2. j\n2. b',
    '1. a\n   1. h\n   2. i\n   3. j\n2. b',
  ],
  ['an escape beside an edit', 'Is *a*. B one.', 'Is \\*a\\*. B one.', 'Is *a*. B two.', 'Is \\*a\\*. B two.'],
  ['spaces in code', 'Is `a  b`. B one.', 'Is `a b`. B one.', 'Is `a  b`. B two.', 'Is `a b`. B two.'],
  ['numbers for bullets', '- a\n- b\n\nB one.', '1. a\n2. b\n\nB one.', '- a\n- b\n\nB two.', '1. a\n2. b\n\nB two.'],
  ['a quote', 'A.\n\nB.\n\nC one.', 'A.\n\n> B.\n\nC one.', 'A.\n\nB.\n\nC two.', 'A.\n\n> B.\n\nC two.'],
  ['an escape that goes', 'Is \\[a]. B one.', 'Is [a]. B one.', 'Is \\[a]. B two.', 'Is [a]. B two.'],
  ['an escape in an edited sentence', 'It is a* now.', 'It is a\\* now.', 'It was a* then.', 'It was a\\* then.'],
  ['an escape and new code', 'It is a* now.', 'It is a\\* now.', 'It is `a*` now.', 'It is `a*` now.'],
])('%s merge to the same bytes from either side', (_, base, one, other, merged) => {
  expect([merge(base, one, other), merge(base, other, one)]).toEqual([merged, merged]);
});

describe('a conflict, and what each side makes of it', () => {
  test.each([
    ['one sentence', 'A 1. B 1. C 1.', 'A 2. B 2. C 1.', 'A 1. B 3. C 3.', 'A 2. B 2. C 3.', 'A 2. B 3. C 3.'],
    ['one step', '- a 1\n- b 1', '- a 2\n- b 2', '- a 3\n- b 1', '- a 2\n- b 2', '- a 3\n- b 2'],
    ['one sentence in two places', 'A. B.', 'A. X. B.', 'A. B. X.', 'A. X. B.', 'A. B. X.'],
    [
      'one step in two places',
      '1. a\n2. b',
      '1. x\n2. a\n3. b',
      '1. a\n2. b\n3. x',
      '1. x\n2. a\n3. b',
      '1. a\n2. b\n3. x',
    ],
    [
      'two moves of a step',
      '- x\n- a\n- b\n- c\n- d',
      '- a\n- b\n- x\n- c\n- d',
      '- a\n- b\n- c\n- d\n- x',
      '- a\n- b\n- x\n- c\n- d',
      '- a\n- b\n- c\n- d\n- x',
    ],
    [
      'rows with one key',
      `${HEAD}|a|1|`,
      `${HEAD}|m|2|\n|a|1|`,
      `${HEAD}|a|1|\n|m|3|\n|n|4|`,
      `${HEAD}|m|2|\n|a|1|\n|n|4|`,
      `${HEAD}|a|1|\n|m|3|\n|n|4|`,
    ],
    [
      'one key of JSON, with the lines of its value',
      json(A, B, C),
      json('"m": 5,', A, B, C),
      json(A, B, '"m": {', '  "n": 6', '},', C),
      json('"m": 5,', A, B, C),
      json(A, B, '"m": {', '  "n": 6', '},', C),
    ],
    [
      'one key of YAML',
      fence('yaml', 'x:', '  a: 1', 'y: 2'),
      fence('yaml', 'x:', '  m: 5', '  a: 1', 'y: 2'),
      fence('yaml', 'x:', '  a: 1', '  m: 6', 'y: 2'),
      fence('yaml', 'x:', '  m: 5', '  a: 1', 'y: 2'),
      fence('yaml', 'x:', '  a: 1', '  m: 6', 'y: 2'),
    ],
    [
      'a backslash in an edited sentence',
      'Is a.b now.',
      'Is a\\.b now.',
      'Is a.b then.',
      'Is a\\.b now.',
      'Is a.b then.',
    ],
    ['a step that both move', '- a\n- b\n- c', '- b\n- a\n- c', '- a\n- c\n- b', '- b\n- a\n- c', '- a\n- c\n- b'],
    [
      'a scenario that both move',
      `A.${LATE}${STORM}${FLOOD}`,
      `B.${STORM}${LATE}${FLOOD}`,
      `A.${LATE}${FLOOD}${STORM}`,
      `B.${STORM}${LATE}${FLOOD}`,
      `B.${LATE}${FLOOD}${STORM}`,
    ],
    [
      'a sentence about one that went',
      'A fee. A deposit.',
      'A fee.',
      'A fee. A deposit. It returns.',
      'A fee.',
      'A fee. A deposit. It returns.',
    ],
    [
      'a sentence about one that moved',
      '甲。乙。丙。',
      '丙。甲。乙。',
      '甲。乙。丙。该项免费。',
      '丙。甲。乙。',
      '甲。乙。丙。该项免费。',
    ],
    [
      'a split sentence and a rewording',
      'One may cancel a visit free up to 24 hours before.',
      'One may cancel a visit free. That holds up to 24 hours before.',
      'One may cancel a visit free up to 48 hours before.',
      'One may cancel a visit free. That holds up to 24 hours before.',
      'One may cancel a visit free up to 48 hours before.',
    ],
    ['one place', 'A.', 'A. B.', 'A. C.', 'A. B.', 'A. C.'],
    ['a sentence for a removed step', '- x\n- A.', '- x', '- x\n- A. B.', '- x', '- x\n- A. B.'],
    ['a child for a removed step', '- x\n- a', '- x', '- x\n- a\n  - b', '- x', '- x\n- a\n  - b'],
    ['a move and a removal', '- a\n- b\n- c', '- b\n- c\n- a', '- b\n- c', '- b\n- c\n- a', '- b\n- c'],
    [
      'an edit beside an inferred rename',
      `A.${LATE}`,
      `B.${LATE}\n- x`,
      `A.${OVERDUE}`,
      `B.${LATE}\n- x`,
      `B.${OVERDUE}`,
    ],
    ['two replacements', `A.${LATE}`, `B.${STORM}`, `A.${FLOOD}`, `B.${STORM}`, `B.${FLOOD}`],
    ['a rename and a replacement', `A.${LATE}`, `A.${OVERDUE}`, `A.${FLOOD}`, `A.${OVERDUE}`, `A.${FLOOD}`],
  ])('%s', (_, base, current, incoming, ours, theirs) => {
    expect(merge(base, current, incoming)).toEqual([expect.objectContaining({ where: expect.any(String) })]);
    expect(merge(base, current, incoming, 'current')).toBe(ours);
    expect(merge(base, current, incoming, 'incoming')).toBe(theirs);
    expect(merge(base, incoming, current, 'incoming')).toBe(ours);
  });
});

describe('a conflict of structure is settled whole, and other edits land', () => {
  const YAML = ['retry:', '  max: 3', 'auth:', '  kind: hmac'];
  const WITH_SECRET = yaml(...YAML, '  secret: env');
  const TABLE = `${HEAD}|a|1|\n|b|2|`;
  const STEPS = '1. Check it\n2. Hold the stock\n3. Charge it';
  const SWAPPED = '1. Check it\n2. Charge it\n3. Hold the stock';
  test.each([
    ['a new key whose parent went', yaml(...YAML), yaml('retry:', '  max: 3'), WITH_SECRET],
    ['a new key whose parent moved', yaml(...YAML), yaml(...YAML.slice(2), ...YAML.slice(0, 2)), WITH_SECRET],
    ['a new key whose parent was nested', yaml(...YAML), yaml('all:', ...YAML.map((line) => `  ${line}`)), WITH_SECRET],
    ['a new key and a new parent', yaml(...YAML), yaml(...YAML, 'limits:', '  rate: 5'), WITH_SECRET],
    ['a key that was wrapped', json(A, C), json('"x": {', '  "a": 1', '},', C), json(A, B, C)],
    ['a comma', json(A, B, C), json(A, '"b": 2'), json(A, B, '"m": 5,', C)],
    ['swapped columns and a new row', TABLE, '|v|k|\n|-|-|\n|1|a|\n|2|b|', `${HEAD}|a|1|\n|m|5|\n|b|2|`],
    ['a new column and an edited row', TABLE, '|k|v|w|\n|-|-|-|\n|a|1|x|\n|b|2|y|', `${HEAD}|a|1|\n|b|3|`],
    ['a moved row and an edit of it', TABLE, `${HEAD}|b|2|\n|a|1|`, `${HEAD}|a|5|\n|b|2|`],
    ['a moved step and a longer one', STEPS, SWAPPED, STEPS.replace('stock', 'stock. Wait.')],
    ['a moved step and one under it', STEPS, SWAPPED, STEPS.replace('stock', 'stock\n   - Wait')],
  ])('%s', (_, base, one, other) => {
    const around = (first, text, last) => `${first} here.\n\n${text}\n\n${last} there.`;
    const [ours, theirs] = [around('New', one, 'Old'), around('Old', other, 'New')];
    for (const [sides, texts] of [
      [
        [ours, theirs],
        [one, other],
      ],
      [
        [theirs, ours],
        [other, one],
      ],
    ]) {
      const versions = [around('Old', base, 'Old'), ...sides];
      expect(merge(...versions)).toHaveLength(1);
      expect(['current', 'incoming'].map((take) => merge(...versions, take))).toEqual(
        texts.map((text) => around('New', text, 'New')),
      );
    }
  });
});

test.each([
  ['numbers for bullets, and a new bullet', '- a\n- b', '1. a\n2. b', '- a\n- b\n- c'],
  ['one number, written by hand', '1、甲。\n2、乙。', '1、丙。\n2、甲。\n3、乙。', '1、甲。\n2、乙。\n3、丁。'],
  ['one number in brackets', '(1) A. (2) B.', '(1) C. (2) A. (3) B.', '(1) A. (2) B. (3) D.'],
  ['one Chinese number', '一、甲。\n二、乙。', '一、丙。\n二、甲。\n三、乙。', '一、甲。\n二、乙。\n三、丁。'],
  ['a sentence about one that went', '甲。乙。丙。', '甲。丙。', '甲。乙。它保留五年。丙。'],
  ['a step about one that went', '- 甲\n- 乙\n- 丙', '- 甲\n- 丙', '- 甲\n- 乙\n- **AND** 它保留五年\n- 丙'],
])('%s is a conflict', (_, base, one, other) => {
  for (const sides of [
    [one, other],
    [other, one],
  ]) {
    expect(merge(base, ...sides)).toEqual([expect.objectContaining({ where: 'the statement' })]);
    expect(['current', 'incoming'].map((take) => merge(base, ...sides, take))).toEqual(sides);
  }
});

test('a scenario that is declared as dropped is not inferred to be renamed', () => {
  const versions = [`A.${LATE}`, 'A.', `A.${OVERDUE}`];
  expect(merge(...versions)).toMatchObject([{ where: 'the scenario "Late"' }]);
  expect(merge(...versions, undefined, (title) => title === 'Late')).toBe(`A.${OVERDUE}`);
});

test('edits to different sentences all land, however each side is formatted', () => {
  let seed = 1;
  const below = (count) => {
    seed = (Math.imul(seed, 1_103_515_245) + 12_345) >>> 0;
    return (seed >>> 8) % count;
  };
  const write = (steps) => {
    const mark = '-*+'[below(3)];
    const wrap = (text) => text.replace(/ /g, () => (below(6) ? ' ' : '\n  '));
    return steps.map((step) => `${mark} ${wrap(step.filter(Boolean).join(' '))}`).join('\n');
  };
  for (let trial = 0; trial < 500; trial++) {
    const plan = Array.from({ length: 1 + below(4) }, (_, step) =>
      Array.from({ length: 1 + below(4) }, (_, i) => {
        const name = 'abcd'[step] + 'wxyz'[i];
        const text = `The ${name} has ${name}s, e.g. ${name}er.`;
        return { text, by: below(3), edited: i > 0 && below(3) === 0 ? '' : text.replace('has', 'lacks') };
      }),
    );
    const after = (...sides) => plan.map((step) => step.map((one) => (sides.includes(one.by) ? one.edited : one.text)));
    const merged = merge(write(after()), write(after(1)), write(after(2)));
    expect(merged).toBeTypeOf('string');
    expect(unitsOf(merged)).toEqual(after(1, 2).flat().filter(Boolean));
  }
});

test.each([
  ['steps', (words) => words.map((word) => `- ${word}`).join('\n'), 5000],
  ['sentences', (words) => words.map((word) => `It ${word}.`).join(' '), 30_000],
])('many repeated %s take bounded time', (_, write, length) => {
  const text = (period) => write(Array.from({ length }, (_, i) => `is ${i % period}`));
  expect(merge(text(2), text(3), text(5))).toBeDefined();
});
