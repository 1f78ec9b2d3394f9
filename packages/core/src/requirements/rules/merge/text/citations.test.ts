import { expect, test } from 'vitest';
import { staleCitations } from './citations.ts';

const list = (steps, note = '') => `${[...steps].map((step, i) => `${i + 1}. Do ${step}.`).join('\n')}\n\n${note}`;

test.each([
  ['a step before it', 'xabc', 'Retry from step 2.', true],
  ['a step after it', 'abxc', 'Retry from step 2.', false],
  ['a removed step before it', 'bc', 'Retry from Step 2.', true],
  ['its own removal', 'ac', 'Retry from step 2.', true],
  ['its rewording', 'axc', 'Retry from step 2.', false],
  ['a step inside a range', 'abxc', 'Repeat steps 1-3.', true],
  ['a step before it, in Chinese', 'xabc', '从第 2 步重试。', true],
  ['a step before a Chinese numeral', 'xabc', '从第二步重试。', true],
  ['a step after a Chinese numeral', 'abxc', '从步骤二重试。', false],
  ['a step before a full-width digit', 'xabc', '手順２から再試行する。', true],
  ['a number that is no step', 'xabc', 'Wait 2 days.', false],
  ['a step that the list lacks', 'xabc', 'See step 9 of the manual.', false],
])('a citation beside %s', (_, steps, note, isStale) => {
  const [base, citing, other] = [list('abc'), list('abc', note), list(steps)];
  for (const [current, incoming] of [
    [citing, other],
    [other, citing],
  ])
    expect(staleCitations(list(steps, note), { base, current, incoming })).toHaveLength(Number(isStale));
});

test('a citation of a list that is numbered by hand', () => {
  const text = (steps, note = '') => `${[...steps].map((step, i) => `${i + 1}、做${step}。`).join('\n')}\n\n${note}`;
  const note = '从第2步重试。';
  const found = (steps) =>
    staleCitations(text(steps, note), { base: text('甲乙'), current: text(steps), incoming: text('甲乙', note) });
  expect([found('丙甲乙'), found('甲乙丙')]).toEqual([[note], []]);
});
