// The format of a shared log's lines, and the order of its entries.

import type * as z from 'zod/mini';
import { conflictMarkers } from '../../base/conflict-markers.ts';
import type { Sha256 } from '../../base/hash.ts';
import { isRecord, jsonLines } from '../../base/json.ts';
import { entryOf, memoByPrefix } from '../../base/memo.ts';
import { basename } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, fail, type Result, result } from '../../base/result.ts';
import { pathText } from '../../base/shape.ts';
import { splitLines } from '../../base/text.ts';

const VERSION = 1;

/** What to store. A reader passes over the kinds that it does not know, so a new kind needs no new version. */
export interface NewEntry {
  kind: string;
  version?: never;
  id?: never;
  parents?: never;
  [key: string]: unknown;
}

/** One line of a log. Entries are shared between calls, so treat them as read-only. */
export interface LogEntry {
  id: string;
  /** Entries that its writer had, with all of the newest. One may be absent, as after a revert or a cherry-pick. */
  parents: string[];
  kind: string;
  /** The whole line. */
  data: Record<string, unknown>;
  file: string;
  line: number;
}

/** The id is a hash of the rest, so two clones that store the same thing store one entry. */
export function entryLine({ kind, ...rest }: NewEntry, parents: readonly string[], sha256: Sha256) {
  const id = sha256(JSON.stringify([parents, kind, rest])).slice(0, 16);
  return { id, text: JSON.stringify({ version: VERSION, id, parents, kind, ...rest }) };
}

export const LOG_FIX = 'Restore the file from git.';

const damaged = (what: string, file: string, line: number): Diagnostic =>
  error('data-unreadable', what, { file, line, fix: LOG_FIX });

const isTextList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

/** For an entry whose content does not fit its shape at the key `where`. */
export const damagedAt = (where: string, { file, line }: LogEntry): Diagnostic =>
  damaged(`This line is damaged at "${where}".`, file, line);

/** One file of a log: the entries that can be read, and an error for each other line. */
export interface LogPart {
  text: string;
  entries: LogEntry[];
  faults: Diagnostic[];
}

/** Where the file has only gained lines since `before`, the entries of that part are taken over as they are. */
export function parseLog(text: string, file: string, before?: LogPart): LogPart {
  const isSound = before?.faults.length === 0 && before.text.endsWith('\n');
  const kept = isSound && text.slice(0, before.text.length) === before.text ? before : undefined;
  const part: LogPart = { text, entries: [...(kept?.entries ?? [])], faults: [] };
  const skipped = kept ? splitLines(kept.text).length - 1 : 0;
  for (const { line: inRest, data } of jsonLines(text.slice(kept?.text.length))) {
    const line = skipped + inRest;
    const { version, id, parents, kind } = isRecord(data) ? data : ({} as Record<string, unknown>);
    if (typeof version === 'number' && version > VERSION)
      part.faults.push(
        error('data-newer', `This line has format version ${version}.`, { file, line, fix: 'Upgrade specrail.' }),
      );
    else if (
      isRecord(data) &&
      version === VERSION &&
      typeof id === 'string' &&
      typeof kind === 'string' &&
      isTextList(parents)
    )
      part.entries.push({ id, parents, kind, data, file, line });
    else part.faults.push(damaged('This line is not an entry of a log.', file, line));
  }
  if (part.faults.length > 0) {
    const [markers] = conflictMarkers(text, 'data-unreadable', { file, fix: LOG_FIX });
    part.faults = part.faults.map((fault) => (markers && fault.line === markers.line ? markers : fault));
  }
  return part;
}

/** A write replaces a file whole, so a long one would slow each call. */
export const MOST_CHARACTERS = 64 * 1024;

/** Entries as the first files of a log. Names and texts depend on the entries alone, so all clones make the same. */
export function openingFiles(entries: readonly NewEntry[], sha256: Sha256): { name: string; text: string }[] {
  const files: { name: string; text: string }[] = [];
  let parents: string[] = [];
  let text = '';
  for (const [i, entry] of entries.entries()) {
    const line = entryLine(entry, parents, sha256);
    parents = [line.id];
    text += `${line.text}\n`;
    if (text.length < MOST_CHARACTERS && i < entries.length - 1) continue;
    files.push({ name: fileName(files.length + 1, 'moved', line.id), text });
    text = '';
  }
  return files;
}

