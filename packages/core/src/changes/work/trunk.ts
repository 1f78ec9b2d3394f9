// Finds the trunk, and the commits with which a change's work reached it.

import { byCodeUnit } from '../../base/paths.ts';
import { configOf } from '../../config/read-config.ts';
import { askGit, repositoryWithHead } from '../../store/repository.ts';
import type { Session } from '../../store/session.ts';
import { logFiles } from '../../store/shared-log.ts';
import type { ChangeWithState } from '../load-state.ts';
import type { Work } from '../rules/work-mark.ts';
import { logToRead } from '../stored/logs.ts';
import { requireSource } from './source.ts';
import { type Checkout, checkoutOf, diffOf, digestOf, pathsFrom } from './work-diff.ts';

const DEFAULT_BRANCH = 'origin/HEAD';

/** The names that the trunk may go by. */
export async function trunkNames(session: Session): Promise<string[]> {
  const { trunk } = await configOf(session);
  return trunk ? [`origin/${trunk}`, trunk] : [DEFAULT_BRANCH, 'origin/main', 'origin/master', 'main', 'master'];
}

/** The newest commit that HEAD shares with the trunk. The branch that holds the work is no trunk, whatever its name. */
export function trunkBase(
  { session, git, head }: Pick<Checkout, 'session' | 'git' | 'head'>,
  own: string | null,
): Promise<string | null> {
  return session.once(`trunk base beside ${own}`, async () => {
    const names = (await trunkNames(session)).filter((name) => name !== own);
    const tips = await Promise.all(names.map((name) => git.resolve(name)));
    // A clone of someone's checkout takes the branch that they were on for the default one.
    const isRivalled = names[0] === DEFAULT_BRANCH && tips[0] && tips.slice(1).some(Boolean);
    if (isRivalled && (await git.worktree?.())?.defaultBranch === own) tips.shift();
    let newest: string | null = null;
    for (const tip of new Set(tips)) {
      const base: string | null = tip === head ? head : tip && (await git.mergeBase(head, tip));
      if (base && base !== newest && (!newest || (await git.mergeBase(newest, base)) === newest)) newest = base;
    }
    return newest;
  });
}

/** Two commits of the trunk, between which it gained a change's work and nothing else. */
export interface Landing {
  base: string;
  tip: string;
}

const [MOST_TIPS, MOST_BASES] = [3, 20];

/** Gives the commit of the trunk's own line that took in another: that itself, or the merge of its whole branch. */
async function takingIn({ git, head }: Checkout, since: ReadonlySet<string>): Promise<(id: string) => Promise<string>> {
  const line: string[] = [];
  for (let id: string | null = head; id !== null && since.has(id); id = await git.resolve(`${id}^`)) line.push(id);
  return async (id) => {
    if (line.includes(id)) return id;
    let [has, lacks] = [0, line.length];
    while (lacks - has > 1) {
      const middle = (has + lacks) >> 1;
      if ((await git.mergeBase(id, line[middle] as string)) === id) has = middle;
      else lacks = middle;
    }
    return line[has] as string;
  };
}

/** Where the trunk has gained this very diff, by a merge, a rebase or a squash. */
export function landingOf(checkout: Checkout, { folder }: ChangeWithState, work: Work): Promise<Landing | null> {
  const { session, git, head } = checkout;
  return session.once(`landing of ${work.digest} ${work.base}`, async () => {
    if (!(await git.resolve(work.base))) return null;
    const since = (await git.commits(work.base, head)).map(({ id }) => id);
    const log = await logToRead(session, folder, 'state');
    const logged = log ? await git.history((await logFiles(session, log)).slice(-MOST_TIPS), 1) : new Map();
    // The work was most likely committed with its record, or first.
    const likely = [...[...logged.values()].flat().map(({ commit }) => commit), ...since.slice(-MOST_TIPS)];
    const takerOf = await takingIn(checkout, new Set(since));
    for (const tip of new Set(await Promise.all(likely.filter((id) => since.includes(id)).map(takerOf)))) {
      const older = (await git.commits(work.base, tip)).slice(1, MOST_BASES).map(({ id }) => id);
      for (const base of new Set([(await git.resolve(`${tip}^`)) ?? work.base, work.base, ...older])) {
        const fits = (await pathsFrom(checkout, base, tip)).length === work.files;
        if (fits && digestOf(checkout, await diffOf(checkout, base, tip)) === work.digest) return { base, tip };
      }
    }
    return null;
  });
}

/** The change's own work as it was last approved, or else checked. */
export function lastWork({ record }: ChangeWithState): Work | undefined {
  const given = Object.values(record?.approvals ?? {}).filter(({ source }) => source?.work?.files);
  return given.toSorted((a, b) => byCodeUnit(a.at, b.at)).at(-1)?.source?.work ?? record?.work;
}

/** What came before and after these commits is not the change's. */
export async function lastLanding(session: Session, change: ChangeWithState): Promise<Landing | null> {
  const work = lastWork(change);
  const checkout = work && (await checkoutOf(session, await requireSource(session, change)));
  return work && checkout ? landingOf(checkout, change, work) : null;
}

/** Whether the checkout has left the change's branch for the trunk, and that has the change's record. */
export async function isOnTrunk(session: Session, { folder }: ChangeWithState, own: string): Promise<boolean> {
  const { git, head, branch = null } = (await repositoryWithHead(session)) ?? {};
  if (!git || !head || branch === own) return false;
  const log = await logToRead(session, folder, 'state');
  const files = log ? await logFiles(session, log) : [];
  const answer = await askGit(async () => {
    if ((await trunkBase({ session, git, head }, own)) !== head && !(await trunkNames(session)).includes(branch ?? ''))
      return false;
    // A run of the checks here has begun a newer file.
    const texts = await git.readAt(files.map((path) => ({ commit: head, path })));
    return texts.length > 0 && texts.slice(0, Math.max(1, texts.length - 1)).every((text) => text !== null);
  });
  return answer.ok && answer.value;
}
