import { unwrap } from 'specrail';
import { memoryProject } from 'specrail/testing';
import { expect, test } from 'vitest';

const block = (name, statement, scenario, then) =>
  `### Requirement: ${name}\n${statement}\n\n#### Scenario: ${scenario}\n- **WHEN** it is asked\n- **THEN** ${then}\n\n`;
const spec = (...blocks) => `# Spec\n\n## Purpose\n\nCovers it.\n\n## Requirements\n\n${blocks.join('')}`;

const project = memoryProject({
  'openspec/specs/loans/spec.md': spec(
    block('Borrow a book', 'A member SHALL borrow for 14 days.', 'Overdue member', 'a fine is due first'),
    block('Renew a loan', 'A member SHALL renew twice.', 'Reserved', 'the start is refused'),
  ),
  'openspec/specs/billing/fines/spec.md': spec(
    block('Fines', 'The library SHALL charge 140 cents.', 'Late', 'a fine is added'),
    block('逾期罚款', '系统 SHALL 对逾期图书收取罚款。', '按天计算', '每天加收一角'),
  ),
});

test.each([
  ['fine', ['Fines', 'Borrow a book › Overdue member']],
  ['RENEWING loans', ['Renew a loan', 'Borrow a book']],
  ['member overdue fine', ['Borrow a book › Overdue member']],
  ['14', ['Borrow a book']],
  ['ｆｉｎｅｓ (', ['Fines', 'Borrow a book › Overdue member', '逾期罚款']],
  ['图书逾期', ['逾期罚款']],
  ['加收', ['逾期罚款 › 按天计算']],
  ['art', []],
])('%s', async (text, expected) => {
  const { matches } = unwrap(await project.search(text, { limit: expected.length || 5 }));
  expect(matches.map(({ requirement, scenario }) => [requirement, scenario].filter(Boolean).join(' › '))).toEqual(
    expected,
  );
});

test('gives the line of the match, and refuses a search for nothing', async () => {
  expect(unwrap(await project.search('reserved')).matches).toEqual([
    {
      capability: 'loans',
      requirement: 'Renew a loan',
      scenario: 'Reserved',
      file: 'openspec/specs/loans/spec.md',
      line: 19,
    },
  ]);
  expect(await project.search(' ?')).toBeRefused('field-invalid');
});
