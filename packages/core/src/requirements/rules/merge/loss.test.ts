import { expect, test } from 'vitest';
import { mergeSpec } from './merge.ts';

const STEPS = '\n\n#### Scenario: Late\n- **WHEN** a book comes back late\n- **THEN** the member pays a fee';

/** The errors of replacing one body with another. */
function refusals(before, after, ...dropped) {
  const block = (body) => `### Requirement: R\n${body}${body.includes('####') ? '' : STEPS}\n`;
  const drops = `\n## DROPPED\n- Requirement: R\n${dropped.map((entry) => `  - ${entry}\n`).join('')}`;
  const { diagnostics } = mergeSpec(
    `## Requirements\n${block(before)}`,
    `## MODIFIED Requirements\n${block(after)}${drops}`,
  );
  return diagnostics.filter(({ severity }) => severity === 'error');
}

test.each([
  [
    'A member SHALL borrow five. A child MUST bring a parent.',
    'A member SHALL borrow ten.',
    'A child MUST bring a parent.',
  ],
  [
    'Loans last a week. A child MUST\nbring a `parent_id`. Fees apply.',
    'Loans last a week. Fees apply.',
    'A child MUST bring a `parent_id`.',
  ],
  ['会员必须登录。儿童不得借书。', '会员必须先登录。', '儿童不得借书。'],
  ['本を貸すものとする。鍵を返してはならない。', '本を貸すものとする。', '鍵を返してはならない。'],
  ['Fees:\n\n|a|b|\n|-|-|\n|c|1|\n|d|2|', 'Fees:\n\n| a | b |\n| - | - |\n| d | 2 |', '| c | 1 |'],
  ['It SHALL lend\nIt SHALL renew\nIt SHALL fine', 'It SHALL lend\nIt SHALL fine', 'It SHALL renew'],
])('%j to %j loses %j, unless that is declared', (before, after, lost) => {
  const found = refusals(before, after);
  expect(found.map(({ code, message }) => [code, message.split(/loses a \w+: /)[1]])).toEqual([['text-dropped', lost]]);
  expect(refusals(before, after, /"- (Text: .*)" below/.exec(found[0].fix)[1])).toEqual([]);
});

test.each([
  ['rewrapped', 'It SHALL lend\nbooks and\nmaps.', 'It SHALL lend books and maps.'],
  ['joined', 'It SHALL lend books. It SHALL lend maps.', 'It SHALL lend books and maps, as it SHALL.'],
  ['reordered', 'It lends. It fines.', 'It fines. It lends.'],
  ['made a list', 'It lends. It fines.', '- It lends.\n- It fines.'],
  ['shortened', 'It SHALL lend books, e.g. Novels, for 1.5 weeks.', 'It SHALL lend books.'],
])('text that is %s is not lost', (_, before, after) => {
  expect(refusals(before, after)).toEqual([]);
});

test.each([
  ['the start of a line that goes whole', 'Stay.', ['Text: One goes'], 0],
  ['one sentence of a line that stays', 'Stay.\n\nThree go.', ['Text: One goes'], 1],
  ['two sentences at once', 'Stay.\n\nThree go.', ['Text: One goes. Two go.'], 0],
  ['a wrapped entry', 'Stay.\n\nThree go.', ['Text:\n    One goes. Two\n    go.'], 0],
  ['an escaped star', 'Stay.', ['Text: \\*'], 0],
])('DROPPED names %s', (_, after, dropped, left) => {
  expect(refusals('Stay.\n\nOne goes. Two go. Three go.', after, ...dropped)).toHaveLength(left);
});

const LONG = `A.${STEPS}\n- **AND** it is noted`;
const RETITLED = `A.${STEPS.replace('Late', 'Overdue').replace('a fee', 'a small fee')}`;

test.each([
  ['retitled and edited', `${RETITLED}\n- **AND** it is noted`, [], []],
  ['retitled, with a step lost', RETITLED, [], ['text-dropped']],
  ['declared as dropped', RETITLED, ['Scenario: Late'], []],
  [
    'replaced',
    'A.\n\n#### Scenario: Hold\n- **WHEN** a member holds a book\n- **THEN** it is kept',
    [],
    ['scenario-dropped'],
  ],
])('a scenario that is %s', (_, after, dropped, codes) => {
  expect(refusals(LONG, after, ...dropped).map(({ code }) => code)).toEqual(codes);
});
