// Finds what an id names, and reads its events.

import { attempt, orRefuse } from '../base/result.ts';
import { changeFolder, loadChange } from '../changes/load-change.ts';
import { changeEvents } from '../changes/stored/logs.ts';
import { eventsIn } from '../store/event-log.ts';
import { contributionsTo, type Run } from '../store/feature.ts';
import { WORKSPACE_TRACE } from '../store/scratch.ts';
import type { Session } from '../store/session.ts';
import type { TraceEvent } from './rules/events.ts';
import { interleaved } from './rules/parse-trace.ts';
import { summarizeTrace, type TraceSummary } from './rules/summary.ts';

/** The run that a feature has under this id. Undefined for a change's or a workspace's. */
export async function findRun(session: Session, id: string): Promise<Run | undefined> {
  for (const find of await contributionsTo(session.env, 'findRun')) {
    const run = await find(session, id);
    if (run) return run;
  }
  return undefined;
}

/** The events of a change, active or archived, with those of the workspace of the same name. */
export async function eventsOfChange(session: Session, id: string): Promise<TraceEvent[]> {
  const ofWorkspace = (await eventsIn(session, WORKSPACE_TRACE)).filter(({ data }) => data?.workspace === id);
  const folder = await attempt(() => changeFolder(session, id, true));
  if (!folder.ok && ofWorkspace.length > 0) return ofWorkspace;
  return interleaved(await changeEvents(session, orRefuse(folder)), ofWorkspace);
}

export const readTrace = async (session: Session, id: string): Promise<TraceEvent[]> =>
  (await findRun(session, id))?.events() ?? eventsOfChange(session, id);

export async function summaryOfRun(session: Session, id: string): Promise<TraceSummary> {
  const run = await findRun(session, id);
  if (run) return summarizeTrace(await run.events(), run.path, run.stopEvents);
  const events = await eventsOfChange(session, id);
  const isChange = (await attempt(() => changeFolder(session, id, true))).ok;
  const phases = isChange ? (await loadChange(session, id, { orArchived: true })).schema.phases : [];
  return summarizeTrace(
    events,
    phases.map((phase) => phase.id),
  );
}
