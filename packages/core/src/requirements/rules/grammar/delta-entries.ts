// Reads each kind of delta section, and accounts for every line that is not an entry.

import { entryOf } from '../../../base/memo.ts';
import { error, info, warning } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { clip } from '../../../base/text.ts';
import { indexFrom, proseOf, withoutComments } from '../../../markdown/prose.ts';
import type { Span } from '../../../markdown/scan.ts';
import { afterLabel, type Entry, keyOf, type Section, type SpecDocument, visibleLines } from './document.ts';
import { titleKey } from './parts.ts';
import { plainForm } from './units.ts';

export interface Named extends Span {
  name: string;
}

/** A loss that the author declares under `## DROPPED`. */
export interface Drop {
  /** As `titleKey` gives them. */
  scenarios: Set<string>;
  /** The start of each unit that goes, as `dropKey` gives it. `*` stands for any. */
  text: string[];
}

type Line = Span & { text: string };

const BULLET = /^\s*(?:[-*+]|\d{1,9}[.)])\s+/;
/** How authors say that a section is empty. */
const NOTHING =
  /^[\s*_>([（-]*(?:none|nothing|no\s|n\/a|not applicable|empty\b|there (?:is|are) no\s|this (?:change|delta) (?:does not|\w+ no)\s|(?:暂|本次?(?:变更)?)?(?:无|没有)|本次?变更不|(?:該当)?なし|없음|ningun|nenhum|nessun|aucun|keine|нет)/i;
const NOTE = /^\**(?:reason|migration|note)/i;

/** The form in which a `Text:` is matched. It can end inside emphasis or a code span, so their marks do not count. */
export const dropKey = (text: string): string =>
  plainForm(text.replace(/^[\s>]+/, '').replace(BULLET, '')).replace(/[\s*_\\]/g, '') || '*';

export function unappliedError({ file }: SpecDocument, line: number, what: string, fix: string): Diagnostic {
  return error('delta-unapplied', `${what}, so it would not be applied.`, { file, line, fix });
}

/** The lines of a section. An entry that a formatter wrapped is one line again. */
function entryLines(document: SpecDocument, section: Section): Line[] {
  const lines: Line[] = [];
  let previous = -1;
  let [isEntry, isInCode] = [false, false];
  for (const line of visibleLines(document, section.heading, section.end)) {
    const last = lines.at(-1);
    const content = line.text.trim();
    const opensEntry = BULLET.test(line.text) || RENAME_LINE.test(content);
    const ending = last ? document.text.slice(last.end - 4, last.end).trimEnd() : '';
    const isOpen = isInCode || /[:：]\**$/.test(ending);
    const carriesOn = isOpen || (/^\s/.test(line.text) && !ending.endsWith('`') && !NOTE.test(content));
    const ticks = content.includes('`') && content.split('`').length % 2 === 0;
    if (last && isEntry && line.line === previous + 1 && !opensEntry && !/^#+ /.test(line.text) && carriesOn) {
      const isWide = /^[\u3000-\u9fff\uff00-\uff9f]{2}$/.test(ending.slice(-1) + content[0]);
      Object.assign(last, { end: line.end, text: `${last.text}${isWide ? '' : ' '}${content}` });
      isInCode = isInCode !== ticks;
    } else {
      lines.push(line);
      [isEntry, isInCode] = [opensEntry, ticks];
    }
    previous = line.line;
  }
  return lines;
}

/** The name in `### Requirement: name`, with or without backticks around it. */
function namedIn({ dialect }: SpecDocument, text: string): { name: string; isLabelled: boolean } {
  const trimmed = text.trim();
  const inner = trimmed.slice(1, -1);
  const bare = /^`.*`$/s.test(trimmed) && (inner.startsWith('#') || !inner.includes('`')) ? inner.trim() : trimmed;
  const name = afterLabel(dialect.requirement, bare.replace(/^#+\s*/, ''));
  return { name: name ?? bare, isLabelled: name !== undefined };
}

/** Reports the text between a block, or a section's heading, and the next heading. */
function checkLeftOut(document: SpecDocument, after: Span, limit: number, found: Diagnostic[], report = warning): void {
  const { text, outline, dialect, file } = document;
  if (limit - after.end < 4 || text.slice(after.end, limit).trim() === '') return;
  const isDivider = ({ start }: Line): boolean => outline.dividers[indexFrom(outline.dividers, start)]?.start === start;
  const first = visibleLines(document, after, limit).find(
    (line) => !isDivider(line) && withoutComments(line.text).trim(),
  );
  const fence = outline.verbatim
    .slice(indexFrom(outline.verbatim, after.end), indexFrom(outline.verbatim, limit))
    .find(({ kind }) => kind === 'fence');
  const line = first?.line ?? fence?.line;
  if (line === undefined || (NOTHING.test(first?.text ?? '') && !dialect.keyword.test(first?.text ?? ''))) return;
  const what = `"${clip(first?.text.trim() ?? 'The code block', 60)}" belongs to no requirement`;
  const fix = 'If it is part of one, move it above the divider or heading that cuts it off.';
  const prose = proseOf(text, outline, after.end, limit);
  if (dialect.keyword.test(prose) || /^#### /m.test(prose)) found.push(unappliedError(document, line, what, fix));
  else found.push(report('text-left-out', `${what}, and is left out of the spec.`, { file, line, fix }));
}

export function readBlocks(document: SpecDocument, section: Section, entries: Entry[], found: Diagnostic[]): Entry[] {
  const { file, dialect } = document;
  const fix = `Start a requirement with "### ${dialect.titles.requirement}: <name>".`;
  if (entries.length === 0) checkNoEntry(document, section, fix, found);
  else checkLeftOut(document, section.heading, (entries[0] as Entry).start, found, info);
  return entries.filter((entry) => {
    const { form, name, line } = entry;
    if (form === 'bare')
      found.push(unappliedError(document, line, `"${clip(name)}" has scenarios but is not a requirement heading`, fix));
    else if (form === 'group') {
      found.push(info('text-left-out', `The heading "${clip(name)}" is left out of the spec.`, { file, line }));
      checkLeftOut(document, entry.heading, entry.limit, found);
    } else checkLeftOut(document, entry, entry.limit, found);
    return form === 'labelled';
  });
}

function checkNoEntry(document: SpecDocument, section: Section, fix: string, found: Diagnostic[]): void {
  const first = visibleLines(document, section.heading, section.end).find(({ text }) =>
    /[\p{L}\p{N}]/u.test(withoutComments(text)),
  );
  if (first && !NOTHING.test(first.text))
    found.push(unappliedError(document, first.line, `"${section.heading.title}" has text but no entry`, fix));
}

/** `mentions` are other bullets. One that names a requirement was meant as an entry, which the merge can tell. */
export function readRemoved(
  document: SpecDocument,
  section: Section,
  entries: Entry[],
  found: Diagnostic[],
): { removed: Named[]; mentions: Named[] } {
  const fix = `Write each as "### ${document.dialect.titles.requirement}: <name>".`;
  const removed: Named[] = [];
  const mentions: Named[] = [];
  for (const entry of entries) {
    if (entry.form === 'labelled') removed.push(entry);
    else found.push(unappliedError(document, entry.line, `"${clip(entry.name)}" is not a requirement heading`, fix));
  }
  for (const { text, start, end, line } of entryLines(document, section)) {
    const span: Span = { start, end, line };
    if (!BULLET.test(text)) continue;
    const { name, isLabelled } = namedIn(document, text.replace(BULLET, ''));
    // Under a heading, "- Requirement: X" may only say what takes its place.
    const isInNotes = span.start > (entries[0]?.start ?? Infinity) && !text.includes('###');
    if (isLabelled && !isInNotes) removed.push({ name, ...span });
    else if (!NOTE.test(name)) mentions.push({ name, ...span });
  }
  if (removed.length > 0 || entries.length > 0) return { removed, mentions };
  checkNoEntry(document, section, fix, found);
  return { removed, mentions: [] };
}

const RENAME_LINE = /^\**(FROM|TO)\**\s*[:：]\**(.*)$/is;

export function readRenamed(
  document: SpecDocument,
  section: Section,
  found: Diagnostic[],
): { from: Named; to: Named }[] {
  const label = document.dialect.titles.requirement;
  const fix = `Write "- FROM: \`### ${label}: <old>\`", and "- TO: \`### ${label}: <new>\`" on the next line.`;
  const pairs: { from: Named; to: Named }[] = [];
  const known = found.length;
  let from: Named | undefined;
  const unpaired = (side: string, { name, line }: Named): void => {
    found.push(
      error('rename-unpaired', `The ${side} line for "${clip(name)}" has no partner.`, {
        file: document.file,
        line,
        fix,
      }),
    );
  };
  for (const { text, start, end, line } of entryLines(document, section)) {
    const span: Span = { start, end, line };
    const content = text.replace(BULLET, '').trim();
    const [, side, rest] = RENAME_LINE.exec(content) ?? [];
    if (rest === undefined) {
      if (/^#|->|→/.test(content) && !NOTE.test(content))
        found.push(unappliedError(document, span.line, `"${clip(content)}" is not a FROM or TO line`, fix));
      continue;
    }
    const named = { name: namedIn(document, rest).name, ...span };
    if (side?.toUpperCase() === 'FROM') {
      if (from) unpaired('FROM', from);
      from = named;
    } else {
      if (from) pairs.push({ from, to: named });
      else unpaired('TO', named);
      from = undefined;
    }
  }
  if (from) unpaired('FROM', from);
  if (pairs.length === 0 && found.length === known) checkNoEntry(document, section, fix, found);
  return pairs;
}

export function readDrops(
  document: SpecDocument,
  section: Section,
  drops: Map<string, Drop>,
  found: Diagnostic[],
): void {
  let drop: Drop | undefined;
  for (const { text, line } of entryLines(document, section)) {
    if (!BULLET.test(text)) continue;
    const content = text.replace(BULLET, '').trim();
    const requirement = afterLabel(document.dialect.requirement, content);
    const scenario = afterLabel(document.dialect.scenario, content);
    const start = afterLabel(/^text\s*[:：]/i, content);
    if (requirement) drop = entryOf(drops, keyOf(requirement), () => ({ scenarios: new Set(), text: [] }));
    else if (drop && scenario) drop.scenarios.add(titleKey(scenario));
    else if (drop && start) drop.text.push(dropKey(start));
    else if (!NOTE.test(content)) {
      const fix =
        'Write "- Requirement: <name>", and under it "- Scenario: <name>" or "- Text: <start of the sentence>".';
      found.push(warning('text-left-out', `"${clip(content)}" declares nothing.`, { file: document.file, line, fix }));
    }
  }
}
