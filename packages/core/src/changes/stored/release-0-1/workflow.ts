// Reads the record, trace and selection that release 0.1 stored, as the first entries of today's logs.

import * as z from 'zod/mini';
import { isRecord, parseJson } from '../../../base/json.ts';
import { DATA_FOLDER, join } from '../../../base/paths.ts';
import { attempt, orRefuse } from '../../../base/result.ts';
import { count } from '../../../base/shape.ts';
import { partsOfTrace } from '../../../store/event-log.ts';
import type { NewEntry } from '../../../store/rules/log-entries.ts';
import { SELECTION_FILE } from '../../../store/scratch.ts';
import type { Session } from '../../../store/session.ts';
import type { TraceEvent } from '../../../trace/rules/events.ts';
import { eventEntry, parseTrace } from '../../../trace/rules/parse-trace.ts';
import { OLD_RECORD_FILE } from '../../rules/change-files.ts';
import { movedEntries } from '../../rules/moved-record.ts';
import { approvalShape, evidenceShape, fieldValueShape, sourceMarkShape } from '../../rules/record.ts';
import { REPAIR_FIX } from '../../rules/state-file.ts';
import { draftLists } from '../source-lists.ts';

/** What old files hold for one log. */
export interface Inherited {
  entries: NewEntry[];
  /** Removes the old files, and writes what was personal in them. */
  clear(): Promise<void>;
}

const markShape = z.extend(sourceMarkShape, { differing: z.record(z.string(), z.nullable(z.string())) });

const recordShape = z.object({
  version: z.literal(1),
  schema: z.string(),
  state: z.record(z.string(), fieldValueShape),
  base: z.nullable(z.string()),
  branch: z.nullable(z.string()),
  entered: z.optional(markShape),
  tasks: z.array(z.object({ id: z.string(), text: z.string(), done: z.boolean() })),
  evidence: z.array(z.extend(evidenceShape, { source: markShape })),
  approvals: z.record(z.string(), z.extend(approvalShape, { source: z.optional(markShape) })),
  spent: z.array(z.string()),
  reworks: count,
});

const OLD_SELECTION_FILE = `${DATA_FOLDER}/selection.json`;

/** `owner` is a change's folder, or '' for the project. */
export const dataIn = (owner: string, name: string): string => join(owner, `${DATA_FOLDER}/${name}`);

export async function removeFiles({ files }: Session, paths: readonly string[]): Promise<void> {
  for (const path of paths) await files.write(path, null);
}

export const oldRecordFile = (folder: string): string => `${folder}/${OLD_RECORD_FILE}`;

/** A pack that is still fresh there counts. None is written there, and none is moved, since a state field may name it. */
export const oldHandoffFolder = (folder: string): string => dataIn(folder, 'handoff');

/** Says nothing of damage, which is for a reader of the trace to report. */
async function oldEvents(session: Session, folder: string): Promise<TraceEvent[]> {
  const texts: string[] = [];
  for (const path of await partsOfTrace(session, dataIn(folder, 'trace.jsonl')))
    texts.push((await session.files.text(path)) ?? '');
  return orRefuse(parseTrace(texts.join('\n')));
}

export async function oldRecord(session: Session, folder: string): Promise<Inherited | null> {
  const stored = await session.readStored(recordShape, oldRecordFile(folder), REPAIR_FIX);
  if (!stored) return null;
  const record = { ...stored, staleReports: stored.spent };
  const events = await attempt(() => oldEvents(session, folder));
  return {
    entries: movedEntries(record, events.ok ? events.value : [], session.env.sha256),
    clear: () => draftLists(session, folder, record).then(() => removeFiles(session, [oldRecordFile(folder)])),
  };
}

/** A change's trace, or with `key` the one that a plan had while no change held its loop. */
export async function oldTrace(session: Session, owner: string, key?: string): Promise<Inherited | null> {
  const entries: NewEntry[] = [];
  const paths = await partsOfTrace(session, dataIn(owner, key === undefined ? 'trace.jsonl' : `review-${key}.jsonl`));
  let isThere = false;
  for (const path of paths) {
    const text = await session.files.text(path);
    isThere ||= text !== null;
    for (const event of orRefuse(parseTrace(text ?? '', path), session.notes)) entries.push(eventEntry(event));
  }
  return isThere ? { entries, clear: () => removeFiles(session, paths) } : null;
}

/** The selection's file: the old one until a write has moved it. */
export const selectionFile = async ({ files }: Session): Promise<string> =>
  !(await files.has(SELECTION_FILE)) && (await files.has(OLD_SELECTION_FILE)) ? OLD_SELECTION_FILE : SELECTION_FILE;

/** Removing the old file also takes it out of git, where it was committed. */
export async function moveSelection(session: Session): Promise<void> {
  if (!(await session.files.has(OLD_SELECTION_FILE))) return;
  const stored = await attempt(async () => parseJson((await session.files.text(OLD_SELECTION_FILE)) ?? ''));
  const isNewer = stored.ok && isRecord(stored.value) && Number(stored.value.version) > 1;
  if (!isNewer) await moveLocal(session, OLD_SELECTION_FILE, SELECTION_FILE);
}

export async function moveLocal({ files }: Session, from: string, to: string): Promise<void> {
  await attempt(async () => {
    const text = await files.text(from);
    if (text === null) return;
    if (!(await files.has(to))) await files.write(to, text);
    await files.write(from, null);
  });
}
