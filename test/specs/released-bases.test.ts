import { unwrap } from 'specrail';
import { buildSpec } from 'specrail/testing';
import { expect, test } from 'vitest';
import states from './released-bases.json' with { type: 'json' };
import { borrow, edit, specWith, world } from './world.ts';

const SIX = 'A member SHALL borrow up to six books.';
const opened = (name) => world({}, states[name].files);

test.each([
  ['recorded', specWith({ statement: SIX, B: 'b' })],
  ['renamed', specWith({ name: 'Lend', statement: SIX, B: 'b' })],
  ['confirmed', specWith({ B: 'b' })],
  ['synced', buildSpec([borrow({ B: 'b' }), 'Renew'])],
  ['synced, then a sibling', buildSpec([borrow({ statement: SIX, B: 'b' }), 'Renew'])],
])('a change that release 0.1.0 left as "%s" is archived', async (name, spec) => {
  for (const call of [undefined, 'tick', 'sync', 'rebase']) {
    const project = opened(name);
    project.git.commit();
    project.git.makeShallow();
    if (call) unwrap(await (call === 'tick' ? project.tick('b', '1.1') : project[call]('b')));
    await project.archiveAll('b');
    expect(project.text(), call).toBe(spec);
  }
});

test('its record of a removal is a conflict that names the change', async () => {
  expect((await opened('removed').archive('b')).diagnostics[0].message).toContain('removed by "a"');
});

test('a block edited since its record is unclear', async () => {
  const project = opened('recorded');
  project.rewrite('b', edit({ B: 'better' }));
  expect(await project.archive('b')).toBeRefused('base-unclear');
});

test.each([
  ['synced', {}],
  ['synced, then a sibling', { statement: SIX }],
])('its sync is taken back: %s', async (name, kept) => {
  const project = opened(name);
  project.rewrite('b', { added: ['Pay'] });
  await project.archiveAll('b');
  expect(project.text()).toBe(buildSpec([borrow(kept), 'Return', 'Pay']));
});

test('its plan of an archive is stale', async () => {
  expect(await opened('planned').apply(states.planned.plan)).toBeRefused('plan-stale');
});
