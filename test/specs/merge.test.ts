import { mergeSpec, parseSpec, unwrap } from 'specrail';
import { buildDelta, buildRequirement, buildSpec } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { codesOf } from '../support.ts';
import { borrow, change, deltaPath, edit, ordersOf, SPEC, specPath, specWith, textOf, world } from './world.ts';

const SIX = 'A member SHALL borrow up to six books.';
const merge = (spec, delta, options) => mergeSpec(spec, textOf(delta), options);

describe('a recorded base', () => {
  const siblings = {
    statement: edit({ statement: SIX }),
    step: edit({ Free: 'a receipt prints' }),
    neighbour: edit({ Free: ['a card is shown', 'the loan starts'] }),
    rename: { renamed: { Borrow: 'Lend' } },
  };
  test.each(ordersOf(Object.keys(siblings)))('keeps every edit: %s, %s, %s, %s', async (...order) => {
    const project = world(siblings);
    await project.archiveAll(...order);
    expect(project.text()).toBe(
      specWith({ name: 'Lend', statement: SIX, Free: ['a card is shown', 'a receipt prints'] }),
    );
  });

  test.each(ordersOf(['A', 'B', 'C']))('puts new scenarios in archive order: %s, %s, %s', async (...order) => {
    const project = world({ A: edit({ A: 'a' }), B: edit({ B: 'b' }), C: edit({ C: 'c' }) });
    await project.archiveAll(...order);
    expect(project.text()).toBe(specWith(Object.fromEntries(order.map((id) => [id, id.toLowerCase()]))));
  });

  test('takes a block that was copied afresh', async () => {
    const project = world({ a: edit({ A: 'a' }), b: edit({ B: 'b' }) });
    await project.archiveAll('a');
    project.rewrite('b', edit({ A: 'a', B: 'b' }));
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith({ A: 'a', B: 'b' }));
  });

  test.each([
    ['rebase', { statement: SIX, B: 'better' }],
    ['recordBase', { B: 'better' }],
  ])('refuses a block edited since, until %s settles it', async (call, result) => {
    const project = world({ a: edit({ statement: SIX }), b: edit({ B: 'b' }) });
    await project.archiveAll('a');
    project.rewrite('b', edit({ B: 'better' }));
    expect(await project.archive('b')).toBeRefused('base-unclear');
    expect(await project[call]('b')).toBeOk();
    await project.archiveAll('b');
    expect(project.text()).toBe(specWith(result));
  });

  test('is recorded for a sibling whose schema has other headings', async () => {
    const schema =
      'name: own\nspec:\n  headings: { modified: Changed }\nartifacts:\n  - { id: specs, generates: "specs/**/*.md" }\n';
    const project = world(
      { a: edit({ statement: SIX }), b: buildDelta(edit({ B: 'b' })).replace('MODIFIED Requirements', 'Changed') },
      { 'openspec/schemas/own/schema.yaml': schema, 'openspec/changes/b/.openspec.yaml': 'schema: own\n' },
    );
    await project.archiveAll('a', 'b');
    expect(project.text()).toBe(specWith({ statement: SIX, B: 'b' }));
  });

  test('refuses two entries that a rename has made one', async () => {
    const project = world({
      a: { renamed: { Borrow: 'Lend' } },
      b: { modified: [borrow({ B: 'b' }), borrow({ name: 'Lend', C: 'c' })] },
    });
    await project.archiveAll('a');
    expect(await project.archive('b')).toBeRefused('delta-duplicate');
  });

  test('when damaged, stops the change until recordBase', async () => {
    const project = world({ b: edit({ B: 'b' }) }, { 'openspec/changes/b/.specrail/bases.json': '<<<<<<< HEAD' });
    expect(await project.archive('b')).toBeRefused('data-unreadable');
    expect(unwrap(await project.recordBase('b'))).toEqual({ requirements: ['Borrow'] });
    await project.archiveAll('b');
  });
});

