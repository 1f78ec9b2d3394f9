import { unwrap } from 'specrail';
import { callTool } from 'specrail/adapters';
import { buildDelta, buildSpec, memoryProject, runAgent } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { borrow, change, deltaPath, edit, filesWith, SPEC, specPath, specWith, start, world } from './world.ts';

const SIX = 'A member SHALL borrow up to six books.';
const BORROW = { capability: 'loans', requirement: 'Borrow' };

async function land(project, id, delta, options) {
  await start(project, id, delta);
  unwrap(await project.archive(id, options));
  if (project.git.repository) project.git.commit();
}

/** The change "b" is created, and "a" lands out of its sight. `meanwhile` runs in between. */
async function overtaken(meanwhile = () => {}) {
  const project = world();
  await start(project, 'b', edit({ B: 'b' }));
  await meanwhile(project);
  const delta = project.text(deltaPath('b'));
  project.fs.put({ [deltaPath('b')]: null });
  await land(project, 'a', edit({ statement: SIX }));
  project.fs.put({ [deltaPath('b')]: delta });
  return project;
}

describe.each([true, false])('changes made in turn, with git: %s', (repository) => {
  test.each([
    ['rewords what the first added', { A: 'for 7 days' }, { A: 'for 90 days' }],
    ['sets a value back', { statement: SIX }, { B: 'b' }],
    ['replaces the newest scenario', { Guest: 'they are let in' }, { Visitor: ['a stranger comes', 'no loan starts'] }],
  ])('the second %s', async (_, first, second) => {
    const project = world();
    project.git.commit();
    project.git.repository = repository;
    await land(project, 'a', edit(first));
    await land(project, 'b', edit(second), { accept: ['scenario-dropped'] });
    expect(project.text()).toBe(specWith(second));
  });
});

describe('notes', () => {
  test('a later write fixes the base, and a second adds nothing', async () => {
    const project = await overtaken(async (own) => {
      unwrap(await own.tick('b', '1.1'));
      const noted = own.fs.snapshot();
      unwrap(await own.tick('b', '1.1'));
      expect(own.fs.snapshot()).toEqual(noted);
    });
    project.git.failure = 'offline';
    expect(await project.archive('b')).toReport('merged');
    expect(project.text()).toBe(specWith({ statement: SIX, B: 'b' }));
  });

  test('a formatter does not make a noted entry new', async () => {
    const project = await overtaken((own) => own.tick('b', '1.1'));
    project.rewrite(
      'b',
      buildDelta(edit({ B: 'b' }))
        .replaceAll('\n- ', '\n* ')
        .replace('up to', 'up\nto'),
    );
    expect(await project.archive('b')).toReport('merged');
  });

  test('they follow a capability that was moved, with no git', async () => {
    const project = await overtaken((own) => own.tick('b', '1.1'));
    const [spec, delta] = [project.text(), project.text(deltaPath('b'))];
    project.fs.put({ [SPEC]: null, [deltaPath('b')]: null, [specPath('desk')]: spec, [deltaPath('b', 'desk')]: delta });
    await project.archiveAll('b');
    expect(project.text(specPath('desk'))).toBe(specWith({ statement: SIX, B: 'b' }));
  });

  test.each([
    ['a spec that cannot be read', { [SPEC]: new Uint8Array([0xff, 0xfe]) }],
    ['a damaged record', { 'openspec/.specrail/merges/loans/0001-0.json': '{' }],
  ])('%s stops no write', async (_, files) => {
    const project = world({}, files);
    await start(project, 'b', edit({ B: 'b' }));
    expect(await project.tick('b', '1.1')).toMatchObject({ ok: true, diagnostics: [] });
  });

  test('an archive writes nothing of another change, and a new change reads only the last earlier record', async () => {
    const project = world({ b: edit({ B: 'b' }) });
    const ofB = () => Object.keys(project.fs.snapshot()).filter((path) => /changes\/b[-/]/.test(path));
    const before = ofB();
    for (const id of ['c', 'd', 'e']) await land(project, id, edit({ Free: id }));
    expect(ofB()).toEqual(before);
    await start(project, 'f', edit({ Free: 'f' }));
    const { reads } = unwrap(await project.planArchive('f'));
    expect(Object.keys(reads).filter((path) => /merges|archive/.test(path))).toEqual([
      expect.stringContaining('/0003-'),
    ]);
  });

  test('a change with no notes reads the records of its own requirements alone', async () => {
    const project = world({ b: edit({ B: 'b' }) });
    await land(project, 'c', { added: ['Renew'] });
    await land(project, 'd', { renamed: { Borrow: 'Lend' } });
    await land(project, 'e', edit({ name: 'Lend', statement: SIX }));
    const { reads } = unwrap(await project.planArchive('b'));
    expect(
      Object.keys(reads)
        .flatMap((path) => /merges\/loans\/(\d+)/.exec(path)?.[1] ?? [])
        .sort(),
    ).toEqual(['0002', '0003']);
  });
});

