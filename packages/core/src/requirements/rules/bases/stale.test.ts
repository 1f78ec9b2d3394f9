import { expect, test } from 'vitest';
import { dialectOf } from '../grammar/dialect.ts';
import { findStaleness, goesBackTo, textsIn } from './stale.ts';

const [FIVE, TEN] = ['five', 'ten'].map((count) => `A member SHALL borrow ${count} books at the desk.`);
const [LOG, MAIL] = ['The loan is logged.', 'A mail goes out.'];
const scenario = (title, ...steps) => `\n\n#### Scenario: ${title}\n${steps.map((step) => `- ${step}`).join('\n')}`;
const late = scenario('Late', 'WHEN a book is late', 'THEN it is refused');

/** The versions are oldest first. */
test.each([
  ['an addition to the newest text', [FIVE, TEN], `${TEN} ${MAIL}`, []],
  ['an old copy', [FIVE, TEN], `${FIVE} ${MAIL}`, [`- ${TEN}`, `+ ${FIVE}`]],
  ['an old copy in place of an addition', [FIVE, `${FIVE} ${LOG}`], `${FIVE} ${MAIL}`, [`- ${LOG}`]],
  ['a deleted sentence', [`${FIVE} ${LOG}`, FIVE], `${FIVE} ${LOG} ${MAIL}`, [`+ ${LOG}`]],
  ['a deleted sentence, reworded', [`${FIVE} ${LOG}`, FIVE], `${FIVE} The loan is stored.`, ['+ The loan is stored.']],
  ['a rewording that keeps the new word', [FIVE, TEN], TEN.replace('desk', 'door'), []],
  ['a rewording of an edit that it shows', [FIVE, `${TEN} ${LOG}`], `${TEN.replace('ten', 'six')} ${LOG}`, []],
  [
    'a rewording of an edit before one that it shows',
    [FIVE, TEN, `${TEN} ${LOG}`],
    `${TEN.replace('ten', 'six')} ${LOG}`,
    [],
  ],
  [
    'a rewording of the replaced text',
    [FIVE, `${TEN} ${LOG}`],
    `${FIVE.replace('desk', 'door')} ${LOG}`,
    [`+ ${FIVE.replace('desk', 'door')}`],
  ],
  [
    'another scenario with one same step',
    [FIVE, FIVE + late],
    FIVE + scenario('Lost', 'THEN it is refused'),
    ['- Scenario: Late', '- WHEN a book is late'],
  ],
  [
    'another scenario of the same title',
    [FIVE, FIVE + late],
    FIVE + scenario('Late', 'THEN a fine is due'),
    ['- WHEN a book is late', '- THEN it is refused'],
  ],
  ['a longer title for the newest scenario', [FIVE, FIVE + late], FIVE + late.replace('Late', 'Late book'), []],
  ['Chinese text', ['会员必须借五本书。', '会员必须借十本书。'], '每位会员必须借十本书。', []],
])('%s', (_, versions, block, lines) => {
  expect(findStaleness(block, versions.toReversed(), {}, dialectOf()).lines).toEqual(lines);
});

test('one same edit does not show the rest of an edit that was made while the change existed', () => {
  const block = `${TEN.replace('ten', 'six')} ${LOG}`;
  expect(findStaleness(block, [`${TEN} ${LOG}`, FIVE], { recent: 1 }, dialectOf()).lines).toEqual([`- ${TEN}`]);
});

const SIX = TEN.replace('ten', 'six');

/** The spec went from `older` to `base`, and then `base` was chosen. */
test.each([
  ['an edit elsewhere', FIVE, { base: TEN }, `${TEN} ${MAIL}`, false],
  ['an edit of the new text', FIVE, { base: TEN }, SIX, false],
  ['a rewrite of the new text', FIVE, { base: TEN }, MAIL, false],
  ['a new sentence like the replaced one', FIVE, { base: TEN }, `${TEN} ${FIVE.replace('books', 'films')}`, false],
  ['the replaced text', FIVE, { base: TEN }, `${FIVE} ${MAIL}`, true],
  ['the replaced text, reworded', FIVE, { base: TEN }, FIVE.replace('desk', 'door'), true],
  ['text that the choice itself brought back', FIVE, { base: TEN, written: FIVE }, `${FIVE} ${MAIL}`, false],
  [
    'its own text, reworded',
    `${FIVE} ${LOG}`,
    { base: FIVE, written: `${FIVE} ${LOG}` },
    `${FIVE} The loan is noted.`,
    false,
  ],
  ['text that gave way in a conflict', FIVE, { base: TEN, replaced: [SIX] }, `${SIX} ${MAIL}`, true],
  ['other text in the place of an addition', FIVE, { base: `${FIVE} ${LOG}` }, `${FIVE} ${MAIL}`, true],
  ['an addition, reworded', FIVE, { base: `${FIVE} ${LOG}` }, `${FIVE} The loan is noted.`, false],
])('after a choice of base: %s', (_, older, texts, body, goesBack) => {
  const reset = { written: texts.base, ...texts, replaced: textsIn(texts.replaced ?? [], dialectOf()) };
  expect(goesBackTo(body, older, reset, [], dialectOf())).toBe(goesBack);
});
