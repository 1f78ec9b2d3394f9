import { unwrap } from 'specrail';
import { callTool } from 'specrail/adapters';
import { describe, expect, test } from 'vitest';
import { BORROW, edit, land, SPEC, specWith, start, TEN, world } from '../specs/world.ts';

const MINE = { Taken: 'a place in the queue is offered' };
const RECEIPT = { Free: 'the loan starts\n- **AND** a receipt prints' };
const says = (words) => ({ statement: `A member SHALL borrow up to ${words}.` });
const found = async (project, code) => (await project.validate()).diagnostics.filter((one) => one.code === code);
const lost = async (project) =>
  (await found(project, 'archive-lost')).map(({ message }) => /of "[\d-]*(\w+)/.exec(message)[1]);
const landing = (id, parts) => (project) => land(project, id, edit(parts));

/** Does the work on two branches, and joins them as git does, with the spec settled as given. */
async function merged(ours, theirs, settled) {
  const [project, other] = [world(), world()];
  project.git.commit();
  for (const work of [ours].flat()) await work(project);
  for (const work of [theirs].flat()) await work(other);
  project.git.commit();
  project.fs.put({ ...other.fs.snapshot(), [SPEC]: specWith(settled) });
  project.git.commit();
  return project;
}

async function restore(project, id) {
  unwrap(await project.unarchive(id));
  await project.archiveAll(id);
}

describe('a git merge of two archives', () => {
  const both = landing('x', { ...TEN, ...RECEIPT });

  test('that leaves out a part of one is reported, and the fix restores it', async () => {
    const project = await merged(both, landing('y', MINE), { ...RECEIPT, ...MINE });
    expect(await found(project, 'archive-lost')).toMatchObject([
      {
        message: expect.stringMatching(/-x".*\n- .*ten books.\n\+ .*five books.$/),
        fix: expect.stringMatching(/restore.*unarchive/),
      },
    ]);
    await restore(project, 'x');
    expect([project.text(), await lost(project)]).toEqual([specWith({ ...TEN, ...RECEIPT, ...MINE }), []]);
  });

  test.each([
    ['keeps all', both, MINE, { ...TEN, ...RECEIPT, ...MINE }, []],
    ['leaves out a part of each', both, { ...MINE, Lost: 'a fee is due' }, { ...TEN, ...MINE }, ['x', 'y']],
    ['takes one side of a sentence', both, says('five maps'), { ...says('five maps'), ...RECEIPT }, ['x']],
    ['joins both in a sentence', both, says('five maps'), { ...says('ten maps'), ...RECEIPT }, []],
    ['settles on new words', both, says('six books'), { ...says('eight books'), ...RECEIPT }, []],
    ['drops a longer branch', [landing('w', TEN), both], MINE, MINE, ['w', 'x']],
    [
      'keeps a branch that undid its own edit',
      [landing('w', TEN), landing('x', RECEIPT)],
      MINE,
      { ...RECEIPT, ...MINE },
      [],
    ],
  ])('that %s', async (_, ours, theirs, settled, names) => {
    expect(await lost(await merged(ours, landing('y', theirs), settled))).toEqual(names);
  });

  test.each([
    ['a later change', (project, parts) => land(project, 'z', edit(parts))],
    ['hand', (project, parts) => project.fs.put({ [SPEC]: specWith(parts) })],
  ])('is not blamed for an undo by %s', async (_, undo) => {
    const project = await merged(both, landing('y', MINE), { ...TEN, ...RECEIPT, ...MINE });
    await undo(project, { ...RECEIPT, ...MINE });
    expect([project.text(), await lost(project)]).toEqual([specWith({ ...RECEIPT, ...MINE }), []]);
  });

  test('that drops a longer branch is mended change by change', async () => {
    const project = await merged([landing('w', TEN), both], landing('y', MINE), MINE);
    for (const id of 'wx') await restore(project, id);
    expect([project.text(), await lost(project)]).toEqual([specWith({ ...TEN, ...RECEIPT, ...MINE }), []]);
  });

  test('that takes one side of a sentence comes back as a conflict', async () => {
    const project = await merged(both, landing('y', says('five maps')), { ...says('five maps'), ...RECEIPT });
    unwrap(await project.unarchive('x', { resolve: [{ ...BORROW, take: 'current' }] }));
    expect(await project.archive('x')).toBeRefused('conflict');
  });

  test('that keeps two scenarios of one title is reported', async () => {
    const project = await merged(landing('x', { Lost: 'a fee is due' }), landing('y', { Lost: 'no fee is due' }), {});
    const twice = specWith({ Lost: 'a fee is due', Other: 'no fee is due' });
    project.fs.put({ [SPEC]: twice.replace('Scenario: Other', 'Scenario: Lost') });
    expect(await found(project, 'merge-doubled')).toMatchObject([
      { message: expect.stringMatching(/Scenario: Lost$/) },
    ]);
    expect(await project.validate()).toBeOk();
    project.fs.put({ [SPEC]: twice });
    expect(await found(project, 'merge-doubled')).toEqual([]);
  });

  test('that keeps two rows with one key is reported', async () => {
    const table = (...rows) => ({
      statement: ['It SHALL lend.\n', '| Item | Days |', '| - | - |', ...rows].join('\n'),
    });
    const [book, short, long] = ['| Book | 14 |', '| Map | 3 |', '| Map | 7 |'];
    const onTable = (id, parts) => (project) => {
      project.fs.put({ [SPEC]: specWith(table(book)) });
      return land(project, id, edit(parts));
    };
    const project = await merged(
      onTable('x', table(short, book)),
      onTable('y', table(book, long)),
      table(short, book, long),
    );
    expect(await found(project, 'merge-doubled')).toMatchObject([
      { message: expect.stringContaining(`${short}\n${long}`) },
    ]);
  });
});

describe('a git merge that leaves out a part of a sync', () => {
  async function syncing(project) {
    await start(project, 'x', edit({ ...TEN, ...RECEIPT }));
    unwrap(await project.sync('x'));
  }
  const overrun = () => merged(syncing, landing('y', MINE), { ...RECEIPT, ...MINE });
  const rebase = (project, base, options) =>
    callTool(
      project.own,
      'repair',
      { action: 'rebase', change: 'x', ...(base && { resolve: [{ ...BORROW, base }] }) },
      options,
    );

  test.each([1, undefined])('lets an agent have it back with choice %s', async (base) => {
    const project = await overrun();
    expect(await project.archive('x')).toBeRefused('base-unclear');
    unwrap(await rebase(project, base));
    unwrap(await project.archive('x', { by: 'agent' }));
    expect(project.text()).toBe(specWith({ ...TEN, ...RECEIPT, ...MINE }));
  });

  test("needs the user's yes to give it up", async () => {
    const project = await overrun();
    expect(await rebase(project, 2)).toBeRefused('undo-not-allowed');
    unwrap(await rebase(project, 2, { approve: () => true }));
    await project.archiveAll('x');
    expect(project.text()).toBe(specWith({ ...RECEIPT, ...MINE }));
  });

  test("asks where the other branch's words for that sentence won", async () => {
    const project = await merged(syncing, landing('y', says('five maps')), { ...says('five maps'), ...RECEIPT });
    expect(await project.archive('x')).toBeRefused('base-unclear');
    expect(await rebase(project)).toBeRefused('conflict');
  });

  test('is not assumed where an edit by hand took it out', async () => {
    const project = world();
    await syncing(project);
    project.fs.put({ [SPEC]: specWith(RECEIPT) });
    expect(await project.rebase('x')).toBeRefused('base-unclear');
    for (const base of [1, 2]) expect(await rebase(project, base)).toBeRefused('undo-not-allowed');
  });
});

describe('an edit that two changes made', () => {
  async function shared(between) {
    const project = world();
    unwrap(await project.createChange('y'));
    project.rewrite('y', edit({ ...TEN, ...MINE }));
    await land(project, 'x', edit(TEN));
    unwrap((await between?.(project)) ?? { ok: true });
    return project;
  }
  const CATCHING_UP = [
    ['rebase', (project) => project.rebase('y')],
    ['modify', (project) => project.modify('y', BORROW)],
  ];

  test.each([
    ['a revert', ['y']],
    ['an edit by hand', []],
  ])('and that %s takes out', async (how, names) => {
    const project = await shared();
    const records = Object.keys(project.fs.snapshot()).filter((path) => path.includes('/merges/'));
    await project.archiveAll('y');
    project.fs.put({ [SPEC]: specWith(MINE) });
    if (how === 'a revert') await project.fs.rename(records[0], 'trash');
    expect(await lost(project)).toEqual(names);
    await restore(project, 'y');
    if (how === 'a revert') expect(project.text()).toBe(specWith({ ...TEN, ...MINE }));
  });

  test.each([
    ['a revert', ['y']],
    ['an edit by hand', []],
  ])('on parallel branches, and that %s takes out', async (how, names) => {
    const project = await merged(landing('x', TEN), landing('y', TEN), TEN);
    const [record] = Object.entries(project.fs.snapshot()).find(
      ([path, text]) => /merges/.test(path) && /"x"/.test(text),
    );
    if (how === 'a revert') await project.fs.rename(record, 'trash');
    project.fs.put({ [SPEC]: specWith() });
    project.git.commit();
    expect(await lost(project)).toEqual(names);
  });

  test('is not assumed where an edit by hand undid the only archive', async () => {
    const project = world();
    await land(project, 'x', edit(TEN));
    project.git.commit();
    project.fs.put({ [SPEC]: specWith() });
    expect(await lost(project)).toEqual([]);
  });

  test.each(CATCHING_UP)("stays the second one's after %s", async (_, catchUp) => {
    const project = await shared(catchUp);
    await project.archiveAll('y');
    unwrap(await project.unarchive('x'));
    expect(project.text()).toBe(specWith({ ...TEN, ...MINE }));
  });

  test.each(CATCHING_UP)(
    'is asked about after %s, where the first is taken back before the second lands',
    async (_, catchUp) => {
      const project = await shared(catchUp);
      unwrap(await project.unarchive('x'));
      expect(await project.archive('y')).toBeRefused('base-unclear');
      unwrap(await project.rebase('y', { resolve: [{ ...BORROW, base: 2 }] }));
      await project.archiveAll('y');
      expect(project.text()).toBe(specWith({ ...TEN, ...MINE }));
    },
  );
});

test('a synced change that is deleted is reported, and one that is renamed is not', async () => {
  const project = world();
  await start(project, 'x', edit(TEN));
  unwrap(await project.sync('x'));
  await land(project, 'y', edit({ ...TEN, ...MINE }));
  await project.fs.rename('openspec/changes/x', 'openspec/changes/z');
  expect(await found(project, 'abandoned-text')).toEqual([]);
  await project.fs.rename('openspec/changes/z', 'trash');
  const [{ message, fix }] = await found(project, 'abandoned-text');
  expect(message).toMatch(/"x" synced.*deleted/);
  await project.fs.rename(/delete (\S+)\.$/.exec(fix)[1], 'logs');
  expect(await found(project, 'abandoned-text')).toEqual([]);
});

test('a step that is cited by a number which a parallel change has shifted is put right before the archive', async () => {
  const steps = (...items) => `A member SHALL borrow so:\n\n${items.map((one, i) => `${i + 1}. ${one}.`).join('\n')}`;
  const [before, after] = [steps('Scan', 'Pay'), steps('Greet', 'Scan', 'Pay')];
  const project = world({}, { [SPEC]: specWith({ statement: before }) });
  await start(project, 'y', edit({ statement: before, Taken: 'step 2 is left out' }));
  await land(project, 'x', edit({ statement: after }));
  expect(await project.archive('y')).toBeRefused('step-renumbered');
  expect(await project.rebase('y')).toReport('step-renumbered');
  project.rewrite('y', edit({ statement: after, Taken: 'step 3 is left out' }));
  await project.archiveAll('y');
  expect(project.text()).toBe(specWith({ statement: after, Taken: 'step 3 is left out' }));
});
