// Prints the table of changed files that heads a diff.

import { counted } from '@specrail/core/internal';
import type { FileChange, FileSide } from './changes.ts';
import { quotePath } from './objects.ts';

export const STAT_WIDTH = 80;

interface Row {
  name: string;
  added: number;
  removed: number;
  /** For a binary file, what stands in place of the graph. */
  sizes?: string;
}

/** What `git diff --stat` prints when its output is not a terminal. */
export function formatStat(changes: readonly FileChange[]): string {
  if (changes.length === 0) return '';
  const rows = changes.map(rowOf);
  const most = (measure: (row: Row) => number): number => rows.reduce((top, row) => Math.max(top, measure(row)), 0);
  const mostLines = most(({ added, removed }) => added + removed);
  const numberWidth = most(({ added, removed, sizes }) => (sizes === undefined ? `${added + removed}`.length : 3));
  let nameWidth = most(({ name }) => name.length);
  let graphWidth = Math.max(
    mostLines,
    most(({ sizes = '' }) => sizes.length - 1),
  );
  const room = STAT_WIDTH - numberWidth - 6;
  if (nameWidth + graphWidth > room) {
    nameWidth = Math.min(nameWidth, room - Math.min(graphWidth, (STAT_WIDTH * 3) / 8 - numberWidth - 6));
    graphWidth = room - nameWidth;
  }
  const scaled = (count: number): number =>
    count === 0 || graphWidth > mostLines ? count : 1 + Math.floor((count * (graphWidth - 1)) / mostLines);
  const graphOf = ({ added, removed }: Row): string => {
    const total = Math.max(scaled(added + removed), added && removed ? 2 : 0);
    const pluses = added < removed ? scaled(added) : total - scaled(removed);
    return total ? ` ${'+'.repeat(pluses)}${'-'.repeat(total - pluses)}` : '';
  };
  const table = rows.map((row) => {
    const amount = row.sizes === undefined ? `${row.added + row.removed}` : 'Bin';
    return ` ${fitted(row.name, nameWidth)} | ${amount.padStart(numberWidth)}${row.sizes ?? graphOf(row)}\n`;
  });
  return table.join('') + summaryOf(rows);
}

function rowOf({ from, to, lines }: FileChange): Row {
  const name =
    from && to && from.path !== to.path ? renameOf(from.path, to.path) : quotePath(((to ?? from) as FileSide).path);
  const row: Row = { name, added: 0, removed: 0 };
  if (!lines) row.sizes = from?.id === to?.id ? '' : ` ${from?.bytes.length ?? 0} -> ${to?.bytes.length ?? 0} bytes`;
  for (const { added, removed } of lines?.hunks ?? []) {
    row.added += added.length;
    row.removed += removed.length;
  }
  return row;
}

/** `src/{old => new}/file.ts`: the folders that both paths share stand once. */
function renameOf(from: string, to: string): string {
  if (quotePath(from + to) !== from + to) return `${quotePath(from)} => ${quotePath(to)}`;
  const [a, b] = [from.split('/'), to.split('/')];
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter - 1 && a[head] === b[head]) head++;
  let tail = 0;
  while (tail < shorter - Math.max(head, 1) && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const middle = [a, b].map((segments) => segments.slice(head, segments.length - tail).join('/')).join(' => ');
  return head + tail === 0 ? middle : [...a.slice(0, head), `{${middle}}`, ...a.slice(a.length - tail)].join('/');
}

function fitted(name: string, width: number): string {
  if (name.length <= width) return name.padEnd(width);
  const end = name.slice(3 - width);
  return `...${end.slice(Math.max(0, end.indexOf('/')))}`.padEnd(width);
}

function summaryOf(rows: Row[]): string {
  const added = rows.reduce((sum, row) => sum + row.added, 0);
  const removed = rows.reduce((sum, row) => sum + row.removed, 0);
  const insertions = added || !removed ? `, ${counted(added, 'insertion')}(+)` : '';
  const deletions = removed || !added ? `, ${counted(removed, 'deletion')}(-)` : '';
  return ` ${counted(rows.length, 'file')} changed${insertions}${deletions}\n`;
}
