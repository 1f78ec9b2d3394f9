// Collects what an agent needs to pick work up again.

import { pushAll } from '../base/result.ts';
import { loadWithState } from '../changes/load-state.ts';
import { readPlanTasks, readStatus } from '../changes/read-status.ts';
import { readingFor } from '../changes/reading.ts';
import { progressOf } from '../markdown/tasks.ts';
import { contributionsTo } from '../store/feature.ts';
import { leniently, type Session } from '../store/session.ts';
import { eventsOfChange, findRun } from '../trace/read-run.ts';
import type { TraceEvent } from '../trace/rules/events.ts';
import { nextStepOf } from '../workflow/next.ts';
import type { NextStep } from '../workflow/rules/next-step.ts';
import { type ResumeLine, resumeText } from './rules/resume-text.ts';
import { unfinished } from './unfinished.ts';

/** What an agent needs to pick work up again. */
export interface Resume {
  /** Empty when nothing is unfinished. */
  text: string;
  /** The changes, plans and other tools' tasks that it is about. */
  ids: string[];
  /** For one change, its next step. */
  next?: NextStep;
}

const lastEvents = (events: readonly TraceEvent[] = []): ResumeLine[] =>
  events.slice(-3).map(({ ts, event, detail }) => ['Recent', `${ts} ${event}${detail && `: ${detail}`}`]);

/** With no id it reads no source and no history, so it suits the start of every session. */
export async function resume(session: Session, id?: string): Promise<Resume> {
  if (id === undefined) return unfinished(session);
  const run = await findRun(session, id);
  if (run) {
    const text = resumeText(run.title, [...(await run.resumeLines()), ...lastEvents(await run.events())]);
    return { text, ids: [run.id] };
  }
  const change = await loadWithState(session, id);
  const { path, schema, phase, artifacts, tasks } = await readStatus(session, change);
  const planned = progressOf(await readPlanTasks(session, change)).total;
  const next = await nextStepOf(session, change, 'agent');
  const lines: ResumeLine[] = [
    ['Next', next.summary],
    ['Advice', next.advice?.text],
    ['Folder', path],
    ['Workflow', schema],
    ['Phase', phase],
    ['In this phase', next.instruction],
    ['Branch', change.record?.branch ?? undefined],
    ['Artifacts', artifacts.map((artifact) => `${artifact.id} (${artifact.status})`).join(', ')],
    [
      'Tasks',
      tasks.total > 0 &&
        `${tasks.done} of ${tasks.total} done${planned > 0 ? `; ${planned} of the ${tasks.total} are the plan's` : ''}`,
    ],
    ...(await readingFor(session, change)).flatMap(({ path: file, about }): ResumeLine[] =>
      artifacts.some(({ files }) => files.includes(file)) ? [] : [['Read', `${file} (${about})`]],
    ),
  ];
  for (const linesOf of await contributionsTo(session.env, 'resumeLines'))
    pushAll(lines, await linesOf(session, change));
  const events = await leniently(session, () => eventsOfChange(session, id));
  return { text: resumeText(`Change ${change.id}`, [...lines, ...lastEvents(events)]), ids: [change.id], next };
}
