// Plays authors' edits of one requirement through real git, and judges the spec that the last archive leaves.

import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { applied, collide, contradict, generator } from './edits.mjs';
import { specOf, Team } from './team.mjs';

/** `a` and `b` are made on `base`. `next` follows `a`, and `last` follows `next`. `again` and `shared` touch neither `b` nor each other. */
function makeTrials(count, seed) {
  const { requirement, edit } = generator(seed);
  return Array.from({ length: count }, () => {
    const base = requirement();
    const [a, b] = [edit(base, { isVisible: true }), edit(base)];
    const next = edit(applied(base, a));
    const last = edit(applied(base, a, next));
    const again = edit(applied(base, b), { apart: b });
    const shared = edit(base, { apart: joined(a, b), isVisible: true });
    return { base, a, b, next, last, again, shared };
  });
}

const joined = (...edits) => new Map(edits.flatMap((edit) => [...edit]));

// Each of these gives the text that an author copied, and the edit.
const first = ({ base, a }) => [base, a];
const second = ({ base, b }) => [base, b];
const secondAgain = ({ base, b, again }) => [base, joined(b, again)];
const following = ({ base, a, next }) => [applied(base, a), next];
const third = ({ base, a, next, last }) => [applied(base, a, next), last];
const withShared = (work) => (trial) => [trial.base, joined(trial.shared, work(trial)[1])];

async function diverge(team, { own = second, theirs = [first], ticks } = {}) {
  team.git('checkout', '-qb', 'side');
  await team.propose('b', own, { ticks });
  team.git('checkout', '-q', 'main');
  for (const [i, work] of theirs.entries()) await team.land('acd'[i], work);
}

async function rebase(team, options) {
  await diverge(team, options);
  team.git('rebase', '-q', 'main', 'side');
}

async function beginStale(team) {
  team.git('branch', 'side');
  await team.land('a', first);
  team.git('checkout', '-q', 'side');
  await team.propose('b', second);
  team.git('rebase', '-q', 'main');
}

const then = (play, finish) => async (team) => {
  await play(team);
  await finish(team);
};
const shallow = (play) => then(play, (team) => team.cloneShallow());
const rewritten =
  (work, ...flags) =>
  (team) => {
    team.rewrite('b', work);
    team.commit(...flags);
  };
const inTurn = (work, earlier = [first]) => ({
  own: work,
  theirs: [],
  async play(team) {
    for (const [i, done] of earlier.entries()) await team.land('acd'[i], done);
    await team.propose('b', work);
  },
});

/** Only the library has these calls. */
const callRebase = (team) => team.each('b', (project, id) => project.rebase(id, { resolve: KEEP_SPEC }));
const KEEP_SPEC = [{ requirement: 'Rule', take: 'current' }];
const callModify = (team) =>
  team.each('b', (project, id) => project.modify(id, { capability: `c${id.slice(1)}`, requirement: 'Rule' }));
const afterReset = (reset, finish, more) => ({
  ...more,
  isLibraryOnly: true,
  async play(team) {
    await team.propose('b', second, { ticks: false });
    await team.land('a', first);
    await reset(team);
    await finish(team);
  },
});
const restore = (team) => team.git('restore', 'openspec/changes');

/** The block comes from `modify`, and no later call notes the edit. */
async function modifyAndRebase(team) {
  team.git('checkout', '-qb', 'side');
  await team.each('b', (project, id) => project.createChange(id));
  await callModify(team);
  team.write((_, i) => ({ [`changes/b${i}/tasks.md`]: '- [x] 1.1 Build it\n' }));
  rewritten(second)(team);
  team.git('checkout', '-q', 'main');
  await team.land('a', first);
  team.git('rebase', '-q', 'main', 'side');
}
const afterModify = (finish, more) => ({ ...more, isLibraryOnly: true, play: then(modifyAndRebase, finish) });
const undoing = ({ base, again }) => [base, again];