describe('conflicts and rebase', () => {
  const one = edit({ Free: 'one', A: 'a' });
  const two = edit({ Free: 'two', B: 'b' });
  const removal = { removed: ['Borrow'] };
  const [lend, loan] = [{ renamed: { Borrow: 'Lend' } }, { renamed: { Borrow: 'Loan' } }];
  test.each([
    ['one line', one, two, 'current', specWith({ Free: 'one', A: 'a', B: 'b' })],
    ['one line', one, two, 'incoming', specWith({ Free: 'two', A: 'a', B: 'b' })],
    ['an edit of what is removed', removal, two, 'current', buildSpec(['Return'])],
    ['an edit of what is removed', removal, two, 'incoming', buildSpec(['Return', two.modified[0]])],
    ['a removal of what is edited', one, removal, 'current', specWith({ Free: 'one', A: 'a' })],
    ['a removal of what is edited', one, removal, 'incoming', buildSpec(['Return'])],
    ['two renames', lend, loan, 'current', specWith({ name: 'Lend' })],
    ['two renames', lend, loan, 'incoming', specWith({ name: 'Loan' })],
  ])('%s (%#)', async (_, a, b, take, result) => {
    const project = world({ a, b: { ...b, added: ['Renew'] } });
    await project.archiveAll('a');
    const untouched = project.fs.snapshot();
    expect(await project.archive('b')).toBeRefused('conflict');
    expect(await project.rebase('b')).toBeRefused('conflict');
    expect(project.fs.snapshot()).toEqual(untouched);
    expect(await project.rebase('b', { resolve: [{ requirement: 'Borrow', take }] })).toBeOk();
    await project.archiveAll('b');
    expect(project.text().replace(`\n${buildRequirement('Renew')}`, '')).toBe(result);
  });

  test('rebase rewrites the delta to the new name and text, in its own line ends', async () => {
    const crlf = (delta) => buildDelta(delta).replaceAll('\n', '\r\n');
    const project = world({ a: { ...lend, ...edit({ name: 'Lend', A: 'a' }) }, b: crlf(edit({ B: 'b' })) });
    await project.archiveAll('a');
    expect(unwrap(await project.rebase('b')).rewritten).toEqual([deltaPath('b')]);
    expect(project.text(deltaPath('b'))).toBe(crlf(edit({ name: 'Lend', A: 'a', B: 'b' })));
    expect(unwrap(await project.rebase('b')).rewritten).toEqual([]);
  });

  test('rebase keeps an entry whose requirement the spec does not have yet', async () => {
    const delta = { modified: ['Renew'], renamed: { Retrun: 'Give back' } };
    const project = world({ b: delta });
    expect(await project.rebase('b')).toReport('requirement-missing');
    expect(project.text(deltaPath('b'))).toBe(buildDelta(delta));
  });

  test('rebase completes a partial block', async () => {
    const project = world({ a: edit({ Taken: 'it waits' }), b: edit({ Taken: null, B: 'b' }) });
    await project.archiveAll('a');
    expect(await project.rebase('b', { keepUnmentioned: true })).toBeOk();
    expect(project.text(deltaPath('b'))).toBe(buildDelta(edit({ Taken: 'it waits', B: 'b' })));
  });
});

