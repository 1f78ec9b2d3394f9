import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from 'specrail';
import { describe, expect, test } from 'vitest';
import { scratchRepository } from '../../packages/adapters/src/git/scratch-repository.ts';
import { member } from '../stored/team.ts';
import { BORROW, change, choose, edit, filesWith, SPEC, specWith, TEN } from './world.ts';

const MINE = { Taken: 'a place in the queue is offered' };

async function checkout() {
  const self = await member(scratchRepository(filesWith()));
  return {
    ...self,
    text: () => readFileSync(join(self.folder, SPEC), 'utf8'),
    async land(id, parts) {
      unwrap(await self.project.createChange(id));
      self.put(change(id, edit(parts)));
      unwrap(await self.project.archive(id));
      self.commit();
    },
  };
}

describe('a block that was committed on an edit which the release branch lacks', () => {
  async function pickedToRelease(begin) {
    const repo = await checkout();
    repo.git('branch', 'release');
    unwrap(await repo.project.createChange('mine'));
    const created = repo.commit();
    await repo.land('ten', TEN);
    await begin(repo.project);
    repo.put(change('mine', edit({ ...TEN, ...MINE })));
    const written = repo.commit();
    repo.git('switch', '--quiet', 'release');
    repo.git('cherry-pick', created, written);
    return repo;
  }

  test('does not bring that edit along unasked, where it was copied by hand', async () => {
    const { project, text } = await pickedToRelease(() => undefined);
    expect(await project.archive('mine')).toBeRefused('base-unclear');
    unwrap(await choose(project, 'mine', 1));
    unwrap(await project.archive('mine'));
    expect(text()).toBe(specWith(MINE));
  });

  test('brings only its own edit, where modify began it', async () => {
    const { project, text } = await pickedToRelease((one) => one.modify('mine', BORROW));
    unwrap(await project.archive('mine'));
    expect(text()).toBe(specWith(MINE));
  });
});

test.each(['merge', 'rebase'])(
  'a change that one branch archived and another edited and synced is archived again after a %s',
  async (how) => {
    const repo = await checkout();
    const { project, git, put, commit, text } = repo;
    unwrap(await project.createChange('mine'));
    put(change('mine', edit(TEN)));
    unwrap(await project.tick('mine', '1.1'));
    commit();
    git('switch', '--quiet', '--create', 'other');
    put(change('mine', edit({ ...TEN, ...MINE })));
    unwrap(await project.sync('mine'));
    commit();
    git('switch', '--quiet', 'main');
    unwrap(await project.archive('mine'));
    commit();
    git(how, '--quiet', 'other');
    unwrap(await project.unarchive('mine'));
    expect(text()).toBe(specWith());
    expect(await project.archive('mine')).toMatchObject({ ok: true, diagnostics: [] });
    expect(text()).toBe(specWith({ ...TEN, ...MINE }));
  },
);

describe('a change that began on main', () => {
  async function begun(onMain, name = 'Borrow') {
    const repo = await checkout();
    repo.git('branch', 'release');
    await repo.land('ten', TEN);
    repo.put(onMain);
    repo.commit();
    unwrap(await repo.project.createChange('mine'));
    unwrap(await repo.project.modify('mine', { ...BORROW, requirement: name }));
    repo.put(change('mine', edit({ ...TEN, ...MINE, name })));
    repo.commit();
    repo.git('switch', '--quiet', 'release');
    return repo;
  }

  test.each([true, false])('is asked about where only its folder was copied (committed: %s)', async (commits) => {
    const { project, git, commit, text } = await begun({});
    git('checkout', 'main', '--', 'openspec/changes/mine');
    if (commits) commit();
    expect(await project.archive('mine')).toBeRefused('base-unclear');
    unwrap(await choose(project, 'mine', 1));
    unwrap(await project.archive('mine'));
    expect(text()).toBe(specWith(MINE));
  });

  test('is asked about where its block goes back to the name that the release has', async () => {
    const { project, git, put } = await begun({ [SPEC]: specWith({ ...TEN, name: 'Lend' }) }, 'Lend');
    git('cherry-pick', 'main');
    put(change('mine', edit({ ...TEN, ...MINE })));
    expect(await project.archive('mine')).toBeRefused('base-unclear');
  });
});
