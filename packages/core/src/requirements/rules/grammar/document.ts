// Finds the sections and requirement blocks of a spec or a delta.

import { canonical, toLf } from '../../../base/text.ts';
import { indexFrom, proseOf, withoutComments } from '../../../markdown/prose.ts';
import { type Heading, type Outline, type Span, scan } from '../../../markdown/scan.ts';
import { type Dialect, type SectionKind, sectionKind } from './dialect.ts';

/** A level-1 or level-2 heading and what follows it. */
export interface Section {
  kind: SectionKind | undefined;
  heading: Heading;
  end: number;
}

/** A level-3 heading and what a reader would say belongs to it. */
export interface Entry extends Span {
  /** `labelled` says "Requirement:". `bare` does not, but has scenarios. `group` has neither. */
  form: 'labelled' | 'bare' | 'group';
  name: string;
  heading: Heading;
  scenarios: Heading[];
  section: Section | undefined;
  /** Where the next entry or section starts. The text from `end` to here belongs to no requirement. */
  limit: number;
}

/** The structure that specs and deltas share. */
export interface SpecDocument {
  text: string;
  file: string | undefined;
  dialect: Dialect;
  outline: Outline;
  sections: Section[];
  entries: Entry[];
}

/** A requirement as a value. `body` is all that follows the heading, with LF line ends. */
export interface Block {
  name: string;
  body: string;
}

export function readDocument(text: string, dialect: Dialect, file?: string): SpecDocument {
  const outline = scan(text);
  const document: SpecDocument = { text, file, dialect, outline, sections: [], entries: [] };
  const hasLinkDefinitions = text.includes(']:');
  let section: Section | undefined;
  let entry: Entry | undefined;
  const closeEntry = (limit: number): void => {
    if (!entry) return;
    entry.limit = limit;
    entry.end = blockEnd(document, (entry.scenarios.at(-1) ?? entry.heading).end, limit, hasLinkDefinitions);
    if (entry.form === 'group' && entry.scenarios.length > 0) entry.form = 'bare';
    entry = undefined;
  };
  for (const heading of outline.headings) {
    if (heading.level === 4) entry?.scenarios.push(heading);
    if (heading.level > 3) continue;
    const { start, end, line, title } = heading;
    closeEntry(start);
    if (heading.level === 3) {
      const name = afterLabel(dialect.requirement, title);
      entry = {
        start,
        end,
        line,
        form: name === undefined ? 'group' : 'labelled',
        name: name ?? title,
        heading,
        scenarios: [],
        section,
        limit: end,
      };
      document.entries.push(entry);
    } else {
      const kind = heading.level === 2 ? sectionKind(dialect, title) : undefined;
      if (section) section.end = start;
      section = { kind, heading, end: text.length };
      document.sections.push(section);
    }
  }
  closeEntry(text.length);
  return document;
}

export function afterLabel(label: RegExp, title: string): string | undefined {
  const found = label.exec(title);
  return found ? title.slice(found[0].length).trim() : undefined;
}

const NEEDS_TIDYING = /[^ -;=-~]| {2}|^ | $/;

/** The form in which requirement names are matched. */
export const keyOf = (name: string): string => (NEEDS_TIDYING.test(name) ? canonical(withoutComments(name)) : name);

export const scenarioName = (dialect: Dialect, title: string): string => afterLabel(dialect.scenario, title) ?? title;

const isLineEnd = (code: number): boolean => code === 10 || code === 13;

/** The end of the last line before `limit` that is not blank. Spaces at the end of that line are part of it. */
export function contentEnd(text: string, limit: number): number {
  let end = limit;
  while (end > 0 && text.charCodeAt(end - 1) <= 32) end--;
  while (end > 0 && end < limit && !isLineEnd(text.charCodeAt(end))) end++;
  return end;
}

function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !isLineEnd(text.charCodeAt(start - 1))) start--;
  return start;
}

const LINK_DEFINITION = /^ {0,3}\[[^\]]+\]: *\S+(?: +["'(]|\s*$)/;

/** A block stops at a divider after its last heading, and before closing comments and link definitions. */
function blockEnd(
  { text, outline }: SpecDocument,
  lastHeadingEnd: number,
  limit: number,
  hasLinkDefinitions: boolean,
): number {
  const divider = outline.dividers[indexFrom(outline.dividers, lastHeadingEnd)];
  let end = contentEnd(text, Math.min(limit, divider?.start ?? limit));
  while (end > lastHeadingEnd) {
    const before = indexFrom(outline.verbatim, end);
    const last = before > 0 ? outline.verbatim[before - 1] : undefined;
    let start = end;
    if (last?.end === end) {
      const isOwnLines =
        last.kind === 'comment' && text.startsWith('<', last.start) && last.start === lineStart(text, last.start);
      if (isOwnLines && withoutComments(text.slice(last.start, end)).trim() === '') start = last.start;
    } else if (hasLinkDefinitions) {
      const candidate = lineStart(text, end);
      if (text[candidate] === '[' && LINK_DEFINITION.test(text.slice(candidate, end))) start = candidate;
    }
    if (start === end) break;
    end = contentEnd(text, start);
  }
  return Math.max(end, lastHeadingEnd);
}

export const blockOf = ({ text }: SpecDocument, entry: Entry): Block => ({
  name: entry.name,
  body: toLf(text.slice(entry.heading.end, entry.end)),
});

const METADATA_LINE = /^ *\*\*[^*\n]+(?:\*\*[:：]|[:：]\*\*).*$/gm;

/** The prose before the first scenario. Lines such as `**ID**: 7` count only when there is nothing else. */
export function statementOf({ text, outline }: SpecDocument, entry: Entry): string {
  const prose = proseOf(text, outline, entry.heading.end, entry.scenarios[0]?.start ?? entry.end);
  return (prose.includes('**') && prose.replace(METADATA_LINE, '').trim()) || prose;
}

export const stepsOf = ({ text }: SpecDocument, entry: Entry, index: number): string =>
  text.slice((entry.scenarios[index] as Heading).end, entry.scenarios[index + 1]?.start ?? entry.end);

/** A section's text as it was written, without the blank lines around it. */
export function sectionText({ text }: SpecDocument, section: Section | undefined): string {
  return section ? toLf(text.slice(section.heading.end, section.end)).trim() : '';
}

/** The lines after a span, up to an offset, that are not blank, fenced or commented out. */
export function visibleLines({ text, outline }: SpecDocument, from: Span, end: number): (Span & { text: string })[] {
  const lines: (Span & { text: string })[] = [];
  let line = from.line;
  let hidden = indexFrom(outline.verbatim, from.start);
  for (const match of text.slice(from.start, end).matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const start = from.start + match.index;
    const content = match[1] as string;
    while ((outline.verbatim[hidden]?.end ?? Infinity) < start) hidden++;
    const isHidden = (outline.verbatim[hidden]?.start ?? Infinity) < start + content.length;
    if (start >= from.end && !isHidden && content.trim())
      lines.push({ start, end: start + content.length, line, text: content });
    line++;
  }
  return lines;
}
