import fc from 'fast-check';
import { parseSpec, unwrap } from 'specrail';
import { buildSpec } from 'specrail/testing';
import { expect, test } from 'vitest';
import { rounds } from '../rounds.ts';
import { codesOf } from '../support.ts';
import { borrow, change, deltaPath, edit, SPEC, specPath, specWith, world } from './world.ts';

const SIX = 'A member SHALL borrow up to six books.';
const DELTAS = {
  'a scenario': edit({ A: 'a' }),
  'another scenario': edit({ B: 'b' }),
  'a step': edit({ Free: 'a receipt prints' }),
  'an addition': { added: ['Renew'] },
  'that addition reworded': { added: [borrow({ name: 'Renew' })] },
  'a rename': { renamed: { Borrow: 'Lend' } },
  'a rename and an edit': { renamed: { Borrow: 'Loan' }, ...edit({ name: 'Loan', A: 'a' }) },
  'a removal': { removed: ['Return'] },
};
const pairs = Object.keys(DELTAS).flatMap((first) => Object.keys(DELTAS).map((second) => [first, second]));

test.each(pairs)('syncing %s and archiving %s equals archiving the second alone', async (first, second) => {
  const direct = world({ a: DELTAS[second] });
  await direct.archiveAll('a');
  for (const [before, after] of [
    [],
    ['rebase'],
    ['recordBase'],
    [undefined, 'rebase'],
    [undefined, 'recordBase'],
    [undefined, 'sync'],
  ]) {
    const project = world({ a: DELTAS[first] });
    unwrap(await project.sync('a'));
    if (before) unwrap(await project[before]('a'));
    project.rewrite('a', DELTAS[second]);
    if (after) unwrap(await project[after]('a'));
    expect(await project.archive('a'), `${before}, ${after}`).toBeOk();
    expect(project.names().sort(), `${before}, ${after}`).toEqual(direct.names().sort());
    if (first !== 'a removal') expect(project.text(), `${before}, ${after}`).toBe(direct.text());
  }
});

test('a second sync and the archive change no spec', async () => {
  const project = world({ a: { ...DELTAS['a rename and an edit'], added: ['Renew'], removed: ['Return'] } });
  expect(unwrap(await project.sync('a')).specs).toMatchObject([{ added: 1, modified: 1, removed: 1, renamed: 1 }]);
  expect(unwrap(await project.sync('a')).specs).toMatchObject([{ action: 'unchanged' }]);
  expect(await project.archive('a')).toMatchObject({ diagnostics: [], value: { specs: [{ action: 'unchanged' }] } });
});

test.each(['sync', 'archive', 'rebase', 'recordBase'])(
  'a withdrawn delta file is taken back, with %s next',
  async (call) => {
    const project = world(
      { a: edit({ A: 'a' }) },
      { ...change('a', { added: ['Pay'] }, 'fines'), ...change('a', { added: ['Wait'] }, 'holds') },
    );
    unwrap(await project.sync('a'));
    project.fs.put({ [deltaPath('a')]: null, [deltaPath('a', 'fines')]: null });
    unwrap(await project[call]('a'));
    if (call !== 'archive') await project.archiveAll('a');
    expect(project.text()).toBe(specWith());
    expect(Object.keys(project.fs.snapshot()).filter((path) => path.endsWith('spec.md'))).toEqual([
      expect.stringMatching(/archive\/.*holds/),
      specPath('holds'),
      SPEC,
    ]);
  },
);

test('a retirement that is synced and then withdrawn brings the Purpose back too', async () => {
  const project = world(
    { a: { removed: ['Borrow', 'Return'] } },
    { 'openspec/changes/a/.openspec.yaml': 'retire_capabilities: true\n' },
  );
  for (const call of ['sync', 'sync', 'recordBase']) unwrap(await project[call]('a'));
  expect(project.text()).toBeUndefined();
  project.rewrite('a', { removed: ['Return'] });
  await project.archiveAll('a');
  expect(project.text()).toBe(buildSpec([borrow()]));
});

test('an edit may use the name that its own sync gave', async () => {
  const project = world({ a: DELTAS['a rename'] });
  unwrap(await project.sync('a'));
  project.rewrite('a', edit({ name: 'Lend', A: 'a' }));
  await project.archiveAll('a');
  expect(project.text()).toBe(specWith({ name: 'Lend', A: 'a' }));
});

test('the loss checks still guard what the spec had before the sync', async () => {
  const project = world({ a: edit({ A: 'a' }) });
  unwrap(await project.sync('a'));
  project.rewrite('a', edit({ Taken: null }));
  expect((await project.archive('a')).diagnostics).toMatchObject([
    { code: 'scenario-dropped', message: expect.stringContaining('"Taken"') },
  ]);
});

test('a spec that was put back after a sync is merged again', async () => {
  const project = world({ a: { ...edit({ A: 'a' }), added: ['Renew'] } });
  unwrap(await project.sync('a'));
  const synced = project.text();
  project.fs.put({ [SPEC]: specWith() });
  await project.archiveAll('a');
  expect(project.text()).toBe(synced);
});

