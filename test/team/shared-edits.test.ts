import fc from 'fast-check';
import { unwrap } from 'specrail';
import { describe, expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { BORROW, change, edit, filesWith, ordersOf, specWith, start, TEN, world } from '../specs/world.ts';
import { bringIn, cloneOf, member } from '../stored/team.ts';
import { allCodesOf } from '../support.ts';

const giveUp = (project, id) => project.abandon(id, { reason: 'Not wanted.' });

/** The ways to land an edit, and to end it again. */
const LIVES = {
  abandoned: ['sync', giveUp],
  'rebased and abandoned': ['sync', async (project, id) => unwrap(await project.rebase(id)) && giveUp(project, id)],
  unarchived: ['archive', (project, id) => project.unarchive(id)],
  withdrawn: [
    'sync',
    (project, id) => {
      project.fs.put(change(id, { added: [id] }, id));
      return project.fs.remove(`openspec/changes/${id}/specs/loans/spec.md`).then(() => project.sync(id));
    },
  ],
};

describe.each([
  ['an edit', edit(TEN)],
  ['an addition', { added: ['Hold'] }],
  ['a removal', { removed: ['Return'] }],
  ['a rename', { renamed: { Borrow: 'Lend' } }],
])('%s that three changes have landed', (_, delta) => {
  test.each(Object.keys(LIVES))('stays until the last of them is %s', async (life) => {
    const [landing, end] = LIVES[life];
    for (const order of ordersOf(['a', 'b', 'c'])) {
      const project = world();
      for (const id of ['a', 'b', 'c']) await start(project, id, delta);
      for (const id of ['a', 'b', 'c']) unwrap(await project[landing](id));
      const landed = project.text();
      for (const id of order) {
        expect(project.text(), `${order} before ${id}`).toBe(landed);
        const ended = await end(project, id);
        expect(ended, `${order} at ${id}`).toBeOk();
        expect(allCodesOf(ended)).not.toContain('abandoned-text');
      }
      expect(project.text(), `${order}`).toBe(specWith());
    }
  });

  test('stays for the one that was archived', async () => {
    for (const [kept, ...others] of ordersOf(['a', 'b', 'c'])) {
      const project = world();
      for (const id of ['a', 'b', 'c']) await start(project, id, delta);
      for (const id of ['a', 'b', 'c']) unwrap(await project.sync(id));
      const landed = project.text();
      await project.archiveAll(kept);
      for (const id of others) unwrap(await giveUp(project, id));
      expect(project.text(), `${kept} ${others}`).toBe(landed);
      unwrap(await project.unarchive(kept));
      expect(project.text(), `${kept} ${others}`).toBe(specWith());
    }
  });
});

test.each(ordersOf(['a', 'b', 'c']))(
  'an addition goes with the last of %s, %s and %s, begun in turn',
  async (...order) => {
    const project = world();
    for (const id of ['a', 'b', 'c']) {
      await start(project, id, { added: ['Hold'] });
      unwrap(await project.sync(id));
    }
    for (const id of order) {
      expect(project.names()).toContain('Hold');
      unwrap(await giveUp(project, id));
    }
    expect(project.text()).toBe(specWith());
  },
);

test.each(ordersOf(['a', 'b']))(
  'each takes its own edits back, and %s leaves the shared one to %s',
  async (first, last) => {
    const own = { a: { Free: 'it is lent' }, b: { Taken: 'it is refused' } };
    const project = world();
    for (const id of ['a', 'b']) await start(project, id, edit({ ...TEN, ...own[id] }));
    for (const id of ['a', 'b']) unwrap(await project.sync(id));
    unwrap(await giveUp(project, first));
    expect(project.text()).toBe(specWith({ ...TEN, ...own[last] }));
    unwrap(await giveUp(project, last));
    expect(project.text()).toBe(specWith());
  },
);

test.each([{}, { Free: 'it is lent' }])(
  'an edit goes once one block has let go of it for %j, and the other is given up',
  async (own) => {
    const project = world();
    for (const id of ['a', 'b']) await start(project, id, edit({ ...TEN, ...(id === 'a' && own) }));
    for (const id of ['a', 'b']) unwrap(await project.sync(id));
    project.rewrite('a', edit(own));
    unwrap(await project.sync('a'));
    expect(project.text()).toBe(specWith({ ...TEN, ...own }));
    unwrap(await giveUp(project, 'b'));
    expect(project.text()).toBe(specWith(own));
    await project.archiveAll('a');
    expect(project.text()).toBe(specWith(own));
  },
);

test.each(ordersOf(['a', 'b']))(
  'an edit that two branches synced stays after %s, and goes with %s',
  async (...order) => {
    const one = await member(scratchRepository(filesWith()));
    const two = await cloneOf(one);
    for (const [id, who] of Object.entries({ a: one, b: two })) {
      unwrap(await who.project.createChange(id));
      who.put(change(id, edit(TEN)));
      unwrap(await who.project.sync(id));
      who.commit();
    }
    bringIn(one, two);
    const actions = [];
    for (const id of order) actions.push(...unwrap(await giveUp(one.project, id)).specs.map(({ action }) => action));
    expect(actions).toEqual(['unchanged', 'updated']);
    expect(allCodesOf(await one.project.validate())).not.toContain('abandoned-text');
  },
);

test('random calls leave the spec with just the edits that a standing change has landed', async () => {
  const edits = [TEN, { Free: 'it is lent' }, { Taken: 'it is refused' }];
  const partsOf = (wanted) => Object.assign({}, ...edits.filter((_, i) => wanted.some((bits) => bits & (1 << i))));
  const ids = ['a', 'b', 'c'];
  const run = fc.tuple(
    fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 3, maxLength: 3 }),
    fc.array(fc.tuple(fc.nat(2), fc.constantFrom('sync', 'sync', 'archive', 'abandon')), {
      minLength: 12,
      maxLength: 12,
    }),
  );
  let calls = 0;
  for (const [wanted, moves] of fc.sample(fc.noBias(run), { seed: 1, numRuns: 60 })) {
    const project = world();
    for (const [i, id] of ids.entries()) await start(project, id, edit(partsOf([wanted[i]])));
    for (const id of ids) unwrap(await project.tick(id, '1.1'));
    const [landed, isActive, past] = [[0, 0, 0], [true, true, true], [`${wanted}`]];
    for (const [i, drawn] of moves) {
      const move = isActive[i] ? drawn : 'unarchive';
      const outcome = await (move === 'abandon' ? giveUp(project, ids[i]) : project[move](ids[i]));
      past.push(`${move} ${ids[i]} ${allCodesOf(outcome).filter((code) => code !== 'merged')}`);
      if (outcome.ok) {
        calls++;
        landed[i] = move === 'sync' || move === 'archive' ? wanted[i] : 0;
        isActive[i] = move === 'sync' || move === 'unarchive';
      }
      expect(project.text(), past.join('; ')).toBe(specWith(partsOf(landed)));
    }
  }
  expect(calls).toBeGreaterThan(600);
});

