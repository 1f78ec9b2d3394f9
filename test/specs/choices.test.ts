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