/** The number tells people, and a reader that wants only the end, which files came later. It orders no entry. */
export const fileName = (number: number, mark: string, id: string): string =>
  `${String(number).padStart(4, '0')}-${mark}-${id.slice(0, 12)}.jsonl`;

export const fileNumber = (path: string): number => Number(/^\d{1,9}(?=-)/.exec(basename(path))?.[0] ?? 0);

/** An entry's content, checked against the shape of its kind. */
export function contentOf<T>(shape: z.ZodMiniType<T>, entry: LogEntry): Result<T> {
  const parsed = shape.safeParse(entry.data);
  if (parsed.success) return result(parsed.data);
  return fail([damagedAt(pathText(parsed.error.issues[0]?.path ?? []), entry)]);
}

/** Only an edit by hand can make a cycle, whose entries have no place in the order. */
function sorted<T extends Pick<LogEntry, 'id' | 'parents'>>(entries: readonly T[]): { ordered: T[]; cyclic: T[] } {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const children = new Map<string, T[]>();
  const waiting = new Map<T, number>();
  const ready: T[] = [];
  for (const entry of byId.values()) {
    const present = entry.parents.filter((id) => byId.has(id));
    for (const id of present) entryOf(children, id, () => []).push(entry);
    if (present.length > 0) waiting.set(entry, present.length);
    else ready.push(entry);
  }
  const ordered: T[] = [];
  while (ready.length > 0) {
    const next = ready.sort((a, b) => (a.id < b.id ? 1 : -1)).pop() as T;
    ordered.push(next);
    for (const child of children.get(next.id) ?? []) {
      const left = (waiting.get(child) ?? 0) - 1;
      if (left > 0) waiting.set(child, left);
      else if (waiting.delete(child)) ready.push(child);
    }
  }
  return { ordered, cyclic: [...waiting.keys()] };
}

/** Each entry once, after its parents and otherwise by id, so that every clone sees one order whatever its clock says. */
export function inOrder<T extends Pick<LogEntry, 'id' | 'parents'>>(entries: readonly T[]): T[] {
  const { ordered, cyclic } = sorted(entries);
  return [...ordered, ...cyclic];
}

/** The ids of the entries that no other follows. */
export function headsOf(entries: readonly Pick<LogEntry, 'id' | 'parents'>[]): string[] {
  const heads = new Set(entries.map(({ id }) => id));
  for (const { parents } of entries) for (const id of parents) heads.delete(id);
  return [...heads].sort();
}

/** A log's entries as `inOrder` gives them, with their heads. */
export interface History {
  entries: readonly LogEntry[];
  heads: readonly string[];
}

/** `named` has every id and parent. It is absent where a cycle has left entries out of the order. */
const lastHistory = memoByPrefix<LogEntry, History & { named?: Set<string> }>((all, last, added) => {
  const named = last ? last.named : new Set<string>();
  let heads = last?.heads ?? [];
  // An entry goes last if it follows every head, and no entry so far has named it.
  let goesLast = named !== undefined;
  for (const { id, parents } of added) {
    for (const parent of parents) named?.add(parent);
    goesLast &&= !named?.has(id) && heads.every((head) => parents.includes(head));
    named?.add(id);
    heads = [id];
  }
  if (goesLast) return { entries: (last?.entries ?? []).concat(added), heads, named };
  const { ordered, cyclic } = sorted(all);
  const entries = [...ordered, ...cyclic];
  return { entries, heads: headsOf(entries), named: cyclic.length === 0 ? named : undefined };
});

export function historyOf(parts: readonly LogPart[]): History {
  // `flatMap` is many times slower on a long log.
  const all: LogEntry[] = [];
  for (const { entries } of parts) for (const entry of entries) all.push(entry);
  return lastHistory(all);
}

const FILES_FOLLOWED = 16;

/**
 * The parents of an entry that is added to the file `own`, or starts one. Git takes files away whole, so an entry that
 * leans on another file also names the ends of those before it, and keeps its place when a commit is reverted.
 */
export function parentsFor(parts: readonly LogPart[], own?: LogPart): string[] {
  const { heads } = historyOf(parts);
  if (heads.every((id) => id === own?.entries.at(-1)?.id)) return [...heads];
  const ends = parts.slice(-FILES_FOLLOWED).flatMap(({ entries }) => entries.at(-1)?.id ?? []);
  return [...new Set([...heads, ...ends])].sort();
}
