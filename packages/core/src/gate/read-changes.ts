// Loads the changes that a checkout has worked on.

import { basename, isWithin } from '../base/paths.ts';
import { attempt, type Diagnostic } from '../base/result.ts';
import { folderWithUid, identityOf } from '../changes/identity.ts';
import { readMetadata } from '../changes/load-change.ts';
import { type ChangeWithState, loadWithState } from '../changes/load-state.ts';
import { ABANDONED_FILE } from '../changes/rules/change-files.ts';
import { firstIdOf, undated } from '../changes/rules/uid.ts';
import { isAbandoned } from '../changes/stored/archives.ts';
import { changeEvents } from '../changes/stored/logs.ts';
import { isArchivedByLibrary } from '../proofs/archived.ts';
import { withPathsMoved } from '../requirements/rules/archive-verdict.ts';
import type { Session } from '../store/session.ts';
import type { TraceEvent } from '../trace/rules/events.ts';
import { phaseOf } from '../workflow/rules/machine.ts';
import type { Comparison } from './comparison.ts';
import type { Touched } from './rules/touched.ts';
import type { GateChange } from './types.ts';

/** An active change that differs from the base's, or one that is newly in the archive. */
export interface Subject {
  id: string;
  folder: string;
  status: GateChange['status'];
  /** Absent where it cannot be read, and `faults` say why. */
  change?: ChangeWithState;
  faults: Diagnostic[];
  /** The library has records of it. */
  isOurs: boolean;
  /** Where those should be, for a change that the library made or that the base had logs of. */
  lostLogs?: { home: string; hadLogs: boolean };
  /** Its logs have grown. */
  isLogged: boolean;
  /** It was given up or has ended in a final phase, so neither its deltas nor its source are to be merged. */
  isDropped: boolean;
  /** The library archived it, and so has asked its guards. */
  isArchivedByLibrary: boolean;
  /** Only a change with phases keeps a trace. */
  events: TraceEvent[];
  /** The text of the file that says why it was given up. */
  abandonNote?: string;
}

/** An archived change as its guards saw it, under its own id. Another tool may have left paths to its old folder. */
function asBeforeMove({ changesFolder }: Session, change: ChangeWithState): ChangeWithState {
  const id = undated(change.id);
  return { ...change, id, state: withPathsMoved(change.schema, change.state, `${changesFolder}/${id}`, change.folder) };
}

async function readSubject(
  { session, atFork }: Comparison,
  folder: string,
  logged: readonly string[],
): Promise<Subject> {
  const isArchived = isWithin(session.archiveFolder, folder);
  const name = basename(folder);
  const status = isArchived ? ((await isAbandoned(session, folder)) ? 'abandoned' : 'archived') : 'active';
  const { uid, home } = await identityOf(session, folder);
  const metadata = await attempt(() => readMetadata(session, folder));
  const hasUid = metadata.ok && metadata.value.ok && metadata.value.value.uid !== undefined;
  const loaded = await attempt(async () => ({
    change: await loadWithState(session, name, { orArchived: isArchived }),
    events: await changeEvents(session, folder),
  }));
  const { change, events = [] } = loaded.ok ? loaded.value : {};
  const isOurs = Boolean(change?.record) || (await session.files.kind(home)) !== null;
  const hadLogs = !isOurs && (await atFork().files.kind(home)) !== null;
  const abandonNote =
    status === 'abandoned' ? await attempt(() => session.files.text(`${folder}/${ABANDONED_FILE}`)) : null;
  return {
    ...{ folder, status, events },
    id: isArchived ? undated(name) : name,
    change: change && isArchived ? asBeforeMove(session, change) : change,
    faults: loaded.diagnostics,
    isOurs,
    lostLogs: !isOurs && (hasUid || hadLogs) ? { home, hadLogs } : undefined,
    isArchivedByLibrary: isArchived && change !== undefined && (await isArchivedByLibrary(session, change)),
    abandonNote: (abandonNote?.ok && abandonNote.value) || undefined,
    isLogged: logged.includes(uid),
    isDropped: status === 'abandoned' || Boolean(change && phaseOf(change.schema, change.state)?.final),
  };
}

export async function readSubjects(comparison: Comparison, { active, archives, logged }: Touched): Promise<Subject[]> {
  const { session } = comparison;
  const folders = new Set([
    ...archives.added.map((name) => `${session.archiveFolder}/${name}`),
    ...active.map((id) => `${session.changesFolder}/${id}`),
  ]);
  // An approval or a run of the checks leaves the change's folder as it was.
  for (const uid of logged) {
    const folder = await folderWithUid(session, uid, firstIdOf(uid) ?? '');
    if (folder && !isWithin(session.archiveFolder, folder)) folders.add(folder);
  }
  const subjects: Subject[] = [];
  for (const folder of folders) subjects.push(await readSubject(comparison, folder, logged));
  return subjects;
}
