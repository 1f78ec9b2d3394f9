import { unwrap } from 'specrail';
import { buildSpec } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { BORROW, borrow, change, choose, edit, land, SPEC, specPath, specWith, start, TEN, world } from './world.ts';

const RENEW = { added: ['Renew'] };
const MINE = { Taken: 'a place in the queue is offered' };

describe('an entry that was synced, and then moves to a new change', () => {
  async function split(entry, moved = entry) {
    const project = world();
    await start(project, 'a', { ...entry, added: ['Renew', ...(entry.added ?? [])] });
    unwrap(await project.sync('a'));
    await start(project, 'b', moved);
    project.rewrite('a', RENEW);
    return project;
  }

  describe.each([
    ['word for word', {}],
    ['with one more edit', MINE],
  ])('%s', (_, more) => {
    test.each([
      ['archive', 'a', 'b'],
      ['archive', 'b', 'a'],
      ['sync', 'a', 'b'],
      ['sync', 'b', 'a'],
    ])('is asked about after the %s of %s, and either answer holds', async (call, first, second) => {
      for (const [base, kept] of [
        [1, {}],
        [2, TEN],
      ]) {
        const project = await split(edit(TEN), edit({ ...TEN, ...more }));
        unwrap(await project[call](first));
        expect(await project.archive(second)).toBeRefused('base-unclear');
        expect(await project.rebase(second)).toBeRefused('base-unclear');
        unwrap(await choose(project, second, base));
        await project.archiveAll(second, ...(call === 'sync' ? [first] : []));
        expect(project.text()).toBe(buildSpec([borrow({ ...kept, ...more }), 'Return', 'Renew']));
      }
    });
  });

  test.each(['ab', 'ba'])('is asked about where the old change keeps a part, in the order %s', async (order) => {
    const project = await split(edit({ ...TEN, ...MINE }));
    project.rewrite('a', { ...RENEW, ...edit(MINE) });
    await project.archiveAll(order[0]);
    expect(await project.archive(order[1])).toBeRefused('base-unclear');
    unwrap(await choose(project, order[1], 2));
    await project.archiveAll(order[1]);
    expect(project.text()).toBe(buildSpec([borrow({ ...TEN, ...MINE }), 'Return', 'Renew']));
  });

  describe.each(['ab', 'ba'])('in the order %s', (order) => {
    test.each([
      ['an addition', { added: ['Hold'] }, ['Borrow', 'Hold', 'Renew', 'Return']],
      ['a removal', { removed: ['Return'] }, ['Borrow', 'Renew']],
      ['a rename', { renamed: { Return: 'Bring back' } }, ['Borrow', 'Bring back', 'Renew']],
    ])('%s lands', async (_, entry, names) => {
      const project = await split(entry);
      await project.archiveAll(order[0]);
      // As a rename has no text of its own, the new change seems only to repeat the spec.
      if (entry.renamed && order === 'ba')
        unwrap(await project.rebase('a', { resolve: [{ requirement: 'Return', base: 2 }] }));
      await project.archiveAll(order[1]);
      expect(project.names().sort()).toEqual(names);
    });
  });
});

describe('no question is put', () => {
  test('for a sync that is given up after another change built on it', async () => {
    const project = world();
    await start(project, 'a', { ...RENEW, ...edit(TEN) });
    unwrap(await project.sync('a'));
    await land(project, 'b', edit({ ...TEN, ...MINE }));
    project.rewrite('a', RENEW);
    await project.archiveAll('a');
    expect(project.text()).toBe(buildSpec([borrow(MINE), 'Return', 'Renew']));
  });

  test.each(['archive', 'sync'])("for a copy with no edit yet, after another change's %s", async (call) => {
    const project = world();
    unwrap(await project.createChange('b'));
    unwrap(await project.modify('b', BORROW));
    await start(project, 'a', edit(TEN));
    unwrap(await project[call]('a'));
    expect(await project.diff('b')).toBeOk();
  });
});

describe('the history of a requirement', () => {
  const historyOf = async (project, name) =>
    unwrap(await project.requirementHistory('loans', name)).map(({ change, action }) => `${change} ${action}`);
  const lend = (parts) => edit({ name: 'Lend', ...parts });

  test.each([
    ['addition', { added: [borrow({ name: 'Lend' })] }, undefined, 'Lend', ['h added', 'q modified']],
    ['rename', { renamed: { Borrow: 'Lend' } }, undefined, 'Lend', ['o modified', 'h renamed', 'q modified']],
    [
      'rename that is then altered',
      { renamed: { Borrow: 'Lend' } },
      { renamed: { Borrow: 'Loan' } },
      'Loan',
      ['o modified', 'h renamed', 'q modified'],
    ],
  ])('has what was built on a synced %s', async (_, synced, archived, name, events) => {
    const project = world();
    await land(project, 'o', edit(MINE));
    await start(project, 'h', synced);
    unwrap(await project.sync('h'));
    await land(project, 'q', lend({ ...TEN, ...MINE }));
    project.rewrite('h', archived ?? synced);
    await project.archiveAll('h');
    expect(await historyOf(project, name)).toEqual(events);
  });

  test('goes on before a synced removal', async () => {
    const project = world();
    await land(project, 'o', edit(MINE));
    await start(project, 'h', { removed: ['Borrow'] });
    unwrap(await project.sync('h'));
    await project.archiveAll('h');
    expect(await historyOf(project, 'Borrow')).toEqual(['o modified', 'h removed']);
  });

  test('follows a rename that was unarchived and archived again', async () => {
    const project = world();
    await land(project, 'h', { renamed: { Borrow: 'Lend' } });
    await land(project, 'q', lend(TEN));
    unwrap(await project.unarchive('h'));
    expect(await historyOf(project, 'Borrow')).toEqual(['q modified']);
    await project.archiveAll('h');
    expect(await historyOf(project, 'Lend')).toEqual(['q modified', 'h renamed']);
  });
});

test('a block and an unarchive follow a capability that was moved', async () => {
  const project = world();
  await start(project, 'b', RENEW);
  unwrap(await project.modify('b', BORROW));
  project.rewrite('b', edit(MINE));
  await land(project, 'a', edit(TEN));
  for (const specs of ['openspec/specs', 'openspec/changes/b/specs'])
    await project.fs.rename(`${specs}/loans`, `${specs}/lending`);
  await project.archiveAll('b');
  expect(project.text(specPath('lending'))).toBe(specWith({ ...TEN, ...MINE }));
  unwrap(await project.unarchive('a'));
  expect([project.text(specPath('lending')), project.text(SPEC)]).toEqual([specWith(MINE), undefined]);
  await project.archiveAll('a');
  expect(project.text(specPath('lending'))).toBe(specWith({ ...TEN, ...MINE }));
  expect(unwrap(await project.requirementHistory('lending', 'Borrow')).map((one) => one.change)).toEqual(['b', 'a']);
});

test.each([
  ['move', 'edit', 'It now lives in "desk"'],
  ['edit', 'move', 'This change moves it to "desk"'],
])('after the %s of a requirement, its %s is told of the other capability', async (first, second, words) => {
  const project = world();
  await start(project, 'edit', edit(TEN));
  await start(project, 'move', { removed: ['Borrow'] });
  project.fs.put(change('move', { added: [borrow()] }, 'desk'));
  await project.archiveAll(first);
  const { message, fix } = (await project.archive(second)).diagnostics.find(({ code }) => code === 'conflict');
  expect(message).toContain(words);
  expect(fix).toMatch(/^Carry .*"desk"/);
});
