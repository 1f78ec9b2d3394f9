// Gives advice on the proposal of a change that is being archived.

import { info } from '../base/report.ts';
import type { Diagnostic } from '../base/result.ts';
import { decode } from '../base/text.ts';
import type { Change } from '../changes/load-change.ts';
import { proseOf } from '../markdown/prose.ts';
import { scan } from '../markdown/scan.ts';
import { DEFAULT_SCHEMA } from '../schema/catalog.ts';
import type { Session } from '../store/session.ts';
import type { ChangeMerge } from './plan-merge.ts';

const WHY_LENGTH = { least: 50, most: 1000 };
const MOST_ENTRIES = 10;

/** Advice on the default schema's proposal, given at the archive. None of it blocks. */
export async function proposalNotes(session: Session, change: Change, { merges }: ChangeMerge): Promise<Diagnostic[]> {
  const file = `${change.folder}/proposal.md`;
  const bytes = change.loaded.name === DEFAULT_SCHEMA ? await session.files.bytes(file) : null;
  const text = bytes && decode(bytes);
  if (text === null) return [];
  const outline = scan(text);
  const headingOf = (wanted: string) =>
    outline.headings.find(({ title }) => title.toLowerCase() === wanted.toLowerCase());
  const notes = ['Why', 'What Changes']
    .filter((title) => !headingOf(title))
    .map((title) => info('proposal-section', `The proposal has no "${title}".`, { file, fix: `Add "## ${title}".` }));
  const why = headingOf('Why');
  if (why) {
    const next = outline.headings.find(({ start, level }) => start > why.start && level <= why.level);
    const { length } = proseOf(text, outline, why.end, next?.start ?? text.length);
    const place = { file, line: why.line, fix: `Say it in ${WHY_LENGTH.least} to ${WHY_LENGTH.most}.` };
    if (length < WHY_LENGTH.least || length > WHY_LENGTH.most)
      notes.push(info('proposal-length', `"Why" has ${length} characters.`, place));
  }
  const entries = merges.reduce((sum, { delta }) => sum + delta.operations.length, 0);
  const place = { file: change.folder, fix: 'Consider splitting a change of this size.' };
  if (entries > MOST_ENTRIES) notes.push(info('many-deltas', `The deltas have ${entries} entries.`, place));
  return notes;
}
