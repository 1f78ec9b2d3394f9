// Folds a change's record from the values in its log, and finds where branches disagree.

import * as z from 'zod/mini';
import { isRecord } from '../../base/json.ts';
import { entryOf } from '../../base/memo.ts';
import { laterWins } from '../../base/result.ts';
import type { LogEntry, NewEntry } from '../../store/rules/log-entries.ts';
import { entryFor, heldAt, keysOf, namesUnder, type Values, valuesAt } from '../../store/rules/values.ts';
import {
  type Approval,
  approvalShape,
  type Evidence,
  evidenceShape,
  fieldValueShape,
  givings,
  type Report,
  reportShape,
  type SeenTask,
  type WorkflowRecord,
  workMarkShape,
} from './record.ts';
import type { State } from './state.ts';
import { workShape } from './work-mark.ts';

/** A field that branches set to different values. */
export interface Dispute {
  field: string;
  values: State[string][];
}

export interface Folded {
  /** Where there are disputes, it has the values of the side that was asked for, or else of the first. */
  record: WorkflowRecord;
  disputes: Dispute[];
}

export const PHASE = 'field:phase';
const [text, flag, amount] = [z.string(), z.boolean(), z.number()];
const textOrNull = z.nullable(text);
const [texts, runs, approvalList] = [z.array(text), z.array(evidenceShape), z.array(approvalShape)];

function taskKeys(tasks: readonly SeenTask[]): [string, boolean][] {
  const counts = new Map<string, number>();
  return tasks.map(({ id, text, done }) => {
    const key = `${id}\n${text}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return [`task:${counts.get(key)}\n${key}`, done];
  });
}

/** The entry that turns what a log holds into this record. Null when it is that already. */
export function recordEntry(record: WorkflowRecord, now?: Values): NewEntry | null {
  const { schema, base, branch, entered, work, reworks, staleReports } = record;
  const checks = new Map<string, Evidence[]>();
  // The shapes drop the lists of files, which are not for the team.
  for (const run of runs.parse(record.evidence)) entryOf(checks, `check:${run.name}`, () => []).push(run);
  const wanted = new Map<string, unknown>([
    ...Object.entries({ schema, base, branch, reworks, work, entered: entered && workMarkShape.parse(entered) }),
    ...Object.entries(record.state).map(([name, value]) => [`field:${name}`, value] as const),
    ...taskKeys(record.tasks),
    ...checks,
    ...Object.entries(record.approvals).map(
      ([id, one]) => [`approval:${id}`, approvalList.parse(givings(one))] as const,
    ),
    ...Object.entries(record.reports ?? {}).map(([hash, one]) => [`report:${hash}`, reportShape.parse(one)] as const),
    ['spent', staleReports.length > 0 ? staleReports : undefined],
  ]);
  return entryFor(wanted, now, keysOf('entered', 'field', 'task', 'check', 'approval', 'report', 'spent'));
}

/** The state fields that an entry of the log sets. */
export const fieldsSetBy = ({ data }: LogEntry): [field: string, value: unknown][] =>
  Object.entries(isRecord(data.set) ? data.set : {}).flatMap(([key, value]): [string, unknown][] =>
    key.startsWith('field:') ? [[key.slice('field:'.length), value]] : [],
  );

const movesPhase = ({ data }: LogEntry): boolean => isRecord(data.set) && PHASE in data.set;

/** Null for a log with no record. `keep` gives the value to take for a field that is in dispute. */
export function foldRecord(values: Values, keep: State = {}): Folded | null {
  const phases = heldAt(values, PHASE, fieldValueShape);
  const lead = (phases.find(({ value }) => value === keep.phase) ?? phases[0])?.entry;
  // What goes with a phase is taken from the branch whose phase it is.
  const chosen = <T>(held: { value: T; entry: LogEntry }[]): T | undefined =>
    (held.find(({ entry }) => lead && (values.follows(entry, lead) || values.follows(lead, entry))) ?? held[0])?.value;
  const one = <T>(key: string, shape: z.ZodMiniType<T>): T | undefined => chosen(heldAt(values, key, shape));
  const schema = one('schema', text);
  if (schema === undefined) return null;

  const state: State = {};
  const disputes: Dispute[] = [];
  for (const field of namesUnder(values, 'field')) {
    const held = heldAt(values, `field:${field}`, fieldValueShape);
    const kept = held.find(({ value }) => value === keep[field]);
    state[field] = kept ? kept.value : (chosen(held) ?? null);
    // An event's own stamps, such as a date, differ with no one having disagreed.
    if (held.length > 1 && (field === 'phase' || !held.every(({ entry }) => movesPhase(entry))))
      disputes.push({ field, values: held.map(({ value }) => value) });
  }
  const approvals: Record<string, Approval> = {};
  for (const id of namesUnder(values, 'approval')) {
    const [first, ...parallel] = distinct(valuesAt(values, `approval:${id}`, approvalList).flat());
    if (first) approvals[id] = parallel.length > 0 ? { ...first, parallel } : first;
  }
  const reports: Record<string, Report> = {};
  for (const hash of namesUnder(values, 'report')) reports[hash] = one(`report:${hash}`, reportShape) as Report;
  // A phase that watches no source takes no mark from a branch that was in one that does.
  const isUnwatched = Array.isArray(lead?.data.unset) && lead.data.unset.includes('entered');
  const marks = heldAt(values, 'entered', workMarkShape).filter(
    ({ entry }) => !isUnwatched || values.follows(entry, lead),
  );
  const record: WorkflowRecord = {
    schema,
    state,
    base: one('base', textOrNull) ?? null,
    branch: one('branch', textOrNull) ?? null,
    entered: chosen(marks),
    work: one('work', workShape),
    tasks: namesUnder(values, 'task').map((name) => {
      const [, id = '', ...lines] = name.split('\n');
      return { id, text: lines.join('\n'), done: valuesAt(values, `task:${name}`, flag).includes(true) };
    }),
    evidence: distinct(namesUnder(values, 'check').flatMap((name) => valuesAt(values, `check:${name}`, runs).flat())),
    approvals,
    reports,
    staleReports: [...new Set(valuesAt(values, 'spent', texts).flat())],
    reworks: Math.max(0, ...valuesAt(values, 'reworks', amount)),
  };
  return { record, disputes };
}

const distinct = <T>(items: T[]): T[] => laterWins(items, JSON.stringify);

/** The phases in dispute, in the order of a schema's. */
export const disputedPhases = (disputes: readonly Dispute[], phases: readonly { id: string }[]): string[] =>
  phases
    .map(({ id }) => id)
    .filter((id) => disputes.some(({ field, values }) => field === 'phase' && values.includes(id)));

export const disputeText = ({ field, values }: Dispute): string =>
  `"${field}" is ${values.map((value) => JSON.stringify(value)).join(' on one branch and ')} on another`;