describe('losses', () => {
  const dropping = (delta, ...lines) =>
    `${buildDelta(delta)}\n## DROPPED\n- Requirement: Borrow\n${lines.map((line) => `  - ${line}\n`).join('')}`;
  const wordy = specWith({ statement: 'A member SHALL borrow up to five books.\nA child MUST bring a parent.' });

  test('pass only when declared or accepted, each on its own', () => {
    const delta = edit({ Taken: null });
    expect(codesOf(merge(wordy, delta))).toEqual(['scenario-dropped', 'text-dropped']);
    expect(codesOf(merge(wordy, delta, { accept: ['text-dropped'] }))).toEqual(['scenario-dropped']);
    expect(codesOf(merge(wordy, dropping(delta, 'Scenario: taken', 'Text: An adult')))).toEqual(['text-dropped']);
    for (const text of ['Text: A child MUST', 'Text: *'])
      expect(unwrap(merge(wordy, dropping(delta, 'Scenario: taken', text))).text).toBe(specWith({ Taken: null }));
  });

  test('that are declared also take what the base lacks', () => {
    const delta = dropping(edit({ B: 'b' }), 'Text: A child', 'Scenario: A');
    const current = wordy.replace('\n### Requirement: Return', '\n#### Scenario: A\n- **THEN** a\n$&');
    expect(unwrap(merge(current, delta, { base: specWith() })).text).toBe(specWith({ B: 'b' }));
  });

  test('include a WHEN that goes while the THEN beside it grows', () => {
    const delta = buildDelta(edit({ Free: 'it starts\n- **AND** it prints' })).replace('- **WHEN** it is used\n', '');
    expect(merge(specWith(), delta).diagnostics).toMatchObject([
      { code: 'text-dropped', message: expect.stringContaining('**WHEN**') },
    ]);
  });

  test('do not include text that is wrapped anew', () => {
    expect(
      merge(wordy, edit({ statement: 'A member SHALL borrow up to five books. A child MUST bring a parent.' })),
    ).toBeOk();
  });

  test('keepUnmentioned keeps the statement and the other scenarios', () => {
    const delta = edit({ statement: '', Free: null, Taken: 'it waits', B: 'b' });
    expect(unwrap(merge(specWith(), delta, { keepUnmentioned: true })).text).toBe(
      specWith({ Taken: 'it waits', B: 'b' }),
    );
  });
});

describe('names', () => {
  const spec = buildSpec(['Borrow', 'Return']);
  const namesAfter = (delta) => unwrap(parseSpec(unwrap(merge(spec, delta)).text)).requirements.map(({ name }) => name);

  test('can be swapped, shifted and reused', () => {
    expect(namesAfter({ renamed: { Borrow: 'T', Return: 'Borrow', T: 'Return' } })).toEqual(['Return', 'Borrow']);
    expect(namesAfter({ renamed: { Return: 'Give', Borrow: 'Return' } })).toEqual(['Return', 'Give']);
    expect(namesAfter({ renamed: { Borrow: 'Lend' }, added: [borrow()] })).toEqual(['Lend', 'Return', 'Borrow']);
  });

  test.each([
    ['a shift in the wrong order', { renamed: { Borrow: 'Return', Return: 'Give' } }, 'requirement-exists'],
    ['a rename to a removed name', { renamed: { Borrow: 'Return' }, removed: ['Return'] }, 'delta-duplicate'],
    ['a mistyped rename to a taken name', { renamed: { Borow: 'Return' } }, 'requirement-missing'],
    ['a name that differs in case', { added: ['RETURN'] }, 'requirement-exists'],
    [
      'a migration note that names its successor',
      `${buildDelta({ removed: ['Borrow'] })}**Migration**: use\n- Requirement: Return\n`,
      'delta-unapplied',
    ],
  ])('%s is refused', (_, delta, code) => {
    expect(merge(spec, delta)).toBeRefused(code);
  });
});

describe('mergeSpec', () => {
  test('with a base, follows a rename and reports a conflict', () => {
    const base = specWith();
    expect(unwrap(merge(specWith({ name: 'Lend' }), edit({ B: 'b' }), { base }))).toEqual({
      text: specWith({ name: 'Lend', B: 'b' }),
      counts: { added: 0, modified: 1, removed: 0, renamed: 0 },
    });
    expect(merge(specWith({ Free: 'one' }), edit({ Free: 'two' }), { base })).toBeRefused('conflict');
  });

  test("reads and writes a schema's own headings and keywords", () => {
    const headings = { requirements: 'Regeln', requirement: 'Regel', scenario: 'Fall', added: 'Neu', purpose: 'Zweck' };
    const block = '### Regel: Leihen\nEin Mitglied MUSS leihen können.\n\n#### Fall: Frei\n- es klappt\n';
    const outcome = mergeSpec(null, `## Zweck\nLeihen.\n\n## Neu\n\n${block}`, {
      words: { headings, keywords: ['MUSS'] },
      capability: 'leihe',
    });
    expect(outcome).toMatchObject({
      diagnostics: [],
      value: { text: `# leihe Specification\n\n## Zweck\nLeihen.\n\n## Regeln\n\n${block}` },
    });
  });
});

