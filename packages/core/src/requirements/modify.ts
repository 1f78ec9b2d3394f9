// Copies a requirement into a change's delta, so that its base is known exactly.

import { expectString } from '../base/error.ts';
import { error } from '../base/report.ts';
import { attempt, orRefuse, refuse } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { clip } from '../base/text.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { METADATA_FILE } from '../changes/rules/change-files.ts';
import type { Session } from '../store/session.ts';
import { draftEntryNotes, emptyTarget, readNotedChange } from './bases/notes.ts';
import { readProvenance } from './bases/read-provenance.ts';
import { readPrior } from './bases/read-restored.ts';
import { loadSpec, requireSpec } from './read-specs.ts';
import { chosenNote, type NewNote, withFormer, withShared } from './rules/bases/new-notes.ts';
import { entryKey } from './rules/bases/notes.ts';
import { knownBases } from './rules/bases/possible-bases.ts';
import { type Operation, readDelta } from './rules/grammar/delta.ts';
import { dialectOf } from './rules/grammar/dialect.ts';
import { blockOf, keyOf } from './rules/grammar/document.ts';
import { sameName } from './rules/grammar/parts.ts';
import type { SpecFile } from './rules/grammar/spec.ts';
import { copyInto } from './rules/merge/copy-requirement.ts';
import { blockText } from './rules/merge/splice.ts';

/** One requirement of the main specs. */
export interface RequirementName {
  capability: string;
  requirement: string;
}

/** Where a requirement now stands in the delta, to be edited. */
export interface Modified {
  file: string;
  line: number;
  text: string;
}

export async function modify(session: Session, change: ChangeWithState, given: RequirementName): Promise<Modified> {
  expectString(given?.capability, '"capability"');
  expectString(given.requirement, '"requirement"');
  const { file: path = '' } = await requireSpec(session, given.capability);
  const capability = path.slice(session.specsFolder.length + 1, path.lastIndexOf('/'));
  const spec = (await loadSpec(session, capability, dialectOf(change.schema.spec))) as SpecFile;
  if (change.metadata.skip_specs) {
    const place = { file: `${change.folder}/${METADATA_FILE}`, fix: 'Remove the setting.' };
    refuse(error('skip-specs', '"skip_specs" is set, so the change can have no deltas.', place));
  }
  const noted = await readNotedChange(session, change);
  session.note(noted.diagnostics.filter(({ code }) => code === 'not-utf8' || code === 'capability-clash'));
  const target =
    [...noted.targets, ...noted.withdrawn].find((one) => one.capability === capability) ??
    emptyTarget(change, capability);
  const renamed = target.delta.operations.find(({ to }) => sameName(to, given.requirement))?.from;
  const entry = spec.byKey.get(keyOf(given.requirement)) ?? spec.byKey.get(keyOf(renamed ?? ''));
  if (!entry) {
    const fix = suggest(given.requirement, spec.byKey.keys());
    refuse(
      error('requirement-missing', `The spec has no requirement "${clip(given.requirement)}".`, { file: path, fix }),
    );
  }
  const provenance = (await readProvenance(session, [{ ...noted, targets: [target], withdrawn: [] }])).of(target);
  const copied = orRefuse(
    copyInto(target.delta, spec, entry, provenance && knownBases(spec, target.delta, provenance)),
    session.notes,
  );
  const file = target.delta.file as string;
  await session.files.write(file, copied.text);

  const delta = readDelta(copied.text, spec.dialect, file);
  const operation = delta.operations.find(({ from, to }) => sameName(from, entry.name) || sameName(to, entry.name));
  const { basis } = copied;
  const { sha256 } = session.env;
  const chosen = chosenNote(spec, entry, [operation as Operation, basis], sha256) as NewNote;
  const note = withShared(withFormer(chosen, operation as Operation, copied, sha256), copied.outcome, spec);
  const prior = copied.operation
    ? undefined
    : await attempt(() => readPrior(session, capability, spec, blockOf(spec, entry)));
  if (prior?.ok) note.prior = prior.value;
  const isOther = basis && entryKey(basis.name, basis.added) !== entryKey(note.name, note.added);
  const ended: NewNote[] = isOther
    ? [{ name: basis.name, added: basis.added, hash: '', bases: [], how: 'forgotten' }]
    : [];
  await draftEntryNotes(session, change.folder, capability, [...ended, note]);
  const { block, places } = operation as Required<Operation>;
  return { file, line: places.at(-1)?.line ?? 1, text: blockText(delta, block) };
}
