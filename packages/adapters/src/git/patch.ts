import { encode } from '@specrail/core/internal';
import { type FileChange, fileChange, type LineChanges, type Side } from './changes.ts';
import type { Run } from './line-diff.ts';
import { quotePath } from './objects.ts';

/** What `git diff -U<context>` prints. */
export function formatPatch(changes: readonly FileChange[], context: number): string {
  return changes
    .flatMap((change) => {
      const { from, to } = change;
      const changesKind = from && to && from.mode.slice(0, 3) !== to.mode.slice(0, 3);
      return changesKind ? [fileChange(from, undefined), fileChange(undefined, to)] : [change];
    })
    .map((change) => formatFile(change, context))
    .join('');
}

function formatFile({ from, to, similarity, lines }: FileChange, context: number): string {
  const [oldPath, newPath] = [((from ?? to) as Side).path, ((to ?? from) as Side).path];
  const [a, b] = [quotePath(`a/${oldPath}`), quotePath(`b/${newPath}`)];
  let text = `diff --git ${a} ${b}\n`;
  if (!from) text += `new file mode ${to?.mode}\n`;
  else if (!to) text += `deleted file mode ${from.mode}\n`;
  else if (from.mode !== to.mode) text += `old mode ${from.mode}\nnew mode ${to.mode}\n`;
  if (similarity !== undefined)
    text += `similarity index ${similarity}%\nrename from ${quotePath(oldPath)}\nrename to ${quotePath(newPath)}\n`;
  if (from?.id === to?.id) return text;
  const short = (side?: Side): string => side?.id.slice(0, 7) ?? '0000000';
  text += `index ${short(from)}..${short(to)}${from?.mode === to?.mode ? ` ${to?.mode}` : ''}\n`;
  const [oldName, newName] = [from ? a : '/dev/null', to ? b : '/dev/null'];
  if (!lines) return `${text}Binary files ${oldName} and ${newName} differ\n`;
  if (lines.runs.length === 0) return text;
  const ended = (name: string): string => (name.includes(' ') ? `${name}\t\n` : `${name}\n`);
  return `${text}--- ${ended(oldName)}+++ ${ended(newName)}${formatHunks(lines, context)}`;
}

function formatHunks({ before, after, runs }: LineChanges, context: number): string {
  const hunks: Run[][] = [];
  runs.forEach((run, i) => {
    if (run.from - (runs[i - 1]?.to ?? -Infinity) > 2 * context) hunks.push([]);
    hunks.at(-1)?.push(run);
  });
  let text = '';
  let heading = '';
  let searched = 0;
  for (const hunk of hunks) {
    const [first, last] = [hunk[0] as Run, hunk.at(-1) as Run];
    const start = Math.max(0, first.from - context);
    const end = Math.min(before.length, last.to + context);
    heading = headingIn(before.slice(searched, start)) ?? heading;
    searched = start;
    const newRange = range(start + first.newFrom - first.from, end + last.newTo - last.to);
    text += `@@ -${range(start, end)} +${newRange} @@${heading}\n`;
    let position = start;
    for (const { from, to, newFrom, newTo } of hunk) {
      text += marked(' ', before.slice(position, from));
      text += marked('-', before.slice(from, to)) + marked('+', after.slice(newFrom, newTo));
      position = to;
    }
    text += marked(' ', before.slice(position, end));
  }
  return text;
}

/** The last line that looks like the start of a definition, cut to whole characters within 80 bytes. */
function headingIn(lines: string[]): string | undefined {
  const line = lines.findLast((candidate) => /^[A-Za-z_$]/.test(candidate));
  return line && ` ${new TextDecoder().decode(encode(line).subarray(0, 80), { stream: true }).trimEnd()}`;
}

const range = (start: number, end: number): string =>
  end - start === 1 ? `${end}` : `${end > start ? start + 1 : start},${end - start}`;

const marked = (mark: string, lines: string[]): string =>
  lines.map((line) => mark + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`)).join('');
