// Reads the numbers that Markdown does not know: those in other scripts, and those of a list such as `1、` or `(2)`.

import { plainForm } from '../../grammar/units.ts';

const DIGITS = '〇一二三四五六七八九';

export const NUMERAL = '[\\d０-９]{1,9}|[二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九]';

export function numberOf(numeral: string): number {
  if (/^[\d０-９]/.test(numeral)) return Number(numeral.normalize('NFKC'));
  const [ones = '', tens] = numeral.split('十').reverse();
  return DIGITS.indexOf(ones) + (tens === undefined ? 0 : 10 * (DIGITS.indexOf(tens) || 1));
}

export interface Numbered {
  number: number;
  key: string;
}

const LABEL = new RegExp(
  `(?<=^[ \\t]{0,40}|[。；：]|[.;:] )(?:[(（](${NUMERAL})[)）]|(${NUMERAL})[、．）](?![\\d０-９]))`,
  'gm',
);

/** A list ends where the numbers start again. An item's key is the rest of its line. */
export function writtenLists(text: string): Numbered[][] {
  const lists: Numbered[][] = [];
  const labels = [...text.matchAll(LABEL)];
  for (const [i, { 0: label, 1: bracketed, 2: bare, index }] of labels.entries()) {
    const number = numberOf((bracketed ?? bare) as string);
    const [line = ''] = text.slice(index + label.length, labels[i + 1]?.index).split('\n', 1);
    if (i === 0 || number === 1) lists.push([]);
    lists.at(-1)?.push({ number, key: plainForm(line) });
  }
  return lists;
}
