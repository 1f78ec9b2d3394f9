import { expect, test } from 'vitest';
import { rounds } from '../rounds.ts';
import { runLifetimes } from './lifetimes.mjs';
import { runTrials } from './trials.mjs';

/** The flows in which nothing can show which text the last author copied. */
const UNKNOWABLE = {
  library: /another clone|rebase, undoing|old block edited|copied afresh|rebase, amended|put back/,
  foreign: /rebase|squash|undoing|earlier edits|: in turn$/,
};

test.each(['library', 'foreign'])(
  'no spec ends silently wrong for %s authors',
  { timeout: 300_000 },
  async (author) => {
    const rows = Object.entries(await runTrials({ pairs: rounds(2), seed: 1, authors: [author] }));
    expect(rows.filter(([, row]) => row.silentlyWrong > 0)).toEqual([]);
    expect(rows.filter(([name, row]) => row.refusedNeedlessly > 0 && !UNKNOWABLE[author].test(name))).toEqual([]);
  },
);

test('syncs, archives and taking them back leave the right spec in two clones', { timeout: 300_000 }, async () => {
  const { calls, refused, wrong } = await runLifetimes({ seed: 1, specs: 8, rounds: 20 });
  expect(calls).toBeGreaterThan(50);
  expect([refused, wrong]).toEqual([[], []]);
});
