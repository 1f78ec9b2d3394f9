import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { callTool } from 'specrail/adapters';
import { buildSpec } from 'specrail/testing';
import { describe, expect, test, vi } from 'vitest';
import { scratchAt, scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { bringIn, cloneOf, member } from '../stored/team.ts';
import { codesOf } from '../support.ts';
import {
  BORROW,
  borrow,
  change,
  choose,
  edit,
  filesWith,
  land,
  SPEC,
  specWith,
  start,
  TEN,
  textOf,
  world,
} from './world.ts';

const MINE = { Taken: 'a place in the queue is offered' };
const THEIRS = { Free: 'the loan starts at once' };
const specOf = ({ folder }) => readFileSync(join(folder, SPEC), 'utf8');
const checkout = () => member(scratchRepository(filesWith()));

async function propose(one, id, delta) {
  unwrap(await one.project.createChange(id));
  one.put(change(id, delta));
  one.commit();
}

async function commitCall(one, call, id) {
  unwrap(await one.project[call](id));
  one.commit();
  return one.git('rev-parse', 'HEAD');
}

describe.each(['archive', 'sync'])("after a revert of a change's own %s", (call) => {
  test.each([
    ['another sentence', { ...TEN, ...MINE }],
    ['the same sentence', { statement: TEN.statement.replace('ten', 'twelve') }],
  ])('an edit of %s lands with no question', async (_, parts) => {
    const one = await checkout();
    await propose(one, 'mine', edit(TEN));
    one.git('revert', '--no-edit', await commitCall(one, call, 'mine'));
    one.put(change('mine', edit(parts)));
    expect((await one.project.rebase('mine', { preview: true })).diagnostics).toEqual([]);
    expect((await one.project.archive('mine')).diagnostics).toEqual([]);
    expect(specOf(one)).toBe(specWith(parts));
  });

  test("choice 1 keeps both its edit and a teammate's that came in between", async () => {
    const one = await checkout();
    await propose(one, 'mine', edit(TEN));
    const own = await commitCall(one, call, 'mine');
    await propose(one, 'theirs', edit({ ...TEN, ...THEIRS }));
    await commitCall(one, 'archive', 'theirs');
    one.git('revert', '--no-edit', own);
    one.put(change('mine', edit({ ...TEN, ...MINE })));
    expect(codesOf(await one.project.rebase('mine'), 'warning')).toEqual([]);
    unwrap(await one.project.archive('mine'));
    expect(specOf(one)).toBe(specWith({ ...TEN, ...MINE, ...THEIRS }));
  });

  test('its addition lands again', async () => {
    const one = await checkout();
    await propose(one, 'mine', { added: ['Renew'] });
    one.git('revert', '--no-edit', await commitCall(one, call, 'mine'));
    expect(await one.project.archive('mine')).toBeOk();
  });
});

test("another tool's archive of a change, once reverted, is not its base", async () => {
  const one = await member(scratchRepository(filesWith({ mine: edit(TEN) })));
  one.put({ [SPEC]: specWith(TEN), 'openspec/changes/archive/.gitkeep': '' });
  one.git('mv', 'openspec/changes/mine', 'openspec/changes/archive/2026-01-15-mine');
  one.commit();
  one.git('revert', '--no-edit', 'HEAD');
  one.put(change('mine', edit({ ...TEN, ...MINE })));
  unwrap(await one.project.archive('mine'));
  expect(specOf(one)).toBe(specWith({ ...TEN, ...MINE }));
});

test.each([false, true])(
  'a block that lands an edit again is asked about after the revert (noted: %s)',
  async (ticks) => {
    const one = await checkout();
    await propose(one, 'first', edit(TEN));
    const archive = await commitCall(one, 'archive', 'first');
    await propose(one, 'again', edit(TEN));
    if (ticks) unwrap(await one.project.tick('again', '1.1'));
    one.commit();
    one.git('revert', '--no-edit', archive);
    expect(await one.project.archive('again')).toBeRefused('base-unclear');
    unwrap(await choose(one.project, 'again', 2));
    unwrap(await one.project.archive('again'));
    expect(specOf(one)).toBe(specWith(TEN));
  },
);

test("an agent settles a late edit of an archived block, beside another change's", async () => {
  const project = world();
  await land(project, 'mine', edit(TEN));
  await land(project, 'theirs', edit({ ...TEN, ...THEIRS }));
  project.fs.put({ 'openspec/changes/archive/2026-01-15-mine/specs/loans/spec.md': textOf(edit({ ...TEN, ...MINE })) });
  unwrap(await project.unarchive('mine'));
  const resolve = [{ requirement: 'Borrow', base: 1 }];
  expect(codesOf(await callTool(project, 'repair', { action: 'rebase', change: 'mine', resolve }), 'info')).toEqual([
    'merged',
  ]);
  await project.archiveAll('mine');
  expect(project.text()).toBe(specWith({ ...TEN, ...MINE, ...THEIRS }));
});

describe('a change that is picked onto a branch which lacks an edit', () => {
  async function picked(delta) {
    const one = await checkout();
    one.git('branch', 'release');
    await propose(one, 'theirs', delta);
    await commitCall(one, 'archive', 'theirs');
    await propose(one, 'mine', edit({ ...(delta.modified && TEN), ...MINE }));
    one.git('checkout', '-q', 'release');
    one.git('cherry-pick', 'main');
    return one;
  }

  test('leaves that edit behind, where the clone has the first commit', async () => {
    const one = await picked(edit(TEN));
    unwrap(await one.project.tick('mine', '1.1'));
    unwrap(await one.project.archive('mine'));
    expect(specOf(one)).toBe(specWith(MINE));
  });

  test('is asked about in a clone that has only that branch', async () => {
    const one = await picked(edit(TEN));
    const clone = scratchAt(`${one.folder}-release`);
    clone.git('clone', '-q', '--single-branch', `file://${one.folder}`, '.');
    const { project } = await member(clone);
    unwrap(await project.tick('mine', '1.1'));
    expect(await project.archive('mine')).toBeRefused('base-unclear');
    expect(await project.rebase('mine')).toBeRefused('base-unclear');
    unwrap(await project.recordBase('mine'));
    expect(await project.archive('mine')).toBeOk();
  });

  test('needs no choice where that edit was of another requirement', async () => {
    expect(await (await picked({ added: ['Renew'] })).project.archive('mine')).toBeOk();
  });
});

test('a change that began on a hand edit which was never committed as it stood needs no choice', async () => {
  const one = await checkout();
  one.put({ [SPEC]: buildSpec([borrow(), 'Return', 'Renwe']) });
  unwrap(await one.project.createChange('mine'));
  one.put({ [SPEC]: buildSpec([borrow(), 'Return', 'Renew']), ...change('mine', edit(MINE)) });
  one.commit();
  expect(await one.project.archive('mine')).toBeOk();
});

describe('an old block in a new change', () => {
  async function stale(how) {
    const project = world();
    project.git.commit();
    for (const [id, parts] of Object.entries({ ten: TEN, theirs: { ...TEN, ...THEIRS } })) {
      if (how === 'by hand') project.fs.put({ [SPEC]: specWith(parts) });
      else await land(project, id, edit(parts));
      project.git.commit();
    }
    await start(project, 'mine', edit(MINE));
    return project;
  }
  const EVERY_LINE = expect.stringMatching(/- .*at once\n\+ .*starts\n- .*ten books.\n\+ .*five books.$/);

  test.each(['by archives', 'by hand'])('is warned of every line that was edited %s', async (how) => {
    const { ok, diagnostics } = await (await stale(how)).archive('mine');
    expect([ok, diagnostics]).toMatchObject([true, [{ code: 'text-restored', message: EVERY_LINE }]]);
  });

  test.each(['by archives', 'by hand'])("undoes edits made %s only with the user's yes, for an agent", async (how) => {
    const project = await stale(how);
    const call = (name, action, options) => callTool(project, name, { action, change: 'mine' }, options);
    unwrap(await call('repair', 'rebase'));
    for (const action of ['archive', 'sync']) expect(await call('archive', action)).toBeRefused('stale-text');
    expect(await call('repair', 'recordBase')).toBeRefused('undo-not-allowed');
    const approve = vi.fn(() => true);
    unwrap(await call('repair', 'recordBase', { approve }));
    expect(approve.mock.calls).toMatchObject([[{ approval: 'undo', question: EVERY_LINE }]]);
    unwrap(await call('archive', 'archive'));
    expect(project.text()).toBe(specWith(MINE));
  });

  test('is still warned of after a change that only repeated the spec', async () => {
    const project = world();
    for (const id of ['ten', 'same']) await land(project, id, edit(TEN));
    await start(project, 'mine', edit(MINE));
    expect(await project.validate({ change: 'mine' })).toReport('text-restored');
  });

  test('is no suspect where it brings back what a revert took out', async () => {
    const project = world();
    for (const parts of [{}, TEN, {}]) {
      project.fs.put({ [SPEC]: specWith(parts) });
      project.git.commit();
    }
    await start(project, 'mine', edit(TEN));
    expect((await project.archive('mine', { by: 'agent' })).diagnostics).toEqual([]);
  });

  test('costs a validation no history, and the archive of a fresh copy none', async () => {
    const project = await stale('by hand');
    await start(project, 'fresh', { added: ['Renew'] });
    unwrap(await project.modify('fresh', BORROW));
    project.rewrite('fresh', edit({ ...TEN, ...THEIRS, ...MINE }));
    const history = vi.spyOn(project.git, 'history');
    unwrap(await project.validate({ change: 'mine' }));
    await project.archiveAll('fresh');
    expect(history).not.toHaveBeenCalled();
  });
});

test.each([
  ['a rename', { renamed: { Borrow: 'Lend' } }, { name: 'Lend' }],
  ['an edit', edit(TEN), TEN],
])('an archive that git merges with %s from further on is lost only if it is left out', async (_, delta, parts) => {
  const one = await checkout();
  const two = await cloneOf(one);
  await propose(two, 'mine', edit(MINE));
  await commitCall(two, 'archive', 'mine');
  for (const [id, its] of Object.entries({ other: { added: ['Renew'] }, theirs: delta })) {
    await propose(one, id, its);
    await commitCall(one, 'archive', id);
  }
  bringIn(two, one);
  for (const [mine, isLost] of [
    [MINE, false],
    [{}, true],
  ]) {
    two.put({ [SPEC]: buildSpec([borrow({ ...parts, ...mine }), 'Return', 'Renew']) });
    expect(codesOf(await two.project.validate(), 'warning').includes('archive-lost')).toBe(isLost);
  }
});
