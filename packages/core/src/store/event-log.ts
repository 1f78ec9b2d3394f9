// Appends events to a trace, and reads them back.

import { dirname, isWithin, join, sharedFolder } from '../base/paths.ts';
import { orRefuse, pushAll } from '../base/result.ts';
import { appendEvent, type NewEvent, type ProjectEvent, type TraceEvent } from '../trace/rules/events.ts';
import { eventEntry, parseTrace } from '../trace/rules/parse-trace.ts';
import { MOST_CHARACTERS } from './rules/log-entries.ts';
import type { Session } from './session.ts';
import { appendToLog } from './shared-log.ts';

// A team's trace is a shared log. One checkout's is a plain file, whose older events move to numbered parts.

const partOf = (file: string, number: number): string => file.replace(/jsonl$/, `${number}.jsonl`);

/** The trace that a numbered part belongs to. Any other path stays as it is. */
export const traceOfPart = (path: string): string => path.replace(/\.\d+\.jsonl$/, '.jsonl');

/** The numbers of a trace's parts, oldest first. */
async function partNumbers({ files }: Session, file: string): Promise<number[]> {
  const folder = dirname(file);
  const numbered = (await files.list(folder)).map(({ name }) => ({
    name,
    number: Number(/\.(\d+)\.jsonl$/.exec(name)?.[1]),
  }));
  const own = numbered.filter(({ name, number }) => join(folder, name) === partOf(file, number));
  return own.map(({ number }) => number).sort((a, b) => a - b);
}

/** Every file of a trace, oldest first. */
export const partsOfTrace = async (session: Session, file: string): Promise<string[]> => [
  ...(await partNumbers(session, file)).map((number) => partOf(file, number)),
  file,
];

/** Adds an event to the call's, and to the trace at `file` if there is one. It is written with the call's other files. */
export async function addEvent(
  session: Session,
  file: string | null,
  { change, phase }: Pick<ProjectEvent, 'change' | 'phase'>,
  given: NewEvent,
): Promise<void> {
  const { files, env } = session;
  const event = { ts: env.clock.now().toISOString(), phase, ...given };
  session.events.push({ change, ...event });
  if (file === null) return;
  if (isWithin(sharedFolder(env.dir), file))
    return void (await appendToLog(session, file, eventEntry(event), { lastFiles: 8 }));
  let text = (await files.text(file)) ?? '';
  if (text.length > MOST_CHARACTERS) {
    let number = ((await partNumbers(session, file)).at(-1) ?? 0) + 1;
    // A listing does not show a part that this same call has drafted.
    while ((await files.text(partOf(file, number))) !== null) number++;
    await files.write(partOf(file, number), text);
    text = '';
  }
  await files.write(file, appendEvent(text, event));
}

export async function eventsIn(
  session: Session,
  file: string,
  inOurForm?: Parameters<typeof parseTrace>[2],
): Promise<TraceEvent[]> {
  const events: TraceEvent[] = [];
  for (const part of await partsOfTrace(session, file))
    pushAll(events, orRefuse(parseTrace((await session.files.text(part)) ?? '', part, inOurForm), session.notes));
  return events;
}

/** The events that belong to no one feature of core. */
export interface StoreEvents {
  /** A call was refused. `action` is the schema's event, or the name of the call. */
  refusal: { action: string; codes: string[]; workspace?: string };
  /** A refusal was accepted by its code, or a QA issue by a person. */
  waiver: { action: string; code: string } | { issue: string; decision: string; by: string; reason: string };
  /** A workspace was made. */
  'workspace-create': { workspace: string };
  /** A workspace's commands passed. */
  'workspace-verify': { workspace: string };
  /** A workspace was merged. */
  'workspace-merge': { workspace: string };
  /** A workspace was made ready for a pull request. */
  'workspace-pull-request': { workspace: string };
  /** A workspace was left as it is. */
  'workspace-keep': { workspace: string };
  /** A workspace was thrown away. */
  'workspace-discard': { workspace: string };
}
