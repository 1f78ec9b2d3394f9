// Rewrites a delta's text, for a rebase and to take in a requirement from the spec.

import { applyEdits, type Edit, lineEndAt, withLineEnd } from '../../../base/text.ts';
import type { DeltaFile } from '../grammar/delta.ts';
import { type Block, contentEnd, type Entry, sectionText } from '../grammar/document.ts';
import { sameName } from '../grammar/parts.ts';
import type { Outcome } from './outcomes.ts';
import { blockText, removalEdit, renameEdit } from './splice.ts';

/** Rewrites a delta so that, read against the current spec alone, it gives the merged outcomes. */
export function rebasedText(delta: DeltaFile, outcomes: readonly Outcome[]): string {
  const { text } = delta;
  const edits: Edit[] = [];
  let readded = '';
  for (const { operation, base, before, after, wanted } of outcomes) {
    const [first] = operation?.places ?? [];
    // An entry for a name that the spec never had is its author's to mend.
    if (!operation || !first || !(before || base || wanted)) continue;
    const { from, to, block, places } = operation;
    const isRename = places.length > 1;
    const lostToSpec = to === null ? after !== null : after === null;
    const needsAdding = from !== null && !before && after;
    if (lostToSpec || needsAdding) {
      for (const place of places) edits.push(removalEdit(text, place));
      if (needsAdding) readded += `\n\n${blockText(delta, after)}`;
      continue;
    }
    const written = block && (places.at(-1) as Entry);
    if (isRename && after && !sameName(after.name, to)) {
      // The spec's own rename won, so only the edit is left.
      for (const place of places)
        edits.push(place === written ? renameEdit(text, place, after.name) : removalEdit(text, place));
    } else if (
      before &&
      from !== null &&
      ![before.name, after?.name ?? null].some((name) => sameName(name, from)) &&
      !(isRename && sameName(before.name, to))
    ) {
      edits.push(renameEdit(text, first, before.name));
    }
    if (written && after && after.body !== block.body) {
      edits.push({
        start: written.heading.end,
        end: written.end,
        text: withLineEnd(after.body, lineEndAt(text, written.start)),
      });
    }
  }
  // The choice was made with these losses in view, so the archive need not ask about them again.
  const dropped = outcomes.flatMap(({ after, overruled = [] }) =>
    after && overruled.length > 0 ? [`- Requirement: ${after.name}`, ...overruled.map((entry) => `  - ${entry}`)] : [],
  );
  const tail = [
    readded && `\n\n## ${delta.dialect.titles.added}${readded}`,
    dropped.length > 0 ? `\n\n## DROPPED\n${dropped.join('\n')}` : '',
  ].join('');
  const end = contentEnd(text, text.length);
  if (tail) edits.push({ start: end, end, text: withLineEnd(tail, lineEndAt(text)) });
  return applyEdits(
    text,
    edits.sort((a, b) => a.start - b.start || a.end - b.end),
  );
}

/** The delta with one more MODIFIED block, at the end of that section. */
export function withModified(delta: DeltaFile, block: Block): string {
  const { text, dialect, sections } = delta;
  const section = sections.findLast(({ kind }) => kind === 'modified');
  const last = delta.modified.findLast((entry) => entry.section === section);
  const at = last?.end ?? contentEnd(text, section?.end ?? text.length);
  const heading = section ? '' : `${at > 0 ? '\n\n' : ''}## ${dialect.titles.modified}`;
  const added = `${heading}\n\n${blockText(delta, block)}${at === text.length ? '\n' : ''}`;
  return applyEdits(text, [{ start: at, end: at, text: withLineEnd(added, lineEndAt(text)) }]);
}

/** A delta's text less the sections that have nothing left in them. */
export function withoutEmptySections(delta: DeltaFile): string {
  const empty = delta.sections.filter(
    (section) => ENTRY_SECTIONS.includes(section.kind ?? '') && !sectionText(delta, section),
  );
  return applyEdits(
    delta.text,
    empty.map(({ heading }) => removalEdit(delta.text, heading)),
  ).replace(/^[\r\n]+/, '');
}

const ENTRY_SECTIONS = ['added', 'modified', 'removed', 'renamed'];
