// Counts a change's tasks, deltas and changed files.

import { attempt } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { readTasks } from '../changes/read-status.ts';
import { changedPaths } from '../changes/work/baseline.ts';
import { frontMatterText } from '../markdown/front-matter.ts';
import { capabilitiesIn } from '../store/file-search.ts';
import type { Session } from '../store/session.ts';
import type { ScaleCounts } from './rules/score-scale.ts';

/** Files are counted from the commit that the schema's `scale.base` gives, or else from the change's start. */
export async function countScale(session: Session, change: ChangeWithState): Promise<ScaleCounts> {
  const { schema, state, folder } = change;
  let base: string | null | undefined;
  for (const [name = '', key] of (schema.scale?.base ?? []).map((entry) => entry.split('#'))) {
    const value = state[name] ? String(state[name]) : undefined;
    base ??=
      key === undefined || value === undefined ? value : frontMatterText((await session.files.text(value)) ?? '', key);
  }
  const changed = await attempt(() => changedPaths(session, change, base ?? undefined));
  return {
    tasks: (await readTasks(session, change)).tasks.length,
    deltaSpecs: (await capabilitiesIn(session, `${folder}/specs`)).length,
    changedFiles: changed.ok ? changed.value.length : null,
  };
}
