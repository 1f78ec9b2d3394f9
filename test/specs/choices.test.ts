import { unwrap } from 'specrail';
import { expect, test } from 'vitest';
import { BORROW, edit, land, SPEC, specWith, start, TEN, world } from './world.ts';

const says = (statement) => ({ statement: `A member SHALL borrow so:\n\n${statement}` });
const rows = (...lines) => says(['| Zone | Fee |', '| --- | --- |', ...lines].join('\n'));
const taking = (take) => ({ resolve: [{ ...BORROW, take }] });

test.each([
  [
    'a moved row',
    rows('| Home | 4 |', '| Far | 9 |'),
    rows('| Far | 9 |', '| Home | 4 |'),
    rows('| Home | 5 |', '| Far | 9 |'),
  ],
  [
    'a row with the same key',
    rows('| Home | 4 |'),
    rows('| Far | 8 |', '| Home | 4 |'),
    rows('| Home | 4 |', '| Far | 9 |'),
  ],
  [
    'a scenario in the same place',
    {},
    { Taken: null, Storm: 'snow closes the roads' },
    { Taken: null, Flood: 'water gets in' },
  ],
])('one call overrules %s, and says so', async (_, base, theirs, ours) => {
  const project = world({}, { [SPEC]: specWith(base) });
  const dropped = 'Taken' in ours ? { Borrow: { scenarios: ['Taken'] } } : {};
  await start(project, 'y', { ...edit(ours), dropped });
  unwrap(await project.tick('y', '1.1'));
  await land(project, 'x', { ...edit(theirs), dropped });
  expect(await project.archive('y')).toBeRefused('conflict');
  expect(await project.rebase('y', taking('incoming'))).toReport('edit-undone');
  await project.archiveAll('y');
  expect(project.text()).toBe(specWith(ours));
});

test('a step that moves and grows is not dropped, and one that gives way to another is', async () => {
  const before = says('1. Hold the book.\n2. Charge the card.');
  for (const [step, isOk] of [
    ['Hold the book for a day.', true],
    ['Send a receipt.', false],
  ]) {
    const project = world({ y: edit(says(`1. Charge the card.\n2. ${step}`)) }, { [SPEC]: specWith(before) });
    expect((await project.archive('y')).ok).toBe(isOk);
  }
});

test('a sync that was given up does not come back with the text that was built on it', async () => {
  const limit = (count) => ({ statement: `A member SHALL borrow up to ${count} books.` });
  const project = world();
  await start(project, 'x', edit(limit('ten')));
  unwrap(await project.sync('x'));
  await land(project, 'y', edit(limit('twelve')));
  unwrap(await project.abandon('x', { reason: 'Not wanted.', ...taking('current') }));
  unwrap(await project.unarchive('y'));
  expect(project.text()).toBe(specWith());
});

test('an edit that two changes synced goes when both are given up', async () => {
  const project = world();
  await start(project, 'x', edit(TEN));
  await start(project, 'y', edit({ ...TEN, Taken: 'a place in the queue is offered' }));
  for (const id of ['x', 'y']) unwrap(await project.sync(id));
  for (const id of ['x', 'y']) unwrap(await project.abandon(id, { reason: 'Not wanted.' }));
  expect(project.text()).toBe(specWith());
});

test('the spec keeps a step that the delta drops, where its side is taken', async () => {
  const [base, theirs] = [says('1. Scan.\n2. Print.'), says('1. Scan.\n2. Print.\n   - In red.')];
  const project = world({}, { [SPEC]: specWith(base) });
  await start(project, 'y', { ...edit(says('1. Scan.')), dropped: { Borrow: { text: ['Print.'] } } });
  unwrap(await project.tick('y', '1.1'));
  await land(project, 'x', edit(theirs));
  unwrap(await project.rebase('y', taking('current')));
  await project.archiveAll('y');
  expect(project.text()).toBe(specWith(theirs));
});