describe('several possible bases', () => {
  test.each([
    [1, { statement: SIX, B: 'b' }, 'merged'],
    [2, { B: 'b' }, 'edit-undone'],
  ])('are shown as diffs, and choice %i is one call', async (base, result, code) => {
    const project = await overtaken();
    const [{ message }] = (await project.archive('b')).diagnostics;
    expect(message).toMatch(/by "a".*\nChoice 1:\n.*\+#### Scenario: B.*\nChoice 2:\n.*-.*six books/s);
    expect(await project.rebase('b', { resolve: [{ ...BORROW, base: 3 }] })).toBeRefused('base-unclear');
    expect(await project.rebase('b', { resolve: [{ ...BORROW, base }] })).toReport(code);
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith(result));
  });

  test('a conflict shows what each side gives', async () => {
    const project = world({ a: edit({ Free: 'one' }), b: edit({ Free: 'two' }) });
    await project.archiveAll('a');
    const [{ message }] = (await project.archive('b')).diagnostics;
    expect(message).toMatch(/take "current":\n\(no change\)\nWith take "incoming":\n.*-.*one\n\+.*two/s);
  });

  test.each([
    ['nobody to ask', {}, 'undo-not-allowed'],
    ['a no', { approve: () => false }, 'user-declined'],
    ['a yes', { approve: ({ question }) => question.includes(`- ${SIX}`) }],
    ['a host that accepts it', { accept: ['stale-text'] }],
  ])("an agent's undoing of another change, with %s", async (_, options, refusal) => {
    for (const input of [{ action: 'recordBase' }, { action: 'rebase', resolve: [{ ...BORROW, base: 2 }] }]) {
      const project = await overtaken();
      const outcome = await callTool(project, 'repair', { change: 'b', ...input }, options);
      if (refusal) expect(outcome).toBeRefused(refusal);
      else expect(outcome).toReport('edit-undone');
      expect((await project.archive('b')).ok).toBe(!refusal);
    }
  });

  test('an agent keeps both edits with no question', async () => {
    const project = await overtaken();
    expect(
      await callTool(project, 'repair', { change: 'b', action: 'rebase', resolve: [{ ...BORROW, base: 1 }] }),
    ).toBeOk();
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith({ statement: SIX, B: 'b' }));
  });

  test('a removal with no notes is stale after an edit that is dated later than the change', async () => {
    const project = world();
    await land(project, 'a', edit({ statement: SIX }));
    project.rewrite('b', { removed: ['Borrow'] });
    for (const [created, ok] of [
      ['2020-01-01', false],
      ['2030-01-01', true],
    ]) {
      project.fs.put({ 'openspec/changes/b/.openspec.yaml': `created: ${created}\n` });
      expect((await project.diff('b')).ok).toBe(ok);
    }
  });
});

