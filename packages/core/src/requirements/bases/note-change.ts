// Notes what a change has seen: the specs as it is created, and each new form of an entry at a later write.

import { attempt } from '../../base/result.ts';
import type { ChangeWithState } from '../../changes/load-state.ts';
import { configOf } from '../../config/read-config.ts';
import { commandsIn } from '../../proofs/rules/command-parts.ts';
import { generatesSpecs } from '../../schema/rules/graph.ts';
import type { Contributions } from '../../store/feature.ts';
import { capabilitiesIn } from '../../store/file-search.ts';
import { headCommit } from '../../store/repository.ts';
import type { Session } from '../../store/session.ts';
import { appendToLog } from '../../store/shared-log.ts';
import { loadSpec } from '../read-specs.ts';
import { NO_PAST } from '../rules/bases/lineage.ts';
import { isUnnoted, seenNotes } from '../rules/bases/new-notes.ts';
import { knownBases } from '../rules/bases/possible-bases.ts';
import { type Moment, type StartNote, UNREADABLE_SPEC } from '../rules/bases/stored.ts';
import { BLOCKING } from '../rules/merge/merge.ts';
import { draftEntryNotes, notesFolder, readNotedChange, specState } from './notes.ts';
import { readProvenance } from './read-provenance.ts';

export const noteChange: Contributions['noteChange'] = async (session, change, when) => {
  if (when !== 'refused') await (when === 'created' ? noteStart(session, change) : noteEntries(session, change));
  return change;
};

async function noteStart(session: Session, { folder, schema, loaded }: ChangeWithState): Promise<void> {
  // With phases, the note also shows which specs are later edited by hand.
  if (!schema.artifacts.some(generatesSpecs) && schema.phases.length === 0) return;
  const states: [string, Moment][] = [];
  for (const capability of await capabilitiesIn(session, session.specsFolder)) {
    const state = await attempt(() => specState(session, capability));
    states.push([capability.normalize(), state.ok ? state.value : { spec: UNREADABLE_SPEC }]);
  }
  const note: StartNote = { head: (await headCommit(session)) ?? undefined, specs: Object.fromEntries(states) };
  const checks = await attempt(async () => [...commandsIn((await configOf(session)).checks).values()]);
  if (checks.ok && checks.value.length > 0) note.checks = checks.value;
  const reports = await attempt(async () => commandsIn((await configOf(session)).reports));
  if (reports.ok && reports.value.size > 0) note.reports = Object.fromEntries(reports.value);
  if (loaded.ownFiles.length > 0) note.hasOwnSchema = true;
  await appendToLog(session, await notesFolder(session, folder), { kind: 'start', ...note });
}

/** Most writes find each entry noted, and then read no spec and ask git nothing. */
export async function noteEntries(session: Session, change: ChangeWithState): Promise<void> {
  const { sha256 } = session.env;
  const noted = await readNotedChange(session, change);
  const targets = noted.targets.filter(({ capability, delta }) =>
    delta.operations.some((operation) => isUnnoted(operation, noted.notes.entries.get(capability), sha256)),
  );
  const findings = await readProvenance(session, [{ ...noted, targets, withdrawn: [] }], true);
  for (const target of targets) {
    const { capability, delta } = target;
    const spec = await loadSpec(session, capability, delta.dialect);
    // In the middle of a git merge, say, the text is nobody's base.
    if (!spec || spec.diagnostics.some(({ code }) => BLOCKING.includes(code))) continue;
    const provenance = findings.of(target) ?? { past: NO_PAST, sha256 };
    const notes = seenNotes(spec, delta, knownBases(spec, delta, provenance), provenance.entries, sha256);
    await draftEntryNotes(session, change.folder, capability, notes);
  }
}
