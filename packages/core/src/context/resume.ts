import { loadTracked } from '../changes/load-state.ts';
import { nextStep, overview } from '../changes/methods.ts';
import { readStatus } from '../changes/read-status.ts';
import type { Status } from '../changes/rules/artifact-status.ts';
import { qaStatus, readQa } from '../qa/methods.ts';
import { isPlanPath, Loop, loopsOf } from '../review/loop-files.ts';
import type { LoopState } from '../review/rules/loop-state.ts';
import { leniently } from '../store/lenient.ts';
import type { Session } from '../store/session.ts';
import { readTrace } from '../trace/methods.ts';
import type { TraceEvent } from '../trace/rules/events.ts';
import type { NextStep } from '../workflow/rules/next-step.ts';
import { type ResumeLine, resumeText, superharnessLines, unfinishedText } from './rules/resume-text.ts';
import { superharnessFolder, superharnessTasks } from './superharness.ts';

/** What an agent needs to pick work up again. */
export interface Resume {
  /** Empty when nothing is unfinished. */
  text: string;
  /** The changes, plans and Superharness tasks that it is about. */
  ids: string[];
  /** For one change, its next step. */
  next?: NextStep;
}

const lastEvents = (events: readonly TraceEvent[] = []): ResumeLine[] =>
  events.slice(-3).map(({ ts, event, detail }) => ['Recent', `${ts} ${event}${detail && `: ${detail}`}`]);

function loopText({ work, done, planned, finished }: LoopState): string {
  if (finished) return 'task loop finished';
  const place = work ? ` at task ${work.task} (${work.stage})` : '';
  return `task loop${place}, ${done.length} of ${planned.length} tasks ended; ask for its next review step`;
}

/** With no id it reads no source and asks git nothing, so it suits the start of every session. */
export async function resume(session: Session, id?: string): Promise<Resume> {
  if (id === undefined) return unfinished(session);
  const task =
    (await superharnessFolder(session, id)) && (await superharnessTasks(session)).find((one) => one.id === id);
  if (task)
    return {
      text: resumeText(`Superharness task ${id}`, [
        ...superharnessLines(task),
        ...lastEvents(await readTrace(session, id)),
      ]),
      ids: [id],
    };
  if (await isPlanPath(session, id)) {
    const { state } = await Loop.open(session, id);
    const lines: ResumeLine[] = [['Progress', loopText(state)], ...lastEvents(await readTrace(session, id))];
    return { text: resumeText(`Plan ${state.plan}`, lines), ids: [state.plan] };
  }
  const change = await loadTracked(session, id);
  const { path, schema, phase, artifacts, tasks } = await readStatus(session, change);
  const next = await nextStep(session, id);
  const qa = await leniently(session, async () => (await readQa(session, change)) && qaStatus(session, change));
  const lines: ResumeLine[] = [
    ['Next', next.summary],
    ['Advice', next.advice?.text],
    ['Folder', path],
    ['Workflow', schema],
    ['Phase', phase],
    ['In this phase', next.instruction],
    ['Branch', change.record?.branch ?? undefined],
    ['Artifacts', artifacts.map((artifact) => `${artifact.id} (${artifact.status})`).join(', ')],
    ['Tasks', tasks.total > 0 && `${tasks.done} of ${tasks.total} done`],
  ];
  for (const loop of await loopsOf(session, path)) lines.push(['Plan', `${loop.plan}: ${loopText(loop)}`]);
  if (qa)
    lines.push(['QA', qa.clean ? 'clean' : `not clean after run ${qa.round}; next: ${qa.next} ${qa.queue.join(', ')}`]);
  const events = await leniently(session, () => readTrace(session, id));
  return { text: resumeText(`Change ${change.id}`, [...lines, ...lastEvents(events)]), ids: [change.id], next };
}

async function unfinished(session: Session): Promise<Resume> {
  const { changes, unreadable, selected, parked } = await overview(session);
  // A long list is cut, so the changes that can refuse a write come first.
  const rank = ({ id, phase }: Status): number => (id === selected ? 0 : phase && !parked.includes(id) ? 1 : 2);
  const items = [
    ...changes
      .toSorted((a, b) => rank(a) - rank(b))
      .map(({ id, phase, ready, planned, tasks }) => ({
        id,
        about: [
          id === selected && 'selected',
          parked.includes(id) && 'parked',
          phase && `phase ${phase}`,
          !planned && `to write: ${ready.join(' and ')}`,
          `${tasks.done} of ${tasks.total} tasks done`,
        ],
      })),
    ...unreadable.map((id) => ({ id, about: ['cannot be read; its status says why'] })),
    ...(await loopsOf(session, '')).flatMap((loop) =>
      loop.finished ? [] : { id: loop.plan, about: [loopText(loop)] },
    ),
    ...(await superharnessTasks(session))
      .filter(({ finished }) => !finished)
      .map(({ id, current, status, phase }) => ({
        id,
        about: ['Superharness task', current && 'current', status, phase && `phase ${phase}`],
      })),
  ];
  return { text: unfinishedText(items), ids: items.map(({ id }) => id) };
}
