// Finds the open boxes of a task file that are not written as tasks, so that no gate overlooks them.

import { applyEdits, canonical, type Edit, splitLines } from '../base/text.ts';
import { scan } from './scan.ts';
import { type LocatedTask, publicTask, type Task } from './tasks.ts';

const ESCAPE = '\x1b';
const DISGUISE = new RegExp(String.raw`${ESCAPE}\[[\d;]{0,40}[a-z]|\\(?=[[\] *+-])|\p{Cf}`, 'giu');
const ENTITIES: [RegExp, string][] = [
  [/[【〔〖]|&(?:#91|#x5b|lbrack|lsqb);/gi, '['],
  [/[】〕〗]|&(?:#93|#x5d|rbrack|rsqb);/gi, ']'],
  [/&(?:nbsp|#160|#32);/gi, ' '],
];
const ANYWHERE = /(?<![a-z\d\]])\[\s+\](?!\()|[☐⬜🔲]|<input(?![^<>]{0,200}\bchecked)[^<>]{0,200}checkbox/iu;
// These count only at the start of a line. Elsewhere they are an empty list, a footnote or a range.
const AT_START = /^(?:[\s>#*_•·–—+-]|\d{1,9}[.)]){0,40}(?:\[[^\p{L}\d\]✓✔✅√]?\]|[□◻])\s*[\p{L}\d*]/u;
const SUSPECT = /[[［【〔〖&☐⬜🔲□◻<]/u;

const blanked = (text: string): string => text.replace(/[^\r\n]/g, ' ');

/** A line without its code spans. A run of backticks that nothing closes is text. */
function withoutCodeSpans(line: string): string {
  const parts = line.split(/(`+)/);
  const last = new Map(parts.map((part, index) => [part, index]));
  let closer: string | undefined;
  return parts
    .map((part, index) => {
      if (closer === undefined && index % 2 === 1 && (last.get(part) ?? 0) > index) closer = part;
      else if (part === closer) closer = undefined;
      else if (closer === undefined) return part;
      return 'code';
    })
    .join('');
}

function withoutExamples(text: string): string[] {
  const { verbatim, nests } = scan(text, { nests: true });
  // A box is an example only where it is known to be in a fence.
  const unsure = new Set(nests.flatMap(({ line, isSure }) => (isSure ? [] : line)));
  const edits = verbatim.flatMap(({ kind, start, end, line }) =>
    kind === 'comment' || unsure.has(line) ? [] : { start, end, text: blanked(text.slice(start, end)) },
  );
  const lines = splitLines(applyEdits(text, edits));
  // The scanner does not look into quotes, which can hold a fence too.
  let opener = -1;
  for (const [index, line] of lines.entries()) {
    if (!/^\s*>/.test(line)) opener = -1;
    else if (/^[\s>]*(?:```|~~~)/.test(line)) {
      if (opener !== -1) lines.fill('', opener, index + 1);
      opener = opener === -1 ? index : -1;
    }
  }
  const prose = lines.map((line) => (line.includes('`') ? withoutCodeSpans(line) : line)).join('\n');
  const end = prose.lastIndexOf('-->') + 3;
  return (prose.slice(0, end).replace(/<!--.*?-->/gs, blanked) + prose.slice(end)).split('\n');
}

function isOpenBox(line: string): boolean {
  let plain = line.normalize('NFKC').replace(DISGUISE, '');
  for (const [pattern, character] of ENTITIES) plain = plain.replace(pattern, character);
  return ANYWHERE.test(plain) || AT_START.test(plain);
}

/** The tasks of these files, and after them each other open box outside code and comments. */
export function withUnreadBoxes(
  files: readonly { path: string; text: string }[],
  tasks: readonly LocatedTask[],
): Task[] {
  const edits = new Map(files.map(({ path }) => [path, [] as Edit[]]));
  for (const { file, box } of tasks) edits.get(file)?.push({ start: box.start - 1, end: box.end + 1, text: 'task' });
  const unread = files.flatMap(({ path: file, text }) => {
    const rest = applyEdits(text, edits.get(file) ?? []);
    if (!SUSPECT.test(rest)) return [];
    const written = splitLines(text);
    return withoutExamples(rest).flatMap((line, index): Task | [] => {
      if (!SUSPECT.test(line) || !isOpenBox(line)) return [];
      const shown = canonical((written[index] ?? '').replace(DISGUISE, ''));
      return { id: `line ${index + 1}`, text: shown, done: false, file, line: index + 1, verify: [], unread: true };
    });
  });
  return [...tasks.map(publicTask), ...unread];
}
