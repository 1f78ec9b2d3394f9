// The rules that specs and deltas share.

import { error, info, warning } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { clip } from '../../../base/text.ts';
import { markersInMarkdown } from '../../../markdown/markers.ts';
import type { Heading } from '../../../markdown/scan.ts';
import { unclosedBlocks } from '../../../markdown/tasks.ts';
import { isUnfilled } from '../../../markdown/template.ts';
import { isDeltaKind, sectionKind } from './dialect.ts';
import { type Entry, keyOf, type SpecDocument, statementOf, stepsOf } from './document.ts';

const LONG_STATEMENT = 500;

/** `partial` is a MODIFIED block whose missing parts the spec will supply. */
export function checkRequirement(document: SpecDocument, entry: Entry, found: Diagnostic[], partial = false): void {
  const { file, dialect } = document;
  const { name, line } = entry;
  if (keyOf(name) === '') {
    found.push(
      error('name-missing', 'This requirement has no name.', { file, line, fix: 'Write its name after the colon.' }),
    );
  }
  const statement = statementOf(document, entry);
  if (statement === '') {
    const fix = 'Under the heading, say what the system SHALL do.';
    if (!partial) found.push(error('statement-missing', `"${clip(name)}" has no statement.`, { file, line, fix }));
  } else if (!dialect.keyword.test(statement)) {
    const words = dialect.keywords.join(' or ');
    const fix = `Say what the system ${words} do, in that letter case.`;
    found.push(warning('keyword-missing', `The statement of "${clip(name)}" has no ${words}.`, { file, line, fix }));
  }
  if (statement.length > LONG_STATEMENT) {
    const fix = 'Consider splitting the requirement.';
    found.push(
      info('statement-long', `The statement of "${clip(name)}" is over ${LONG_STATEMENT} characters.`, {
        file,
        line,
        fix,
      }),
    );
  }
  if (!partial && entry.scenarios.every((_, i) => isUnfilled(stepsOf(document, entry, i)))) {
    const fix = `Add "#### ${dialect.titles.scenario}: <name>" with WHEN and THEN steps under it.`;
    found.push(error('scenario-missing', `"${clip(name)}" has no scenario with steps.`, { file, line, fix }));
  }
}

/** Finds what hides structure: conflict markers, open fences, and headings that Markdown does not read as they were meant. */
export function checkMarkup(document: SpecDocument, found: Diagnostic[]): void {
  const { text, file, outline } = document;
  found.push(...markersInMarkdown(text, file), ...unclosedBlocks(outline, 'error', file));
  const malformed = (line: number, level: number, title: string, fault: string): void => {
    const fix = `Write "${'#'.repeat(level)} ${clip(title)}" at the start of the line, with one ordinary space.`;
    found.push(error('heading-malformed', `"${clip(title)}" ${fault}.`, { file, line, fix }));
  };
  let next = 0;
  for (const heading of outline.headings) {
    // Most headings are requirements that have been read as such already.
    if (document.entries[next]?.heading === heading && document.entries[next++]?.form === 'labelled') continue;
    const { level, title, line } = heading;
    const meant = meantLevel(document, title, level);
    if (meant !== undefined && meant !== level) malformed(line, meant, title, `is a level-${level} heading`);
  }
  for (const { start, end, line } of outline.lookalikes) {
    const content = text.slice(start, end).trim();
    const title = content.replace(/^#+\s*/, '');
    const meant = content.startsWith('#') ? meantLevel(document, title) : undefined;
    if (meant !== undefined) malformed(line, meant, title, 'is not read as a heading, because of its spacing');
    else if (content.startsWith('`')) {
      found.push(
        openSpecDiffers(
          document,
          line,
          'takes this line for an open code fence, and cannot see past it',
          'Use single backticks, or start the line with a word.',
        ),
      );
    }
  }
}

function meantLevel({ dialect }: SpecDocument, title: string, level = 0): number | undefined {
  if (dialect.requirement.test(title)) return 3;
  // A deeper scenario is part of the one above it, and harms nothing.
  if (level > 3) return undefined;
  if (dialect.scenario.test(title)) return 4;
  return level !== 2 && isDeltaKind(sectionKind(dialect, title)) ? 2 : undefined;
}

export const openSpecDiffers = (
  { file }: SpecDocument,
  line: number,
  how: string,
  fix: string,
  report = warning,
): Diagnostic => report('openspec-incompatible', `The OpenSpec CLI ${how}.`, { file, line, fix });

export function checkHeadingForm(document: SpecDocument, heading: Heading, found: Diagnostic[]): void {
  if (heading.form === 'plain') return;
  const fix = `Write "${'#'.repeat(heading.level)} ${clip(heading.title)}" at the start of the line.`;
  found.push(openSpecDiffers(document, heading.line, `does not read an ${heading.form} heading`, fix));
}

export function checkComments(document: SpecDocument, found: Diagnostic[], report: typeof warning): void {
  for (const { kind, start, end, line } of document.outline.verbatim) {
    if (kind === 'comment' && /^#{2,3} +(?:Requirement:|[a-z]+ Requirements)/im.test(document.text.slice(start, end))) {
      found.push(
        openSpecDiffers(
          document,
          line,
          'would act on the headings in this comment',
          'Delete the comment, or indent its headings.',
          report,
        ),
      );
    }
  }
}
