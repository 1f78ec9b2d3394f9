// What a document says, apart from its layout, its ticks and our own stamps.

import { isRecord } from '../../base/json.ts';
import { applyEdits, plainText } from '../../base/text.ts';
import { readFrontMatter } from '../../markdown/front-matter.ts';
import { frontMatterOf } from '../../markdown/prose.ts';
import { scan } from '../../markdown/scan.ts';
import { parseTasks } from '../../markdown/tasks.ts';
import { unitsOf } from '../../requirements/rules/grammar/units.ts';
import { isProse } from '../../schema/rules/path-patterns.ts';

/** With LF line ends, no byte-order mark, no ticked box, and one spelling of an optional task's star. */
export function unticked(path: string, text: string): string {
  const plain = plainText(text);
  const boxes = parseTasks([{ path, text: plain }]).tasks.map(({ box, markEnd, optional }) => ({
    start: box.start,
    end: markEnd,
    text: optional ? ' ]*' : ' ]',
  }));
  return applyEdits(plain, boxes).trim();
}

const FREE_FORM = /^\s*(?:`{3,}|~{3,})\s*(?:[cm]?[jt]sx?|javascript|typescript|json[c5]?|s?css|less|graphql)\b/i;

const TOKEN = /(["'`])((?:\\.|(?!\1)[^\\\n])*)\1(\s*:)?|[\p{L}\d_$]+|[^\s;]/gu;

/** A formatter chooses the spacing, the semicolons, the kind of quote, and whether a key has one. */
const tokensOf = (code: string): string =>
  Array.from(code.matchAll(TOKEN), ([token, quote, inner, colon]) =>
    quote === undefined ? token : colon ? `${inner} :` : JSON.stringify(inner),
  )
    .join(' ')
    .replace(/, (?=[)\]}])/g, '')
    .replace(/\( (\w+) \) = >/g, '$1 = >');

/** A formatter also lays out fenced code, in those languages where layout means nothing. */
function withoutCodeLayout(text: string): string {
  const edits = scan(text).verbatim.flatMap(({ kind, start, end }) => {
    const [opening = '', ...rest] = text.slice(start, end).split('\n');
    if (kind !== 'fence' || !FREE_FORM.test(opening) || rest.length < 2) return [];
    return { start, end, text: [opening, tokensOf(rest.slice(0, -1).join('\n')), rest.at(-1)].join('\n') };
  });
  return applyEdits(text, edits);
}

/** Its sentences, steps and rows. A file that is not prose is one piece. `stamps` are keys of the front matter to leave out. */
export function meaningOf(path: string, text: string, stamps: readonly string[]): string[] {
  if (!isProse(path)) return [unticked(path, text)];
  const plain = withoutCodeLayout(unticked(path, text));
  const found = frontMatterOf(`${plain}\n`);
  const data = found && readFrontMatter(`${plain}\n`);
  if (!found || !data?.ok || !isRecord(data.value)) return unitsOf(plain);
  const own = Object.entries(data.value).filter(([key]) => !stamps.includes(key));
  return [...own.map((entry) => JSON.stringify(entry)).sort(), ...unitsOf(plain.slice(found.end).replace(/^.*/, ''))];
}

const NUMBERING = /^(?:#+ )?(?:\[ \] )?\**(?:(?:task|step) )?(?:\d+(?:\.\d+)*[a-z]?[.:)]?\**(?: |$))?/i;

/** A new task can renumber those after it. */
export const withoutNumbers = (units: readonly string[]): string[] =>
  units.map((unit) => unit.replace(NUMBERING, '')).filter((unit) => unit !== '');
