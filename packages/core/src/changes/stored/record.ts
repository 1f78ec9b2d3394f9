// Reads a change's record from its log, and drafts what has changed in it.

import { memoByPrefix } from '../../base/memo.ts';
import type { LogEntry } from '../../store/rules/log-entries.ts';
import { foldValues, type Values } from '../../store/rules/values.ts';
import type { Session } from '../../store/session.ts';
import { appendToLog } from '../../store/shared-log.ts';
import { type Folded, foldRecord, recordEntry } from '../rules/fold-record.ts';
import { withMovesInOrder } from '../rules/moved-record.ts';
import type { WorkflowRecord } from '../rules/record.ts';
import { REPAIR_FIX } from '../rules/state-file.ts';
import { foldLog, logToRead, logToWrite, partsWith } from './logs.ts';
import { oldRecord } from './release-0-1/workflow.ts';
import { draftLists } from './source-lists.ts';

export interface StoredRecord extends Folded {
  values: Values;
  entries: readonly LogEntry[];
}

// Every call on a change reads its record, and most find the very entries that the last one did.
export const recordIn = memoByPrefix<LogEntry, StoredRecord | null>((entries) => {
  const values = foldValues(withMovesInOrder([...entries]));
  const folded = foldRecord(values);
  return folded && { ...folded, values, entries };
});

/** Equal logs share one record, so treat it as read-only. */
export async function readRecord(session: Session, folder: string): Promise<StoredRecord | null> {
  const log = await logToRead(session, folder, 'state');
  // A plan is stale once the log has another file.
  if (log && session.isPreview) await session.files.files(log);
  const parts = await partsWith(session, log, await oldRecord(session, folder));
  return parts.length > 0 ? foldLog(parts, REPAIR_FIX, recordIn) : null;
}

export async function draftRecord(session: Session, folder: string, record: WorkflowRecord): Promise<void> {
  const log = await logToWrite(session, folder, 'state');
  const before = await readRecord(session, folder);
  const entry = recordEntry(record, before?.values);
  if (entry) await appendToLog(session, log, entry);
  await draftLists(session, folder, record, before?.record);
}
