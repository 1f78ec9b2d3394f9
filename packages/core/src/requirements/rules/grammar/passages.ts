// Cuts Markdown into passages: paragraphs, list items, table rows, headings, comments and lines of code.

import { scan } from '../../../markdown/scan.ts';

/** Text that a formatter may wrap anew, but never joins to its neighbour. */
export interface Passage {
  kind: 'prose' | 'row' | 'code' | 'other';
  /** Its indent and its list or quote marks come before `start`. */
  start: number;
  end: number;
  /** How deep it hangs under earlier passages: 1 for an outermost list item, and for a row under a table's head. */
  depth: number;
  /** Its quote marks, and then `-` for a bullet or `1` for a number. No formatter alters these. */
  marks?: string;
  /** As long as the source. The quote marks of its later lines are spaces. Code has its indent within the fence. */
  text: string;
}

const OPENING = /^([ \t]*(?:>[ \t]*)*)(?:([-*+]|\d{1,9}[.)])[ \t]+(?=\S))?/;
const RULE = /^(?:[-*_][-*_ \t]{2,}|=+[ \t]*)$/;
const HEADING = /^#{1,6}(?:\s|$)/;
const LINK_DEFINITION = /^\[[^\]]+\]:/;

export const isTableRule = (line: string): boolean =>
  /^[-|:> \t]+$/.test(line) && line.includes('|') && line.includes('-');

/** The text must have LF line ends. */
export function passagesOf(text: string): Passage[] {
  const verbatim = /```|~~~|<!--/.test(text) ? scan(text).verbatim.filter(({ kind }) => kind !== 'front-matter') : [];
  const lines = text.split('\n');
  const passages: Passage[] = [];
  /** The column of the mark of each open list item. */
  const items: number[] = [];
  let open: Passage | undefined;
  let [next, nextVerbatim, fenceIndent] = [0, 0, 0];
  for (const [i, line] of lines.entries()) {
    const lineStart = next;
    const end = lineStart + line.length;
    next = end + 1;
    if (line === '') {
      open = undefined;
      continue;
    }
    while ((verbatim[nextVerbatim]?.end ?? Infinity) < lineStart) nextVerbatim++;
    const span = verbatim[nextVerbatim];
    const within = span && span.start < end ? span : undefined;
    if (within && within.start < lineStart) {
      const indent = line.search(/\S/);
      const comment = within.kind === 'comment' ? passages.at(-1) : undefined;
      if (comment) Object.assign(comment, { end, text: text.slice(comment.start, end) });
      else if (indent !== -1) {
        const from = Math.min(indent, fenceIndent);
        passages.push({ kind: 'code', start: lineStart + from, end, depth: items.length, text: line.slice(from) });
      }
      continue;
    }

    const [opening = '', margin = '', mark] = OPENING.exec(line) ?? [];
    const rest = line.slice(margin.length);
    if (rest.trim() === '') {
      open = undefined;
      continue;
    }
    const column = margin.replaceAll('\t', '    ').length;
    const isOther = RULE.test(rest) || HEADING.test(rest) || (!open && LINK_DEFINITION.test(rest));
    // A wrapped line can start with a number, so only a list that starts at 1 breaks into a paragraph.
    const isWrapped = open?.kind === 'prose' && /^(?!1\D)\d/.test(rest) && column > (items.at(-1) ?? -2) + 1;
    const isItem = mark !== undefined && !isOther && !isWrapped;
    const isRow =
      rest.includes('|') &&
      !isItem &&
      (open?.kind === 'row' || /^\|.*\|\s*$/.test(rest) || isTableRule(lines[i + 1] ?? ''));
    const kind = within?.kind === 'fence' ? 'code' : within || isOther ? 'other' : isRow ? 'row' : 'prose';
    if (kind === 'prose' && !isItem && open?.kind === 'prose') {
      open.text += `\n${' '.repeat(margin.length)}${rest}`;
      open.end = end;
      continue;
    }
    while ((items.at(-1) ?? -2) + 1 >= column) items.pop();
    if (isItem) items.push(column);
    const from = isItem ? opening.length : margin.length;
    const depth = items.length + Number(isRow && open?.kind === 'row');
    const marks =
      (margin.includes('>') ? margin.replace(/\s/g, '') : '') + (isItem ? (mark.length > 1 ? '1' : '-') : '');
    const passage: Passage = { kind, start: lineStart + from, end, depth, marks, text: line.slice(from) };
    passages.push(passage);
    open = kind === 'prose' || kind === 'row' ? passage : undefined;
    fenceIndent = from;
  }
  return passages;
}
