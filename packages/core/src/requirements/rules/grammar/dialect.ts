// The headings and keywords that specs are read with: the standard ones, and a schema's own.

import { entryOf, memoByText } from '../../../base/memo.ts';
import { asList } from '../../../base/result.ts';
import { fold } from '../../../base/suggest.ts';
import { escapeRegExp } from '../../../base/text.ts';

export type DeltaKind = 'added' | 'modified' | 'removed' | 'renamed';
export type SectionKind = 'purpose' | 'requirements' | DeltaKind | 'dropped';
type HeadingKind = 'purpose' | 'requirements' | 'requirement' | 'scenario' | DeltaKind;

/** A schema's own headings and normative keywords. They count beside the standard ones. */
export interface SpecWords {
  headings?: Partial<Record<HeadingKind, string | string[]>>;
  keywords?: string[];
  /** The words for WHEN and THEN. */
  steps?: string[];
}

export interface Dialect {
  /** By title, folded and as it is usually written. */
  sections: Map<string, SectionKind>;
  /** Matches the label and colon that open a heading. */
  requirement: RegExp;
  scenario: RegExp;
  keyword: RegExp;
  /** The keywords to name in advice. */
  keywords: string[];
  /** Captures the word that opens a WHEN or THEN line. */
  step: RegExp;
  /** The headings to write. */
  titles: Record<HeadingKind, string>;
}

const STANDARD: Record<HeadingKind, string> = {
  purpose: 'Purpose',
  requirements: 'Requirements',
  requirement: 'Requirement',
  scenario: 'Scenario',
  added: 'ADDED Requirements',
  modified: 'MODIFIED Requirements',
  removed: 'REMOVED Requirements',
  renamed: 'RENAMED Requirements',
};

const KEYWORDS = [
  /\b(?:SHALL|MUST)\b/,
  /必须|必須|应当|應當|应该|應該|不得|禁止|不应|不應/,
  /なければ(?:なら|なり|いけ)|なくては(?:なら|なり|いけ)|[てで]は(?:なら|なり|いけ)|ものと(?:する|します)|すること(?:。|$)/,
  /\b(?:[Dd]eb(?:en?|er(?:á|a\u0301)n?)|DEB(?:EN?|ER(?:Á|A\u0301)N?))(?![a-zA-Zá-úÁ-Ú])/,
].map(({ source }) => source);

export const isDeltaKind = (kind: SectionKind | undefined): kind is DeltaKind =>
  kind === 'added' || kind === 'modified' || kind === 'removed' || kind === 'renamed';

const compile = memoByText((json): Dialect => {
  const { headings = {}, keywords = [], steps = [] }: SpecWords = JSON.parse(json);
  const spellings = (kind: HeadingKind): string[] => [...asList(headings[kind]), STANDARD[kind]];
  const label = (kind: HeadingKind): RegExp =>
    new RegExp(`^(?:${spellings(kind).map(escapeRegExp).join('|')})\\s*[:：]`, 'i');
  const sections = new Map<string, SectionKind>([['dropped', 'dropped']]);
  const titles = { ...STANDARD };
  for (const kind of Object.keys(STANDARD) as HeadingKind[]) {
    titles[kind] = spellings(kind)[0] as string;
    if (kind !== 'requirement' && kind !== 'scenario')
      for (const title of spellings(kind)) sections.set(fold(title), kind).set(title, kind);
  }
  const wholeWord = (word: string): string =>
    `${/^\w/.test(word) ? '\\b' : ''}${escapeRegExp(word)}${/\w$/.test(word) ? '\\b' : ''}`;
  const keyword = new RegExp([...KEYWORDS, ...keywords.map(wholeWord)].join('|'));
  const step = new RegExp(`^[-*+ ]*(${['WHEN', 'THEN', ...steps].map(wholeWord).join('|')})`, 'i');
  return {
    step,
    keywords: [...keywords, 'SHALL', 'MUST'],
    sections,
    requirement: label('requirement'),
    scenario: label('scenario'),
    keyword,
    titles,
  };
});

export const dialectOf = (words?: SpecWords): Dialect => compile(words ? JSON.stringify(words) : '{}');

export const sectionKind = (dialect: Dialect, title: string): SectionKind | undefined =>
  dialect.sections.get(title) ?? dialect.sections.get(fold(title).replace(/[:：]$/, ''));

/** Remembers a pure function of a text for each dialect. Its answers are shared, so treat them as read-only. */
export function memoByDialect<T>(
  compute: (text: string, dialect: Dialect) => T,
): (text: string, dialect: Dialect) => T {
  const memos = new WeakMap<Dialect, (text: string) => T>();
  return (text, dialect) => entryOf(memos, dialect, () => memoByText((one) => compute(one, dialect)))(text);
}
