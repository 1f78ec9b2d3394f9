// Decides whether a merge that removes a spec's last requirement may delete the spec.

import { error } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { toLf } from '../../../base/text.ts';
import { indexFrom } from '../../../markdown/prose.ts';
import type { Heading } from '../../../markdown/scan.ts';
import type { DeltaFile } from '../grammar/delta.ts';
import { type Entry, type SpecDocument, sectionText, stepsOf } from '../grammar/document.ts';
import { sameText } from '../grammar/parts.ts';
import { passagesOf } from '../grammar/passages.ts';
import { purposeOf } from '../grammar/spec.ts';
import { type Merge, placeholderBy } from './merge.ts';

export function checkRetirement(
  metadata: { retire_capabilities?: boolean },
  { capability, delta }: { capability: string; delta: DeltaFile },
  { spec, outcomes, ownPurpose }: Merge,
): Diagnostic[] {
  // A spec that this change's own sync made is the change's to take back.
  const isOwn = outcomes.every(({ entry, unsynced }) => !entry || !unsynced);
  if (!isOwn && !metadata.retire_capabilities) {
    const fix = 'To delete the spec, set the field "retire_capabilities" to true. Otherwise keep a requirement.';
    return [
      error('spec-emptied', `This removes the last requirement of "${capability}".`, {
        file: delta.file,
        line: delta.operations[0]?.line,
        fix,
      }),
    ];
  }
  const { text, sections, entries } = spec;
  const purpose = purposeOf(spec);
  const isOwnPurpose = sameText(purpose, ownPurpose ?? purposeOf(delta)) || placeholderBy(purpose) !== undefined;
  const mayPurposeGo = metadata.retire_capabilities || isOwnPurpose;
  const says = (start: number, end: number): boolean => /[\p{L}\p{N}]/u.test(text.slice(start, end));
  const others = [
    ...(says(0, sections[0]?.heading.start ?? 0) ? [1] : []),
    ...sections.flatMap((section) => {
      const { kind, heading, end } = section;
      const hasMore =
        kind === 'requirements'
          ? says(heading.end, Math.min(end, entries[indexFrom(entries, heading.end)]?.start ?? end))
          : sectionText(spec, section) !== '';
      return hasMore && !(kind === 'purpose' && mayPurposeGo) ? heading.line : [];
    }),
    ...entries.flatMap(({ form, line, end, limit, section }) =>
      section?.kind === 'requirements' && (form === 'group' || says(end, limit)) ? line : [],
    ),
    ...(isOwn ? [] : spec.requirements).flatMap((entry) =>
      entry.scenarios.flatMap((_, i) => noteLine(spec, entry, i) ?? []),
    ),
  ];
  const fix = 'Move that text elsewhere, or accept "text-dropped".';
  const message = isOwn
    ? `Taking back the sync that made "${capability}" would delete text here that was written since.`
    : `Retiring "${capability}" would delete text here that is neither its Purpose nor a requirement.`;
  return others.map((line) => error('text-dropped', message, { file: spec.file, line, fix }));
}

const NOTE = /^[*_]*(?:notes?|todo|warning|caution|migration)\b/i;
const STEP = /^(?:\*\*|__|(?:given|when|then|and|but)\b)/i;

/** Where notes start under a level-4 heading. The grammar counts them as the scenario's, but a reader does not. */
function noteLine(spec: SpecDocument, entry: Entry, index: number): number | undefined {
  const { title, line } = entry.scenarios[index] as Heading;
  const text = toLf(stepsOf(spec, entry, index));
  const isStep = (content: string): boolean =>
    spec.dialect.step.test(content) || (STEP.test(content) && !NOTE.test(content));
  const passages = passagesOf(text);
  if (!spec.dialect.scenario.test(title) && !passages.some((passage) => isStep(passage.text))) return line;
  const note = passages.find(({ kind, start, depth, text: content }, i) => {
    const before = passages[i - 1];
    if (!before || isStep(content) || /[:：][*_\s]*$/.test(before.text.slice(-8))) return false;
    if (kind !== 'prose' && kind === before.kind) return false;
    const standsApart = /\n\s*\n[-*+] +$/.test(text.slice(before.end, start));
    return depth === 0 || standsApart || NOTE.test(content);
  });
  return note && line + text.slice(0, note.start).split('\n').length - 1;
}
