import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { callTool } from 'specrail/adapters';
import { buildSpec } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { bringIn, cloneOf, member } from '../stored/team.ts';
import { allCodesOf } from '../support.ts';
import { BORROW, borrow, change, edit, filesWith, land, SPEC, specWith, start, TEN, world } from './world.ts';

const reason = 'Not wanted.';
const hold = (count, name = 'Hold') => ({ name, statement: `A member SHALL hold ${count} titles.` });
const giveUp = (project, id, choice) => project.abandon(id, { reason, resolve: choice && [choice] });

async function synced(delta) {
  const project = world();
  await start(project, 'a', delta);
  unwrap(await project.sync('a'));
  return project;
}

describe.each([
  ['nothing', async () => ({ ok: true })],
  ['rebase', (project) => project.rebase('a')],
  ['modify', (project) => project.modify('a', { capability: 'loans', requirement: 'Hold' })],
])('an addition that another change has edited, after %s', (_, catchUp) => {
  async function edited() {
    const project = await synced({ added: [hold('two')] });
    await land(project, 'b', { modified: [hold('three')] });
    unwrap(await catchUp(project));
    return project;
  }

  test.each([
    ['current', buildSpec([borrow(), 'Return', hold('three')]), []],
    ['incoming', specWith(), ['edit-undone']],
  ])('is a conflict for abandon, which "%s" settles', async (take, text, warnings) => {
    const project = await edited();
    const refused = await giveUp(project, 'a');
    expect(refused).toBeRefused('conflict');
    expect(refused.diagnostics[0].message).toContain('by "b"');
    expect(refused.diagnostics[0].fix).toContain('call abandon with "resolve"');
    expect(allCodesOf(await giveUp(project, 'a', { requirement: 'Hold', take }))).toEqual(warnings);
    expect(project.text()).toBe(text);
  });

  test('is a conflict for unarchive', async () => {
    const project = await edited();
    await project.archiveAll('a');
    expect(await project.unarchive('a')).toBeRefused('conflict');
  });

  test.each(['current', 'incoming'])('is a conflict once the entry is deleted, which "%s" settles', async (take) => {
    const project = await edited();
    project.rewrite('a', { added: ['Renew'] });
    expect(await project.archive('a')).toBeRefused('conflict');
    unwrap(await project.rebase('a', { resolve: [{ requirement: 'Hold', take }] }));
    await project.archiveAll('a');
    expect(project.names().includes('Hold')).toBe(take === 'current');
  });
});

test.each([
  ['a rename of its addition', { added: ['Hold'] }, { renamed: { Hold: 'Keep' } }, 'Hold'],
  ['a new use of the name that it removed', { removed: ['Return'] }, { added: [hold('two', 'Return')] }, 'Return'],
])('abandon settles %s', async (_, own, other, requirement) => {
  for (const take of ['current', 'incoming']) {
    const project = await synced(own);
    await land(project, 'b', other);
    const before = project.text();
    expect(await giveUp(project, 'a')).toBeRefused('conflict');
    expect(await giveUp(project, 'a', { requirement: 'Other', take })).toBeRefused('requirement-missing');
    unwrap(await giveUp(project, 'a', { requirement, take }));
    expect(project.text()).toBe(take === 'current' ? before : specWith());
  }
});

describe.each([{}, { Taken: 'no' }])('a successor with the synced edit and %j', (own) => {
  test.each([1, 2])('makes abandon ask, also after a rebase, and choice %i counts', async (base) => {
    const project = await synced(edit(TEN));
    await land(project, 'b', edit({ ...TEN, ...own }));
    expect(await giveUp(project, 'a')).toBeRefused('base-unclear');
    unwrap(await project.rebase('a', { resolve: [{ ...BORROW, base: 1 }] }));
    expect(await giveUp(project, 'a')).toBeRefused('base-unclear');
    unwrap(await giveUp(project, 'a', { ...BORROW, base }));
    expect(project.text()).toBe(specWith({ ...(base === 2 && TEN), ...own }));
  });
});

test('a block that modify began is no successor', async () => {
  const project = await synced(edit(TEN));
  unwrap(await project.createChange('b'));
  unwrap(await project.modify('b', BORROW));
  project.rewrite('b', edit({ ...TEN, Taken: 'no' }));
  await project.archiveAll('b');
  unwrap(await giveUp(project, 'a'));
  expect(project.text()).toBe(specWith({ Taken: 'no' }));
});

