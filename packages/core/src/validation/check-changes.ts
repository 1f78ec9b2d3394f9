// Validates changes by planning their merges, and the specs that they touch.

import { attempt, type Diagnostic, pushAll } from '../base/result.ts';
import { readMetadata } from '../changes/load-change.ts';
import { type ChangeWithState, checkFieldSchemas, loadWithState } from '../changes/load-state.ts';
import { readStatus, readTasks } from '../changes/read-status.ts';
import { checkRenamed, idsLeftBehind } from '../changes/renamed.ts';
import { type NotedChange, readNotedChange } from '../requirements/bases/notes.ts';
import { readProvenance } from '../requirements/bases/read-provenance.ts';
import { planChangeMerge } from '../requirements/plan-merge.ts';
import { forgetSpec, requireSpec } from '../requirements/read-specs.ts';
import { findOverlaps, type Sibling, siblingsOf } from '../requirements/siblings.ts';
import type { Session } from '../store/session.ts';

/** One item's refusal is noted, and does not hide the others. */
export async function checkEach<T>(
  found: Diagnostic[],
  items: readonly T[],
  check: (item: T) => Promise<unknown>,
): Promise<void> {
  for (const item of items) pushAll(found, (await attempt(() => check(item))).diagnostics);
}

/** Lets go of the spec afterwards. Holding all of a project's at once costs memory, and a tenth of the time. */
export async function checkSpec(session: Session, id: string): Promise<Diagnostic[]> {
  const spec = await attempt(() => requireSpec(session, id));
  forgetSpec(session, id);
  return (spec.ok ? spec.value : spec).diagnostics;
}

/** For the whole project, it also checks each spec after the last change that needs it, and gives what it found there. */
export async function checkChanges(
  session: Session,
  found: Diagnostic[],
  ids: string[],
  isWhole: boolean,
): Promise<Map<string, Diagnostic[]>> {
  const loaded: NotedChange[] = [];
  const all: Sibling[] = [];
  const mayBeRenamed = isWhole && (await idsLeftBehind(session)).length > 0;
  await checkEach(found, ids, async (id) => {
    const change = await loadWithState(session, id);
    if (mayBeRenamed) pushAll(found, await checkRenamed(session, change));
    const noted = await readNotedChange(session, change);
    loaded.push(noted);
    for (const { capability, delta } of noted.targets) {
      all.push({ change: change.id, capability, delta });
      if (!isWhole) pushAll(all, await siblingsOf(session, change.id, capability, delta.dialect));
    }
  });
  const findings = await readProvenance(session, loaded);
  const lastUser = new Map(all.map(({ capability, change }) => [capability, change]));
  const checked = new Map<string, Diagnostic[]>();
  await checkEach(found, loaded, async (noted) => {
    const { change } = noted;
    const { merges, diagnostics } = await planChangeMerge(session, change, { read: { noted, findings } });
    pushAll(found, diagnostics);
    for (const { capability, isNew } of isWhole ? merges : [])
      if (!isNew && lastUser.get(capability) === change.id)
        checked.set(capability, await checkSpec(session, capability));
    await checkDocuments(session, found, change);
  });
  pushAll(
    found,
    findOverlaps(all, (id) => isWhole || id === loaded[0]?.change.id),
  );
  return checked;
}

async function checkDocuments(session: Session, found: Diagnostic[], change: ChangeWithState): Promise<void> {
  pushAll(found, (await readMetadata(session, change.folder)).diagnostics);
  pushAll(found, (await readTasks(session, change)).diagnostics);
  pushAll(found, await checkFieldSchemas(change.schema, change.state));
  if (!change.schema.artifacts.some(({ checks }) => checks)) return;
  // A blocking finding is a sound document saying no. It stops the archive, and does not make the change invalid.
  for (const { problems = [] } of (await readStatus(session, change)).artifacts) {
    pushAll(
      found,
      problems.map((problem) => (problem.code === 'artifact-blocks' ? { ...problem, severity: 'info' } : problem)),
    );
  }
}
