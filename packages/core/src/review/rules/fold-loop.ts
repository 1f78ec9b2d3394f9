// Folds a task loop's state from its log, and parts what the team shares from what one checkout keeps.

import * as z from 'zod/mini';
import { memoByPrefix } from '../../base/memo.ts';
import { isWithin, LOCAL_FOLDER } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import { orRefuse, pushAll, refuse } from '../../base/result.ts';
import { count } from '../../base/shape.ts';
import { contentOf, LOG_FIX, type LogEntry, type NewEntry } from '../../store/rules/log-entries.ts';
import { entryFor, foldValues, keysOf, namesUnder, type Values } from '../../store/rules/values.ts';
import { FINAL, type LoopState, stateShape, taskInHandShape } from './loop-state.ts';
import { shareable } from './problems.ts';

/**
 * Where a loop keeps its files. The log of a plan inside a change is named from that change's logs, since a later
 * change can have the same path. Any other is named from the shared folder, so that it need not move into a change.
 */
export function loopPlaces(localFolder: string, key: string, plan: string, changesFolder: string) {
  const isInside = isWithin(changesFolder, plan) && plan.slice(changesFolder.length + 1).includes('/');
  const stem = `${isInside && localFolder ? localFolder : LOCAL_FOLDER}/review-${key}`;
  return {
    isInside,
    log: isInside ? `review-${key}` : `plans/${key}/loop`,
    trace: `plans/${key}/trace`,
    ledgerFile: `${stem}.md`,
    personalFile: `${stem}.json`,
  };
}

const linkShape = z.object({ key: z.string().check(z.regex(/^[a-z\d-]+$/)), uid: z.string(), change: z.string() });

/** Says that a change holds the loop of a plan outside it. It goes in the logs of both. */
export const linkEntry = (key: string, uid: string, change: string): NewEntry => ({ kind: 'link', key, uid, change });

export const linksIn = (entries: readonly LogEntry[]): z.infer<typeof linkShape>[] =>
  entries.filter(({ kind }) => kind === 'link').map((entry) => orRefuse(contentOf(linkShape, entry)));

export const personalShape = z.object({ version: z.literal(1), step: count, work: taskInHandShape });

type Personal = z.infer<typeof personalShape>;

/** The task in hand as this checkout knows it, with the names of its uncommitted files. */
export const personalPart = ({ step, work }: LoopState): Personal | null => (work ? { version: 1, step, work } : null);

/** A checkout that lacks the personal part counts every uncommitted edit against the implementer. */
export function withPersonal(state: LoopState, personal: Personal | null | undefined): LoopState {
  const { work, step } = state;
  if (!work || !personal || personal.work.task !== work.task) return state;
  const { dirty, problems, halt } = personal.work;
  const isSame =
    personal.step === step &&
    problems.map(shareable).join() === work.problems.join() &&
    (halt && shareable(halt.text)) === work.halt?.text;
  return { ...state, work: { ...work, dirty, ...(isSame && { problems }), ...(isSame && halt && { halt }) } };
}

/** The entry that turns what a log holds into this state, with the ledger's new lines. Null when there is no news. */
export function loopEntry(state: LoopState, ledger: readonly string[], now?: Values): NewEntry | null {
  const { plan, settings, base, step, planned, finished, work } = state;
  const halt = work?.halt && { ...work.halt, text: shareable(work.halt.text) };
  const shared = work && { ...work, dirty: [], problems: work.problems.map(shareable), halt };
  const wanted = new Map<string, unknown>([
    ...Object.entries({ plan, settings, base, step, planned, finished, work: shared }),
    ...state.done.map((task) => [`done:${task.id}`, task] as const),
    ...state.findings.map((finding) => [`finding:${finding.id}`, finding] as const),
  ]);
  const entry = entryFor(wanted, now, keysOf('finished', 'work', 'done', 'finding'));
  return ledger.length > 0 ? { kind: 'values', ...entry, ledger: ledger.map(shareable) } : entry;
}

