// The gate in a project whose checks report their tests.

import { unwrap } from 'specrail';
import { buildRequirement } from 'specrail/testing';
import { describe, expect, test } from 'vitest';
import { begin, LOCKED, lockout, projectWith, SPEC, TESTS } from '../coverage/world.ts';
import { ARCHIVE, asMergeCommit, documents, edit, move, onMain, verdict } from './world.ts';

async function tested(tests) {
  const project = projectWith();
  project.git.checkout('work', { create: true });
  const change = await begin(project, lockout());
  project.fs.put({ 'src/lock.js': 'lock\n' });
  await change.run(tests);
  return change;
}

test.each(['active', 'archived'])(
  'the summary of an %s change has its tests, also on a merge commit',
  async (status) => {
    const { project, archive } = await tested({ [LOCKED]: 'passed' });
    if (status === 'archived') unwrap(await archive());
    await onMain(project, () => project.fs.put({ 'src/other.js': 'theirs\n' }));
    await asMergeCommit(project);
    const outcome = await project.gate({ base: 'main' });
    expect(unwrap(outcome).requirements).toMatchObject([{ scenarios: [{ scenario: LOCKED, status: 'passed' }] }]);
    expect(outcome.summary).toContain(`- \`${LOCKED}\` (added): passed.\n  - \`${LOCKED}\` passed\n`);
  },
);

test.each([
  [LOCKED, []],
  ['something else', ['archived-early', 'scenario-untested']],
])('a change of ours that another tool archived, with the test %j', async (name, expected) => {
  const { project } = await tested({ [name]: 'passed' });
  await move(project, 'openspec/changes/demo', `${ARCHIVE}/2026-01-15-demo`);
  edit(project, SPEC, /$/, `\n${buildRequirement(lockout().added[0])}`);
  expect(await verdict(project)).toEqual(expected);
});

test("another tool's own change is asked for no test", async () => {
  const project = projectWith();
  project.git.checkout('work', { create: true });
  project.fs.put(documents(`${ARCHIVE}/2026-01-15-theirs`, lockout()));
  await move(project, `${ARCHIVE}/2026-01-15-theirs/specs/loans`, `${ARCHIVE}/2026-01-15-theirs/specs/auth`);
  edit(project, SPEC, /$/, `\n${buildRequirement(lockout().added[0])}`);
  expect(await verdict(project)).toEqual([]);
});

describe('the test of a scenario that was archived earlier', () => {
  const OWN = `test('${LOCKED}', () => {});\n`;

  async function later(files) {
    const project = projectWith({ [TESTS]: OWN });
    const change = await begin(project, lockout());
    await change.run({ [LOCKED]: 'passed' });
    unwrap(await change.archive());
    project.git.commit();
    project.git.checkout('work', { create: true });
    project.fs.put(files);
    return project;
  }

  const lostIn = async (project) =>
    (await project.gate({ base: 'main' })).diagnostics.filter(({ code }) => code === 'test-lost');

  test.each([null, "test('something else', () => {});\n"])('is named when its file becomes %j', async (text) => {
    expect(await lostIn(await later({ [TESTS]: text }))).toMatchObject([
      { severity: 'warning', file: TESTS, message: `The test "${LOCKED}" of the scenario "${LOCKED}" is gone.` },
    ]);
  });

  test.each([{ [TESTS]: `${OWN}// more\n` }, { [TESTS]: null, 'test/lock.test.js': OWN }])(
    'is still there after %j',
    async (files) => {
      expect(await lostIn(await later(files))).toEqual([]);
    },
  );

  test('may go with its requirement', async () => {
    const project = await later({ [TESTS]: null });
    const change = await begin(project, { removed: ['Lockout'] }, 'unlock');
    expect(await lostIn(project)).toEqual([]);
    await change.run({ other: 'passed' });
    unwrap(await change.archive());
    expect(await lostIn(project)).toEqual([]);
  });
});
