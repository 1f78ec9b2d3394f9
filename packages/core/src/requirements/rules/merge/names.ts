// Refuses a merge that gives two requirements one name, or one requirement two entries.

import { error } from '../../../base/report.ts';
import { fold } from '../../../base/suggest.ts';
import { clip } from '../../../base/text.ts';
import { blockOf, type Entry } from '../grammar/document.ts';
import { sameName } from '../grammar/parts.ts';
import type { Decider, Outcome } from './outcomes.ts';
import { blockText } from './splice.ts';

/** No new name may equal, or differ only in letter case from, one that the spec will have. */
export function checkNames({ spec, delta, locator, found }: Decider, outcomes: Outcome[]): void {
  const isNewName = ({ before, after }: Outcome): boolean => !sameName(before?.name ?? null, after?.name ?? null);
  const vacated = new Set(outcomes.filter(isNewName).map(({ entry }) => entry));
  const taken = new Map<string, string>();
  for (const { operation, after } of outcomes.filter(isNewName)) {
    if (!after) continue;
    const twin = locator.getIgnoringCase(after.name);
    const other = twin && !vacated.has(twin) ? twin.name : taken.get(fold(after.name));
    taken.set(fold(after.name), after.name);
    if (other === undefined) continue;
    const isAddition = operation?.from === null && twin;
    const fix = isAddition
      ? 'Choose another name. Or call modify on it, and add what this change needs to its text.'
      : 'Choose another name.';
    const shown = isAddition ? `\n${clip(blockText(spec, blockOf(spec, twin)), 1000)}` : '';
    found.push(
      error('requirement-exists', `A requirement "${clip(other)}" already exists.${shown}`, {
        file: delta.file,
        line: operation?.line,
        fix,
      }),
    );
  }
}

/** The requirements that the outcomes are about. Refuses two for one, and a chain of renames through another's name. */
export function checkTargets({ delta, locator, found }: Decider, outcomes: Outcome[]): Set<Entry> {
  const { file } = delta;
  const touched = new Set<Entry>();
  for (const { entry, operation } of outcomes) {
    if (!entry || touched.size < touched.add(entry).size) continue;
    const message = `Two entries are about the requirement that is now "${clip(entry.name)}".`;
    found.push(error('delta-duplicate', message, { file, line: operation?.line, fix: 'Join them under that name.' }));
  }
  for (const { name, line } of delta.renamed.map(({ to }) => to)) {
    const holder = locator.get(name);
    const isFinal = locator.produces(name);
    if (!holder || isFinal || touched.has(holder)) continue;
    const fix = 'Put the rename that frees this name first.';
    found.push(error('requirement-exists', `A requirement "${clip(name)}" already exists.`, { file, line, fix }));
  }
  return touched;
}
