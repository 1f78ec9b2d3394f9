// Decides whether a merge that removes a spec's last requirement may delete the spec.

import { error } from '../../../base/report.ts';
import type { Diagnostic } from '../../../base/result.ts';
import { METADATA_FILE } from '../../../changes/rules/change-files.ts';
import { indexFrom } from '../../../markdown/prose.ts';
import type { DeltaFile } from '../grammar/delta.ts';
import { sectionText } from '../grammar/document.ts';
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