test('a block that was edited after its sync, and committed, needs no choice after a pull', async () => {
  const [project, mine] = [world(), { Taken: 'a place in the queue is offered' }];
  await start(project, 'x', edit(TEN));
  unwrap(await project.sync('x'));
  project.git.commit();
  project.rewrite('x', edit({ ...TEN, ...mine }));
  project.git.commit();
  project.fs.put({ [SPEC]: specWith({ ...TEN, Free: 'a receipt prints' }) });
  project.git.commit();
  await project.archiveAll('x');
  expect(project.text()).toBe(specWith({ ...TEN, ...mine, Free: 'a receipt prints' }));
});

test('a rename by another change does not stand in the way of an abandon', async () => {
  const project = world();
  await start(project, 'x', edit(TEN));
  unwrap(await project.sync('x'));
  await land(project, 'y', { renamed: { Borrow: 'Lend' } });
  unwrap(await project.abandon('x', { reason: 'Not wanted.' }));
  expect(project.text()).toBe(specWith({ name: 'Lend' }));
});

/** `y` and `x` are written in parallel, and `x` is archived. */
async function parallel(base, theirs, ours) {
  const project = world({}, { [SPEC]: specWith(base) });
  await start(project, 'y', ours);
  unwrap(await project.tick('y', '1.1'));
  await land(project, 'x', theirs);
  return project;
}

const dropping = (parts, ...text) => ({ ...edit(parts), dropped: { Borrow: { text } } });

test.each([
  ['current', 'A child MUST bring a card.'],
  ['incoming', ''],
])('a sentence that one drops and the other rewords is as the %s side has it', async (take, left) => {
  const [base, theirs] = ['a parent', 'a card'].map((what) => says(`Be kind. A child MUST bring ${what}.`));
  const project = await parallel(base, edit(theirs), dropping(says('Be kind.'), 'A child MUST bring'));
  expect(await project.archive('y')).toBeRefused('conflict');
  unwrap(await project.rebase('y', taking(take)));
  await project.archiveAll('y');
  expect(project.text()).toBe(specWith(says(`Be kind. ${left}`.trim())));
});

test("a teammate's new sentence stays, though it begins as a dropped one did", async () => {
  const [old, added] = ['A child MUST bring a parent.', 'A child MUST wear shoes.'];
  const theirs = edit(says(`${added} Be kind. ${old}`));
  const project = await parallel(says(`Be kind. ${old}`), theirs, dropping(says('Be kind.'), 'A child MUST'));
  await project.archiveAll('y');
  expect(project.text()).toBe(specWith(says(`${added} Be kind.`)));
});

test('modify gives up only the text in conflict', async () => {
  const mine = { statement: 'A member SHALL borrow up to six books.', Lost: 'a fee is due' };
  const project = await parallel({}, edit(TEN), edit(mine));
  const { diagnostics } = await project.modify('y', BORROW);
  expect(diagnostics).toMatchObject([{ code: 'block-replaced', message: expect.stringContaining('six books') }]);
  await project.archiveAll('y');
  expect(project.text()).toBe(specWith({ ...mine, ...TEN }));
});

test('taking a side does not pass for settling two additions of one name', async () => {
  const adding = (then) => ({ added: [{ name: 'Renew', scenarios: { Free: then } }] });
  const project = await parallel({}, adding('a week is added'), adding('a day is added'));
  expect(await project.rebase('y')).toBeOk();
  const resolve = [{ requirement: 'Renew', take: 'incoming' }];
  expect(await project.rebase('y', { resolve })).toBeRefused('requirement-exists');
});

test('the spec keeps a new wrapping of text that the block leaves alone', async () => {
  const [project, wrapped] = [world(), { statement: 'A member SHALL borrow\nup to five books.' }];
  await start(project, 'y', edit({ Lost: 'a fee is due' }));
  unwrap(await project.tick('y', '1.1'));
  project.fs.put({ [SPEC]: specWith(wrapped) });
  await project.archiveAll('y');
  expect(project.text()).toBe(specWith({ ...wrapped, Lost: 'a fee is due' }));
});
