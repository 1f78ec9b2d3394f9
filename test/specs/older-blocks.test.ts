import { mergeSpec, unwrap } from 'specrail';
import { buildSpec } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { scratchAt, scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { bringIn, cloneOf, member } from '../stored/team.ts';
import { codesOf } from '../support.ts';
import { change, edit, filesWith, SPEC, specWith, start, world } from './world.ts';

const statement = 'A member SHALL borrow up to ten books.';
const MINE = { Taken: 'a place in the queue is offered' };
const BORROW = { capability: 'loans', requirement: 'Borrow' };
const delta = (body) => `## MODIFIED Requirements\n\n### Requirement: Borrow\n${body}`;
const spec = (body) => `# loans\n\n## Purpose\nLoans.\n\n## Requirements\n\n### Requirement: Borrow\n${body}`;
const SCENARIO = '\n#### Scenario: Free\n- **WHEN** it is free\n- **THEN** it is lent\n';

describe('a block that is moved to a newer change', () => {
  test.each([
    ['by hand', 'stays'],
    ['by hand', 'is deleted'],
    ['by an archive', 'stays'],
    ['by an archive', 'is deleted'],
  ])('keeps an edit that was made %s, where its old change %s', async (how, fate) => {
    const project = world();
    unwrap(await project.createChange('big'));
    unwrap(await project.modify('big', BORROW));
    if (how === 'by hand') project.fs.put({ [SPEC]: specWith({ statement }) });
    else {
      await start(project, 'ten', edit({ statement }));
      await project.archiveAll('ten');
    }
    await start(project, 'small', edit(MINE));
    if (fate === 'is deleted') await project.fs.rename('openspec/changes/big', 'trash');
    expect(await project.archive('small')).toBeRefused('base-unclear');
    unwrap(await project.rebase('small'));
    await project.archiveAll('small');
    expect(project.text()).toBe(specWith({ statement, ...MINE }));
  });

  test('is not suspected of a fresh copy, whatever older changes there are', async () => {
    const project = world();
    unwrap(await project.createChange('big'));
    unwrap(await project.modify('big', BORROW));
    project.fs.put({ [SPEC]: specWith({ statement }) });
    await start(project, 'small', edit({ statement: statement.replace('ten', 'twelve') }));
    expect(await project.archive('small')).toBeOk();
  });
});

describe('a block that was copied from a text which is gone again', () => {
  async function copied() {
    const one = await member(scratchRepository(filesWith({ ten: edit({ statement }) })));
    unwrap(await one.project.createChange('mine'));
    one.commit();
    unwrap(await one.project.archive('ten'));
    one.commit();
    const archive = one.git('rev-parse', 'HEAD');
    one.put(change('mine', edit({ statement, ...MINE })));
    one.commit();
    return { one, archive };
  }

  test.each([
    ['a revert', (archive) => ['revert', '--no-edit', archive]],
    ['a rebase that drops it', (archive) => ['rebase', '--onto', `${archive}^`, archive]],
  ])('after %s is asked about, and choice 1 leaves that text out', async (_, command) => {
    const { one, archive } = await copied();
    one.git(...command(archive));
    expect(await one.project.archive('mine')).toBeRefused('base-unclear');
    const settled = await one.project.rebase('mine', { resolve: [{ requirement: 'Borrow', base: 1 }] });
    expect(codesOf(settled, 'warning')).toEqual([]);
    expect(unwrap(await one.project.planArchive('mine')).diff).not.toContain('ten books');
  });

  test('gets a choice 1 with no conflict where that text was amended', async () => {
    const one = await member(scratchRepository(filesWith({ ten: edit({ statement }) })));
    const root = one.git('rev-parse', 'HEAD');
    unwrap(await one.project.archive('ten'));
    one.commit();
    unwrap(await one.project.createChange('mine'));
    one.put(change('mine', edit({ statement, ...MINE })));
    one.commit();
    const mine = one.git('rev-parse', 'HEAD');
    one.git('reset', '--hard', root);
    const nine = { statement: statement.replace('ten', 'nine') };
    one.put(change('ten', edit(nine)));
    unwrap(await one.project.archive('ten'));
    one.commit();
    one.git('cherry-pick', mine);
    const { project } = await cloneOf(one);
    expect(await project.archive('mine')).toBeRefused('base-unclear');
    unwrap(await project.rebase('mine', { resolve: [{ requirement: 'Borrow', base: 1 }] }));
    const { diff } = unwrap(await project.planArchive('mine'));
    expect([diff.includes(MINE.Taken), diff.includes('ten books')]).toEqual([true, false]);
  });

  test('is asked about in a shallow clone', async () => {
    const { one, archive } = await copied();
    one.git('revert', '--no-edit', archive);
    const clone = scratchAt(`${one.folder}-shallow`);
    clone.git('clone', '-q', '--depth', '1', `file://${one.folder}`, '.');
    expect(await (await member(clone)).project.archive('mine')).toBeRefused('base-unclear');
  });
});

describe("another tool's entry, after an archive that it may not have seen", () => {
  const steps = (...items) => `It SHALL go in this order:\n\n${items.join('\n')}\n${SCENARIO}`;
  const OLD = steps('- Charge the card', '- Check the stock');
  async function after(body, entry) {
    const project = world({}, { [SPEC]: spec(OLD) });
    await start(project, 'theirs', delta(body));
    await project.archiveAll('theirs');
    const metadata = 'schema: spec-driven\ncreated: 2026-01-15\nretire_capabilities: true\n';
    project.fs.put({ ...change('mine', entry), 'openspec/changes/mine/.openspec.yaml': metadata });
    return project;
  }

  test.each([
    ['order', steps('- Check the stock', '- Charge the card')],
    ['nesting', steps('- Charge the card', '  - Check the stock')],
  ])('does not put back the %s', async (_, body) => {
    const project = await after(body, delta(OLD.replace('lent', 'handed over')));
    expect(await project.archive('mine')).toBeRefused('stale-text');
    unwrap(await project.rebase('mine', { resolve: [{ requirement: 'Borrow', base: 1 }] }));
    await project.archiveAll('mine');
    expect(project.text()).toBe(spec(body.replace('lent', 'handed over')));
  });

  test('does not remove an edit of the same day', async () => {
    const project = await after(OLD.replace('card', 'account'), { removed: ['Borrow'] });
    expect(await project.archive('mine')).toBeRefused('stale-text');
  });

  test('is given a fix that settles its conflict too', async () => {
    const project = await after(OLD.replace('card', 'account'), delta(OLD.replace('card', 'wallet')));
    const { fix } = (await project.archive('mine')).diagnostics.find(({ code }) => code === 'stale-text');
    expect(await project.rebase('mine', { resolve: JSON.parse(/\[.*\]/.exec(fix)[0]) })).toBeOk();
  });
});

test('a removal says so where its requirement has been renamed and edited by hand', async () => {
  const project = world();
  await start(project, 'mine', { removed: ['Return'] });
  project.git.commit();
  project.fs.put({ [SPEC]: buildSpec(['Borrow', 'Bring back']) });
  expect(await project.archive('mine')).toReport('already-applied');
});

test.each([
  ['adds', ['| Item | Fee | Days |', '| - | - | - |', '| Book | 0 | 14 |']],
  ['swaps', ['| Days | Item |', '| - | - |', '| 14 | Book |']],
])('a new row conflicts with an edit that %s a column', (_, rows) => {
  const table = (lines) => `It SHALL lend these:\n\n${lines.join('\n')}\n${SCENARIO}`;
  const base = ['| Item | Days |', '| - | - |', '| Book | 14 |'];
  const merged = mergeSpec(spec(table(rows)), delta(table([...base, '| Game | 3 |'])), { base: spec(table(base)) });
  expect(merged).toBeRefused('conflict');
});

test('an AND that becomes the THEN of a new scenario is not lost', () => {
  const [before, own] = [`It SHALL lend.\n${SCENARIO}`, '\n#### Scenario: Due\n- **WHEN** it is lent\n'];
  const old = spec(`${before}- **AND** the date is shown\n`);
  expect(mergeSpec(old, delta(`${before}${own}- **THEN** the date is shown\n`))).toBeOk();
  expect(mergeSpec(old, delta(`${before}${own}- **THEN** a bell rings\n`))).toBeRefused('text-dropped');
});

test.each([
  ['takes one side', () => specWith({ statement }), ['archive-lost']],
  ['keeps both', () => specWith({ statement, ...MINE }), []],
])('a git merge of two archives that %s', async (_, settled, codes) => {
  const one = await member(scratchRepository(filesWith()));
  const two = await cloneOf(one);
  for (const [who, id, parts] of [
    [one, 'ten', { statement }],
    [two, 'mine', MINE],
  ]) {
    who.put(change(id, edit(parts)));
    unwrap(await who.project.archive(id));
    who.commit();
  }
  bringIn(two, one);
  two.put({ [SPEC]: settled() });
  const lost = async () => codesOf(await two.project.validate(), 'warning').filter((code) => code === 'archive-lost');
  expect(await lost()).toEqual(codes);
  unwrap(await two.project.unarchive('mine'));
  expect(unwrap(await two.project.planArchive('mine')).diff).toContain(MINE.Taken);
  unwrap(await two.project.archive('mine'));
  expect(await lost()).toEqual([]);
});
