import { unwrap } from 'specrail';
import { callTool } from 'specrail/adapters';
import { describe, expect, test } from 'vitest';
import { scratchAt, scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { BORROW, change, edit, filesWith, land, SPEC, specWith, start, TEN, textOf, world } from '../specs/world.ts';
import { member } from '../stored/team.ts';

const MINE = { Taken: 'a place in the queue is offered' };
const andThen = (...steps) => ({ Free: ['the loan starts', ...steps].join('\n- **AND** ') });
const [RECEIPT, MAIL] = ['a receipt prints', 'the member gets mail'];
const only = (code, { diagnostics }) => diagnostics.filter((one) => one.code === code);

describe("another tool's archive", () => {
  const folderOf = (id) => `openspec/changes/archive/2026-01-15-${id}`;
  /** Pastes the block whole, as the OpenSpec CLI does. */
  function paste(project, id, parts, { created, more = '' } = {}) {
    project.fs.put({
      [`${folderOf(id)}/.openspec.yaml`]: `schema: spec-driven\n${created ? `created: ${created}\n` : ''}`,
      [`${folderOf(id)}/specs/loans/spec.md`]: textOf(edit(parts)) + more,
      [SPEC]: specWith(parts),
    });
  }
  const lost = async (project, options) => only('archive-lost', await project.validate(options));
  const FIRST = {
    ours: (project, parts) => land(project, 'first', edit(parts)),
    'committed apart': (project, parts) => {
      paste(project, 'first', parts);
      project.git.commit();
    },
    'committed together': (project, parts) => paste(project, 'first', parts),
  };

  describe.each(Object.keys(FIRST))('after an archive that is %s', (how) => {
    async function after(first, second, options) {
      const project = world();
      project.git.commit();
      await FIRST[how](project, first);
      paste(project, 'second', second, options);
      return project;
    }

    test.each([
      ['brings old text back', TEN, MINE, /first.*second.*\n- .*ten books.\n\+ .*five books.$/],
      ['lacks a step', andThen(RECEIPT), MINE, /receipt prints$/],
      ['has its own step there', andThen(RECEIPT), andThen(MAIL), /receipt prints$/],
      ['lacks a scenario', { Lost: 'a fee is due' }, MINE, /Scenario: Lost/],
    ])('is named where it %s, until its delta says that this is meant', async (_, first, second, message) => {
      const project = await after(first, second);
      expect(await lost(project)).toMatchObject([{ message: expect.stringMatching(message), file: SPEC }]);
      project.git.commit();
      for (const options of [{ archived: true }, { change: 'first' }, { change: 'second' }])
        expect(await lost(project, options)).toHaveLength(1);
      const [, requirement, entry] = /as "(.*)" with "(.*)" below/.exec((await lost(project))[0].fix);
      paste(project, 'second', second, { more: `\n## DROPPED\n${requirement}\n  ${entry}\n` });
      expect(await lost(project)).toEqual([]);
    });

    test.each([
      ['holds that edit', { ...TEN, ...MINE }],
      ['rewords it', { statement: 'A member SHALL borrow up to twelve books.' }],
    ])('is not named where it %s', async (_, second) => {
      expect(await lost(await after(TEN, second))).toEqual([]);
    });

    test('is named until the edit is made again', async () => {
      const project = await after(TEN, MINE);
      project.git.commit();
      await land(project, 'other', edit({ ...MINE, ...andThen(MAIL) }));
      expect(await lost(project)).toHaveLength(1);
      await land(project, 'again', edit({ ...TEN, ...MINE, ...andThen(MAIL) }));
      expect(await lost(project)).toEqual([]);
    });
  });

  test('may delete a step if its change began on a later day', async () => {
    const project = world();
    await land(project, 'first', edit(andThen(RECEIPT)));
    paste(project, 'second', MINE, { created: '2026-02-01' });
    expect(await lost(project)).toEqual([]);
  });

  test('is named for a rewording that the record saw written before the edit', async () => {
    const eight = { statement: 'A member SHALL borrow up to eight books.' };
    const project = world({ second: edit(eight) });
    await land(project, 'first', edit(TEN));
    await project.fs.rename('openspec/changes/second', 'trash');
    paste(project, 'second', eight, { created: '2026-01-15' });
    expect(await lost(project)).toHaveLength(1);
  });
});

describe('a block with its own step where the last change added one', () => {
  async function after(begin) {
    const project = world();
    await land(project, 'first', edit(andThen(RECEIPT)));
    await begin(project);
    return project;
  }

  test("warns the host, and needs the user's yes from an agent", async () => {
    const project = await after((one) => start(one, 'mine', edit(andThen(MAIL))));
    expect(only('text-restored', await project.validate({ change: 'mine' }))).toMatchObject([
      { message: expect.stringMatching(/"first" added:\n- .*receipt prints$/) },
    ]);
    const call = (name, action, options) => callTool(project.own, name, { action, change: 'mine' }, options);
    expect(await call('archive', 'archive')).toBeRefused('stale-text');
    expect(await call('repair', 'recordBase')).toBeRefused('undo-not-allowed');
    unwrap(await call('repair', 'recordBase', { approve: () => true }));
    unwrap(await call('archive', 'archive'));
  });

  test.each([
    ['keeps both', false, edit(andThen(RECEIPT, MAIL))],
    ['only rewords it', false, edit(andThen('a slip prints'))],
    [
      'names it as dropped',
      false,
      `${textOf(edit(andThen(MAIL)))}\n## DROPPED\n- Requirement: Borrow\n  - Text: **AND** a receipt\n`,
    ],
    ['was begun by modify', true, edit(andThen(MAIL))],
  ])('raises no question if it %s', async (_, isCopy, delta) => {
    const project = await after(async (one) => {
      unwrap(await one.createChange('mine'));
      if (isCopy) unwrap(await one.modify('mine', BORROW));
      one.rewrite('mine', delta);
    });
    expect(await project.archive('mine', { by: 'agent' })).toBeOk();
  });
});

describe("another tool's stale block in a shallow clone", () => {
  async function cloned(files) {
    const one = await member(scratchRepository({ ...filesWith({ ten: edit(TEN) }), ...files }));
    unwrap(await one.project.archive('ten'));
    one.put(change('mine', edit(MINE)));
    one.commit();
    const clone = scratchAt(`${one.folder}-shallow`);
    clone.git('clone', '-q', '--depth', '1', `file://${one.folder}`, '.');
    const { project } = await member(clone);
    const [{ fix }] = only('stale-text', await project.archive('mine'));
    const input = { action: 'rebase', change: 'mine', resolve: JSON.parse(/\[.*\]/.exec(fix)[0]) };
    return { project, fix, chosen: await callTool(project, 'repair', input) };
  }

  test('lets an agent take choice 1, which keeps the recorded edit', async () => {
    const { project, chosen } = await cloned();
    expect(chosen).toBeOk();
    expect(chosen).toReport('history-shallow');
    const { diff } = unwrap(await project.planArchive('mine'));
    expect([diff.includes(MINE.Taken), diff.includes('five')]).toEqual([true, false]);
  });

  test("leaves it to the user where another tool's archive made an edit that the clone hides", async () => {
    const { fix, chosen } = await cloned({
      'openspec/changes/archive/2026-01-02-old/specs/loans/spec.md': textOf(edit()),
    });
    expect(fix).toMatch(/^To keep them, call modify.*user's decision to call rebase/);
    expect(chosen).toBeRefused('undo-not-allowed');
    expect(chosen.diagnostics[0].message).toContain('may undo an edit');
  });
});
