// The methods that say where changes stand. Most fresh processes call one, so they load apart from the rest.

import type { Result } from '../../base/result.ts';
import { configOf } from '../../config/read-config.ts';
import { noteSecondRoot } from '../../config/second-root.ts';
import type { SchemaIds } from '../../schema/rules/ids.ts';
import type { Environment } from '../../store/environment.ts';
import { read } from '../../store/session.ts';
import type { SchemaOption } from '../instructions.ts';
import { activeChangeIds } from '../load-change.ts';
import { loadWithState } from '../load-state.ts';
import { readStatus, readTasks } from '../read-status.ts';
import type { Status } from '../rules/artifact-status.ts';
import { type Overview, overview } from './overview.ts';

export interface StatusMethods<Ids extends SchemaIds = SchemaIds> {
  /** The active changes, or the archived ones under their dated names. */
  listChanges(options?: { archived?: boolean }): Promise<Result<{ id: string; path: string }[]>>;
  /** Where one change stands: its artifacts, its tasks and any phase. */
  status(id: string, options?: SchemaOption<Ids>): Promise<Result<Status<Ids>>>;
  /** The status of every active change. */
  overview(): Promise<Result<Overview<Ids>>>;
}

export const methods = (env: Environment): StatusMethods => ({
  listChanges: (options) =>
    read(env, async (session) => {
      const folder = options?.archived ? session.archiveFolder : session.changesFolder;
      await session.files.expect('directory', folder);
      const ids = await (options?.archived ? session.files.folders(folder) : activeChangeIds(session));
      if (ids.length === 0) await configOf(session);
      await noteSecondRoot(session);
      return ids.map((id) => ({ id, path: `${folder}/${id}` }));
    }),
  status: (id, options) =>
    read(env, async (session) => {
      const change = await loadWithState(session, id, options);
      session.note((await readTasks(session, change)).diagnostics);
      return readStatus(session, change);
    }),
  overview: () => read(env, overview),
});
