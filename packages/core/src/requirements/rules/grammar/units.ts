// The units of merging and of loss: sentences, steps and table rows, in a form that no formatter alters.

import { pushAll } from '../../../base/result.ts';
import { canonical, toLf } from '../../../base/text.ts';
import { isTableRule, type Passage, passagesOf } from './passages.ts';
import { CODE_SPAN, sentenceStarts } from './sentences.ts';

/** A unit, and where it stands in its text. */
export interface Unit {
  key: string;
  start: number;
  end: number;
  passage: Passage;
}

const WIDE = '[\\u3000-\\u30ff\\u3400-\\u9fff\\uff00-\\uff9f]';
/** What can be markup wherever it stands. */
export const MARKUP = '[*_`~[\\]<>{}|&$#@]';
/** The backslashes that a formatter adds. Any other, as in a pattern or a path, is the author's. */
const ESCAPES = [
  `\\\\(?=${MARKUP})`,
  // At the start of a line, which wrapping can put anywhere, these would open a list or underline a heading.
  `(?<=^| |${WIDE})\\\\(?=[-+=])`,
  /(?<=\d)\\(?=[.)](?: |$))/.source,
  // These would make a link or an image.
  /(?<=\])\\(?=[(:])|\\(?=!\\?\[|:\/\/)|(?<=www)\\(?=\.)/.source,
];
/** Chinese and Japanese wrap between any two characters, and formatters put spaces around the Latin words in them. */
const LAYOUT = new RegExp(`(${CODE_SPAN.source}|\\\\\\\\)|${ESCAPES.join('|')}|(?<=${WIDE}) | (?=${WIDE})`, 'g');
const EMPHASIS = new RegExp(`${CODE_SPAN.source}|(?<!\\w)(?<marks>__?)(?<inner>[^_\`]{1,500})\\k<marks>(?!\\w)`, 'g');

const SPACING = new RegExp(`${CODE_SPAN.source}|\\s{2,}|[^\\S ]`, 'g');

/** In a code span only a line break is layout. */
const spaced = (text: string): string =>
  text.includes('`')
    ? text
        .trim()
        .normalize()
        .replace(SPACING, (found, ticks?: string) => (ticks ? found.replace(/\s*\n\s*/g, ' ') : ' '))
    : canonical(text);

/** Running text without its wrapping and a formatter's escapes, and with one spelling of emphasis. */
export function plainForm(text: string): string {
  if (!/[^ -[\]^`-~]/.test(text)) return spaced(text);
  const plain = spaced(text.replaceAll('\\\n', '\n')).replace(LAYOUT, '$1');
  if (!plain.includes('_')) return plain;
  return plain.replace(EMPHASIS, (found, _, marks?: string, inner?: string) =>
    marks ? `${marks}${inner}${marks}`.replaceAll('_', '*') : found,
  );
}

function wholeKey({ kind, text }: Passage): string {
  if (kind === 'code') return text.trimEnd().replace(/^\s*(?:`{3,}|~{3,})\s*/, '```');
  if (kind !== 'row') return /^[-*_ \t]+$/.test(text) ? '---' : plainForm(text);
  const cells = cellsOf(isTableRule(text) ? text.replace(/-+/g, '-') : text);
  return `| ${cells.map(plainForm).join(' | ')} |`;
}

export const cellsOf = (row: string): string[] =>
  row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/);

export function unitsIn(passage: Passage): Unit[] {
  const { kind, start, end, text } = passage;
  if (kind !== 'prose') return [{ key: wholeKey(passage), start, end, passage }];
  const starts = [0, ...sentenceStarts(text)];
  return starts.map((from, i) => {
    const sentence = text.slice(from, starts[i + 1]).trimEnd();
    return { key: plainForm(sentence), start: start + from, end: start + from + sentence.length, passage };
  });
}

/** The text must have LF line ends. */
export function locateUnits(text: string): Unit[] {
  const units: Unit[] = [];
  for (const passage of passagesOf(text)) pushAll(units, unitsIn(passage));
  return units;
}

/** Texts that differ only in wrapping, bullet marks, table padding or escapes have equal units. */
export const unitsOf = (text: string): string[] => locateUnits(toLf(text)).map(({ key }) => key);
