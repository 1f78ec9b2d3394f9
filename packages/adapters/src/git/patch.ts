import { encode, fileHeader, formatHunks } from '@specrail/core/internal';
import { type FileChange, type FileSide, fileChange } from './changes.ts';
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
  const [oldPath, newPath] = [((from ?? to) as FileSide).path, ((to ?? from) as FileSide).path];
  const [a, b] = [quotePath(`a/${oldPath}`), quotePath(`b/${newPath}`)];
  let text = `diff --git ${a} ${b}\n`;
  if (!from) text += `new file mode ${to?.mode}\n`;
  else if (!to) text += `deleted file mode ${from.mode}\n`;
  else if (from.mode !== to.mode) text += `old mode ${from.mode}\nnew mode ${to.mode}\n`;
  if (similarity !== undefined)
    text += `similarity index ${similarity}%\nrename from ${quotePath(oldPath)}\nrename to ${quotePath(newPath)}\n`;
  if (from?.id === to?.id) return text;
  const short = (side?: FileSide): string => side?.id.slice(0, 7) ?? '0000000';
  text += `index ${short(from)}..${short(to)}${from?.mode === to?.mode ? ` ${to?.mode}` : ''}\n`;
  if (!lines) return `${text}Binary files ${from ? a : '/dev/null'} and ${to ? b : '/dev/null'} differ\n`;
  if (lines.hunks.length === 0) return text;
  return text + fileHeader(from ? a : null, to ? b : null) + formatHunks(lines.before, lines.hunks, context, headingIn);
}

/** The last line that looks like the start of a definition, cut to whole characters within 80 bytes. */
function headingIn(lines: string[]): string | undefined {
  const line = lines.findLast((candidate) => /^[A-Za-z_$]/.test(candidate));
  return line && ` ${new TextDecoder().decode(encode(line).subarray(0, 80), { stream: true }).trimEnd()}`;
}
