// Turns a merge's outcomes into edits of the spec's text that keep every other byte.

import { type Edit, escapeRegExp, lineEndAt, withLineEnd } from '../../../base/text.ts';
import { type Block, contentEnd, type Entry, type SpecDocument } from '../grammar/document.ts';
import type { SpecFile } from '../grammar/spec.ts';
import type { Outcome } from './outcomes.ts';

export const blockText = ({ dialect }: SpecDocument, { name, body }: Block): string =>
  `### ${dialect.titles.requirement}: ${name}${body}`;

/** Takes out a span with the blank lines before it, so that the spacing after it serves what comes before. */
export const removalEdit = (text: string, { start, end }: { start: number; end: number }): Edit => ({
  start: contentEnd(text, start),
  end,
  text: '',
});

/** The smallest spans of the spec to replace, in order. */
export function editsFor(spec: SpecFile, outcomes: readonly Outcome[]): Edit[] {
  const { text } = spec;
  const edits: Edit[] = [];
  let additions = '';
  for (const { entry, before, after } of outcomes) {
    if (!entry) additions += after ? `\n\n${blockText(spec, after)}` : '';
    else if (!after) edits.push(removalEdit(text, entry));
    else {
      if (after.name !== before?.name) edits.push(renameEdit(text, entry, after.name));
      if (after.body !== before?.body)
        edits.push({
          start: entry.heading.end,
          end: entry.end,
          text: withLineEnd(after.body, lineEndAt(text, entry.start)),
        });
    }
  }
  if (additions) {
    const home = spec.sections.findLast(({ kind }) => kind === 'requirements');
    const last = spec.requirements.findLast(({ section }) => section === home);
    const at = last?.end ?? contentEnd(text, home?.end ?? text.length);
    edits.push({ start: at, end: at, text: withLineEnd(additions, lineEndAt(text, last?.start)) });
  }
  edits.sort((a, b) => a.start - b.start || a.end - b.end);
  return edits.map((edit, i) => (edits[i + 1]?.start === edit.end ? edit : apartFromDivider(text, edit)));
}

export function renameEdit(
  text: string,
  { start, end, name, heading }: Pick<Entry, 'start' | 'end' | 'name'> & Partial<Entry>,
  to: string,
): Edit {
  const entry = text.slice(start, heading?.end ?? end);
  let [at, found] = [entry.lastIndexOf(name), name];
  if (at === -1) {
    // A formatter has wrapped the name.
    const wrapped = new RegExp([...name.replace(/\s/g, '')].map(escapeRegExp).join('\\s*'), 'g');
    for (const match of entry.matchAll(wrapped)) [at, found] = [match.index, match[0]];
  }
  return { start: start + at, end: start + at + found.length, text: to };
}

/** Dashes straight under new text could turn its last line into a heading. */
function apartFromDivider(text: string, edit: Edit): Edit {
  const touching = /(\r\n?|\n) {0,3}-+[ \t]*(?:[\r\n]|$)/y;
  touching.lastIndex = edit.end;
  const lineEnd = touching.exec(text)?.[1];
  const endsInItem = (): boolean => /[\r\n][-*+] [^\r\n]*$/.test(edit.text);
  return lineEnd && !endsInItem() ? { ...edit, text: edit.text + lineEnd } : edit;
}
