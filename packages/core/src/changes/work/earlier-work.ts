// Finds the work that was committed before a change was created, and that no other change has answered for.

import { limits } from '../../base/limits.ts';
import { attempt } from '../../base/result.ts';
import type { Session } from '../../store/session.ts';
import { phaseOf } from '../../workflow/rules/machine.ts';
import { type ChangeWithState, loadWithState } from '../load-state.ts';
import { METADATA_FILE } from '../rules/change-files.ts';
import { isAbandoned } from '../stored/archives.ts';
import { lastWork, trunkBase, trunkNames } from './trunk.ts';
import { type Checkout, treeAt } from './work-diff.ts';

type Place = Omit<Checkout, 'source'>;

/** The newest commit that is known to be the trunk's. On the trunk itself, that is the last one pushed. */
async function sharedCommit(place: Place, change: ChangeWithState): Promise<string | null> {
  const { session, git, head, branch } = place;
  const trunks = await trunkNames(session);
  const isTrunk = (name: string | null): boolean => name !== null && trunks.includes(name);
  const work = lastWork(change);
  const shared = isTrunk(branch) ? await git.resolve(`origin/${branch}`) : await trunkBase(place, branch);
  // Once the trunk has the branch, only the record shows where that left it.
  const mayHaveLanded = work && !isTrunk(work.branch) && (isTrunk(branch) || shared === head);
  const commit = (mayHaveLanded && (await git.resolve(work.base))) || shared;
  return commit && (commit === head ? head : git.mergeBase(commit, head));
}

/** A change that was given up has merged nothing, and was asked nothing. */
async function hasAnswered(session: Session, name: string): Promise<boolean> {
  if (await isAbandoned(session, `${session.archiveFolder}/${name}`)) return false;
  const loaded = await attempt(() => loadWithState(session, name, { orArchived: true }));
  return loaded.ok && !phaseOf(loaded.value.schema, loaded.value.state)?.final;
}

/** Stands in for a start that a rebase or a squash has dropped: the commit before the change's folder. */
async function startAfterRewrite({ git, head }: Place, { folder }: ChangeWithState): Promise<string | null> {
  const marker = `${folder}/${METADATA_FILE}`;
  const added = (await git.history([marker], limits.historyVersions)).get(marker)?.at(-1)?.commit;
  return added ? git.resolve(`${added}^`) : head;
}

/**
 * Moves a change's start back to where its branch left the trunk, or to the last archive on that branch. `known` is
 * what HEAD still has of the commit that was `noted` as the change began.
 */
export async function withEarlierWork(
  place: Place,
  change: ChangeWithState,
  known: string | null,
  noted?: string,
): Promise<string | null> {
  const { session, git, head } = place;
  const shared = known || noted ? await sharedCommit(place, change) : null;
  if (!shared || shared === head) return known;
  const start = noted && noted !== known ? await startAfterRewrite(place, change) : known;
  const fork = start && (shared === start ? start : await git.mergeBase(shared, start));
  if (!start || !fork || fork === start) return fork ?? known ?? shared;
  const [onTrunk, committed] = [await treeAt(place, shared), await treeAt(place, head)];
  const markers: string[] = [];
  for (const name of await session.files.folders(session.archiveFolder)) {
    const folder = `${session.archiveFolder}/${name}`;
    const marker = `${folder}/${METADATA_FILE}`;
    if (folder === change.folder || onTrunk.has(marker) || !(await session.files.has(marker))) continue;
    if (await hasAnswered(session, name)) markers.push(marker);
  }
  if (markers.length === 0) return fork;
  if (markers.some((marker) => !committed.has(marker))) return start;
  const archives = [...(await git.history(markers, 1)).values()].flat().map(({ commit }) => commit);
  const earlier = (await git.commits(fork, start)).map(({ id }) => id);
  // An archive that came after the start has seen all that came before it.
  return archives.every((id) => earlier.includes(id)) ? (earlier.find((id) => archives.includes(id)) ?? fork) : start;
}