function stateAt(entries: readonly LogEntry[]): LoopState | null {
  const values = foldValues(entries);
  const last = entries.at(-1);
  if (!last || values.byKey.size === 0) return null;
  const one = (key: string): unknown => values.byKey.get(key)?.[0]?.value;
  const all = (prefix: string): unknown[] => namesUnder(values, prefix).map((name) => one(`${prefix}:${name}`));
  const keys = ['plan', 'settings', 'base', 'step', 'planned', 'finished', 'work'].filter((key) =>
    values.byKey.has(key),
  );
  const found = { version: 1, ...Object.fromEntries(keys.map((key) => [key, one(key)])) };
  const state = stateShape.safeParse({ ...found, done: all('done'), findings: all('finding') }).data;
  return (
    state ?? refuse(error('data-unreadable', 'This log holds no whole task loop.', { file: last.file, fix: LOG_FIX }))
  );
}

/**
 * Two branches that each took a loop further cannot be mixed step by step. The one that got further goes on. What the
 * other alone found is deferred, and then a final review must still see it.
 */
function joinLoops(sides: readonly LoopState[]): LoopState {
  const [lead, ...others] = sides.toSorted(
    (a, b) =>
      Number(Boolean(b.finished)) - Number(Boolean(a.finished)) || b.done.length - a.done.length || b.step - a.step,
  ) as [LoopState, ...LoopState[]];
  const findings = [...lead.findings];
  for (const found of others.flatMap((other) => other.findings)) {
    if (findings.some(({ task, message }) => task === found.task && message === found.message)) continue;
    const isOver = found.status === 'addressed' || found.status === 'dismissed' || found.status === 'parked';
    findings.push({ ...found, id: `F${findings.length + 1}`, status: isOver ? found.status : 'deferred' });
  }
  const isUnseen = findings.slice(lead.findings.length).some(({ status }) => status === 'deferred');
  if (!isUnseen) return { ...lead, findings };
  const isAtEnd = lead.work?.task === FINAL;
  return { ...lead, findings, step: lead.step + 1, finished: undefined, work: isAtEnd ? undefined : lead.work };
}

/** What the next entry builds on. */
export interface LoopSteps {
  values: Values;
  /** The ledger's lines, less its header. */
  ledger: readonly string[];
  /** The steps that no other follows: one for each branch that took the loop further. */
  tips: LogEntry[];
}

export interface FoldedLoop {
  /** Null for a loop that has not begun. Each fold gives a copy of its own. */
  state: LoopState | null;
  links: ReturnType<typeof linksIn>;
  /** Whether the state was joined from those of several branches. */
  isJoined: boolean;
}

const ledgerShape = z.object({ ledger: z.optional(z.array(z.string())) });

export const foldSteps = memoByPrefix<LogEntry, LoopSteps>((entries, last, added) => {
  const values = foldValues(entries);
  const ledger = [...(last?.ledger ?? [])];
  let tips = last?.tips ?? [];
  // A link says nothing of the state, so it joins no branches.
  for (const step of added.filter(({ kind }) => kind === 'values')) {
    pushAll(ledger, orRefuse(contentOf(ledgerShape, step)).ledger ?? []);
    tips = [...tips.filter((tip) => !values.follows(step, tip)), step];
  }
  return { values, ledger, tips };
});

export function foldLoop(entries: readonly LogEntry[]): FoldedLoop {
  const { values, tips } = foldSteps(entries);
  const knownAt = (tip: LogEntry): LogEntry[] => entries.filter((entry) => values.follows(tip, entry));
  const sides = tips.flatMap((tip) => stateAt(tips.length > 1 ? knownAt(tip) : entries) ?? []);
  return { state: sides.length > 0 ? joinLoops(sides) : null, links: linksIn(entries), isJoined: sides.length > 1 };
}
