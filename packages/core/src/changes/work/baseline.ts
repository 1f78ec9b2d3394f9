// Finds the commit at which a change began, and what the change has altered since.

import { limits } from '../../base/limits.ts';
import { isWithin } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, orRefuse, refuse } from '../../base/result.ts';
import { type StartNote, startShape } from '../../requirements/rules/bases/stored.ts';
import { askGit, type Repository, repository } from '../../store/repository.ts';
import { contentOf } from '../../store/rules/log-entries.ts';
import type { Session } from '../../store/session.ts';
import { readLog } from '../../store/shared-log.ts';
import { existingHome } from '../identity.ts';
import type { ChangeWithState } from '../load-state.ts';
import { METADATA_FILE } from '../rules/change-files.ts';
import { withEarlierWork } from './earlier-work.ts';
import { followTrail, isAllOwn, movesSince, type Versions, versionsIn } from './origins.ts';
import { differences, requireSource } from './source.ts';
import { lastLanding, trunkBase } from './trunk.ts';
import { treeAt } from './work-diff.ts';

/** What `createChange` noted. A change from another tool or from release 0.1 has no such note. */
export async function readStart(session: Session, folder: string): Promise<StartNote | undefined> {
  const home = await existingHome(session, folder);
  const entry = home && (await readLog(session, `${home}/bases`)).find(({ kind }) => kind === 'start');
  return entry ? orRefuse(contentOf(startShape, entry)) : undefined;
}

/** An ancestor of HEAD from which a change's work is counted. */
export interface Baseline extends Repository {
  head: string;
  commit: string;
}

/** The commits that a change is known not to be older than. Null is a time before any commit that there is. */
async function earlierCommits(
  session: Session,
  { folder, record }: ChangeWithState,
  { git, shallow }: Repository,
): Promise<(string | null)[]> {
  const start = await readStart(session, folder);
  if (start) return [start.head ?? null];
  // The record of a change from another tool begins at our first write, which can be after all the work.
  const commits = record ? [record.base] : [];
  const files = [METADATA_FILE, 'proposal.md', 'tasks.md'].map((name) => `${folder}/${name}`);
  const histories = orRefuse(await askGit(() => git.history(files, limits.historyVersions)));
  for (const added of new Set([...histories.values()].flatMap((versions) => versions.at(-1)?.commit ?? [])))
    commits.push(orRefuse(await askGit(() => git.resolve(`${added}^`))) ?? (shallow ? null : added));
  return commits;
}

/**
 * Work that the branch had before the change was created counts as the change's. Null where there is nothing to count
 * from. `named` is a revision to take in place of all that.
 */
export const readBaseline = (session: Session, change: ChangeWithState, named?: string): Promise<Baseline | null> =>
  session.once(`baseline of ${change.folder} ${named ?? change.record?.base}`, () =>
    findBaseline(session, change, named),
  );

async function findBaseline(session: Session, change: ChangeWithState, named?: string): Promise<Baseline | null> {
  const repo = orRefuse(await repository(session));
  if (!repo?.head) return null;
  const { git, head } = repo;
  let commit: string | null = head;
  for (const start of named ? [named] : await earlierCommits(session, change, repo)) {
    const later: string | null = commit;
    if (start === later) continue;
    const id: string | null = start && later && orRefuse(await askGit(() => git.resolve(start)));
    commit = id && later && orRefuse(await askGit(() => git.mergeBase(id, later)));
  }
  if (!named) {
    const noted = repo.shallow ? undefined : (await readStart(session, change.folder))?.head;
    commit = orRefuse(await askGit(() => withEarlierWork({ ...repo, session, head }, change, commit, noted)));
  }
  return commit === null ? null : { ...repo, head, commit };
}

/**
 * Of some things that differ from the baseline, those that the change has altered. A thing is left out only where the
 * trunk is known to have brought it, since a pull or a clone can also bring the change's own work.
 */
export async function alteredByChange(
  session: Session,
  change: ChangeWithState,
  baseline: Baseline,
  { keys, now, at }: { keys: readonly string[]; now: Versions; at(commit: string): Promise<Versions> },
): Promise<string[]> {
  const { git, head, branch, commit: start } = baseline;
  const { folder } = change;
  const first = await at(start);
  const differing = keys.filter((key) => first(key) !== now(key));
  const moves = differing.length > 0 ? await movesSince(session, baseline, start) : [];
  const shared = isAllOwn(moves) ? null : await trunkBase({ session, git, head }, branch);
  if (shared === null || shared === start) return differing;
  const home = await existingHome(session, folder);
  const isOfChange = (path: string): boolean => isWithin(folder, path) || (home !== null && isWithin(home, path));
  const movesChange = async (from: string, to: string): Promise<boolean> =>
    differences(await treeAt({ session, git }, from), await treeAt({ session, git }, to)).some(isOfChange);
  const originOf = await followTrail({
    start,
    first,
    moves,
    at,
    isDoubtful: async ({ kind, commit }, from) => kind === 'arrival' || movesChange(from ?? start, commit),
  });
  const [onTrunk, hasLanded] = [await at(shared), shared === head || (await movesChange(start, shared))];
  const landing = hasLanded ? await lastLanding(session, change) : null;
  const [before, after] = landing ? [await at(landing.base), await at(landing.tip)] : [first, now];
  return differing.filter((key) => {
    const origin = originOf(key, now(key));
    const mayBeOwn = origin === 'unknown' && hasLanded && before(key) !== after(key);
    return onTrunk(key) !== now(key) || origin === 'here' || mayBeOwn;
  });
}

const noBaseline = (): Diagnostic =>
  error('source-unknown', 'No commit is known from before the change, so the files that it changed cannot be told.', {
    fix: 'In a shallow clone, fetch the history. Otherwise ask the user how to go on.',
  });

/** The source paths that a change has changed, uncommitted work included. It refuses where that cannot be told. */
export async function changedPaths(session: Session, change: ChangeWithState, named?: string): Promise<string[]> {
  const baseline = (await readBaseline(session, change, named)) ?? refuse(noBaseline());
  const source = await requireSource(session, change);
  const checkout = { session, git: baseline.git };
  return orRefuse(
    await askGit(async () =>
      alteredByChange(session, change, baseline, {
        keys: differences(await treeAt(checkout, baseline.commit), source.tree).filter(source.isSource),
        now: versionsIn(source.tree),
        at: async (commit) => versionsIn(await treeAt(checkout, commit)),
      }),
    ),
  );
}
