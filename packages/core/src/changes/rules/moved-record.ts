// Puts the records that clones moved from release 0.1 in the order of the history that they share.

import type { Sha256 } from '../../base/hash.ts';
import { isRecord } from '../../base/json.ts';
import { inOrder, type LogEntry, type NewEntry } from '../../store/rules/log-entries.ts';
import type { TraceEvent } from '../../trace/rules/events.ts';
import { PHASE, recordEntry } from './fold-record.ts';
import type { WorkflowRecord } from './record.ts';

// One clone may have these and the other not, with neither having gone further.
const IDLE = /^(?:refusal|select|park|stop-.*)$/;

/** The phases that the old trace went through, and then the record with a short hash of each event behind it. */
export function movedEntries(record: WorkflowRecord, events: readonly TraceEvent[], sha256: Sha256): NewEntry[] {
  const moves = events.flatMap(({ event, data }) => (event === 'transition' && data ? [data] : []));
  const phases = [moves[0]?.from, ...moves.map(({ to }) => to)].filter((phase) => typeof phase === 'string');
  const history = events.flatMap((event) => (IDLE.test(event.event) ? [] : sha256(JSON.stringify(event)).slice(0, 6)));
  return [
    ...phases.map((phase) => ({ kind: 'values', set: { [PHASE]: phase } })),
    { ...(recordEntry(record) as NewEntry), history: history.join('') },
  ];
}

const historyOf = ({ data }: LogEntry): string => (typeof data.history === 'string' ? data.history : '');
const keysSetBy = ({ data }: LogEntry): string[] => Object.keys(isRecord(data.set) ? data.set : {});

/** A moved record follows each one whose history it continues, and ends what has lapsed since. */
export function withMovesInOrder(entries: LogEntry[]): LogEntry[] {
  const moved = entries.filter(historyOf);
  if (moved.length < 2) return entries;
  return inOrder(
    entries.map((entry) => {
      const history = historyOf(entry);
      const earlier = moved.filter((other) => history !== historyOf(other) && history.startsWith(historyOf(other)));
      if (earlier.length === 0) return entry;
      const kept = new Set(keysSetBy(entry));
      const unset = [...new Set(earlier.flatMap(keysSetBy))].filter((key) => !kept.has(key));
      return { ...entry, parents: [...entry.parents, ...earlier.map(({ id }) => id)], data: { ...entry.data, unset } };
    }),
  );
}
