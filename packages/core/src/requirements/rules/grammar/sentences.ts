// Finds where the sentences and steps of a paragraph start, however it is wrapped.

export const CODE_SPAN = /(?<![`\\])(?<ticks>`{1,9})(?!`)[\s\S]{1,2000}?(?<!`)\k<ticks>(?!`)/;

const UNCUT = [CODE_SPAN, /\[[^[\]]{0,500}\]\([^()]{0,2000}\)/, /<!--[^<]{0,2000}?-->/];
const STOP = /(?<stop>[.!?])(?<closers>[\\"'”’)\]*_]{0,8})(?:\s+|(?<=[぀-鿿].)(?=[぀-鿿]))/;
const WIDE_STOP = /(?<wide>[。！？｡]|．(?![\d０-９]))(?<quotes>[」』）”’)]{0,8})(?:[*_]{1,3}(?=\s|$))?\s*/;
const STEP = /(?<=\s)(?<step>\*\*|__|(?=WHEN|THEN))(?:GIVEN|WHEN|THEN|AND|BUT)\b/;
const BREAK = new RegExp([...UNCUT, STOP, WIDE_STOP, STEP].map(({ source }) => source).join('|'), 'g');

const MAY_BREAK = /[.!?。！？｡．][\s\S]|\s(?:\*\*|__|WHEN|THEN)/;
const OPENS_WITH_STEP = /^[*_]*(?:GIVEN|WHEN|THEN|AND|BUT)\b/;
/** These never end a sentence. A cut too few could hide a lost sentence, so the list is short. */
const LEADS_ON = /(?:^|[^\p{L}.])(?:[Ee]\.g|[Ii]\.e|vs|[Cc]f|viz|Mrs?|Ms|Dr|Prof)$/u;
/** These end no sentence before a small letter, a digit or a bracket. */
const MAY_LEAD_ON = /(?:\.|(?:^|[^\p{L}])(?:\p{L}|etc|approx|incl|excl|resp|max|min|no|fig|sec|ver|inc|ltd|al))$/iu;

/** The offset of each sentence but the first. */
export function sentenceStarts(text: string): number[] {
  const starts: number[] = [];
  if (!MAY_BREAK.test(text)) return starts;
  const hasSteps = OPENS_WITH_STEP.test(text);
  // `matchAll` would copy the pattern for each paragraph.
  for (let match = BREAK.exec(text); match; match = BREAK.exec(text)) {
    const { 0: found, index, groups = {} } = match;
    const { stop, closers, wide, quotes, step } = groups;
    const start = step === undefined ? index + found.length : index;
    const after = text.slice(start, start + 4);
    let isCut = step !== undefined && hasSteps;
    // A particle after a closing quote carries the sentence on.
    if (wide) isCut = !(quotes ? /^[ぁ-ゟ、，。的]/ : /^[。！？]/).test(after);
    else if (stop === '.' && !closers) {
      const before = text.slice(Math.max(0, index - 9), index).replace(/\\$/, '');
      isCut = !LEADS_ON.test(before) && !(/^[\p{Ll}\d(]/u.test(after) && MAY_LEAD_ON.test(before));
    } else if (stop) isCut = !/^\p{Ll}/u.test(after);
    if (isCut && start < text.length && start !== starts.at(-1)) starts.push(start);
  }
  return starts;
}