describe('modify', () => {
  const renew = buildDelta({ added: ['Renew'] });
  test.each([
    ['no delta', null, buildDelta(edit())],
    ['another section', renew, `${renew}\n${buildDelta(edit())}`],
    ['another block', buildDelta({ modified: ['Return'] }), buildDelta({ modified: ['Return', borrow()] })],
    ['a rename', buildDelta({ renamed: { Borrow: 'Lend' } }), expect.stringMatching(/TO.*Requirement: Lend\n.*five/s)],
    ['its own edit', buildDelta(edit({ B: 'b' })), buildDelta(edit({ B: 'b' }))],
  ])('copies the block into a change with %s', async (_, before, after) => {
    const project = world({ b: '' }, {});
    project.fs.put({ [deltaPath('b')]: before });
    const { file, line, text } = unwrap(
      await callTool(project, 'change', { action: 'modify', change: 'b', ...BORROW }),
    );
    expect(project.text(file)).toEqual(after);
    expect(project.text(file).split('\n')[line - 1]).toBe(text.split('\n')[0]);
  });

  test('resets the base, and hands back a block whose edits are unclear', async () => {
    const project = await overtaken();
    expect((await project.modify('b', BORROW)).diagnostics).toMatchObject([
      { code: 'block-replaced', message: expect.stringContaining('Scenario: B') },
    ]);
    expect(project.text(deltaPath('b'))).toBe(buildDelta(edit({ statement: SIX })));
    project.rewrite('b', edit({ statement: SIX, B: 'b' }));
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith({ statement: SIX, B: 'b' }));
  });

  test('asks once about a block that goes back to the text before the reset', async () => {
    const project = await overtaken();
    unwrap(await project.modify('b', BORROW));
    project.rewrite('b', edit({ B: 'b' }));
    expect((await project.archive('b')).diagnostics).toMatchObject([{ code: 'base-unclear' }]);
    unwrap(await project.recordBase('b'));
    project.rewrite('b', edit({ B: 'c' }));
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith({ B: 'c' }));
  });

  test('leaves a sync to be taken back', async () => {
    const project = world({ b: edit({ B: 'b' }) });
    unwrap(await project.sync('b'));
    unwrap(await project.modify('b', BORROW));
    project.rewrite('b', { added: ['Renew'] });
    await project.archiveAll('b');
    expect(project.text()).toBe(buildSpec([borrow(), 'Return', 'Renew']));
  });

  test.each([
    [{ capability: 'loan', requirement: 'Borrow' }, 'spec-unknown'],
    [{ capability: '../loans', requirement: 'Borrow' }, 'spec-unknown'],
    [{ capability: 'loans', requirement: 'Borow' }, 'requirement-missing'],
    [{ capability: 'loans', requirement: 'Return' }, 'delta-duplicate'],
  ])('refuses %j', async (target, code) => {
    expect(await world({ b: { removed: ['Return'] } }).modify('b', target)).toBeRefused(code);
  });
});

