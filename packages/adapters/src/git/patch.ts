// Prints changed files as a patch that `git apply` takes.

import { encode, patchNames, withContext } from '@specrail/core/internal';
import { formatPatch, OMIT_HEADERS, type StructuredPatchHunk } from 'diff';
import { type FileChange, type FileSide, fileChange } from './changes.ts';
import { quotePath } from './objects.ts';

export function patchOf(changes: readonly FileChange[], context: number): string {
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
  const names = patchNames(from?.path, to?.path);
  const keepsMode = from?.mode === to?.mode;
  const modes = keepsMode ? {} : { oldMode: from?.mode, newMode: to?.mode };
  const kind = { isGit: true, isCreate: !from, isDelete: !to, isRename: similarity !== undefined };
  const header = formatPatch({ ...names, ...modes, ...kind, hunks: [] }).replace(
    '\nrename from',
    `\nsimilarity index ${similarity}%$&`,
  );
  if (from?.id === to?.id) return header;
  const short = (side?: FileSide): string => side?.id.slice(0, 7) ?? '0000000';
  const text = `${header}index ${short(from)}..${short(to)}${keepsMode ? ` ${to?.mode}` : ''}\n`;
  const [a, b] = [quotePath(names.oldFileName), quotePath(names.newFileName)];
  if (!lines) return `${text}Binary files ${a} and ${b} differ\n`;
  const hunks = withContext(lines.before, lines.hunks, context);
  if (hunks.length === 0) return text;
  const ended = (name: string): string => (name.includes(' ') ? `${name}\t` : name);
  const body = `--- ${ended(a)}\n+++ ${ended(b)}\n${formatPatch({ ...names, hunks }, OMIT_HEADERS)}`;
  return text + withHeadings(body, hunks, lines.before);
}

/** Gives each `@@` line git's form: no count of one, and then the definition that the hunk lies in. */
function withHeadings(patch: string, hunks: readonly StructuredPatchHunk[], lines: readonly string[]): string {
  let heading = '';
  let searched = 0;
  let next = 0;
  return patch.replace(/\n@@ .*/g, (ranges) => {
    const start = (hunks[next++] as StructuredPatchHunk).oldStart - 1;
    const line = lines.slice(searched, start).findLast((above) => /^[A-Za-z_$]/.test(above));
    searched = start;
    // Cut to whole characters within 80 bytes.
    if (line) heading = ` ${new TextDecoder().decode(encode(line).subarray(0, 80), { stream: true }).trimEnd()}`;
    return ranges.replaceAll(',1 ', ' ') + heading;
  });
}
