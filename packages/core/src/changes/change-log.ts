// Runs a write on one change, and traces what it did or why it was refused.

import { basename } from '../base/paths.ts';
import { attempt, type Diagnostic, type Result } from '../base/result.ts';
import type { Environment } from '../store/environment.ts';
import { addEvent } from '../store/event-log.ts';
import { type Contributions, contributionsTo } from '../store/feature.ts';
import { type Session, write } from '../store/session.ts';
import { type NewEvent, refusalEvent } from '../trace/rules/events.ts';
import { changeFolder, loadChange } from './load-change.ts';
import { type ChangeWithState, loadWithState } from './load-state.ts';
import { notedTasks } from './noted-tasks.ts';
import { checkRenamed } from './renamed.ts';
import { isUnderWay, saveState } from './save-state.ts';
import { logToWrite, moveOldFiles, personalTrace } from './stored/logs.ts';
import { readRecord } from './stored/record.ts';

const placeOf = ({ id, state }: ChangeWithState) => ({ change: id, phase: String(state.phase ?? '') });

async function logTo(session: Session, change: ChangeWithState, event: NewEvent, isKept: boolean): Promise<void> {
  // Also where nothing is kept: an archive that took old files along would conflict with a branch that moved them.
  await moveOldFiles(session, change.folder);
  await addEvent(session, isKept ? await logToWrite(session, change.folder, 'trace') : null, placeOf(change), event);
}

/** `onEvent` hears of every change. Only one with phases keeps a trace of its own accord. */
export async function logEvent(session: Session, change: ChangeWithState, ...events: NewEvent[]): Promise<void> {
  for (const event of events) await logTo(session, change, event, change.schema.phases.length > 0);
}

/** For a step that a change without phases keeps too, such as a run of QA. */
export const logAlways = (session: Session, change: ChangeWithState, event: NewEvent): Promise<void> =>
  logTo(session, change, event, true);

/** For a step that is one person's business, and must reach no commit. */
export const logPersonal = async (session: Session, change: ChangeWithState, event: NewEvent): Promise<void> =>
  addEvent(
    session,
    change.schema.phases.length > 0 ? await personalTrace(session, change.folder) : null,
    placeOf(change),
    event,
  );

/** Lets each feature note what the change has seen. A note that cannot be made must not stop the write. */
export async function draftNotes(
  session: Session,
  given: ChangeWithState,
  when: Parameters<Contributions['noteChange']>[2],
): Promise<ChangeWithState> {
  let change = given;
  for (const note of await contributionsTo(session.env, 'noteChange')) {
    const noted = await attempt(() => note(session, change, when));
    if (noted.ok) change = noted.value;
  }
  return change;
}

/** Runs a write on a change. With an `action`, any refusal of it is traced; without, only one for broken state. */
export const writeChange = <T>(
  env: Environment,
  { id, action }: { id: string; action?: string },
  work: (session: Session, change: ChangeWithState) => Promise<T>,
): Promise<Result<T>> =>
  write(
    env,
    async (session) => {
      const change = await loadWithState(session, id);
      session.note(await checkRenamed(session, change));
      const isMerge = action === 'archive' || action === 'sync' || action === 'abandon';
      return work(session, isMerge ? change : await draftNotes(session, change, 'written'));
    },
    (session, errors) => traceRefusal(session, id, action, errors),
  );

export async function traceRefusal(
  session: Session,
  id: string,
  action: string | undefined,
  errors: Diagnostic[],
): Promise<void> {
  // A trace would begin logs under the new name, and the question would not come again.
  if (errors.some(({ code }) => code === 'change-renamed')) return;
  const loaded = await attempt(() => loadWithState(session, id));
  if (!loaded.ok) await attempt(() => traceBrokenState(session, id, errors));
  if (!loaded.ok || action === undefined) return;
  const change = await draftNotes(session, loaded.value, 'refused');
  await logEvent(session, change, refusalEvent(action, errors));
  // The tasks that a refusal names are the likeliest to be deleted next, so they are noted now.
  if (errors.some(({ code }) => code === 'open-tasks') && isUnderWay(change) && !change.isForeign)
    await saveState(session, change, change.state, { tasks: await notedTasks(session, change, true) });
}

const STATE_FAULTS = ['state-edited', 'state-diverged', 'state-unreadable', 'data-unreadable', 'data-newer'];

/** It is kept where what is left shows that the change has phases. */
async function traceBrokenState(session: Session, id: string, errors: Diagnostic[]): Promise<void> {
  if (!errors.some(({ code }) => STATE_FAULTS.includes(code))) return;
  const folder = await changeFolder(session, id);
  const record = await attempt(() => readRecord(session, folder));
  const phase = record.ok ? record.value?.record.state.phase : undefined;
  const isKept = phase || (await loadChange(session, id)).schema.phases.length > 0;
  const place = { change: basename(folder), phase: String(phase ?? 'unknown') };
  await addEvent(
    session,
    isKept ? await logToWrite(session, folder, 'trace') : null,
    place,
    refusalEvent('read-state', errors),
  );
}
