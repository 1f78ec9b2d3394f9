// Decides whether a merge that removes a spec's last requirement may delete the spec.

import { error } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { toLf } from '../../../base/text.ts';
import { METADATA_FILE } from '../../../changes/rules/change-files.ts';
import { indexFrom } from '../../../markdown/prose.ts';
import type { Heading } from '../../../markdown/scan.ts';
import type { DeltaFile } from '../grammar/delta.ts';
import { type Entry, type SpecDocument, sectionText, stepsOf } from '../grammar/document.ts';
import { passagesOf } from '../grammar/passages.ts';
import type { Merge } from './merge.ts';

export function checkRetirement(
  metadata: { retire_capabilities?: boolean },
  { capability, delta }: { capability: string; delta: DeltaFile },
  { spec, outcomes }: Merge,
): Diagnostic[] {
  // A spec that this change's own sync made is the change's to take back.
  if (outcomes.every(({ entry, unsynced }) => !entry || !unsynced)) return [];
  if (!metadata.retire_capabilities) {
    const fix = `To delete the spec, set "retire_capabilities: true" in ${METADATA_FILE}. Otherwise keep a requirement.`;
    return [
      error('spec-emptied', `This removes the last requirement of "${capability}".`, {
        file: delta.file,
        line: delta.operations[0]?.line,
        fix,
      }),
    ];
  }
  const { text, sections, entries } = spec;
  const says = (start: number, end: number): boolean => /[\p{L}\p{N}]/u.test(text.slice(start, end));
  const others = [
    ...(says(0, sections[0]?.heading.start ?? 0) ? [1] : []),
    ...sections.flatMap((section) => {
      const { kind, heading, end } = section;
      const hasMore =
        kind === 'requirements'
          ? says(heading.end, Math.min(end, entries[indexFrom(entries, heading.end)]?.start ?? end))
          : sectionText(spec, section) !== '';
      return kind !== 'purpose' && hasMore ? heading.line : [];
    }),
    ...entries.flatMap(({ form, line, end, limit, section }) =>
      section?.kind === 'requirements' && (form === 'group' || says(end, limit)) ? line : [],
    ),
    ...spec.requirements.flatMap((entry) => entry.scenarios.flatMap((_, i) => noteLine(spec, entry, i) ?? [])),
  ];
  const fix = 'Move that text elsewhere, or accept "text-dropped".';
  return others.map((line) =>
    error(
      'text-dropped',
      `Retiring "${capability}" would delete text here that is neither its Purpose nor a requirement.`,
      { file: spec.file, line, fix },
    ),
  );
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
