import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { buildDelta, buildSpec } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { bringIn, cloneOf, member } from '../stored/team.ts';
import { borrow, change, deltaPath, edit, filesWith, land, SPEC, specPath, specWith, start, world } from './world.ts';

const SIX = 'A member SHALL borrow up to six books.';
const FINES = specPath('fines');

describe('after two branches each merged an edit of one requirement', () => {
  async function joined(first, second, action = 'archive') {
    const one = await member(scratchRepository(filesWith()));
    const two = await cloneOf(one);
    for (const [who, id, delta, call] of [
      [one, 'a', first, action],
      [two, 'b', second, 'archive'],
    ]) {
      unwrap(await who.project.createChange(id));
      who.put(change(id, delta));
      unwrap(await who.project[call](id));
      who.commit();
    }
    expect(bringIn(one, two)).toEqual([]);
    return { ...one, text: () => readFileSync(join(one.folder, SPEC), 'utf8') };
  }

  test.each([
    ['a', { Taken: 'no' }],
    ['b', { statement: SIX }],
  ])('%s can be taken back', async (id, left) => {
    const { project, text } = await joined(edit({ statement: SIX }), edit({ Taken: 'no' }));
    unwrap(await project.unarchive(id));
    expect(text()).toBe(specWith(left));
  });

  test.each([
    [{ statement: SIX }, { Taken: 'no' }],
    [{ Taken: 'no' }, { statement: SIX }],
  ])('a sync of %j can be taken back', async (first, second) => {
    const { project, put, text } = await joined(edit(first), edit(second), 'sync');
    put(change('a', { added: ['Renew'] }));
    unwrap(await project.archive('a'));
    expect(text()).toBe(buildSpec([borrow(second), 'Return', 'Renew']));
  });

  test.each(['a', 'b'])('one same edit stays when %s is taken back', async (id) => {
    const { project, text } = await joined(edit({ statement: SIX }), edit({ statement: SIX }));
    unwrap(await project.unarchive(id));
    expect(text()).toBe(specWith({ statement: SIX }));
  });
});

describe.each([
  ['an addition', { added: ['Hold'] }, { added: ['Hold'] }, [borrow(), 'Return', 'Hold']],
  ['a removal', { removed: ['Return'] }, { removed: ['Return'] }, [borrow()]],
  ['an edit', edit({ statement: SIX }), edit({ statement: SIX }), [borrow({ statement: SIX }), 'Return']],
  [
    'a part of an edit',
    edit({ statement: SIX, A: 'a' }),
    edit({ statement: SIX, Free: 'b' }),
    [borrow({ statement: SIX, Free: 'b' }), 'Return'],
  ],
])('%s that a later change asked for too', (_, a, b, left) => {
  test.each(['archive', 'sync'])('stays when the first is unarchived after its %s', async (action) => {
    const project = world({ a, b });
    await project.archiveAll('a');
    unwrap(await project[action]('b'));
    unwrap(await project.unarchive('a'));
    if (action === 'sync') await project.archiveAll('b');
    expect(project.text()).toBe(buildSpec(left));
  });

  test("stays when it leaves the first one's synced delta", async () => {
    const project = world({ a, b });
    unwrap(await project.sync('a'));
    await project.archiveAll('b');
    project.rewrite('a', { added: ['Renew'] });
    await project.archiveAll('a');
    expect(project.text()).toBe(buildSpec([...left, 'Renew']));
  });

  test('goes once both are unarchived', async () => {
    const project = world({ a, b });
    await project.archiveAll('a', 'b');
    for (const id of ['b', 'a']) unwrap(await project.unarchive(id));
    expect(project.text()).toBe(specWith());
  });
});