/** `own` is the work that is archived last, and `theirs` what landed after it was copied. */
const FLOWS = {
  'one branch': {
    play: then(
      (team) => team.propose('b', second),
      (team) => team.land('a', first),
    ),
  },
  merge: { play: then(diverge, (team) => team.git('merge', '-q', '--no-edit', 'side')) },
  rebase: { play: rebase },
  squash: {
    play: then(
      then(diverge, (team) => team.git('merge', '-q', '--squash', 'side')),
      (team) => team.commit(),
    ),
  },
  'rebase, shallow clone': { play: shallow(rebase) },
  'rebase, begun on a stale checkout': { play: beginStale },
  'rebase, stale and shallow': { play: shallow(beginStale) },
  'rebase, no later write': { play: (team) => rebase(team, { ticks: false }) },
  'rebase, old block edited': { own: secondAgain, play: then(rebase, rewritten(secondAgain)) },
  'rebase, block copied afresh': { own: following, theirs: [], play: then(rebase, rewritten(following)) },
  'rebase, amended commit': { own: secondAgain, play: then(rebase, rewritten(secondAgain, '--amend')) },
  'rebase, several earlier edits': {
    theirs: [first, following, third],
    play: (team) => rebase(team, { theirs: [first, following, third] }),
  },
  'rebase, one same edit': {
    own: withShared(second),
    theirs: [withShared(first)],
    play: (team) => rebase(team, { own: withShared(second), theirs: [withShared(first)] }),
  },
  'amended commit, then merge': {
    own: secondAgain,
    async play(team) {
      await diverge(team);
      team.git('checkout', '-q', 'side');
      rewritten(secondAgain, '--amend')(team);
      team.git('merge', '-q', '--no-edit', 'main');
    },
  },
  'reverted archive, archived again': {
    theirs: [],
    play: then(
      (team) => team.land('b', second),
      (team) => team.git('revert', '--no-edit', 'HEAD'),
    ),
  },
  'reverted archive, then in turn': {
    theirs: [],
    async play(team) {
      await team.land('a', first);
      team.git('revert', '--no-edit', 'HEAD');
      await team.propose('b', second);
    },
  },
  'sync, then an edit': {
    own: secondAgain,
    theirs: [],
    async play(team) {
      await team.propose('b', second);
      await team.sync('b', second);
      rewritten(secondAgain)(team);
    },
  },
  'base reset by rebase, delta put back': afterReset(callRebase, restore),
  'base reset by modify, delta put back': afterReset(callModify, (team) => team.git('stash', '-q')),
  'base reset, delta put back and edited': afterReset(callRebase, rewritten(withShared(second)), {
    own: withShared(second),
  }),
  'base reset, new block edited': afterReset(callModify, rewritten(following), { own: following, theirs: [] }),
  'modify, rebase': afterModify(() => {}),
  'modify, rebase, block copied afresh': afterModify(rewritten(following, '--amend'), { own: following, theirs: [] }),
  'modify, rebase, undoing': afterModify(rewritten(undoing, '--amend'), { own: undoing, theirs: [] }),
  'modify, rebase, another clone': afterModify((team) => team.cloneShallow()),
  'in turn': inTurn(following),
  'in turn, several earlier edits': inTurn(third, [first, following]),
  'in turn, undoing': { ...inTurn(second), accept: ['scenario-dropped', 'text-dropped'] },
};

/** The order of what two authors added is free. */
const unitsIn = (text) =>
  text
    .split(/\n+|(?<=\.) /)
    .sort()
    .join('\n');

function judge({ own = second, theirs = [first] }, trial, isArchived, text) {
  const [copied, edit] = own(trial);
  const others = joined(...theirs.map((work) => work(trial)[1]));
  for (const [id, now] of others) if (now === null && !copied.has(id)) others.delete(id);
  const isConflict = contradict(edit, others);
  if (!isArchived) return isConflict || collide(copied, edit, others) ? 'conflicts' : 'refusedNeedlessly';
  return !isConflict && unitsIn(text) === unitsIn(specOf(applied(copied, others, edit))) ? 'right' : 'silentlyWrong';
}

/** Counts the verdicts by author and flow. `onTrial` hears of each that is not right. */
export async function runTrials({ pairs, seed, authors = ['library', 'foreign'], only = /./, onTrial }) {
  const scratch = fs.mkdtempSync(join(tmpdir(), 'specrail-team-'));
  const trials = makeTrials(pairs, seed);
  const table = {};
  try {
    for (const author of authors)
      for (const [name, flow] of Object.entries(FLOWS)) {
        const label = `${author}: ${name}`;
        if (!only.test(label) || (flow.isLibraryOnly && author !== 'library')) continue;
        const team = new Team(fs.mkdtempSync(join(scratch, 'repo-')), author, trials);
        await flow.play(team);
        const project = await team.open();
        table[label] = { right: 0, conflicts: 0, refusedNeedlessly: 0, silentlyWrong: 0 };
        for (const [i, trial] of trials.entries()) {
          const { ok, diagnostics } = await project.archive(`b${i}`, { accept: flow.accept ?? [] });
          const text = fs.readFileSync(join(team.root, `openspec/specs/c${i}/spec.md`), 'utf8');
          const verdict = judge(flow, trial, ok, text);
          table[label][verdict]++;
          if (verdict !== 'right') onTrial?.({ label, verdict, trial, diagnostics, text });
        }
      }
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
  return table;
}