test('keepUnmentioned is remembered', async () => {
  const project = world({ a: edit({ Free: null, Taken: null, A: 'a' }) });
  unwrap(await project.sync('a', { keepUnmentioned: true }));
  project.rewrite('a', edit({ Free: null, Taken: null, B: 'b' }));
  await project.archiveAll('a');
  expect(project.text()).toBe(specWith({ B: 'b' }));
});

test.each([
  ['sync a', 'archive b', 'edit', 'archive a'],
  ['sync b', 'sync a', 'edit', 'archive a', 'archive b'],
  ['sync a', 'sync b', 'edit', 'sync a', 'archive b', 'archive a'],
  ['archive b', 'sync a', 'edit', 'archive a'],
  ['sync a', 'edit', 'sync a', 'archive b', 'archive a'],
  ['sync a', 'archive b', 'edit', 'rebase a', 'archive a'],
])("a sibling's edit survives: %s, %s, %s, %s", async (...steps) => {
  const project = world({ a: edit({ A: 'a' }), b: edit({ statement: SIX }) });
  for (const [call, id] of steps.map((step) => step.split(' '))) {
    if (call === 'edit') project.rewrite('a', edit({ C: 'c' }));
    else {
      // The edited block may have been copied afresh, to undo the sibling's edit.
      if (codesOf(await project.diff(id)).includes('base-unclear')) unwrap(await project.rebase(id));
      unwrap(await project[call](id));
    }
  }
  expect(project.text()).toBe(specWith({ statement: SIX, C: 'c' }));
});

test.each([
  ['current', ['Borrow', 'Return', 'Renew']],
  ['incoming', ['Borrow', 'Return']],
])('withdrawing what a sibling has built on is a conflict, settled as %s', async (take, names) => {
  const project = world({ a: { added: [borrow({ name: 'Renew' })] }, b: edit({ name: 'Renew', B: 'b' }) });
  unwrap(await project.sync('a'));
  await project.archiveAll('b');
  project.rewrite('a', edit({ A: 'a' }));
  expect(await project.archive('a')).toBeRefused('conflict');
  unwrap(await project.rebase('a', { resolve: [{ requirement: 'Renew', take }] }));
  await project.archiveAll('a');
  expect(project.names()).toEqual(names);
});

test("a sibling's edit lands once a synced removal is withdrawn", async () => {
  const project = world({ a: { removed: ['Borrow'] }, b: edit({ B: 'b' }) });
  unwrap(await project.sync('a'));
  project.rewrite('a', { added: ['Renew'] });
  await project.archiveAll('a', 'b');
  expect(project.text()).toBe(buildSpec(['Return', borrow({ B: 'b' }), 'Renew']));
});

test('any run of syncs, edits, rebases and commits by three siblings ends with the last text of each', async () => {
  const ids = ['a', 'b', 'c'];
  const step = fc.tuple(
    fc.constantFrom('sync', 'sync', 'edit', 'edit', 'rebase', 'commit', 'archive'),
    fc.constantFrom(...ids),
  );
  const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 14, size: 'max' }), async (steps) => {
    const project = world(Object.fromEntries(ids.map((id) => [id, edit({ [id]: `${id}0` })])));
    const edits = { a: 0, b: 0, c: 0 };
    const archived = new Set();
    for (const [call, id] of [...steps, ...ids.map((last) => ['archive', last])]) {
      if (archived.has(id)) continue;
      if (call === 'commit') project.git.commit();
      else if (call === 'edit')
        project.rewrite(id, project.text(deltaPath(id)).replace(`${id}${edits[id]}`, `${id}${++edits[id]}`));
      else {
        const outcome = await project[call](id);
        if (outcome.diagnostics.some(({ code }) => code === 'base-unclear')) {
          unwrap(await project.rebase(id));
          unwrap(await project[call](id));
        } else unwrap(outcome);
        if (call === 'archive') archived.add(id);
      }
    }
    const ends = unwrap(parseSpec(project.text()))
      .requirements[0].scenarios.slice(2)
      .map(({ steps: text }) => text.split(' ').at(-1));
    expect(ends.sort()).toEqual(ids.map((id) => `${id}${edits[id]}`));
  });
  await fc.assert(property, { seed: 3, numRuns: rounds(40) });
});

test('a conflict names every change that altered the requirement, and rebase needs its right name', async () => {
  const statement = (count) => `A member SHALL borrow up to ${count} books.`;
  const project = world({
    six: edit({ statement: statement('six') }),
    late: edit({ Late: 'a fine' }),
    ten: edit({ statement: statement('ten') }),
  });
  await project.archiveAll('six', 'late');
  expect((await project.archive('ten')).diagnostics[0].message).toContain('changed by "six", "late"');
  const rebase = (requirement) => project.rebase('ten', { resolve: [{ requirement, take: 'incoming' }] });
  expect((await rebase('Borow')).diagnostics.at(-1).fix).toContain('Did you mean "Borrow"?');
  expect(await rebase('Borrow')).toMatchObject({ ok: true, diagnostics: [{ code: 'edit-undone' }] });
});

test("a sync takes back a change's only delta, and the archive then asks for one", async () => {
  const project = world({ a: edit({ A: 'a' }) });
  unwrap(await project.sync('a'));
  project.fs.put({ [deltaPath('a')]: null });
  unwrap(await project.sync('a'));
  expect(project.text()).toBe(specWith());
  expect(await project.archive('a')).toBeRefused('no-deltas');
});
