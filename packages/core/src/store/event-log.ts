import { DATA_FOLDER, dirname, join } from '../base/paths.ts';
import { orRefuse, pushAll } from '../base/result.ts';
import { appendEvent, type NewEvent, type TraceEvent } from '../trace/rules/events.ts';
import { parseTrace } from '../trace/rules/parse-trace.ts';
import type { Session } from './session.ts';

export const traceFile = (folder: string): string => `${folder}/${DATA_FOLDER}/trace.jsonl`;

/** A write replaces a file whole. Older events move to numbered parts, so that a long run does not slow each write. */
const MOST_CHARACTERS = 64 * 1024;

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

/** Adds an event to a trace. It is written with the call's other files. */
export async function addEvent(session: Session, file: string, event: NewEvent & { phase: string }): Promise<void> {
  const { files, env } = session;
  let text = (await files.text(file)) ?? '';
  if (text.length > MOST_CHARACTERS) {
    let number = ((await partNumbers(session, file)).at(-1) ?? 0) + 1;
    // A listing does not show a part that this same call has drafted.
    while ((await files.text(partOf(file, number))) !== null) number++;
    await files.write(partOf(file, number), text);
    text = '';
  }
  await files.write(file, appendEvent(text, { ts: env.clock.now().toISOString(), ...event }));
}

export async function eventsIn(session: Session, file: string): Promise<TraceEvent[]> {
  const events: TraceEvent[] = [];
  for (const part of await partsOfTrace(session, file))
    pushAll(events, orRefuse(parseTrace((await session.files.text(part)) ?? '', part), session.notes));
  return events;
}
