// Keeps our marked block in a file that the user also writes.

import { encode, lineEndAt, refuse, stripBom, withLineEnd } from '@specrail/core/internal';
import type { RenderedBlock } from '../platforms/output.ts';
import { error } from './codes.ts';
import { fingerprint, ownershipOf } from './fingerprint.ts';
import type { BlockRecord, Reconciled, ReconcileOptions } from './records.ts';

const LINE_END = '(?:\\r\\n|\\r(?!\\n)|\\n)';

/** How a block is marked in one kind of file. */
interface Markers {
  start: string;
  end: string;
  /** Finds each marker that has a line to itself. */
  lines: RegExp;
  /** Gives what stands between the two. */
  wrap(text: string): string;
}

const IN_MARKDOWN: Markers = {
  start: '<!-- specrail:start -->',
  end: '<!-- specrail:end -->',
  lines: /^<!-- specrail:(?:start|end) -->(?=[ \t]*$)/gm,
  // The rest of the file is the user's to format.
  wrap: (text) => `<!-- prettier-ignore-start -->\n${text}\n<!-- prettier-ignore-end -->\n`,
};

const IN_IGNORE_FILE: Markers = {
  start: '# specrail:start',
  end: '# specrail:end',
  lines: /^# specrail:(?:start|end)(?=[ \t]*$)/gm,
  wrap: (text) => text,
};

const isIgnoreFile = (path: string): boolean => /(?:^|\/)\.\w+ignore$/.test(path);

/** The user's own rules in an ignore file. Where the markers make no pair, all between the outermost is left out. */
export function withoutBlock(rules: string): string {
  const markers = [...rules.matchAll(IN_IGNORE_FILE.lines)];
  const [first, last] = [markers[0], markers.at(-1)];
  return first && last ? rules.slice(0, first.index) + rules.slice(last.index + last[0].length) : rules;
}

/** Decides on the marked block of a Markdown file or an ignore file. Every byte outside it stays. */
export function reconcileBlock(
  path: string,
  file: string | null,
  wanted: RenderedBlock | undefined,
  written: BlockRecord | undefined,
  { hash, overwrite }: ReconcileOptions,
): Reconciled<BlockRecord> {
  const [markers, kind] = isIgnoreFile(path) ? [IN_IGNORE_FILE, path] : [IN_MARKDOWN, 'block.md'];
  const text = stripBom(file ?? '');
  const bom = (file ?? '').slice(0, (file ?? '').length - text.length);
  const lineEnd = lineEndAt(text);
  // Indented, a marker in the rule's own text is no longer one.
  const inner = wanted && markers.wrap(wanted.text.replace(markers.lines, ' $&'));
  const block = wanted && withLineEnd(`${markers.start}\n${inner}${markers.end}`, lineEnd);
  const span = findBlock(text, markers);
  if (!span) {
    if (!block) return { text: file, kept: [] };
    // The block goes last, unless the client would stop reading before its end. 8 bytes are for the line ends.
    const isOnTop = text !== '' && encode(text + block).length + 8 > (wanted.readsBytes ?? Infinity);
    const before = text === '' || isOnTop ? 0 : /[\r\n]$/.test(text) ? 1 : 2;
    const after = isOnTop ? 2 : 1;
    const added = lineEnd.repeat(before) + block + lineEnd.repeat(after);
    const record = { hash: fingerprint(kind, block, hash), before, after, madeFile: file === null };
    return { text: bom + (isOnTop ? added + text : text + added), record, kept: [] };
  }
  const [head, found, tail] = [text.slice(0, span.start), text.slice(span.start, span.end), text.slice(span.end)];
  const record = block
    ? { before: 0, after: 1, madeFile: false, ...written, hash: fingerprint(kind, block, hash) }
    : undefined;
  const ownership = ownershipOf(kind, found, block, written?.hash, hash);
  if (ownership === 'current') return { text: file, record, kept: [] };
  if (ownership === 'edited' && !overwrite) return { text: file, record: written, kept: ['The specrail block'] };
  if (block) return { text: bom + head + block + tail, record, kept: [] };
  const below = tail.replace(new RegExp(`^${LINE_END}{0,${written?.after ?? 1}}`), '');
  // Text that has since been added below still needs the line above it to end.
  const before = Math.min(written?.before ?? 0, below ? 1 : 2);
  const rest = bom + head.replace(new RegExp(`${LINE_END}{${before}}$`), '') + below;
  return { text: rest.trim() === '' && written?.madeFile ? null : rest, kept: [] };
}

function findBlock(text: string, { start: START, end: END, lines }: Markers): { start: number; end: number } | null {
  const [start, end, extra] = text.matchAll(lines);
  if (!start) return null;
  if (start[0] === START && end?.[0] === END && !extra) return { start: start.index, end: end.index + END.length };
  const place = {
    line: text.slice(0, (extra ?? start).index).split('\n').length,
    fix: `Keep one ${START} and one ${END}, or neither.`,
  };
  return refuse(error('file-skipped', 'The markers of the specrail block do not make one pair.', place));
}
