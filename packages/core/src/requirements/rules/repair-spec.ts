// Repairs a main spec that still has a delta's headings.

import { error } from '../../base/report.ts';
import { type Diagnostic, type Result, result } from '../../base/result.ts';
import { applyEdits, clip, type Edit, lineEndAt, toLf, withLineEnd } from '../../base/text.ts';
import { isDeltaKind } from './grammar/dialect.ts';
import { contentEnd, keyOf, type Section } from './grammar/document.ts';
import type { SpecFile } from './grammar/spec.ts';
import { removalEdit } from './merge/splice.ts';

/**
 * Turns a delta that was copied into place into a main spec, by editing headings only. REMOVED and
 * RENAMED sections become notes. It refuses where only the author can say which text holds.
 */
export function repairSpec(spec: SpecFile, capability: string): Result<string> {
  const { text, file, sections, dialect } = spec;
  const found: Diagnostic[] = spec.diagnostics.filter(({ code }) => code === 'unclosed-block');
  if (!sections.some(({ kind }) => isDeltaKind(kind))) return result(text, found);
  const unclear = (line: number, message: string, fix: string): void => {
    found.push(error('repair-unclear', message, { file, line, fix }));
  };
  const lineEnd = lineEndAt(text);
  const edits: Edit[] = [];
  const holdsRequirements = ({ kind }: Section): boolean =>
    kind === 'requirements' || kind === 'added' || kind === 'modified';
  const first = sections.find(holdsRequirements);
  const last = sections.findLast(holdsRequirements);
  if (!first || !last)
    unclear(1, 'This spec holds only removals and renames.', 'Restore its requirements from git, or delete it.');

  for (const section of sections) {
    const { kind, heading } = section;
    const retitle = (title: string): void => {
      edits.push({ start: heading.start, end: heading.end, text: withLineEnd(title, lineEnd) });
    };
    const isAmongRequirements = first && last && heading.line > first.heading.line && heading.line < last.heading.line;
    if (section === first) {
      const hasTitle = sections.some((other) => other.heading.level === 1);
      const hasPurpose = sections.some((other) => other.kind === 'purpose');
      const title = hasTitle || section !== sections[0] ? '' : `# ${capability} Specification\n\n`;
      retitle(
        `${title}${hasPurpose ? '' : `## ${dialect.titles.purpose}\nTBD - say what ${capability} is for.\n\n`}## ${dialect.titles.requirements}`,
      );
    } else if (holdsRequirements(section)) edits.push(removalEdit(text, heading));
    // A level-2 heading would end the Requirements section early.
    else if (isDeltaKind(kind) || isAmongRequirements) {
      const title = isDeltaKind(kind) ? `Formerly listed as ${kind}` : heading.title;
      // Dashes straight under a line would make it a heading.
      const isApart = /\n\s*\n/.test(toLf(text.slice(contentEnd(text, heading.start), heading.start)));
      retitle(isAmongRequirements ? `${isApart ? '' : '\n'}---\n\n**${title}**` : `## ${title}`);
    }
  }
  for (const { name, line, form, heading, scenarios, section } of spec.entries) {
    if (form !== 'labelled') continue;
    const live = spec.byKey.get(keyOf(name));
    if (section?.kind === 'removed' || section?.kind === 'renamed') {
      if (live && section.kind === 'removed')
        unclear(line, `"${clip(name)}" is both present and listed as removed.`, 'Delete the one that is wrong.');
      edits.push({ start: heading.start, end: heading.end, text: `**${name}**` });
      // As headings, its scenarios would join the requirement above.
      for (const { start, end, title } of scenarios) edits.push({ start, end, text: `**${title}**` });
    } else if (live && live.line !== line)
      unclear(line, `"${clip(name)}" also stands at line ${live.line}.`, 'Keep the one that holds today.');
  }
  return result(
    applyEdits(
      text,
      edits.sort((a, b) => a.start - b.start),
    ),
    found,
  );
}
