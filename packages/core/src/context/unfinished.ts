// Lists the work that is under way in a project.

import { attempt, pushAll } from '../base/result.ts';
import { activeChangeIds } from '../changes/load-change.ts';
import { loadWithState } from '../changes/load-state.ts';
import { readSelection, type Selection } from '../changes/selection.ts';
import { type Overview, overview } from '../changes/status/overview.ts';
import { allWorkspaces } from '../changes/stored/workspace-note.ts';
import { contributionsTo } from '../store/feature.ts';
import { repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import type { Resume } from './resume.ts';
import { MOST_LISTED, type UnfinishedItem, unfinishedText } from './rules/resume-text.ts';

/** A long list is cut, so the changes that can refuse a write come first. */
const rankOf = ({ id, phase }: { id: string; phase?: unknown }, { selected, parked }: Selection): number =>
  id === selected ? 0 : phase && !parked.includes(id) ? 1 : 2;

export const unfinished = async (session: Session): Promise<Resume> => listed(session, await overview(session));

/** The same text, without reading the artifacts of the changes that it only counts. */
export async function unfinishedSummary(session: Session): Promise<string> {
  const ids = await activeChangeIds(session);
  const selection = await readSelection(session);
  const ranked: { id: string; rank: number }[] = [];
  for (const id of ids.length > MOST_LISTED ? ids : []) {
    const change = await attempt(() => loadWithState(session, id));
    if (change.ok) ranked.push({ id, rank: rankOf({ id, phase: change.value.schema.phases[0] }, selection) });
  }
  const shown = ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_LISTED)
    .map(({ id }) => id);
  const first = await overview(session, shown);
  // One that cannot be read goes to the end, and another takes its place.
  if (first.changes.length < MOST_LISTED) return (await unfinished(session)).text;
  const unlisted = ids.filter((id) => !shown.includes(id));
  return (await listed(session, first, unlisted)).text;
}

async function listed(session: Session, found: Overview, unlisted: string[] = []): Promise<Resume> {
  const { changes, unreadable, selected, parked } = found;
  const workspaces = await allWorkspaces(session);
  // What this checkout has of a change that has moved is an old copy.
  const elsewhere = (id: string): string[] | undefined => {
    const folder = workspaces.get(id)?.folder;
    return folder ? [`in the worktree ${folder}; resume with its id says where it stands`] : undefined;
  };
  const items: UnfinishedItem[] = [
    ...changes
      .toSorted((a, b) => rankOf(a, found) - rankOf(b, found))
      .map(({ id, phase, ready, planned, tasks }) => ({
        id,
        about: elsewhere(id) ?? [
          id === selected && 'selected',
          parked.includes(id) && 'parked',
          phase && `phase ${phase}`,
          !planned && `to write: ${ready.join(' and ')}`,
          `${tasks.done} of ${tasks.total} tasks done`,
        ],
      })),
    ...unlisted.map((id) => ({ id, about: [] })),
    ...unreadable.map((id) => ({ id, about: ['cannot be read; its status says why'] })),
  ];
  for (const [id, { branch, folder }] of workspaces) {
    const repo = folder || items.some((item) => item.id === id) ? undefined : await repository(session);
    if (repo?.ok && repo.value?.branch === branch)
      items.push({ id, about: [`has ended, and its branch ${branch} is not finished`] });
  }
  for (const itemsOf of await contributionsTo(session.env, 'unfinished')) pushAll(items, await itemsOf(session));
  return { text: unfinishedText(items), ids: items.map(({ id }) => id) };
}