test.each(['abandon', 'unarchive'])("the tool's %s undoes another's edit only with the user's yes", async (action) => {
  const project = await synced({ added: [hold('two')] });
  await land(project, 'b', { modified: [hold('three')] });
  if (action === 'unarchive') await project.archiveAll('a');
  const input = { action, change: 'a', reason, resolve: [{ requirement: 'Hold', take: 'incoming' }] };
  const approve = ({ approval }) => approval !== 'undo';
  expect((await callTool(project.own, 'change', input, { approve })).ok).toBe(false);
  expect(project.names()).toContain('Hold');
  unwrap(await callTool(project.own, 'change', input, { approve: () => true }));
  expect(project.text()).toBe(specWith());
});

test('an archived change is validated by its name, and its id is warned of on that day', async () => {
  const project = world();
  await land(project, 'a', edit(TEN));
  expect(await project.validate({ change: 'a' })).toBeOk();
  expect(await project.validate({ change: 'b' })).toBeRefused('change-unknown');
  expect(allCodesOf(await project.createChange('a'))).toEqual(['archive-exists']);
});

describe('one change on two branches', () => {
  async function joined(first, second, isSynced = true) {
    const one = await member(scratchRepository(filesWith()));
    unwrap(await one.project.createChange('a'));
    one.put(change('a', edit(TEN)));
    if (isSynced) unwrap(await one.project.sync('a'));
    one.commit();
    const two = await cloneOf(one);
    for (const [who, work] of [
      [one, first],
      [two, second],
    ]) {
      unwrap(await work(who));
      who.commit();
    }
    expect(bringIn(one, two)).toEqual([]);
    return { ...one, text: () => readFileSync(join(one.folder, SPEC), 'utf8') };
  }
  const syncing = (parts) => (who) => {
    who.put(change('a', edit({ ...TEN, ...parts })));
    return who.project.sync('a');
  };
  const abandoning = ({ project }) => giveUp(project, 'a');

  test.each([false, true])('is taken back whole where both synced it, with a rebase: %s', async (isRebased) => {
    const six = { statement: 'A member SHALL borrow up to six books.' };
    const { project, text } = await joined(syncing(six), syncing({ Taken: 'no' }));
    if (isRebased) unwrap(await project.rebase('a'));
    unwrap(await giveUp(project, 'a'));
    expect(text()).toBe(specWith());
  });

  test('is reported where one synced it and one gave it up', async () => {
    const { project } = await joined(abandoning, syncing({}), false);
    expect(allCodesOf(await project.validate())).toContain('abandoned-text');
  });

  test.each([true, false])('is reported where one archived it and one gave it up, synced: %s', async (isSynced) => {
    const { project, text } = await joined(abandoning, (who) => who.project.archive('a'), isSynced);
    expect(allCodesOf(await project.validate())).toContain('archive-lost');
    unwrap(await project.unarchive('a'));
    unwrap(await giveUp(project, 'a'));
    expect(text()).toBe(specWith());
    expect(allCodesOf(await project.validate())).not.toContain('archive-lost');
  });
});

test.each(['current', 'incoming'])('in a final phase, rebase settles the taking back for "%s"', async (take) => {
  const schema = {
    name: 'judged',
    extends: 'spec-driven',
    phases: [{ id: 'build' }, { id: 'rejected', final: true }],
    events: [{ id: 'reject', from: 'build', to: 'rejected' }],
  };
  const project = world({}, { 'openspec/schemas/judged/schema.yaml': JSON.stringify(schema) });
  unwrap(await project.createChange('a', { schema: 'judged' }));
  project.rewrite('a', { added: [hold('two')] });
  unwrap(await project.sync('a'));
  await land(project, 'b', { modified: [hold('three')] });
  unwrap(await project.rebase('a'));
  unwrap(await project.transition('a', 'reject'));
  expect(await project.archive('a')).toBeRefused('conflict');
  unwrap(await project.rebase('a', { resolve: [{ requirement: 'Hold', take }] }));
  await project.archiveAll('a');
  expect(project.names().includes('Hold')).toBe(take === 'current');
});
