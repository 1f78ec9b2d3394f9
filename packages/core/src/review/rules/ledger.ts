// Writes and reads the lines of a plan's ledger.

import { isAbsolute, normalizePath } from '../../base/paths.ts';
import { canonical, oneLine, splitLines, stripBom } from '../../base/text.ts';
import { NAME, NUMERAL, taskKey } from '../../markdown/task-ids.ts';
import { FINAL, type LoopFinding, roundsFor } from './loop-state.ts';
import { shortRange } from './package.ts';

export const ledgerHeader = (plan: string): string => `# SDD ledger — plan: ${plan}`;

export const ledgerLine = (task: string, entry: string): string =>
  `${task === FINAL ? 'Final review' : `Task ${task}`}: ${entry}`;

/** Agents' text goes on one line, so that it cannot pass for an entry. The state keeps it whole. */
export const entries = {
  deferred: ({ message }: LoopFinding): string => `minor (deferred): ${oneLine(message)}`,
  ruled: (word: string, { message }: LoopFinding, reason: string): string =>
    `${word} — ${oneLine(message)} — ruling: ${oneLine(reason)}`,
  blocked: (reason: string): string => `BLOCKED — ${oneLine(reason)}`,
  skipped: (reason: string): string => `skipped — ${oneLine(reason)}`,
  round: (task: string, round: number): string => `fix round ${round}/${roundsFor(task)}`,
  tally(addressed: number, open: LoopFinding[], base: string, head: string): string {
    const list = open.map(({ message }) => oneLine(message).replaceAll(';', ',')).join('; ');
    return `(${addressed} addressed, ${open.length} open${list && ` — ${list}`}; commits ${shortRange(base, head)})`;
  },
  complete: (base: string, head: string, parked: number): string =>
    `complete (commits ${shortRange(base, head)}, ${parked > 0 ? `${parked} parked` : 'review clean'})`,
};

export type LedgerEntry = { task: string; base?: string; head?: string } & (
  | { kind: 'complete' }
  | { kind: 'deferred' | 'blocked' | 'skipped'; text: string }
  | { kind: 'parked'; text: string; ruling: string }
  | { kind: 'round'; round: number; open: string[] }
);

const ENTRY = new RegExp(
  String.raw`^(?:[-*+] )?\**(?:(?:task|任务) ?(#?\d[\w.-]{0,40}?|${NUMERAL}|${NAME})|final review)\** ?[:：]\** ?(.*)$`,
  'iu',
);
const SEVERAL_COMPLETE = /^(?:[-*+] )?tasks (\d{1,3}) ?[–-] ?(\d{1,3}): complete/i;
const FURTHER_NOTE = /; (?=minor \(deferred\):)/i;
const RANGE = /\b([0-9a-f]{7,64})\.{2,3}([0-9a-f]{7,64})\b/i;
const DASH = '(?:[—–:]|-{1,2})';
const NOTE = new RegExp(String.raw`^(minor(?: ?\(deferred\))?|deferred|blocked|skipped|parked) ?${DASH} ?(.*)$`, 'i');
const RULING = new RegExp(` ?${DASH} ?ruling: ?`, 'i');
const OPEN = new RegExp(String.raw`\b(\d{1,4}) open(?: ?${DASH} ?(.*))?`, 'i');

/** The entries of a ledger for this plan, or null when it is another plan's. Lines are typed by hand. */
export function readLedger(text: string, plan: string): LedgerEntry[] | null {
  const [header = '', ...lines] = splitLines(stripBom(text).trim());
  const named = /\bplan[:：](.*)$/i.exec(header)?.[1]?.replaceAll('`', '').replaceAll('\\', '/').trim() ?? '';
  if (isAbsolute(named) ? !named.endsWith(`/${plan}`) : normalizePath(named) !== plan) return null;
  return unwrapped(lines).flatMap((line) => {
    const [, from, to] = SEVERAL_COMPLETE.exec(line) ?? [];
    const count = Math.max(0, Number(to) - Number(from) + 1);
    if (from)
      return Array.from(
        { length: count },
        (_, i) => readEntry(`${Number(from) + i}`, line.slice(line.indexOf(':') + 1).trim()) ?? [],
      ).flat();
    const [, id, rest = ''] = ENTRY.exec(line) ?? [];
    return rest.split(FURTHER_NOTE).flatMap((part) => readEntry(id ? taskKey(id) : FINAL, part) ?? []);
  });
}

/** Joins the lines of an entry that was wrapped. */
function unwrapped(lines: string[]): string[] {
  const joined: string[][] = [];
  for (const line of lines.map(canonical)) {
    const last = joined.at(-1);
    if (last?.[0] && /^[\p{Ll}(`]/u.test(line) && !ENTRY.test(line)) last.push(line);
    else joined.push([line]);
  }
  return joined.map((parts) => parts.join(' '));
}

function readEntry(task: string, rest: string): LedgerEntry | undefined {
  const commits = rest.toLowerCase().lastIndexOf('commits ');
  const [, base, head] = RANGE.exec(rest.slice(Math.max(0, commits))) ?? [];
  if (/^\**completed?\** ?(?:$|[(.,—–-])/i.test(rest)) return { task, kind: 'complete', base, head };
  // A round that was only dispatched has no bracket, and has not happened yet.
  const round = /^fix round (\d)(?:\/\d)? ?\(/i.exec(rest)?.[1];
  if (round) {
    const [, count, list = ''] = OPEN.exec(commits === -1 ? rest : rest.slice(0, commits)) ?? [];
    const named = list.split(';').flatMap((one) => one.trim() || []);
    return { task, kind: 'round', round: Number(round), open: Number(count) > 0 ? named : [], base, head };
  }
  const [, word, text = ''] = NOTE.exec(rest) ?? [];
  const kind = word?.toLowerCase();
  if (kind === 'blocked' || kind === 'skipped') return { task, kind, text };
  if (kind !== 'parked') return kind === undefined ? undefined : { task, kind: 'deferred', text };
  const [finding = '', ...ruling] = text.split(RULING);
  return { task, kind, text: finding, ruling: ruling.join(' ') };
}
