// Keeps, for this checkout alone, the lists of files behind the source marks in a change's record.

import * as z from 'zod/mini';
import { parseJson } from '../../base/json.ts';
import { limits } from '../../base/limits.ts';
import { attempt } from '../../base/result.ts';
import type { Session } from '../../store/session.ts';
import { marksIn, type SourceMark, type WorkflowRecord } from '../rules/record.ts';
import { localFolderOf } from '../rules/uid.ts';

const listShape = z.object({ version: z.literal(1), differing: z.record(z.string(), z.nullable(z.string())) });

const listFile = ({ env }: Session, folder: string, { digest, commit }: SourceMark): string =>
  `${localFolderOf(folder)}/source-${env.sha256(`${digest} ${commit}`).slice(0, 16)}.json`;

/** Undefined in another clone, and for a list that is damaged or was too long to keep. */
export async function readList(session: Session, folder: string, mark: SourceMark): Promise<SourceMark['differing']> {
  if (mark.differing) return mark.differing;
  const text = await attempt(() => session.files.text(listFile(session, folder, mark)));
  return listShape.safeParse(text.ok && text.value && parseJson(text.value)).data?.differing;
}

/** Stores the lists of a record's new marks, and drops those that only the record before it needed. */
export async function draftLists(
  session: Session,
  folder: string,
  record: WorkflowRecord,
  before?: WorkflowRecord,
): Promise<void> {
  const needed = new Map<string, SourceMark['differing']>();
  for (const mark of marksIn(record)) {
    const file = listFile(session, folder, mark);
    needed.set(file, needed.get(file) ?? mark.differing);
  }
  for (const [file, differing] of needed) {
    const text = differing && JSON.stringify({ version: 1, differing });
    if (text && text.length * 3 <= limits.fileBytes) await session.files.write(file, text);
  }
  for (const file of before ? marksIn(before).map((mark) => listFile(session, folder, mark)) : [])
    if (!needed.has(file)) await session.files.write(file, null);
}