describe('unarchive', () => {
  test.each([
    ['an edit', change('a', edit({ A: 'a' }))],
    ['a rename and an addition', change('a', { renamed: { Borrow: 'Lend' }, added: ['Renew'] })],
    ['a removal', change('a', { removed: ['Return'] })],
    ['a new capability', change('a', { added: ['Pay'] }, 'fines')],
    [
      'a retirement',
      {
        ...change('a', { removed: ['Borrow', 'Return'] }),
        'openspec/changes/a/.openspec.yaml': 'retire_capabilities: true\n',
      },
    ],
  ])('takes back %s, which can then be archived again', async (_, files) => {
    for (const syncs of [false, true]) {
      const project = world({}, files);
      const shared = () => Object.entries(project.fs.snapshot()).filter(([path]) => !path.includes('.specrail/'));
      const before = shared();
      if (syncs) unwrap(await project.sync('a'));
      await project.archiveAll('a');
      const archived = shared();
      expect(unwrap(await project.unarchive('a'))).toMatchObject({ change: 'a', path: 'openspec/changes/a' });
      expect(shared()).toEqual(before);
      await project.archiveAll('a');
      expect(shared()).toEqual(archived);
    }
  });

  test('keeps the edits of earlier and later changes', async () => {
    const project = world({ a: edit({ A: 'a' }), b: edit({ B: 'b' }) });
    await project.archiveAll('a', 'b');
    await land(project, 'c', {
      renamed: { Borrow: 'Lend' },
      ...edit({ name: 'Lend', statement: SIX, A: 'a', B: 'b' }),
    });
    unwrap(await project.unarchive('2026-01-15-b'));
    expect(project.text()).toBe(specWith({ name: 'Lend', statement: SIX, A: 'a' }));
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith({ name: 'Lend', statement: SIX, A: 'a', B: 'b' }));
  });

  test('refuses what a later change built on, until a side is taken', async () => {
    const project = world();
    await land(project, 'a', edit({ Free: 'one' }));
    await land(project, 'b', edit({ Free: 'two' }));
    expect(await project.unarchive('a')).toBeRefused('conflict');
    expect(await project.unarchive('a', { resolve: [{ ...BORROW, take: 'incoming' }] })).toReport('edit-undone');
    expect(project.text()).toBe(specWith());
  });

  test('refuses an archive with no record, an unknown name and a taken one', async () => {
    const project = world({ a: edit({ A: 'a' }) }, change('archive/2025-01-01-old', edit()));
    await project.archiveAll('a');
    project.rewrite('a', edit({ B: 'b' }));
    expect(await project.unarchive('old')).toBeRefused('archive-unrecorded');
    expect(await project.unarchive('../a')).toBeRefused('change-unknown');
    expect(await project.unarchive('a')).toBeRefused('change-exists');
  });

  test('puts a workflow back in the phase that it was archived from', async () => {
    const project = memoryProject({ ...filesWith(), 'openspec/config.yaml': 'checks: [test]' });
    unwrap(await project.createChange('fix', { schema: 'comet-hotfix' }));
    unwrap(await runAgent(project, 'fix'));
    unwrap(await project.unarchive('fix'));
    expect(unwrap(await project.next('fix')).kind).toBe('archive');
    expect(await project.archive('fix')).toBeOk();
  });
});

test("a requirement's history follows renames, and holds other tools' archives", async () => {
  const project = world({}, change('archive/2025-01-01-old', { added: [borrow()] }));
  await land(project, 'z', edit({ statement: SIX }));
  await land(
    project,
    'y',
    { modified: [{ name: 'Return', scenarios: { Late: 'a fine' } }] },
    { accept: ['scenario-dropped'] },
  );
  await land(project, 'x', { renamed: { Borrow: 'Lend' } });
  await land(project, 'w', edit({ name: 'Lend', statement: SIX, A: 'a' }));
  unwrap(await project.unarchive('w'));
  expect(unwrap(await project.requirementHistory('loans', 'Lend'))).toMatchObject([
    { change: 'old', action: 'added', name: 'Borrow', path: 'openspec/changes/archive/2025-01-01-old' },
    { change: 'z', action: 'modified', before: expect.stringContaining('five'), after: expect.stringContaining('six') },
    { change: 'x', action: 'renamed', from: 'Borrow', name: 'Lend' },
  ]);
  expect(await project.requirementHistory('loans', 'Lent')).toBeRefused('requirement-missing');
  expect(await project.requirementHistory('../loans', 'Lend')).toBeRefused('spec-unknown');
});

test('keeps a scenario that the delta drops, once the conflict is settled for the spec', async () => {
  const project = world();
  await land(project, 'first', edit({ B: 'b' }));
  await start(project, 'b', `${buildDelta(edit({}))}\n## DROPPED\n- Requirement: Borrow\n  - Scenario: B\n`);
  await land(project, 'a', edit({ B: 'c' }));
  unwrap(await project.rebase('b', { resolve: [{ requirement: 'Borrow', take: 'current' }] }));
  await project.archiveAll('b');
  expect(project.text()).toBe(specWith({ B: 'c' }));
});

test('an edit after unarchive needs no choice, and keeps what a later change did', async () => {
  const project = world();
  await land(project, 'a', edit({ A: 'a' }));
  await land(project, 'z', edit({ statement: SIX, A: 'a' }));
  unwrap(await project.unarchive('a'));
  project.fs.put({ [deltaPath('a')]: project.text(deltaPath('a')).replace('**THEN** a\n', '**THEN** more\n') });
  await project.archiveAll('a');
  expect(project.text()).toBe(specWith({ statement: SIX, A: 'more' }));
});