test('an edit that was made by hand stays when the changes that asked for it too are given up', async () => {
  const project = world();
  for (const id of ['a', 'b']) {
    await start(project, id, edit(TEN));
    unwrap(await project.tick(id, '1.1'));
  }
  project.fs.put({ 'openspec/specs/loans/spec.md': specWith(TEN) });
  for (const id of ['a', 'b']) unwrap(await project.sync(id));
  for (const id of ['a', 'b']) unwrap(await giveUp(project, id));
  expect(project.text()).toBe(specWith(TEN));
});

test('where two branches each gave up one of the two, a change that keeps the text ends the warning', async () => {
  const one = await member(scratchRepository(filesWith()));
  for (const id of ['a', 'b']) {
    unwrap(await one.project.createChange(id));
    one.put(change(id, edit(TEN)));
  }
  for (const id of ['a', 'b']) unwrap(await one.project.sync(id));
  one.commit();
  const two = await cloneOf(one);
  for (const [id, who] of Object.entries({ a: one, b: two })) {
    unwrap(await giveUp(who.project, id));
    who.commit();
  }
  expect(bringIn(one, two)).toEqual([]);
  expect(allCodesOf(await one.project.validate())).toContain('abandoned-text');
  unwrap(await one.project.createChange('keep'));
  unwrap(await one.project.modify('keep', BORROW));
  unwrap(await one.project.sync('keep'));
  expect(allCodesOf(await one.project.validate())).not.toContain('abandoned-text');
});