describe('a spec that a change made', () => {
  const PURPOSE = '## Purpose\nWhat members owe for books that they bring back late, or never.\n\n';
  async function synced(purpose) {
    const project = world({ a: edit({ A: 'a' }) }, change('a', purpose + buildDelta({ added: ['Pay'] }), 'fines'));
    for (const _ of 'twice') unwrap(await project.sync('a'));
    return project;
  }

  test.each([
    ['its own Purpose', PURPOSE, (text) => text, true],
    ['the placeholder', '', (text) => text, true],
    ['a new Purpose', '', (text) => text.replace(/TBD.*/, 'What is owed.'), false],
    ['a longer placeholder', '', (text) => text.replace(/TBD.*/, '$& Fines are owed.'), false],
    ['an edited Purpose', PURPOSE, (text) => text.replace('never.', 'never. Or lose.'), false],
    ['notes', PURPOSE, (text) => `${text}\n## Notes\nAsk at the desk.\n`, false],
  ])('with %s goes with its delta: %s', async (_, purpose, rewrite, goes) => {
    const [dropped, unarchived] = [await synced(purpose), await synced(purpose)];
    for (const { fs, text } of [dropped, unarchived]) fs.put({ [FINES]: rewrite(text(FINES)) });
    dropped.fs.put({ [deltaPath('a', 'fines')]: null });
    const archived = await dropped.archive('a');
    expect(archived.diagnostics.some(({ code }) => code === 'text-dropped')).toBe(!goes);
    await unarchived.archiveAll('a');
    unwrap(await unarchived.unarchive('a'));
    for (const { text } of [dropped, unarchived]) expect(text(FINES) === undefined).toBe(goes);
  });
});

test('a spec that was retired while a change added to it comes back with its Purpose', async () => {
  const project = world();
  unwrap(await project.createChange('b'));
  project.rewrite('b', { added: ['Renew'] });
  project.rewrite('a', { removed: ['Borrow', 'Return'] });
  project.fs.put({ 'openspec/changes/a/.openspec.yaml': 'retire_capabilities: true\n' });
  await project.archiveAll('a', 'b');
  expect(project.text()).toBe(buildSpec(['Renew']));
});

describe('an edit that later changes replaced and made again', () => {
  const limit = (count, more) => edit({ statement: `A member SHALL borrow up to ${count} books.`, ...more });
  async function after(...counts) {
    const project = world();
    for (const [i, count] of ['six', ...counts].entries()) await land(project, 'abc'[i], limit(count, { A: 'a' }));
    return project;
  }

  test('is taken back only by a choice', async () => {
    const project = await after('nine', 'six');
    expect(await project.unarchive('a')).toBeRefused('conflict');
    unwrap(await project.unarchive('a', { resolve: [{ requirement: 'Borrow', take: 'current' }] }));
    expect(project.text()).toBe(specWith({ statement: SIX }));
  });

  test('stays where they undid it first', async () => {
    const project = await after('five', 'six');
    unwrap(await project.unarchive('a'));
    expect(project.text()).toBe(specWith({ statement: SIX }));
  });

  test('goes where one change only tried another text for a while', async () => {
    const project = await after();
    await start(project, 'b', limit('nine', { A: 'a' }));
    unwrap(await project.sync('b'));
    project.rewrite('b', limit('six', { A: 'a', Free: 'b' }));
    await project.archiveAll('b');
    unwrap(await project.unarchive('a'));
    expect(project.text()).toBe(specWith({ Free: 'b' }));
  });
});

test.each(['sync', 'rebase'])(
  "a synced addition that gets a new title keeps another change's edit, after a %s",
  async (first) => {
    const renew = (name, then = 'a week is added') => ({
      name,
      statement: 'It SHALL renew.',
      scenarios: { Free: then },
    });
    const project = world();
    await start(project, 'a', { added: [renew('Renew')] });
    unwrap(await project.sync('a'));
    await land(project, 'b', { modified: [renew('Renew', 'a month is added')] });
    project.rewrite('a', { added: [renew('Extend')] });
    unwrap(await project[first]('a'));
    for (const call of ['sync', 'archive']) {
      unwrap(await project[call]('a'));
      expect(project.text()).toBe(buildSpec([borrow(), 'Return', renew('Extend', 'a month is added')]));
    }
  },
);

test('a synced edit of an addition is given up with no question, once that addition is archived', async () => {
  const renew = (then) => ({ name: 'Renew', scenarios: { Free: then } });
  const project = world();
  await start(project, 'a', { added: [renew('a week is added')] });
  unwrap(await project.sync('a'));
  await start(project, 'b', { modified: [renew('a month is added')] });
  unwrap(await project.sync('b'));
  await project.archiveAll('a');
  unwrap(await project.abandon('b', { reason: 'Too long' }));
  expect(project.text()).toBe(buildSpec([borrow(), 'Return', renew('a week is added')]));
});
