// The search for the commit that a proof was fresh on.

import { unwrap } from 'specrail';
import { expect, test, vi } from 'vitest';
import { loadWithState } from '../../packages/core/src/changes/load-state.ts';
import { markWork } from '../../packages/core/src/changes/work/own-work.ts';
import { compareWith } from '../../packages/core/src/gate/comparison.ts';
import { tipOf } from '../../packages/core/src/gate/own-work.ts';
import { environmentOf } from '../../packages/core/src/store/environment.ts';
import { read } from '../../packages/core/src/store/session.ts';
import { branched, edit, proposed } from './world.ts';

test('each mark is sought once, and two marks of one source keep their own commits', async () => {
  const project = branched();
  edit(project, 'src/app.js', 'one', 'two');
  const first = project.git.commit();
  await proposed(project, 'demo', { added: ['Renew'] });
  const second = project.git.commit();
  const search = async (session) => {
    const [comparison, change] = [await compareWith(session, 'main'), await loadWithState(session, 'demo')];
    const mark = await markWork(session, change);
    const resolve = vi.spyOn(project.git, 'resolve');
    const tips = [];
    for (const commit of [first, second, first]) tips.push(await tipOf(comparison, change, { ...mark, commit }));
    return { tips, sought: resolve.mock.calls.flat() };
  };
  expect(unwrap(await read(environmentOf(project), search))).toEqual({
    tips: [first, second, first],
    sought: [first, second],
  });
});
