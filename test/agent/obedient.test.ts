import { existsSync } from 'node:fs';
import { unwrap } from 'specrail';
import { callTool } from 'specrail/adapters';
import { describe, expect, test, vi } from 'vitest';
import { scratchFolder } from '../../packages/adapters/src/git/scratch-repository.ts';
import { rounds } from '../rounds.ts';
import { JOBS, WORKFLOWS } from './jobs.mjs';
import { CHANGE, obey, titleOf } from './obedient.mjs';
import { inMemory, onDisk } from './worlds.mjs';

async function finished(story, world = inMemory(story)) {
  const run = await obey(world, story);
  expect(unwrap(await world.project.listChanges({ archived: true }))).toMatchObject([
    { id: expect.stringContaining(CHANGE) },
  ]);
  expect(await world.project.validate({ archived: true })).toBeOk();
  return { ...run, kinds: run.steps.map(({ kind }) => kind), world };
}

/** Plays a story again, until it has had a lapse at each of its steps from `first` on. Lapses in one run are some steps apart. */
async function forgetEach(story, steps, first = 0) {
  let left = [...steps.keys()].slice(first);
  while (left.length > 0) {
    const forgetAt = left.filter((place) => (place - left[0]) % rounds(2) === 0);
    const { forgotten } = await finished({ ...story, forgetAt });
    // A lapse can add a step or save one. The later ones then miss their places, and are played again.
    const missed = forgetAt.findIndex((place, i) => titleOf(forgotten[i]) !== titleOf(steps[place]));
    expect(missed).not.toBe(0);
    const played = missed < 0 ? forgetAt : forgetAt.slice(0, missed);
    left = left.filter((place) => !played.includes(place));
  }
}

describe.each(Object.entries(WORKFLOWS))('an obedient agent under %s', (name, story) => {
  // A trouble is played only where the workflow has the step at which it strikes.
  const hasWork = name !== 'research-first';
  const hasLoop = /superharness|subagents/.test(name);
  const hasReport = !/spec-driven|research/.test(name);

  test('reaches the archive, also when it loses its memory at each step in turn', async () => {
    const { steps, kinds } = await finished(story);
    expect({
      hasWork: kinds.some((kind) => /task|dispatch/.test(kind)),
      hasLoop: kinds.includes('dispatch'),
      hasReport: steps.some(({ path }) => /review|report/.test(path ?? '')),
    }).toEqual({ hasWork, hasLoop, hasReport });
    await forgetEach(story, steps);
  });

  if (hasWork)
    test('mends a failed check', async () => {
      const { steps, kinds } = await finished({ ...story, troubles: ['check'] });
      const early = steps.slice(0, kinds.indexOf('mend'));
      expect(kinds).toContain('mend');
      expect(early.filter(({ job, artifact }) => /final-review|^(?:code-)?review/.test(job ?? artifact))).toEqual([]);
    });

  if (hasReport)
    test('is told what a failed review found, where it may mend that, and has it judged again', async () => {
      const { steps, kinds } = await finished({ ...story, troubles: ['report'] });
      const at = kinds.indexOf('mend');
      expect(JSON.stringify(steps[at].unmet)).toContain('the header is lost');
      const judge = ({ path }) => /review|report/.test(path ?? '');
      expect(steps.slice(at).find(judge)?.role).toBe(steps.find(judge).role);
      for (const place of [at - 1, at, at + 1]) await finished({ ...story, troubles: ['report'], forgetAt: [place] });
    });

  if (hasLoop)
    test('takes a finding of the task loop round', async () => {
      const { steps } = await finished({ ...story, troubles: ['finding'] });
      expect(steps.map(({ job }) => job)).toEqual(expect.arrayContaining(['fixer', 're-review', 'final-review']));
    });

  if (hasWork && !story.keepsSpecs)
    test('follows a requirement that changes late', async () => {
      const { world, steps } = await finished({ ...story, troubles: ['requirement'] });
      if (name !== 'superharness')
        expect(unwrap(await world.project.showSpec('export')).requirements[0].text).toContain('JSON');
      expect(steps.some(({ question }) => question?.includes('JSON'))).toBe(hasReport);
    });
});

test('an obedient agent mends a QA issue, and has that reviewed, whenever it loses its memory', async () => {
  const story = { ...WORKFLOWS.superharness, hasQa: true };
  const { steps, kinds } = await finished(story);
  const at = kinds.indexOf('mend');
  expect(steps[at].call).toMatchObject({ tool: 'qa', input: { issue: 'q1' } });
  expect(steps.slice(at).map(({ job, artifact }) => job ?? artifact)).toEqual(
    expect.arrayContaining(['final-review', 'review']),
  );
  await forgetEach(story, steps, at);
});

describe('in a real repository', () => {
  const comet = WORKFLOWS['comet-full with subagents'];

  test.each([
    ['comet-full', { ...comet, choices: { ...comet.choices, isolation: 'worktree' } }],
    ['superharness', { ...WORKFLOWS.superharness, choices: { kind: 'worktree' }, forgetAt: [9] }],
  ])('%s goes through a worktree, and is merged', async (_, story) => {
    const folder = scratchFolder();
    const { steps } = await finished(story, await onDisk(folder, story));
    const worktree = steps.findLast((step) => step.folder).folder;
    expect(existsSync(`${folder}/${worktree}`)).toBe(false);
  });

  test('the main checkout points to the worktree, and keeps the agent out of its own source', async () => {
    const story = { ...comet, choices: { ...comet.choices, isolation: 'worktree' } };
    const world = await onDisk(scratchFolder(), story);
    await obey(world, { ...story, until: 'dispatch' });
    const folder = `.worktrees/${CHANGE}`;
    expect(unwrap(await world.project.resume()).text).toContain(`in the worktree ${folder}`);
    expect((await world.call('status', {})).value.changes).toMatchObject([{ worktree: folder }]);
    expect(unwrap(await world.project.roleContext('implement')).text).toContain(folder);
    expect((await world.project.canWrite('src/a.js')).diagnostics[0].fix).toContain(`Write ${folder}/src/a.js`);
  });

  test('the user is not asked for a merge that the gates refuse', async () => {
    const world = await onDisk(scratchFolder(), comet);
    await obey(world, { ...comet, until: 'dispatch' });
    world.commit();
    const approve = vi.fn(() => true);
    const merged = await callTool(world.project, 'workspace', { change: CHANGE, action: 'merge' }, { approve });
    expect(merged).toBeRefused('workspace-gates');
    expect(approve).not.toHaveBeenCalled();
  });

  test('a branch that is left after the archive is unfinished, until the user has chosen', async () => {
    const world = await onDisk(scratchFolder(), comet);
    await obey(world, { ...comet, until: 'archive' });
    unwrap(await world.call('archive', { change: CHANGE }));
    expect(unwrap(await world.project.resume()).ids).toEqual([CHANGE]);
    unwrap(await world.call('workspace', { change: CHANGE, action: 'keep' }));
    expect(unwrap(await world.project.resume()).ids).toEqual([]);
  });

  test.each([
    ['A hotfix of two tasks', 12, 12_000],
    ['`comet-full`, with four tasks in the loop', 45, 40_000],
  ])('%s takes at most %i calls and %i bytes', async (job, calls, bytes) => {
    const { log } = await finished(JOBS[job], await onDisk(scratchFolder(), JOBS[job]));
    expect(log.length).toBeLessThanOrEqual(calls);
    expect(log.reduce((sum, one) => sum + one.bytes, 0)).toBeLessThanOrEqual(bytes);
  });
});
