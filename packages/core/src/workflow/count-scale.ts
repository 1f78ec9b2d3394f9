// Counts a change's tasks, deltas and changed files.

import type { ChangeWithState } from '../changes/load-state.ts';
import { readTasks } from '../changes/read-status.ts';
import { readSource } from '../changes/source.ts';
import { frontMatterText } from '../markdown/front-matter.ts';
import { capabilitiesIn } from '../store/file-search.ts';
import { askGit, repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import type { ScaleCounts } from './rules/score-scale.ts';

/** Counted from the merge base with the change's base commit, uncommitted work included. */
export async function countScale(session: Session, change: ChangeWithState): Promise<ScaleCounts> {
  const { schema, state, record, folder } = change;
  const found = await repository(session);
  const repo = found.ok ? found.value : null;
  let base: string | null | undefined;
  for (const [name = '', key] of (schema.scale?.base ?? []).map((entry) => entry.split('#'))) {
    const value = state[name] ? String(state[name]) : undefined;
    base ??=
      key === undefined || value === undefined ? value : frontMatterText((await session.files.text(value)) ?? '', key);
  }
  const changed = await askGit(async () => {
    // A change that began before the first commit has no base to count from.
    const start = base ?? (record ? record.base : repo?.head);
    if (!repo?.head || !start) return null;
    const commit = start === repo.head ? start : await repo.git.resolve(start);
    const forkPoint = commit === repo.head ? commit : commit && (await repo.git.mergeBase(commit, repo.head));
    return forkPoint ? (await readSource(session, change))?.changedFrom(forkPoint) : null;
  });
  return {
    tasks: (await readTasks(session, change)).tasks.length,
    deltaSpecs: (await capabilitiesIn(session, `${folder}/specs`)).length,
    changedFiles: changed.ok ? (changed.value?.length ?? null) : null,
  };
}
