// Reads what a requirement went through before a change began, where the change's block may undo that.

import { limits } from '../../base/limits.ts';
import type { FileVersion } from '../../ports/git.ts';
import { askGit, repository } from '../../store/repository.ts';
import type { Session } from '../../store/session.ts';
import type { Target } from '../read-deltas.ts';
import { specPath } from '../read-specs.ts';
import type { Provenance } from '../rules/bases/inquiry.ts';
import { Lineages, NO_PAST, type Step } from '../rules/bases/lineage.ts';
import { beganAsCopy, type Notes, operationKey, startOf } from '../rules/bases/notes.ts';
import {
  goesBehind,
  hidesEdits,
  lastEditsIn,
  type Restored,
  replacedByHand,
  restoredBy,
} from '../rules/bases/restored.ts';
import { findUndone } from '../rules/bases/stale.ts';
import { type Block, keyOf } from '../rules/grammar/document.ts';
import { sameBlock, sameText } from '../rules/grammar/parts.ts';
import type { SpecFile } from '../rules/grammar/spec.ts';
import type { Merge } from '../rules/merge/merge.ts';
import type { Outcome } from '../rules/merge/outcomes.ts';
import { bringsBack } from '../rules/merge/text/former-words.ts';
import { listRecords, newestOf, readRecords, readRecordsOf } from './records.ts';

/**
 * The last record of a requirement is at hand, and the rest is read where a block undoes that one, or has a word
 * that an earlier one took out. A call that `writes` also asks git about a block that was written by hand on a text
 * which no record made.
 */
export async function readRestored(
  session: Session,
  notes: Notes,
  { capability, delta, spec, outcomes }: Target & Merge,
  provenance: Provenance | undefined,
  writes: boolean,
): Promise<Map<Outcome, Restored>> {
  const restored = new Map<Outcome, Restored>();
  const start = provenance ? provenance.start : startOf(notes, capability);
  if (!start?.spec) return restored;
  const { earlier = new Map<string, Step>(), past = NO_PAST } = provenance ?? {};
  let needsGit = false;
  const suspects = outcomes.flatMap((outcome) => {
    const { operation, before, after, base } = outcome;
    if (!operation?.block || !before || !after || sameText(before.body, after.body)) return [];
    const entry = notes.entries.get(capability)?.get(operationKey(operation));
    const last = earlier.get(keyOf(operation.from ?? ''));
    const isUndoing = goesBehind({ ...after, name: operation.from ?? '' }, earlier, delta.dialect);
    const isUnexplained = writes && !beganAsCopy(entry) && !sameBlock(last?.after ?? null, base ?? before);
    needsGit ||= isUnexplained || (writes && isUndoing);
    const mayBeOlder = last && (hidesEdits(last) || (last.base && !beganAsCopy(entry)));
    const [{ prior, bases: [copied] = [] } = {}] = entry?.all ?? [];
    const byHand = prior !== undefined && copied ? { before: { ...copied, body: prior }, after: copied } : undefined;
    const isSuspect = Boolean(isUndoing || isUnexplained || mayBeOlder);
    const isOpen =
      bringsBack(before.body, after.body, last?.former) ||
      (byHand && findUndone(after.body, byHand.after.body, [byHand.before.body], delta.dialect).length > 0);
    return isSuspect || isOpen ? { outcome, entry, name: before.name, isSuspect, byHand } : [];
  });
  if (suspects.length === 0) return restored;
  const files = await listRecords(session, capability);
  const names = suspects.map(({ name }) => name);
  const [numbers, records] = [files.map(({ number }) => number), await readRecordsOf(session, files, names)];
  const asked = await versionsOf(session, needsGit && past.versions.length === 0 ? [capability] : []);
  const versions = asked.get(capability) ?? past.versions;
  const lineages = new Lineages(spec, { ...past, versions, records, numbers }, session.env.sha256);
  for (const { outcome, entry, name, isSuspect, byHand } of suspects) {
    const lineage = lineages.of(name);
    const at = lineages.indexAt(lineage, start) ?? lineage.findIndex(({ block }) => sameBlock(block, outcome.base));
    const older = lineage.slice(Math.max(0, at));
    if (
      byHand &&
      sameBlock(older[0]?.block ?? null, byHand.after) &&
      !sameBlock(older[1]?.block ?? null, byHand.before)
    )
      older.splice(1, 0, { block: byHand.before, marks: new Set() });
    const isCopy = beganAsCopy(entry);
    const undone = restoredBy(outcome, older, delta, isCopy);
    // A block that `modify` began is stopped only for going back on the last edit.
    if (isCopy && !isSuspect) undone.isWeak ||= !byHand || restoredBy(outcome, older.slice(0, 2), delta, true).isWeak;
    const meant = new Set(entry?.all.flatMap(({ undoes }) => undoes ?? []));
    if (undone.signs.some((line) => !meant.has(line))) restored.set(outcome, undone);
  }
  return restored;
}

/** Asked once, by `modify`, so that no merge has to ask git about a block that it began. */
export async function readPrior(session: Session, capability: string, spec: SpecFile, block: Block) {
  const files = await listRecords(session, capability);
  const records = await readRecords(session, newestOf(session, files, [block.name]));
  if (sameBlock(lastEditsIn(records).get(keyOf(block.name))?.after ?? null, block)) return undefined;
  const versions = (await versionsOf(session, [capability])).get(capability) ?? [];
  const past = { ...NO_PAST, versions, records, numbers: files.map(({ number }) => number) };
  return replacedByHand(new Lineages(spec, past, session.env.sha256).of(block.name));
}

/** By capability. They only ever add a warning, so git's failure stops nothing. */
export async function versionsOf(session: Session, capabilities: string[]): Promise<Map<string, FileVersion[]>> {
  const found = capabilities.length > 0 ? await repository(session) : undefined;
  const repo = found?.ok ? found.value : null;
  if (!repo?.head) return new Map();
  const paths = capabilities.map((capability) => specPath(session, capability));
  const options = { at: repo, movedWithin: session.specsFolder, withTimes: true };
  const history = await askGit(() => repo.git.history(paths, limits.historyVersions, options));
  return new Map(capabilities.map((one, i) => [one, (history.ok && history.value.get(paths[i] as string)) || []]));
}
