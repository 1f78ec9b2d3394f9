// Reads and edits the entries of a conventions file.

import { error } from '../../base/report.ts';
import { fail, type Result, result } from '../../base/result.ts';
import { fold, suggest } from '../../base/suggest.ts';
import { applyEdits, lineEndAt, splitLines, withLineEnd } from '../../base/text.ts';
import { withoutComments } from '../../markdown/prose.ts';
import { scan } from '../../markdown/scan.ts';

/** Files to start a project's conventions from. `specrail/schemas` has five. */
export interface ConventionTemplate {
  name: string;
  /** Paths below the conventions folder, and their text. */
  files: Record<string, string>;
}

const TOPIC_FILES = new Map([
  ['state', 'components/state-management.md'],
  ['components', 'components/conventions.md'],
  ['styling', 'styling/index.md'],
  ['api', 'api/design.md'],
  ['security', 'api/security.md'],
  ['data', 'data/database.md'],
  ['tests', 'testing/index.md'],
  ['layers', 'architecture/layering.md'],
]);
const GENERAL_FILE = 'guides/index.md';

/** The existing files that suit a topic, which is one of the named ones or a file's or folder's name. */
export function filesForTopic(topic: string | undefined, files: readonly string[]): string[] {
  const name = fold(topic ?? '');
  const tails = name ? [TOPIC_FILES.get(name), name, `${name}.md`, `${name}/index.md`] : [];
  for (const tail of tails) {
    const found = files.filter((file) => tail && `/${fold(file)}`.endsWith(`/${tail}`));
    const exact = found.find((file) => fold(file) === tail);
    if (found.length > 0) return exact ? [exact] : found;
  }
  return [GENERAL_FILE];
}

/** Holds nothing but headings, comments and empty bullets. */
export const isSkeleton = (text: string): boolean =>
  splitLines(withoutComments(text)).every((line) => /^(?:#.*|[-*+](?: \[ ?\])?)?$/.test(line.trim()));

/** A document's list items, each with its wrapped lines. */
export function entriesOf(text: string): { text: string; start: number; textStart: number; end: number }[] {
  const { items, headings, verbatim, dividers } = scan(text, { items: true });
  const starts = [...items, ...headings, ...verbatim, ...dividers].map(({ start }) => start).sort((a, b) => a - b);
  const following = new Map(starts.map((start, i) => [start, starts[i + 1]]));
  return items.map(({ start, textStart }) => {
    const body =
      text
        .slice(textStart, following.get(start))
        .split(/\n[ \t]*\r?\n/, 1)[0]
        ?.trimEnd() ?? '';
    return { text: body.replace(/\s+/g, ' '), start, textStart, end: textStart + body.length };
  });
}

/** One convention, in the user's words. */
export interface StatedConvention {
  /** What the project does, as one sentence or a few. */
  text: string;
  /** `state`, `components`, `styling`, `api`, `security`, `data`, `tests`, `layers`, or the name of a topic file. */
  topic?: string;
  /** In a monorepo, the package whose conventions get it. */
  package?: string;
  /** The text of an entry that it contradicts, to be replaced. */
  replaces?: string;
  /** Keeps the replaced entry, marked as what the project is migrating from. */
  migrating?: boolean;
}

const HEADING = 'Conventions';

/** The file's text with the convention in it. Every other byte stays, except a skeleton's TODO. */
export function withConvention(before: string, convention: StatedConvention, file: string): Result<string> {
  // On one line and with no comment opener, the text cannot change how the rest of the file reads.
  const text = convention.text
    .replace(/\s+/g, ' ')
    .trim()
    .replaceAll('<!--', '&lt;!--')
    .replace(/^(?:[#>]|```|~~~)/, '\\$&');
  if (!text)
    return fail([error('convention-invalid', 'The convention is empty.', { fix: 'Say what the project does.' })]);
  const entries = entriesOf(before);
  const { replaces, migrating } = convention;
  if (replaces !== undefined) {
    const old = entries.find((entry) => fold(entry.text) === fold(replaces));
    if (!old) {
      const fix = suggest(
        replaces,
        entries.map((entry) => entry.text),
      );
      return fail([error('convention-unknown', `This file has no entry "${replaces}".`, { file, fix })]);
    }
    const edit = {
      start: old.textStart,
      end: old.end,
      text: migrating ? `${text} (Migrating from: ${old.text})` : text,
    };
    return result(applyEdits(before, [edit]));
  }
  if (entries.some((entry) => fold(entry.text) === fold(text))) return result(before);

  const { headings, verbatim } = scan(before);
  const own = headings.findIndex(({ level, title }) => level === 2 && fold(title) === fold(HEADING));
  const hasSections = headings.some(({ level }) => level > 1);
  const start = own !== -1 ? (headings[own]?.end ?? 0) : hasSections ? before.length : 0;
  const end = (own !== -1 && headings[own + 1]?.start) || before.length;
  const todo = verbatim.find(
    (span) =>
      span.start >= start &&
      span.end <= end &&
      /^<!--\s*TODO\b(?:(?!-->)[\s\S])*-->$/i.test(before.slice(span.start, span.end).trim()),
  );
  if (todo && isSkeleton(before.slice(start, end))) return result(applyEdits(before, [{ ...todo, text: `- ${text}` }]));
  const at = before.slice(0, end).trimEnd().length;
  const isNewSection = own === -1 && hasSections;
  const gap =
    at === 0 ? '' : isNewSection ? `\n\n## ${HEADING}\n\n` : entries.some((entry) => entry.end === at) ? '\n' : '\n\n';
  const added = withLineEnd(`${gap}- ${text}${at === before.length ? '\n' : ''}`, lineEndAt(before));
  return result(applyEdits(before, [{ start: at, end: at, text: added }]));
}
