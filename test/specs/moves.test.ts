import { unwrap } from 'specrail';
import { buildSpec, memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { codesOf } from '../support.ts';
import { borrow, change, deltaPath, edit, filesWith, specPath, specWith, start, world } from './world.ts';

const SIX = 'A member SHALL borrow up to six books.';
const BORROW = { capability: 'loans', requirement: 'Borrow' };

describe('a block in a change that began after an edit', () => {
  async function landed(before) {
    const project = world();
    await before?.(project);
    await start(project, 'a', edit({ statement: SIX }));
    await project.archiveAll('a');
    await start(project, 'z', edit({ B: 'b' }));
    return project;
  }

  test.each([
    ['a record', (project) => start(project, 'y', edit({ B: 'b' }))],
    [
      "that change's notes",
      async (project) => {
        await start(project, 'y', edit({ B: 'b' }));
        unwrap(await project.tick('y', '1.1'));
        project.rewrite('y', { added: ['Renew'] });
      },
    ],
  ])('is stale where %s show that it was moved there from an older change', async (_, before) => {
    const project = await landed(before);
    unwrap(await project.tick('z', '1.1'));
    expect(await project.archive('z')).toBeRefused('stale-text');
    unwrap(await project.rebase('z', { resolve: [{ ...BORROW, base: 1 }] }));
    await project.archiveAll('z');
    expect(project.text()).toBe(specWith({ statement: SIX, B: 'b' }));
  });

  test('is noticed where it was copied from an archived delta that was merged on an older base', async () => {
    const project = world();
    await start(project, 'a', edit({ statement: SIX }));
    await start(project, 'c', edit({ A: 'a' }));
    await project.archiveAll('a', 'c');
    await start(project, 'z', edit({ A: 'a', B: 'b' }));
    expect(await project.archive('z', { by: 'agent' })).toBeRefused('stale-text');
    project.rewrite('z', edit({ statement: SIX, A: 'a', B: 'b' }));
    expect(codesOf(await project.validate({ change: 'z' }))).not.toContain('text-restored');
  });

  test('otherwise undoes it, with a warning', async () => {
    const project = await landed();
    const { ok, diagnostics } = await project.validate({ change: 'z', strict: true });
    expect([ok, diagnostics]).toMatchObject([
      true,
      [{ code: 'text-restored', message: expect.stringMatching(/"a".*\n.*six.*\n.*five/) }],
    ]);
    project.rewrite('z', edit({ statement: SIX.replace('six', 'seven') }));
    expect((await project.archive('z')).diagnostics).toEqual([]);
  });
});

describe('a capability that was moved', () => {
  async function moved(delta) {
    const project = world();
    await start(project, 'b', delta);
    unwrap(await project.tick('b', '1.1'));
    await start(project, 'a', edit({ statement: SIX }));
    await project.archiveAll('a');
    await project.fs.rename('openspec/specs/loans', 'openspec/specs/circulation');
    return project;
  }

  test('is named to a delta that is still in its old place', async () => {
    const project = await moved(edit({ B: 'b' }));
    expect((await project.archive('b')).diagnostics).toMatchObject([
      { code: 'capability-missing', fix: expect.stringContaining('"circulation"') },
    ]);
    await project.fs.rename('openspec/changes/b/specs/loans', 'openspec/changes/b/specs/circulation');
    await project.archiveAll('b');
    expect(project.text(specPath('circulation'))).toBe(specWith({ statement: SIX, B: 'b' }));
  });

  test('is not made anew in silence', async () => {
    expect(await (await moved({ added: ['Renew'] })).validate({ change: 'b' })).toReport('capability-gone');
  });

  test('keeps the history of its requirements', async () => {
    const project = await moved({ added: ['Renew'] });
    const changes = async () =>
      unwrap(await project.requirementHistory('circulation', 'Borrow')).map((one) => one.change);
    expect(await changes()).toEqual(['a']);
    project.fs.put(change('c', edit({ statement: SIX, C: 'c' }), 'circulation'));
    await project.archiveAll('c');
    expect(await changes()).toEqual(['a', 'c']);
  });
});

test.each(['spec-driven', 'comet-hotfix'])('a %s change that is also in the archive says so', async (schema) => {
  const project = memoryProject({ ...filesWith(), 'openspec/config.yaml': 'checks: [test]' });
  unwrap(await project.createChange('fix', { schema }));
  const folder = Object.entries(project.fs.snapshot()).filter(([path]) => path.startsWith('openspec/changes/fix/'));
  unwrap(await runAgent(project, 'fix'));
  project.fs.put(Object.fromEntries(folder));
  for (const call of ['status', 'next', 'archive', 'repairState'])
    expect(await project[call]('fix')).toBeRefused('change-archived');
  const [{ fix }] = (await project.status('fix')).diagnostics;
  const file = 'openspec/changes/fix/.openspec.yaml';
  project.fs.put({ [file]: project.fs.snapshot()[file].replace(/uid: .*/, /uid: [^"]+/.exec(fix)[0]) });
  await project.fs.rename('openspec/changes/fix', 'openspec/changes/other');
  expect(unwrap(await project.status('other')).phase).toBe(schema === 'spec-driven' ? undefined : 'open');
});

describe('one call settles', () => {
  test('a removal that gave way to an edit', async () => {
    const project = world({
      a: edit({ statement: SIX }),
      b: { removed: ['Borrow'], added: ['Renew'] },
      c: { removed: ['Borrow'] },
    });
    await project.archiveAll('a');
    for (const id of 'bc') unwrap(await project.rebase(id, { resolve: [{ ...BORROW, take: 'current' }] }));
    expect(project.text(deltaPath('c'))).toBeUndefined();
    expect(codesOf(await project.archive('b'), 'warning')).toEqual([]);
    expect(project.names()).toEqual(['Borrow', 'Return', 'Renew']);
  });

  test("an addition that another change got to first, and keeps that one's text", async () => {
    const hold = (statement) => ({ added: [{ name: 'Hold', statement }] });
    const project = world({ a: hold('Staff SHALL shelve holds.'), b: hold('A member SHALL hold two books.') });
    await project.archiveAll('a');
    expect((await project.archive('b')).diagnostics).toMatchObject([
      { code: 'requirement-exists', message: expect.stringContaining('shelve') },
    ]);
    expect(await project.modify('b', { ...BORROW, requirement: 'Hold' })).toReport('block-replaced');
    await project.archiveAll('b');
    expect(project.text()).toContain('shelve');
  });

  test('a requirement under the name that the delta gives it', async () => {
    const project = world({ b: { renamed: { Borrow: 'Lend' } } });
    expect(unwrap(await project.modify('b', { ...BORROW, requirement: 'Lend' })).text).toContain(': Lend');
    await project.archiveAll('b');
    expect(project.text()).toBe(buildSpec([borrow({ name: 'Lend' }), 'Return']));
  });
});

test.each([
  [
    'has none of its text is stale',
    { statement: 'A member SHALL hold two books.', scenarios: { Main: ['asked', 'kept'] } },
    false,
  ],
  ['keeps some of its text is an edit', { statement: 'A member SHALL hold two books.' }, true],
])('a block for a requirement that was added meanwhile, which %s', async (_, block, isArchived) => {
  const hold = {
    name: 'Hold',
    statement: 'Staff SHALL shelve titles.',
    scenarios: { Main: ['a title is reserved', 'it goes on the shelf'] },
  };
  const project = world({ a: { added: [hold] } });
  await start(project, 'b', { modified: [{ ...hold, ...block }] });
  await project.archiveAll('a');
  expect(codesOf(await project.archive('b'), 'error')).toEqual(isArchived ? [] : ['stale-text']);
});