test('validate reports overlaps, and a change that needs another', async () => {
  const project = world({
    a: edit({ A: 'a' }),
    b: edit({ B: 'b' }),
    c: { added: ['Renew'] },
    d: { modified: ['Renew'] },
  });
  expect((await project.validate({ change: 'a' })).diagnostics).toMatchObject([
    { code: 'changes-overlap', file: deltaPath('a'), message: expect.stringContaining('"a", "b"') },
  ]);
  expect((await project.validate()).diagnostics.filter(({ file }) => file === deltaPath('d'))).toMatchObject([
    { code: 'requirement-missing' },
    { code: 'change-depends', fix: 'Archive or sync "c" first.' },
  ]);
});

describe('capabilities', () => {
  test('a nested one is made, and then merged by two siblings', async () => {
    const nested = 'desk/front';
    const project = world(
      {},
      {
        ...change('a', { purpose: 'The desk.', added: [borrow()] }, nested),
        ...change('b', edit({ B: 'b' }), nested),
        ...change('c', edit({ C: 'c' }), nested),
      },
    );
    expect(await project.archive('b')).toBeRefused('capability-missing');
    await project.archiveAll('a', 'b', 'c');
    expect(project.text(specPath(nested))).toBe(
      buildSpec([borrow({ B: 'b', C: 'c' })], { title: nested, purpose: 'The desk.' }),
    );
  });

  test('one is retired only on request, and not with other text in it', async () => {
    const project = world(
      { a: { removed: ['Borrow', 'Return'] }, b: edit({ B: 'b' }) },
      { [SPEC]: `${specWith()}\n## Notes\nKeep me.\n` },
    );
    expect(await project.archive('a')).toBeRefused('spec-emptied');
    project.fs.put({ 'openspec/changes/a/.openspec.yaml': 'retire_capabilities: true\n' });
    expect(await project.archive('a')).toBeRefused('text-dropped');
    project.fs.put({ [SPEC]: specWith() });
    expect(unwrap(await project.archive('a')).specs).toMatchObject([{ action: 'retired', removed: 2 }]);
    expect(await project.fs.stat('openspec/specs/loans')).toBeNull();
    expect(await project.archive('b')).toBeRefused('conflict');
  });
});

describe('repair', () => {
  test('edits headings only, and keeps removed scenarios out of the requirements', async () => {
    const removed = `## REMOVED Requirements\n${buildRequirement('Fine')}`;
    const project = world(
      {},
      {
        [SPEC]: `${buildDelta({ added: [borrow()] })}\nA closing line.\n${removed}\n${buildDelta({ modified: ['Return'] })}`,
      },
    );
    expect(unwrap(await project.repair()).repaired).toEqual(['loans']);
    expect(await project.validate({ spec: 'loans' })).toBeOk();
    expect(unwrap(parseSpec(project.text())).requirements.map(({ text }) => text)).toEqual([
      `${buildRequirement(borrow())}\nA closing line.`,
      buildRequirement('Return').trimEnd(),
    ]);
    expect(project.text()).toContain('- **THEN** Fine holds');
    expect(unwrap(await project.repair()).repaired).toEqual([]);
  });

  test('leaves a spec with two texts for one name to its author', async () => {
    const damaged = `${specWith()}\n${buildDelta(edit({ A: 'a' }))}`;
    const project = world({}, { [SPEC]: damaged });
    expect(await project.repair('loans')).toBeRefused('repair-unclear');
    expect(await project.repair()).toMatchObject({ ok: true, value: { repaired: [] } });
    expect(project.text()).toBe(damaged);
  });
});
