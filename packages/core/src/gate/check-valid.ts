// Validates what the checkout has touched, less the faults that the base had.

import { basename } from '../base/paths.ts';
import { type Diagnostic, distinct, pushAll } from '../base/result.ts';
import { specPath } from '../requirements/read-specs.ts';
import type { Session } from '../store/session.ts';
import { checkRecentArchives } from '../validation/check-archive.ts';
import { checkChanges, checkEach, checkSpec } from '../validation/check-changes.ts';
import { checkConfig } from '../validation/check-config.ts';
import { checkSchemaFiles } from '../validation/check-schema.ts';
import type { Comparison } from './comparison.ts';
import type { Subject } from './read-changes.ts';
import { newFaults } from './rules/new-faults.ts';
import type { Touched } from './rules/touched.ts';

interface Parts extends Pick<Touched, 'specs' | 'schemas' | 'config' | 'active'> {
  archived: string[];
}

/** These speak of the clone, or of an honest sync, and no edit of the pull request would mend them. */
const CIRCUMSTANCES = ['history-shallow', 'already-applied'];

async function faultsIn(session: Session, { config, schemas, specs, active, archived }: Parts): Promise<Diagnostic[]> {
  const found: Diagnostic[] = [];
  await checkEach(found, config ? [session] : [], () => checkConfig(session, found));
  await checkEach(found, schemas, (name) => checkSchemaFiles(session, found, name));
  await checkEach(found, active.length > 0 ? [active] : [], (ids) => checkChanges(session, found, ids, false));
  await checkEach(found, specs, async (id) => {
    if (await session.files.kind(specPath(session, id))) pushAll(found, await checkSpec(session, id));
  });
  await checkEach(found, archived, (name) => checkRecentArchives(session, found, name));
  // A change that is being planned has yet to write its deltas, and its archive will ask for them.
  return distinct(found.filter(({ code }) => code !== 'no-deltas')).filter(
    ({ severity, code }) => severity === 'error' || (severity === 'warning' && !CIRCUMSTANCES.includes(code)),
  );
}

/** `moved` gives the base's name of each capability whose folder was moved. */
export async function checkValid(
  { session, atFork }: Comparison,
  touched: Touched,
  subjects: readonly Subject[],
  moved: ReadonlyMap<string, string>,
): Promise<Diagnostic[]> {
  const { added, edited } = touched.archives;
  const active = subjects.flatMap(({ status, folder }) => (status === 'active' ? basename(folder) : []));
  const found = await faultsIn(session, { ...touched, active, archived: [...added, ...edited] });
  if (found.length === 0) return found;
  const specs = touched.specs.map((id) => moved.get(id) ?? id);
  const old = await faultsIn(atFork(), { ...touched, specs, active, archived: edited });
  const movedTo = new Map(Array.from(moved, ([id, former]) => [specPath(session, former), specPath(session, id)]));
  return newFaults(
    found,
    old.map((fault) => ({ ...fault, file: movedTo.get(fault.file ?? '') ?? fault.file })),
  );
}
